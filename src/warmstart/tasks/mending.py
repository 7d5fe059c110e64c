"""Moves what does not belong in the index into handoffs: `gate --fix`, and a notes file that `init` finds."""

from __future__ import annotations

from warmstart.base import files, frontmatter
from warmstart.base.errors import Unreadable
from warmstart.base.messages import say, wordings
from warmstart.base.secrets import redact
from warmstart.base.text import BOM, checksum, fold, lines_of, one_line, slug, with_newlines
from warmstart.tasks import editing, hand_kept, index, index_memory, writing
from warmstart.tasks.board import Board
from warmstart.tasks.index_lines import entry_text
from warmstart.tasks.places import PREFIX, is_handoff
from warmstart.tasks.words import NAME_CHARACTERS, name_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.tasks.index_lines import Line


BACKUP_PREFIX = "index-before-init-"  # of the copy, in the state folder, that `uninstall` puts back


def fix(repo: Repo) -> list[str]:
    """Returns the handoffs that received text. They are written first, so a kill loses none."""
    with repo.lock():
        board = Board(repo)
        try:
            board = index.apply(index.plan(repo, board), board)
        except Unreadable:
            return []  # the gate names it
        move = _Move(board, index.plan(repo, board))
        for path, text in move.handoffs.items():
            writing.write(repo, path, text)
        repo.write(repo.config.index, move.remainder)
        index.sync(repo)
        return list(move.handoffs)


def bring_in(repo: Repo, *, dry_run: bool = False) -> list[str]:
    """Make an index of whatever file stands at its path. Returns the handoffs that took its text."""
    text = repo.read_optional(repo.config.index) or ""
    if not text.strip() or index_memory.named_in(text):
        if not dry_run:
            index.sync(repo)
        return []
    board = Board(repo)
    spelled = hand_kept.spelled_out(repo, text, board.local)
    if dry_run:
        change = index.Plan(repo, board.local, spelled)
        return list({**change.taken, **_Move(board, change).handoffs})
    files.write_text(repo.state(f"{BACKUP_PREFIX}{checksum(text)}.md"), text)
    repo.write(repo.config.index, spelled)
    return fix(repo)


class _Move:
    """The new text of each handoff, and what is left of the index. Nothing is written."""

    def __init__(self, board: Board, change: index.Plan) -> None:
        self.repo = board.repo
        self.handoffs: dict[str, str] = {}
        self._taken = {fold(task.path) for task in board.local}
        self._homes: dict[str, str | None] = {
            task.key: None if task.problem else task.path for task in board.local
        }
        self._lines = change.result()
        # The index is ignored by git and handoffs are not, so a credential stays behind.
        cleaned = lines_of(redact(with_newlines(change.text.removeprefix(BOM), "\n"))[0])
        self._secret = {
            line for line, clean in zip(self._lines, cleaned, strict=False) if line.text != clean.rstrip()
        }
        self.remainder = BOM * change.text.startswith(BOM) + self._distribute()

    def _distribute(self) -> str:
        """Give each stray line to its handoff, and return the lines that stay."""
        kept: list[str] = []
        moved: dict[str, list[str]] = {}
        anchored = {line.under for line in self._secret}
        home = None
        for line in self._lines:
            if line.kind == "blank" and home:
                moved[home].append(line.raw)
                continue
            if line.kind == "blank" and line.under:
                continue  # it only set apart text that is moving
            home = self._home(line) if (line.is_stray or line.tail) and line not in self._secret else None
            if home is None:
                kept.append(line.raw)
                continue
            text = line.raw if line.raw != line.text else line.raw + "\n"
            if line.kind == "entry":
                kept.append(text.replace(line.text, line.text.removesuffix(line.tail), 1))
                text = line.tail.strip() + "\n"
            elif (
                line.kind == "orphan"
                and self._fits(line.state)
                and line.text == entry_text(line.name, line.state, home)
            ):
                kept.append(text)
                text = ""  # the line is now a true one
            elif line.kind == "orphan" and line in anchored:
                kept.append(entry_text(line.name, "", home) + text[len(line.text) :])
            moved.setdefault(home, []).append(text)
        for path, lines in moved.items():
            if "".join(lines).strip():
                text = self.handoffs.get(path) or self.repo.read(path)
                self.handoffs[path] = editing.add_moved(text, "".join(lines))
        return "".join(kept)

    def _home(self, line: Line) -> str | None:
        """The handoff that a line belongs in; None while that handoff cannot be read."""
        owner = line if line.kind in ("entry", "orphan") else line.under
        if owner and owner.task:
            return None if owner.task.problem else owner.task.path
        if owner and owner not in self._secret and 0 < len(owner.name) <= NAME_CHARACTERS:
            return self._task(owner.name, owner.state, owner.path)
        known = [name for name in wordings("tasks.notes_name").values() if self._homes.get(name_key(name))]
        return self._task(known[0] if known else say("tasks.notes_name"), "", "", to_sort=True)

    def _task(self, name: str, state: str, wanted: str, *, to_sort: bool = False) -> str | None:
        """The handoff of a task, new if need be. `to_sort` marks the one that takes what is nobody's."""
        key = name_key(name)
        if key not in self._homes:
            state = state if self._fits(state) else say("tasks.notes_state")
            fields = writing.opening_fields(self.repo, one_line(name), state)
            path = self._homes[key] = self._path(name, wanted)
            self._taken.add(fold(path))
            if (old := self.repo.read_optional(path)) is not None:
                fields.update(writing.stamp_of_last_commit(self.repo, path))
                text = frontmatter.update(old, {field: value for field, value in fields.items() if value})
            else:
                text = editing.skeleton(fields)
                origin = say("tasks.notes_background", index=self.repo.config.index)
                text = editing.replace(text, "background", origin)
                if to_sort or (wanted and self.repo.exists(wanted)):
                    step = say("tasks.notes_next" if to_sort else "tasks.notes_elsewhere", path=wanted)
                    text = editing.replace(text, "next", step)
            self.handoffs[path] = text
        return self._homes[key]

    def _fits(self, state: str) -> bool:
        return 0 < len(state) <= self.repo.config.budgets["state_characters"]

    def _path(self, name: str, wanted: str) -> str:
        """The path that the line gave, if it is in the handoffs folder and no other task's."""
        folder, _, file = wanted.rpartition("/")
        plain = all(char.isalnum() or char in "-_. " for char in file) and len(file.encode()) < 200
        if is_handoff(self.repo, wanted) and folder == self.repo.config.handoffs and plain:
            try:
                self.repo.absolute(wanted)
                if fold(wanted) not in self._taken:
                    return wanted
            except Unreadable:
                pass  # a link that leads out of the repository
        path = writing.new_path(self.repo, name)
        if fold(path) in self._taken:
            path = self.repo.free_path(self.repo.config.handoffs, f"{PREFIX}{slug(name)}-{checksum(name)}")
        return path
