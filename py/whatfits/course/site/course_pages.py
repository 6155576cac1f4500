"""The pages that belong to no one stage: the home page, the index, the agent and the rest."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from whatfits.course.authoring.addresses import ROOT_BLANK, Host
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.lesson import Outline
from whatfits.course.authoring.prose import plain_markdown
from whatfits.course.resources import SITE, load_strings, site_templates
from whatfits.course.site import library_zip
from whatfits.course.site.agent_config import StageChats, agent_config
from whatfits.course.site.class_plans import plans_for
from whatfits.course.site.pages import Edition, Made, Pages
from whatfits.course.site.review import cases_of, mixed_recall
from whatfits.course.site.source_page import packer_source
from whatfits.inputs.text import MAX_MEGABYTES
from whatfits.lab.agent.desk import Desk
from whatfits.lab.agent.state import WINDOWS
from whatfits.lab.packer.kind import KIND as PACKER
from whatfits.lab.packer.scenario import MAX_ITEMS
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.hues import hue_of
from whatfits.lab.shared.strings import Strings
from whatfits.transcripts.files import EXPORTED
from whatfits.transcripts.formats.registry import FORMATS


def _borrowed_from(lesson: Outline) -> dict[str, Any]:
    """What another page needs of a lesson in order to show that lesson's scenario."""
    return {
        name: getattr(lesson.widget, name) for name in ("glosses", "names", "recorded", "vectors")
    }


def _playground(first: Outline) -> WidgetConfig:
    presets = {"first": first.widget.scenario} if first.kind is PACKER else {}
    for file in sorted((SITE / "presets").glob("*.json")):
        presets[file.stem.partition("-")[2]] = file.read_text(encoding="utf-8")
    start = next(iter(presets.values()))
    tabs = [tab for tab in PACKER.tabs if tab != "answers"]  # That one needs an exercise.
    return WidgetConfig(
        "playground", start, presets, tabs=tabs, rules=True, **_borrowed_from(first)
    )


def _home(first: Outline) -> WidgetConfig:
    if first.kind is PACKER:
        return WidgetConfig("home", first.widget.scenario, settings=(), **_borrowed_from(first))
    return replace(first.widget, id="home", challenge=None)


def transcript_widget(stage_titles: Mapping[str, str], host: Host = Host.WEB) -> WidgetConfig:
    """`stage_titles` are by slug, in the course's order. Findings link only to these."""
    files = sorted((SITE / "presets" / "transcripts").glob("*.json"))
    samples = {file.stem.partition("-")[2]: file.read_text(encoding="utf-8") for file in files}
    stages = {
        slug: {"number": number, "title": title, "address": host.address(f"../lessons/{slug}/")}
        for number, (slug, title) in enumerate(stage_titles.items(), start=1)
    }
    links = {"stages": stages, "playground": host.address("../playground/")}
    return WidgetConfig("transcript", next(iter(samples)), samples, kind="transcript", links=links)


def _format_names(t: Strings) -> str:
    return t("list.comma").join(sorted({each.title for each in FORMATS.values()}, key=str.lower))


def _alphabetical(entry: tuple[str, Markup, Outline]) -> str:
    """A Chinese term goes by the English in its brackets."""
    return re.sub("^[^a-z]+", "", entry[0].casefold())


def _desk(edition: Edition, stages: Sequence[tuple[Outline, StageChats]]) -> dict[str, Any]:
    config = agent_config(stages, edition.host, solutions=edition.course.solutions)
    desk = Desk(config, load_strings(edition.language), site_templates())
    return {
        "config": config,
        "html": desk.handle()["html"],
        "agent": desk.state.agent,
        "windows": WINDOWS,
        "offers": {"site_model": edition.offers.get("model", {})},
    }


def course_pages(edition: Edition, stages: Sequence[tuple[Outline, StageChats]]) -> Made:
    lessons, language, host = [each for each, _ in stages], edition.language, edition.host
    pages = Pages(edition, lessons)
    first = next((each for each in lessons[:2] if each.slug == "window"), lessons[0])
    pages.add("", "home", widget=pages.drawn(_home(first), is_drawn_ahead=True), shown=first)
    playground = pages.drawn(_playground(first))
    limits = {"items": MAX_ITEMS, "megabytes": MAX_MEGABYTES}
    pages.add("playground/", "playground", widget=playground, limits=limits, locks=PACKER.locks)
    pages.add("embed/playground/", "embed/widget", widget=playground, full="playground/")
    titles = {each.slug: each.title for each in lessons}
    transcript = pages.drawn(transcript_widget(titles, host))
    reads = {"names": _format_names(pages.t), "megabytes": MAX_MEGABYTES}
    pages.add("transcript/", "transcript", widget=transcript, reads=reads, exported=EXPORTED)
    pages.add("agent/", "agent", desk=_desk(edition, stages))
    pages.add("lessons/", "index")
    terms = [(term, text, each) for each in lessons for term, text in each.glossary.items()]
    pages.add("glossary/", "glossary", terms=sorted(terms, key=_alphabetical))
    pages.add("report/", "report")
    recall, cases = mixed_recall(lessons), cases_of(lessons)
    pages.add("review/", "review", recall=recall, cases=cases, hue_of=hue_of)
    guide = CourseFile.read(SITE / "pages" / "project" / f"{language}.md")
    text = plain_markdown(guide.text.replace("LIBRARY_ZIP", ROOT_BLANK + library_zip.NAME), host)
    pages.add("project/", "project", text=text)
    guide = CourseFile.read(SITE / "pages" / "teach" / f"{language}.md")
    text = plain_markdown(guide.text.replace(" COURSE_OPTION", pages.course_option), host)
    pages.add("teach/", "teach", text=text, plans=plans_for(lessons))
    pages.add("assignment/", "assignment")
    pages.add("source/", "source", ideas=packer_source())
    return pages.made
