"""A model in a tab with nothing else in it, loaded by the site's own script."""

import json

from whatfits.course.resources import ASSETS, asset_manifest
from whatfits.model.prepared import FORMAT, VERSION

_START = """async (tuning) => {
  const { assets } = JSON.parse(document.querySelector("#page-settings").textContent);
  const { run } = await import(`./assets/${assets["model.js"].file}`);
  const store = {
    slot: "model",
    offer: {},
    addressOf: (name) => `model/${name}`,
    kept: async () => undefined,
    keptListing: async () => undefined,
    keep: async () => "full",
    removeAll: async () => {},
  };
  const { signal } = new AbortController();
  ({ model: window.model } = await run(store, undefined, signal, () => {}, tuning));
}"""
_WORK = """async (ask) => {
  const steps = [];
  model.onStep = (_, step) => steps.push(step);
  await model.work(ask);
  return steps;
}"""


def bare_site(model):
    """What `serving` takes."""
    listing = {"format": FORMAT, "version": VERSION}
    strings = {"runtime.crashed": "{error}"}
    settings = {"root": "./", "assets": asset_manifest(), "strings": strings, "modelFile": listing}
    page = f'<script type="application/json" id="page-settings">{json.dumps(settings)}</script>'
    folders = {"assets": ASSETS, "model": model.folder}

    def read(name):
        folder, _, file = name.partition("/")
        if folder in folders:
            return (folders[folder] / file).read_bytes()
        return f"<!doctype html>{page}<body>".encode() if name == "index.html" else None

    return read


class Tab:
    def __init__(self, page, address, **tuning):
        self.page = page
        page.goto(address)
        page.evaluate(_START, tuning)

    def steps(self, ask, **changes):
        """All that the page hears of an ask. The last has the whole answer."""
        return self.page.evaluate(_WORK, json.loads(json.dumps(ask.request("an id") | changes)))

    def answer(self, ask, **changes):
        return self.steps(ask, **changes)[-1]["answer"]
