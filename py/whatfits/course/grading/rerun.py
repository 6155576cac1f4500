"""Decide which Python each exercise runs in, for how long, and when it gets a second try.

Starting a Python costs more than most checks, so a student's exercises share one, and two students
never do. Only a pass is taken from a used Python: a failure there is tried again in a new one.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from functools import cache

from whatfits.course.grading.browser import Browser, grading_page
from whatfits.course.grading.homework import PASSED, Homework, Task
from whatfits.course.grading.rows import CRASHED, TIMED_OUT, Row
from whatfits.lab.exercise.calls import TAMPERED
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
    def __init__(self, browser: Browser, seed: int, timeout: float | None, factor: int = 1) -> None:
        self._browser, self._seed = browser, seed
        self._timeout, self._factor = timeout, factor
        self._seconds = 0.0
        self._is_reusable = False

    async def _check(self, row: Row, task: Task) -> Result:
        if not self._is_reusable:
            slowness = max(1, await self._browser.new_python() / USUAL_START_SECONDS)
            self._seconds = self._timeout or CHECK_SECONDS * self._factor * slowness
        request = {
            "kind": task.lesson.widget.kind,
            "start": task.lesson.widget.scenario,
            "checks": task.exercise.checks.text,
            "further": task.further.text if task.further else "",
            "seed": self._seed if task.is_unseen else None,
            "variant": row.work(task.key).get("variant") or 1,
            "code": row.code(task),
        }
        verdict = await self._browser.check(request, self._seconds)
        self._is_reusable = verdict.feedback_code not in (TIMED_OUT, CRASHED, TAMPERED, "memory")
        return verdict

    async def grade(self, row: Row, tasks: Sequence[Task]) -> None:
        self._is_reusable = False
        for task in (each for each in tasks if row.code(each) is not None):
            was_used = self._is_reusable
            verdict = await self._check(row, task)
            is_flawless = verdict.feedback_code == PASSED and all(verdict.properties.values())
            if was_used and not (is_flawless or verdict.feedback_code in (TIMED_OUT, CRASHED)):
                self._is_reusable = False
                verdict = await self._check(row, task)
            row.verdicts[task.key] = verdict

    async def aclose(self) -> None:
        await self._browser.close()


def _cut_short(row: Row, tasks: Sequence[Task]) -> list[Task]:
    feedback_codes = {key: verdict.feedback_code for key, verdict in row.verdicts.items()}
    return [each for each in tasks if feedback_codes.get(each.key) in (TIMED_OUT, CRASHED)]


def rerun(
    rows: Sequence[Row],
    homework: Homework,
    *,
    jobs: int,
    timeout: float | None,
    on_done: Callable[[Row], None],
    say: Callable[[str], None],
) -> None:
    """Fills in each row's verdicts."""
    seed, tasks = homework.seed, homework.tasks
    warn_once = cache(lambda: say(_UNCONFINED))

    async def work(address: str, waiting: Iterator[Row]) -> None:
        async with aclosing(_Grader(Browser(address, warn_once), seed, timeout)) as grader:
            for row in waiting:
                await grader.grade(row, tasks)
                if not _cut_short(row, tasks):
                    on_done(row)

    async def grade_all(address: str) -> None:
        waiting = iter(rows)
        await asyncio.gather(*(work(address, waiting) for _ in range(jobs)))
        # Another student's code may have taken the time or the memory, so these now run alone.
        browser = Browser(address, warn_once)
        async with aclosing(_Grader(browser, seed, timeout, LAST_TRY_FACTOR)) as grader:
            for row in rows:
                if again := _cut_short(row, tasks):
                    for task in again:
                        outcome = row.outcome(task.key)
                        say(f"{row.file}: {task.key} {outcome}. Trying it again, alone.")
                        await grader.grade(row, [task])
                    on_done(row)

    with grading_page() as address:
        asyncio.run(grade_all(address))
