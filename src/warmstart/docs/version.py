"""One text of a governed file, reduced to what must not change once it is frozen."""

from __future__ import annotations

import re

from warmstart.base import frontmatter
from warmstart.base.errors import Unreadable
from warmstart.base.files import MARKDOWN
from warmstart.base.text import checksum, with_newlines
from warmstart.docs import reader
from warmstart.docs.model import REFERENCE_FIELDS, Doc
from warmstart.docs.wording import Wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.docs.places import Place

# The fields that our own commands write, even in the archive.
_BOOKKEEPING = (
    *REFERENCE_FIELDS,
    "id",
    "watch",
    "sources",
    "replaces",
    "updated",
    "retired",
    "former_paths",
    "former_status",
)


class Version:
    def __init__(self, repo: Repo, place: Place, path: str, text: str) -> None:
        self.repo = repo
        self.place = place
        self.path = path
        self.text = text
        self.archived = place.kind == "archive"
        self.doc = reader.read_text(place, path, text) or Doc(path=path)
        self._wording: Wording | None = None

    @property
    def is_append_only(self) -> bool:
        """Whether it is of a kind that can be frozen."""
        return self.place.append_only or self.doc.type == "adr"

    @property
    def frozen(self) -> bool:
        """Whether this text is a record, if the default branch holds it."""
        if self.archived:
            return True
        decision = self.place.append_only if self.place.kind == "adopted" else self.doc.type == "adr"
        return decision and (self.doc.status == "current" or self.doc.is_retired)

    @property
    def wording(self) -> Wording:
        if self._wording is None:
            matter = self._matter()
            body = matter.body if matter else self.text
            if self.doc.adopted:
                from warmstart.docs.adopted.essence import without_status

                body = without_status(body)
                body = _without_number(body, self.doc.id.rpartition("-")[2])
            self._wording = self._worded(body)
        return self._wording

    @property
    def fingerprint(self) -> str:
        """In the archive the metadata is frozen too. Only Markdown has a layout to forgive."""
        if not self.path.lower().endswith(MARKDOWN):
            return checksum(with_newlines(self.text, "\n").encode(errors="surrogateescape").hex())
        if not self.archived:
            return self.wording.fingerprint
        fields = matter.fields if (matter := self._matter()) else {}
        kept = "".join(f"{key}: {fields[key]}\n" for key in sorted(fields) if key not in _BOOKKEEPING)
        return f"{self.wording.fingerprint}:{self._worded(kept).fingerprint}"

    def keeps(self, fingerprint: str) -> bool:
        return self.fingerprint == fingerprint or (not self.archived and self.wording.amends(fingerprint))

    def is_reformatted(self, other: Version) -> bool:
        """Rewrapping can join an adopted record's status line to its prose, so compare them whole too."""
        same = self._worded(self.text).fingerprint == other._worded(other.text).fingerprint
        return same and self.path.lower().endswith(MARKDOWN)

    def _worded(self, text: str) -> Wording:
        prefixes = {each["prefix"] for each in self.repo.config.types.values()}
        prefixes.add(self.doc.id.rpartition("-")[0] if self.doc.id.isupper() else "ADR")
        return Wording(text, sorted(filter(None, prefixes)))

    def _matter(self) -> frontmatter.FrontMatter | None:
        try:
            return frontmatter.parse(self.text)
        except Unreadable:
            return None


def _without_number(body: str, number: str) -> str:
    """An adopted record's title bears its number, which renumbering changes."""
    title, newline, rest = body.partition("\n")
    if number.isdecimal() and title.startswith("#"):
        title = re.sub(rf"(?<!\d)0*{int(number)}(?!\d)", "0", title, count=1)
    return title + newline + rest
