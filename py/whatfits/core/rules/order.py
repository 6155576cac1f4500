"""The order in which rules run. Each sees only what those before it have left, so it matters.

Superseding leads: an old value is stale even when its replacement is hidden from this call. Access
comes next, so that a hidden item cannot win a place or knock out its visible duplicate. Then goes
what is useless, and only then is a good item given up for room.
"""

from collections.abc import Iterable, Sequence

from whatfits.core.rules.access import Clearance, ForStep, WithoutTools
from whatfits.core.rules.pruning import Deduplicate, DropExpired, DropSuperseded, WithoutSources
from whatfits.core.rules.verdicts import Rule

_FIRST = (
    DropSuperseded,
    ForStep,
    WithoutTools,
    Clearance,
    WithoutSources,
    DropExpired,
    Deduplicate,
)


def _place(rule: Rule) -> int:
    return next((n for n, kind in enumerate(_FIRST) if isinstance(rule, kind)), len(_FIRST))


def in_order(rules: Iterable[Rule], then: Sequence[Rule] = ()) -> list[Rule]:
    """The rules that make room, such as TopK, go last, as they came.

    `then` are a caller's own. They follow in the caller's order, except that superseding leads.
    """
    leading: list[Rule] = [rule for rule in then if isinstance(rule, DropSuperseded)]
    return [*sorted([*leading, *rules], key=_place), *then]
