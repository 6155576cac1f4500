"""The Jinja environment, set up alike for the build and the browser."""

import jinja2

from whatfits.lab.shared.chart import compact
from whatfits.lab.shared.hues import hue_of
from whatfits.lab.shared.picture import Block, lay_out, sizes_by_look, text_width
from whatfits.lab.shared.prices import PRICES, dollars, money

COMPILED = "whatfits_templates"
"""The package that holds the widget's templates in the browser, compiled at build time."""


def percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.3f}%"


def make_environment(loader: jinja2.BaseLoader) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    environment.filters["percent"] = percent
    environment.filters["flag"] = lambda value: "true" if value else "false"  # For an attribute.
    environment.filters["number"] = "{:,}".format
    environment.filters["compact"] = compact
    environment.filters["dollars"] = dollars
    environment.filters["money"] = money
    environment.filters["lay_out"] = lay_out
    environment.filters["sizes_by_look"] = sizes_by_look
    environment.filters["text_width"] = text_width
    environment.globals["Block"] = Block
    environment.globals["hue_of"] = hue_of
    environment.globals["prices"] = PRICES
    return environment
