"""The brief: derived from the files each time, and within its budget at any size."""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.brief.documents import LINE, lines_by_section
from warmstart.brief.layout import Section, fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.base.sessions import Session
    from warmstart.docs.catalog import Catalog
    from warmstart.tasks.board import Board
    from warmstart.tasks.model import Task

_LISTED = 60  # tasks; more than any sensible budget shows
_WITH_NEXT = 3  # tasks whose next step does not wait for spare room


class Brief:
    def __init__(self, parts: dict[str, str]) -> None:
        self.parts = {name: text for name, text in parts.items() if text}
        self.text = "\n".join(self.parts.values())
        self.sizes = {name: len(text) for name, text in self.parts.items()}


def compose(
    catalog: Catalog,
    board: Board,
    session: Session | None,
    *,
    for_subagent: bool = False,
    closing: str = "",
) -> Brief:
    repo = catalog.repo
    budgets = repo.config.budgets
    held = board.held(session) if session else None
    own = held or (board.offered(session) if session and not for_subagent else None)
    about = _own_task(own, own is held, for_subagent) if own else ""
    step = f"\n{say('brief.next', next=one_line(own.next, 200))}" if own and own.next else ""
    opening = {
        "guide": say("brief.guide_subagent") if for_subagent else _guide(repo),
        "task": about + step,
    }
    room = budgets["brief_characters"] - sum(len(text) + 1 for text in (*opening.values(), closing) if text)
    sections = fit(_sections(catalog, board, own, with_warnings=not for_subagent), room)
    parts = {**opening, **sections, "handoff": "", "closing": closing}
    if room < 0:  # a budget smaller than the opening lines
        return Brief({"guide": Brief(parts).text[: budgets["brief_characters"]]})
    if held and not for_subagent and not held.problem:
        from warmstart.brief.handoff import excerpt

        spare = budgets["brief_with_handoff_bytes"] - len(Brief(parts).text.encode(errors="replace")) - 1
        if shown := excerpt(catalog, held, spare):
            parts.update(handoff=shown, task=about)  # the handoff has the next step
    return Brief(parts)


def _guide(repo: Repo) -> str:
    from warmstart.issues.lookups import rule_line

    return f"{say('brief.guide')}\n{rule_line(repo)}"


def _own_task(task: Task, is_held: bool, for_subagent: bool) -> str:
    key = "parent_task" if for_subagent else "own_task" if is_held else "offered_task"
    return say(f"brief.{key}", task=_task_line(task, is_own=True), command=task.resume_command)


def _task_line(task: Task, *, is_own: bool = False) -> str:
    state = say("brief.unreadable_task") if task.problem else task.short_state
    marks = [say("brief.on_branch", branch=one_line(task.branch, 40))] if task.branch else []
    marks += [say("brief.in_use")] if task.holder and not is_own else []
    line = one_line(task.name, 60) + (f": {state}" if state else "")
    return f"{line} ({', '.join(marks)})" if marks else line


def _other_tasks(tasks: list[Task]) -> Section:
    """Knowing that a task exists matters more than its next step, but for those likely to be taken up."""
    listed = tasks[:_LISTED]
    likely = [task for task in listed if not task.holder][:_WITH_NEXT]
    section = Section("tasks", [], "task list", len(tasks), weight=3)
    for task in listed:
        line = _task_line(task)
        step = say("brief.next", next=one_line(task.next, LINE))
        fuller = f"{line.rstrip('.')}. {step}" if task.next else line
        section.lines.append(fuller if task in likely else line)
        section.fuller.append(fuller)
    return section


def _sections(catalog: Catalog, board: Board, own: Task | None, with_warnings: bool) -> list[Section]:
    # By key, since the copy that is listed may be another worktree's.
    others = [task for task in board.tasks if not task.done and not (own and task.key == own.key)]
    docs = lines_by_section(catalog)

    def of_documents(name: str, options: str, weight: int = 1) -> Section:
        return Section(name, docs[name][0], f"doc list{options}", docs[name][1], weight)

    sections = [
        _other_tasks(others),
        of_documents("decided", " --status current", weight=3),
        of_documents("nongoals", " --type nongoal --status current"),
        of_documents("open", " --status undecided"),
        of_documents("retired", " --status retired"),
        of_documents("watch", " --status retired", weight=2),
    ]
    if with_warnings:
        unreadable, count = docs["unreadable"]
        errors, warnings = _warnings(catalog.repo, board)
        total = count + len(errors) + len(warnings)
        sections.append(Section("warnings", errors + unreadable + warnings, "check", total))
    return sections


def _warnings(repo: Repo, board: Board) -> tuple[list[str], list[str]]:
    """What is broken, and what is merely untidy."""
    from warmstart.docs.allowed import settle
    from warmstart.issues.lookups import thin_line
    from warmstart.tasks import rules

    errors, warnings = [], []
    try:
        thin = thin_line(repo)
    except UserError as error:
        errors.append(one_line(str(error), 200))
    else:
        if thin:
            warnings.append(thin)
    findings = settle(repo, rules.findings(repo, board))
    errors += [one_line(f"{each.path}: {each.message}", 220) for each in findings if each.severity == "error"]
    if untidy := [each for each in findings if each.severity != "error"]:
        warnings.append(
            say("brief.gate", count=len(untidy), codes=", ".join(sorted({each.code for each in untidy})))
        )
    return errors, warnings
