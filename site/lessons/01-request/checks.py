from dataclasses import dataclass

from whatfits.lab.exercise import Drawing, Mistake, Property

FUNCTION = "run_agent"
WEATHER = {"Oslo": "rain", "Rome": "sun", "Lima": "fog", "Pune": "wind"}


@dataclass
class Model:
    """A script in a model's place. Like a real one, it knows only the messages that it is sent."""

    cities: list

    def __call__(self, messages):
        if not messages or messages[0]["role"] != "user":
            return {"role": "assistant", "content": "What was the question?"}
        results = [each["content"] for each in messages if each["role"] == "tool"]
        if len(results) < len(self.cities):
            return {"role": "assistant", "city": self.cities[len(results)]}
        return {"role": "assistant", "content": f"Expect {' and '.join(results) or 'nothing'}."}


def case(question, cities):
    weather = {city: WEATHER[city] for city in cities}
    return {"question": question, "model": Model(cities), "weather": weather}


SHOWN = [case("Coat in Oslo?", ["Oslo"]), case("Rome or Lima?", ["Rome", "Lima"])]


def generate(rng, size):
    cities = rng.sample(sorted(WEATHER), rng.randint(0, min(size, 4)))
    return case(f"Weather in {', '.join(cities) or 'general'}?", cities)


def valid(case):
    return set(case["model"].cities) <= set(case["weather"])


def expected(question, model, weather, rounds=10, sent=slice(None)):
    messages = [{"role": "user", "content": question}, None]
    messages[1] = model(messages[:1])
    while "city" in messages[-1] and rounds:
        messages.append({"role": "tool", "content": weather[messages[-1]["city"]]})
        messages.append(model(messages[sent]))
        rounds -= 1
    return messages


MISTAKES = [
    Mistake("no_loop", lambda **case: expected(**case, rounds=0)),
    Mistake("once", lambda **case: expected(**case, rounds=1)),
    Mistake("forgot", lambda **case: expected(**case, sent=slice(-1, None))),
    Mistake("no_call", lambda **case: [each for each in expected(**case) if "city" not in each]),
]


PROPERTIES = {
    "one_call": Property(lambda case, want: len(case["model"].cities) == 1),
    "many_calls": Property(lambda case, want: len(case["model"].cities) > 1),
}


def draw(function, scenario):
    """Runs the loop on the chat's own question about Oslo. Each message is one of its items."""
    text = {item.key: item.content for item in scenario.items}

    def model(messages):
        reply = Model(["Oslo"])(messages)
        has_answered = reply.get("content", "").startswith("Expect")
        return {**reply, "content": text["reply"]} if has_answered else reply

    sent = {}
    for message in function(text["ask"], model, {"Oslo": text["result"]}):
        key = {"user": "ask", "tool": "result", "assistant": "reply"}[message["role"]]
        key = "call" if "city" in message else key
        if key in sent:
            raise ValueError(f"One message too many: {message}")
        sent[key] = f'weather("{message["city"]}")' if key == "call" else message["content"]
    return Drawing(kept=list(sent), sent=sent, is_ordered=True)
