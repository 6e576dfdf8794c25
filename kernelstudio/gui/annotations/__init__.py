"""The dialogs that edit a figure's title, labels and notes."""
