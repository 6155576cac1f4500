"""The models that can be named, each at one revision of the Hugging Face hub."""

from typing import NamedTuple

PUBLISHER = "HuggingFaceTB"
TEMPLATES = {"smollm2": "<|im_start|>", "granite": "<|start_of_role|>"}
"""The chat templates that a model may take, each with the marker that opens a message in it."""


class Pinned(NamedTuple):
    name: str
    revision: str
    weights: str
    """The SHA-256 of model.safetensors."""
    publisher: str = PUBLISHER
    template: str = "smollm2"

    @property
    def repository(self) -> str:
        return f"{self.publisher}/{self.name}"


TINY = Pinned(
    "SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
)
SMALL = Pinned(
    "SmolLM2-360M-Instruct",
    "a10cc1512eabd3dde888204e902eca88bddb4951",
    "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
)
LARGER = Pinned(
    "SmolLM2-1.7B-Instruct",
    "31b70e2e869a7173562077fd711b654946d38674",
    "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
)
GRANITE = Pinned(
    "granite-4.0-350m",
    "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
    "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
    "ibm-granite",
    "granite",
)
SEARCHER = Pinned(
    "all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "Xenova",
)
"""The embedding model. Its hash is that of its 8-bit ONNX file."""
CATALOGUE = (GRANITE, TINY, SMALL, LARGER)
DEFAULT = GRANITE


def pinned(name: str) -> Pinned | None:
    """By its name, with or without its publisher. One of the SmolLM2 family, by its size too."""
    wanted = {name.lower(), f"smollm2-{name.lower()}-instruct"}
    return next(
        (each for each in CATALOGUE if wanted & {each.name.lower(), each.repository.lower()}), None
    )
