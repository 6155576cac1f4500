import re

from whatfits import build_context, select_for_step
from whatfits.lab.exercise import Drawing, Property, symptoms

FUNCTION = "build_context"
LIBRARY = [build_context, select_for_step]
INSTRUCTIONS = {"sql": "Query.", "write": "Explain."}


def tool(name, steps, enabled):
    return {"docs": f"{name}(id)", "example": f"{name}(4)", "steps": steps, "enabled": enabled}


STATE = {
    "goal": "Why did it fail?",
    "job_id": 17,
    "retries": 2,
    "instructions": INSTRUCTIONS,
    "tools": [tool("get_job", ["sql"], True), tool("delete_job", ["sql"], False)],
    "notes": {"sql": ["validator: missing job_id"], "write": ["error=timeout"]},
}
SHOWN = [{"state": STATE, "step_kind": step} for step in INSTRUCTIONS]


def generate(rng, size):
    names = rng.sample(
        ["logs", "retry", "mail", "search", "pause", "cancel", "stats", "owner"], size
    )
    steps = [["sql"], ["write"], ["sql", "write"]]
    state = {
        "goal": rng.choice(["Is it done?", "Who ran it?", "What broke?"]),
        "job_id": rng.randint(20, 99),
        "retries": rng.randint(1, 3),
        "instructions": INSTRUCTIONS,
        "tools": [tool(name, rng.choice(steps), rng.random() < 0.6) for name in names],
        "notes": {
            step: [f"{step}-note-{n}" for n in range(rng.randint(0, 2))] for step in INSTRUCTIONS
        },
    }
    return {"state": state, "step_kind": rng.choice(list(INSTRUCTIONS))}


def lines_of(tools):
    return [each[part] for each in tools for part in ("docs", "example")]


def expected(state, step_kind):
    tools = [each for each in state["tools"] if each["enabled"] and step_kind in each["steps"]]
    system = [state["instructions"][step_kind], *lines_of(tools)]
    user = [state["goal"], f"job_id={state['job_id']}", *state["notes"][step_kind]]
    return [
        {"role": "system", "content": "\n".join(system)},
        {"role": "user", "content": "\n".join(user)},
    ]


def faults(case, want, got):
    """Looks for what is in each message, so any order and any extra labels are fine."""
    state, step = case["state"], case["step_kind"]
    if [message["role"] for message in got] != ["system", "user"]:
        return ["shape"]
    system, user = (message["content"] + "\n" for message in got)
    outside = [state["goal"], *state["notes"][step]]
    others = lines_of(each for each in state["tools"] if step not in each["steps"])
    for other in set(INSTRUCTIONS) - {step}:
        others += [INSTRUCTIONS[other], *state["notes"][other]]
    disabled = lines_of(each for each in state["tools"] if not each["enabled"])
    found = {
        "role": any(line in system for line in outside),
        "disabled": any(line in system + user for line in disabled),
        "other_step": any(line in system + user for line in others),
        "tools": any(line not in system for line in want[0]["content"].split("\n")),
        "state": not re.search(rf"job_id={state['job_id']}\b", user),
        "notes": any(line not in user for line in outside),
        "retries": "retries" in system + user,
    }
    return [feedback_code for feedback_code, is_found in found.items() if is_found]


def accepts(case, want, got):
    return not faults(case, want, got)


def always(case, want):
    return True


def has_a_disabled_tool(case, want):
    steps = [each["steps"] for each in case["state"]["tools"] if not each["enabled"]]
    return any(case["step_kind"] in each for each in steps)


MISTAKES = symptoms(
    faults,
    {
        "shape": None,
        "role": lambda case, want: case["state"]["notes"][case["step_kind"]],
        "disabled": has_a_disabled_tool,
        **dict.fromkeys(("other_step", "tools", "state", "notes", "retries"), always),
    },
)


def valid(case):
    """Shrinking can make one line a part of another, and then no answer would be right."""
    return accepts(case, want := expected(**case), want)


def is_free_of(*some):
    return Property(holds=lambda *trial: {"shape", *some}.isdisjoint(faults(*trial)))


PROPERTIES = {
    "own_tools": is_free_of("tools", "other_step"),
    "disabled": is_free_of("tools", "disabled"),
    "state": is_free_of("state", "retries"),
    "notes": is_free_of("notes", "role"),
}


def draw(function, scenario):
    steps = sorted({step for item in scenario.items for step in item.steps} | {"sql"})

    def texts(wanted, step=None):
        found = (item for item in scenario.items if wanted(item))
        return [item.content for item in found if not (step and item.steps) or step in item.steps]

    job = re.search(r"job_id=(\d+)", "".join(texts(lambda item: item.key == "state")))
    state = {
        "goal": "\n".join(texts(lambda item: item.kind == "request")),
        "job_id": int(job[1]) if job else None,
        "retries": 1,
        "instructions": {s: "\n".join(texts(lambda i: i.kind == "instructions", s)) for s in steps},
        "notes": {s: texts(lambda item: item.provenance == "tool", s) for s in steps},
        "tools": [
            {
                "docs": docs.content,
                "example": "\n".join(
                    i.content for i in scenario.items if i.kind == "example" and i.tool == docs.tool
                ),
                "steps": list(docs.steps or steps),
                "enabled": docs.tool not in scenario.disabled_tools,
            }
            for docs in scenario.items
            if docs.kind == "tools"
        ],
    }
    step = scenario.step or "sql"
    prompt = "\n\n".join(f"[{each['role']}]\n{each['content']}" for each in function(state, step))
    kept = [item.key for item in scenario.items if item.content in prompt]
    return Drawing(kept=kept, prompt=prompt, remark=f"step_kind={step!r}")
