"""The widgets and base classes that the teaching tools' pages share."""
