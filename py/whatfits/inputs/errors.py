"""Bad input is named by a code and its values, so that any language can put it into words."""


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


def excerpt(value: object, length: int = 40) -> str:
    """Enough of a value to recognise it by in a message."""
    text = str(value).encode(errors="replace").decode()  # JSON can hold half a character.
    return text if len(text) <= length else text[: length - 1] + "…"
