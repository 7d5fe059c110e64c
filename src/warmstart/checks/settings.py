"""Settings and exceptions that have no effect, and recording an exception."""

from __future__ import annotations

from warmstart.base import config
from warmstart.base.errors import Unreadable, UsageError, UserError
from warmstart.base.findings import Rule
from warmstart.base.messages import say
from warmstart.base.text import fold, lines_of, nearest, nfc, one_line
from warmstart.checks import registry
from warmstart.docs import allowed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo

UNKNOWN = Rule("rules", "config-unknown", "warning")
EXCEPTIONS_UNREADABLE = Rule("rules", "exceptions-unreadable", "error")

MAX_REASON = 500


def check(repo: Repo) -> Iterator[Finding]:
    for key in repo.config.unknown_keys:
        hint = " " + say("base.did_you_mean", word=guess) if (guess := _nearest_key(key)) else ""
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


def allow(
    repo: Repo,
    name: str,
    *,
    reason: str | None,
    rule: str | None = None,
    remove: bool = False,
    cwd: str = ".",
) -> dict[str, str | None]:
    """Record or remove an exception for a file, a folder, a glob, or a document named by its id."""
    from warmstart.base.secrets import refuse_secrets

    code = rule if remove else rule and registry.get(rule).code
    path = _path(repo, name, cwd, must_exist=not remove)
    reason = None if remove else one_line(reason or "")
    if reason is not None and not 0 < len(reason) <= MAX_REASON:
        raise UsageError(say("docs.needs_reason", limit=MAX_REASON))
    refuse_secrets(reason)
    if not allowed.change(repo, path, code or "", reason):
        raise UserError(say("docs.no_exception", path=path))
    return {"path": path, "rule": code or None, "reason": reason}


def _path(repo: Repo, name: str, cwd: str, *, must_exist: bool) -> str:
    from warmstart.base import git
    from warmstart.docs.catalog import Catalog

    path = from_user(repo, name, cwd)
    if not path.strip("*/"):
        raise UsageError(say("docs.allow_everything"))
    if "*" in path or repo.exists(path):
        return nfc(path)
    catalog = Catalog(repo)
    if doc := catalog.resolve(name):
        return nfc(doc.path)
    # A frozen file may be deleted already, or about to be made; anything else is a typing error.
    if (
        must_exist
        and not catalog.places.of(path)
        and not git.ask(repo.root, "ls-files", "--", git.literal(path))
    ):
        raise UserError(say("base.file_missing", path=name))
    return nfc(path)


def from_user(repo: Repo, name: str, cwd: str) -> str:
    """Our name for a typed path. Findings print paths from the root, so those work in a subfolder too."""
    name = name.replace("\\", "/")
    path = repo.relative(name, cwd)
    if (
        (path is None or not repo.exists(path))
        and (rooted := repo.relative(name, repo.root))
        and repo.exists(rooted)
    ):
        return rooted
    if path is None:
        raise UserError(say("docs.outside", path=name))
    return path
