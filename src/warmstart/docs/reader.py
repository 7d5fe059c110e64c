"""Reads one document, in our format or in its folder's own."""

from __future__ import annotations

from warmstart.base import frontmatter, outline
from warmstart.base.dates import iso_date
from warmstart.base.errors import Unreadable
from warmstart.base.text import fold, nfc
from warmstart.docs.model import REFERENCE_FIELDS, REQUIRED_FIELDS, STATUSES, Doc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from warmstart.base.repo import Repo
    from warmstart.docs.places import Place

_LISTS = {*REFERENCE_FIELDS, "governs", "watch", "verified_by", "confirmed_with", "former_paths"}
_TEXTS = {"summary", "former_status"}
_DATES = {"updated", "retired", "review_by", "confirmed", "restored"}


def read_file(repo: Repo, place: Place, path: str) -> Doc | None:
    """None if the file is no document. One that cannot be read comes back with its `problem`."""
    return _read(place, path, repo.read)


def read_text(place: Place, path: str, text: str) -> Doc | None:
    """The document that `text` would be at `path`: for a proposed edit, or a file at another revision."""
    return _read(place, path, lambda _: text)


def _read(place: Place, path: str, text_of: Callable[[str], str]) -> Doc | None:
    if not place.holds_document(path):
        return None
    try:
        text = text_of(path)
        outline.refuse_conflict(text)
        doc = _parse(place, path, text)
    except Unreadable as error:
        return _finish(Doc(path=path, problem=error.reason, problem_line=error.line), place)
    if doc is None:
        return None
    if not doc.title:
        doc.title = next((heading.title for heading in outline.headings(text)), "")
    _finish(doc, place)
    if not doc.is_retired and (links := outline.links(text)):
        doc.links = [[line, at] for line, _, target in links if (at := outline.link_path(path, target))]
    return doc


def _parse(place: Place, path: str, text: str) -> Doc | None:
    try:
        matter = frontmatter.parse(text)
    except Unreadable as error:
        if place.kind == "own" or "\n<<<<<<< " in text:
            raise error
        matter = None  # not our format, so not ours to judge
    if place.kind == "own" or (matter and is_our_format(matter)):
        return _own(path, matter or frontmatter.FrontMatter())
    from warmstart.docs.adopted.reader import read

    doc = read(path, text) or (Doc(path=path) if place.kind == "archive" else None)
    if doc:
        doc.adopted = True
    return doc


def is_our_format(matter: frontmatter.FrontMatter) -> bool:
    """No other format has most of our seven fields together."""
    return sum(field in matter.fields for field in REQUIRED_FIELDS) >= 6


def _own(path: str, matter: frontmatter.FrontMatter) -> Doc:
    text, fields = matter.text, matter.fields
    written = text("status")
    doc = Doc(
        path=path,
        id=nfc(text("id")),
        title=nfc(text("title")),
        type=fold(text("type")),
        owner=text("owner"),
        status=_status(written),
        field_lines=" ".join([f"{key}:{span[0] + 1}" for key, span in matter.spans.items()]),
    )
    if written != doc.status:
        doc.raw_status = written
    doc.missing = [
        field for field in REQUIRED_FIELDS if not (field in fields if field == "sources" else text(field))
    ]
    for field in fields:
        if field in _LISTS:
            setattr(doc, field, [nfc(item) for item in matter.items(field)])
        elif field in _TEXTS:
            setattr(doc, field, nfc(text(field)))
        elif field in _DATES and (value := text(field)):
            if date := iso_date(value):
                setattr(doc, field, date)
            else:
                doc.bad_dates = [*doc.bad_dates, [field, value]]
    return doc


def _status(written: str) -> str | None:
    """A remark in brackets does not change the word: `superseded (PR #12)`."""
    word = written if written in STATUSES else fold(written).partition("(")[0].strip()
    return word if word in STATUSES else None


def _finish(doc: Doc, place: Place) -> Doc:
    if not (doc.id and doc.title):
        stem = nfc(doc.path.rpartition("/")[2].rpartition(".")[0])
        doc.id, doc.title = doc.id or stem, doc.title or stem
    doc.type = doc.type or place.type or "doc"
    if place.kind == "archive" and not doc.is_retired:
        doc.raw_status, doc.status, doc.note = doc.raw_status or doc.status or "", "archived", ""
    if doc.is_retired:
        doc.summary = ""  # it states the dead design
    return doc
