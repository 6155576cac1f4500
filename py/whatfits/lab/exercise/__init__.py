"""Checks a learner's function. A lesson's checks.py imports from here, and from `whatfits`.

judge.py decides, and learner.py runs the code in another Python. calls.py passes data between them.
"""

import random
from importlib import import_module

from whatfits.core.ordering import arrange, selection_order
from whatfits.core.replay.policy import checkpoint_after
from whatfits.core.rules.retrieval import chunks_of, sentences_of
from whatfits.lab.exercise.calls import call_each, try_each
from whatfits.lab.exercise.checks import Finding, Mistake, Property, symptoms
from whatfits.lab.exercise.running import Raised
from whatfits.lab.packer.packing import Packer
from whatfits.lab.shared.drawing import Drawing

__all__ = [
    "Drawing", "Finding", "Mistake", "Packer", "Property", "Raised", "arrange", "call_each",
    "checkpoint_after", "chunks_of", "selection_order", "sentence", "sentences_of", "symptoms",
    "try_each",
]  # fmt: skip
_ON_FIRST_USE = {
    "exercise.replays": "as_drawing disguised play_rewritten play_with policy_of without_filler",
    "exercise.scoring": "NeededFact Unseen keeps runs_for score",
    "transcript.outcome": "TrimOutcome",
}
_WORDS = ("job", "failed", "retry", "the", "queue", "is", "slow", "order", "sent", "today", "a")


def __getattr__(name: str) -> object:
    """Few lessons need these names, and importing them would slow every exercise's start."""
    for module, names in _ON_FIRST_USE.items():
        if name in names.split():
            return getattr(import_module(f"whatfits.lab.{module}"), name)
    raise AttributeError(name)


def sentence(rng: random.Random, most_words: int = 6) -> str:
    """A few words, for a generated case."""
    return " ".join(rng.choices(_WORDS, k=rng.randint(1, most_words)))
