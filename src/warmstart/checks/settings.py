"""The rules for settings and exceptions that have no effect."""

from __future__ import annotations

from warmstart.base import config
from warmstart.base.errors import Unreadable
from warmstart.base.findings import Rule
from warmstart.base.messages import did_you_mean
from warmstart.base.text import fold, lines_of, nearest, one_line
from warmstart.checks import registry
from warmstart.docs import allowed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo

UNKNOWN = Rule("rules", "config-unknown", "warning")
EXCEPTIONS_UNREADABLE = Rule("rules", "exceptions-unreadable", "error")


def check(repo: Repo) -> Iterator[Finding]:
    for key in repo.config.unknown_keys:
        hint = did_you_mean(_nearest_key(key))
        yield UNKNOWN.finding(config.PATH, _line(repo, config.PATH, key), key=one_line(key, 60), hint=hint)
    named = [(config.PATH, code) for code in repo.config.rules]
    try:
        named += [(allowed.PATH, entry["rule"]) for entry in allowed.load(repo) if entry.get("rule")]
    except Unreadable as error:
        yield EXCEPTIONS_UNREADABLE.finding(allowed.PATH, error.line, reason=error.reason)
    known = registry.rules() if named else {}
    for path, code in named:
        if code not in known:
            yield UNKNOWN.finding(
                path, _line(repo, path, code), variant="rule", why=registry.not_a_rule(code)
            )


def _nearest_key(key: str) -> str | None:
    table, _, name = key.rpartition(".")
    tables = {
        "": config.DEFAULTS,
        "adopted": config.ADOPTED_DEFAULTS,
        "types": config.DEFAULTS["types"]["adr"],
    }
    table = table.partition(".")[0]
    return nearest(name, tables.get(table) or config.DEFAULTS[table])


def _line(repo: Repo, path: str, key: str) -> int | None:
    name = key.rpartition(".")[2]
    lines = enumerate(lines_of(fold(repo.read(path))), 1)
    return next((number for number, line in lines if name in line.partition("#")[0]), None)
