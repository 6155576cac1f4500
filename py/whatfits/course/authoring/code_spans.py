"""Keep Jinja out of a lesson's code, which may well be about templates."""

import re
from collections.abc import Collection

import jinja2
import jinja2.meta
from jinja2 import nodes

_CODE = re.compile(
    r"^ *(~{3,}).*?^ *\1|(?<![`\\])(`+)(?!`).*?(?<!`)\2(?!`)", re.DOTALL | re.MULTILINE
)
_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{[{%#]")
_BRACE = "\ue000"  # Unicode keeps this character for private use, so no lesson has it.


def restored(text: str) -> str:
    return text.replace(_BRACE, "{")


def _hidden(text: str) -> str:
    return text.replace("{", _BRACE)


def protected(text: str, variations: Collection[str], environment: jinja2.Environment) -> str:
    """In code, only what quotes the engine is filled in, such as `{{ small.lost[0] }}`."""
    outside = environment.parse(_CODE.sub(lambda code: _hidden(code[0]), text))
    known = {*variations, *(n.name for n in outside.find_all(nodes.Name) if n.ctx != "load")}

    def is_meant(template: str) -> bool:
        try:
            tree = environment.parse(template)
            names = jinja2.meta.find_undeclared_variables(tree)
        except jinja2.TemplateError:
            return False
        # `{{ '{{' }}` and `{% raw %}` are Jinja's own ways to write a brace.
        return names <= known if names else bool(re.search(r"\{\{ *['\"]\{|\{%-? *raw", template))

    def keep(code: re.Match[str]) -> str:
        if "{%" in code[0] and is_meant(code[0]):
            return code[0]
        return _TAG.sub(lambda tag: tag[0] if is_meant(tag[0]) else _hidden(tag[0]), code[0])

    return _CODE.sub(keep, text)
