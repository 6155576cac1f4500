"""Read a lesson's folder."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from whatfits.lab.packing import Packer
from whatfits.lab.scenario import Scenario, vary
from whatfits.lab.scenario_file import load_scenario


@dataclass(frozen=True)
class Lesson:
    number: int
    slug: str
    title: str
    summary: str
    minutes: int
    scenario: Scenario
    prose: Markup


def read_lesson(folder: Path) -> Lesson:
    number, _, slug = folder.name.partition("-")
    plan = tomllib.loads((folder / "lesson.toml").read_text(encoding="utf-8"))
    _, head, body = (folder / "en.md").read_text(encoding="utf-8").split("+++\n", 2)
    words = tomllib.loads(head)
    scenario = load_scenario((folder / "scenario.json").read_bytes())

    # The prose takes its numbers from the packer, so they cannot go stale.
    variations = {"start": {}, **plan["variations"]}
    outcomes = {name: Packer().pack(vary(scenario, each)) for name, each in variations.items()}
    text = jinja2.Template(body, undefined=jinja2.StrictUndefined).render(outcomes)

    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(text)
    for inline in (token.children or [] for token in tokens):
        for position, token in enumerate(inline):
            if (target := str(token.attrGet("href"))).startswith("try:"):
                closing = next(each for each in inline[position:] if each.type == "link_close")
                token.tag = closing.tag = "button"
                changes = json.dumps(variations[target.removeprefix("try:")])
                token.attrs = {"type": "button", "data-try": changes}
    prose = Markup(markdown.renderer.render(tokens, markdown.options, {}))
    return Lesson(
        int(number), slug, words["title"], words["summary"], plan["minutes"], scenario, prose
    )
