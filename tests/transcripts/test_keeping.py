"""What is left of a text for the next call."""

import base64
import json
import re

import pytest

from transcripts.test_counting_requests import png
from transcripts.writers import FILLER, anthropic, chat, fit_once, langchain, size, without_sizes
from whatfits.transcripts.fitting.failures import find_failure

LATER = [("tools", [("z", {}, "Nothing.")]), ("reply", "Done."), ("user", "Well?")]


def script(*calls):
    return [("user", "Go."), *(("tools", [(f"c{n}", *c)]) for n, c in enumerate(calls)), *LATER]


def smallest(data):
    """The tightest fit that drops nothing, and has room for every id."""
    fitted = fit_once(data, 10**9)
    while all(
        each.status != "dropped" and each.cause not in ("thinned", "carries")
        for each in fitted.decisions
    ):
        best, fitted = fitted, fit_once(data, fitted.used_tokens - 1)
    return best.data


FAILURES = [
    "Error: permission denied, nothing was copied",
    "cp: cannot stat 'a': No such file or directory",
    "KeyError: 'total'",
    "npm ERR! missing script",
    "3 failed, 12 passed",
    "fatal: not a git repository",
    "The card was declined.",
    "We couldn’t reach the server",
    "Request timed out",
    "HTTP/1.1 503",
    "<returncode>2</returncode>",
    "Process exited with code 137",
    "复制失败：没有写入权限",
    "連線逾時，請稍後再試",
    "找不到该订单",
    "ファイルが見つかりません",
]


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_still_reads_as_one_wherever_it_stands(failure):
    for text in (f"{failure}\n{FILLER * 9}", f"{FILLER * 9}\n{failure}\n{FILLER * 9}"):
        assert smallest(chat(script(({}, text))))[3]["content"].endswith(failure)
        latest = chat([("user", "Go."), ("tools", [("a", {}, text)])])
        assert all(failure in fit_once(latest, n).data[3]["content"] for n in (75, 110))


@pytest.mark.parametrize(
    "text",
    [
        FILLER,
        "12 passed, 0 failed",
        "Finished with no errors.",
        '{"error": null, "errors": [], "status": 200, "success": true}',
        "<returncode>0</returncode>",
        "复制完成，没有错误",
    ],
)
def test_a_success_is_not_quoted_as_a_failure(text):
    assert find_failure(text) == ""


@pytest.mark.parametrize("line", ['"success": false', "status: failed"])
def test_a_field_that_tells_of_a_failure_stays_in_the_smallest_mark(line):
    latest = chat([("user", "Go."), ("tools", [("a", {}, f"{FILLER * 9}\n{line}\n{FILLER * 9}")])])
    assert re.search("success=false|status=failed", fit_once(latest, 75).data[3]["content"])


def test_a_failure_that_was_overcome_says_both():
    assert (
        find_failure("Error: busy\nWaiting\nCopied successfully")
        == "Error: busy … Copied successfully"
    )


def test_a_failure_that_comes_twice_is_not_replaced_by_a_bare_mark():
    call = {}, f"{FILLER * 9}\nPermission denied"
    data = chat(script(call, call))
    fitted = fit_once(data, size(data) - 1)
    assert fitted.decisions[3].outcome == "shortened"
    assert "Permission denied" in fitted.data[3]["content"]


def test_a_listing_becomes_an_outline_and_gives_way_after_the_replies():
    code = [
        "def total(cart):",
        "    raise ValueError",
        *["    pass  # and so on"] * 30,
        "x = tax_rate",
    ]
    listing = "".join(f"{n:6}\t{line}\n" for n, line in enumerate(code, start=80))
    data = chat(script(({}, listing)))
    outline = without_sizes(smallest(data)[3]["content"])
    assert outline == "[shortened: 80 80:total 81:ValueError 112:tax_rate 112]"
    data[2]["content"] = FILLER * 9
    assert fit_once(data, size(data) - 60).data[3] == data[3]


def test_a_name_is_listed_once_and_an_id_with_each_result():
    calls = [({}, f"{FILLER * n} get_user src/app.py ORD-17") for n in (8, 9)]
    contents = [without_sizes(each["content"]) for each in smallest(chat(script(*calls)))[3:6:2]]
    assert contents == ["[shortened: src/app.py ORD-17 get_user]", "[shortened: ORD-17]"]


@pytest.mark.parametrize("write", [chat, anthropic, langchain])
def test_old_arguments_shrink_in_every_copy_and_take_no_round_along(write):
    written = {"path": "a.txt", "text": f"{FILLER * 20}load_cart {FILLER * 20}"}
    fitted = fit_once(write(script(({}, "The code is GX-4471."), (written, "Saved."))), 250)
    text = json.dumps(fitted.data)
    assert "The code is GX-4471." in text and "sent whole: load_cart]" in text and len(text) < 2000
    assert {each.status for each in fitted.decisions} == {"required", "kept"}


def test_old_images_give_way_to_a_mark():
    source = {"type": "base64", "data": base64.b64encode(png(1280, 720)).decode()}
    shot = [{"type": "text", "text": "Voucher VX-2291."}, {"type": "image", "source": source}]
    fitted = fit_once(anthropic(script(({}, shot), ({}, shot))), 1500)
    first, second = (fitted.data["messages"][n]["content"][0]["content"] for n in (2, 4))
    assert first == [shot[0], {"type": "text", "text": "[image removed]"}] and second == shot


def test_a_round_that_cannot_shrink_goes_alone():
    data = chat(
        script(({}, "The code is open sesame."), ({f"x{n}": 0 for n in range(100)}, "Saved."))
    )
    fitted = fit_once(data, 300)
    assert [each.cause for each in fitted.decisions[2:6]] == [
        "fits",
        "fits",
        "oversized",
        "oversized",
    ]


@pytest.mark.parametrize(
    "opening", ["<returncode>0</returncode>\n", "Observation: ", "[ls] Result:\n"]
)
def test_output_in_the_users_name_shrinks_before_the_commands(opening):
    turns = [
        [("reply", f"{FILLER}\n```bash\nls {n}\n```"), ("user", opening + FILLER * 9 + "x" * n)]
        for n in range(3)
    ]
    data = chat([("user", "Go."), *(turn for each in turns for turn in each)])
    fitted = fit_once(data, 290)
    assert [each.cause for each in fitted.decisions[2:]] == ["fits", "shortened"] * 2 + [
        "latest_round"
    ] * 2
