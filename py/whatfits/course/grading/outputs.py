"""Where a run of `grade` writes. Every place is checked before the work, and written after it."""

import os
from pathlib import Path

from whatfits.course.errors import CourseError
from whatfits.course.site.output import check_folder

STANDARD_OUTPUT = Path("-")


def _check_file(out: Path, may_replace: bool) -> None:
    """Earlier grades may hold marks that were entered by hand."""
    if out.is_dir():
        raise CourseError("this is a folder. Give the name of a file.", out)
    if out.exists() and not may_replace:
        raise CourseError("this exists. Add --force to replace it, or name another file.", out)
    if out.exists():
        out.open("ab").close()  # Fails now if Excel has the file open.
    elif not os.access(next(each for each in out.absolute().parents if each.exists()), os.W_OK):
        raise CourseError("its folder cannot be written to.", out)


class Outputs:
    def __init__(self, grades: Path, report: Path | None, lms: str) -> None:
        self.grades, self.report = grades, report
        self.feedback = report and report.parent / f"{report.stem}-feedback"
        beside = Path("grades") if grades == STANDARD_OUTPUT else grades
        self.gradebook = beside.parent / f"{beside.stem}-{lms}.csv" if lms else None

    @property
    def files(self) -> list[Path]:
        named = (self.grades, self.gradebook, self.report)
        return [each for each in named if each and each != STANDARD_OUTPUT]

    def check(self, inputs: list[Path], may_replace: bool) -> None:
        taken = {os.path.realpath(each) for each in inputs}
        for file in self.files:
            if os.path.realpath(file) in taken:
                raise CourseError("the command needs this for something else. Name another.", file)
            taken.add(os.path.realpath(file))
            _check_file(file, may_replace)
        if self.feedback:
            check_folder(self.feedback)


def write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
