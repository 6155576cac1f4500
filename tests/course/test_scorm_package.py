import json
import posixpath
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from support import SAMPLES, course_of, sample
from whatfits.cli import main
from whatfits.course.authoring.lessons import lesson_folders, read_course
from whatfits.course.errors import CourseError
from whatfits.course.resources import load_strings
from whatfits.course.site.scorm import MOST_STAGES, package_files

pytestmark = pytest.mark.slow
COURSE = str(SAMPLES / "course-v1")
NAMES = {"": "http://www.imsproject.org/xsd/imscp_rootv1p1p2"}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    file = tmp_path_factory.mktemp("scorm") / "new" / "course.zip"
    stages = sample(lesson_folders(), ["window", "cache", "trimming"])
    course = course_of(tmp_path_factory.mktemp("course"), stages)
    assert main(["build", str(course), "--scorm", str(file)]) == 0
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_manifest_names_one_sco_and_every_file(package):
    manifest = ElementTree.fromstring(package["imsmanifest.xml"])
    assert manifest.findtext("metadata/schemaversion", namespaces=NAMES) == "1.2"
    [resource] = manifest.findall("resources/resource", NAMES)
    assert resource.get("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype") == "sco"
    assert resource.get("href") in package
    assert {file.get("href") for file in resource} == package.keys() - {"imsmanifest.xml"}
    organizations = manifest.find("organizations", NAMES)
    assert organizations.get("default") == organizations[0].get("identifier")
    [item] = organizations[0].findall("item", NAMES)
    assert item.get("identifierref") == resource.get("identifier")


@pytest.mark.sweep
def test_every_link_names_a_file_or_leaves_the_frame(package):
    links = [
        (name, tag, re.search(r'href="([^"#?]*)', tag)[1])
        for name in package
        if name.endswith(".html")
        for tag in re.findall(r"<a\s[^>]*href=[^>]*>", package[name].decode())
    ]
    assert len(links) > 100
    for name, tag, target in links:
        if target.startswith("https:"):
            assert 'target="_blank"' in tag
        elif target:
            assert posixpath.normpath(posixpath.join(name, "..", target)) in package, (name, tag)


def test_only_an_earlier_package_is_replaced(tmp_path, capsys):
    ours, theirs = tmp_path / "ours.zip", tmp_path / "theirs.zip"
    assert main(["build", COURSE, "--scorm", str(ours)]) == 0
    assert main(["build", COURSE, "--scorm", str(ours)]) == 0
    zipfile.ZipFile(theirs, "w").close()
    before = theirs.read_bytes()
    assert main(["build", COURSE, "--scorm", str(theirs)]) == 1
    assert "not an earlier package" in capsys.readouterr().err
    assert theirs.read_bytes() == before


def test_a_course_too_large_to_resume_is_refused():
    [lesson] = read_course(SAMPLES / "course-v1")
    lessons = [replace(lesson, slug=f"stage-{n}") for n in range(MOST_STAGES + 1)]
    with pytest.raises(CourseError, match="room for 500 stages"):
        package_files({"lessons/index.html": b""}, lessons, load_strings(), "Large")


def test_the_transcript_page_leads_to_files_once_it_is_live(package):
    page = package["transcript/index.html"].decode()
    links = json.loads(re.search(r"data-config>(.*?)</script>", page)[1])["links"]
    targets = [links["playground"], *(stage["address"] for stage in links["stages"].values())]
    for target in targets:
        assert posixpath.normpath(f"transcript/{target}") in package, target
