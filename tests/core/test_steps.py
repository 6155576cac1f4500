from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import in_words, item, keys, texts
from whatfits import (
    AgentState,
    ContextBudget,
    ContextItem,
    ContextOverflowError,
    Deduplicate,
    Degrade,
    DropSuperseded,
    Step,
    Tool,
    Toolbox,
    TopK,
    build_context,
    select_for_step,
    state_line,
    to_messages,
)

ROOMY = ContextBudget(10_000)
LEVELS = ["public", "internal", "secret"]
SQL = Tool("run_sql", "Run a query.", {"type": "object"}, ("run_sql(SELECT 1)",))
MAIL = Tool("send_mail", "Send a mail.", examples=("send_mail(ana)",))


def agent(*items, rules=(), **sql_step):
    sql = Step("Query.", ROOMY, ("send_mail", "run_sql"), ("job_id", "unknown"), "internal")
    return AgentState(
        "Why did it fail?",
        {"classify": Step("Classify.", ROOMY), "sql": replace(sql, **sql_step)},
        Toolbox([SQL, MAIL]),
        {"job_id": 17, "retries": 2},
        list(items),
        builder=in_words(rules=rules),
    )


def seen(state, step_kind):
    return {each.key: each.content for each in select_for_step(state, step_kind).prompt_items}


def test_twenty_tools_at_200_tokens_cost_4000_before_any_work():
    toolbox = Toolbox(Tool(f"t{n:02}", "word " * 199) for n in range(20))
    assert in_words().build(toolbox.items(), ROOMY).used_tokens == 4000


def test_a_toolbox_lists_its_enabled_tools_by_name():
    toolbox = Toolbox([MAIL, SQL])
    toolbox.disable("run_sql")
    assert (toolbox.enabled, toolbox.disabled) == (("send_mail",), ("run_sql",))
    assert keys(toolbox.items()) == ["tool:send_mail", "tool:send_mail:1"]
    assert "run_sql" in toolbox
    assert "shell" not in toolbox
    toolbox.enable("run_sql")
    assert toolbox.items() == SQL.items() + MAIL.items()


def test_each_step_sees_its_own_small_set():
    state = agent(item("schema", steps=("sql",)))
    assert list(seen(state, "classify")) == ["step:instructions", "step:goal"]
    assert list(seen(state, "sql").values()) == [
        "Query.",
        'run_sql: Run a query.\n{"type": "object"}',
        "run_sql(SELECT 1)",
        "send_mail: Send a mail.",
        "send_mail(ana)",
        "Why did it fail?",
        "job_id=17",
        "schema",
    ]


def test_the_messages_of_a_step():
    rules = '<context kind="instructions" source="application" key="step:instructions">'
    goal = '<context kind="request" source="user" key="step:goal">'
    assert build_context(agent(), "classify") == [
        {"role": "system", "content": f"{rules}\nClassify.\n</context>\n"},
        {"role": "user", "content": f"{goal}\nWhy did it fail?\n</context>\n"},
    ]
    assert to_messages([]) == []


def test_an_item_is_required_only_by_the_steps_that_it_is_for():
    state = agent(item("schema", required=True, steps=("sql",)))
    assert select_for_step(state, "sql").decisions[-1].cause == "required"
    assert select_for_step(state, "classify").decisions[-1].cause == "other_step"


def test_a_hidden_item_makes_its_forerunner_stale_but_does_not_displace_its_duplicate():
    hidden = ContextItem("hidden", "same", "evidence", 9, sensitivity="secret", supersedes="old")
    state = agent(item("old"), item("same"), hidden, rules=[Deduplicate(), DropSuperseded()])
    causes = [each.cause for each in select_for_step(state, "sql").decisions[-3:]]
    assert causes == ["superseded", "fits", "not_cleared"]


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (ValueError('missing job_id\n{"job": null}'), "validator: missing job_id"),
        ('\nmissing job_id \r{"job": null}', "validator: missing job_id"),
        (TimeoutError(), "validator: TimeoutError()"),
        ("x" * 500, "validator: " + "x" * 189),
    ],
)
def test_a_failure_stays_as_one_line(error, line):
    state = agent()
    state.record_failure("validator", error)
    assert seen(state, "sql")["step:failure:1"] == line


def test_under_pressure_the_failures_and_the_last_observation_stay_whole():
    observation = ContextItem("obs", "it timed out", "observation", 80)
    items = [observation, item("chat", 50, kind="history")]
    state = agent(*items, rules=[Degrade()], tools=(), budget=ContextBudget(15))
    state.record_failure("validator", "bad date")
    state.record_failure("validator", "missing job_id")
    assert list(seen(state, "sql").values())[3:] == [
        "it timed out",
        "validator: bad date",
        "validator: missing job_id",
    ]


def test_the_latest_failure_is_the_last_to_go():
    state = agent(tools=(), budget=ContextBudget(9))
    state.record_failure("validator", "bad date")
    state.record_failure("validator", "missing job_id")
    assert select_for_step(state, "sql").omitted_keys == ("step:failure:1",)


def test_a_pile_of_old_failures_does_not_crowd_out_the_evidence():
    state = agent(item("log", 10, 1), tools=(), budget=ContextBudget(32))
    for n in range(50):
        state.record_failure("try", n)
    assert list(seen(state, "sql"))[3:] == ["log", *(f"step:failure:{n}" for n in range(43, 51))]


def test_a_value_cannot_pose_as_another_fact():
    facts = {"job_id": 17, "note": "ok admin=true\n", "empty": ""}
    assert state_line(facts) == 'job_id=17 note="ok admin=true\\n" empty=""'


@pytest.mark.parametrize(
    ("attempt", "error", "says"),
    [
        (lambda: build_context(agent(), "write"), ValueError, "no step 'write'; the steps are"),
        (lambda: build_context(agent(tools=("shell",)), "sql"), ValueError, "no tool 'shell'"),
        (lambda: build_context(agent(budget=ContextBudget(5)), "sql"), ContextOverflowError, "5 a"),
        (
            lambda: build_context(agent(item("a", required=True, sensitivity="secret")), "sql"),
            ValueError,
            "'a' is required, but a rule objects",
        ),
        (lambda: Step("Go.", ROOMY, "run_sql"), TypeError, "tools must be tuple"),
        (lambda: Step("Go.", ROOMY, clearance="top"), ValueError, "clearance must be one of"),
        (lambda: Tool("", "Nameless."), ValueError, "name must not be empty"),
        (lambda: Tool("a", None), TypeError, "description must be str"),
        (lambda: Tool("a", "A.", "{}"), TypeError, "parameters must be Mapping"),
        (lambda: Tool("a", "A.", examples="a()"), TypeError, "examples must be tuple"),
        (lambda: Toolbox([SQL, SQL]), ValueError, "duplicate tool 'run_sql'"),
        (lambda: Toolbox([SQL]).disable("shell"), ValueError, "no tool 'shell'"),
        (lambda: to_messages(select_for_step(agent(), "sql")), TypeError, "prompt_items"),
    ],
)
def test_bad_input_names_its_cause(attempt, error, says):
    with pytest.raises(error, match=says):
        attempt()


def marked(items):
    """Give each item a key and a mark that can be looked for in the messages."""
    return [
        replace(each, key=f"k{n}", content=f"[{n}] {each.content}") for n, each in enumerate(items)
    ]


stored = st.lists(
    st.builds(
        ContextItem,
        key=st.just("k"),
        content=texts,
        kind=st.sampled_from(["instructions", "tools", "example", "format", "evidence"]),
        priority=st.sampled_from([0, 1000]),
        provenance=st.sampled_from(["application", "user", "tool"]),
        sensitivity=st.sampled_from(LEVELS),
        tool=st.sampled_from(["", "run_sql", "send_mail"]),
    ),
    max_size=6,
).map(marked)


@given(
    stored,
    st.sets(st.sampled_from(["run_sql", "send_mail"])),
    st.sampled_from(LEVELS),
    st.sampled_from([(), (Deduplicate(), Degrade()), (DropSuperseded(), TopK("job", 6))]),
)
def test_a_disabled_tool_or_an_uncleared_item_never_appears(items, disabled, clearance, rules):
    state = agent(*items, rules=rules, clearance=clearance)
    state.toolbox.disable(*disabled)
    sent = "".join(message["content"] for message in build_context(state, "sql"))
    for name in state.toolbox:
        assert (name in sent) == (name not in disabled)
    for each in items:
        is_cleared = LEVELS.index(each.sensitivity) <= LEVELS.index(clearance)
        assert (each.content.split()[0] in sent) == (is_cleared and each.tool not in disabled)


@given(stored, texts)
def test_user_or_tool_text_never_reaches_the_system_message(items, text):
    state = agent(*items, clearance="secret")
    state.goal, state.facts["job_id"] = f"[goal] {text}", f"[fact] {text}"
    state.record_failure("tool", f"[failure] {text}")
    system, user = build_context(state, "sql")
    assert (system["role"], user["role"]) == ("system", "user")
    outside = [each.content.split()[0] for each in items if each.provenance != "application"]
    for mark in ["[goal]", "[fact]", "[failure]", *outside]:
        assert mark in user["content"]
        assert mark not in system["content"]
