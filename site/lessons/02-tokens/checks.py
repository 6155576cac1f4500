from whatfits import count_as_message, count_by_script, estimate_messages
from whatfits.lab.exercise import Drawing, Packer

FUNCTION = "estimate"
LIBRARY = [count_by_script, count_as_message, estimate_messages]
SHOWN = [{"text": "job 17 查询超时"}, {"text": "hello"}, {"text": ""}]
WORDS = ["a", "job", "export", "timeout", '{"ok":false}', "超时", "数据库", "café", "ошибка", "👍"]


def generate(rng, size):
    return {"text": " ".join(rng.choices(WORDS, k=size))}


def expected(text):
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 4) + len(text) - plain + 5


def diagnose(case, want, got):
    text = case["text"]
    if got == want - 5:
        return "framing"
    if text.isascii():
        return "rounding" if abs(got - want) == 1 else "wrong"
    ignores_script = got in ((len(text) + 3) // 4 + 5, (len(text) + 3) // 4)
    return "rounding" if abs(got - want) == 1 and not ignores_script else "script"


def draw(function, scenario):
    outcome = Packer().pack(scenario, function)
    return Drawing(kept=[item.key for item in outcome.inside], costs=outcome.cost)
