"""Tell code that was written for an exercise which a lesson has since replaced."""

import re
from collections.abc import Iterable

from whatfits.course.authoring.lesson import Exercise, Outline


def _defining(name: str) -> str:
    """A pattern, and no parser, since unfinished code need not parse."""
    name = re.escape(name)
    return rf"(?:[\s\S]*[\r\n])?(?:(?:async[ \t]+)?def[ \t]+{name}[ \t]*\(|{name}[ \t]*=(?!=))"


def earlier_pattern(exercise: Exercise) -> str:
    """Matches code that defines the earlier function at top level, and not the current one.

    The page runs it too, so it uses only what Python and JavaScript read alike, and no flags.
    It is empty if the exercise replaces none.
    """
    if not exercise.replaces:
        return ""
    return f"^(?={_defining(exercise.replaces)})(?!{_defining(exercise.function_name)})"


def is_for_earlier(code: str, exercise: Exercise) -> bool:
    return bool(exercise.replaces and re.match(earlier_pattern(exercise), code))


def replaced_in(lessons: Iterable[Outline]) -> dict[str, dict[str, str]]:
    """What client/progress/earlier.ts needs to know, by the key of each exercise."""
    return {
        each.key: {"earlier": earlier_pattern(each), "current": each.function_name}
        for lesson in lessons
        for each in lesson.exercises
        if each.replaces
    }
