"""Templates arrive compiled, so Jinja needs no parser."""

Parser = None
