"""A lesson's figures: as it declares them, and as an older lesson gets them."""

import re
import shutil

import pytest

from support import ROOT, SAMPLES, built_in_course
from whatfits.course.authoring.lesson import Folded
from whatfits.course.authoring.lessons import read_course
from whatfits.course.authoring.prose import Passage
from whatfits.course.errors import CourseError
from whatfits.course.resources import load_strings, site_templates
from whatfits.course.site.ahead import needs_a_download
from whatfits.course.site.presenting import slides_of
from whatfits.course.site.publish import site_files
from whatfits.lab.kinds import open_widget
from whatfits.lab.shared.figure import DOCUMENTED, with_figure_attributes


def outline(sections):
    def name(each):
        if isinstance(each, Folded):
            return {each.name: outline(each.sections)}
        return each.tag if isinstance(each, Passage) else getattr(each, "name", each)

    return [*map(name, sections)]


def steps(figure):
    return [each.label for each in figure.config.figure.steps]


def test_a_lesson_places_its_figures_and_folds_what_goes_further():
    [lesson] = read_course(SAMPLES / "course-v4")
    folded = {"after_prediction": ["switch", {"further": ["counting", "run"]}, "h2", "chart"]}
    expected = ["p", "small", "edge", "predict", folded, "challenge", "exercise"]
    assert outline(lesson.sections) == expected
    assert '<span data-hue="documents">note</span>' in lesson.sections[0].html
    figures = lesson.figures
    assert figures["edge"].caption == "The note needs 5 words."
    assert steps(figures["switch"]) == ["Roomy", "Tight"]
    assert steps(figures["counting"]) == ["Off", "On"]
    assert figures["run"].config.kind == "replay"


def test_each_figure_can_be_embedded_alone_with_the_words_of_its_kind():
    files = site_files(SAMPLES / "course-v4", put_off={})
    page = files["embed/shorter/figure/run/index.html"].decode()
    assert re.findall(r'data-figure="(\w+)"', page) == ["run"] and "data-widget" not in page
    assert (
        '"replay.play"' in page and '"replay.play"' in files["lessons/shorter/index.html"].decode()
    )


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_lesson_gets_figures_where_its_text_used_the_widget(version):
    [lesson] = read_course(SAMPLES / f"course-v{version}")
    assert [*lesson.figures] == ["opening", "small", "predict", "exercise"]
    assert lesson.figures["opening"].config.figure.touch == "window"
    assert steps(lesson.figures["small"]) == ["Before", "Shrink the window"]
    assert "<button" not in "".join(getattr(each, "html", "") for each in lesson.sections)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("lesson.toml", 'touch = "window"', 'touch = "widnow"', "“window”"),
        ("lesson.toml", '"window", "items"', '"window", "item"', "“items”"),
        ("lesson.toml", "[2, 20]", "[20, 2]", "the least and the most"),
        ("lesson.toml", '["start", "small"]', '["start", "small"]\ntouch = "window"', "one thing"),
        ("lesson.toml", "[figures.run]", '[figures."../run"]', "its address"),
        ("lesson.toml", '"run.json"', '"gone.json"', "gone.json"),
        ("en.md", "::: figure switch", "", "put `::: figure switch`"),
        ("en.md", "::: figure switch", "::: figure edge", "placed twice"),
        ("en.md", "::: figure switch", "::: figure swich", "“switch”"),
        ("en.md", 'steps.small = "Tight"', "", "add `steps.small`"),
        ("en.md", "kind:documents", "kind:document", "“documents”"),
    ],
)
def test_a_mistake_in_a_figure_is_named(tmp_path, file, old, new, message):
    course = shutil.copytree(SAMPLES / "course-v4", tmp_path / "course")
    path = course / "lessons/1-shorter" / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(CourseError, match=re.escape(message)):
        read_course(course)


def test_only_attributes_are_renamed_and_a_persons_text_is_not():
    text = '<p aria-label="a data-key name=b" data-keys>c data-key name=&#34;d&#34;&gt;</p>'
    assert with_figure_attributes(text) == text
    renamed = with_figure_attributes('<i data-key="a" title="b" name="c" data-right>')
    assert renamed == '<i data-figure-key="a" title="b" data-name="c" data-figure-right>'


def test_every_attribute_that_the_manual_gives_the_widget_is_renamed():
    manual = (ROOT / "docs/site.md").read_text()
    rows = manual[manual.index("| `[data-overflow]`") : manual.index("| `[data-offline]`")]
    assert set(re.findall(r"data-([a-z-]+)", rows)) == set(DOCUMENTED)


@pytest.mark.parametrize("lesson", built_in_course(), ids=lambda lesson: lesson.slug)
def test_each_built_in_figure_has_a_caption_and_each_step_shows_something_new(lesson):
    for name, figure in lesson.figures.items():
        assert figure.has_own_caption or name in ("predict", "exercise", "design"), name
        widget, drawings = open_widget(figure.config, load_strings(), site_templates()), set()
        for number in range(len(steps(figure))):
            widget.state.go_to_step(number)
            html = str(number) if needs_a_download(widget) else widget.handle() and widget.html
            drawings.add(re.sub(r'aria-pressed="\w+"', "", html))
        assert len(drawings) == len(steps(figure)), name


def test_a_slides_paragraph_brings_the_picture_or_the_code_that_it_points_to():
    slides = "".join(str(each) for each in slides_of(built_in_course()[0]))
    assert "<img" in slides and "<pre" in slides


def test_slides_show_all_text_before_the_vote_and_explain_a_figure_with_no_caption():
    [lesson] = read_course(SAMPLES / "course-v4")
    slides = [each.figure or each.kind for each in slides_of(lesson)]
    assert slides[:8] == ["title", "text", "small", "edge", "vote", "reveal", "predict", "switch"]
    assert slides[8:] == ["chart", "challenge"]
