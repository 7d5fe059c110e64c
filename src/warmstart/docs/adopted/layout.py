"""Where a record states its title, status, date and supersession, whatever its style."""

from __future__ import annotations

import re
from bisect import bisect_left

from warmstart.base import frontmatter, outline
from warmstart.base.errors import Unreadable
from warmstart.base.text import BOM
from warmstart.docs.adopted import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Line = tuple[int, str]  # its offset, and its text with the line end

LINKING = ("superseded_by", "partly_by", "supersedes", "either")
_KEYS = ("status", "date", "retired", "related", "title", *LINKING)
_MARGIN = " \t>-*+#"
_HEAD_LINES = 80  # how far below the title a label, table or banner is looked for
_SECTION_CHARACTERS = 40_000
_HEADINGS = 500
_WRAPPED = 50  # a shorter line was ended on purpose
_FENCED_HEADER = r"```[a-z ]*\r?\n *([A-Z]{2,5}): "  # a block of labels that opens with `BIP: 385`
_NEXT_LABEL = r"\s(?:[|·•]\s|\*\*(?=[^*:]{1,30}(?::\*\*|\*\*:)))|<br ?/?>"


class Field:
    """One statement. Its value is `text[start:end]`, and `text[first:last]` goes when it is taken out.

    `form` is where it stands: matter, label, row (of a key and value table), cell (under a column's
    name), caption (with its value below), section, banner or body. `name` is its label as written.
    """

    __slots__ = ("end", "first", "form", "key", "last", "name", "start", "value")

    def __init__(self, key: str, form: str, name: str, value: str, start: int, cut: tuple[int, int]) -> None:
        self.key = key
        self.form = form
        self.name = name
        self.value = value.strip()
        self.start = start + len(value) - len(value.lstrip())
        self.end = self.start + len(self.value)
        self.first, self.last = cut


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.fields: list[Field] = []
        self.status_sections: list[outline.Heading] = []
        try:
            self.matter = frontmatter.parse(text)
        except Unreadable:
            self.matter = None  # its lines are then read as labels
        self._prose = outline.Prose(text)
        # To Markdown, a block of labels with `---` below it is one heading.
        self.headings = [
            each
            for each in self._prose.headings()
            if ":" not in each.title or text.count("\n", each.start, each.body - 1) < 2
        ]
        self.title = self._title()
        if self.matter:
            self._read_matter(self.matter)
        rest = [each for each in self.headings[:_HEADINGS] if each is not self.title]
        self.head_end = rest[0].start if rest else len(text)
        self._read_head(self._head_lines(), banners=True)
        self._read_sections(rest)
        self._keys = {field.key for field in self.fields}

    def of(self, *keys: str) -> list[Field]:
        if self._keys.isdisjoint(keys):
            return []
        return [field for field in self.fields if field.key in keys]

    def _title(self) -> outline.Heading | None:
        first = self.headings[0] if self.headings else None
        if first is None or words.label(first.title.partition(":")[0]) not in ("", "title", "decision"):
            return None
        titled = first.level > 1 and self.matter is not None and "title" in self.matter.fields
        section = words.label(first.title) or (titled and not any(map(str.isdigit, first.title[:12])))
        return None if section else first

    def _head_lines(self) -> list[Line]:
        """Front matter that could not be read, and a fenced block of labels, count as labels."""
        head = opened = self.text[: min(self.head_end, _SECTION_CHARACTERS)]
        if self.matter is None and head.lstrip(BOM).startswith("---"):
            opened = head.replace("---", "   ", 1)
        fenced = "```" in opened[:300] and re.search(_FENCED_HEADER, opened[:300])
        if fenced and words.among("series", fenced[1].lower()):
            opened = opened.replace("```", "   ", 2)
        if opened is head:
            return self._lines(0, self.head_end)
        return [(at, line) for _, at, line in outline.prose_lines(opened)][:_HEAD_LINES]

    def _lines(self, start: int, end: int) -> list[Line]:
        """The first lines of a section."""
        lines = self._between(start, end, _HEAD_LINES)
        limit = start + _SECTION_CHARACTERS
        return lines if end <= limit else [(at, line[: limit - at]) for at, line in lines if at < limit]

    def _between(self, start: int, end: int, limit: int | None = None) -> list[Line]:
        lines, starts, rows = self._prose.lines, self._prose.starts, self._prose.rows
        first, last = (
            bisect_left(rows, bisect_left(starts, start)),
            bisect_left(rows, bisect_left(starts, end)),
        )
        return [(starts[row], lines[row]) for row in rows[first:last][:limit]]

    def _read_matter(self, matter: frontmatter.FrontMatter) -> None:
        offsets = self._prose.starts
        for name, (first, last) in matter.spans.items():
            if (key := words.label(name)) in _KEYS:
                cut = offsets[first], offsets[last]
                self.fields.append(Field(key, "matter", name, matter.text(name), cut[0], cut))

    def _read_sections(self, headings: list[outline.Heading]) -> None:
        outer = ""  # what the last second-level heading names
        nested: list[tuple[outline.Heading, int]] = []
        for index, heading in enumerate(headings):
            key = words.label(heading.title)
            if heading.level < 3:
                outer = (key or "other") if heading.level == 2 else ""
            end = headings[index + 1].start if index + 1 < len(headings) else len(self.text)
            if key in ("status", "history"):
                # Under "Option B" a status is that option's.
                if heading.level < 3 or outer in ("", "metadata"):
                    self.status_sections += [heading] * (key == "status")
                    self._read_status_section(key, heading, end)
                elif (key, heading.level) == ("status", 3) and outer in ("section", "decision"):
                    nested.append((heading, end))
            elif key == "metadata":
                self._read_head(self._lines(heading.body, end), banners=False)
            elif key in ("date", *LINKING):
                for at, value in _paragraphs(self._lines(heading.body, end))[:5]:
                    self.fields.append(self._whole(key, "section", at, value))
            elif ":" in heading.title and heading.level < 4 and (heading.level < 3 or index < 2):
                self.fields += self._labels(heading.start, self.text[heading.start : heading.body].rstrip())
            elif index == 0 and not key:  # `## Deprecated`
                start = self.text.find(heading.title, heading.start, heading.body)
                if start >= 0 and words.squeeze(heading.title).strip("⚠️") in words.table("phrases"):
                    self.fields.append(self._whole("banner", "banner", start, heading.title))
        # `### Status` under "Summary" or "Decision".
        if len(nested) == 1 and all(field.key != "status" for field in self.fields):
            self.status_sections.append(nested[0][0])
            self._read_status_section("status", *nested[0])

    def _read_status_section(self, key: str, heading: outline.Heading, end: int) -> None:
        lines = self._lines(heading.body, end)
        known = len(self.fields)
        paragraphs = self._read_head(lines, banners=False)
        if labels := self.fields[known:]:
            if any(field.form in ("row", "cell") for field in labels):
                paragraphs = _paragraphs([line for line in lines if not line[1].lstrip().startswith("|")])
            taken = {field.first for field in labels}
            paragraphs = [(at, value) for at, value in paragraphs if at not in taken]
        for at, value in paragraphs:
            self.fields.append(self._whole(key, "section", at, value))

    def _read_head(self, lines: list[Line], banners: bool) -> list[Line]:
        """Returns the paragraphs that it read."""
        if rows := [line for line in lines if "|" in line[1]]:
            self._read_tables(rows)
        paragraphs = _paragraphs(lines)
        empty: Field | None = None  # a label whose value is the list or the line below it
        for at, value in paragraphs:
            if value.lstrip().startswith("|") or (self.title and self.title.start <= at < self.title.body):
                continue
            labels = self._labels(at, value)
            if empty and not labels and self._answers(empty, value):
                self.fields.append(self._whole(empty.key, "section", at, value))
                empty = None if empty.key == "status" else empty
            elif labels:
                self.fields += labels
                empty = None if labels[-1].value else labels[-1]
            else:
                empty = None
                if banners:
                    self.fields.append(self._whole("banner", "banner", at, value))
        return paragraphs

    def _answers(self, label: Field, line: str) -> bool:
        margin = _margin(self.text[label.first : label.start])
        return _margin(line) > margin or (label.key == "status" and not margin and len(line) < 200)

    def _whole(self, key: str, form: str, at: int, line: str) -> Field:
        margin = _margin(line)
        return Field(key, form, "", line[margin:], at + margin, self.line_span(at, at + len(line)))

    def line_span(self, start: int, end: int) -> tuple[int, int]:
        """The whole lines that hold `text[start:end]`."""
        first = max(self.text.rfind("\n", 0, start) + 1, self.text.startswith(BOM))
        return first, self.text.find("\n", end) + 1 or len(self.text)

    def _labels(self, at: int, line: str) -> list[Field]:
        """`- **Status:** Accepted`, also where one line holds several."""
        if "**" in line[:8] and (bold := self._bold_label(at, line)):
            return bold
        if ":" not in line and "：" not in line:
            return []
        several = line.count(":") > 1 and any(mark in line for mark in ("| ", "· ", "• ", " **", "<br"))
        cuts = _later_labels(line) if several else []
        found = []
        for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True):
            name, skip = _label_end(line[start:end])
            if (key := words.label(name.removeprefix("<br>"))) in _KEYS:
                value = line[start + skip : end].rstrip().removesuffix("\\")
                if value.endswith("**") and value.count("**") % 2:  # `**Status: Accepted**`
                    value = value[:-2]
                cut = (at + start, at + end) if cuts else self.line_span(at, at + end)
                found.append(Field(key, "label", name, value, at + start + skip, cut))
        return found

    def _bold_label(self, at: int, line: str) -> list[Field]:
        """`**Status** Accepted`, or `**Status**` as a caption above its value."""
        name, closed, value = line.partition("**")[2].partition("**")
        if not closed or words.label(name) != "status" or {":", "："} & set(name + value.lstrip()[:1]):
            return []
        value, cut = value.lstrip(" -–—"), self.line_span(at, at + len(line))
        return [
            Field("status", "label" if value else "caption", name, value, at + len(line) - len(value), cut)
        ]

    def _read_tables(self, rows: list[Line]) -> None:
        tables: list[list[Line]] = []
        for at, line in rows:
            if not tables or tables[-1][-1][0] + len(tables[-1][-1][1]) != at:
                tables.append([])
            tables[-1].append((at, line))
        for table in tables:
            if len(table) > 1 and not table[1][1].strip("|-: \t\r\n"):
                self._read_table([cells(*row) for row in (table[0], *table[2:])])
            elif table[0][1].startswith("|"):
                self._read_table([cells(*row) for row in table if row[1].count("|") < 4])

    def _read_table(self, rows: list[list[Line]]) -> None:
        keys = ["" if re.search(r"\d", name) else words.label(name) for _, name in rows[0]] if rows else []
        if "option" in keys and "status" in keys:
            return
        if len(keys) > 2 or (len(keys) == 2 and all(keys)):
            for key, (at, value) in zip(keys, rows[1] if len(rows) == 2 else (), strict=False):
                if key in _KEYS:
                    self.fields.append(Field(key, "cell", "", value, at, (at, at + len(value))))
            return
        for row in rows:
            if len(row) == 2 and (key := words.label(row[0][1])) in _KEYS:
                (_, name), (at, value) = row
                self.fields.append(Field(key, "row", name.strip(" *_:"), value, at, self.line_span(at, at)))

    def body_fields(self, needles: tuple[str, ...]) -> Iterator[Field]:
        """The paragraphs below the head that hold one of these strings."""
        last = max([self.text.rfind(needle, self.head_end) for needle in needles])
        if last < 0:
            return
        known = {field.first for field in self.fields}
        blank_line = self.text.find("\n\n", last)
        lines = self._between(self.head_end, len(self.text) if blank_line < 0 else blank_line)
        for at, value in _paragraphs(lines):
            if at not in known and any(needle in value for needle in needles):
                yield from self._labels(at, value[:3000])[:1] or [self._whole("body", "body", at, value)]


def cells(at: int, row: str) -> list[Line]:
    """Each cell of a table's row, with its offset."""
    found = []
    for cell in row.rstrip().split("|"):
        found.append((at, cell))
        at += len(cell) + 1
    return found[not found[0][1].strip() : len(found) - (not found[-1][1])]


def _margin(line: str) -> int:
    """The length of a line's bullet, quote mark or heading mark."""
    length = len(line) - len(line.lstrip(_MARGIN))
    return max(line.rfind(" ", 0, length), line.rfind(">", 0, length)) + 1


def _later_labels(line: str) -> list[int]:
    cuts = [found.start() for found in re.finditer(_NEXT_LABEL, line)]
    return [cut for cut in cuts if cut > _margin(line) and _label_end(line[cut : cut + 60])[1]]


def _label_end(text: str) -> tuple[str, int]:
    """The label that `text` starts with, and where its value begins (0 if it has none)."""
    colon = text[:60].replace("：", ":").find(":", 1)
    name = text[:colon]
    if colon < 0 or "](" in name or text.startswith("//", colon + 1):
        return "", 0
    after = text[colon + 1 : colon + 3]
    closing = after if after in ("**", "__") else after[0] if after.startswith(("*", "_")) else ""
    opened = closing and name[_margin(name) :].count(closing) % 2
    return name.strip(_MARGIN + "_|·•:"), colon + 1 + (len(closing) if opened else 0)


def _paragraphs(lines: list[Line]) -> list[Line]:
    """Each line with those that merely wrap it, as the text has them but for the last line end."""
    found: list[tuple[int, list[str]]] = []
    end = -1
    for at, line in lines:
        if line.strip(" \t\r\n>-=_*"):
            if at == end and _wraps(found[-1][1][-1], line):
                found[-1][1].append(line)
            else:
                found.append((at, [line]))
            end = at + len(line)
    return [(start, "".join(parts).rstrip()) for start, parts in found]


def _wraps(previous: str, line: str) -> bool:
    content, above = line.lstrip(" \t>"), previous.rstrip()
    if not content.strip() or content.startswith(("|", "#")) or above.endswith("|") or above[:1] == "#":
        return False
    if content.startswith(("- ", "* ", "+ ")):
        return False
    name, labelled = _label_end(content)
    if labelled and len(name) < 30 and (words.label(name) or not content[0].islower()):
        return False
    unfinished = above.lower().rstrip("*_").endswith((" by", ":", ",", " and", " partially", " partly"))
    closed = above.endswith((")", "**")) and not content[0].islower()
    return unfinished or line[0] == " " or (len(above.encode()) > _WRAPPED and not closed)
