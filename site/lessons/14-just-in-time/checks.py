from whatfits import Checkpoint
from whatfits.lab.exercise import Property, as_drawing, checkpoint_after, play_with, symptoms

FUNCTION = "checkpoint"
LIBRARY = [checkpoint_after]
BULK = "<a long text>"


def step(action, *, error="", note="", missing=(), fetched=()):
    return {
        "action": action,
        "text": "" if error else BULK,
        "error": error,
        "note": note,
        "missing": list(missing),
        "fetched": list(fetched),
    }


FIRST = step("read(ch1)", note="Mara has a key", missing=["what it opens"], fetched=["ch1"])
SHOWN = [
    {"goal": "Review it.", "steps": [FIRST]},
    {"goal": "Review it.", "steps": [FIRST, step("read(map)", error="not found")]},
]


def generate(rng, size):
    def one():
        key = f"ch{rng.randint(1, 4)}"
        missing = rng.sample(["who", "when", "why"], rng.randint(0, 2))
        if rng.random() < 0.25:
            return step(f"read({key})", error=rng.choice(["locked", "timeout"]), missing=missing)
        note = rng.choice(["", f"clue {rng.randint(1, 99)}"])
        return step(f"read({key})", note=note, missing=missing, fetched=[key])

    return {"goal": rng.choice(["Check it.", "Sum it up."]), "steps": [one() for _ in range(size)]}


def valid(case):
    return bool(case["steps"]) and all(each["text"] in ("", BULK) for each in case["steps"])


def expected(goal, steps):
    return {
        "goal": goal,
        "facts": [each["note"] for each in steps if each["note"]],
        "completed": [each["action"] for each in steps if not each["error"]],
        "failed": [f"{each['action']}: {each['error']}" for each in steps if each["error"]],
        "missing": steps[-1]["missing"],
        "evidence": list(dict.fromkeys(key for each in steps for key in each["fetched"])),
    }


def faults(case, want, got):
    if got.keys() != want.keys() or got["goal"] != want["goal"]:
        return ["keys"]
    wrong = [name for name in want if got[name] != want[name]]
    return ["text", *wrong] if BULK in repr(got) else wrong


def needs(name):
    return lambda case, want: want[name]


LISTS = ("facts", "completed", "failed", "missing", "evidence")
MISTAKES = symptoms(
    faults,
    {
        "keys": None,
        "text": lambda case, want: BULK in repr(case),
        **{name: needs(name) for name in LISTS},
    },
)


def is_right_in(*names):
    return Property(holds=lambda case, want, got: all(got[each] == want[each] for each in names))


PROPERTIES = {
    "facts": is_right_in("facts"),
    "outcomes": is_right_in("completed", "failed"),
    "missing": is_right_in("missing"),
    "evidence": is_right_in("evidence"),
}


def draw(function, scenario):
    def make_checkpoint(goal, scripted):
        steps, missing = [], ()
        for each in scripted:
            missing = missing if each.missing is None else each.missing
            action, error = f"{each.tool}({each.args})", each.text if each.failed else ""
            steps.append(
                step(action, error=error, note=each.note, missing=missing, fetched=each.fetch)
            )
        return Checkpoint(**function(goal, steps)) if steps else Checkpoint(goal)

    return as_drawing(play_with(scenario, make_checkpoint=make_checkpoint))
