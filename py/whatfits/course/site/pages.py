"""Write one page. Every widget is drawn here, by the code that will redraw it live."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from markupsafe import Markup

from whatfits.core.ordering import KINDS
from whatfits.course import assignment
from whatfits.course.authoring.addresses import ROOT_BLANK, Host, with_links_from
from whatfits.course.authoring.lesson import Outline
from whatfits.course.authoring.manifest import BUILT_IN, Course
from whatfits.course.authoring.prose import highlighted
from whatfits.course.resources import load_strings, site_templates
from whatfits.course.site.ahead import file_ahead, needs_a_download
from whatfits.course.site.contents import Contents
from whatfits.course.site.model_files import FOLDERS
from whatfits.course.site.offline import RELEASE_BLANK
from whatfits.inputs.text import MAX_BYTES
from whatfits.lab import progress
from whatfits.lab.kinds import open_widget
from whatfits.lab.packer.kind import KIND as PACKER
from whatfits.lab.shared import links
from whatfits.lab.shared.config import WidgetConfig
from whatfits.model import prepared

_BUILD_ONLY = ("teach.", "marking.", "answer_key.", "present.", "home.", "source.")
"""Strings that neither the page's script nor its Python asks for."""
_NOT_FOR_A_PACKER = ("transcript.", "trimming.", "replay.", "loss.")
SUGGESTIONS = {
    "kind": KINDS,
    "provenance": ("application", "user", "tool", "retrieval", "memory", "summary", "model"),
}


class Listed(NamedTuple):
    """All that a stage's pages know of another stage. Other edits to it do not touch them."""

    slug: str
    title: str
    is_core: bool


@dataclass(frozen=True)
class Edition:
    """What all the pages of one language have in common."""

    course: Course
    language: str
    host: Host
    offers: Mapping[str, Any]
    assets: Mapping[str, Any]
    stages: Sequence[Listed]
    replaced: Mapping[str, Any]


class Made(NamedTuple):
    files: dict[str, bytes]
    to_draw: dict[str, WidgetConfig]
    """The widgets that are still to be drawn ahead, by the names of the files for that."""


class Pages:
    def __init__(self, edition: Edition, lessons: Sequence[Listed | Outline]) -> None:
        self._edition, self._lessons, self.t = edition, lessons, load_strings(edition.language)
        self._contents = Contents([*edition.course.folders], self.t)
        self.course_option = "" if edition.course.id == BUILT_IN else " --course ."
        self.made = Made({}, {})

    def drawn(
        self, config: WidgetConfig, *, is_drawn_ahead: bool = False, beside: Mapping[str, Any] = {}
    ) -> dict[str, Any]:
        """A figure leaves out what it shares with the config that it stands `beside`."""
        config = replace(
            config,
            site_model=self._edition.offers.get("model", {}),
            site_searcher=self._edition.offers.get("searcher", {}),
        )
        widget = open_widget(config, self.t, site_templates())
        ahead = file_ahead(config, self.t) if is_drawn_ahead else ""
        if ahead:
            self.made.to_draw[ahead] = config
        is_blank = config.figure and needs_a_download(widget)
        own = {k: v for k, v in asdict(config).items() if k not in beside or beside[k] != v}
        return {
            "config": own | {"kind": config.kind},
            "html": Markup("" if is_blank else widget.handle()["html"]),
            "events": widget.events.for_the_page,
            "suggestions": SUGGESTIONS,
            "ahead": ahead,
        }

    def _folder_of(self, language: str) -> str:
        return "" if language == self._edition.course.languages[0] else f"{language}/"

    def add(self, address: str, template: str, **values: Any) -> None:
        path = self._folder_of(self._edition.language) + address
        root = "../" * path.count("/") or "./"
        languages = [
            {"code": code, "name": load_strings(code)("name"), "home": root + self._folder_of(code)}
            for code in self._edition.course.languages
        ]
        drawn = filter(None, [values.get("widget"), *values.get("figures", {}).values()])
        is_packer = {each["config"]["kind"] for each in drawn} == {PACKER.name}
        unused: tuple[str, ...] = _BUILD_ONLY + _NOT_FOR_A_PACKER if is_packer else _BUILD_ONLY
        if template != "agent" and "rerun" not in values:
            unused += ("agent.",)
        values |= {
            "t": self.t,
            "root": root,
            "home": "../" * address.count("/") or "./",
            "address": address,
            "languages": languages,
            "course_title": self._edition.course.title.get(self._edition.language),
            "solutions": self._edition.course.solutions,
            "course_option": self.course_option,
            "lessons": self._lessons,
            "contents": self._contents,
            "index": self._edition.host.value,
            "is_for_lms": self._edition.host is Host.LMS,
            "numbered": {each.slug: (n, each) for n, each in enumerate(self._lessons, start=1)},
            "highlighted": highlighted,
            "settings": {
                "root": root,
                "release": RELEASE_BLANK,
                "assets": self._edition.assets,
                "strings": {k: v for k, v in self.t.messages.items() if not k.startswith(unused)},
                "models": {
                    slot: {"folder": folder, "offer": self._edition.offers.get(slot)}
                    for slot, folder in FOLDERS.items()
                },
                "modelFile": {"format": prepared.FORMAT, "version": prepared.VERSION},
                "linkPrefix": links.PREFIX,
                "assignmentPrefix": assignment.PREFIX,
                "course": self._edition.course.id,
                "replaced": self._edition.replaced,
                "maxFileBytes": MAX_BYTES,
                "progressFile": {"format": progress.FORMAT, "version": progress.VERSION},
                "submissionFile": {
                    "format": progress.SUBMISSION_FORMAT,
                    "version": progress.SUBMISSION_VERSION,
                },
            },
        }
        html = site_templates().get_template(f"pages/{template}.html").render(values)
        html = with_links_from(html, values["home"], values["numbered"])
        self.made.files[f"{path}index.html"] = html.replace(ROOT_BLANK, root).encode()
