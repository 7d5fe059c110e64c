"""Starting a task, and noting its progress."""

from __future__ import annotations

from warmstart.base import files
from warmstart.base.errors import UsageError, UserError
from warmstart.base.messages import say
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import checksum, lines_of, nfc, one_line
from warmstart.tasks import editing, handoff, index, writing
from warmstart.tasks.board import Board
from warmstart.tasks.claims import Claims
from warmstart.tasks.words import NAME_CHARACTERS, name_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from warmstart.base.repo import Repo
    from warmstart.base.sessions import Session
    from warmstart.tasks.model import Task

NOTE_CHARACTERS = 200_000
_PLAN_LINES = 5  # a longer Next is a plan, which one step should not wipe out


class Note:
    """What to record. The state and the next step replace the old ones; the rest is appended."""

    def __init__(
        self,
        *,
        state: str | None = None,
        next: str | None = None,
        background: str | None = None,
        decisions: Sequence[str] = (),
        unsure: Sequence[str] = (),
    ) -> None:
        self.state = state
        self.next = next if next and next.strip() else None
        self.background = background if background and background.strip() else None
        self.decisions = list(filter(str.strip, decisions))
        self.unsure = list(filter(str.strip, unsure))

    @property
    def texts(self) -> list[str]:
        return [*filter(None, (self.state, self.next, self.background)), *self.decisions, *self.unsure]

    def checked_fields(self, repo: Repo) -> dict[str, str]:
        """The front matter that it sets. Raises if any part of it must not be saved."""
        refuse_unfit(*self.texts)
        if self.state is None:
            return {}
        return {"state": _one_line(self.state, repo.config.budgets["state_characters"], "tasks.bad_state")}

    def applied_to(self, text: str) -> str:
        if self.background:
            text = editing.add_paragraph(text, "background", self.background)
        text = _with_bullets(text, "decisions", self.decisions)
        if self.next:
            text = editing.replace(text, "next", self.next)
        return _with_bullets(text, "unsure", self.unsure)


def _with_bullets(text: str, kind: str, bullets: list[str]) -> str:
    """A note that is sent again adds nothing. One that repeats an earlier bullet may be a change of mind."""
    given = [each for bullet in bullets for each in handoff.items(bullet)]
    if given and handoff.items(handoff.section(text, kind))[-len(given) :] == given:
        return text
    for bullet in bullets:
        text = editing.add_bullet(text, kind, bullet)
    return text


def refuse_unfit(*texts: str) -> None:
    """Raise for text that no handoff or record should hold."""
    if (size := sum(map(len, texts))) > NOTE_CHARACTERS:
        raise UserError(say("tasks.too_long", size=size, limit=NOTE_CHARACTERS))
    refuse_secrets(*texts)


def _one_line(text: str, limit: int, refusal: str) -> str:
    line = nfc(one_line(text))
    if not 0 < len(line) <= limit or len(lines_of(text.strip())) > 1:
        raise UserError(say(refusal, limit=limit))
    return line


def start(repo: Repo, name: str, first: Note, session: Session | None = None, issue: str = "") -> Task:
    """Write a new handoff, and claim its task."""
    refuse_unfit(name)
    name = _one_line(name, NAME_CHARACTERS, "tasks.bad_name")
    state = first.checked_fields(repo).get("state") or say("tasks.started_state")
    with repo.lock():
        # Under the claims' lock too, or two worktrees could each start it.
        claims = Claims(repo)
        with claims.lock():
            key = name_key(name)
            if old := next((task for task in Board(repo).reachable if task.key == key), None):
                raise UserError(
                    say("tasks.exists", name=old.name, path=old.location, command=old.resume_command)
                )
            path = writing.new_path(repo, name)
            skeleton = editing.skeleton(writing.opening_fields(repo, name, state, issue))
            writing.write(repo, path, first.applied_to(skeleton))
            if session:
                claims.claim(key, session, take=True)
        return index.sync(repo).at(path)


def note(task: Task, entry: Note) -> tuple[Task, list[str]]:
    """The task, and remarks for whoever noted. Never refused for being another session's task."""
    fields = entry.checked_fields(task.repo)
    if not entry.texts:
        raise UsageError(say("tasks.nothing_to_note"))
    remarks = []

    def edit(text: str) -> str:
        new = entry.applied_to(text)
        gone = set(handoff.section(text, "next").split("\n")) - set(handoff.section(new, "next").split("\n"))
        if len(gone - {""}) > _PLAN_LINES:
            copy = task.repo.state(f"replaced/{checksum(text)}.md")
            files.write_text(copy, text)
            remarks.append(say("tasks.plan_replaced", count=len(gone - {""}), copy=copy))
        return new

    return change(task, edit, fields), remarks


def change(task: Task, edit: Callable[[str], str], fields: dict[str, str]) -> Task:
    """Rewrite a handoff under the lock of the worktree that it is in."""
    repo = task.repo
    with repo.lock():
        # A state typed into the index is older than this change, so it is taken in first.
        fresh = index.sync(repo).at(task.path)
        writing.save(fresh, edit(fresh.text()), fields)
        saved = index.sync(repo).at(task.path)
    saved.branch = task.branch
    return saved
