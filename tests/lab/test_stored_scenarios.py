import base64
import json
import zlib

import pytest
from hypothesis import given

from support import SAMPLES, item, link_to, read_link, scenarios
from whatfits import ContextItem
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import InputError
from whatfits.inputs.text import MAX_BYTES
from whatfits.lab.packer.scenario import MAX_ITEMS, Scenario
from whatfits.lab.packer.scenario_file import dump_scenario, load_scenario

FROZEN = Scenario(
    window=60,
    reserve=10,
    counter="words",
    strategy="cutoff",
    count_wrappers=True,
    order="kind",
    needs=("timeout",),
    traps=("disk full",),
    items=(
        ContextItem("goal", "Why did job 17 fail?", "request", 100, True, "user"),
        ContextItem("obs", 'timeout\n超时 "quoted" 😀', "observation", 60),
    ),
)
ITEM = {"key": "a", "content": "text", "kind": "evidence", "priority": 1}


def refusal(read, source):
    with pytest.raises(InputError) as caught:
        read(source)
    return load_strings().explain(caught.value)


def file(**changes):
    plain = {"format": "whatfits-scenario", "version": 1, "window": 9, "items": [ITEM]}
    return json.dumps(plain | changes)


def test_the_frozen_samples_of_version_1_open_whole():
    assert load_scenario((SAMPLES / "scenario-v1.json").read_bytes()) == FROZEN
    assert read_link((SAMPLES / "link-v1.txt").read_text().strip()) == FROZEN


@given(scenarios)
def test_files_and_links_keep_everything(scenario):
    assert load_scenario(dump_scenario(scenario).encode()) == scenario
    assert read_link(link_to(scenario)) == scenario


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_on_windows_is_the_same(encoding):
    assert load_scenario(dump_scenario(FROZEN).replace("\n", "\r\n").encode(encoding)) == FROZEN


def test_a_choice_is_read_whatever_its_case_and_spacing():
    assert load_scenario(file(counter=" Words ")).counter == "words"


def test_half_an_emoji_becomes_a_replacement_character():
    scenario = load_scenario(file(items=[ITEM | {"content": "a\ud83d"}]))
    assert scenario.items[0].content == "a\ufffd"


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (b"", "It is empty"),
        (b"\x89PNG\r\n", "not UTF-8"),
        ('{\n  "window": ', "line 2, column 13"),
        ("[]", "some other kind of file"),
        ("[" * 100_000, "more than 100 levels"),
        ('{"a": 1, "a": 2}', "“a” is given twice"),
        (file(counter="a\ud83d"), "“a?” is not one of"),
        (file(version=3), "newer whatfits"),
        (file(version=None), 'needs a "version"'),
        (file(windwo=3), "nearest name is “window”"),
        (file(window=0), "At window: The smallest allowed is 1."),
        (file(window=1.5), "1.5 is not a whole number"),
        (file(window=float("nan")), "Enter a whole number"),
        (file(window=True), "Enter a whole number"),
        (file(window=7).replace("7", "7" * 5000), "largest allowed is 10,000,000"),
        (file(reserve=9), "leaves nothing"),
        (file(counter=["words"]), "is not one of: words"),
        (file(items={}), "At items: This must be a list"),
        (file(items=[ITEM, ITEM]), "Two items have the key “a”"),
        (file(items=[ITEM, {"key": "b"}]), "At items.2: “content” is missing"),
        (file(items=[ITEM | {"required": "no"}]), "At items.1.required: This must be true or"),
        (file(items=[{}] * (MAX_ITEMS + 1)), "at most 10,000 items"),
        (b" " * (MAX_BYTES + 1), "limit of 20 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_cause(source, says):
    assert says in refusal(load_scenario, source)


def test_brackets_in_text_are_not_nesting():
    content = '\\"' + "[" * 500 + "\\"
    assert load_scenario(file(items=[ITEM | {"content": content}])).items[0].content == content


def test_a_scenario_at_the_limits_is_accepted():
    scenario = Scenario(9, tuple(item(f"k{n:04}", 335) for n in range(MAX_ITEMS)))
    text = dump_scenario(scenario)
    assert len(text) > 20_000_000
    assert load_scenario(text) == scenario


def test_a_link_cut_anywhere_is_refused():
    link = link_to(FROZEN)
    for length in range(len("#scenario="), len(link)):
        assert "damaged" in refusal(read_link, link[:length])


def test_a_link_that_inflates_past_the_limit_is_refused():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 5 * MAX_BYTES)).decode()
    assert "limit of 20 MB" in refusal(read_link, f"#scenario=1.{bomb}")


def test_a_link_from_a_later_release_says_so():
    assert "newer whatfits" in refusal(read_link, "#scenario=2.abc")


def test_the_frozen_sample_with_every_rule_opens_whole():
    text = (SAMPLES / "scenario-v1-rules.json").read_text()
    assert json.loads(dump_scenario(load_scenario(text))) == json.loads(text) | {"version": 2}


def test_a_required_item_that_a_rule_forbids_is_refused():
    secret = ITEM | {"required": True, "sensitivity": "secret"}
    assert "“a” is required, but" in refusal(
        load_scenario, file(items=[secret], clearance="public")
    )


@pytest.mark.parametrize("fence", ["```json\n{}\n```\n", "\ufeff\n~~~\r\n{}~~~"])
def test_a_scenario_in_a_code_fence_opens(fence):
    assert load_scenario(fence.format(dump_scenario(FROZEN)).encode()) == FROZEN
