"""The ideas of the course. Standard library only, and no input or output."""
