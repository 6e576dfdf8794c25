"""The row of scenes under the views, and the dialog that exports scenes."""
