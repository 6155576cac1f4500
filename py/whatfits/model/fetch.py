"""Get a model from the Hugging Face hub or from a folder, and prepare it once."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from whatfits.model.catalogue import CATALOGUE, DEFAULT, Pinned, pinned
from whatfits.model.errors import ModelError, needing_the_extra
from whatfits.model.prepared import LISTING, PreparedModel

RECIPE = 2
"""Raise this when graphs.py changes what it computes. Every model is then prepared again."""
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def _weights_hash(checkpoint: Path, name: str = _FILES[-1]) -> str:
    digest = hashlib.sha256()
    with (checkpoint / name).open("rb") as weights:
        while block := weights.read(2**20):
            digest.update(block)
    return digest.hexdigest()


def _identified(checkpoint: Path) -> Pinned:
    for name in _FILES:
        if not (checkpoint / name).is_file():
            raise ModelError(f"{checkpoint} is not a model: it has neither {LISTING} nor {name}.")
    digest = _weights_hash(checkpoint)
    unknown = Pinned(checkpoint.resolve().name, digest, digest)
    return next((each for each in CATALOGUE if each.weights == digest), unknown)


def download(model: Pinned, files: Sequence[str] = _FILES) -> Path:
    """The last of `files` holds the weights."""
    from huggingface_hub import snapshot_download

    repository = model.repository
    try:
        found = snapshot_download(repository, revision=model.revision, allow_patterns=[*files])
    except Exception as error:
        # The hub passes on the errors of its HTTP clients, which share no narrower class.
        reason = str(error).strip().partition("\n")[0]
        advice = "Try again, or name a folder that holds it."
        raise ModelError(f"{repository} could not be downloaded. {advice} {reason}") from None
    if _weights_hash(checkpoint := Path(found), files[-1]) != model.weights:
        raise ModelError(f"{checkpoint} does not hold the expected weights. Delete it, and retry.")
    return checkpoint


def prepare(source: str | Path = DEFAULT.name) -> PreparedModel:
    """`source` is a name, the folder of a checkpoint, or the folder of a prepared model."""
    given = Path(source)
    if (given / LISTING).is_file():
        if "groups" not in (prepared := PreparedModel.read(given)).listing:
            raise ModelError(f"{given} holds an embedding model, which writes no answers.")
        return prepared
    if not (model := _identified(given) if given.is_dir() else pinned(str(source))):
        names = ", ".join(each.name for each in CATALOGUE)
        raise ModelError(f"{source} is neither a folder nor one of these models: {names}.")
    with needing_the_extra():
        from whatfits.model.convert import convert
    return prepared_once(
        model, lambda to: convert(given if given.is_dir() else download(model), model, to)
    )


def prepared_once(model: Pinned, fill: Callable[[Path], None]) -> PreparedModel:
    with needing_the_extra():
        from huggingface_hub import cached_assets_path

    home = cached_assets_path("whatfits", model.name, model.revision)
    folder = home / f"recipe-{RECIPE}"
    if not folder.exists():
        # It gets its name last, so that an interrupted run leaves no half of a model.
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            (unfinished := Path(scratch, "model")).mkdir()
            fill(unfinished)
            if not folder.exists():
                unfinished.rename(folder)
    return PreparedModel.read(folder)
