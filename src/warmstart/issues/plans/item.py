"""One item of a plan."""

from __future__ import annotations

import re

from warmstart.base.text import one_line
from warmstart.issues.blocks import block_key, is_blank
from warmstart.issues.effort import estimate_of, with_unit
from warmstart.issues.words import bare, meaning, priority_of

TITLE_LENGTH = 100
SUBSTANCE = frozenset(("title", "issue", "direction", "background", "effort"))
_ONE_LINE = ("title", "issue", "effort", "priority")
_NUMBER = r"\d{1,3}+(?:\.\d{1,3}+)*+"
_NUMBERING = (
    rf"(?i)(?:(?:item|task|step|issue|항목|작업|이슈) ?(?={_NUMBER} ?[.:：)—–-]))?({_NUMBER})"
    r"(?: ?[:：)](?!\d)|\.| [—–-] |(?<=\.\d) (?=[A-Z가-힣][^\d\s])|순위|\ufe0f?\u20e3)|([①-⑳])"
)
_TAGS = r"^\[([^\[\]]{1,40})\]|[(\[]([^()\[\]]{1,40})[)\]]$"


def field_of(label: str) -> str | None:
    """The field that a label names: a block's key, or another key of the word list `plan`."""
    name = label.partition("(")[0].partition("（")[0]
    return (meaning("plan", name) or block_key(label)) if len(label) <= 40 else None


class Item:
    """`place` says where it is in the plan, for messages."""

    def __init__(self, heading: str, place: str) -> None:
        self.place = place
        self.number = ""  # the plan's own, by which other items refer to it
        self.done = False  # ticked off or struck out
        self.labels: set[str] = set()  # as written: the same one again begins the next item
        self.fields: dict[str, str] = {}
        self.notes: list[str] = []  # whatever else was said of it
        self._tags: dict[str, str] = {}
        self.heading = self._title_in(heading)

    def add(self, label: str, text: str) -> None:
        key, text = field_of(label), text.strip()
        self.labels.add(bare(label))
        if is_blank(text) or (key in ("issue", "after") and meaning("plan_cells", text) == "new"):
            return
        if key in _ONE_LINE:
            text, _, rest = text.partition("\n")
            if rest:
                self.notes.append(rest.strip())
        if key == "title":
            text = self._title_in(text)
        elif key == "effort":
            text = with_unit(text, label)
        if key:
            self.fields[key] = "\n\n".join(filter(None, [self.fields.get(key), text]))
        if key in (None, "after"):
            self.notes.append(f"{label}: {text}")

    def _title_in(self, text: str) -> str:
        """A title without what changes as the plan is revised: its number, tick, priority and effort."""
        text = text.strip()
        named = re.fullmatch(r"(.{0,8}?\*\*[^*]++)\*\* ?(?:[:：—–-]|(?<=[:：]\*\*)) *(.+)", text)
        text = (named[1] if named else text).replace("**", "")
        if named and not field_of(text):
            self.fields["description"] = named[2]
        elif named:
            text += f" {named[2]}"
        if found := re.match(_NUMBERING, text):
            self.number, text = found[1] or bare(found[2]), text[found.end() :].strip()
        self.done |= text.startswith(("[x]", "[X]")) or bool(re.fullmatch("~~.+~~.{0,12}", text))
        return re.sub(_TAGS, self._take_tags, text.removeprefix("[ ]").strip()).strip(" :：—–-")

    def _take_tags(self, found: re.Match[str]) -> str:
        """`(P1, 2d)` gives two fields, and `(v2)`, `(2024)` and `(M)` are a part of the title."""
        tags = {}
        for word in map(str.strip, re.split("[,/·]", found[1] or found[2])):
            if priority_of(word):
                tags["priority"] = word
            elif estimate_of(word) and not word.isdecimal() and not (word.isascii() and word.isalpha()):
                tags["effort"] = word
            else:
                return found[0]
        self._tags |= tags
        return ""

    def settle(self) -> Item:
        """Once all is read: a description is the What where there is no other, and a note otherwise."""
        self.fields = self._tags | self.fields
        if description := self.fields.pop("description", ""):
            if "direction" in self.fields:
                self.notes.insert(0, description)
            self.fields.setdefault("direction", description)
        return self

    @property
    def has_substance(self) -> bool:
        return not SUBSTANCE.isdisjoint(self.fields)

    @property
    def title(self) -> str:
        what = self.fields.get("direction", "").partition("\n")[0].replace("**", "").lstrip("-*+ ")
        what = re.sub(r"^1[.)] ", "", what).rstrip(".。")
        return one_line(self.fields.get("title") or self.heading or one_line(what, TITLE_LENGTH))
