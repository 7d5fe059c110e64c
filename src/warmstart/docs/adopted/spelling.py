"""How a folder spells a status and cites a record."""

from __future__ import annotations

import posixpath
import re

from warmstart.base.text import nfc
from warmstart.docs.adopted import meaning, words
from warmstart.docs.adopted.layout import Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from warmstart.docs.model import Doc

    Neighbours = Sequence[tuple[str, str]]  # the path and text of other files in the folder

_RECENT = 50  # neighbours that set the style


def language_of(text: str) -> str:
    if re.search("[가-힣]", nfc(text)):
        return "ko"
    return "ja" if re.search("[ぁ-ヿ一-鿿]", text) else "en"


def phrases(sample: str) -> dict[str, Any]:
    """Labels and wordings in the language of `sample`."""
    found: dict[str, Any] = words.data("spelling")["phrases"][language_of(sample)]
    return found


def family(layout: Layout) -> str:
    """`eip` or `kep` for the proposal formats, whose tools accept only their own bare status words."""
    keys = layout.matter.fields if layout.matter else {}
    families: dict[str, list[str]] = words.data("spelling")["families"]
    return next((name for name, marks in families.items() if any(mark in keys for mark in marks)), "")


def status_word(status: str, layout: Layout, neighbours: Neighbours = ()) -> str:
    """The word that the neighbours use most for this status, else the usual one in this record's manner."""
    own = next((_lead(field.value) for field in layout.of("status", "history") if field.value), "")
    language = language_of(own or (layout.title.title if layout.title else ""))
    used = []
    for path, text in sorted(neighbours)[-_RECENT:]:
        for field in Layout(text).of("status")[:1]:
            word = _lead(field.value)
            if meaning.plain_status(word) == status == meaning.read(field.value, path).status:
                used.append(word)
    # `Rejected` also reads as deprecated, but would misreport a decision that was once in force.
    used = [word for word in used if language_of(word) == language]
    if used and status != "deprecated":
        return max(used, key=used.count)
    table = words.data("spelling")["words"]
    word = str(table.get(family(layout), {}).get(status) or table[language][status])
    return word.upper() if own.isupper() else word.lower() if own.islower() else word


def _lead(value: str) -> str:
    """The words that a status starts with, without markup."""
    found = re.search(r"[^\W\d_]+(?: [^\W\d_]+)?", nfc(value))
    if not found:
        return ""
    return found[0] if meaning.plain_status(found[0]) else found[0].partition(" ")[0]


def relative(source: str, doc: Doc) -> str:
    path = posixpath.relpath("/" + doc.path, "/" + posixpath.dirname(source))
    return re.sub(r"[\s()<>%#?|:\"]", lambda char: "".join(f"%{byte:02X}" for byte in char[0].encode()), path)


def link(source: str, layout: Layout, doc: Doc) -> str:
    """A link to `doc`, named as adr-tools would if the record's title is `7. Title`, else by id."""
    name = doc.id
    if layout.title and re.match(r"\d+\. ", layout.title.title) and name.rpartition("-")[2].isdecimal():
        name = f"{int(name.rpartition('-')[2])}. {doc.title[:200]}"
    dot = "./" if "](./" in layout.text and "/" not in relative(source, doc) else ""
    return f"[{re.sub(r'[][|<>~]', '', name)}]({dot}{relative(source, doc)})"


def citation(source: str, layout: Layout, doc: Doc) -> str:
    """`doc` as a value in front matter: its number within a proposal series, else its file."""
    number = doc.id.rpartition("-")[2]
    beside = posixpath.dirname(source) == posixpath.dirname(doc.path)
    if family(layout) == "eip" and beside and number.isdecimal():
        return number
    path = relative(source, doc)
    if not re.fullmatch(r"[\w./-]+\.md", path):
        return link(source, layout, doc)
    return path if beside or path.startswith(".") else f"./{path}"
