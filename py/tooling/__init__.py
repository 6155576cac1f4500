"""What build.py and the wheel build run. Not part of the installed package."""
