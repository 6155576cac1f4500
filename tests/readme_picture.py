"""Take the README's picture from the site in dist/: the home page's packer, beside /agent/'s chat.

PYTHONPATH=py .venv/bin/python -m tests.readme_picture
"""

from base64 import b64encode

from playwright.sync_api import sync_playwright
from tests.support import ROOT

from whatfits.course.chromium import launch_chromium
from whatfits.course.site.serve import serving

HEIGHT = 588
FRAME = """<body style="margin: 0"><main style="display: inline-flex; gap: 20px; padding: 20px;
background: #f1efe8">{}</main>"""
CARD = """<img src="data:image/png;base64,{}" style="padding: 20px; border-radius: 16px;
background: white; object-fit: none; object-position: top">"""


def part_of(browser, address, width, height, selector):
    page = browser.new_page(viewport={"width": width, "height": height})
    page.goto(address)
    page.wait_for_selector("[data-state=live]:not([data-busy])")
    box = page.locator(selector).bounding_box()
    size = {"width": box["width"] + 4, "height": min(box["height"], HEIGHT)}
    return page.screenshot(clip=box | size)


with sync_playwright() as playwright, serving(ROOT / "dist") as site:
    browser = launch_chromium(playwright)
    packer = part_of(browser, site, 1000, 900, ".packer")
    chat = part_of(browser, site + "agent/", 1280, 918, ".chat-pane")
    page = browser.new_page(viewport={"width": 1800, "height": 900})
    page.set_content(
        FRAME.format("".join(CARD.format(b64encode(p).decode()) for p in (packer, chat)))
    )
    page.locator("main").screenshot(path=ROOT / "docs" / "screenshot.png")
