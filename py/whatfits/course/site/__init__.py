"""Build the static site, serve it, and pack it for an LMS."""
