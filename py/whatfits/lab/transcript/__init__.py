"""The widget of the /transcript/ page: a real conversation, fitted into a window."""
