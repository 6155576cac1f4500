"""A small real model, on this machine. It needs the `model` extra."""

from whatfits.model.errors import ModelError
from whatfits.model.local import load_chat, load_model

__all__ = ["ModelError", "load_chat", "load_model"]
