"""The one error that the command reports as a plain line."""

from pathlib import Path


class CourseError(Exception):
    """Says what is wrong, where, and how to put it right."""

    def __init__(self, problem: str, file: Path | None = None, line: int | None = None) -> None:
        place = "" if file is None else f"{file}: " if line is None else f"{file}:{line}: "
        super().__init__(place + problem)
