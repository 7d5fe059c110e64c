"""Reads one document, in our format or in its folder's own."""

from __future__ import annotations

from warmstart.base import frontmatter, outline
from warmstart.base.dates import iso_date
from warmstart.base.errors import Unreadable
from warmstart.base.text import fold, nfc
from warmstart.docs.model import REFERENCE_FIELDS, REQUIRED_FIELDS, STATUSES, Doc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.docs.places import Place

_LISTS = {*REFERENCE_FIELDS, "governs", "watch", "verified_by", "confirmed_with", "former_paths"}
_DATES = {"updated", "retired", "review_by", "confirmed", "restored"}


def read_file(repo: Repo, place: Place, path: str) -> Doc | None:
    """None if the file is no document. One that cannot be read comes back with its `problem`."""
    if not place.holds_document(path):
        return None
    try:
        return read_text(place, path, repo.read(path))
    except Unreadable as error:
        return _finish(Doc(path=path, problem=error.reason, problem_line=error.line), place)


def read_text(place: Place, path: str, text: str) -> Doc | None:
    """The document that `text` would be at `path`: for a proposed edit, or a file at another revision."""
    if not place.holds_document(path):
        return None
    try:
        outline.refuse_conflict(text)
        doc = _parse(place, path, text)
    except Unreadable as error:
        return _finish(Doc(path=path, problem=error.reason, problem_line=error.line), place)
    if doc is None:
        return None
    if not doc.title:
        doc.title = next((heading.title for heading in outline.headings(text)), "")
    _finish(doc, place)
    if not doc.is_retired:
        targets = [(line, outline.link_path(path, target)) for line, _, target in outline.links(text)]
        doc.links = [[line, target] for line, target in targets if target]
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
    written = matter.text("status")
    doc = Doc(
        path=path,
        id=nfc(matter.text("id")),
        title=nfc(matter.text("title")),
        type=fold(matter.text("type")),
        owner=matter.text("owner"),
        summary=nfc(matter.text("summary")),
        status=_status(written),
        former_status=matter.text("former_status"),
        field_lines=" ".join([f"{key}:{span[0] + 1}" for key, span in matter.spans.items()]),
    )
    if written != doc.status:
        doc.raw_status = written
    doc.missing = [
        field
        for field in REQUIRED_FIELDS
        if not (field in matter.fields if field == "sources" else matter.text(field))
    ]
    for field in matter.fields:
        if field in _LISTS:
            setattr(doc, field, [nfc(item) for item in matter.items(field)])
        elif field in _DATES and (value := matter.text(field)):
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
    stem = nfc(doc.path.rpartition("/")[2].rpartition(".")[0])
    doc.id, doc.title, doc.type = doc.id or stem, doc.title or stem, doc.type or place.type or "doc"
    if place.kind == "archive" and not doc.is_retired:
        doc.raw_status, doc.status, doc.note = doc.raw_status or doc.status or "", "archived", ""
    if doc.is_retired:
        doc.summary = ""  # it states the dead design
    return doc
