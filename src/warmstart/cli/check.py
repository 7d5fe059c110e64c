"""`check`, `rule`, `allow` and `why`."""

from __future__ import annotations

from warmstart.base.findings import has_errors
from warmstart.base.messages import say
from warmstart.base.repo import Repo, set_up_root
from warmstart.base.text import one_line
from warmstart.cli import output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from warmstart.base.findings import Finding

_WARNINGS_SHOWN = 50


def check_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these files or folders")
    parser.add_argument(
        "--base", metavar="REV", help="judge changes since the merge base with REV (default HEAD)"
    )
    parser.add_argument("--fix", action="store_true", help="make the repairs that change no meaning")
    parser.add_argument(
        "--format", choices=("text", "json", "github"), default="text", help="how to print findings"
    )


def check(args: Namespace) -> int:
    """Run every rule: documents, frozen records, drift, routers, tasks, issues and the config.

    Exits with 1 if there is an error, and with 0 if there are only warnings.

      warmstart check
      warmstart check --base origin/main --format github
      warmstart check docs/decisions --fix
    """
    from warmstart.checks import run

    if args.fix:
        from warmstart.cli.inputs import session_of

        repo = Repo.open()
        session = session_of(repo, args)
        done, found = run.fix(repo, args.paths, args.base, session=session.id if session else None)
        for line in done:
            output.note(line)
    else:
        found = output.awaited("check", lambda: run.check(set_up_root(), args.paths, args.base))
    if args.json or args.format == "json":
        output.as_json([finding.as_json() for finding in found])
    elif args.format == "github":
        for finding in found:
            output.line(_annotation(finding))
    else:
        _print_text(found)
    return int(has_errors(found))


def _print_text(found: list[Finding]) -> None:
    """Every error, and so many warnings of each rule as do not bury the rest."""
    shown, counts = [], dict.fromkeys((finding.code for finding in found), 0)
    for finding in found:
        counts[finding.code] += finding.severity == "warning"
        if counts[finding.code] <= _WARNINGS_SHOWN:
            shown.append(finding)
    output.findings(shown)
    for code, count in counts.items():
        if count > _WARNINGS_SHOWN:
            output.line(say("docs.more_warnings", count=count - _WARNINGS_SHOWN, code=code))


def _annotation(finding: Finding) -> str:
    """A GitHub Actions workflow command."""

    def data(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    place = {"file": finding.path, "line": finding.line, "title": f"warmstart {finding.code}"}
    fields = (
        f"{name}={data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in place.items()
        if value
    )
    return f"::{finding.severity} {','.join(fields)}::{data(finding.message)}"


def rule_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="a rule's code, as findings show it")


def rule(args: Namespace) -> None:
    """Explain a rule, or list them all with their levels.

    warmstart rule
    warmstart rule revival
    """
    from warmstart.checks import registry

    repo = Repo.find(".")
    chosen = [registry.get(args.code)] if args.code else registry.rules().values()
    rows = [registry.describe(each, repo.config if repo else None) for each in chosen]
    if args.json:
        output.as_json(rows[0] if args.code else rows)
    elif args.code:
        row = rows[0]
        output.line(f"{row['code']} ({row['level']})\n\n{row['explanation']}\n")
        output.line(say("docs.rule_exits", code=row["code"]))
    else:
        cells = [[row["code"], row["level"], one_line(row["explanation"], 90)] for row in rows]
        output.table(say("docs.rule_columns").split(","), cells)


def allow_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file, a folder, a glob or a document's id")
    parser.add_argument("--reason", metavar="TEXT", help="why, for whoever reviews the exception")
    parser.add_argument("--rule", metavar="CODE", help="except this rule alone")
    parser.add_argument("--remove", action="store_true", help="end the exception")


def allow(args: Namespace) -> None:
    """Record an exception in .warmstart/allowed.json, for hooks and CI alike. With no PATH, list them.

    Without --rule it covers every rule but those about secrets and unreadable files.

      warmstart allow docs/decisions/ADR-0003-queues.md --reason "remove a customer's name"
      warmstart allow migrations/ --rule revival --reason "old migrations name the old table"
    """
    from warmstart.checks import allowing
    from warmstart.docs import allowed

    repo = Repo.open()
    if args.path is None:
        if args.reason or args.rule or args.remove:
            from warmstart.base.errors import UsageError

            raise UsageError(say("docs.needs_path"))
        _exceptions(allowed.load(repo), args)
        return
    entry = allowing.allow(repo, args.path, reason=args.reason, rule=args.rule, remove=args.remove)
    if args.json:
        output.as_json(entry)
    elif args.remove:
        output.line(say("docs.allow_removed", path=entry["path"]))
    else:
        covered = entry["rule"] or say("docs.all_rules")
        output.line(say("docs.allowed", path=entry["path"], rule=covered, file=allowed.PATH))


def _exceptions(entries: list[dict[str, str]], args: Namespace) -> None:
    if args.json:
        output.as_json(entries)
    elif entries:
        rows = [[each["path"], each.get("rule") or say("docs.all_rules"), each["reason"]] for each in entries]
        output.table(say("docs.exception_columns").split(","), rows)
    else:
        output.line(say("docs.no_exceptions"))


def why_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file or folder; it need not exist yet")


def why(args: Namespace) -> None:
    """Show the decisions, open questions and issues that bear on a file.

    warmstart why src/checkout/address.py
    """
    from warmstart.work import why as reasons

    repo = Repo.open()
    found = reasons.why(repo, repo.typed_path(args.path))
    if args.json:
        output.as_json(found)
    else:
        output.line(reasons.render(found))
