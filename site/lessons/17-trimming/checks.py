from functools import partial

from whatfits.lab.exercise import Drawing, Mistake, Property, TrimOutcome

FUNCTION = "trim"
MESSAGES = [("text", 10), ("call", 30), ("result", 20), ("call", 10), ("result", 40)]
SHOWN = [{"messages": MESSAGES, "room": 90}, {"messages": MESSAGES, "room": 110}]


def generate(rng, size):
    kinds = ["text"]
    for _ in range(size):
        kinds += rng.choice([["call", "result"], ["call", "result"], ["text"]])
    messages = [(kind, 10 * rng.randint(1, 5)) for kind in kinds]
    total = sum(size for _, size in messages)
    return {"messages": messages, "room": rng.randrange(messages[0][1], total + 20, 10)}


def valid(case):
    kinds = [kind for kind, _ in case["messages"]]
    if kinds[:1] != ["text"] or case["messages"][0][1] > case["room"]:
        return False
    pairs = zip(kinds, [*kinds[1:], ""], strict=True)
    return all((kind == "call") == (after == "result") for kind, after in pairs)


def expected(messages, room, starts=("text", "call")):
    for start in range(1, len(messages)):
        size = messages[0][1] + sum(size for _, size in messages[start:])
        if size <= room and messages[start][0] in starts:
            return [0, *range(start, len(messages))]
    return [0]


def are_positions(case, got):
    return all(type(n) is int and 0 <= n < len(case["messages"]) for n in got)


def parts_a_pair(case, want, got):
    calls = [n for n, (kind, _) in enumerate(case["messages"]) if kind == "call"]
    return are_positions(case, got) and any((n in got) != (n + 1 in got) for n in calls)


def is_over(case, want, got):
    return are_positions(case, got) and sum(case["messages"][n][1] for n in {*got}) > case["room"]


def leaves_a_gap(case, want, got):
    later = sorted(n for n in got if n) if are_positions(case, got) else []
    return bool(later) and later != [*range(later[0], len(case["messages"]))]


MISTAKES = [
    Mistake("positions", shows=lambda case, want, got: not are_positions(case, got)),
    Mistake("order", shows=lambda case, want, got: got != want and sorted(got) == want),
    Mistake("task", shows=lambda case, want, got: 0 not in got),
    Mistake("parted", partial(expected, starts=("text", "call", "result"))),
    Mistake("over", shows=is_over),
    Mistake("parted", shows=parts_a_pair),
    Mistake("gap", shows=leaves_a_gap),
    Mistake("wasteful", shows=lambda case, want, got: {*got} < {*want}),
]


def is_accepted(case, want, got):
    is_whole = are_positions(case, got) and 0 in got and not parts_a_pair(case, want, got)
    return is_whole and not is_over(case, want, got)


PROPERTIES = {
    "accepted": Property(holds=lambda c, want, got: is_accepted(c, want, got) and want[-1] in got)
}


def draw(function, scenario):
    whole = TrimOutcome(scenario, kept=())
    return Drawing(kept=[str(n) for n in function(whole.outline, whole.room)])
