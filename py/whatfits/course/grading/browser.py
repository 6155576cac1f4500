"""A Chromium that holds one student's Python at a time, and is replaced if it dies or hangs."""

import asyncio
import gzip
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from io import BytesIO
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile

from playwright.async_api import Error, Page, async_playwright

from whatfits.course.chromium import launch_options
from whatfits.course.errors import CourseError
from whatfits.course.grading.rows import CRASHED, TIMED_OUT
from whatfits.course.resources import ASSETS, asset_manifest, load_strings, site_templates
from whatfits.course.site.serve import serving
from whatfits.inputs.fields import Text
from whatfits.lab.exercise.judge import Result

START_SECONDS = 180
JUDGING_FACTOR = 4
"""As in client/lesson/runner.ts."""
GRACE_SECONDS = 10
"""How long a browser may take to stop code, or to close, before it counts as hung."""
_LIBRARY = "python-whole.zip"
_FLAGS = ["--js-flags=--no-opt --no-maglev"]
"""Pyodide's JavaScript runs about once in each new Python, so optimising it is wasted work."""


def _with_entries_deflated(gzipped_zip: bytes) -> bytes:
    """Each student's Python gets a copy of the library and reads little of it, so size counts."""
    with (
        ZipFile(BytesIO(gzip.decompress(gzipped_zip))) as plain,
        ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as deflated,
    ):
        for name in plain.namelist():
            deflated.writestr(name, plain.read(name))
    return gzip.compress(packed.getvalue(), 0)


@contextmanager
def grading_page() -> Iterator[str]:
    """Serves the runtime to this machine, and gives the page's address. No submission is in it."""
    assets = asset_manifest()
    files = {f"assets/{each['file']}": ASSETS / each["file"] for each in assets.values()}
    library = _with_entries_deflated((ASSETS / assets[_LIBRARY]["file"]).read_bytes())
    assets[_LIBRARY] = {"file": _LIBRARY, "bytes": len(library)}
    settings = {"root": "./", "assets": assets, "strings": load_strings().messages}
    page = site_templates().get_template("pages/grader.html").render(settings=settings)
    made = {"index.html": page.encode(), f"assets/{_LIBRARY}": library}

    def read(name: str) -> bytes | None:
        return files[name].read_bytes() if name in files else made.get(name)

    with serving(read) as address:
        yield address


class Browser:
    def __init__(self, address: str, on_unconfined: Callable[[], None]) -> None:
        self._address, self._on_unconfined = address, on_unconfined
        self._closing = AsyncExitStack()
        self._page: Page | None = None

    async def _open(self) -> Page:
        playwright = await self._closing.enter_async_context(async_playwright())
        # Playwright's two interfaces differ only in that this one's results are awaited.
        options = launch_options(cast(Any, playwright), _FLAGS)
        launch = partial(playwright.chromium.launch, **options)
        try:
            # Playwright turns this off unless asked. It is a second wall, behind the page's own.
            chromium = await launch(chromium_sandbox=True)
        except Error:
            chromium = await launch()
            self._on_unconfined()
        page = await chromium.new_page()
        await page.goto(self._address, timeout=0)
        return page

    async def _restart(self) -> float:
        self._page = self._page or await self._open()
        return float(await self._page.evaluate("grader.restart()"))

    async def new_python(self) -> float:
        """Ends the Python there is. Gives the seconds that the next took to start."""
        problem = ""
        for _ in range(2):  # The last student's code may have left this browser dying.
            try:
                return await asyncio.wait_for(self._restart(), START_SECONDS)
            except (Error, asyncio.TimeoutError) as error:
                problem = str(error).partition("\n")[0] or "it gave no answer"
                await self.close()
        raise CourseError(f"Python did not start in Chromium, so nothing was written: {problem}")

    async def check(self, request: Mapping[str, object], seconds: float) -> Result:
        if not self._page:
            return Result(CRASHED)
        try:
            script = "([request, seconds]) => grader.check(request, seconds)"
            checking = self._page.evaluate(script, [request, seconds])
            answer = await asyncio.wait_for(
                checking, (1 + JUDGING_FACTOR) * seconds + GRACE_SECONDS
            )
        except (Error, asyncio.TimeoutError) as error:
            await self.close()
            return Result(CRASHED if isinstance(error, Error) else TIMED_OUT)
        texts = {name: Text().read(each) for name, each in answer.items() if isinstance(each, str)}
        return Result(**answer | texts)

    async def close(self) -> None:
        self._page = None
        with suppress(Error, asyncio.TimeoutError):
            await asyncio.wait_for(self._closing.aclose(), GRACE_SECONDS)
