"""Write a scenario as a Python script that gives the same result outside the page."""

from whatfits.core.items import ContextItem
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.shared.counting import ESTIMATES
from whatfits.lab.shared.settings import stated_fields
from whatfits.lab.shared.source_code import Imports, source_of

_SCRIPT = """\
{imports}

items = [
{items}]
budget = ContextBudget(max_input_tokens={window}, reserved_output_tokens={reserve})
builder = ContextBuilder(
{options})

try:
    selection = {call}
except ContextOverflowError as error:
    print("No prompt:", error)
else:
    for decision in selection.decisions:
        print(f"{{decision.key}}: {{decision.status}} ({{decision.reason}})")
    print({prompt})
"""
_BARE = '"".join(item.content + "\\n" for item in selection.prompt_items)'
_ALWAYS = ("ContextBudget", "ContextBuilder", "ContextItem", "ContextOverflowError")


def _item(item: ContextItem) -> str:
    stated = stated_fields(item)
    key, content = stated.pop("key"), stated.pop("content")
    rest = ", ".join(f"{name}={value!r}" for name, value in stated.items())
    return f"    ContextItem(\n        {key!r}, {content!r},\n        {rest},\n    ),\n"


def as_script(scenario: Scenario) -> str:
    is_bare = scenario.bare or scenario.as_chat
    imports = Imports(*_ALWAYS)
    if not is_bare:
        imports.public.add("render_context")
    if scenario.counter in ESTIMATES:
        counter = imports.add(ESTIMATES[scenario.counter])
    else:
        imports.public.add("tiktoken_counter")
        counter = f"tiktoken_counter({scenario.counter!r})"
    options = [f"    counter={counter},\n"]
    options += [
        f"    {k}={source_of(v, imports, 1)},\n" for k, v in scenario.builder_options.items()
    ]
    call = "builder.build(items, budget)"
    if cut := scenario.truncation:
        imports.public.add("truncate")
        call = f"truncate(items, budget, {cut!r}, builder)"
    return _SCRIPT.format(
        imports=imports,
        items="".join(map(_item, scenario.items)),
        window=scenario.window,
        reserve=scenario.reserve,
        options="".join(options),
        call=call,
        prompt=_BARE if is_bare else "render_context(selection)",
    )
