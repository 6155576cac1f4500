"""Jinja imports urllib.parse, which needs this only to split an IPv6 address."""
