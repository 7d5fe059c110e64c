"""What differs on Windows."""

import ntpath
import threading
from types import SimpleNamespace

import pytest

from warmstart.base import files, paths


@pytest.mark.parametrize(
    ("word", "path"),
    [
        ("/c/shop/a.md", r"c:\shop\a.md"),
        ("/c:/shop/a.md", r"c:\shop\a.md"),
        (r"\\?\C:\shop\a.md", r"C:\shop\a.md"),
        ("/c", "c:\\"),
        ("/docs/a.md", r"D:\docs\a.md"),
        ("c/a.md", r"D:\here\c\a.md"),
    ],
)
def test_each_spelling_of_a_drive_leads_to_the_file(monkeypatch, word, path):
    monkeypatch.setattr(paths, "os", SimpleNamespace(sep="\\", path=ntpath))
    assert ntpath.normpath(paths.shell_path(word, r"D:\here")) == path


@pytest.mark.posix
def test_elsewhere_a_folder_of_one_letter_is_a_folder():
    assert paths.shell_path("/c/shop", "/here") == "/c/shop"


def test_a_write_waits_for_a_reader_to_close_the_file(tmp_path):
    target = tmp_path / "a.md"
    target.write_bytes(b"old")
    with target.open("rb") as reader:
        threading.Timer(0.1, reader.close).start()
        files.write_text(str(target), "new")
    assert target.read_bytes() == b"new"
