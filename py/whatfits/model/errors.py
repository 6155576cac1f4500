"""What can go wrong in getting or running a model."""

from collections.abc import Iterator
from contextlib import contextmanager


class ModelError(Exception):
    """Says what is wrong, and how to put it right."""


@contextmanager
def needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = 'Install whatfits with its model extra. In a clone: pip install ".[model]"'
        raise ModelError(f"a model needs the package {error.name}. {advice}") from None
