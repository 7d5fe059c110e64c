"""One item of a plan."""

from __future__ import annotations

from warmstart.base.text import one_line
from warmstart.issues.blocks import block_key, is_blank
from warmstart.issues.words import bare, meaning

TITLE_LENGTH = 100
_ONE_LINE = ("title", "issue", "effort", "priority")
_SUBSTANCE = ("title", "issue", "direction", "background", "effort")


def field_of(label: str) -> str | None:
    """The field that a label names: a block's key, or title, issue, effort, priority or labels."""
    name = label.partition("(")[0].partition("（")[0]
    return (meaning("plan", name) or block_key(label)) if len(label) <= 40 else None


class Item:
    """`place` says where it is in the plan, for messages."""

    def __init__(self, heading: str, place: str) -> None:
        self.heading = heading
        self.place = place
        self.labels: set[str] = set()  # as written: the same one again begins the next item
        self.fields: dict[str, str] = {}
        self.notes: list[str] = []  # whatever else was said of it

    def add(self, label: str, text: str) -> None:
        key, text = field_of(label), text.strip()
        self.labels.add(bare(label))
        if is_blank(text):
            return
        if key in _ONE_LINE:
            text, _, rest = text.partition("\n")
            self.notes += [rest.strip()] if rest else []
        if key:
            self.fields[key] = "\n\n".join(filter(None, [self.fields.get(key), text]))
        else:
            self.notes.append(f"{label}: {text}")

    @property
    def has_substance(self) -> bool:
        return any(key in self.fields for key in _SUBSTANCE)

    @property
    def title(self) -> str:
        what = self.fields.get("direction", "").partition("\n")[0].lstrip("-*+ ").rstrip(".。")
        return one_line(self.fields.get("title") or self.heading or one_line(what, TITLE_LENGTH))
