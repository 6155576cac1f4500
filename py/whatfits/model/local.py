"""The way in for a program that wants a real model's answers."""

from collections.abc import Callable
from pathlib import Path

from whatfits.lab.answers.asking import plain_ask
from whatfits.model.catalogue import DEFAULT
from whatfits.model.errors import needing_the_extra
from whatfits.model.fetch import prepare


def load_model(source: str | Path = DEFAULT.name) -> Callable[[str], str]:
    """A function from a prompt to a short answer. `source` is a model's name, or a folder."""
    with needing_the_extra():
        from whatfits.model.native import NativeModel
    model = NativeModel(prepare(source))
    return lambda prompt: model.answer(plain_ask(prompt)).text or ""
