"""The rules for the one file that an agent has just edited."""

from __future__ import annotations

from warmstart.checks import routers
from warmstart.docs import allowed
from warmstart.docs.places import Places
from warmstart.tasks import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.docs.catalog import Catalog

_LOCK_WAIT = 2  # seconds; an edited index is synced first, and a hook must not hang on that


def lint(repo: Repo, path: str, catalog: Catalog | None = None) -> list[Finding]:
    """Levels and exceptions are applied. Give the catalog if one is at hand, to save a second scan."""
    found = allowed.settle(repo, _findings(repo, path, catalog))
    return [] if found and path in allowed.unmerged(repo) else found


def _findings(repo: Repo, path: str, catalog: Catalog | None) -> list[Finding]:
    place = Places(repo.config).of(path)
    if routers.is_loaded_by_agents(path) or (place and place.holds_document(path)):
        from warmstart.docs.catalog import Catalog

        return _of_document(catalog or Catalog(repo), path)
    if places.is_index(repo, path) or places.is_handoff(repo, path):
        from warmstart.tasks.rules import after_edit

        return after_edit(repo, path, _LOCK_WAIT)
    if path.startswith(repo.config.issues + "/"):
        from warmstart.issues import rules

        return rules.check_file(repo, path) if rules.is_issue_file(repo, path) else []
    return []


def _of_document(catalog: Catalog, path: str) -> list[Finding]:
    if routers.is_loaded_by_agents(path):
        return list(routers.check(catalog, path))
    from warmstart.docs import audit

    return audit.check_one(catalog, path) + audit.secrets(catalog, [path])
