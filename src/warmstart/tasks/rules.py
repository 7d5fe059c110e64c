"""The gate's rules. Only a broken format is an error; whatever is merely untidy warns."""

from __future__ import annotations

from warmstart.base.errors import Unreadable
from warmstart.base.findings import Rule, with_levels
from warmstart.base.text import fold, one_line, today
from warmstart.tasks import index
from warmstart.tasks.board import Board
from warmstart.tasks.places import is_handoff, is_index, spare_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.tasks.index_lines import Line
    from warmstart.tasks.model import Task

BLANK_NAME = Rule("tasks", "task-name-blank", "error")
HANDOFF_UNREADABLE = Rule("tasks", "handoff-unreadable", "error")
INDEX_UNREADABLE = Rule("tasks", "index-unreadable", "error")
HANDOFF_FIELDS = Rule("tasks", "handoff-fields", "warning")
HANDOFF_MISSING = Rule("tasks", "handoff-missing", "warning")
HANDOFF_EMPTY = Rule("tasks", "handoff-empty", "warning")
HANDOFF_LONG = Rule("tasks", "handoff-long", "warning")
HANDOFF_STALE = Rule("tasks", "handoff-stale", "warning")
DECISIONS_LOST = Rule("tasks", "handoff-decisions-lost", "warning")
STATE_LONG = Rule("tasks", "task-state-long", "warning")
DUPLICATE = Rule("tasks", "task-duplicate", "warning")
NOT_CLEARED = Rule("tasks", "task-not-cleared", "warning")
SECRET = Rule("tasks", "task-secret", "warning")
INDEX_HEADING = Rule("tasks", "index-heading", "warning")
INDEX_ITEM = Rule("tasks", "index-item", "warning")
INDEX_DETAIL = Rule("tasks", "index-detail", "warning")
INDEX_LONG = Rule("tasks", "index-long", "warning")


def findings(repo: Repo, board: Board | None = None) -> list[Finding]:
    """Everything about this worktree's index and handoffs. Nothing is written."""
    board = board or Board(repo)
    found = [*_of_index(repo, board), *_duplicates(board)]
    for task in board.local:
        found += [*_of_text(task), *_of_age(task)]
    return with_levels(repo.config, found)


def after_edit(repo: Repo, path: str, wait: float | None = None) -> list[Finding]:
    """Sync, and report on the one file that was edited."""
    board = index.sync(repo, wait=wait)
    if is_index(repo, path):
        return with_levels(repo.config, _of_index(repo, board))
    found = [finding for finding in _duplicates(board) if fold(finding.path) == fold(path)]
    for task in board.local:
        if fold(task.path) == fold(path):
            found += [*_of_text(task), *_of_rewrite(task)]
    return with_levels(repo.config, found)


def _of_rewrite(task: Task) -> Iterator[Finding]:
    """Pruning and rewording are the writer's business. Losing them all is how a blind rewrite looks."""
    from warmstart.tasks import handoff

    noted = [] if task.problem else handoff.decisions(handoff.spare(task.repo, task.path))
    text = task.text() if noted else ""
    if noted and not handoff.decisions(text) and not any(each in one_line(text) for each in noted):
        yield DECISIONS_LOST.finding(task.path, count=len(noted), copy=spare_of(task.path))


def _of_text(task: Task) -> Iterator[Finding]:
    path, budgets = task.path, task.repo.config.budgets
    if task.problem:
        yield HANDOFF_UNREADABLE.finding(path, task.problem_line, reason=task.problem)
        return
    if task.blank_name_line:
        yield BLANK_NAME.finding(path, task.blank_name_line)
    # Headings with nothing under them are no fault on the day that `task start` wrote them.
    if task.empty and not task.done and (task.empty == "body" or task.updated != today()):
        yield HANDOFF_EMPTY.finding(path, word=task.word)
    elif task.missing:
        yield HANDOFF_FIELDS.finding(path, 1, keys=task.missing, word=task.word)
    if len(task.state) > budgets["state_characters"]:
        yield STATE_LONG.finding(
            path, task.state_line, size=len(task.state), limit=budgets["state_characters"]
        )
    if task.lines > budgets["handoff_lines"] and not task.done:
        yield HANDOFF_LONG.finding(path, size=task.lines, limit=budgets["handoff_lines"])
    if task.secret_line:
        yield SECRET.finding(path, task.secret_line)


def _of_age(task: Task) -> Iterator[Finding]:
    if task.done:
        yield NOT_CLEARED.finding(task.path, task.state_line, name=task.name, word=task.word)
    elif task.updated and task.touched < today():
        from warmstart.base.dates import days_between

        days = days_between(task.touched, today())
        if days > task.repo.config.budgets["stale_days"]:
            yield HANDOFF_STALE.finding(task.path, days=days, word=task.word)


def _duplicates(board: Board) -> Iterator[Finding]:
    namesakes: dict[str, list[Task]] = {}
    for task in board.local:
        namesakes.setdefault(task.key, []).append(task)
    for tasks in namesakes.values():
        if len(tasks) > 1:
            for task in tasks:
                other = tasks[1] if task is tasks[0] else tasks[0]
                yield DUPLICATE.finding(task.path, name=task.name, other=other.path)


def _of_index(repo: Repo, board: Board) -> Iterator[Finding]:
    path, limit = repo.config.index, repo.config.budgets["index_lines"]
    try:
        change = index.plan(repo, board)
    except Unreadable as error:
        yield INDEX_UNREADABLE.finding(path, error.line, reason=error.reason)
        return
    if len(change.lines) > limit:
        yield INDEX_LONG.finding(path, size=len(change.lines), limit=limit)
    lines = [line for line in change.result() if line.kind != "blank"]
    if not any(line.is_stray or line.tail for line in lines):
        return
    from warmstart.base.secrets import secret_line

    if number := secret_line(change.text):
        yield SECRET.finding(path, number)
    previous = ""
    for line in lines:
        # A paragraph, a list, or all that stands under an unknown heading is one finding, not one a line.
        if line.kind == "detail" and previous in ("detail", "other_heading", "item"):
            continue
        finding = _of_line(repo, line)
        if finding and not (line.kind == previous == "item" and finding.severity == "warning"):
            yield finding
        previous = line.kind


def _of_line(repo: Repo, line: Line) -> Finding | None:
    path, limit = repo.config.index, repo.config.budgets["state_characters"]
    if line.kind in ("orphan", "repeat", "item") and not line.name and (line.path or line.state):
        return BLANK_NAME.finding(path, line.number, variant="index")
    if line.kind == "orphan" and line.path:
        variant = "" if is_handoff(repo, line.path) and not repo.exists(line.path) else "elsewhere"
        target = one_line(line.path, 120)
        return HANDOFF_MISSING.finding(
            path, line.number, variant=variant, target=target, folder=repo.config.handoffs
        )
    if line.kind == "repeat" and len(line.state) > limit:
        return STATE_LONG.finding(path, line.number, variant="index", size=len(line.state), limit=limit)
    if line.kind == "repeat" and line.task:
        return INDEX_ITEM.finding(path, line.number, variant="repeat", handoff=line.task.path)
    if line.kind in ("orphan", "item"):
        return INDEX_ITEM.finding(path, line.number)
    if line.kind == "other_heading":
        return INDEX_HEADING.finding(path, line.number)
    if line.kind == "detail" or line.tail:
        return INDEX_DETAIL.finding(path, line.number)
    return None
