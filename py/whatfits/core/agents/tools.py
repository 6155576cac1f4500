"""Tools as context. Their names, descriptions, schemas and examples are all input."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from whatfits.core.items import ContextItem
from whatfits.validation import NonEmpty, checked


@dataclass(frozen=True)
@checked
class Tool:
    name: NonEmpty
    description: str
    parameters: Mapping[str, object] = field(default_factory=dict)
    """Its JSON schema."""
    examples: tuple[str, ...] = ()
    """Few-shot examples of calling it."""

    def items(self, priority: float = 70, *, required: bool = False) -> list[ContextItem]:
        """Its docs, then its examples, which rank just below and are never required."""
        docs = f"{self.name}: {self.description}"
        if self.parameters:
            docs += "\n" + json.dumps(dict(self.parameters), sort_keys=True, ensure_ascii=False)
        name = self.name
        return [
            ContextItem(f"tool:{name}", docs, "tools", priority, required, tool=name),
            *(
                ContextItem(f"tool:{name}:{n}", text, "example", priority - 1, tool=name)
                for n, text in enumerate(self.examples, start=1)
            ),
        ]


class Toolbox:
    """The tools that an agent has, each enabled until it is disabled."""

    def __init__(self, tools: Iterable[Tool] = ()) -> None:
        self._tools: dict[str, Tool] = {}
        self._disabled: set[str] = set()
        # Sorted, so that the same tools always give the same text.
        for tool in sorted(tools, key=lambda each: each.name):
            if tool.name in self._tools:
                raise ValueError(f"duplicate tool {tool.name!r}")
            self._tools[tool.name] = tool

    def __getitem__(self, name: str) -> Tool:
        if name not in self._tools:
            raise ValueError(f"there is no tool {name!r}; the tools are {list(self._tools)}")
        return self._tools[name]

    def __iter__(self) -> Iterator[str]:
        """The names of all the tools, enabled or not."""
        return iter(self._tools)

    def enable(self, *names: str) -> None:
        self._disabled -= {self[name].name for name in names}

    def disable(self, *names: str) -> None:
        self._disabled |= {self[name].name for name in names}

    @property
    def enabled(self) -> tuple[str, ...]:
        return tuple(name for name in self._tools if name not in self._disabled)

    @property
    def disabled(self) -> tuple[str, ...]:
        return tuple(sorted(self._disabled))

    def items(self, priority: float = 70) -> list[ContextItem]:
        """The docs and examples of the enabled tools."""
        return [item for name in self.enabled for item in self[name].items(priority)]
