"""A document, its seven statuses, and the one function that decides what a retired one shows."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

UNDECIDED = ("draft", "proposed", "open")
RETIRED = ("deprecated", "superseded", "archived")
STATUSES = ("current", *UNDECIDED, *RETIRED)
REQUIRED_FIELDS = ("id", "title", "type", "status", "owner", "updated", "sources")
REFERENCE_FIELDS = ("supersedes", "superseded_by", "depends_on")


class Doc:
    """What a document says of itself. It holds no body, so it is safe to cache and to show.

    Give only the fields that differ from these defaults; only those are cached.
    """

    path: str = ""
    id: str = ""
    title: str = ""
    type: str = ""
    status: str | None = None  # one of the seven; None where none can be told
    raw_status: str = ""  # as written, where that differs
    owner: str = ""
    updated: str = ""  # dates are ISO, or empty
    retired: str = ""
    review_by: str = ""
    summary: str = ""
    # References as written: an id, a number, a root-relative path or a URL. `Catalog.resolve` reads them.
    supersedes: Sequence[str] = ()
    superseded_by: Sequence[str] = ()
    depends_on: Sequence[str] = ()
    governs: Sequence[str] = ()
    watch: Sequence[str] = ()
    verified_by: Sequence[str] = ()
    # What our commands leave behind, so that `check` can tell their work from an accident:
    confirmed: str = ""
    confirmed_with: Sequence[str] = ()  # "NAME@checksum" of each premise when it was confirmed
    restored: str = ""
    former_status: str = ""  # before it was retired, where that was not "current"
    former_paths: Sequence[str] = ()
    adopted: bool = False  # in its folder's own format, not ours
    note: str = ""  # why it stays visible: "partly_superseded" or "unclear"
    area: str = ""  # its governed folder, where another one has the same id
    # For the rules:
    links: Sequence[Sequence[Any]] = ()  # [line, root-relative path]
    field_lines: str = ""  # our format's keys and their lines, as "id:2 title:3"
    missing: Sequence[str] = ()  # required fields that are absent or blank
    bad_dates: Sequence[Sequence[str]] = ()  # [field, as written]
    problem: str = ""  # why the file cannot be read
    problem_line: int | None = None

    def __init__(self, **fields: Any) -> None:
        self.__dict__ = fields

    def fields(self) -> dict[str, Any]:
        """The arguments that make it again."""
        return {name: value for name, value in self.__dict__.items() if value}

    @property
    def name(self) -> str:
        """The id, as a reader can tell it from every other."""
        return one_line(self.id, 60) + (f" [{one_line(self.area, 80)}]" if self.area else "")

    @property
    def handle(self) -> str:
        """What to give a command."""
        return self.path if self.area or not self.id else self.id

    @property
    def is_retired(self) -> bool:
        return self.status in RETIRED

    @property
    def is_undecided(self) -> bool:
        return self.status in UNDECIDED

    def line_of(self, field: str) -> int:
        _, found, rest = f" {self.field_lines}".partition(f" {field}:")
        return int(rest.partition(" ")[0]) if found else 1


def label(doc: Doc, successors: Sequence[Doc | str] = ()) -> str:
    """All that any output may say of a retired document: id, title, status, date and successor."""
    date = doc.retired or doc.updated
    text = f'{doc.name} "{one_line(doc.title, 80)}" ({doc.status}{" " + date if date else ""})'
    names = [
        one_line(each, 120) if isinstance(each, str) else one_line(f"{each.id} ({each.path})")
        for each in successors
    ]
    return say("labels.replaced", label=text, successors=", ".join(names)) if names else text


def ids_of(successors: Sequence[Doc | str]) -> list[str]:
    """A reference that leads nowhere stays as it was written."""
    return [each if isinstance(each, str) else each.id for each in successors]


def headline(doc: Doc, limit: int = 160) -> str:
    """A live document's one line."""
    return f"{doc.name} {one_line(doc.summary or doc.title, limit)}"
