"""`re`, with possessive repeats. Without them some of our patterns take quadratic time."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING or sys.version_info >= (3, 11):
    import re
else:
    import regex as re

__all__ = ["re"]
