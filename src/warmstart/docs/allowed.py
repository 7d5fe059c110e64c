"""The exits from a rule: a level in the config, an exception with its reason, and an unresolved merge."""

from __future__ import annotations

import json
import os

from warmstart.base import cache, files
from warmstart.base.errors import Unreadable
from warmstart.base.findings import with_levels
from warmstart.base.messages import say
from warmstart.base.text import BOM, nfc, today

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo

PATH = ".warmstart/allowed.json"
# An exception made for another purpose must not hide a leak or a lost file.
_ONLY_BY_NAME = ("secret", "unreadable")


def load(repo: Repo) -> list[dict[str, str]]:
    """Each exception: `path`, `reason`, `date`, and `rule` if it is for one rule alone."""
    if not repo.exists(PATH):
        return []
    try:
        entries = json.loads(repo.read(PATH).removeprefix(BOM))
    except (ValueError, RecursionError, FileNotFoundError) as error:
        raise Unreadable(say("docs.bad_allowed"), path=PATH, line=getattr(error, "lineno", None)) from None
    if not isinstance(entries, list) or not all(map(_well_formed, entries)):
        raise Unreadable(say("docs.bad_allowed"), path=PATH)
    return entries


def _well_formed(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and all(isinstance(value, str) for value in entry.values())
        and all(entry.get(key, "").strip() for key in ("path", "reason"))
    )


def change(repo: Repo, path: str, rule: str, reason: str | None) -> bool:
    """Record an exception, or with no reason remove it. False if there was none to remove."""
    with repo.lock():
        entries = load(repo)
        kept = [
            entry
            for entry in entries
            if entry["path"] != path or (entry.get("rule", "") != rule and (rule or reason))
        ]
        if reason:
            kept.append({"path": path, **({"rule": rule} if rule else {}), "reason": reason, "date": today()})
        kept.sort(key=lambda entry: (entry["path"], entry.get("rule", "")))
        if kept:
            repo.write(PATH, json.dumps(kept, ensure_ascii=False, indent=2) + "\n")
        elif entries:
            repo.remove(PATH)
    return bool(reason) or len(kept) < len(entries)


def settle(repo: Repo, findings: Iterable[Finding]) -> list[Finding]:
    """The findings to report: at their configured levels, in order, and without those excepted."""
    found = with_levels(repo.config, findings)
    try:
        entries = load(repo) if found else []
    except Unreadable:
        return found  # `check` names the file
    return [each for each in found if not any(_covers(entry, each.path, each.code) for entry in entries)]


def settle_file(repo: Repo, path: str, findings: Iterable[Finding]) -> list[Finding]:
    """`settle` for what a hook finds in one file. While that has a conflict to resolve, nothing holds."""
    kept = settle(repo, findings)
    return [] if kept and path in unmerged(repo) else kept


def _covers(entry: dict[str, str], path: str, code: str) -> bool:
    rule, pattern = entry.get("rule"), entry["path"]
    if rule != code and (rule or any(word in code for word in _ONLY_BY_NAME)):
        return False
    if "*" not in pattern:
        return f"{nfc(path)}/".startswith(nfc(pattern).rstrip("/") + "/")
    from warmstart.base import globs

    return globs.matches(pattern, path)


def unmerged(repo: Repo) -> list[str]:
    """Paths with a conflict to resolve. git is asked only when its index has changed."""
    from warmstart.base import git

    return cache.view(repo, "unmerged", _index_stamp(repo), lambda: sorted(git.unmerged(repo.root)))


def _index_stamp(repo: Repo) -> str | None:
    """A cache key for what git's index holds. git replaces the file, so its inode changes too."""
    from warmstart.base import git

    if "GIT_INDEX_FILE" in os.environ:  # inside a git hook, which may work on a copy
        return None
    try:
        return cache.stamp({"": files.status_of(os.stat(os.path.join(git.git_dir(repo.root), "index")))})
    except OSError:
        return None
