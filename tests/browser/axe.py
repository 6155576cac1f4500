"""Runs axe-core on a page."""

from support import ROOT

AXE = (ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")
FINDINGS = """async (options) => {
  // A field that has scrolled partly under the sticky box would be measured as too small.
  for (const each of [window, ...document.querySelectorAll(".widget")]) each.scrollTo(0, 0);
  const { violations } = await axe.run({ exclude: ["iframe"] }, options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ target, failureSummary }) => [id, target, failureSummary]));
}"""
EVERY_RULE = {"rules": {"target-size": {"enabled": True}}}  # WCAG 2.2's is off by default.
COLOUR_RULES = {"runOnly": ["color-contrast", "link-in-text-block"]}


def run_axe(page, rules):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    found = page.evaluate(FINDINGS, rules | {"resultTypes": ["violations"]})
    return [[page.url, *each] for each in found]


def findings(page):
    """What axe finds in either theme. Only colours differ between them."""
    found = []
    for theme, rules in (("light", EVERY_RULE), ("dark", COLOUR_RULES)):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        found += run_axe(page, rules)
    return found
