"""Changes a record's status and supersession in its own style. Every result is read back first."""

from __future__ import annotations

import re

from warmstart.base import frontmatter
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import BOM, newline_of, nfc, with_newlines
from warmstart.docs.adopted import meaning, reader, spelling
from warmstart.docs.adopted.essence import Edit, reading_of, splice, status_fields, tag_removals
from warmstart.docs.adopted.layout import Field, Layout, cells
from warmstart.docs.model import RETIRED, Doc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.docs.adopted.spelling import Neighbours

_DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
_FORMER = r"\s*[(（](?:was|이전|旧): (.*)[)）]$"


def restatus(
    path: str,
    text: str,
    status: str,
    *,
    successor: Doc | None = None,
    today: str,
    neighbours: Neighbours = (),
) -> str:
    """The record with a new status. What the old one said beyond its word is kept, as `(was: …)`."""
    layout = Layout(text)
    word = spelling.status_word(status, layout, neighbours)
    if status not in RETIRED:
        layout = Layout(_without_retirement(path, layout))
    elif successor and layout.of("superseded_by"):
        layout = Layout(_name_successor(path, layout, successor))
    # Where the record says elsewhere that a part survives, only "fully" outweighs it.
    for fully in (False, True):
        result = _set_status(path, layout, word, successor, today, fully)
        doc = reader.read(path, result)
        if doc and doc.status == status and (not successor or _cites(doc.superseded_by, successor)):
            return result
    raise UserError(say("adopted.cannot_write", path=path, status=word))


def _cites(refs: Sequence[str], doc: Doc) -> bool:
    return reader.overlap(refs, [nfc(doc.path), doc.id])


def _without_retirement(path: str, layout: Layout) -> str:
    """No successor, banner or title tag. The status itself, and a history, are left to `_set_status`."""
    kept = [*_own_fields(path, layout), *(_entries(path, layout) if _is_history(path, layout) else ())]
    doc = reader.read(path, layout.text)
    stale = [
        field
        for field in status_fields(layout)
        if field not in kept and field.form != "body" and reading_of(field, path).is_retired
        if field.key != "either" or (doc and doc.is_retired)
    ]
    cuts = [_removal(layout, field) for field in [*stale, *layout.of("retired")]]
    return splice(layout.text, [*cuts, *tag_removals(layout)])


def _removal(layout: Layout, field: Field) -> Edit:
    """A line that stood between blank lines takes one of them along."""
    newline, text = newline_of(layout.text), layout.text
    spaced = text.endswith(newline * 2, 0, field.first) and text.startswith(newline, field.last)
    if field.last == len(text) and text.endswith(newline * 2, 0, field.first):
        return field.first - len(newline), field.last, ""
    return field.first, field.last + len(newline) * spaced, ""


def _name_successor(path: str, layout: Layout, successor: Doc) -> str:
    field = layout.of("superseded_by")[0]
    return _add_reference(path, layout, field, successor, reading_of(field, path).superseded_by)


def _add_reference(path: str, layout: Layout, field: Field, doc: Doc, known: Sequence[str]) -> str:
    if _cites(known, doc):
        return layout.text
    if field.form == "matter" and layout.matter:
        items = [*(layout.matter.items(field.name) if known else ()), spelling.citation(path, layout, doc)]
        as_list = len(items) > 1 or isinstance(layout.matter.fields[field.name], list)
        return frontmatter.update(layout.text, {field.name: items if as_list else items[0]})
    link = spelling.link(path, layout, doc)
    return splice(layout.text, [_set_value(layout, field, f"{link}, {field.value}" if known else link)])


def _set_value(layout: Layout, field: Field, value: str) -> Edit:
    if field.value or field.form != "label":
        return field.start, field.end, value
    return field.start, field.end, value if layout.text[field.start - 1] == " " else f" {value}"


def _own_fields(path: str, layout: Layout) -> list[Field]:
    """The fields that hold the status: each label, and the first line under a heading that gives one."""
    fields = layout.of("status")
    lines = [field for field in fields if field.form == "section" and reading_of(field, path).status]
    labels = [field for field in fields if field.form not in ("section", "caption")]
    return [field for field in labels if field.value or not lines] + lines[:1]


def _is_history(path: str, layout: Layout) -> bool:
    entries = _entries(path, layout)
    return len(entries) > 1 or any(each.key == "history" or each.value[0] == "|" for each in entries)


def _entries(path: str, layout: Layout) -> list[Field]:
    """The dated lines of a status history."""
    lines = [field for field in layout.of("status") or layout.of("history") if field.form == "section"]
    lines = [field for field in lines if reading_of(field, path).status]
    return lines if all(re.search(_DATE, field.value) for field in lines) else []


def _set_status(path: str, layout: Layout, word: str, successor: Doc | None, today: str, fully: bool) -> str:
    phrases = spelling.phrases(word)
    worded = word
    if successor:
        worded = phrases["replaced"].format(word=word, link=spelling.link(path, layout, successor))
    if fully:
        word, worded = (phrases["fully"].format(status=each[0].lower() + each[1:]) for each in (word, worded))
    own = _own_fields(path, layout)
    edits = []
    if _is_history(path, layout):
        own = [field for field in own if field.form != "section"]
        edits.append(_history_entry(layout, _entries(path, layout), worded, today))
    changes: dict[str, frontmatter.Value | None] = {}
    for field in own:
        named = any(each.form == field.form for each in layout.of("superseded_by"))
        if field.form == "matter" and successor and not named and spelling.family(layout):
            changes["superseded-by"], named = spelling.citation(path, layout, successor), True
        value = _keeping(field.value, word if named else worded, today)
        if field.form == "matter":
            changes[field.name] = value
        else:
            edits.append(_set_value(layout, field, value))
    if not (edits or changes):
        if layout.status_sections:
            return _insert(layout, layout.status_sections[0].body, worded, paragraph=True)
        if layout.matter is None:
            return _below_title(layout, f"{phrases['status']}: {worded}")
        changes["status"] = worded
    text = splice(layout.text, edits)
    return frontmatter.update(text, changes) if changes else text


def _keeping(old: str, new: str, today: str) -> str:
    """`new`, followed by whatever `old` said beyond a status word and a successor."""
    former = re.search(_FORMER, old, re.DOTALL)
    said = old[: former.start()] if former else old
    bare = re.sub(r"\[[^\[\]]*\]\([^()]*\)|[^\w\s]|\bby\b|により置換|^[Ff]ully ", "", nfc(said)).strip()
    if re.search(_DATE, said):
        new += f" ({today})"
    if not bare or meaning.plain_status(bare):
        new = f"**{new}**" if said.startswith("**") and said.endswith("**") else new
        return new + (former[0] if former else "")
    if former and meaning.plain_status(re.sub(_DATE.replace("[-/.]", ""), "", bare)):
        return new + former[0]
    return f"{new} {spelling.phrases(new)['was'].format(old=old)}"


def _history_entry(layout: Layout, entries: list[Field], status: str, today: str) -> Edit:
    """A further line like the others, at the end where the newest is."""
    days = [found[0] for field in entries if (found := re.search(_DATE, field.value))]
    newest_first = days[0] > days[-1]
    model = entries[0 if newest_first else -1]
    if model.value.startswith("|"):
        row = [cell for _, cell in cells(0, model.value)]
        values = [
            today if re.search(_DATE, cell) else status if meaning.read(cell, "").status else ""
            for cell in row
        ]
        line = f"| {' | '.join(values)} |" if status in values else f"| {today} {status} |"
    else:
        line = f"{today}: {status}" if re.match(rf"\W*{_DATE}", model.value) else f"{status} ({today})"
    margin, newline = layout.text[model.first : model.start], newline_of(layout.text)
    gap = newline * (1 if margin or line[0] == "|" else 2)
    if newest_first:
        return model.first, model.first, margin + line + gap
    return model.end, model.end, gap + margin + line


def _insert(layout: Layout, at: int, line: str, *, paragraph: bool) -> str:
    """Add a line at the start of another, or at the end of the text."""
    before, after, newline = layout.text[:at], layout.text[at:], newline_of(layout.text)
    started = bool(before.strip(BOM))
    lead = "\n" * (started and not before.endswith(("\n", "\r")))
    lead += "\n" * (paragraph and started and not before.endswith(newline * 2))
    trail = "\n" * (1 + (paragraph and bool(after.partition(newline)[0].strip())))
    return before + with_newlines(lead + line + trail, newline) + after


def _below_title(layout: Layout, line: str) -> str:
    top = len(layout.text) - len(layout.matter.body if layout.matter else layout.text.removeprefix(BOM))
    return _insert(layout, layout.title.body if layout.title else top, line, paragraph=True)


def add_supersedes(path: str, text: str, old: Doc) -> str:
    """The record saying that it replaces `old`, next to its status and in the same form."""
    doc = reader.read(path, text)
    if doc and _cites(doc.supersedes, old):
        return text
    result = _with_supersedes(path, Layout(text), old)
    after = reader.read(path, result)
    if not (doc and after and after.status == doc.status and _cites(after.supersedes, old)):
        raise UserError(say("adopted.cannot_link", path=path, id=old.id))
    return result


def _with_supersedes(path: str, layout: Layout, old: Doc) -> str:
    for field in layout.of("supersedes"):
        reading = reading_of(field, path)
        if reading.supersedes or len(field.value) < 12:  # a list to extend, or a "none" to replace
            return _add_reference(path, layout, field, old, reading.supersedes)
    link, own = spelling.link(path, layout, old), _own_fields(path, layout)
    form = own[0].form if own else "matter" if layout.matter else ""
    if form == "matter" and layout.matter:
        key = "replaces" if spelling.family(layout) else "supersedes"
        if key not in layout.matter.fields:
            return frontmatter.update(layout.text, {key: spelling.citation(path, layout, old)})
    phrases = spelling.phrases(own[0].name or own[0].value if own else layout.text[:200])
    if form in ("label", "row") and (result := _sibling(layout, own[0], phrases["supersedes"], link)):
        return result
    line = phrases["replaces"].format(link=link)
    if form == "section":
        last = [field for field in layout.of("status") if field.form == "section"][-1]
        return _insert(layout, last.last, line, paragraph=True)
    return _below_title(layout, line)


def _sibling(layout: Layout, field: Field, name: str, value: str) -> str | None:
    """The text with another label or row below `field`, in its markup. None if it shares its line."""
    text = layout.text
    before, after = text[field.first : field.start], text[field.end : field.last].rstrip("\r\n")
    if "#" in before or (field.first, field.last) != layout.line_span(field.start, field.end):
        return None
    line = before.replace(field.name, name, 1) + value + (f" {after.strip()}" if "|" in after else after)
    listed = before.lstrip().startswith(("- ", "* ", "+ ", ">", "|"))
    spaced = not listed and text[field.last : field.last + 1] in ("\n", "\r", "")
    return _insert(layout, field.last, line, paragraph=spaced)


def remove_supersedes(path: str, text: str, old: Doc) -> str:
    """The record without the line or list item that says it replaces `old`. Prose is left as it is."""
    layout = Layout(text)
    for field in status_fields(layout):
        reading = reading_of(field, path)
        if not _cites(reading.supersedes, old) or reading.status:
            continue
        if len(reading.supersedes) == 1:
            return splice(text, [_removal(layout, field)])
        if field.form == "matter" and layout.matter:
            items = layout.matter.items(field.name)
            kept = [
                item for item in items if not _cites(meaning.read(f"replaces {item}", path).supersedes, old)
            ]
            return frontmatter.update(text, {field.name: kept})
        value = field.value.replace(f"{spelling.link(path, layout, old)}, ", "")
        return splice(text, [_set_value(layout, field, value)])
    return text
