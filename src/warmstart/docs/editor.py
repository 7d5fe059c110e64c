"""One change to some documents, in our format or their own. Nothing is written until all of it is known."""

from __future__ import annotations

from warmstart.base import frontmatter, log
from warmstart.base.errors import Unreadable, UserError
from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line, today
from warmstart.docs import extras
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import UNDECIDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc

    Fields = Mapping[str, frontmatter.Value | None]

MAX_TERM = 100


class Outcome:
    """What a command did: the document as it is now, lines for the user, and details for JSON."""

    def __init__(self, repo: Repo, path: str) -> None:
        self.catalog = Catalog(repo)
        self.doc = self.catalog.by_path.get(path)  # None for a file that left the governed folders
        self.path = path
        self.lines: list[str] = []
        self.reminders: list[str] = []  # those of `lines` that a face which can ask replaces with a question
        self.details: dict[str, Any] = {}

    def as_json(self) -> dict[str, Any]:
        shown = self.catalog.as_json(self.doc) if self.doc else {"path": self.path}
        return {**shown, **self.details, "notes": self.lines}

    def __str__(self) -> str:
        return "\n".join(self.lines)


class Editor:
    """Make it while holding the lock. Files are saved in the order that they were first changed."""

    def __init__(self, repo: Repo, session: str | None = None) -> None:
        self.repo = repo
        self.catalog = Catalog(repo)
        self.texts: dict[str, str] = {}
        self._session = session
        self._extras: dict[str, dict[str, frontmatter.Value | None]] = {}
        self._reversals: list[tuple[str, str]] = []

    def get(self, name: str, cwd: str = ".") -> Doc:
        """The document that a person named. One that cannot be read is never rewritten."""
        doc = self.catalog.get(name, cwd)
        if doc.problem:
            raise Unreadable(doc.problem, path=doc.path, line=doc.problem_line)
        return doc

    def text(self, doc: Doc) -> str:
        return self.texts[doc.path] if doc.path in self.texts else self.repo.read(doc.path)

    def neighbours(self, path: str) -> list[tuple[str, str]]:
        """The records of the adopted folder that holds `path`, whose style we follow."""
        places = self.catalog.places
        same = [
            doc.path for doc in self.catalog.docs if doc.adopted and places.of(doc.path) is places.of(path)
        ]
        return [(each, self.repo.text_now(each) or "") for each in same]

    def set(self, doc: Doc, fields: Fields) -> None:
        """An empty value removes its field."""
        changes = {name: value or None for name, value in fields.items()}
        if doc.adopted:
            self._extras.setdefault(doc.path, {}).update(changes)
        else:
            self.texts[doc.path] = frontmatter.update(self.text(doc), changes)

    def copy_extras(self, doc: Doc, path: str) -> None:
        """An adopted record's extras, changes included, are saved for `path` in place of its own."""
        saved = extras.load(self.repo)
        self._extras[path] = {
            **dict.fromkeys(saved.get(nfc(path), ())),
            **saved.get(nfc(doc.path), {}),
            **self._extras.pop(doc.path, {}),
        }

    def set_status(self, doc: Doc, status: str, successor: Doc | None = None) -> None:
        if doc.adopted:
            from warmstart.docs.adopted.writer import restatus

            self.texts[doc.path] = restatus(
                doc.path,
                self.text(doc),
                status,
                successor=successor,
                today=today(),
                neighbours=self.neighbours(doc.path),
            )
        else:
            self.set(doc, {"status": status, "updated": today()})
            if successor:
                self.refer(doc, "superseded_by", successor)
        self.announce(doc, status)

    def refer(self, doc: Doc, field: str, other: Doc) -> None:
        """Add `other` to a list of references in our format: by id, or by path if its id is shared."""
        names = list(getattr(doc, field))
        if not any(
            name in (other.id, other.path) or self.catalog.resolve(name, doc) is other for name in names
        ):
            shared = any(each.path != other.path for each in self.catalog.with_id(other.id))
            setattr(doc, field, [*names, other.path if shared else other.id])
            self.set(doc, {field: getattr(doc, field)})

    def announce(self, doc: Doc, status: str) -> None:
        """Other sessions hear of it at their next prompt."""
        if status not in UNDECIDED:
            self._reversals.append((doc.id, status))

    def save(self) -> None:
        # Extras go first: until the record itself changes, the same command can be run again.
        for path, fields in self._extras.items():
            extras.update(self.repo, path, fields)
        for path, text in self.texts.items():
            self.repo.write(path, text)
        for identifier, status in self._reversals:
            log.record(self.repo, "reversals", doc=identifier, status=status, session=self._session)
        self.texts, self._extras, self._reversals = {}, {}, []


def clean_terms(terms: Iterable[str]) -> list[str]:
    from warmstart.base.secrets import refuse_secrets

    cleaned = list(dict.fromkeys(one_line(term) for term in terms))
    refuse_secrets(*cleaned)
    for term in cleaned:
        if len(term) > MAX_TERM or sum(map(str.isalnum, term)) < 2:
            raise UserError(say("docs.bad_term", term=one_line(term, 40), limit=MAX_TERM))
    return cleaned


def clean_date(written: str) -> str:
    from warmstart.base.dates import iso_date

    if date := iso_date(written):
        return date
    raise UserError(say("docs.bad_date", value=one_line(written, 40)))
