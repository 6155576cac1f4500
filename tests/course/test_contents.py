from dataclasses import replace

import pytest

from support import built_in_course
from whatfits.course.resources import load_strings
from whatfits.course.site.contents import Contents
from whatfits.course.site.thumbnails import _LAYOUTS, HEIGHT, WIDTH, thumbnail


def contents_of(lessons):
    return Contents([each.slug for each in lessons], load_strings())


def parts_of(lessons):
    return [(part.name, len(part.lessons)) for part in contents_of(lessons).parts(lessons)]


def test_every_built_in_stage_has_a_part_and_a_picture_of_its_own():
    lessons = built_in_course()
    contents = contents_of(lessons)
    assert all(part.name for part in contents.parts(lessons))
    assert contents.eyebrow(lessons[12]).startswith("Part 3: What the agent knows · Stage 13")
    pictures = {tuple(contents.thumbnail(lesson)) for lesson in lessons}
    assert len(pictures) == len(lessons) and min(map(len, pictures)) >= 4


def test_an_instructors_stage_joins_a_part_only_from_inside_it():
    first, *rest = built_in_course()
    inside, last = replace(first, slug="inside"), replace(first, slug="last")
    parts = parts_of([first, inside, *rest, last])
    assert parts[0] == ("one_call", 6) and parts[-1] == ("", 1)


def test_a_shorter_or_reordered_course_has_no_parts():
    lessons = built_in_course()
    assert parts_of(lessons[:3]) == [("", 3)]
    assert parts_of(lessons[::-1]) == [("", len(lessons))]
    assert contents_of(lessons[:3]).eyebrow(lessons[1]).startswith("Stage 2 of 3 · ")


@pytest.mark.parametrize("kind", _LAYOUTS)
def test_any_layout_keeps_any_scenario_of_its_kind_inside_the_picture(kind):
    lessons = [lesson for lesson in built_in_course() if lesson.kind.name == kind]
    if kind == "packer":
        usual = lessons[1].scenario
        odd = [replace(usual, items=()), replace(usual, window=1, reserve=0)]
        lessons += [replace(lessons[1], scenario=scenario) for scenario in odd]
    for lesson in lessons:
        for layout in _LAYOUTS[kind]:
            for shape in thumbnail(lesson, layout):
                assert -1 <= shape.x <= shape.x + shape.width <= WIDTH + 1, (lesson.slug, layout)
                assert -1 <= shape.y <= shape.y + shape.height <= HEIGHT + 1, (lesson.slug, layout)
