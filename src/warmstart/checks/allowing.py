"""`allow`: checks what a person typed, and records the exception."""

from __future__ import annotations

from warmstart.base import git
from warmstart.base.errors import UsageError, UserError
from warmstart.base.messages import say
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import nfc, one_line
from warmstart.checks import registry
from warmstart.docs import allowed
from warmstart.docs.catalog import Catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo

MAX_REASON = 500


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
    path = repo.typed_path(name, cwd)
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
