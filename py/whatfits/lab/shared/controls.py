"""Which controls are in view. A stage opens with few, and its text brings in the others."""

from collections.abc import Iterable, Sequence

from whatfits.lab.shared.config import WidgetConfig


class InView:
    """Holds the names of settings, of tabs, and of the parts that a kind of widget has."""

    def __init__(self, config: WidgetConfig, all_tabs: Sequence[str]) -> None:
        self._config, self._all_tabs = config, all_tabs
        self._added = dict.fromkeys(config.opens_with or ())
        self.is_opened = False
        """Whether the learner has asked for the whole playground."""

    @property
    def is_lean(self) -> bool:
        return self._config.opens_with is not None and not self.is_opened

    def add(self, names: Iterable[str]) -> None:
        self._added |= dict.fromkeys(names)

    def __contains__(self, name: str) -> bool:
        return name in self._added or not self.is_lean

    def settings(self, known: Iterable[str]) -> list[str]:
        """Those in plain view, in the order in which they arrived."""
        if not self.is_lean:
            return [*self._config.settings]
        return [name for name in self._added if name in known and name != "window"]

    @property
    def tabs(self) -> list[str]:
        # The tab "answers" needs an exercise to go with it.
        others = [tab for tab in self._all_tabs if self.is_opened and tab != "answers"]
        return [tab for tab in dict.fromkeys([*self._config.tabs, *others]) if tab in self]
