"""As much of a session's own handoff as fits, the next step first."""

from __future__ import annotations

from warmstart.base import frontmatter, secrets
from warmstart.base.messages import say
from warmstart.base.text import cut_bytes, lines_of, printable
from warmstart.docs.citations import retired_lines
from warmstart.tasks import handoff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.docs.catalog import Catalog
    from warmstart.tasks.model import Task

_MAX_MARKS = 3


def excerpt(catalog: Catalog, task: Task, room: int) -> str:
    """`room` is in bytes."""
    text = task.text()
    matter = frontmatter.parse(text)
    body = _without_empty_sections(printable(matter.body if matter else text)).strip()
    if not body:
        return ""
    if task.secret_line:
        body = secrets.redact(body)[0]
    labels = dict.fromkeys(label for _, label in retired_lines(catalog, body[-100_000:]))
    marks = [say("brief.cites_retired", label=label) for label in list(labels)[:_MAX_MARKS]]
    opening = say("brief.handoff", path=task.location)
    whole = "\n".join([opening, body, *marks])
    if _size(whole) <= room:
        return whole
    total = len(lines_of(body))
    room -= _size("\n".join([opening, *marks, _cut_note(task, total)])) + 1
    if room < 200:
        return ""
    kept = _most_useful(body, room)
    return "\n".join([opening, kept, _cut_note(task, max(total - len(lines_of(kept)), 1)), *marks])


def _without_empty_sections(body: str) -> str:
    for heading in reversed(handoff.sections(body).values()):
        if not body[heading.body : heading.end].strip():
            body = body[: heading.start] + body[heading.end :]
    return body


def _cut_note(task: Task, count: int) -> str:
    return say("brief.handoff_cut", count=count, command=task.resume_command)


def _most_useful(body: str, room: int) -> str:
    """Each section gets an even share, and what a short one leaves goes to the others."""
    found = handoff.sections(body)
    kinds = [kind for kind in ("next", "decisions", "unsure", "background") if kind in found]
    if not kinds:
        return cut_bytes(body, room - 1)
    texts = {kind: body[found[kind].start : found[kind].end].strip() for kind in kinds}
    shortest_first = sorted(kinds, key=lambda kind: len(texts[kind]))
    for served, kind in enumerate(shortest_first):
        share = room // (len(kinds) - served) - 1
        if _size(texts[kind]) > share:
            cut = _latest if kind == "decisions" else cut_bytes
            texts[kind] = cut(texts[kind], share)
        room -= _size(texts[kind]) + 1
    return "\n".join(texts.values())


def _latest(section: str, room: int) -> str:
    """Decisions are appended, so the end matters most."""
    heading, _, rest = section.partition("\n")
    heading = cut_bytes(heading, room // 2)
    tail = cut_bytes(rest[::-1], room - _size(heading) - 1)[::-1]
    whole_lines = tail.partition("\n")[2]
    return f"{heading}\n{whole_lines or tail}"


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
