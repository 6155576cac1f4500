"""Bytes to checked data, with errors that name the place."""
