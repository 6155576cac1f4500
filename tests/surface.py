"""What programs may rely on, as data. To promise more, write it out again:

PYTHONPATH=py .venv/bin/python tests/surface.py > tests/samples/surface.json
"""

import inspect
import json
from importlib import import_module

from support import built_in_site
from whatfits.cli import _parser

MODULES = ["whatfits", "whatfits.lab.exercise", "whatfits.lab.exercise.replays"]
# The built-in lessons' checks.py import these, and instructors copy those files.
ALSO = {
    "whatfits.core.ordering": ["arrange", "selection_order"],
    "whatfits.core.replay.policy": ["checkpoint_after"],
}


def parameters(function):
    """As in a `def`, without annotations. A default that is not a plain value is `...`."""

    def plain(each):
        is_plain = each.default is each.empty or isinstance(each.default, str | int | float | None)
        return each.replace(annotation=each.empty, default=each.default if is_plain else ...)

    found = map(plain, inspect.signature(function).parameters.values())
    return str(inspect.Signature(list(found))).replace("Ellipsis", "...")


def is_ours(value):
    return callable(value) and value.__module__.startswith("whatfits")


def describe(name, value):
    is_called = is_ours(value) and not getattr(value, "_is_protocol", False)
    yield name, parameters(value) if is_called else ""
    if is_ours(value) and inspect.isclass(value):
        bases = filter(is_ours, value.__mro__)
        members = {each for base in bases for each in (*vars(base), *inspect.get_annotations(base))}
        for member in sorted(m for m in members if m == "__call__" or not m.startswith("_")):
            found = getattr(value, member, None)
            is_method = inspect.isfunction(found) or inspect.ismethod(found)
            yield f"{name}.{member}", parameters(found) if is_method else ""


def names():
    exported = {module: import_module(module).__all__ for module in MODULES} | ALSO
    return dict(
        pair
        for module, members in exported.items()
        for name in members
        for pair in describe(f"{module}.{name}", getattr(import_module(module), name))
    )


def flags():
    commands = _parser()._subparsers._group_actions[0].choices
    return [
        f"{name} {flag}"
        for name, command in commands.items()
        for action in command._actions
        for flag in action.option_strings or [action.dest]
    ]


def addresses():
    files = (name for name in built_in_site() if not name.startswith("assets/"))
    return sorted("/" + name.removesuffix("index.html") for name in files)


if __name__ == "__main__":
    print(json.dumps({"names": names(), "flags": flags(), "addresses": addresses()}, indent=2))
