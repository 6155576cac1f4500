import random

from playwright.sync_api import expect

from browser.driver import Exercise, Widget
from support import exact_counter, link_to
from whatfits import ContextItem
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.shared.counting import ENCODINGS

PARTS = [
    *["job", " failed", "17", "30012", "\n", "   ", "\t", "it's", "I'LL", "https://a.b/c?d=1"],
    *['{"ok":false}', "查询超时", "こんにちは", "안녕", "ошибка", "مرحبا", "👩‍👩‍👧", "é", "\u00a0"],
    *["<|endoftext|>", "<|im_start|>", "\r\n", "𠀀"],
]


def test_the_pages_counts_equal_tiktokens(page, site):
    rng = random.Random(2)
    texts = ["", "a" * 50_000, *("".join(rng.choices(PARTS, k=n)) for n in range(1, 99))]
    items = tuple(ContextItem(f"k{n}", text, "evidence", 1) for n, text in enumerate(texts))
    widget = Widget(page)
    for name in ENCODINGS:
        page.goto(f"{site}playground/{link_to(Scenario(50, items, counter=name))}")
        expect(widget.live().setting("counter")).to_have_value(name)
        counts = []
        for _ in range(5):
            shown = widget.settled().root.locator("[data-key] .cost").all_text_contents()
            counts += [int(text.split()[0].replace(",", "")) for text in shown]
            widget.button("Next").click(force=True)
        assert counts == list(map(exact_counter(name), texts))


def test_tokenizers_load_on_demand_and_a_failure_falls_back(page, site):
    page.route("**/o200k_base-*", lambda route: route.abort())
    page.goto(site + "lessons/tokens/")
    widget = Widget(page).live()
    expect(widget.notice).to_contain_text("could not be downloaded")  # For the shaded tokens.
    widget.button("Dismiss").click()
    widget.whole().setting("counter").select_option("o200k_base")
    expect(widget.notice).to_contain_text("could not be downloaded")
    expect(widget.setting("counter")).to_have_value("script")

    page.unroute("**/o200k_base-*")
    page.get_by_role("tab", name="Counters").click()
    widget.field("spec", "content").fill("Hello world 𠀀")
    expect(page.locator(".pieces dd").first).to_contain_text("𠀀×")
    assert page.locator(".pieces dd span").all_text_contents()[:2] == ["Hello", " world"]


def test_a_learners_function_is_drawn_with_a_real_tokenizer(page, site):
    page.goto(site + "lessons/trust/")
    widget = Widget(page).live()
    widget.whole().root.get_by_text("More settings").click()
    widget.setting("counter").select_option("o200k_base")
    Exercise(page).check("def wrap(item): return f'[{item.key}]'")
    expect(widget.listing).to_contain_text("[rules]")
