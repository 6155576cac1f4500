"""A build that reuses an earlier one's work must give what a build from nothing gives."""

import multiprocessing
import os
import shutil
import time
from contextlib import closing
from functools import partial

import pytest

from support import SAMPLES
from whatfits.course.errors import CourseError, CourseWarning
from whatfits.course.resources import SITE
from whatfits.course.site import jobs, publish
from whatfits.course.site.jobs import CACHE_FOLDER, Jobs
from whatfits.course.site.preview import Preview
from whatfits.course.site.publish import site_files


@pytest.fixture
def course(tmp_path):
    shutil.copytree(SAMPLES / "course-v1" / "lessons", tmp_path / "lessons")
    [own] = (tmp_path / "lessons").iterdir()
    shutil.copytree(own, own.with_name("99-other"))
    return tmp_path


def text_of(course):
    return course / "lessons" / "99-other" / "en.md"


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")


def rebuilt(course, **options):
    """The site, and the names of the jobs that had to run."""
    kept = course / CACHE_FOLDER
    before = {each: each.stat().st_ino for each in kept.glob("en*")}
    files = site_files(course, jobs=Jobs(kept), **options)
    return files, {each.name for each in kept.glob("en*") if before.get(each) != each.stat().st_ino}


def test_an_edit_to_the_text_remakes_only_that_stage(course):
    rebuilt(course)
    assert rebuilt(course)[1] == set()
    text_of(course).write_text(text_of(course).read_text("utf-8") + "\nA new line.\n", "utf-8")
    files, remade = rebuilt(course)
    assert remade == {"en.other", "en.other.outline"}
    assert b"A new line." in files["lessons/other/index.html"] and files == site_files(course)


def test_a_new_title_reaches_the_other_stages(course):
    rebuilt(course)
    edit(text_of(course), 'title = "', 'title = "Renamed: ')
    files, _ = rebuilt(course)
    assert b"Renamed: " in files["lessons/shorter/index.html"] and files == site_files(course)


def test_solutions_that_were_built_once_do_not_get_into_a_site_without_them(course):
    rebuilt(course)
    assert rebuilt(course, solutions=False)[0] == site_files(course, solutions=False)


def test_a_damaged_cache_is_made_again(course):
    files, remade = rebuilt(course)
    for each in (course / CACHE_FOLDER).glob("en*"):
        each.write_bytes(each.read_bytes()[:50])
    assert rebuilt(course) == (files, remade)


def test_a_warning_is_repeated_by_a_build_that_reuses_the_work(course):
    text_of(course).write_text(text_of(course).read_text("utf-8") + "\n![A](gone.png)\n", "utf-8")
    for _ in range(2):
        with pytest.warns(CourseWarning, match="gone.png"):
            rebuilt(course)


def test_other_processes_give_the_same_site_and_the_same_errors(course, monkeypatch):
    monkeypatch.setattr(jobs, "FEW_JOBS", 0)
    monkeypatch.setattr(jobs.os, "cpu_count", lambda: 2)
    shutil.copytree(SITE / "lessons" / "17-trimming", course / "lessons" / "98-trimming")
    (course / "course.toml").write_text('format = 1\nlanguages = ["en"]')
    assert site_files(course, jobs=Jobs(is_parallel=True)) == site_files(course)
    edit(text_of(course), "title =", "titel =")
    with pytest.raises(CourseError, match=r"99-other.en\.md:\d+: .*titel"):
        site_files(course, jobs=Jobs(is_parallel=True))


def test_an_empty_folder_counts_as_an_edit(course):
    rebuilt(course)
    text_of(course).with_name("design").mkdir()
    with pytest.raises(CourseError, match="a folder named design"):
        rebuilt(course)


def test_an_edit_during_a_build_is_gone_once_it_is_undone(course, monkeypatch):
    before, fingerprint = text_of(course).read_text("utf-8"), publish.fingerprint

    def saving_afterwards(folders):
        found = fingerprint(folders)
        if folders == [text_of(course).parent]:
            text_of(course).write_text(before + "\nA passing thought.\n", "utf-8")
        return found

    with monkeypatch.context() as patch:
        patch.setattr(publish, "fingerprint", saving_afterwards)
        assert b"A passing thought" in rebuilt(course)[0]["lessons/other/index.html"]
    text_of(course).write_text(before, "utf-8")
    assert b"A passing thought" not in rebuilt(course)[0]["lessons/other/index.html"]


def test_a_preview_sees_edits_to_a_linked_lesson(course):
    folder = text_of(course).parent
    folder.symlink_to(folder.rename(course / "elsewhere"))
    for name in ("circle", "another"):
        (folder / name).symlink_to(".")
    preview = Preview(course)
    edit(text_of(course), 'title = "', 'title = "Renamed: ')
    preview.refresh()
    assert b"Renamed: " in preview.file("lessons/other/index.html")


@pytest.mark.parametrize(
    ("job", "error"), [(partial(int, "x"), ValueError), (partial(os._exit, 1), CourseError)]
)
def test_a_failure_ends_the_other_processes_in_mid_job(monkeypatch, job, error):
    monkeypatch.setattr(jobs, "FEW_JOBS", 0)
    monkeypatch.setattr(jobs.os, "cpu_count", lambda: 2)
    before, started = multiprocessing.active_children(), time.monotonic()
    with pytest.raises(error), closing(Jobs(is_parallel=True)) as running:
        running.run({"failing": job, "long": partial(time.sleep, 120)})
    assert multiprocessing.active_children() == before and time.monotonic() - started < 100
