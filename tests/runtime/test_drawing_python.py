"""The drawing worker's Python has stand-ins and only part of the library. The host's has neither.

These tests start the built one under Node, and name whatever it lacks or does differently.
"""

import ast
import base64
import gzip
import json
import subprocess
import zipfile
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import ROOT, SAMPLES, built_in_course
from tooling.bytecode import NOT_FOR_WIDGETS
from tooling.environment import node_program, run_node_tool
from whatfits.course.resources import ASSETS, asset_manifest, load_strings, site_templates
from whatfits.course.site.course_pages import transcript_widget
from whatfits.lab.kinds import open_widget
from whatfits.lab.shared.config import WidgetConfig

LAB = ROOT / "py" / "whatfits" / "lab"
NEVER_IN_A_BROWSER = {"regex", "tiktoken", "whatfits.transcripts.exports"}
LOOK_FOR = """
import importlib, json
def is_missing(module, name):
    try:
        found = importlib.import_module(module)
        return bool(name) and not (hasattr(found, name) or __import__(f"{module}.{name}"))
    except ImportError:
        return True
json.dumps([f"{m}.{n}".rstrip(".") for m, n in json.loads(%r) if is_missing(m, n)])
"""
ANSWER = """
import json
from whatfits.lab.worker import handle
json.dumps([json.loads(handle(json.dumps(each), len)) for each in json.loads(%r)])
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    (folder / "node_modules").symlink_to(ROOT / "node_modules")
    entry, flags = Path(__file__).with_name("drawing-python.mjs"), ["--bundle", "--format=esm"]
    flags += ["--packages=external", "--log-level=warning", f"--outfile={folder / 'run.mjs'}"]
    run_node_tool("esbuild", entry, *flags)
    for name, asset in asset_manifest().items():
        if name.startswith(("python.zip", "python.memory")):
            (folder / name).write_bytes(gzip.decompress((ASSETS / asset["file"]).read_bytes()))
    return folder


def run(folder, script, data, library="python.zip"):
    (folder / "script.py").write_text(script % json.dumps(data), encoding="utf-8")
    files = [folder / library, folder / "script.py", *folder.glob("*.memory")]
    done = subprocess.run([node_program("node"), folder / "run.mjs", *files], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def uses(file):
    """Each (module, name) that a file imports, at the top or in a function, or reads as a.b."""
    nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    modules = {a.name for node in nodes if isinstance(node, ast.Import) for a in node.names}
    for node in nodes:
        match node:
            case ast.ImportFrom(module=module, names=names):
                yield from ((module, each.name) for each in names)
            case ast.Attribute(value=ast.Name(id=module), attr=name) if module in modules:
                yield module, name
    yield from ((module, "") for module in modules)


def name_of(file):
    return ".".join(file.relative_to(ROOT / "py").with_suffix("").parts)


def everything_used():
    files = [
        each for each in LAB.rglob("[!_]*.py") if not name_of(each).startswith(NOT_FOR_WIDGETS)
    ]
    files += (LAB.parent / "transcripts" / "formats").glob("[!_]*.py")  # Imported by name.
    used = {(name_of(each), "") for each in files}
    for file in files:
        for module, name in uses(file):
            used.add((module, name))
            is_ours = module.startswith("whatfits.") and module not in NEVER_IN_A_BROWSER
            if is_ours and Path(find_spec(module).origin) not in files:
                files.append(Path(find_spec(module).origin))
    return sorted(each for each in used if each[0] not in NEVER_IN_A_BROWSER)


def test_it_has_every_module_and_name_that_our_code_uses(folder):
    missing = run(folder, LOOK_FOR, everything_used())
    assert not missing, (
        f"add to IMPORTED_FOR_US in py/tooling/bytecode.py, or to a stand-in: {missing}"
    )


def test_a_module_that_is_left_out_is_named(folder):
    with (
        zipfile.ZipFile(folder / "python.zip") as whole,
        zipfile.ZipFile(folder / "less.zip", "w") as less,
    ):
        for name in set(whole.namelist()) - {"difflib.pyc"}:
            less.writestr(name, whole.read(name))
    assert run(folder, LOOK_FOR, everything_used(), "less.zip") == ["difflib.get_close_matches"]


def uploads(text):
    """Python imports a codec on first use, and a misspelt name brings in difflib."""
    files = [text.encode(each) for each in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")]
    for data in (*files, text.replace('"window"', '"windwo"').encode(), b"\xff", b"{"):
        value = {"name": "a.json", "size": len(data), "data": base64.b64encode(data).decode()}
        yield {"action": "import", "value": value}


def visits():
    lessons = {each.kind.name: each for each in built_in_course()}
    for kind, sample in (("packer", "scenario-v1-rules.json"), ("replay", "run-v1.json")):
        tabs = [each for each in lessons[kind].kind.tabs if each != "counters"]  # It downloads.
        events = [{"action": "challenge"}, *({"action": "tab", "value": each} for each in tabs)]
        events += uploads((SAMPLES / sample).read_text(encoding="utf-8"))
        yield replace(lessons[kind].widget, tabs=tabs), events
    page = transcript_widget({})
    events = [{"action": "sample", "value": each} for each in page.presets]
    events += [*uploads(page.presets["cut"]), {"action": "download"}]
    said = [{"role": "user", "content": "Error: 任务 17 \\d"}]
    curl = f"curl -d $'{json.dumps(said)}' --json '{json.dumps(said)}'"
    pasted = [str(said), "a = " + "[" * 99 + "]" * 99, curl, curl.replace("-d", ""), "任务 17"]
    yield page, [*events, *({"action": "paste", "value": each} for each in pasted)]
    events = [{"action": "challenge"}]
    events += uploads((SAMPLES / "request-v1.json").read_text(encoding="utf-8"))
    yield lessons["transcript"].widget, events


def test_every_kind_of_widget_answers_as_it_does_on_the_host(folder):
    t = load_strings()
    for config, events in visits():
        sent = json.loads(json.dumps(asdict(config)))
        widget = open_widget(WidgetConfig(**sent), t, site_templates())
        requests = [{"id": config.id, "config": sent, "strings": t.messages, "events": []}]
        requests += ({"id": config.id, "events": [each]} for each in events)
        library = "python.zip.packer" if config.kind == "packer" else "python.zip"
        answers = run(folder, ANSWER, requests, library)
        for request, answer in zip(requests, answers, strict=True):
            reply = widget.handle(request["events"])
            assert answer == json.loads(json.dumps(reply)), request["events"]
