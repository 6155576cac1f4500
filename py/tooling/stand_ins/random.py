"""Jinja imports these for `lipsum`. From a snapshot, they would be the same on every visit."""

choice = randrange = None
