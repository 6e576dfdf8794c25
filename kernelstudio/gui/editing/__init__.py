"""The actions that change the points, their classes, and what is drawn with them."""
