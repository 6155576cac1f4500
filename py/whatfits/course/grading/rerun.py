"""Decide which Python each exercise runs in, for how long, and when it gets a second try.

Starting a Python costs more than most checks, so a student's exercises share one, and two students
never do. Only a pass is taken from a used Python: a failure there is tried again in a new one.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from functools import cache

from whatfits.course.authoring.lesson import Lesson
from whatfits.course.grading.browser import Browser, grading_page
from whatfits.course.grading.rows import CRASHED, PASSED, TAMPERED, TIMED_OUT, Row
from whatfits.lab.exercise.judge import Result

CHECK_SECONDS = 8
"""What a Check gets in the page."""
USUAL_START_SECONDS = 2
"""Where Python takes longer than this to start, the time limits grow in proportion."""
LAST_TRY_FACTOR = 3
_UNCONFINED = (
    "Chromium's process sandbox does not start here, as is usual for root or in a container. "
    "Students' code still runs in the page's sandbox."
)


class _Grader:
    def __init__(self, browser: Browser, timeout: float | None, factor: int = 1) -> None:
        self._browser = browser
        self._timeout, self._factor = timeout, factor
        self._seconds = 0.0
        self._is_reusable = False

    async def _check(self, lesson: Lesson, code: str) -> Result:
        if not self._is_reusable:
            slowness = max(1, await self._browser.new_python() / USUAL_START_SECONDS)
            self._seconds = self._timeout or CHECK_SECONDS * self._factor * slowness
        stage = {"kind": lesson.widget.kind, "start": lesson.widget.scenario}
        request = stage | {"checks": lesson.exercise.checks.text, "code": code}
        verdict = await self._browser.check(request, self._seconds)
        self._is_reusable = verdict.idea not in (TIMED_OUT, CRASHED, TAMPERED, "memory")
        return verdict

    async def grade(self, row: Row, lessons: Sequence[Lesson]) -> None:
        self._is_reusable = False
        for lesson in lessons:
            if (code := row.code(lesson)) is None:
                continue
            was_used = self._is_reusable
            verdict = await self._check(lesson, code)
            if was_used and verdict.idea not in (PASSED, TIMED_OUT, CRASHED):
                self._is_reusable = False
                verdict = await self._check(lesson, code)
            row.verdicts[lesson.slug] = verdict

    async def aclose(self) -> None:
        await self._browser.close()


def _cut_short(row: Row, lessons: Sequence[Lesson]) -> list[Lesson]:
    ideas = {slug: verdict.idea for slug, verdict in row.verdicts.items()}
    return [each for each in lessons if ideas.get(each.slug) in (TIMED_OUT, CRASHED)]


def rerun(
    rows: Sequence[Row],
    lessons: Sequence[Lesson],
    *,
    jobs: int,
    timeout: float | None,
    on_done: Callable[[Row], None],
    say: Callable[[str], None],
) -> None:
    """Fills in each row's verdicts."""
    warn_once = cache(lambda: say(_UNCONFINED))

    async def work(address: str, waiting: Iterator[Row]) -> None:
        async with aclosing(_Grader(Browser(address, warn_once), timeout)) as grader:
            for row in waiting:
                await grader.grade(row, lessons)
                if not _cut_short(row, lessons):
                    on_done(row)

    async def grade_all(address: str) -> None:
        waiting = iter(rows)
        await asyncio.gather(*(work(address, waiting) for _ in range(jobs)))
        # Another student's code may have taken the time or the memory, so these now run alone.
        browser = Browser(address, warn_once)
        async with aclosing(_Grader(browser, timeout, LAST_TRY_FACTOR)) as grader:
            for row in rows:
                if again := _cut_short(row, lessons):
                    for lesson in again:
                        outcome = row.outcome(lesson.slug)
                        say(f"{row.file}: {lesson.slug} {outcome}. Trying it again, alone.")
                        await grader.grade(row, [lesson])
                    on_done(row)

    with grading_page() as address:
        asyncio.run(grade_all(address))
