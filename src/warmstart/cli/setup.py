"""`init`, `uninstall`, `doctor` and `demo`."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from warmstart.base.messages import LANGUAGES, say, use_language
from warmstart.cli import output

if TYPE_CHECKING:
    from warmstart.setup.demo import Line
    from warmstart.setup.planning import Outcome

# Many files that come and go together are reported as their folder.
_GROUPS = (".warmstart/vendor/", ".claude/skills/", ".agents/skills/")
_DEMO_STYLES = {
    "scene": ("\n== ", "bold"),
    "story": ("", ""),
    "command": ("$ ", "cyan"),
    "output": ("    ", "dim"),
    "hook": ("  | ", "green"),
}


def init_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--host",
        action="append",
        default=[],
        help="claude, codex, gemini, copilot, cursor or opencode; repeatable (default: those found in use)",
    )
    add("--adopt", action="append", default=[], metavar="DIR", help="govern a folder of decisions as it is")
    add("--tracker", metavar="SPEC", help="local, linear:TEAM, github:OWNER/REPO or jira:PROJECT")
    add("--language", type=str.lower, choices=LANGUAGES, help="default: inferred from the repository")
    switch = argparse.BooleanOptionalAction
    add("--vendor", action=switch, help="copy the core into the repository, so that Python alone runs it")
    add("--mcp", action=switch, help="register `warmstart mcp` with each host")
    _dry_run(parser)


def init(args: argparse.Namespace) -> None:
    """Set this repository up: the config, the router block, the task index, skills, and each agent's hooks.

    Safe to repeat. Other tools' settings are kept, and if any file is refused, nothing is changed.

    examples:
      warmstart init
      warmstart init --host claude --host codex --adopt docs/adr
      warmstart init --tracker linear:SHOP --dry-run
    """
    from warmstart.setup.install import Choices, install

    choices = Choices(args.host, args.adopt, args.tracker, args.language, args.vendor, args.mcp)
    _report(install(".", choices, args.dry_run), args, "setup.already_set_up")


def uninstall_arguments(parser: argparse.ArgumentParser) -> None:
    _dry_run(parser)


def uninstall(args: argparse.Namespace) -> None:
    """Take out what `init` put in, for every agent.

    Handoffs, documents, issues, unsent writes, and any config or skill that you edited all stay.

    examples:
      warmstart uninstall --dry-run
      warmstart uninstall
    """
    from warmstart.setup import uninstall

    _report(uninstall.uninstall(".", args.dry_run), args, "setup.nothing_to_remove")


def doctor(args: argparse.Namespace) -> int:
    """Check the set-up, fire each installed hook with a real payload, and say whether an agent has run them.

    Exits 1 if anything is broken. Each failure comes with its fix.

    examples:
      warmstart doctor
      warmstart doctor --json
    """
    from dataclasses import asdict

    from warmstart.setup.doctor import examine

    checks = examine(".")
    if args.json:
        output.as_json([asdict(check) for check in checks])
    else:
        headers = [say(f"setup.column_{name}") for name in ("status", "subject", "result")]
        output.table(headers, [(check.status, check.subject, check.message) for check in checks])
    return int(any(check.status == "error" for check in checks))


def demo_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", type=str.lower, choices=LANGUAGES, help="default: the locale's")


def demo(args: argparse.Namespace) -> None:
    """Play two agent sessions in a scratch repository, with the real commands and the real hooks.

    It needs no agent, account or network, and leaves nothing behind.

    examples:
      warmstart demo
      warmstart demo --language ko
    """
    from dataclasses import asdict

    from warmstart.setup.demo import play
    from warmstart.setup.detect import locale_language

    use_language(args.language or locale_language())
    if args.json:
        output.as_json([asdict(line) for line in play()])
        return
    for line in play():
        _show(line)


def _show(line: Line) -> None:
    prefix, style = _DEMO_STYLES[line.kind]
    rows = line.text.rstrip().split("\n")
    text = "\n".join(prefix + row for row in rows)
    if output.on_terminal():
        from rich.console import Console
        from rich.text import Text

        Console().print(Text(text, style=style), soft_wrap=True)
    else:
        output.line(text)


def _dry_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")


def _report(outcome: Outcome, args: argparse.Namespace, unchanged: str) -> None:
    if args.json:
        changes = [{"path": change.path, "action": change.action} for change in outcome.changes]
        output.as_json(
            {"dry_run": args.dry_run, "changes": changes, "notes": outcome.notes, "next": outcome.next_steps}
        )
        return
    rows: dict[tuple[str, str], list[str]] = {}
    for change in outcome.changes:
        if not change.path.startswith(".warmstart/state/"):
            group = next(filter(change.path.startswith, _GROUPS), change.path)
            rows.setdefault((change.action, group), []).append(change.path)
    output.line(say("setup.would_change" if args.dry_run else "setup.changed") if rows else say(unchanged))
    for (action, group), paths in rows.items():
        shown = say("setup.files_in", folder=group, count=len(paths)) if paths[1:] else paths[0]
        output.line(f"  {say(f'setup.action_{action}')}  {shown}")
    if outcome.notes:
        output.line("\n" + "\n".join(outcome.notes))
    if outcome.next_steps and not args.dry_run:
        output.line("\n" + say("setup.next"))
        for number, step in enumerate(outcome.next_steps, 1):
            output.line(f"  {number}. {step}")
