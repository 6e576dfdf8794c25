"""The actions and dialogs that open, import, save and recover files."""
