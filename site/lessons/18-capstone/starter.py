from dataclasses import replace

from whatfits import (
    count_chars,  # text -> tokens
    keep_identifiers,  # text -> its ids and paths
    rank_by_relevance,  # (text, items) -> best first
    stable_prefix,  # items -> bytes, up to the last tool
)


def cost(items):
    return sum(count_chars(i.content) for i in items)


def build_context(items, disabled, budget):
    def of(kind):
        return [i for i in items if i.kind == kind]

    start = of("instructions") + of("tools") + of("request")
    middle = of("evidence") + of("history")
    return start + middle + of("observation")


def test_spec(build, items, disabled, budget):
    sent = build(items, disabled, budget)
    assert any(i.kind == "instructions" for i in sent)


# Add a test for each of the other four invariants.
