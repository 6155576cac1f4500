"""Checks a learner's function. The names here are what a lesson's checks.py may use."""

import random

from whatfits.lab.exercise.checks import Finding, Mistake, Property, symptoms
from whatfits.lab.exercise.running import Raised
from whatfits.lab.packer.packing import Packer
from whatfits.lab.shared.drawing import Drawing

__all__ = ["Drawing", "Finding", "Mistake", "Packer", "Property", "Raised", "sentence", "symptoms"]

_WORDS = ("job", "failed", "retry", "the", "queue", "is", "slow", "order", "sent", "today", "a")


def sentence(rng: random.Random, most_words: int = 6) -> str:
    """A few words, for a generated case."""
    return " ".join(rng.choices(_WORDS, k=rng.randint(1, most_words)))
