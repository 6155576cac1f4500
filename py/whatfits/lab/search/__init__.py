"""Searching a scenario's documents: an embedding model's vectors, and what a search finds."""
