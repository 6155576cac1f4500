"""The one widget framework. It imports no widget."""
