from whatfits import count_as_message, count_by_script, estimate_messages
from whatfits.lab.exercise import Drawing, Mistake, Packer, Property

FUNCTION = "estimate"
LIBRARY = [count_by_script, count_as_message, estimate_messages]
SHOWN = [{"text": "job 17 查询超时"}, {"text": "hello"}, {"text": ""}]
WORDS = ["a", "job", "export", "timeout", '{"ok":false}', "超时", "数据库", "café", "ошибка", "👍"]


def generate(rng, size):
    return {"text": " ".join(rng.choices(WORDS, k=size))}


def expected(text):
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 4) + len(text) - plain + 5


def priced(price):
    """`price` takes the numbers of ASCII and of other characters."""

    def estimate(text):
        plain = len(text.encode("ascii", "ignore"))
        return price(plain, len(text) - plain)

    return estimate


MISTAKES = [
    Mistake("framing", lambda text: expected(text) - 5),
    Mistake("rounding", priced(lambda plain, other: plain // 4 + other + 5)),
    Mistake("rounding", priced(lambda plain, other: plain // 4 + 1 + other + 5)),
    Mistake("rounding", priced(lambda plain, other: round(plain / 4) + other + 5)),
    Mistake("script", priced(lambda plain, other: (plain + other + 3) // 4 + 5)),
    Mistake("script", priced(lambda plain, other: (plain + other + 3) // 4 + other + 5)),
    Mistake("script", priced(lambda plain, other: (plain + 3) // 4 + 5)),
]


PROPERTIES = {
    "ascii": Property(lambda case, want: case["text"].isascii()),
    "near": Property(holds=lambda case, want, got: want - got in (0, 1, -1, 5)),
}


def draw(function, scenario):
    outcome = Packer().pack(scenario, function)
    return Drawing(kept=[item.key for item in outcome.inside], costs=outcome.cost)
