"""A build that reuses an earlier one's work must give what a build from nothing gives."""

import shutil

import pytest

from support import SAMPLES
from whatfits.course.errors import CourseError, CourseWarning
from whatfits.course.resources import SITE
from whatfits.course.site import jobs
from whatfits.course.site.jobs import CACHE_FOLDER, Jobs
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
