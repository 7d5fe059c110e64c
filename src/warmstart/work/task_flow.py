"""The steps of a task that also touch documents or an issue: resume, start from an issue, done, clear."""

from __future__ import annotations

from warmstart.base.errors import UsageError, UserError
from warmstart.base.messages import say
from warmstart.base.text import BOM, lines_of, with_newlines
from warmstart.tasks import actions, clearing, closing, index
from warmstart.tasks.board import NoSuchTask
from warmstart.tasks.since_written import SinceWritten
from warmstart.tasks.words import NAME_CHARACTERS, name_key
from warmstart.work import task_docs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.base.sessions import Session
    from warmstart.tasks.board import Board
    from warmstart.tasks.model import Task


class Outcome:
    """A step's task, its `text` to show, `notes` to show apart from that, and more `fields` for JSON."""

    def __init__(self, task: Task, text: str, notes: list[str], /, **fields: Any) -> None:
        self.task = task
        self.text = text
        self.notes = notes
        self.fields = fields

    def as_json(self) -> dict[str, Any]:
        return {**self.task.as_json(), **self.fields, "notes": self.notes}


def start(
    repo: Repo, name: str | None, first: actions.Note, session: Session | None, issue: str | None = None
) -> Outcome:
    """With an issue, the handoff is filled from it, and a task that it already has is resumed."""
    if issue:
        return _start_from_issue(repo, name, first, session, issue)
    if name is None:
        raise UsageError(say("tasks.name_needed"))
    return _started(actions.start(repo, name, first, session), session, [])


def _started(task: Task, session: Session | None, notes: list[str]) -> Outcome:
    task.holder = session.id if session else ""
    text = say("tasks.started", name=task.name, path=task.path, word=task.word)
    return Outcome(task, text, notes, resumed=False)


def _start_from_issue(
    repo: Repo, name: str | None, first: actions.Note, session: Session | None, typed: str
) -> Outcome:
    import contextlib

    from warmstart.work import task_issue

    # A task that exists is resumed without asking the tracker, which may be out of reach.
    if task := index.sync(repo).of_issue(typed):
        outcome = _take_up(repo, task, first, session)
        if repo.config.tracker["spec"] == "local" and not task.done:
            with contextlib.suppress(UserError):  # the first start may have been cut short before this
                outcome.notes += task_issue.mark_started(repo, task_issue.Seed(repo, task.issue).issue)
        return outcome
    seed = task_issue.Seed(repo, typed)
    with repo.lock():
        board = index.sync(repo)
        task = board.of_issue(seed.issue.id)
        if not task:
            taken = name_key(seed.name) in {each.key for each in board.reachable}
            name = name or (f"{seed.name} ({seed.issue.id})"[:NAME_CHARACTERS] if taken else seed.name)
            filled = actions.Note(
                state=first.state,
                background="\n\n".join(filter(None, [seed.background, first.background])),
                next="\n\n".join(filter(None, [first.next, seed.next])),
                decisions=first.decisions,
                unsure=[*seed.unsure, *first.unsure],
            )
            new = actions.start(repo, name, filled, session, seed.issue.id)
    if task:
        return _take_up(repo, task, first, session)
    outcome = _started(new, session, [*seed.notes, *task_issue.mark_started(repo, seed.issue)])
    outcome.text += "\n\n" + new.text().rstrip()  # the agent has not seen what the issue put there
    return outcome


def _take_up(repo: Repo, task: Task, given: actions.Note, session: Session | None) -> Outcome:
    remarks = actions.note(task, given)[1] if given.texts else []
    outcome = resume(repo, task.path, session)
    outcome.notes += remarks
    outcome.fields["resumed"] = True
    return outcome


def find(board: Board, name: str | None, session: Session | None) -> Task:
    """The task that was named; with no name, the session's own."""
    if name is None:
        task = (board.held(session) or board.offered(session)) if session else None
        if task is None:
            raise UsageError(say("tasks.which"))
        return task.readable()
    try:
        return board.get(name)
    except NoSuchTask as error:
        raise UserError(clearing.whereabouts(board.repo, name) or str(error)) from None


def note(repo: Repo, name: str | None, entry: actions.Note, session: Session | None = None) -> Outcome:
    board = index.sync(repo)
    before = find(board, name, session)
    behind = _behind(board, before)
    task, remarks = actions.note(before, entry)
    if session:
        session.touch()
        # An agent that was offered its task often just carries on, with no `resume`.
        if not board.held(session) and board.offered(session) is before:
            _claim(board, task, session, take=False)
    task.holder = "" if task.done else board.claims.holder(task.key)
    return Outcome(task, say("tasks.noted", path=task.location), remarks + behind)


def resume(repo: Repo, name: str | None, session: Session | None = None, *, take: bool = False) -> Outcome:
    """The handoff and what has changed since. It is always shown, whoever holds the task."""
    board = index.sync(repo)
    task = find(board, name, session)
    text = with_newlines(task.text().removeprefix(BOM), "\n")
    changes, marks = SinceWritten(task, text), task_docs.retired_mentions(repo, text)
    shown = [
        f"{line.rstrip()}  {say('tasks.resume.mark', label='; '.join(marks[number]))}\n"
        if number in marks
        else line
        for number, line in enumerate(lines_of(text), 1)
    ]
    remarks = changes.lines() + _behind(board, task)
    if marks:
        remarks.append(say("tasks.resume.marked", count=len(marks)))
    if task.branch:
        remarks.append(say("tasks.resume.elsewhere", branch=task.branch, root=task.repo.root))
    remarks += _claim(board, task, session, take)
    return Outcome(
        task,
        "\n".join([task.location, "".join(shown).rstrip(), "", "----", *remarks]),
        [],
        text=text,
        claimed=bool(session and task.holder == session.id),
        retired=[{"line": number, "labels": labels} for number, labels in sorted(marks.items())],
        remarks=remarks,
        **changes.as_json(),
    )


def _behind(board: Board, task: Task) -> list[str]:
    newer = board.newer_copy(task)
    return [say("tasks.newer_copy", branch=newer.branch, path=newer.location)] if newer else []


def _claim(board: Board, task: Task, session: Session | None, take: bool) -> list[str]:
    """A person at a terminal has no session: they claim nothing, and their `--take` frees the task."""
    if task.done:
        return [say("tasks.resume.finished", word=task.word)]
    rival = task.holder
    try:
        if session:
            rival = board.claims.claim(task.key, session, take=take)
        elif take:
            board.claims.drop(task.key)
    except (UserError, OSError) as error:
        return [say("tasks.resume.unclaimed", cause=error)]
    task.holder = board.claims.holder(task.key)
    if rival and not take:
        return [say("tasks.resume.held", session=rival, command=task.resume_command)]
    if rival:
        return [say(f"tasks.resume.{'taken' if session else 'freed'}", session=rival)]
    return [say("tasks.resume.claimed")] if session else []


def done(
    repo: Repo, task: Task, outcome: str | None = None, *, comment: bool = False, close: bool = False
) -> Outcome:
    """The text is the closing note. If the tracker refuses it, the task stays unfinished."""
    if outcome is not None and not outcome.strip():
        raise UsageError(say("tasks.blank_note"))
    actions.refuse_unfit(outcome or "")
    message, notes = closing.closing_note(task, outcome or ""), []
    if comment or close:
        if not task.issue:
            raise UserError(say("tasks.done.no_issue", name=task.name, path=task.location))
        from warmstart.work import task_issue

        notes = task_issue.finish(task.repo, task.issue, message, comment, close)
    task = closing.finish(repo, task, record=message if outcome else "", in_issue=comment)
    record = closing.record_of(task)
    key = "tasks.done.recorded" if record else "tasks.done.commit"
    notes.append(say(key, name=task.name, word=task.word, record=record))
    return Outcome(task, message, notes, closing_note=message, record=record)


def to_clear(repo: Repo, name: str | None) -> list[clearing.Candidate]:
    """What `clear` would delete, each with the decisions that would go with it."""
    candidates = clearing.candidates(repo, name)
    ready = [candidate for candidate in candidates if candidate.record]
    lost = task_docs.undocumented(repo, [candidate.text for candidate in ready]) if ready else []
    for candidate, decisions in zip(ready, lost, strict=True):
        candidate.undocumented = decisions
    return candidates


def clearing_preview(repo: Repo, name: str | None) -> list[str]:
    """For a person who is asked before the command runs, and so has not seen its output."""
    try:
        return [candidate.preview() for candidate in to_clear(repo, name) if candidate.record]
    except UserError:
        return []  # the command will say why
