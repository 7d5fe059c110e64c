"""Looser ways to name another record: by a link definition, a slug, a title or a stale path."""

from __future__ import annotations

import re

from warmstart.base.text import fold, nfc
from warmstart.docs.adopted import words
from warmstart.docs.adopted.naming import Name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.docs.model import Doc

_DEFINITION = r"(?<![^\r\n]) {0,3}\[([^\[\]^\n]{1,200})\]: *<?([^\s>]{1,500})"
_USE = r"(?<!\[)\[([^\[\]]{1,200})\](?:\[([^\[\]]{0,200})\])?(?![(:\]])"
_ANCHOR = r"""<a href=["']([^"'<>]{1,500})["'][^<>]{0,200}>([^<>]{1,200})</a>"""
_NAMED = (
    r"""(?i)(?:seded|ceded|replaced)[ -]by[:* ]{1,5}(?:["“]([^"”]{3,120})["”]|`?(\w+(?:[-/]\w+)+)`?\.?$)"""
)


def with_inline_links(text: str) -> str:
    """`[text][label]` and `<a href>` as `[text](target)`."""
    if "<a href" in text:
        text = re.sub(_ANCHOR, r"[\2](\1)", text)
    targets = {fold(label): target for label, target in re.findall(_DEFINITION, text)} if "]:" in text else {}

    def inline(use: re.Match[str]) -> str:
        target = targets.get(fold(use[2] or use[1]))
        return f"[{use[1]}]({target})" if target else use[0]

    return re.sub(_USE, inline, text) if targets else text


def named(statements: Iterable[str]) -> list[str]:
    """The successor in `superseded by use-queues` or `superseded by "Use queues"`."""
    found = (re.search(_NAMED, each[:300]) for each in statements)
    return [nfc(each[1] or each[2]) for each in found if each][:1]


class Aliases:
    """Finds what an adopted record means by a reference that is no record's id or path."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._docs: dict[str, list[Doc]] = {}
        for doc in docs:
            name = Name(doc.path)
            for key in {words.squeeze(name.stem), words.squeeze(doc.title), _place_key(name, doc.path)} - {
                ""
            }:
                self._docs.setdefault(key, []).append(doc)

    def of(self, reference: str, source: Doc) -> list[Doc]:
        name = Name(reference.partition("#")[0].rstrip("/"))
        if "://" in reference:  # the published page of a record; a bare `adr-9` may be another project's
            return self._docs.get(words.squeeze(name.stem), []) if name.number and name.rest else []
        keys = [words.squeeze(reference), words.squeeze(name.stem)]
        if name.prefix.strip("-_ ").upper() in ("", "ADR", source.id.rpartition("-")[0]):
            keys.append(_place_key(name, reference if "/" in reference else source.path))
        found = next((self._docs[key] for key in keys if key in self._docs), [])
        language = Name(source.path).stem.partition(".")[2]
        return [doc for doc in found if Name(doc.path).stem.partition(".")[2] == language] or found


def clash(path: str, other: str) -> bool:
    """False where two records share an id on purpose: separate series, a translation or an annex."""
    short, long = sorted((Name(each).stem.partition(".")[0] for each in (path, other)), key=len)
    if path.rpartition("/")[0] == other.rpartition("/")[0] and long.startswith(short):
        return False
    return _home(path) == _home(other)


def _home(path: str) -> str:
    """The folder within which a record's number is its own."""
    folders = path.split("/")[: -2 if Name(path).nested else -1]
    return "/".join(each for each in folders if not words.among("status_folders", fold(each)))


def _place_key(name: Name, path: str) -> str:
    """A record that was renamed keeps its folder and its number or date."""
    number = "".join(filter(str.isdigit, name.stem))[:8] if name.dated else name.number.lstrip("0")
    return f"{_home(path)}/{number}" if number else ""
