"""Write a built site into a folder, without ever removing a file that a build did not put there."""

from collections.abc import Mapping
from pathlib import Path

from whatfits.course.errors import CourseError

LISTING = "whatfits-files.txt"


def _remove_earlier_build(folder: Path) -> None:
    for name in (folder / LISTING).read_text(encoding="utf-8").splitlines():
        file = (folder / name).resolve()
        if file.is_relative_to(folder) and file.is_file():
            file.unlink()
            parent = file.parent
            while parent != folder and not any(parent.iterdir()):
                parent.rmdir()
                parent = parent.parent


def check_folder(folder: Path) -> None:
    """It must be new, empty or an earlier build."""
    has_files = folder.is_file() or any(not each.name.startswith(".") for each in folder.glob("*"))
    if has_files and not (folder / LISTING).is_file():
        raise CourseError("this is not empty, and not an earlier build. Name a new folder.", folder)


def write_site(files: Mapping[str, bytes], folder: Path) -> None:
    check_folder(folder := folder.resolve())
    if (folder / LISTING).is_file():
        ours = set((folder / LISTING).read_text(encoding="utf-8").splitlines())
        for name in files.keys() - ours:
            if (folder / name).exists():
                raise CourseError("the build needs this name. Move the file away.", folder / name)
        _remove_earlier_build(folder)
    folder.mkdir(parents=True, exist_ok=True)
    # The list goes first, so that the next build can clear up after one that was interrupted.
    (folder / LISTING).write_text("".join(f"{name}\n" for name in files), encoding="utf-8")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
