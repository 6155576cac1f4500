"""Build the static site. Every widget is drawn here, by the code that will redraw it live."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from markupsafe import Markup

from whatfits.course.lessons import read_lesson
from whatfits.course.output import write_site
from whatfits.course.resources import (
    ASSETS,
    NOTICES,
    SITE,
    asset_manifest,
    load_strings,
    site_templates,
)
from whatfits.lab import json_input, links
from whatfits.lab.scenario import Scenario
from whatfits.lab.scenario_file import dump_scenario
from whatfits.lab.view import View
from whatfits.lab.widget import Widget, WidgetConfig


def _widget(
    name: str, scenario: Scenario, presets: Mapping[str, str] | None = None
) -> dict[str, Any]:
    config = WidgetConfig(name, dump_scenario(scenario), presets or {})
    html = Widget(config, load_strings(), site_templates()).handle()["html"]
    suggestions = {"kinds": View.kinds, "sources": View.sources}
    return {"config": asdict(config), "html": Markup(html), "suggestions": suggestions}


def site_files() -> dict[str, bytes]:
    t, assets = load_strings(), asset_manifest()
    lessons = [read_lesson(folder) for folder in sorted((SITE / "lessons").iterdir())]
    files = {f"assets/{a['file']}": (ASSETS / a["file"]).read_bytes() for a in assets.values()}
    files["third-party.txt"] = NOTICES.read_bytes()

    def page(address: str, template: str, **values: Any) -> None:
        root = "../" * address.count("/") or "./"
        settings = {
            "root": root,
            "assets": assets,
            "strings": t.messages,
            "linkPrefix": links.PREFIX,
            "maxFileBytes": json_input.MAX_BYTES,
        }
        html = (
            site_templates()
            .get_template(f"pages/{template}.html")
            .render(t=t, root=root, address=address, settings=settings, lessons=lessons, **values)
        )
        files[f"{address}index.html"] = html.encode()

    first = lessons[0].scenario
    presets = {"job": dump_scenario(first)}
    for file in sorted((SITE / "presets").glob("*.json")):
        presets[file.stem.partition("-")[2]] = file.read_text(encoding="utf-8")
    page("", "home", widget=_widget("home", first))
    page("playground/", "playground", widget=_widget("playground", first, presets))
    for lesson in lessons:
        widget = _widget(f"lesson-{lesson.slug}", lesson.scenario)
        page(f"lessons/{lesson.slug}/", "lesson", lesson=lesson, widget=widget)
    return files


def publish(folder: Path) -> None:
    write_site(site_files(), folder)
