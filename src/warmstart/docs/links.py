"""Keeps links and path references right when documents move."""

from __future__ import annotations

import os
import posixpath
from urllib.parse import quote

from warmstart.base import frontmatter, outline
from warmstart.base.errors import Unreadable
from warmstart.base.files import MARKDOWN
from warmstart.base.text import BOM, nfc
from warmstart.docs.changes import known_files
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
    for _, offset, target in every_link(text):
        old = outline.link_path(source, target)
        rooted = target.startswith("/")
        if old is None or (nfc(old) not in moves and (rooted or _folder(home) == _folder(source))):
            continue
        new = moves.get(nfc(old), old)
        written = target.partition("#")[0].partition("?")[0]
        path = f"/{new}" if rooted else _relative(new, home)
        if written.startswith("./") and not path.startswith("../"):
            path = f"./{path}"
        if written.endswith("/"):
            path += "/"
        if "%" in written:
            path = quote(path)
        elif text[offset - 1] != "<":
            path = path.replace(" ", "%20")
        parts += [text[position:offset], path]
        position = offset + len(written)
    return _with_references("".join([*parts, text[position:]]), source, moves)


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _relative(path: str, source: str) -> str:
    return posixpath.relpath(_DEEP + path, _DEEP + _folder(source))


def every_link(text: str) -> list[tuple[int, int, str]]:
    """`outline.links`, with those in the front matter too: MADR names a successor in its `status`."""
    opens = text.lstrip(BOM + " \r\n").startswith("---")
    return outline.links(text.replace("---", "   ", 1) if opens else text)


def _with_references(text: str, source: str, moves: Mapping[str, str]) -> str:
    """Plain paths in the front matter, each still from the root or from the file, as it was written."""
    try:
        matter = frontmatter.parse(text)
    except Unreadable:
        return text
    if matter is None:
        return text

    def moved(name: str, field: str) -> str:
        if nfc(name) in moves:
            return moves[nfc(name)]
        old = nfc(outline.link_path(source, name) or "")
        sibling = "/" not in name and name.endswith(MARKDOWN) and field not in ("sources", "depends_on")
        if old in moves or (nfc(source) in moves and (sibling or name.startswith(("./", "../")))):
            return _relative(moves.get(old, old), moves.get(nfc(source), source))
        return name

    changes: dict[str, frontmatter.Value] = {}
    for field in (*REFERENCE_FIELDS, "replaces", "sources"):
        names = [moved(name, field) for name in matter.items(field)]
        if names != matter.items(field):
            changes[field] = names if names[1:] or isinstance(matter.fields[field], list) else names[0]
    return frontmatter.update(text, changes) if changes else text


def repair(repo: Repo, moves: Mapping[str, str], within: Collection[str] | None = None) -> list[str]:
    """Repoint every Markdown file that git knows, and the handoffs. Returns the files that changed."""
    if within is None:
        within = {
            *known_files(repo, *(f":(icase)*{suffix}" for suffix in MARKDOWN)),
            *repo.scan(repo.config.handoffs),
        }
    names = {"%", *(old.rpartition("/")[2] for old in moves)}  # a link may spell any name in `%` escapes
    changed = []
    for path in sorted(within):
        if nfc(path) in moves or os.path.islink(os.path.join(repo.root, path)):
            continue
        text = repo.text_now(path)
        if (
            text
            and any(name in nfc(text) for name in names)
            and repo.write(path, repointed(text, path, moves))
        ):
            changed.append(path)
    return changed
