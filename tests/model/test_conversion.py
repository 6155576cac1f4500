"""Converting Granite, on a toy of its shape. The benchmark checks the real weights."""

import json
import math
import shutil
from dataclasses import replace

import pytest

from model import toy
from model.reference import Reference
from support import SAMPLES
from whatfits.lab.answers.asking import chat_ask
from whatfits.model.catalogue import GRANITE, SMALL, pinned
from whatfits.model.convert import convert
from whatfits.model.errors import ModelError
from whatfits.model.native import NativeModel
from whatfits.model.prepared import PreparedModel

# The answers' tokens lie in all four parts of the vocabulary, and so do the prompt's.
ANSWERS = ["the", "parcel", "Lumpur", "wardrobe", "deadlock", "courier", "lamps", "Rome", "rugs"]
ASK = chat_ask([{"role": "user", "content": " ".join(ANSWERS)}], "It is", ANSWERS).in_template(
    "granite"
)
CONSTANTS = ["embedding_multiplier", "residual_multiplier", "attention_multiplier"]
CONSTANTS += ["logits_scaling", "rms_norm_eps"]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return toy.write_checkpoint(tmp_path_factory.mktemp("checkpoint"))


@pytest.fixture(scope="module")
def prepared(checkpoint, tmp_path_factory):
    return toy.prepared(checkpoint, tmp_path_factory.mktemp("prepared"))


def test_probabilities_are_the_references_and_each_constant_shows_in_them(checkpoint, prepared):
    model, reference = NativeModel(prepared), Reference(checkpoint)
    ours = model.answer(replace(ASK, writes=False)).probabilities
    tokens = reference.tokens(ASK.prompt)
    assert model.tokens_of(ASK) == tokens
    assert (prepared.template, prepared.listing["ends"]) == ("granite", 4)
    assert {token // 25_088 for token in reference.tokens("".join(ours))} == {0, 1, 2, 3}

    def error():
        ratios = (ours[each] / reference.probability(ASK.prompt, each) for each in ours)
        return max(abs(math.log(ratio)) for ratio in ratios)

    assert error() < 0.1
    config = reference.config
    for name in CONSTANTS:
        reference.config = config | {name: config[name] * 3}
        assert error() > 0.2, name


def test_no_text_is_read_as_a_marker(checkpoint, prepared):
    markers = json.loads((checkpoint / "tokenizer.json").read_bytes())["added_tokens"]
    names = [each["content"] for each in markers]
    assert {"<tool_call>", "<tool_response>", "<tools>", "<|end_of_text|>"} <= set(names)
    model, ids = NativeModel(prepared), {each["id"] for each in markers}

    def markers_in(text):
        tokens = model.tokens_of(chat_ask([{"role": "user", "content": text}]))
        return [token for token in tokens if token in ids]

    for text in (*names, "\n".join(names)):
        assert markers_in(text) == markers_in("Hello")


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"layer_types": ["attention", "mamba", "attention"]}, "layers other than attention"),
        ({"num_local_experts": 8}, "num_local_experts is not 0"),
        ({"position_embedding_type": "nope"}, "position_embedding_type"),
        ({"model_type": "qwen3"}, "neither llama nor granitemoehybrid"),
    ],
)
def test_a_granite_that_would_run_wrongly_is_refused(checkpoint, tmp_path, change, says):
    config = json.loads((checkpoint / "config.json").read_bytes())
    (tmp_path / "config.json").write_text(json.dumps(config | change))
    with pytest.raises(ModelError, match=says):
        convert(tmp_path, GRANITE, tmp_path)


def test_a_model_is_named_with_or_without_its_publisher():
    assert pinned("granite-4.0-350m") == pinned("IBM-Granite/granite-4.0-350M") == GRANITE
    assert pinned("360M") == pinned("HuggingFaceTB/SmolLM2-360M-Instruct") == SMALL
    assert pinned("HuggingFaceTB/granite-4.0-350m") is None


def test_the_frozen_listing_of_version_2_opens_and_is_one_small_download(tmp_path):
    shutil.copy(SAMPLES / "model-v2.json", tmp_path / "model.json")
    frozen = PreparedModel.read(tmp_path)
    sizes = [each["bytes"] for each in frozen.listing["files"]]
    assert (frozen.name, frozen.template, frozen.listing["ends"]) == (GRANITE.name, "granite", 4)
    assert len(sizes) == 1 + 4 + 28 and max(sizes) < 50e6 and sum(sizes) < 400e6
