"""Where the browser that runs checks is looked for."""

from types import SimpleNamespace

import pytest

from whatfits.course.chromium import SETTING, find_chromium, launch_options
from whatfits.course.errors import CourseError


@pytest.fixture
def playwright(tmp_path, monkeypatch):
    """On a computer whose folders are all empty."""
    monkeypatch.delenv(SETTING, raising=False)
    for name in ("PATH", "HOME", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
        monkeypatch.setenv(name, str(tmp_path / name))
    found = SimpleNamespace(chromium=SimpleNamespace(executable_path=str(tmp_path / "own/chrome")))
    if find_chromium(found):
        pytest.skip("a browser in /Applications cannot be hidden")
    return found


def test_a_browser_is_found_where_macos_and_windows_install_it(tmp_path, playwright):
    with pytest.raises(CourseError, match="playwright install chromium"):
        launch_options(playwright)
    # Each one is preferred to those before it.
    for place in (
        "PROGRAMFILES(X86)/Microsoft/Edge/Application/msedge.exe",
        "PROGRAMFILES/Google/Chrome/Application/chrome.exe",
        "LOCALAPPDATA/Google/Chrome/Application/chrome.exe",
        "HOME/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "own/chrome",
        "PATH/chromium",
    ):
        (program := tmp_path / place).parent.mkdir(parents=True)
        program.touch(0o755)
        assert launch_options(playwright)["executable_path"] == str(program)
