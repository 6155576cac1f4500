"""A lesson's text as one column: paragraphs, figures and activities, with some parts folded."""

import re
from collections.abc import Iterator, Sequence

from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.figures import Figures
from whatfits.course.authoring.lesson import Folded, Section
from whatfits.course.authoring.prose import Passage, Prose
from whatfits.inputs.fields import check_names

ACTIVITIES = ("predict", "challenge", "exercise", "design")
_BLOCK = re.compile(r"^::: *(\w+)(?: +(\S+))?[ \t]*$", re.MULTILINE)


def read_sections(
    body: str, page: CourseFile, prose: Prose, figures: Figures, blocks: Sequence[str]
) -> Iterator[Section]:
    """`blocks` are the names that must each stand once after `:::`."""
    parts = _BLOCK.split(body)
    with page.checking(":::"):
        check_names(parts[1::3], [*blocks, "figure", "further"])
    for name in blocks:
        if parts[1::3].count(name) != 1:
            raise page.error(f"put `::: {name}` on a line of its own, exactly once.", ":::")
    for block, name, text in zip(["", *parts[1::3]], ["", *parts[2::3]], parts[::3], strict=True):
        if block == "figure":
            yield figures.named(name or "")
        elif block:
            yield block
        if block == "predict":
            figures.of_prediction()
        elif block in ("exercise", "design"):
            figures.of_exercise(block)
        for passage in prose.passages(text, page):
            yield passage
            if passage.tries:
                yield figures.under_links(passage.tries)


def _is_activity(section: Section) -> bool:
    return isinstance(section, str) and section in ACTIVITIES


def _is_heading(section: Section) -> bool:
    return isinstance(section, Passage) and section.tag == "h2"


def with_further_folded(sections: Sequence[Section]) -> list[Section]:
    """`::: further` folds what follows it, up to the next main heading or activity."""
    folded: list[Section] = []
    inside: list[Section] | None = None
    for section in sections:
        if _is_activity(section) or _is_heading(section):
            inside = None
        if section == "further":
            folded.append(Folded("further", inside := []))
        else:
            (folded if inside is None else inside).append(section)
    return folded


def with_answer_folded(sections: list[Section]) -> list[Section]:
    """Fold from the prediction up to the next activity, which must stay within reach."""
    first = sections.index("predict") + 1
    ends = (n for n in range(first, len(sections)) if _is_activity(sections[n]))
    end = next(ends, len(sections))
    inside = [Folded("after_prediction", sections[first:end])] if end > first else []
    return [*sections[:first], *inside, *sections[end:]]
