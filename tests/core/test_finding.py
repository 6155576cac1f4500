"""Retrieval, loading on demand, forgetting, and leaving a source out."""

from hypothesis import given
from hypothesis import strategies as st

from support import item, keys
from whatfits import ContextBudget, ContextBuilder, ContextItem
from whatfits.core.rules.forgetting import ForgetOld, ForgetUnsure
from whatfits.core.rules.on_demand import LoadTools, OpenSkills
from whatfits.core.rules.pruning import WithoutSources
from whatfits.core.rules.retrieval import Retrieve, chunks_of, sentences_of

PAGE = ContextItem("page", "Cats purr. Dogs bark! Do owls hoot? 牛会叫。Bees hum.", "document", 1)


def sent(rule, *items):
    selection = ContextBuilder(rules=[rule]).build(items, ContextBudget(9999))
    return {each.key: each.content for each in selection.prompt_items}


@given(st.integers(0, 12), st.integers(1, 6), st.integers(0, 1))
def test_chunks_lose_no_sentence_and_each_adds_one(count, size, overlap):
    document = ContextItem("d", " ".join(f"S{n}." for n in range(count)), "document", 1)
    seen = set()
    for chunk in chunks_of([document], size, overlap):
        assert set(chunk.sentences) - seen and len(chunk.sentences) <= size
        assert sentences_of(chunk.item.content) == [f"S{n}." for n in chunk.sentences]
        seen |= set(chunk.sentences)
    assert seen == set(range(count))


def test_only_the_best_chunks_are_sent_once_each_with_their_gaps_marked():
    other = ContextItem("other", "Fish swim.", "document", 1)
    assert sent(Retrieve("bees cats", 2, 1), PAGE, other) == {"page": "Cats purr. … Bees hum."}
    assert sent(Retrieve("dogs", 2, 2, 1), PAGE) == {"page": "Cats purr. Dogs bark! Do owls hoot?"}


def test_meaning_goes_by_the_given_similarity_and_both_by_the_two_places():
    similarity = dict(zip(sentences_of(PAGE.content), (0.1, 0.8, 0.2, 0.3, 0.9), strict=True))
    best = {s: sent(Retrieve("dogs", 1, 1, 0, s, similarity), PAGE) for s in ("meaning", "both")}
    assert best == {"meaning": {"page": "Bees hum."}, "both": {"page": "Dogs bark!"}}


def test_the_matching_tool_is_loaded_and_the_others_are_at_most_named():
    tools = [item(name, 9, kind="tools") for name in ("mail", "refund")]
    assert [*sent(LoadTools("a refund", 1), *tools)] == ["refund"]
    assert sent(LoadTools("a refund", 1, True), *tools)["mail"] == "mail"


def test_only_the_matching_skill_is_opened():
    skills = [ContextItem(n, f"{n}\n\nsteps\n\nfile\n\nmore", "skill", 1) for n in ("pay", "mail")]
    assert sent(OpenSkills("pay"), *skills) == {"pay": "pay\n\nsteps", "mail": "mail"}
    assert sent(OpenSkills("pay", "files"), *skills)["pay"] == skills[0].content


def test_forgetting_touches_only_memories():
    old, unsure = (
        item("old", 1, 9, "memory", created_at=1),
        item("unsure", 1, 1, "memory", created_at=8),
    )
    assert [*sent(ForgetOld(10, 2), old, unsure, item("fact"))] == ["unsure", "fact"]
    assert [*sent(ForgetUnsure(9), old, unsure, item("fact"))] == ["old", "fact"]


def test_a_source_is_left_out_but_for_what_is_required():
    items = [
        item("ask", required=True, provenance="web"),
        item("page", provenance="web"),
        item("own"),
    ]
    assert [*sent(WithoutSources(("web",)), *items)] == keys([items[0], items[2]])
