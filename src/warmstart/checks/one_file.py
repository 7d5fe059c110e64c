"""The rules for the one document, router or issue that an agent has just edited."""

from __future__ import annotations

from warmstart.checks import routers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.findings import Finding
    from warmstart.docs.catalog import Catalog


def lint(catalog: Catalog, path: str) -> list[Finding]:
    """Levels and exceptions are applied. Each kind of file loads only its own rules."""
    if found := _findings(catalog, path):
        from warmstart.docs import allowed

        return allowed.settle_file(catalog.repo, path, found)
    return []


def _findings(catalog: Catalog, path: str) -> list[Finding]:
    repo, place = catalog.repo, catalog.places.of(path)
    if routers.is_loaded_by_agents(path):
        return list(routers.check(catalog, path))
    if place and place.holds_document(path):
        from warmstart.docs import audit

        return audit.check_one(catalog, path) + audit.secrets(catalog, [path])
    if path.startswith(repo.config.issues + "/"):
        from warmstart.issues import rules

        return rules.check_file(repo, path) if rules.is_issue_file(repo, path) else []
    return []
