from dataclasses import replace

from whatfits import (
    ContextBudget,
    ContextBuilder,
    ContextItem,
    Deduplicate,
    DropExpired,
    DropSuperseded,
)
from whatfits.lab.exercise import Drawing, Packer

FUNCTION = "prune"
LIBRARY = [Deduplicate.__call__, DropExpired.__call__, DropSuperseded.__call__]
OLD = ContextItem("v1", "14 days", "evidence", 0)
NEW = ContextItem("v2", "30 days", "evidence", 0, supersedes="v1")
COPY = ContextItem("faq", "30 days", "evidence", 0)
TRACKING = ContextItem("track", "in transit", "observation", 0, created_at=3, ttl=2)
SHOWN = [
    {"items": [OLD, NEW, COPY, TRACKING], "now": 9},
    {"items": [TRACKING], "now": 4},
    {"items": [TRACKING], "now": 5},
]


def generate(rng, size):
    keys = rng.sample("abcdefghij", size)
    items = [
        ContextItem(
            key,
            rng.choice(["shipped", "late", "paid", "in stock", "sold out"]),
            "evidence",
            0,
            created_at=rng.randint(0, 5),
            ttl=rng.choice([None, None, 0, 2, 4, 6]),
            supersedes=rng.choice(["", "", "", *keys[:n][-2:]]),
        )
        for n, key in enumerate(keys)
    ]
    return {"items": rng.sample(items, size), "now": rng.randint(5, 8)}


def causes(items, now):
    """Why each dropped item goes. Earlier items rank higher, so the first copy is the one kept."""
    ranked = [replace(item, priority=-n) for n, item in enumerate(items)]
    builder = ContextBuilder(rules=[DropSuperseded(), DropExpired(now), Deduplicate()])
    dropped = builder.screen(ranked, ContextBudget(1)).dropped
    return {key: decision.cause for key, decision in dropped.items()}


def valid(case):
    return all(item.created_at <= case["now"] for item in case["items"])


def expected(items, now):
    dropped = causes(items, now)
    return [item.key for item in items if item.key not in dropped]


def diagnose(case, want, got):
    dropped = causes(**case)
    if extra := [key for key in got if key not in want]:
        return dropped[extra[0]]
    texts = [item.content for item in case["items"]]
    if missing := [item for item in case["items"] if item.key in want and item.key not in got]:
        return "last_copy" if texts.count(missing[0].content) > 1 else "fresh"
    return "order"


def draw(function, scenario):
    keys = set(function(list(scenario.items), scenario.now))
    survivors = [item for item in scenario.items if item.key in keys]
    rules_off = {"drop_superseded": False, "drop_expired": False, "deduplicate": False}
    outcome = Packer().pack(replace(scenario, items=tuple(survivors), **rules_off))
    return Drawing(kept=[item.key for item in outcome.inside])
