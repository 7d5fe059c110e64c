"""Paths as agents and their shells spell them."""

from __future__ import annotations

import os

_VERBATIM = "\\\\?\\"


def native(name: str) -> str:
    r"""On Windows, `C:/shop` for Git Bash's `/c/shop`, a URI's `/c:/shop` and the verbatim `\\?\C:\shop`."""
    if os.sep == "/":
        return name
    if name.startswith(_VERBATIM) and name[5:6] == ":":
        return name.removeprefix(_VERBATIM)
    drive, _, rest = name[1:].partition("/")
    letter = drive.removesuffix(":")
    return f"{letter}:/{rest}" if name[:1] == "/" and len(letter) == 1 and letter.isalpha() else name


def shell_path(word: str, cwd: str) -> str:
    """Where a word of a shell command points."""
    return os.path.join(cwd, native(os.path.expanduser(word)))
