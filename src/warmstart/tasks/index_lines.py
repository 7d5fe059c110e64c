"""Reads the index as people leave it: which line is whose, and which lines do not belong."""

from __future__ import annotations

import re

from warmstart.base.messages import say
from warmstart.base.text import BOM, fold, lines_of, nfc, one_line
from warmstart.tasks.places import is_handoff, is_named_as_handoff
from warmstart.tasks.words import heading_word, is_label, name_key, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.repo import Repo
    from warmstart.tasks.model import Task

MARKER = "<!-- warmstart "
_LONGEST_ENTRY = 4000
_BULLET = r"\s*+(?:[-*+•・－]|\d{1,3}[.)])\s++(?:\[[ xX]\]\s++)?"
_ARROW = r"[-－=][>＞]|[→⇒➔➜]"
_SUFFIX = r"\.(?i:md|markdown|mdx)(?![A-Za-z0-9])"
_LINK = rf"\[([^\[\]]*+)\]\(<?([^<>\[\]]{{1,300}}?{_SUFFIX})(?:#[^\s()<>]*+)?>?\)"


class Line:
    """One line. Its `kind` is one of:

    ours: `marker`, `title`, `heading`, `blank`, and `entry` (the line of an existing task);
    stray: `orphan` (a task line with no handoff), `repeat` (a task's second line), `item`,
    `detail` and `other_heading`.
    """

    kind = "detail"
    bullet = "- "
    name = ""
    state = ""
    path = ""
    tail = ""  # what follows the path
    task: Task | None = None
    under: Line | None = None  # the task line that this text sits under
    listed = False  # in the section of active tasks
    level = 0  # of a heading
    about: Task | None = None  # the task that a heading names

    def __init__(self, number: int, raw: str) -> None:
        self.number = number
        self.raw = raw
        self.text = raw.rstrip()

    @property
    def is_stray(self) -> bool:
        return self.kind in ("orphan", "repeat", "item", "detail", "other_heading")


def shown_state(task: Task) -> str:
    return say("tasks.unreadable_state") if task.problem else task.short_state


def entry_text(name: str, state: str, path: str, bullet: str = "- ") -> str:
    return f"{bullet}{name}{': ' + state if state else ''} -> {nfc(one_line(path))}"


def read_lines(repo: Repo, text: str, tasks: Sequence[Task], known: dict[str, list[str]]) -> list[Line]:
    """`known` has the name and state last written for each path, which settles where a name ends."""
    lines = [Line(number, raw) for number, raw in enumerate(lines_of(text.removeprefix(BOM)), 1)]
    generated = {entry_text(task.name, shown_state(task), task.path): task for task in tasks}
    unplain = []
    for line in lines:
        if task := generated.get(line.text):
            line.kind, line.task = "entry", task
            line.name, line.state, line.path = task.name, shown_state(task), task.path
        elif not line.text:
            line.kind = "blank"
        elif line.text.startswith(MARKER) and line.text.endswith("-->"):
            line.kind = "marker"
        elif line.text.lstrip().startswith("#") and heading_word(line.text) in words("index_heading"):
            line.kind = "heading"
        else:
            unplain.append(line)
    hidden = _Reader(repo, tasks, known).read(text, lines, unplain) if unplain else set()
    _settle(lines, hidden)
    return lines


def _settle(lines: list[Line], hidden: set[int]) -> None:
    """Give each task one line, and each stray line the task that it sits under."""
    own: dict[str, Line] = {}
    # A line in a code fence or comment counts last: only an unclosed one puts a task's own line there.
    for line in sorted(lines, key=lambda line: (line.number in hidden, not line.path)):
        if line.task and own.setdefault(line.task.path, line) is not line:
            line.kind = "detail" if line.number in hidden else "repeat"
    above = None
    for line in lines:
        if line.kind in ("entry", "orphan"):
            above = line
        elif line.kind == "repeat" and line.task:
            above = line.under = own[line.task.path]
        elif line.kind == "other_heading" and line.about:
            above = line.under = own.get(line.about.path)
        elif line.kind == "heading" or (line.kind == "other_heading" and line.level < 3):
            above = None
        else:
            line.under = above


class _Reader:
    """The slow path, for lines that we did not just write."""

    def __init__(self, repo: Repo, tasks: Sequence[Task], known: dict[str, list[str]]) -> None:
        self.repo = repo
        self.known = known
        self.by_path = {name_key(task.path): task for task in tasks}
        self.by_name = {task.key: task for task in tasks}
        self.written = {
            entry_text(name, state, path): (name, state, path) for path, (name, state) in known.items()
        }

    def read(self, text: str, lines: list[Line], unplain: list[Line]) -> set[int]:
        """Classify `unplain`, and return the numbers of the lines inside fences and comments."""
        from warmstart.base import outline

        hidden = {line.number for line in lines} - {number for number, _, _ in outline.prose_lines(text)}
        headings = {heading.line: heading for heading in outline.headings(text)}
        pending = set(unplain)
        listed = False
        for line in lines:
            if line.kind == "heading":
                listed = True
            elif line in pending and (heading := headings.get(line.number)):
                line.kind, line.level, listed = "other_heading", heading.level, False
                line.about = self.by_name.get(name_key(heading.title))
            line.listed = listed
            if line in pending and line.kind == "detail":
                self._read_item(line, line.number in hidden)
        first = [line for line in lines if line.kind not in ("blank", "marker")][:2]
        if [line.kind for line in first] == ["other_heading", "heading"] and first[0].level == 1:
            first[0].kind = "title"
        return hidden

    def _read_item(self, line: Line, hidden: bool) -> None:
        bullet = re.match(_BULLET, line.text)
        indented = line.text.startswith(("  ", "\t"))
        if line.text in self.written:
            line.name, line.state, line.path = self.written[line.text]
            line.task = self.by_path.get(name_key(line.path))
        elif len(line.text) <= _LONGEST_ENTRY:
            line.bullet = bullet[0] if bullet else "- "
            self._read_entry(line, nfc(line.text[bullet.end() if bullet else 0 :]))
        pointed = is_handoff(self.repo, line.path) or is_named_as_handoff(line.path)
        # A note or sentence that links to a handoff is still a note.
        named = line.task is not None and name_key(line.name) == line.task.key
        if (not bullet and not named) or (indented and not (line.path and named)):
            line.task = None
        elif line.task and (line.path or (bullet and line.listed and not hidden)):
            line.kind = "entry"
        elif hidden or not bullet or not (line.listed or pointed):
            line.task = None
        else:
            is_task = line.path or (line.name and line.state and not is_label(line.name))
            line.kind = "orphan" if is_task else "item"

    def _read_entry(self, line: Line, content: str) -> None:
        head, line.path, line.tail = self._split_path(content)
        task = self.by_path.get(name_key(line.path))
        names = [task.name, *self.known.get(task.path, ())[:1]] if task else []
        line.name, line.state = _split_name(head, names + self.known.get(line.path, [])[:1])
        if not task and (not line.path or is_handoff(self.repo, line.path) or "/" not in line.path):
            task = self.by_name.get(name_key(line.name))
        line.task = task

    def _split_path(self, content: str) -> tuple[str, str, str]:
        """What comes before the path, the path, and what comes after."""
        readings = []
        for arrow in list(re.finditer(_ARROW, content))[:-9:-1]:
            head, rest = content[: arrow.start()], content[arrow.end() :].lstrip()
            if link := re.match(_LINK, rest):
                readings.append((head, self._linked(link[2]), rest[link.end() :]))
            elif plain := re.match(rf"[`<]?([^`<>→]{{1,300}}?{_SUFFIX})[`>]?", rest):
                readings.append((head, plain[1].replace("\\", "/").removeprefix("./"), rest[plain.end() :]))
        if link := re.search(_LINK, content):
            before, after = content[: link.start()], content[link.end() :]
            if before.strip("*_ "):
                readings.append((before.rstrip(" (-—–"), self._linked(link[2]), after.removeprefix(")")))
            else:
                state = after.lstrip("*_").lstrip(" :：-—–")
                readings.append((f"{link[1]}: {state}", self._linked(link[2]), ""))
        ours = (reading for reading in readings if is_handoff(self.repo, reading[1]))
        return next(ours, readings[0] if readings else (content, "", ""))

    def _linked(self, target: str) -> str:
        from warmstart.base.outline import link_path

        return target if target.startswith("/") else link_path(self.repo.config.index, target) or target


def _split_name(head: str, names: list[str]) -> tuple[str, str]:
    """A name may hold a colon too, so the names that we know are tried first."""
    head = one_line(head)
    colons = [found.start() for found in re.finditer("[:：]", head)]
    keys = set(map(name_key, names))
    for at in [*colons[:20], len(head)]:
        if fold(head[:at].strip()) in keys:
            return head[:at].strip(), head[at + 1 :].strip()
    # The colon of an address or of a time ends no name.
    first = re.search(r"(?:(?<!\d)[:：]|[:：](?!\d))(?!//)", head)
    at = first.start() if first else len(head)
    name, state = head[:at].strip(), head[at + 1 :]
    if name.startswith("**") and not name.endswith("**"):
        state = state.removeprefix("**")
    return name.strip("*` "), state.strip()
