"""A new record that looks like its neighbours, and a record under a new number."""

from __future__ import annotations

import re

from warmstart.base import frontmatter, outline
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import BOM, fold, lines_of, newline_of, one_line, slug, with_newlines
from warmstart.docs.adopted import naming, reader, spelling, words, writer
from warmstart.docs.adopted.essence import Edit, splice
from warmstart.docs.adopted.layout import Field, Layout, cells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.docs.adopted.spelling import Neighbours
    from warmstart.docs.model import Doc

_RECENT = 30  # the newest records show the folder's present style
_ID_KEYS = ("id", "number", "kep_number", "adr_number", "adr_id")


def compose(
    folder: str,
    neighbours: Neighbours,
    *,
    title: str,
    status: str,
    body: str = "",
    supersedes: Doc | None = None,
    today: str,
    number: int | None = None,
) -> tuple[str, str]:
    """The path and text of the folder's next record. With no neighbour it is in adr-tools' style."""
    title = one_line(title)
    records = _records(neighbours) or [(f"{folder}/0000-first.md", _first_record(title))]
    layouts = [Layout(with_newlines(text.removeprefix(BOM), "\n")) for _, text in records[-_RECENT:]]
    forms = [_form(layout) for layout in layouts]
    usual = max(reversed(forms), key=forms.count)
    index = max(index for index, form in enumerate(forms) if form == usual)
    (model_path, model_text), model = records[-_RECENT:][index], layouts[index]
    name = naming.Name(model_path)
    numbers = [each.number for each in map(naming.Name, (path for path, _ in neighbours)) if not each.dated]
    number = _next_number(numbers) if number is None else number
    path = _free_path(folder, name, _stem(name, number, title, today), neighbours)
    word = spelling.status_word(status, model, records)
    text = _matter(model, layouts, name, number, title, word, today) + _head(
        model, name, number, title, word, today
    )
    text += _sections(model, layouts, with_newlines(body, "\n").strip(), word, today)
    doc = reader.read(path, text)
    if doc and doc.status is None:  # the folder states none
        text = writer.restatus(path, text, status, today=today)
    if supersedes:
        text = writer.add_supersedes(path, text, supersedes)
    doc = reader.read(path, text)
    if doc is None or doc.status != status:
        raise UserError(say("adopted.cannot_compose", folder=folder, title=title))
    return path, with_newlines(text, newline_of(model_text))


def _records(neighbours: Neighbours) -> list[tuple[str, str]]:
    """Oldest first. A stray unnumbered page is no model where most are numbered."""
    named = [(naming.Name(path), path, text) for path, text in neighbours]
    named = [
        (name, path, text)
        for name, path, text in named
        if not (name.describes_folder or name.is_template(has_status=False))
        and (not name.may_be_category or reader.read(path, text))
    ]
    numbered = [each for each in named if each[0].number]
    chosen = numbered if len(numbered) * 2 >= len(named) else named
    chosen.sort(key=lambda each: (each[0].stem if each[0].dated else each[0].number.zfill(12), each[1]))
    return [(path, text) for _, path, text in chosen]


def _first_record(title: str) -> str:
    phrases = spelling.phrases(title)
    word = words.data("spelling")["words"][spelling.language_of(title)]["current"]
    sections = "".join(f"\n## {section}\n" for section in phrases["sections"])
    return f"# 0. First\n\n{phrases['date']}: 2000-01-01\n\n## {phrases['status']}\n\n{word}\n{sections}"


def _form(layout: Layout) -> str:
    forms = dict.fromkeys(field.form for field in layout.of("status"))
    return f"{'+'.join(forms)} {layout.title is None} {layout.matter is None}"


def _next_number(numbers: list[str]) -> int:
    taken = (int(number.rstrip("abcdefghijklmnopqrstuvwxyz")) for number in numbers if number)
    return max((number for number in taken if number not in (999, 9999)), default=0) + 1


def _padded(number: int, like: str) -> str:
    return str(number).zfill(sum(map(str.isdigit, like)) if like.startswith("0") else 0)


def _stem(model: naming.Name, number: int, title: str, today: str) -> str:
    separator = model.rest[:1] if model.rest[:1] == "_" else "-"
    words_part = slug(title).replace("-", "_" if "_" in model.rest[1:] and "-" not in model.rest else "-")
    if model.dated:
        day = today if len(model.number) == 4 else today.replace("-", "")
        return model.prefix + day + separator + words_part
    if not model.number:
        return words_part
    return model.prefix + _padded(number, model.number) + (separator + words_part if model.rest else "")


def _free_path(folder: str, model: naming.Name, stem: str, neighbours: Neighbours) -> str:
    ending = f"/{model.file}" if model.nested else model.file[len(model.stem) :]
    taken = {fold(path) for path, _ in neighbours}
    path, copy = f"{folder}/{stem}{ending}", 1
    while fold(path) in taken:
        copy += 1
        path = f"{folder}/{stem}-{copy}{ending}"
    return path


def _renumbered(text: str, old: str, number: int) -> str:
    """`text` with its first mention of the old number replaced, padded alike."""
    pattern = rf"(?<!\d)0*{old.lstrip('0') or '0'}(?!\d)"
    return re.sub(pattern, lambda found: _padded(number, found[0]), text, count=1) if old else text


def _retitled(written: str, model: naming.Name, number: int, title: str) -> str:
    prefix = naming.title_parts(written, model)[0]
    old = naming.split_number(prefix)[1]
    return title if model.dated and old else _renumbered(prefix, old, number) + title


def _is_id_key(key: str) -> bool:
    return key in _ID_KEYS or words.among("series", key)


def _matter(
    model: Layout, layouts: list[Layout], name: naming.Name, number: int, title: str, word: str, today: str
) -> str:
    """The model's front matter, keeping what we can fill and what every record has alike."""
    if model.matter is None:
        return ""
    fills = {
        "status": word,
        "date": today,
        "title": _retitled(model.matter.text("title"), name, number, title),
    }
    changes: dict[str, frontmatter.Value | None] = {}
    numbers = {}
    for key, value in model.matter.fields.items():
        shared = len(layouts) > 2 and all(
            each.matter and each.matter.fields.get(key) == value for each in layouts
        )
        if words.label(key) in fills:
            changes[key] = fills[words.label(key)]
        elif _is_id_key(key) and name.number and not name.dated and isinstance(value, str):
            numbers[model.matter.spans[key][0]] = name.number
        elif not shared:
            changes[key] = None
    lines = lines_of(model.text)[: model.matter.body_line - 1]
    # Line by line, because an update would quote a bare number.
    block = "".join(_renumbered(line, numbers.get(index, ""), number) for index, line in enumerate(lines))
    lines = lines_of(frontmatter.update(block.rstrip("\n") + "\n", changes))
    return "".join(line for line in lines if line[0] != "#") + "\n"


def _head(model: Layout, name: naming.Name, number: int, title: str, word: str, today: str) -> str:
    heading = ""
    if model.title:
        heading = f"{'#' * model.title.level} {_retitled(model.title.title, name, number, title)}\n\n"
    elif not (model.matter and model.of("title")):
        heading = f"# {title}\n\n"
    return heading + _labels(model, 0, model.head_end, {"status": word, "date": today, "title": title})


def _labels(model: Layout, start: int, end: int, fills: dict[str, str]) -> str:
    """The model's labels or table in this range, with our values. Those we cannot fill are left out."""
    fields = [
        field
        for field in model.of(*fills)
        if start <= field.start < end and field.form in ("label", "row", "cell")
    ]
    firsts = sorted({field.key: field for field in reversed(fields)}.values(), key=lambda field: field.start)
    if not firsts:
        return ""
    lines = [_table_head(model, firsts[0])] if firsts[0].form != "label" else []
    if firsts[0].form == "cell":
        first, last = model.line_span(firsts[0].start, firsts[0].end)
        row = [
            next((fills[field.key] for field in firsts if at <= field.start <= at + len(cell)), "")
            for at, cell in cells(first, model.text[first:last])
        ]
        lines.append(f"| {' | '.join(row)} |\n")
        return "".join(lines) + "\n"
    for field in firsts:
        before, after = model.text[field.first : field.start], model.text[field.end : field.last].rstrip("\n")
        if field.form == "row":
            lines.append(f"{before}{fills[field.key].ljust(min(len(field.value), 40))}{after}\n")
        else:  # one of several on a line gets a line of its own
            lines.append(f"{before.lstrip(' |·•').removeprefix('<br>')}{fills[field.key]}{after}\n")
    return "".join(lines) + "\n"


def _table_head(model: Layout, field: Field) -> str:
    """The heading row and the rule of the table that holds `field`, unless the field is that row."""
    start = model.text.rfind("\n\n", 0, field.start) + 1
    rows = [
        line
        for line in lines_of(model.text[start : model.line_span(field.start, field.end)[0]])
        if "|" in line
    ]
    return "".join(rows[:2]) if len(rows) > 1 else "| | |\n|---|---|\n"


def _sections(model: Layout, layouts: list[Layout], body: str, word: str, today: str) -> str:
    """The headings that most records share, with `body` under the decision unless it brings its own."""
    fills = {"status": word, "date": today}
    parts = []
    for heading in model.headings:
        key = words.label(heading.title)
        if heading is not model.title and (labels := _labels(model, heading.start, heading.body, fills)):
            parts.append(labels)
        elif key in ("metadata", "date") or heading in model.status_sections[:1]:
            content = _labels(model, heading.body, heading.end, fills) or f"{fills.get(key, '')}\n\n"
            parts.append(f"{'#' * heading.level} {heading.title}\n\n{content}")
    own = outline.headings(body)
    if own and own[0].start == 0:
        return "".join(parts) + body + "\n"
    usual = [] if own else _usual_headings(layouts)
    usual = usual or [f"## {spelling.phrases(word + body)['decision']}"]
    target = next((line for line in usual if words.label(line) == "decision"), usual[0])
    parts += [f"{line}\n\n{body}\n\n" if body and line == target else f"{line}\n\n" for line in usual]
    return "".join(parts).rstrip("\n") + "\n"


def _usual_headings(layouts: list[Layout]) -> list[str]:
    """The body's headings that at least half of the records have, in their usual order."""
    places: dict[str, list[float]] = {}
    for layout in layouts:
        main = [each for each in layout.headings if each is not layout.title and each.level < 3]
        lines = {f"{'#' * each.level} {each.title}": index for index, each in enumerate(main)}
        for line, index in lines.items():
            if words.label(line.partition(":")[0]) in ("", "section", "decision", "related"):
                places.setdefault(line, []).append(index / len(main))
    usual = [line for line, found in places.items() if len(found) * 2 >= len(layouts)]
    return sorted(usual, key=lambda line: sum(places[line]) / len(places[line]))


def renumber(path: str, text: str, number: int) -> tuple[str, str]:
    """The record's path and text under another number: its file name, its title and its id field."""
    name, layout = naming.Name(path), Layout(text)
    if name.dated or not name.number:
        raise UserError(say("adopted.no_number", path=path))
    titled = bool(naming.title_parts(naming.written_title(layout), name)[0])
    spans = [(field.first, field.last) for field in layout.of("title") if titled]
    if layout.title and naming.title_parts(layout.title.title, name)[0]:
        spans.append((layout.title.start, layout.title.body))
    edits: list[Edit] = [(a, b, _renumbered(text[a:b], name.number, number)) for a, b in spans]
    lines = lines_of(splice(text, edits))
    for key, (first, _) in layout.matter.spans.items() if layout.matter else ():
        if _is_id_key(key):
            lines[first] = _renumbered(lines[first], name.number, number)
    parts = path.split("/")
    parts[-1 - name.nested] = _renumbered(parts[-1 - name.nested], name.number, number)
    return "/".join(parts), "".join(lines)
