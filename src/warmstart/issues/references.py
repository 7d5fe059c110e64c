"""Looks up what a typed change names: its goal, the current cycle, its parent and its blockers.

A remote tracker does this only once the change is saved, since any lookup can fail.
"""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import did_you_mean, say
from warmstart.base.text import fold, nearest, one_line
from warmstart.issues.query import Links

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.change import Change
    from warmstart.issues.model import Issue
    from warmstart.issues.trackers.protocol import Tracker


def resolve(repo: Repo, tracker: Tracker, base: Issue, change: Change) -> None:
    """Puts each name in its stored form, or raises a UserError."""
    if change.goal:
        parts = [_goal(repo, tracker, change.goal), change.blocks.get("commitment")]
        change.goal, change.blocks["commitment"] = "", ": ".join(filter(None, parts))
    if change.cycle and fold(change.cycle) == "current":
        listing = tracker.issues(refresh=True, bodies=False)
        change.cycle = listing.current_cycle
        if not change.cycle:
            raise UserError(listing.offline or say("issues.no_cycle"))
    _links(tracker, base, change)


def _goal(repo: Repo, tracker: Tracker, goal: str) -> str:
    goals = repo.config.goals or tracker.goals(refresh=True)
    found = [each for each in goals if fold(each) == fold(goal)]
    found = found or [each for each in goals if fold(goal) in fold(each)]
    if goals and len(found) != 1:
        hint = did_you_mean(nearest(goal, goals))
        listed = one_line("; ".join(goals), 600)
        raise UserError(say("issues.unknown_goal", goal=one_line(goal, 80), goals=listed, hint=hint))
    return found[0] if found else goal


def _links(tracker: Tracker, base: Issue, change: Change) -> None:
    change.parent = change.parent and tracker.key(change.parent)
    change.add_blockers = [tracker.key(key) for key in change.add_blockers]
    # A blocker that no longer exists must still be removable.
    written = set(map(fold, base.blockers))
    change.remove_blockers = [
        key if fold(key) in written else tracker.key(key) for key in change.remove_blockers
    ]
    targets = [(key, False) for key in change.add_blockers]
    if change.parent:
        targets.append((change.parent, True))
    if base.id and targets:
        links = Links(tracker.issues(refresh=True, bodies=False).issues)
        for key, by_parent in targets:
            if links.reaches(key, base.id, by_parent=by_parent):
                raise UserError(say("issues.circle", id=base.id, other=key))
