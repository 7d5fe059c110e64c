"""Asks whether text that reads like a retired document's also stands in a live document or source file."""

from __future__ import annotations

import os

from warmstart.base import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo

# git tries each pattern on each file, so it only narrows the search, by the start of each span.
_PATTERN_BYTES = 200


def held_by_live_files(repo: Repo, spans: set[bytes], retired: list[str]) -> set[bytes]:
    patterns = {span[:_PATTERN_BYTES].decode(errors="ignore").encode() for span in spans if b"\0" not in span}
    search = ("grep", "--untracked", "--no-color", "-I", "-l", "-z", "-F", "-f", "-")
    names = git.run_bytes(repo.root, *search, feed=b"\n".join(filter(None, patterns)) + b"\n", ok=(0, 1))
    missing = set(spans)
    for path in set(map(os.fsdecode, names.split(b"\0"))) - {"", *retired}:
        with open(os.path.join(repo.root, path), "rb") as file:
            content = file.read()
        missing = {span for span in missing if span not in content}
        if not missing:
            break
    return spans - missing
