"""Reads a record in its folder's own format, weighing everything that it says about itself."""

from __future__ import annotations

from itertools import islice

from warmstart.base.dates import iso_date
from warmstart.base.text import nfc, one_line
from warmstart.docs.adopted import citing, meaning, naming, words
from warmstart.docs.adopted.layout import Layout
from warmstart.docs.adopted.meaning import PARTLY, UNCLEAR, Reading
from warmstart.docs.model import Doc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.docs.adopted.layout import Field

_VERBS = {"superseded_by": "superseded by ", "partly_by": "partly superseded by ", "either": "superseded by "}
SUPERSESSION = ("upersede", "upercede", "UPERSEDE")
_SUCCESSION = (*SUPERSESSION, "eplaced by", "in favo", "eprecated by", "대체", "置換", "置き換え")
_BODY_PARAGRAPHS = 20


def read(path: str, text: str) -> Doc | None:
    """None for a README, an index or a template."""
    doc = _read(path, text)
    if doc and (doc.is_retired or doc.note) and (inline := citing.with_inline_links(text)) != text:
        return _read(path, inline)
    return doc


def _read(path: str, text: str) -> Doc | None:
    name = naming.Name(path)
    if name.describes_folder:
        return None
    layout = Layout(text)
    written = naming.written_title(layout)
    tag, title = status_tag(naming.title_parts(written, name)[1])
    doc = Doc(path=path, id=naming.identifier(name, layout, written), title=one_line(title.strip("*~")))
    stated = _stated(doc, layout)
    if name.is_template(has_status=bool(doc.status)) or (name.may_be_category and not doc.status):
        return None
    _apply_fields(doc, layout, name, stated)
    notices = [_banner(doc, layout, field) for field in layout.of("banner")]
    if words.among("status_folders", name.folder):
        notices.append(meaning.read(name.folder, path))
    _apply_notices(doc, [meaning.read(tag, path), *notices] if tag else notices, stated)
    _apply_body(doc, layout)
    if doc.is_retired and stated.points and not doc.superseded_by:
        doc.superseded_by = [ref for ref in stated.mentions if "://" not in ref][:1]
    if doc.status == "superseded" and not doc.superseded_by:
        doc.superseded_by = [*stated.mentions, *(ref for each in notices for ref in each.mentions)][:1]
    if doc.is_retired and not doc.superseded_by:
        doc.superseded_by = citing.named(map(statement, layout.of("superseded_by", "status")))
    if doc.supersedes or doc.superseded_by:
        doc.supersedes = _distinct(doc.supersedes, path)
        doc.superseded_by = _distinct(doc.superseded_by, path)
    doc.updated = max(_dates(layout.of("date")), default="") or (name.dated and iso_date(name.stem)) or ""
    if doc.is_retired:
        dates = [*_dates(layout.of("retired")), *(iso_date(each.date) for each in (stated, *notices))]
        doc.retired = next(filter(None, dates), "")
        doc.raw_status = ""  # it often goes on to describe the dead design
    return doc


def statement(field: Field) -> str:
    """A field as a sentence on one line, so that one reader serves for every form."""
    return _VERBS.get(field.key, "supersedes " if field.key == "supersedes" else "") + _unwrapped(field.value)


def _unwrapped(text: str) -> str:
    return " ".join([line.strip().lstrip(">") for line in text.splitlines()])


def notice(text: str, path: str, *, remark: bool = True) -> Reading:
    """What a banner says. It must say it outright: "Deprecated APIs are listed below" is no status."""
    text = _unwrapped(text)
    head, _, rest = text.replace("：", ":").lstrip(":").partition(":")
    reading = meaning.read(text, path, remark=remark)
    if reading.is_retired and not reading.definite:
        # "Deprecated: this design…" is about the record; "Deprecated: foo() has gone" is not.
        about_itself = reading.mentions or words.squeeze(rest).startswith(("this", "이", "본", "この", "本"))
        reading.definite = bool(about_itself) and meaning.read(head, path).definite
    if not reading.note and not (reading.definite and (reading.is_retired or len(text) < 30 or "![" in text)):
        reading.status = None
    return reading


def _banner(doc: Doc, layout: Layout, field: Field) -> Reading:
    """A paragraph below the title. One that is not set off and cites nothing may be the decision itself."""
    reading = notice(field.value, doc.path, remark=bool(doc.status))
    if reading.lingers:
        from warmstart.docs.adopted.doubts import is_refusal

        noted = words.table("phrases").get(words.squeeze(field.value[:30].partition(":")[0])) == "filler"
        if noted or reading.mentions or layout.text[field.first] in ">:":
            reading.survives |= not is_refusal(doc.raw_status)
    return reading


def status_tag(title: str) -> tuple[str, str]:
    """`[superseded] Use queues` as its tag and the rest."""
    for opener, closer in ("[]", "()", "（）", "【】"):
        if closer not in title:
            continue
        before, _, inside = title.partition(opener)
        tag, closed, after = inside.rpartition(closer) if before else inside.partition(closer)
        if closed and not (before and after) and meaning.plain_status(tag.partition(" by ")[0]):
            return tag, (before + after).strip(" :-–—")
    tag, colon, rest = title.partition(":")
    return (tag, rest.strip()) if colon and tag.isupper() and meaning.plain_status(tag) else ("", title)


def _stated(doc: Doc, layout: Layout) -> Reading:
    """The status proper. A record that gives it twice is retired only if both agree."""
    fields = layout.of("status") or layout.of("history")
    texts, section = [], []
    for field in fields:
        if field.form == "section":
            section.append(statement(field))
        elif field.value:
            texts.append(statement(field))
    if whole := "\n".join(section):
        in_section = layout.status_sections and fields[0].start > layout.status_sections[0].start
        texts = ["\n".join([*texts, whole])] if in_section else [*texts, whole]
    readings = [meaning.read(text, doc.path) for text in texts[:_BODY_PARAGRAPHS]]
    doc.raw_status = nfc(one_line(texts[0].partition("\n")[0], 120)) if texts else ""
    doc.supersedes = [ref for each in readings for ref in each.supersedes]
    known = [each for each in readings if each.status]
    live = [each for each in known if not each.is_retired]
    chosen = (live or known or readings or [Reading()])[0]
    doc.status, doc.superseded_by = chosen.status, [ref for each in known for ref in each.superseded_by]
    doc.note = next((each.note for each in known if each.note), "")
    if texts and (not known or 0 < len(live) < len(known)):
        doc.note = doc.note or ("" if doc.supersedes and not known else UNCLEAR)
    if doc.is_retired and len(layout.status_sections) > 1 and not chosen.fully:
        doc.status, doc.note = None, UNCLEAR  # several decisions share the file
    return chosen


def _apply_fields(doc: Doc, layout: Layout, name: naming.Name, stated: Reading) -> None:
    doubts = []
    for field in layout.of("supersedes", "related", *_VERBS):
        if not field.value:
            continue
        reading = meaning.read(statement(field), doc.path)
        refs = reading.superseded_by
        doc.supersedes = [*doc.supersedes, *reading.supersedes]
        if field.key == "either":  # `대체:` is used in both directions; the numbers tell which
            older = [ref for ref in refs if _is_older(ref, name, doc)]
            doc.supersedes = [*doc.supersedes, *(() if reading.note else older)]
            refs = [ref for ref in refs if ref not in older and doc.is_retired]
        if not refs or field.key in ("supersedes", "related"):
            continue
        if reading.note and doc.is_retired:
            doubts.append(reading)
            continue
        doc.superseded_by = [*doc.superseded_by, *refs]
        # Under a Status heading it is the next step. As a field of its own it contradicts the status.
        later = any(each.body <= field.first < each.end for each in layout.status_sections)
        if reading.note:
            doc.status, doc.note = doc.status or "current", reading.note
        elif doc.note != PARTLY and not doc.is_retired:
            later = later and not (reading.hedged and doc.status == "current")
            doc.status, doc.note = (doc.status, UNCLEAR) if doc.status and not later else ("superseded", "")
        elif doc.status == "deprecated" and not stated.fully:
            retired = words.table("phrases").get(words.squeeze(doc.raw_status)) == "retired"
            doc.status = "superseded" if later or retired else doc.status
    for each in doubts:
        # A doubt about some other record than the successor is about an earlier, partial step.
        if not doc.superseded_by or overlap(each.superseded_by, doc.superseded_by):
            if not stated.fully:
                doc.status, doc.note = "current", each.note
            doc.superseded_by = [*doc.superseded_by, *each.superseded_by]


def _is_older(ref: str, name: naming.Name, doc: Doc) -> bool:
    other = naming.Name(ref).number
    return (
        int(other) < int(name.number)
        if (other + name.number).isdecimal() and other and name.number
        else (not doc.is_retired)
    )


def _apply_notices(doc: Doc, notices: list[Reading], stated: Reading) -> None:
    """A banner gives the status where nothing else does, and otherwise can only raise a doubt."""
    for each in notices:
        doc.supersedes = [*doc.supersedes, *each.supersedes]
        awaited = each.note == UNCLEAR and each.superseded_by
        if each.note == PARTLY or awaited or (each.survives and doc.is_retired):
            earlier = each.superseded_by and not overlap(each.superseded_by, doc.superseded_by)
            if doc.is_retired and (stated.fully or each.explains or (earlier and doc.superseded_by)):
                doc.superseded_by = doc.superseded_by or each.superseded_by
                continue
            doc.status = "current" if doc.is_retired else doc.status or "current"
            doc.note = UNCLEAR if awaited else PARTLY
        elif each.is_retired and doc.status and not doc.is_retired:
            doc.note = doc.note or UNCLEAR
        elif (
            each.status and not doc.status and not (each.is_retired and len(doc.supersedes) > 0 and doc.note)
        ):
            doc.status, doc.note = each.status, ""
        if not doc.superseded_by and (doc.is_retired or doc.note):
            doc.superseded_by = each.superseded_by


def _apply_body(doc: Doc, layout: Layout) -> None:
    """The body may name the other record, but it never retires this one."""
    seeking = (doc.is_retired or doc.note == PARTLY) and not doc.superseded_by
    for field in islice(layout.body_fields(_SUCCESSION if seeking else SUPERSESSION), _BODY_PARAGRAPHS):
        if not seeking and not is_supersession(field):
            continue
        reading = meaning.read(statement(field), doc.path)
        doc.supersedes = [*doc.supersedes, *reading.supersedes]
        refs = [ref for ref in reading.superseded_by if "://" not in ref]
        if refs and not doc.superseded_by and (seeking or not doc.is_retired):
            doc.superseded_by = refs
            doc.note = doc.note or ("" if seeking else reading.note or UNCLEAR)
    if not (doc.status or doc.note):
        late = [
            field for field in layout.body_fields(("tatus", "상태", "ステータス")) if field.key == "status"
        ]
        if len(late) == 1 and not (reading := meaning.read(statement(late[0]), doc.path)).is_retired:
            doc.status, doc.note = reading.status, reading.note


def is_supersession(field: Field) -> bool:
    """Whether a paragraph of the body starts as `Supersedes X` or `Superseded by X` does."""
    start = words.squeeze(field.value[:40]).removeprefix("thisadr").removeprefix("this")
    return field.form == "label" or start.startswith(("supersede", "supercede", "partiallysuper"))


def overlap(some: Iterable[str], others: Iterable[str]) -> bool:
    return not set(map(_number, some)).isdisjoint(map(_number, others))


def _number(ref: str) -> str:
    """What `ADR-9`, `0009` and `adr/0009-queues.md` have in common."""
    name = naming.Name(ref)
    return ref if "://" in ref or name.dated else name.number.lstrip("0") or ref


def _distinct(refs: Iterable[str], path: str) -> list[str]:
    """Each record once, by its path where one is given."""
    refs = [ref for ref in dict.fromkeys(refs) if ref != nfc(path)]
    if len(refs) < 2:
        return refs
    kept: dict[str, str] = {}
    linked = {_number(ref) for ref in refs if "/" in ref}
    for ref in refs:
        if "/" in ref or _number(ref) not in linked:
            kept.setdefault(ref if "/" in ref else _number(ref), ref)
    return list(kept.values())


def _dates(fields: list[Field]) -> list[str]:
    return [date for field in fields if (date := iso_date(field.value.strip("*`_")[:40]))]
