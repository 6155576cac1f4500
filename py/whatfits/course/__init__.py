"""Runs on the host only: reads lessons, and builds and serves the site."""
