"""Finds the decision folders that a repository already has."""

from __future__ import annotations

import posixpath
import re

from warmstart.base import frontmatter, git
from warmstart.base.errors import Unreadable
from warmstart.base.files import MARKDOWN
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import BOM
from warmstart.docs.adopted import naming, reader, words
from warmstart.docs.reader import is_our_format

_OTHER_MARKUP = (".adoc", ".asciidoc", ".rst", ".mediawiki", ".org", ".txt")
_SAMPLE = 20  # files read to judge a folder


def usual_folders(repo: Repo) -> list[str]:
    """Folders that a tool's settings name, or that have a usual name and hold another format's records."""
    names = git.paths(repo.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    configured = {folder for name in names for folder in _configured(repo, name)}
    pages: dict[str, list[str]] = {folder: [] for folder in configured}
    for name in names:
        if name.lower().endswith(MARKDOWN) and (folder := _decision_folder(name, configured)):
            pages.setdefault(folder, []).append(name)
    return sorted(
        folder for folder, paths in pages.items() if _is_adoptable(repo, paths, folder in configured)
    )


def unread(repo: Repo, folder: str) -> list[str]:
    """A note for whoever adopts a folder that holds records in a markup that is not read."""
    names = {path: naming.Name(path) for path in repo.scan(folder, _OTHER_MARKUP)}
    paths = sorted(
        path for path, name in names.items() if not (name.describes_folder or name.may_be_category)
    )
    return [say("adopted.other_markup", folder=folder, count=len(paths), path=paths[0])] if paths else []


def _decision_folder(path: str, configured: set[str]) -> str | None:
    """The outermost folder on this path that is configured or has a usual name."""
    parts = path.split("/")[:-1]
    for depth, part in enumerate(parts, 1):
        name = words.squeeze(part).lstrip(".0123456789")
        if (folder := "/".join(parts[:depth])) in configured or words.among("folders", name):
            return folder
        if words.among("foreign_folders", name):
            break
    return None


def _configured(repo: Repo, path: str) -> list[str]:
    """The folders that adr-tools, log4brains, adr-log or dotnet-adr were told to use."""
    base, _, name = path.rpartition("/")
    if name not in (".adr-dir", ".log4brains.yml", ".adr.json", "adr.config.json"):
        return []
    if any(words.among("foreign_folders", words.squeeze(part)) for part in base.split("/")):
        return []
    text = _read(repo, path).removeprefix(BOM)
    setting = r"""(?:adrFolder|"[Pp]ath")\s*:\s*["']?([^"'#\r\n]+)"""
    written = text.strip().splitlines()[:1] if name == ".adr-dir" else re.findall(setting, text)
    folders = [posixpath.normpath(posixpath.join(base, each.strip().replace("\\", "/"))) for each in written]
    return [folder for folder in folders if folder != "." and repo.relative(folder, repo.root) == folder]


def _read(repo: Repo, path: str) -> str:
    try:
        return repo.read_optional(path) or ""
    except Unreadable:
        return ""  # once its folder is adopted, `check` names it


def _is_adoptable(repo: Repo, paths: list[str], configured: bool) -> bool:
    ours = records = likely = 0
    for path in paths[:: max(1, len(paths) // _SAMPLE)]:
        text = _read(repo, path)
        if _is_ours(text):
            ours += 1
        elif text and (doc := reader.read(path, text)):
            records += 1
            likely += bool(doc.status or naming.Name(path).number)
    if configured:
        return bool(records) or not ours
    return likely > 0 and likely * 2 >= records


def _is_ours(text: str) -> bool:
    try:
        matter = frontmatter.parse(text)
    except Unreadable:
        return False
    return matter is not None and is_our_format(matter)
