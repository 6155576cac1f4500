"""The /transcript/ page's widget, and what the page says around it."""

from collections.abc import Mapping

from whatfits.course.authoring.addresses import Host
from whatfits.course.resources import SITE
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.strings import Strings
from whatfits.transcripts.formats.registry import FORMATS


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


def format_names(t: Strings) -> str:
    return t("list.comma").join(sorted({each.title for each in FORMATS.values()}, key=str.lower))
