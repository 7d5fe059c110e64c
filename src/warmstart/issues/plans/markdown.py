"""A plan in Markdown: labelled lines or subheadings under each item's title, or a table."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from warmstart.base import outline
from warmstart.issues.plans.item import SUBSTANCE, Item, field_of
from warmstart.issues.plans.tables import Table
from warmstart.issues.words import bare, meaning

_BULLET = r"(?:[-*+•◦▪·ㄴ└]\s++|\d{1,3}[.)]\s++)(?:\[[ xX]\]\s++)?"
_NAME = r"[*_]{0,2}+([^\W\d][\w '.]{0,24}+(?:\([^()\n]{1,20}\))?)\??[*_]{0,2}+"
_LABEL = rf"{_NAME} ?[:：](?!//)(?:\*\*|__|[*_](?= ))?"
# `**Why** — text` and `Why? text`, which only a plan's own four names may use.
_LOOSE_LABEL = rf"{_NAME}(?: ?[—–→]| ?- |(?<=\?)(?= )|(?<=[?.]\*\*))"
_NEXT_LABEL = rf"(?:[|;,/·—–、。(]|(?<=\s)-|(?<=\.)\s)\s*+{_LABEL}"
_INLINE_FIELDS = ("direction", "background", "effort", "commitment", "priority")
# Below the six heading levels, a deeper indent is a deeper level.
_TEXT = 7
_MAX_ASIDES = 20  # in a row, between two fields of one item


@dataclass
class _Line:
    number: int
    raw: str
    depth: int = _TEXT
    text: str = ""  # without its bullet or heading marks, and only what comes before any field
    marked: bool = False  # a heading, a bold line or a list item: it may be a title
    listed: bool = False
    bullet: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)  # the rows of a table that starts here


@dataclass
class _Record:
    """A title and what stands under it: an item, a group of items, or only prose."""

    item: Item
    depth: int
    listed: bool = False
    parts: list[tuple[str, list[str]]] = field(default_factory=lambda: [("", [])])
    field_depth: int = 0
    keys: set[str | None] = field(default_factory=set)  # of its labelled parts

    @property
    def has_substance(self) -> bool:
        return self.item.has_substance or not SUBSTANCE.isdisjoint(self.keys)

    def absorb(self, aside: _Record) -> None:
        self.parts += [("", [aside.item.heading, *aside.parts[0][1]]), *aside.parts[1:]]

    def finished(self) -> Item:
        for at, (label, lines) in enumerate(self.parts):
            first, *more = lines or [""]
            text = "\n".join([first, textwrap.dedent("\n".join(more))]).strip()
            if label:
                self.item.add(label, text)
            elif at == 0 and "background" in self.keys and self.item.heading:
                self.item.add("description", text)  # the words between a title and its Why
            elif text:
                self.item.notes.append(text)
        return self.item


def read_markdown(text: str) -> tuple[list[Item], list[Item]]:
    """The items, and the titles beside them that have no what or why."""
    overview: list[Item] = []
    records = _records(list(_lines(text, overview)))
    found = [(record, record.finished()) for record in _with_asides(records)]
    depths = {record.depth for record, item in found if item.has_substance}
    items, skipped = [], []
    groups: list[tuple[int, Item]] = []
    for index, (record, item) in enumerate(found):
        while groups and groups[-1][0] >= record.depth:
            groups.pop()
        deeper = index + 1 < len(found) and found[index + 1][0].depth > record.depth
        if deeper and "direction" not in item.fields and "issue" not in item.fields:
            groups.append((record.depth, item))
        elif item.has_substance or (record.listed and record.depth < _TEXT and record.depth in depths):
            goals = [group.fields["commitment"] for _, group in groups if "commitment" in group.fields]
            if goals:
                item.fields.setdefault("commitment", goals[-1])
            items.append(item.settle())
        elif item.heading and record.depth in depths:
            skipped.append(item)
    return _merged(items, overview), skipped


def _with_asides(records: list[_Record]) -> list[_Record]:
    """A section such as `### Risks` under an item's heading is a part of that item."""
    kept: list[_Record] = []
    for record in reversed(records):
        start = len(kept)
        while record.depth < _TEXT and start and kept[start - 1].depth > record.depth:
            start -= 1
        below = kept[start:][::-1]
        if 1 < record.depth < _TEXT and record.has_substance and not any(at.has_substance for at in below):
            for each in below:
                record.absorb(each)
            del kept[start:]
        kept.append(record)
    return kept[::-1]


def _merged(items: list[Item], overview: list[Item]) -> list[Item]:
    """A plan often sums its items up in a table, whose rows then add to the sections of the same title."""
    sections = {bare(item.title): item for item in items if item.heading}
    repeated = set()
    for row in overview:
        if section := sections.get(bare(row.settle().title)):
            said = bare("".join([section.title, *section.fields.values()]))
            others = [row.fields.get(key, "") for key in ("direction", "background") if key in section.fields]
            section.notes += [*row.notes, *(text for text in others if bare(text) not in said)]
            section.fields = row.fields | {"title": section.title} | section.fields
            repeated.add(id(row))
    return [item for item in items if id(item) not in repeated]


def _records(lines: list[_Line]) -> list[_Record]:
    records = [_Record(Item("", "1"), 0)]
    following = _following(lines)
    for index, line in enumerate(lines):
        if line.fields and not line.text and line.depth < _TEXT:
            _return_to_item(records, line.depth)
        record = records[-1]
        if line.items:
            records += [_Record(item, _TEXT) for item in line.items] + [_Record(Item("", ""), _TEXT)]
            continue
        after_gap = index == 0 or not lines[index - 1].raw.strip()
        if line.text and _is_title(line, record, following[index], after_gap):
            records.append(_Record(_item(line.text, line), line.depth, line.listed))
        elif not line.fields or line.text:
            if _is_aside(line, record):
                record.parts.append(("", []))
            record.parts[-1][1].append(line.raw)
            continue
        elif _begins_item(line, record):
            if record.item.heading and record.depth < _TEXT <= line.depth:
                # Untitled items under one heading: it was the title of them all, and not of the first.
                records.insert(-1, _Record(Item(record.item.heading, record.item.place), record.depth))
                record.item.heading, record.depth = "", line.depth
            records.append(_Record(_item("", line), line.depth))
        for label, value in line.fields:
            records[-1].item.labels.add(bare(label))
            records[-1].keys.add(field_of(label))
            records[-1].parts.append((label, [value]))
            records[-1].field_depth = max(line.depth, _TEXT) if value else line.depth
    return records


def _return_to_item(records: list[_Record], depth: int) -> None:
    """`### Effort` after `### Risks` belongs to the item above them both."""
    start, earliest = len(records), len(records) - _MAX_ASIDES
    while start > earliest and records[start - 1].depth >= depth and not records[start - 1].has_substance:
        start -= 1
    above = records[start - 1]
    if above.depth < depth and (above.depth > 1 or above.has_substance):
        for aside in records[start:]:
            above.absorb(aside)
        del records[start:]


def _item(title: str, line: _Line) -> Item:
    item = Item(title, str(line.number))
    item.number = item.number or "".join(filter(str.isdigit, line.bullet))
    item.done |= "x" in line.bullet.lower()
    return item


def _following(lines: list[_Line]) -> list[_Line | None]:
    """For each line, the next one that is not blank."""
    result: list[_Line | None] = []
    last = None
    for line in reversed(lines):
        result.append(last)
        last = line if line.raw.strip() else last
    return result[::-1]


def _is_title(line: _Line, record: _Record, following: _Line | None, after_gap: bool) -> bool:
    if line.depth < _TEXT:
        has_fields = following is not None and bool(following.fields) and following.depth > line.depth
        return line.depth <= record.field_depth or not record.field_depth or has_fields
    if line.fields:
        return len(line.fields) > 1 or not record.field_depth or line.depth <= record.depth
    if line.marked and record.depth >= _TEXT and line.depth == record.depth < record.field_depth:
        return True  # the next entry of the list of items
    if not following or not following.fields or following.text or following.depth < _TEXT:
        return False
    introduces = line.marked and following.depth > line.depth
    emphasised = line.marked and (line.text.startswith("**") or line.raw.lstrip()[0].isdigit())
    if not record.field_depth:
        # Under a heading, a sentence before the fields is an introduction.
        return introduces or emphasised or not record.item.heading
    repeats = bare(following.fields[0][0]) in record.item.labels
    return introduces or (repeats and (after_gap or emphasised))


def _is_aside(line: _Line, record: _Record) -> bool:
    """A label that is not one of ours, such as `Risk:`, beside a field that already has its value."""
    label, lines = record.parts[-1]
    beside = _TEXT <= line.depth <= record.field_depth
    return bool(label and beside and lines[0] and re.match(_LABEL, line.text))


def _begins_item(line: _Line, record: _Record) -> bool:
    """Whether a field with no title above it belongs to a new item."""
    if bare(line.fields[0][0]) in record.item.labels or line.depth <= record.depth < _TEXT:
        return True
    if field_of(line.fields[0][0]) in ("title", "issue") and line.depth < record.field_depth:
        return True
    return not record.field_depth and not record.item.heading


def _lines(text: str, rows: list[Item]) -> Iterator[_Line]:
    """`rows` is given the rows of every table, those that are not items included."""
    prose = {number for number, _, _ in outline.prose_lines(text)}
    headings = {each.line: each for each in outline.headings(text)}
    raws = text.expandtabs(4).split("\n")
    number = 0
    while number < len(raws):
        raw, number = raws[number], number + 1
        if number not in prose:
            yield _Line(number, raw)
        elif "|" in raw and number < len(raws) and re.fullmatch(r"(?=.*\|)(?=.*-)[\s|:-]++", raws[number]):
            end = next((at for at in range(number + 1, len(raws)) if "|" not in raws[at]), len(raws))
            table = Table(number, raws[number - 1 : end])
            rows += table.rows
            if table.pairs or table.lists_items:
                yield _Line(number, raw, fields=table.pairs, items=table.rows)
            else:
                yield from (_Line(at + 1, raws[at]) for at in range(number - 1, end))
            number = end
        elif (heading := headings.get(number)) and raw.lstrip().startswith("#"):
            numbered = heading.title[:1].isdigit()
            yield _with_fields(_Line(number, raw, heading.level, heading.title, True, numbered))
        elif not re.fullmatch(r"\s*+([-*_=])\1{2,}+\s*+", raw):
            content = raw.strip()
            bullet = re.match(_BULLET, content)
            content = content[bullet.end() :] if bullet else content
            bold = content.startswith("**") and content.rstrip(":：").endswith("**")
            depth = _TEXT + len(raw) - len(raw.lstrip())
            line = _Line(number, raw, depth, content, bool(bullet) or bold, bool(bullet))
            line.bullet = bullet[0] if bullet else ""
            yield _with_fields(line)


def _with_fields(line: _Line) -> _Line:
    """Splits off the fields: `Why: a`, a `Why` heading, or `Title — what: a; why: b`."""
    text = line.text
    if line.marked and (1 < line.depth < _TEXT or text.startswith("**")) and _is_bare_label(text):
        line.text, line.fields = "", [(text.strip("*:： "), "")]
        return line
    first = _first_label(line)
    labels = [first] if first else []
    for found in re.compile(_NEXT_LABEL).finditer(outline.without_code(text), first.end() if first else 0):
        key = field_of(found[1])
        if key in _INLINE_FIELDS and key not in (field_of(each[1]) for each in labels):
            labels.append(found)
    if labels:
        bracketed = any(each[0][0] == "(" for each in labels) and text.rstrip(".").endswith(")")
        ends = [each.start() for each in labels[1:]] + [text.rindex(")") if bracketed else len(text)]
        line.text = text[: labels[0].start()].strip()
        line.fields = [
            (each[1], text[each.end() : end].strip()) for each, end in zip(labels, ends, strict=True)
        ]
    return line


def _first_label(line: _Line) -> re.Match[str] | None:
    opening = r"[^\w*`\[(]{0,4}+"
    if (found := re.match(opening + _LABEL, line.text)) and field_of(found[1]):
        # `# Plan: refunds` is the name of the whole.
        return None if line.depth < _TEXT and bare(found[1]) == "plan" else found
    found = re.match(opening + _LOOSE_LABEL, line.text) if line.depth >= _TEXT else None
    own = found and (meaning("plan", found[1]) or bare(found[1]) in ("why", "왜"))
    return found if found and own and field_of(found[1]) in _INLINE_FIELDS else None


def _is_bare_label(text: str) -> bool:
    """`Why` and `Why (이유)`, but not `Goal: fewer tickets`, nor the `Plan` or `Details` of everything."""
    if bare(text) in ("plan", "details", "내용", "상세") or re.search(r"[:：—–/|]\W*+\w| - ", text):
        return False
    return field_of(text) not in (None, "title", "issue")
