"""What docs/architecture.md says of the code's shape."""

import ast
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, fields, replace
from graphlib import TopologicalSorter

import grimp
import pytest

import whatfits
from support import ROOT, built_in_site, stage_one
from whatfits.course.authoring.lessons import lesson_folders, read_lesson
from whatfits.inputs.errors import InputError
from whatfits.lab.shared.source_code import Imports, source_of

PACKAGE = ROOT / "py" / "whatfits"


def test_the_packer_is_five_short_files():
    files = list((PACKAGE / "core").glob("[!_]*.py"))
    assert len(files) == 5
    assert sum(len(each.read_text().splitlines()) for each in files) <= 450


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside a function or under TYPE_CHECKING count too."""
    graph = grimp.build_graph("whatfits", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) > 100  # It raises on a cycle.


def test_no_class_name_means_two_things():
    trees = (ast.parse(each.read_text()) for each in PACKAGE.rglob("*.py"))
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_the_source_page_has_all_of_core_by_idea_and_its_released_anchors():
    page = built_in_site()["source/index.html"].decode()
    core = PACKAGE / "core"
    shown = re.findall(r'<section class="module" id="([^"]+)"', page)
    assert shown[:5] == ["items", "counters", "builder", "ordering", "render"]
    assert {core / f"{name}.py" for name in shown} == set(core.rglob("[!_]*.py"))
    ideas = re.findall(r"data-idea>(.*?)</section>", page, re.DOTALL)
    assert len(ideas) == 6 and all(each.count('href="../lessons/') == 1 for each in ideas)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert {"selection", "rules", "history", "cache", "evaluation", "replay/agent"} < set(ids)


def test_an_overflowing_transcripts_decisions_read_like_the_packers():
    with pytest.raises(whatfits.ContextOverflowError) as caught:
        whatfits.fit_transcript([{"role": "user", "content": "word " * 99}], 9)
    [decision] = caught.value.decisions
    like_it = whatfits.Decision(*(getattr(decision, f.name) for f in fields(whatfits.Decision)))
    assert (like_it.key, like_it.status, like_it.left) == ("0", "required", 0)


@pytest.mark.parametrize("name", ["history", "cache", "summariser"])
def test_a_mistyped_choice_is_refused_and_not_taken_for_the_default(name):
    scenario = read_lesson("cache", lesson_folders()["cache"]).scenario
    with pytest.raises(InputError) as caught:
        replace(scenario, **{name: "sumary"})
    assert (caught.value.code, caught.value.where) == ("not_a_choice", name)
    with pytest.raises(InputError):
        replace(stage_one(), strategy="cut")


def test_a_script_imports_a_class_that_is_not_exported_from_its_module():
    @dataclass
    class KeepLast:
        count: int

    imports = Imports("replay")
    assert source_of([KeepLast(3), whatfits.Degrade()], imports) == "[KeepLast(count=3), Degrade()]"
    assert str(imports).splitlines() == [
        *("from whatfits import (", "    Degrade,", "    replay,", ")"),
        f"from {__name__} import KeepLast",
    ]


def test_the_command_starts_without_the_code_that_builds_and_grades():
    script = "import sys, whatfits.cli; print('jinja2' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT / "py", capture_output=True)
    assert done.stdout.strip() == b"False", done.stderr
