"""Interface text. Code names a message and gives its values; the locale has the words."""

from collections.abc import Mapping

from whatfits.inputs.errors import InputError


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
