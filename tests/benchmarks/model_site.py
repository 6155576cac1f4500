"""A site with Granite, in which a benchmark can tune the model and see what it is asked."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.model_baselines import isolating_host, write_baselines
from tests.browser.driver import Answer, Widget

from whatfits.course.resources import asset_manifest
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.publish import site_files
from whatfits.course.site.serve import serving
from whatfits.model.catalogue import GRANITE
from whatfits.model.fetch import download, prepare

PLAIN = {"workers": 1, "guessesAhead": False}
"""One worker that writes a token at a time."""
_WATCHING = """import { run as real } from "./unwatched.js";
export async function run(store, chosen, signal, onProgress) {
  const running = await real(store, chosen, signal, onProgress, window.tuning);
  const { model } = running;
  const [work, asks] = [model.work.bind(model), new Map()];
  window.calls = [];
  model.work = (ask) => {
    const call = { prompt: ask?.pieces?.join(""), steps: 0, began: performance.now() };
    if (ask && !asks.has(ask.id)) asks.set(ask.id, call);
    return work(ask);
  };
  let listener;
  const onStep = (id, step) => {
    const call = asks.get(id);
    call.steps++;
    call.busy = (performance.now() - call.began) / 1000;
    if (step.done) calls.push({ ...call, ...step.answer });
    listener(id, step);
  };
  Object.defineProperty(model, "onStep", { get: () => onStep, set: (own) => (listener = own) });
  return running;
}"""


class ModelSite(NamedTuple):
    address: str
    baselines: str
    """The address of wllama and the bare products, whose host sends the headers for threads."""
    config: dict


@contextmanager
def model_site(*stages):
    with tempfile.TemporaryDirectory() as name:
        (course := Path(name, "course")).mkdir()
        (course / "course.toml").write_text(f'format = 1\nstages = {[*stages]}\nlanguages = ["en"]')
        files = dict(site_files(course, model=SiteModel.of(prepare(GRANITE.name))))
        script = f"assets/{asset_manifest()['model.js']['file']}"
        files["assets/unwatched.js"], files[script] = files[script], _WATCHING.encode()
        (baselines := Path(name, "baselines")).mkdir()
        config = write_baselines(download(GRANITE), baselines)
        with serving(files.get) as address, isolating_host(baselines) as other:
            yield ModelSite(address, other, config)


def tuned_context(browser, tuning=None):
    context = browser.new_context(viewport={"width": 1440, "height": 900}, service_workers="block")
    context.add_init_script(f"window.tuning = {json.dumps(tuning or {})}")
    context.set_default_timeout(900_000)
    return context


def download_beforehand(context, site):
    """For measuring memory. A tab under Playwright keeps up to 200 MB of what it has downloaded."""
    page = context.new_page()
    page.goto(site.address + "playground/")
    Widget(page).live()
    Answer(page).start()
    page.close()
