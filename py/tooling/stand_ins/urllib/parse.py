"""Jinja imports this for its `urlencode` filter, which no widget's template uses."""

quote_from_bytes = None
