"""A plan in Markdown: labelled lines or subheadings under each item's title, or a table."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from warmstart.base import outline
from warmstart.issues.plans.item import Item, field_of
from warmstart.issues.words import bare

_BULLET = r"(?:[-*+•]\s++(?:\[[ xX]\]\s++)?|\d{1,3}[.)]\s++)"
_LABEL = r"[*_]{0,2}+([^\W\d][\w ]{0,24}+(?:\([^()\n]{1,20}\))?)[*_]{0,2}+ ?[:：](?!//)(?:\*\*|__)?"
_NEXT_LABEL = rf"(?:[|;,/·—–、。]|(?<=\s)-|(?<=\.)\s)\s*+{_LABEL}"
_NUMBERING = r"(?i)^(?:\d{1,3}[.)](?!\d)|[①-⑳]|\d{1,3}순위|(?:item|task|항목|작업) ?\d{1,3} ?[.:：)])"
_INLINE_FIELDS = ("direction", "background", "effort", "commitment", "priority")
_INDEX_COLUMNS = ("", "no", "번호", "순서", "番号")
# Below the six heading levels, a deeper indent is a deeper level.
_TEXT = 7


@dataclass
class _Line:
    number: int
    raw: str
    depth: int = _TEXT
    text: str = ""  # without its bullet or heading marks, and only what comes before any field
    marked: bool = False  # a heading, a bold line or a list item: it may be a title
    listed: bool = False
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

    def finished(self) -> Item:
        for label, (first, *more) in ((label, lines or [""]) for label, lines in self.parts):
            text = "\n".join([first, textwrap.dedent("\n".join(more))]).strip()
            if label:
                self.item.add(label, text)
            elif text:
                self.item.notes.append(text)
        return self.item


def read_markdown(text: str) -> tuple[list[Item], list[Item]]:
    """The items, and the titles beside them that have no what or why."""
    records = _records(list(_lines(text)))
    found = [(record, record.finished()) for record in records]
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
            item.fields |= {"commitment": item.fields.get("commitment", goals[-1])} if goals else {}
            items.append(item)
        elif item.heading and record.depth in depths:
            skipped.append(item)
    return items, skipped


def _records(lines: list[_Line]) -> list[_Record]:
    records = [_Record(Item("", "1"), 0)]
    following = _following(lines)
    for index, line in enumerate(lines):
        record = records[-1]
        if line.items:
            records += [_Record(item, _TEXT) for item in line.items] + [_Record(Item("", ""), _TEXT)]
            continue
        after_gap = index == 0 or not lines[index - 1].raw.strip()
        if line.text and _is_title(line, record, following[index], after_gap):
            records.append(_Record(Item(_title(line.text), str(line.number)), line.depth, line.listed))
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
            records.append(_Record(Item("", str(line.number)), line.depth))
        for label, value in line.fields:
            records[-1].item.labels.add(bare(label))
            records[-1].parts.append((label, [value]))
            records[-1].field_depth = max(line.depth, _TEXT) if value else line.depth
    return records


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


def _title(text: str) -> str:
    return re.sub(_NUMBERING, "", text.replace("**", "").strip()).strip(" :：—–-")


def _lines(text: str) -> Iterator[_Line]:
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
            yield from _table(number, raws[number - 1 : end])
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
            yield _with_fields(_Line(number, raw, depth, content, bool(bullet) or bold, bool(bullet)))


def _with_fields(line: _Line) -> _Line:
    """Splits off the fields: `Why: a`, a `Why` heading, or `Title — what: a; why: b`."""
    text = line.text
    if line.marked and (1 < line.depth < _TEXT or text.startswith("**")) and _is_bare_label(text):
        line.text, line.fields = "", [(text.strip("*:： "), "")]
        return line
    first = re.match(rf"[^\w*`\[(]{{0,4}}+{_LABEL}", text)
    labels = [first] if first and field_of(first[1]) else []
    for found in re.compile(_NEXT_LABEL).finditer(
        outline.without_code(text), first.end() if labels and first else 0
    ):
        key = field_of(found[1])
        if key in _INLINE_FIELDS and key not in (field_of(each[1]) for each in labels):
            labels.append(found)
    if labels:
        ends = [each.start() for each in labels[1:]] + [len(text)]
        line.text = text[: labels[0].start()].strip()
        line.fields = [
            (each[1], text[each.end() : end].strip()) for each, end in zip(labels, ends, strict=True)
        ]
    return line


def _is_bare_label(text: str) -> bool:
    """`Why` and `Why (이유)`, but not `Goal: fewer tickets`, nor a `Plan` or `Summary` of everything."""
    if bare(text) == "plan" or re.search(r"[:：—–/|]\W*+\w| - ", text):
        return False
    return field_of(text) not in (None, "title", "issue")


def _table(number: int, raws: list[str]) -> Iterator[_Line]:
    header, _, *rows = (_cells(raw) for raw in raws)
    keys = set(map(field_of, header))
    if len(header) == 2 and sum(field_of(row[0]) is not None for row in rows) * 2 > len(rows):
        # One item's fields, a row each. The header is one of them, unless it is "Item | Details".
        pairs = rows if field_of(header[0]) in (None, "title") else [header, *rows]
        yield _Line(number, raws[0], fields=[(label.strip("* "), " | ".join(rest)) for label, *rest in pairs])
    elif rows and keys & {"direction", "background"}:
        yield _Line(number, raws[0], items=[_row(header, row, number + at) for at, row in enumerate(rows, 2)])
    else:
        yield from (_Line(number + at, raw) for at, raw in enumerate(raws))


def _cells(raw: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", raw.strip().removeprefix("|").removesuffix("|"))
    return [re.sub(r"<br ?/?>", "\n", cell.replace("\\|", "|")).strip() for cell in cells]


def _row(header: list[str], cells: list[str], number: int) -> Item:
    item = Item("", str(number))
    # A `|` inside a cell makes more cells than columns; the words are kept all the same.
    cells[len(header) - 1 :] = [" | ".join(cells[len(header) - 1 :])]
    for label, cell in zip(header, cells, strict=False):
        if bare(label) not in _INDEX_COLUMNS:
            item.add(label.strip("* "), _title(cell) if field_of(label) == "title" else cell)
    return item
