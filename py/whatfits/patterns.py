"""`re`, with possessive repeats. Without them some of our patterns take quadratic time."""

import sys

if sys.version_info >= (3, 11):
    import re
else:
    import regex as re

__all__ = ["re"]
