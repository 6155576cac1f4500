"""A spreadsheet's cells, as text."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook

from whatfits.course.errors import CourseError
from whatfits.inputs.text import MAX_BYTES, MAX_MEGABYTES

# What Excel's “CSV” is on Windows, in the West and in China, besides Unicode.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


def _as_typed(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def tables_in(file: Path) -> Iterator[list[list[str]]]:
    """Each sheet of a workbook; or a text, split at each separator that spreadsheets use."""
    if not file.is_file():
        raise CourseError("there is no such file.", file)
    if file.stat().st_size > MAX_BYTES:
        raise CourseError(f"this is over the limit of {MAX_MEGABYTES} MB.", file)
    try:
        if file.suffix.lower() in (".xlsx", ".xls", ".ods"):
            book = CalamineWorkbook.from_filelike(io.BytesIO(file.read_bytes()))
            sheets = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
            yield from ([[*map(_as_typed, row)] for row in sheet] for sheet in sheets)
        else:
            text = str(from_bytes(file.read_bytes(), threshold=1, cp_isolation=_ENCODINGS).best())
            yield from (
                [
                    *csv.reader(
                        io.StringIO(text, newline=None), delimiter=each, skipinitialspace=True
                    )
                ]
                for each in ",;\t"
            )
    except (CalamineError, csv.Error) as error:
        raise CourseError(f"this cannot be read as a spreadsheet: {error}.", file) from None
