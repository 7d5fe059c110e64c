"""The rules for the one document, router or issue that an agent has just edited."""

from __future__ import annotations

from warmstart.checks import routers
from warmstart.docs import allowed
from warmstart.docs.places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.docs.catalog import Catalog


def lint(repo: Repo, path: str, catalog: Catalog | None = None) -> list[Finding]:
    """Levels and exceptions are applied. Give the catalog if one is at hand, to save a second scan."""
    return allowed.settle_file(repo, path, _findings(repo, path, catalog))


def _findings(repo: Repo, path: str, catalog: Catalog | None) -> list[Finding]:
    place = Places(repo.config).of(path)
    if routers.is_loaded_by_agents(path) or (place and place.holds_document(path)):
        from warmstart.docs.catalog import Catalog

        return _of_document(catalog or Catalog(repo), path)
    if path.startswith(repo.config.issues + "/"):
        from warmstart.issues import rules

        return rules.check_file(repo, path) if rules.is_issue_file(repo, path) else []
    return []


def _of_document(catalog: Catalog, path: str) -> list[Finding]:
    if routers.is_loaded_by_agents(path):
        return list(routers.check(catalog, path))
    from warmstart.docs import audit

    return audit.check_one(catalog, path) + audit.secrets(catalog, [path])
