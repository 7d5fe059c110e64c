"""What stands in for a retired document's text, and the exits from withholding it."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.docs import allowed
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import Doc, headline, label
from warmstart.docs.withholding import RETIRED_READ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.base.repo import Repo


def labels(source: Catalog | Repo, paths: Iterable[str]) -> dict[str, str]:
    """Each path's label, and the decision now in force if there is one."""
    catalog = source if isinstance(source, Catalog) else Catalog(source)
    known = catalog.metadata_view(
        "labels", lambda: {doc.path: _sentence(catalog, doc) for doc in catalog.docs if doc.is_retired}
    )
    # On a file system that ignores case, a path may be spelled otherwise than in the listing.
    return {
        path: known.get(path) or f"{label(Doc(id=path, title=path, status='archived'))}." for path in paths
    }


def _sentence(catalog: Catalog, doc: Doc) -> str:
    heirs = [headline(each) for each in catalog.heirs(doc) if not each.is_undecided]
    in_force = [say("guard.in_force", line="; ".join(heirs[:3]))] if heirs else []
    return " ".join([f"{catalog.label(doc)}.", *in_force])


def exempt(repo: Repo, path: str) -> bool:
    """By the config, by `allow`, or because the file has a conflict to resolve."""
    return not allowed.settle_file(repo, path, [RETIRED_READ.finding(path)])
