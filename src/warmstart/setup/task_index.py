"""The task index's part in a set-up: bringing in a hand-kept one, and putting it back afterwards."""

from __future__ import annotations

import os

from warmstart.base import git
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.setup.edits.originals import Originals
from warmstart.setup.edits.plan import Change, Plan
from warmstart.tasks import index, index_memory, mending


class BringIn:
    """What will happen to the index. Making one reads everything, so that any refusal comes first."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._path = repo.config.index
        self._text = repo.read_optional(self._path)
        self._tracked = _is_tracked(repo)
        self._handoffs = {path: repo.read_optional(path) for path in mending.bring_in(repo, dry_run=True)}

    @property
    def changes(self) -> list[Change]:
        """For reporting: the new texts are not known here."""
        own = {self._path: self._text} if self._text is None or self._handoffs else {}
        return [Change(path, before, "") for path, before in (own | self._handoffs).items()]

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._handoffs:
            notes.append(say("setup.index_moved", path=self._path, count=len(self._handoffs)))
        if self._tracked:
            notes.append(say("setup.index_untracked", path=self._path))
        return notes

    def apply(self) -> None:
        repo = self._repo
        mending.bring_in(repo)
        if self._handoffs:
            plan = Plan(repo)
            originals = Originals(plan)
            for path, before in self._handoffs.items():
                originals.record(path, repo.read_optional(path), before or "", private=True)
            originals.save()
            plan.apply()
        if self._tracked:
            git.run(repo.root, "update-index", "--force-remove", "--", self._path)


def plan_removal(plan: Plan, originals: Originals) -> bool:
    """Delete a generated index, or put back the file that it replaced. True if one is put back."""
    repo = plan.repo
    if not repo.exists(repo.config.index) or not index.is_bare(repo):
        return False
    state = repo.absolute(".warmstart/state")
    names = os.listdir(state) if os.path.isdir(state) else []
    backups = [name for name in names if name.startswith(mending.BACKUP_PREFIX)]
    if not backups:
        if index_memory.named_in(plan.read(repo.config.index) or ""):
            plan.put(repo.config.index, None)
        return False
    latest = max(backups, key=lambda name: os.stat(os.path.join(state, name)).st_mtime_ns)
    plan.put(repo.config.index, plan.read(f".warmstart/state/{latest}"))
    plan.put(f".warmstart/state/{latest}", None)
    # Their text is back where it came from. A handoff that has been worked in since is left as it is.
    for path in repo.scan(repo.config.handoffs):
        if originals.knows(path) and (text := plan.read(path)):
            plan.put(path, originals.restore(path, text) or None)
    return True


def track_again(repo: Repo) -> None:
    """Undo the untracking, unless it has been committed."""
    if not _is_tracked(repo) and git.blobs(repo.root, "HEAD", [repo.config.index]):
        git.run(repo.root, "reset", "--quiet", "--", git.literal(repo.config.index))


def _is_tracked(repo: Repo) -> bool:
    return bool(git.paths(repo.root, "ls-files", "-z", "--", git.literal(repo.config.index)))
