"""A record without what may change after it is decided: its status, its dates and its supersession."""

from __future__ import annotations

from warmstart.base.text import BOM, lines_of
from warmstart.docs.adopted import meaning, naming, reader
from warmstart.docs.adopted.layout import LINKING, Field, Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

Edit = tuple[int, int, str]  # replace `text[start:end]`


def without_status(text: str) -> str:
    """What the append-only guard compares. Blank lines go too, since a status line brings its own."""
    layout = Layout(text)
    fields = [*layout.of("date", "retired"), *status_fields(layout)]
    kept = splice(text, [*((field.first, field.last, "") for field in fields), *tag_removals(layout)])
    lines = (line.rstrip() for line in lines_of(kept.removeprefix(BOM)))
    return "".join(f"{line}\n" for line in lines if line.strip(" >:"))


def status_fields(layout: Layout) -> list[Field]:
    """Every statement of status or supersession. Other prose under a Status heading is not one."""
    body = [field for field in layout.body_fields(reader.SUPERSESSION) if reader.is_supersession(field)]
    return [
        field
        for field in [*layout.of("status", "history", "banner", *LINKING), *body]
        if field.form in ("matter", "label", "row", "cell") or reading_of(field, "").says_something
    ]


def reading_of(field: Field, path: str) -> meaning.Reading:
    if field.form in ("banner", "body"):
        return reader.notice(field.value, path)
    return meaning.read(reader.statement(field), path)


def tag_removals(layout: Layout) -> list[Edit]:
    """The edits that take a tag such as `[superseded]` out of the title."""
    written = naming.written_title(layout)
    tag = reader.status_tag(naming.title_parts(written, naming.Name(""))[1])[0]
    spans = [(field.first, field.last) for field in layout.of("title")]
    spans += [(layout.title.start, layout.title.body)] if layout.title else []
    edits = []
    for start, end in spans if tag else ():
        forms = (f"[{tag}] ", f" [{tag}]", f"({tag}) ", f" ({tag})", f"（{tag}）", f"【{tag}】", f"{tag}: ")
        found = [
            (at, at + len(form), "") for form in forms if (at := layout.text.find(form, start, end)) >= 0
        ]
        edits += found[:1]
    return edits


def splice(text: str, edits: Iterable[Edit]) -> str:
    parts, position = [], 0
    for start, end, new in sorted(edits):
        parts += [text[position:start], new]
        position = max(position, end)
    return "".join([*parts, text[position:]])
