"""Write a scenario as a Python script that gives the same result outside the page."""

from types import FunctionType

from whatfits.core.items import ContextItem
from whatfits.lab.packing import builder_options
from whatfits.lab.scenario import Scenario
from whatfits.lab.scenario_file import stated_fields

_SCRIPT = """\
from whatfits import (
{imports})

items = [
{items}]
budget = ContextBudget(max_input_tokens={window}, reserved_output_tokens={reserve})
builder = ContextBuilder(
{options})

try:
    selection = builder.build(items, budget)
except ContextOverflowError as error:
    print("No prompt:", error)
else:
    for decision in selection.decisions:
        print(f"{{decision.key}}: {{decision.status}} ({{decision.reason}})")
    print(render_context(selection))
"""
_ALWAYS = ("ContextBudget", "ContextBuilder", "ContextItem", "ContextOverflowError")


def _source(value: object, imports: set[str]) -> str:
    if isinstance(value, FunctionType):
        imports.add(value.__name__)
        return value.__name__
    # repr() is what keeps a person's text a string literal, whatever it contains.
    return repr(value)


def _item(item: ContextItem) -> str:
    fields = stated_fields(item)
    key, content = fields.pop("key"), fields.pop("content")
    rest = ", ".join(f"{name}={value!r}" for name, value in fields.items())
    return f"    ContextItem(\n        {key!r}, {content!r},\n        {rest},\n    ),\n"


def as_script(scenario: Scenario) -> str:
    imports = {*_ALWAYS, "render_context"}
    options = [
        f"    {name}={_source(value, imports)},\n"
        for name, value in builder_options(scenario).items()
    ]
    return _SCRIPT.format(
        imports="".join(f"    {name},\n" for name in sorted(imports)),
        items="".join(map(_item, scenario.items)),
        window=scenario.window,
        reserve=scenario.reserve,
        options="".join(options),
    )
