"""`status`, which is also bare `warmstart`."""

from __future__ import annotations

import os

from warmstart.base.messages import say, use_language
from warmstart.base.text import one_line
from warmstart.briefings.overview import overview
from warmstart.cli import output, styled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import Any

    from warmstart.cli.styled import Line

    Data = dict[str, Any]

_TASKS = 5


def status(args: Namespace) -> None:
    """Show the state of things: tasks in flight, documents, issues, findings, and what to run next.

    It uses no network. Where warmstart is not set up, it says how to start.

    Examples:
      warmstart
      warmstart status --json
    """
    data = output.awaited("check", overview)
    if args.json:
        output.as_json(data)
    else:
        styled.lines(_state(data) if data["set_up"] else _welcome(data))


def _welcome(data: Data) -> list[Line]:
    # There is no config yet to name a language.
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    use_language("ko" if locale.startswith("ko_") else "en")
    here = say("status.not_set_up", name=one_line(data["repository"])) if data["repository"] else ""
    steps = [("warmstart init", "init")] if here else [("git init && warmstart init", "git")]
    return [
        [("warmstart", "bold"), (say("status.about"), "")],
        [(here or say("status.no_repository"), "")],
        [],
        *_steps([*steps, ("warmstart demo", "demo"), ("warmstart --help", "help")]),
    ]


def _state(data: Data) -> list[Line]:
    tasks, found = data["tasks"], data["findings"]
    branch = f" ({one_line(data['branch'])})" if data["branch"] else ""
    documents = [say(f"status.{name}", count=count) for name, count in data["documents"].items() if count]
    counts = [say(f"status.{name if n > 1 else name[:-1]}", count=n) for name, n in found.items() if n]
    colour = "red" if found["errors"] else "yellow" if found["warnings"] else "green"
    return [
        [(one_line(data["repository"]), "bold"), (branch, "dim")],
        _row("tasks", say("status.in_flight", count=len(tasks)) if tasks else say("status.none")),
        *map(_task, tasks[:_TASKS]),
        *([[(f"  {say('status.more', count=len(tasks) - _TASKS)}", "dim")]] if tasks[_TASKS:] else []),
        _row("documents", ", ".join(documents) or say("status.none")),
        _row("issues", _issues(data["issues"])),
        *([(f"  {one_line(note)}", "dim")] for note in data["issues"]["notes"][:_TASKS]),
        _row("check", ", ".join(counts) or say("status.clean"), colour),
        [],
        *_steps(_next(data)),
    ]


def _row(name: str, text: str, style: str = "") -> Line:
    return [(f"{say(f'status.{name}')}: ", "bold"), (text, style)]


def _task(task: Data) -> Line:
    marks = [task["updated"], task["branch"], task["holder"] and say("brief.in_use")]
    where = one_line(", ".join(filter(None, marks)))
    return [
        (f"  {one_line(task['name'], 60)}", "cyan"),
        (f": {one_line(task['problem'] or task['state'], 120)}", "red" if task["problem"] else ""),
        (f" ({where})" if where else "", "dim"),
    ]


def _issues(issues: Data) -> str:
    if not issues["active"]:
        return say("status.not_fetched" if issues["active"] is None else "status.none")
    thin = f"{issues['estimated_thin']:,}{'' if issues['all_scored'] else '+'}"
    return say(
        "status.thin" if issues["estimated_thin"] else "status.active", count=issues["active"], thin=thin
    )


def _next(data: Data) -> list[tuple[str, str]]:
    """The few commands that matter most now, each with the key of its reason."""
    free = [task for task in data["tasks"] if not task["holder"] and not task["problem"]]
    issues, has_documents = data["issues"], any(data["documents"].values())
    installed = "WARMSTART_LAUNCHER" not in os.environ  # the vendored copy has no `doctor` or `report`
    wanted = [
        (any(data["findings"].values()), "warmstart check", "check"),
        (issues["unsent"], "warmstart unsent list", "unsent"),
        (free, free[0]["command"] if free else "", "resume"),
        (installed and not data["hooks_have_run"], "warmstart doctor", "doctor"),
        (issues["active"] is None, "warmstart issue list", "fetch"),
        (issues["active"] and not free, "warmstart issue next", "next"),
        (not data["tasks"] and not issues["active"], "warmstart task start NAME", "start"),
        (not has_documents, "warmstart doc new adr TITLE", "decide"),
        (installed and (has_documents or issues["active"]), "warmstart report --open", "report"),
    ]
    steps = [(command, why) for when, command, why in wanted if when]
    return [*steps[:4], ("warmstart --help", "help")]


def _steps(steps: list[tuple[str, str]]) -> list[Line]:
    """Commands in one column and reasons in another. A Korean syllable is two cells wide."""
    import unicodedata

    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)

    column = min(max(width(command) for command, _ in steps), 60)
    return [
        [
            (f"  {command}", "green"),
            (f"{' ' * (column - width(command))}  # {say(f'status.why_{why}')}", "dim"),
        ]
        for command, why in steps
    ]
