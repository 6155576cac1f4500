import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import keys, texts
from whatfits import (
    ContextBudget,
    Report,
    SubAgent,
    Tool,
    count_chars,
    count_words,
    select_for_step,
)


def test_a_sub_agent_starts_from_its_brief_and_returns_a_short_report():
    def work(state):
        assert keys(select_for_step(state, "work").items) == [
            "step:instructions",
            "tool:grep",
            "step:goal",
        ]
        return Report("timeout", ("log " * 999,), ("why?",))

    agent = SubAgent("logs", "Read logs.", ContextBudget(500), (Tool("grep", "Search."),), 16)
    report = agent.run("Why did job 17 fail?", work)
    assert (report.key, report.provenance) == ("report:logs", "model")
    assert report.content == "Conclusion: timeout\nOpen: why?\nEvidence: log log l…"


@given(
    texts,
    st.lists(texts, max_size=3),
    st.integers(1, 80),
    st.sampled_from([count_chars, count_words]),
)
def test_a_report_is_within_its_limit(conclusion, evidence, limit, counter):
    assert counter(Report(conclusion, tuple(evidence)).within(limit, counter)) <= limit


@pytest.mark.parametrize("report", [Report("job 1700 failed"), Report("", ("job 1700 failed",))])
def test_a_cut_never_makes_another_number(report):
    numbers = {n for limit in range(50) for n in re.findall(r"\d+", report.within(limit, len))}
    assert numbers == {"1700"}


def test_bad_input_is_named():
    with pytest.raises(TypeError, match="each of evidence"):
        Report("done", (17,))
    with pytest.raises(TypeError, match="each of tools"):
        SubAgent("a", "", ContextBudget(9), ("grep",))
    with pytest.raises(TypeError, match="what work returns"):
        SubAgent("a", "", ContextBudget(9)).run("", lambda _: "done")
