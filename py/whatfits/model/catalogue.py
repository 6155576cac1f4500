"""The models that can be named, each at one revision of the Hugging Face hub."""

from typing import NamedTuple

PUBLISHER = "HuggingFaceTB"


class Pinned(NamedTuple):
    name: str
    revision: str
    weights: str
    """The SHA-256 of model.safetensors."""


TINY = Pinned(
    "SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
)
DEFAULT = Pinned(
    "SmolLM2-360M-Instruct",
    "a10cc1512eabd3dde888204e902eca88bddb4951",
    "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
)
LARGER = Pinned(
    "SmolLM2-1.7B-Instruct",
    "31b70e2e869a7173562077fd711b654946d38674",
    "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
)
SEARCHER = Pinned(
    "all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
"""The embedding model. Its hash is that of its 8-bit ONNX file."""
CATALOGUE = (TINY, DEFAULT, LARGER)


def pinned(name: str) -> Pinned | None:
    """By its name, with or without its publisher, or by its size alone."""
    wanted = name.lower().removeprefix(f"{PUBLISHER.lower()}/")
    names = wanted, f"smollm2-{wanted}-instruct"
    return next((each for each in CATALOGUE if each.name.lower() in names), None)
