"""Read a course's folder: its manifest, and each lesson's plan, words and code."""
