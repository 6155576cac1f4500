"""A lesson's chart of published figures, which the engine did not compute."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from whatfits.course.authoring.course_file import CourseFile
from whatfits.lab.shared.chart import Chart

MOST_SERIES = 3
"""Each has a line style of its own."""


@dataclass(frozen=True)
class Figure:
    x_name: str
    y_name: str
    caption: Markup
    series: dict[str, list[tuple[float, float]]]
    chart: Chart

    def lines(self, styles: Iterable[str]) -> list[tuple[str, str]]:
        return list(zip(styles, map(self.chart.line, self.series.values()), strict=False))


def read_figure(
    data: Mapping[str, Any], words: Mapping[str, str], caption: Markup, source: CourseFile
) -> Figure:
    xs, series = data["x"], data["series"]
    if not (xs and 0 < len(series) <= MOST_SERIES):
        raise source.error(f"a figure needs `x`, and 1 to {MOST_SERIES} series.", "figure")
    for name, ys in series.items():
        if len(ys) != len(xs):
            raise source.error(f"give one value for each of the {len(xs)} in `x`.", "figure", name)
    points = {name: list(zip(xs, ys, strict=True)) for name, ys in series.items()}
    chart = Chart.of_table(xs, [y for ys in series.values() for y in ys])
    return Figure(words["x"], words["y"], caption, points, chart)
