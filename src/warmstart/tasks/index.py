"""Keeps the index and the handoffs in step, line by line, without losing what a person typed in either."""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import BOM, newline_of
from warmstart.tasks import index_memory
from warmstart.tasks.board import Board
from warmstart.tasks.index_lines import MARKER, Line, entry_text, read_lines, shown_state
from warmstart.tasks.words import NAME_CHARACTERS, name_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.repo import Repo
    from warmstart.tasks.model import Task


class Plan:
    """What a sync would do: the index's new `text`, and the fields to be `taken` into handoffs."""

    def __init__(self, repo: Repo, tasks: Sequence[Task], old: str) -> None:
        self.repo = repo
        self.old = old
        self.taken: dict[str, dict[str, str]] = {}
        self.generation: index_memory.Generation = {}
        self._tasks = [task for task in tasks if task.key]
        self._newline = newline_of(old)
        self._latest_id, claimed = index_memory.latest(repo), index_memory.named_in(old)
        self._latest = index_memory.recall(repo, self._latest_id)
        self._claimed = self._latest if claimed == self._latest_id else index_memory.recall(repo, claimed)
        self.lines = read_lines(repo, old, self._tasks, {**self._latest, **self._claimed})
        self.text = BOM * old.startswith(BOM) + self._rewrite()

    @property
    def needed(self) -> bool:
        forgotten = self._latest != self.generation or not self._latest_id
        return bool(self.taken) or self.text != self.old or forgotten

    def result(self) -> list[Line]:
        """The lines of the new text."""
        if self.text == self.old:
            return self.lines
        return read_lines(self.repo, self.text, self._tasks, self.generation)

    def _rewrite(self) -> str:
        lines = self.lines
        annotated = {line.under for line in lines if line.is_stray}
        out = []
        for line in lines:
            if line.kind == "entry" and line.task:
                out.append(self._reconcile(line, line.task))
            elif line.kind == "orphan" and not line.tail and self._is_ours(line):
                # Its handoff has gone. The line stays only to say whose the text below it is.
                out.append(line.raw if line in annotated else "")
            else:
                out.append(line.raw)
        self._add_missing(out)
        identifier = index_memory.identify(self.generation)
        marker = next((line for line in lines if line.kind == "marker"), None)
        if marker and (old := index_memory.named_in(marker.raw)):
            out[marker.number - 1] = out[marker.number - 1].replace(old, identifier, 1)
        else:
            out.insert(0, f"{MARKER}{identifier}: {say('tasks.index_comment')} -->{self._newline}")
        return "".join(out)

    def _is_ours(self, line: Line) -> bool:
        return [line.name, line.state] in (self._latest.get(line.path), self._claimed.get(line.path))

    def _reconcile(self, line: Line, task: Task) -> str:
        """Three ways: the line, the handoff, and what the line said when we wrote it."""
        state = shown_state(task)
        bases = [base for base in (self._latest.get(task.path), self._claimed.get(task.path)) if base]
        if task.problem:
            # Nothing can be taken or compared until the handoff is mended.
            self.generation[task.path] = bases[0] if bases else [task.name, state]
            return line.raw
        name, taken = task.name, {}
        key = task.key if line.name == name else name_key(line.name)
        named = key == task.key or key in [name_key(base[0]) for base in bases]
        if not named and "task" in task.missing and self._is_free_name(line.name):
            # A hand-written handoff may not give its name, where a hand-kept index does.
            name = taken["task"] = line.name
            named = True
        states = [base[1] for base in bases]
        edited = line.state not in ("", state, *states)
        limit = self.repo.config.budgets["state_characters"]
        if edited and named and (state in states or not state) and _fits(line.state, limit):
            state = taken["state"] = line.state
        if taken:
            self.taken[task.path] = taken
        self.generation[task.path] = [name, state]
        fresh = entry_text(name, state, task.path, line.bullet)
        if not named or (edited and "state" not in taken):
            return fresh + self._newline + line.raw  # the person's line stays, below the true one
        same_path = line.path == task.path or name_key(line.path) == name_key(task.path)
        if line.state == state and same_path and (key == task.key or "task" in taken):
            return line.raw
        return fresh + line.tail + line.raw[len(line.text) :]

    def _is_free_name(self, name: str) -> bool:
        return _fits(name, NAME_CHARACTERS) and name_key(name) not in {task.key for task in self._tasks}

    def _add_missing(self, out: list[str]) -> None:
        """New lines go after all the text of the list, so that none of it comes to sit under another task."""
        added = []
        for task in self._tasks:
            if task.path not in self.generation:
                self.generation[task.path] = [task.name, shown_state(task)]
                added.append(entry_text(task.name, shown_state(task), task.path))
        anchors = [line for line in self.lines if line.kind in ("heading", "entry")]
        last = anchors[-1].number if anchors else len(out)
        for line in self.lines[last:]:
            if line.kind == "other_heading":
                break
            last = last if line.kind == "blank" else line.number
        if not anchors:
            gap = [""] if self.lines and self.lines[-1].kind not in ("blank", "marker") else []
            added = [*gap, f"## {say('tasks.index_heading')}", *added]
        if added:
            before = out[last - 1] if last else ""
            before += self._newline if before and not before.endswith(("\n", "\r")) else ""
            out[max(last - 1, 0) : last] = [before + "".join(line + self._newline for line in added)]


def _fits(text: str, limit: int) -> bool:
    from warmstart.base.secrets import secret_line

    return 0 < len(text) <= limit and not secret_line(text)


def plan(repo: Repo, board: Board) -> Plan:
    """Raises Unreadable if the index is."""
    return Plan(repo, board.local, repo.read_optional(repo.config.index) or "")


def sync(repo: Repo, wait: float | None = None) -> Board:
    """Bring both up to date, and return the tasks as they then are.

    The handoffs are the truth, so an index that cannot be read or written stops nothing; the gate reports it.
    """
    board = Board(repo)
    try:
        if plan(repo, board).needed:
            with repo.lock(wait):
                board = Board(repo)
                return apply(plan(repo, board), board)
    except (UserError, OSError):
        pass
    return board


def apply(change: Plan, board: Board) -> Board:
    """Hold the lock. Handoffs go first: after a kill, the index still has the edit or agrees with it."""
    repo = change.repo
    if change.taken:
        from warmstart.tasks.writing import save, stamp_of_last_commit

        for task in board.local:
            if task.path in change.taken:
                # Its first name and state do not make an old, hand-written handoff new.
                age = {} if task.state or task.updated else stamp_of_last_commit(repo, task.path)
                save(task, task.text(), {**change.taken[task.path], **age})
        board = Board(repo)
    if change.needed:
        index_memory.remember(repo, change.generation)
        repo.write(repo.config.index, change.text)
        index_memory.confirm(repo, change.generation)
    return board


def is_bare(repo: Repo) -> bool:
    """True if deleting the index would lose nothing."""
    try:
        change = plan(repo, Board(repo))
    except UserError:
        return False
    return not change.taken and not any(
        line.is_stray or line.tail or line.kind == "title" for line in change.result()
    )
