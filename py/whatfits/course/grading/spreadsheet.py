"""The grades as a CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence

from whatfits.course.authoring.lesson import Lesson
from whatfits.course.grading.rows import Row

# Where the list separator is a semicolon, Excel starts a new cell at one, so those count too.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}


def one_line(text: object) -> str:
    """With no tab, line break or escape code, which a spreadsheet or a terminal would act on."""
    return "".join(" " if unicodedata.category(c) in _UNPRINTABLE else c for c in str(text))


def _cell(value: object) -> object:
    return value if isinstance(value, int) else _FORMULA.sub(r"\1'", one_line(value))


def _cells(row: Row, lessons: Sequence[Lesson]) -> dict[str, object]:
    cells: dict[str, object] = {"file": row.file, "status": row.status}
    if submission := row.submission:
        cells |= {"name": submission.name, "student_id": submission.student_id}
        cells |= {"score": row.score, "out_of": len(lessons), "claimed_time": submission.saved_at}
        cells |= {f"exercise:{each.slug}": row.outcome(each.slug) for each in lessons}
        cells["claimed_predictions"] = len(row.claims("answer", lessons))
        cells["claimed_challenges"] = len(row.claims("challenge", lessons))
    return cells | {"notes": " ".join(row.notes(lessons))}


def spreadsheet(rows: Sequence[Row], lessons: Sequence[Lesson]) -> bytes:
    columns = ["file", "name", "student_id", "status", "score", "out_of", "notes"]
    columns += [f"exercise:{each.slug}" for each in lessons]
    columns += ["claimed_predictions", "claimed_challenges", "claimed_time"]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _cell(value) for name, value in _cells(row, lessons).items()})
    # Without the byte-order mark, Excel reads the file in the system's old code page.
    return text.getvalue().encode("utf-8-sig")
