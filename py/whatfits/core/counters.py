"""Ways to put a number on a text. These are estimates: not for billing or hard limits."""

from collections.abc import Callable, Iterable

from whatfits.writing_systems import price_by_script, split_words

Counter = Callable[[str], int]


def count_words(text: str) -> int:
    """Chinese and Japanese leave no spaces, so there each character counts as a word."""
    return len(split_words(text))


def count_chars(text: str) -> int:
    """The usual rule of thumb for English: a token for every four characters, rounded up."""
    return (len(text) + 3) // 4 or 1


def estimate_messages(texts: Iterable[str]) -> int:
    """Estimate a whole chat request: 5 tokens of framing for each message, and 10% for safety."""
    if isinstance(texts, str):
        raise TypeError("estimate_messages takes a list of texts; for one, use count_as_message")
    return int(1.1 * sum(len(text) // 4 + 5 for text in texts))


def count_as_message(text: str) -> int:
    """The per-message estimate, for a text that is sent as a message of its own."""
    return estimate_messages([text])


def count_by_script(text: str) -> int:
    """Give each kind of character its own price, a little above what o200k_base spends on it.

    Digits and punctuation cost more than letters do, so code and JSON cost more than prose.
    """
    return (price_by_script(text) + 99) // 100 or 1  # Prices are in hundredths of a token.
