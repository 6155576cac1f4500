"""The one error, and the one warning, that the command reports as a plain line."""

import warnings
from pathlib import Path


class CourseError(Exception):
    """Says what is wrong, where, and how to put it right."""

    def __init__(self, problem: str, file: Path | None = None, line: int | None = None) -> None:
        place = "" if file is None else f"{file}: " if line is None else f"{file}:{line}: "
        super().__init__(place + problem)


class CourseWarning(UserWarning):
    """Something is ignored. The course still builds, as it did in an earlier release."""


def warn(ignored: CourseError) -> None:
    warnings.warn(str(ignored), CourseWarning, stacklevel=1)
