"""Keeps links and path references right when documents move."""

from __future__ import annotations

import os
import posixpath
from urllib.parse import quote

from warmstart.base import frontmatter, outline
from warmstart.base.errors import Unreadable
from warmstart.base.files import MARKDOWN
from warmstart.base.text import nfc
from warmstart.docs.changes import known_files, text_now
from warmstart.docs.model import REFERENCE_FIELDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from warmstart.base.repo import Repo

_DEEP = "/" + "_/" * 32  # room above the root, for links that leave the repository


def repointed(text: str, source: str, moves: Mapping[str, str]) -> str:
    """The text of `source` after `moves` (old path in NFC to new path), which may move `source` itself."""
    home = moves.get(nfc(source), source)
    parts, position = [], 0
    for _, offset, target in outline.links(text):
        old = outline.link_path(source, target)
        rooted = target.startswith("/")
        if old is None or (nfc(old) not in moves and (rooted or _folder(home) == _folder(source))):
            continue
        new = moves.get(nfc(old), old)
        written = target.partition("#")[0].partition("?")[0]
        path = f"/{new}" if rooted else posixpath.relpath(_DEEP + new, _DEEP + _folder(home))
        path = (
            "./" * (written.startswith("./") and not path.startswith("../"))
            + path
            + "/" * written.endswith("/")
        )
        if "%" in written:
            path = quote(path)
        elif text[offset - 1] != "<":
            path = path.replace(" ", "%20")
        parts += [text[position:offset], path]
        position = offset + len(written)
    return _with_references("".join([*parts, text[position:]]), source, moves)


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _with_references(text: str, source: str, moves: Mapping[str, str]) -> str:
    try:
        matter = frontmatter.parse(text)
    except Unreadable:
        return text
    changes = {}
    for field in (*REFERENCE_FIELDS, "sources") if matter else ():
        names = matter.items(field) if matter else []
        moved = [
            moves.get(nfc(name)) or moves.get(nfc(outline.link_path(source, name) or ""), name)
            for name in names
        ]
        if moved != names:
            changes[field] = moved
    return frontmatter.update(text, changes) if changes else text


def repair(repo: Repo, moves: Mapping[str, str], within: Collection[str] | None = None) -> list[str]:
    """Repoint every Markdown file that git knows, and the handoffs. Returns the files that changed."""
    if within is None:
        within = {
            *known_files(repo, *(f":(icase)*{suffix}" for suffix in MARKDOWN)),
            *repo.scan(repo.config.handoffs),
        }
    names = {spelling for old in moves for name in [old.rpartition("/")[2]] for spelling in (name, "%")}
    changed = []
    for path in sorted(within):
        if nfc(path) in moves or os.path.islink(os.path.join(repo.root, path)):
            continue
        text = text_now(repo, path)
        if (
            text
            and any(name in nfc(text) for name in names)
            and repo.write(path, repointed(text, path, moves))
        ):
            changed.append(path)
    return changed
