import contextlib
import io
import re

import pytest

from support import ROOT

EXAMPLE = re.compile(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)


PAGES = [
    "README.md",
    "docs/library.md",
    "docs/agent.md",
    "docs/agents.md",
    "docs/transcripts.md",
    "site/pages/project/en.md",
]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run_and_print_what_the_page_shows(page):
    examples = EXAMPLE.findall((ROOT / page).read_text(encoding="utf-8"))
    assert examples
    names = {"__name__": "example"}
    for code, shown in examples:
        if "OpenAI(base_url" in code:  # shop/test_export.py runs it against a mock server.
            continue
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, names)
        assert printed.getvalue().strip() == shown.strip()


def anchors_of(file):
    headings = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors_of(target), (page.name, path, anchor)
