"""Rules remove or shorten candidates before they compete for the window."""
