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
    after_clear: bool = False,
    for_subagent: bool = False,
    closing: str = "",
) -> Brief:
    repo = catalog.repo
    budgets = repo.config.budgets
    held = board.held(session) if session else None
    own = held or (board.offered(session, after_clear=after_clear) if session and not for_subagent else None)
    opening = {
        "guide": say("brief.guide_subagent") if for_subagent else _guide(repo),
        "task": _own_task(own, own is held, for_subagent) if own else "",
    }
    room = budgets["brief_characters"] - sum(len(text) + 1 for text in (*opening.values(), closing) if text)
    sections = fit(_sections(catalog, board, own, with_warnings=not for_subagent), room)
    parts = {**opening, **sections, "handoff": "", "closing": closing}
    if room < 0:  # a budget smaller than the opening lines
        return Brief({"guide": Brief(parts).text[: budgets["brief_characters"]]})
    if held and not for_subagent and not held.problem:
        from warmstart.brief.handoff import excerpt

        spare = budgets["brief_with_handoff_bytes"] - len(Brief(parts).text.encode(errors="replace")) - 1
        parts["handoff"] = excerpt(catalog, held, spare)
    return Brief(parts)


def _guide(repo: Repo) -> str:
    from warmstart.issues.lookups import rule_line

    return f"{say('brief.guide')}\n{rule_line(repo)}"


def _own_task(task: Task, is_held: bool, for_subagent: bool) -> str:
    key = "parent_task" if for_subagent else "own_task" if is_held else "offered_task"
    line = say(f"brief.{key}", task=_task_line(task, with_next=False), command=task.resume_command)
    return line + (f"\n{say('brief.next', next=one_line(task.next, 200))}" if task.next else "")


def _task_line(task: Task, with_next: bool) -> str:
    if task.problem:
        return f"{one_line(task.name, 60)}: {say('brief.unreadable_task')}"
    marks = [say("brief.on_branch", branch=one_line(task.branch, 40))] if task.branch else []
    marks += [say("brief.in_use")] if task.holder and with_next else []
    line = f"{one_line(task.name, 60)}: {task.short_state}" + (f" ({', '.join(marks)})" if marks else "")
    step = one_line(task.next.lstrip("-* "), LINE) if with_next and not task.done else ""
    return f"{line}. {say('brief.next', next=step)}" if step else line


def _sections(catalog: Catalog, board: Board, own: Task | None, with_warnings: bool) -> list[Section]:
    others = [task for task in board.tasks if task is not own and not task.done]
    tasks = [_task_line(task, with_next=True) for task in others[:_LISTED]]
    docs = lines_by_section(catalog)

    def of_documents(name: str, options: str, weight: int = 1) -> Section:
        return Section(name, docs[name][0], f"doc list{options}", docs[name][1], weight)

    unreadable, count = docs["unreadable"]
    errors, warnings = _warnings(catalog.repo, board) if with_warnings else ([], [])
    total = count + len(errors) + len(warnings) if with_warnings else 0
    return [
        Section("tasks", tasks, "task list", len(others), weight=3),
        of_documents("decided", " --status current", weight=3),
        of_documents("nongoals", " --type nongoal"),
        of_documents("open", ""),
        of_documents("retired", ""),
        of_documents("watch", ""),
        Section("warnings", errors + unreadable + warnings if total else [], "check", total),
    ]


def _warnings(repo: Repo, board: Board) -> tuple[list[str], list[str]]:
    """What is broken, and what is merely untidy."""
    from warmstart.docs.allowed import settle
    from warmstart.issues.lookups import thin_count
    from warmstart.tasks import rules

    errors, warnings = [], []
    try:
        thin, exact = thin_count(repo)
    except UserError as error:
        errors.append(one_line(str(error), 200))
    else:
        if thin:
            warnings.append(say("brief.thin_issues", count=f"{thin}{'' if exact else '+'}"))
    findings = settle(repo, rules.findings(repo, board))
    errors += [one_line(f"{each.path}: {each.message}", 220) for each in findings if each.severity == "error"]
    if untidy := [each for each in findings if each.severity != "error"]:
        warnings.append(
            say("brief.gate", count=len(untidy), codes=", ".join(sorted({each.code for each in untidy})))
        )
    return errors, warnings
