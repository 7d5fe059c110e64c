"""`check`: every rule, over the whole repository or some paths."""

from __future__ import annotations

from warmstart.base import cache
from warmstart.base.errors import UserError
from warmstart.base.findings import Finding
from warmstart.base.messages import say
from warmstart.base.parallel import Job
from warmstart.base.repo import Repo
from warmstart.base.text import checksum, nfc
from warmstart.checks import routers
from warmstart.docs import allowed, audit
from warmstart.docs.catalog import Catalog
from warmstart.docs.changes import Changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from warmstart.base.files import Listing


def check(root: str, paths: Sequence[str] = (), base: str | None = None, cwd: str = ".") -> list[Finding]:
    """The findings, errors first. "Changed" is against the merge base with `base`, or else against HEAD.

    git answers while the config is read, and the documents are read while the other memories are.
    """
    with Job(lambda: _ask_git(root, base)) as asking:
        repo = Repo(root)
        catalog, issues = Catalog(repo), repo.scan(repo.config.issues)
        with audit.begin_survey(catalog, 0 if paths else len(issues)) as surveying:
            found = _of_settings_and_tasks(repo)
            compared, loaded = asking.result()
            changes = Changes.of(compared)
            wanted = _scope(catalog, changes, paths, cwd)
            written = list(filter(wanted, changes.written))
            found += _of_issues(repo, issues, written) if any(map(wanted, issues)) else []
            found += audit.secrets(catalog, written)
            found += audit.complete(catalog, surveying.result())
    found += _of_changes(catalog, changes, written)
    for path in filter(wanted, loaded):
        found += routers.check(catalog, path)
    return allowed.settle(repo, [finding for finding in found if wanted(finding.path)])


def _ask_git(root: str, base: str | None) -> tuple[dict[str, Any], list[str]]:
    changes = Changes.since(root, base)
    return vars(changes), routers.find(root, changes.added)


def _of_settings_and_tasks(repo: Repo) -> list[Finding]:
    from warmstart.checks import settings
    from warmstart.tasks import rules

    return [*settings.check(repo), *rules.findings(repo)]


def _of_changes(catalog: Catalog, changes: Changes, written: list[str]) -> list[Finding]:
    found = []
    if written:
        from warmstart.docs import drift

        found += drift.in_changes(catalog, changes, written)
    if any(map(catalog.places.of, (*changes.modified, *changes.deleted))):
        from warmstart.docs import frozen

        found += frozen.in_changes(catalog.repo, changes)
    return found


def _of_issues(repo: Repo, listing: Listing, written: Sequence[str]) -> list[Finding]:
    """They depend only on the issue files and on which of those are changed, so they are kept."""

    def build() -> list[dict[str, Any]]:
        from warmstart.issues.rules import check_all

        return [finding.as_json() for finding in check_all(repo, set(changed), listing)]

    changed, stamp = [path for path in written if path in listing], cache.stamp(listing)
    key = stamp and f"{stamp} {checksum(' '.join(changed))}"
    return [Finding(**row) for row in cache.view(repo, "issue-findings", key, build)]


def fix(
    repo: Repo, paths: Sequence[str] = (), base: str | None = None, cwd: str = ".", session: str | None = None
) -> tuple[list[str], list[Finding]]:
    """Make the repairs that change no meaning. Returns a line for each, and the findings that remain."""
    from warmstart.docs import fixes
    from warmstart.tasks import mending, rules

    found = check(repo.root, paths, base, cwd)
    conflicts = allowed.unmerged(repo)
    done = fixes.fix(repo, [finding for finding in found if finding.path not in conflicts], session)
    # What `gate --fix` mends.
    stray = (rules.INDEX_DETAIL.code, rules.INDEX_HEADING.code, rules.INDEX_ITEM.code)
    if any(finding.code in stray for finding in found):
        done += [say("docs.moved", old=repo.config.index, new=path) for path in mending.fix(repo)]
    return done, check(repo.root, paths, base, cwd) if done else found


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
