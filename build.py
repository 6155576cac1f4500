#!/usr/bin/env python3
"""Build, serve, test or benchmark whatfits. Sets up its own tools on the first run."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):
        sys.exit(f"whatfits needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    sys.path.insert(0, str(Path(__file__).resolve().parent / "py"))
    from tooling.commands import main

    sys.exit(main())
