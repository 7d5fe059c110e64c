"""`check`: every rule, over the whole repository or some paths."""

from __future__ import annotations

from warmstart.base import cache
from warmstart.base.errors import UserError
from warmstart.base.findings import Finding
from warmstart.base.messages import say
from warmstart.base.text import checksum, nfc
from warmstart.checks import routers, settings
from warmstart.docs import allowed, audit, drift
from warmstart.docs.catalog import Catalog
from warmstart.docs.changes import Changes
from warmstart.tasks import rules as task_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from warmstart.base.repo import Repo

# What `gate --fix` mends.
_STRAY = (task_rules.INDEX_DETAIL.code, task_rules.INDEX_HEADING.code, task_rules.INDEX_ITEM.code)


def check(repo: Repo, paths: Sequence[str] = (), base: str | None = None, cwd: str = ".") -> list[Finding]:
    """The findings, errors first. "Changed" is against the merge base with `base`, or else against HEAD."""
    catalog = Catalog(repo)
    with audit.Audit(catalog) as documents:  # what needs no document's record is done meanwhile
        changes = Changes.since(repo, base)
        wanted = _scope(catalog, changes, paths, cwd)
        written = list(filter(wanted, changes.written))
        loaded = routers.find(repo, changes.added)
        found = [
            *settings.check(repo),
            *task_rules.findings(repo),
            *_of_issues(repo, written, wanted),
            *audit.secrets(catalog, written),
            *documents.findings(),
        ]
    found += drift.in_changes(catalog, changes, written)
    if any(map(catalog.places.of, (*changes.modified, *changes.deleted))):
        from warmstart.docs import frozen

        found += frozen.in_changes(changes)
    for path in filter(wanted, loaded):
        found += routers.check(catalog, path)
    return allowed.settle(repo, [finding for finding in found if wanted(finding.path)])


def _of_issues(repo: Repo, written: Sequence[str], wanted: Callable[[str], bool]) -> list[Finding]:
    """They depend only on the issue files and on which of those are changed, so they are kept."""

    def build() -> list[dict[str, Any]]:
        from warmstart.issues.rules import check_all

        return [finding.as_json() for finding in check_all(repo, set(changed))]

    listing = repo.scan(repo.config.issues)
    changed, stamp = [path for path in written if path in listing], cache.stamp(listing)
    key = stamp and f"{stamp} {checksum(' '.join(changed))}"
    rows = cache.view(repo, "issue-findings", key, build) if any(map(wanted, listing)) else []
    return [Finding(**row) for row in rows]


def fix(
    repo: Repo, paths: Sequence[str] = (), base: str | None = None, cwd: str = ".", session: str | None = None
) -> tuple[list[str], list[Finding]]:
    """Make the repairs that change no meaning. Returns a line for each, and the findings that remain."""
    from warmstart.docs import fixes
    from warmstart.tasks import mending

    found = check(repo, paths, base, cwd)
    conflicts = allowed.unmerged(repo)
    done = fixes.fix(repo, [finding for finding in found if finding.path not in conflicts], session)
    if any(finding.code in _STRAY for finding in found):
        done += [say("docs.moved", old=repo.config.index, new=path) for path in mending.fix(repo)]
    return done, check(repo, paths, base, cwd) if done else found


def _scope(catalog: Catalog, changes: Changes, names: Sequence[str], cwd: str) -> Callable[[str], bool]:
    """Whether a path is one of `names` or lies below one. A name may also be a document's id."""
    repo, chosen = catalog.repo, set()
    for name in names:
        path = repo.typed_path(name, cwd)
        if not repo.exists(path) and not any(
            nfc(f"{each}/").startswith(nfc(f"{path}/")) for each in changes.deleted
        ):
            if (doc := catalog.resolve(path) or catalog.resolve(name)) is None:
                raise UserError(say("base.file_missing", path=name))
            path = doc.path
        chosen.add(nfc(path))

    def wanted(path: str) -> bool:
        path = nfc(path)
        while path and path not in chosen:
            path = path.rpartition("/")[0]
        return path in chosen

    return wanted if chosen else lambda _: True
