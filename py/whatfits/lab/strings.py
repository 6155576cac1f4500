"""Interface text. Code names a message and gives its values; the locale has the words."""

from collections.abc import Mapping


class InputError(ValueError):
    """Something that a person typed or brought cannot be used."""

    def __init__(self, code: str, *, where: str = "", **values: object) -> None:
        super().__init__(code, where, values)
        self.code = code
        self.where = where
        self.values = values

    def at(self, where: str) -> "InputError":
        """The same problem, placed inside `where`, a path such as `items[2]`."""
        return InputError(
            self.code, where=f"{where}.{self.where}" if self.where else where, **self.values
        )


class Strings:
    def __init__(self, messages: Mapping[str, str]) -> None:
        self.messages = messages

    def __call__(self, name: str, /, **values: object) -> str:
        """Fill in a message. Where it has a `.one` form, that is used for `n=1`."""
        if not values:
            return self.messages[name]
        if values.get("n") == 1 and f"{name}.one" in self.messages:
            name += ".one"
        shown = {key: f"{each:,}" if type(each) is int else each for key, each in values.items()}
        return self.messages[name].format_map(shown)

    def explain(self, error: InputError) -> str:
        problem = self(f"problem.{error.code}", **error.values)
        return self("problem.at", where=error.where, problem=problem) if error.where else problem


def excerpt(value: object, length: int = 40) -> str:
    """Enough of a value to recognise it by in a message."""
    text = str(value)
    return text if len(text) <= length else text[: length - 1] + "…"
