"""The next free number of a series, with the archive, other worktrees and the default branch in mind."""

from __future__ import annotations

import os
from contextlib import ExitStack, contextmanager

from warmstart.base import git
from warmstart.base.errors import UserError
from warmstart.base.lock import Lock
from warmstart.base.repo import Repo, is_set_up
from warmstart.base.text import fold
from warmstart.docs.catalog import Catalog, id_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.docs.model import Doc
    from warmstart.docs.places import Place

_WIDTH = 4
_PLACEHOLDERS = (999, 9999)  # what adopted folders call their templates


@contextmanager
def locked(repo: Repo) -> Iterator[None]:
    """The repository's lock, inside one that all its worktrees share, so that no two take one number."""
    first = next(filter(is_set_up, git.worktrees(repo.root)), repo.root)
    with ExitStack() as stack:
        try:
            stack.enter_context(Lock(Repo(first, repo.config).state("numbers-lock")))
        except (UserError, OSError):
            pass  # a sandbox may keep us out of the other worktree; `check` still finds a clash
        with repo.lock():
            yield


def split(identifier: str) -> tuple[str, str]:
    """`ADR-0009` as `ADR-` and `0009`."""
    prefix = identifier.rstrip("0123456789")
    return prefix, identifier[len(prefix) :]


def prefix_of(repo: Repo, doc_type: str) -> str:
    """A type that only an adopted folder has goes by its own name."""
    types = repo.config.types
    return types[doc_type]["prefix"] if doc_type in types else doc_type.upper()


def next_id(catalog: Catalog, place: Place, prefix: str) -> str:
    """The next id in our format, as wide as the series has been."""
    series = [split(doc.id)[1] for doc in catalog.docs if not doc.adopted and _in_series(doc.id, prefix)]
    width = len(min(series, key=len)) if series else _WIDTH
    return f"{prefix}-{next_number(catalog, place, prefix):0{width}}"


def next_number(catalog: Catalog, place: Place, prefix: str = "") -> int:
    """With a prefix, that series counts wherever it is. Without one, the folder's records count."""
    from warmstart.docs.adopted.naming import Name

    repo = catalog.repo
    docs = [*catalog.docs, *(doc for sibling in repo.siblings() for doc in _docs_of(sibling))]
    if prefix:
        numbers = [split(doc.id)[1] for doc in docs if _in_series(doc.id, prefix)]
    else:  # another adopted folder has a series of its own, but our folders and the archive share this one
        series = {
            id_key(doc.id).rpartition("-")[0] for doc in catalog.docs if catalog.places.of(doc.path) is place
        }
        shared = [doc for doc in docs if (home := catalog.places.of(doc.path)) and home.kind != "adopted"]
        numbers = [split(doc.id)[1] for doc in shared if any(_in_series(doc.id, each) for each in series)]
    paths = [path for doc in docs for path in (doc.path, *doc.former_paths)]
    for commit in git.default_branch_commits(repo.root, repo.config.default_branch):
        folders = (place.folder, repo.config.archive)
        paths += git.paths(
            repo.root, "ls-tree", "-r", "-z", "--name-only", commit, "--", *map(git.literal, folders)
        )
    for path in set(paths):
        named = bool(prefix) and fold(os.path.basename(path)).startswith(fold(prefix) + "-")
        if named or catalog.places.of(path) is place:
            name = Name(path)
            own_series = not prefix or not name.prefix or _in_series(name.prefix + "0", prefix)
            if (
                own_series
                and not name.dated
                and name.number.isdecimal()
                and (named or int(name.number) not in _PLACEHOLDERS)
            ):
                numbers.append(name.number)
    return max(map(int, numbers), default=0) + 1


def _docs_of(sibling: Repo) -> list[Doc]:
    try:
        return Catalog(sibling).docs
    except UserError:
        return []  # its own sessions are told


def _in_series(identifier: str, prefix: str) -> bool:
    series, _, number = id_key(identifier).rpartition("-")
    return series == fold(prefix) and number.isdecimal() and len(number) < 16
