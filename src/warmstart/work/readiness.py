"""What can be started now: open, waiting for nothing, and written so that a fresh agent can begin."""

from __future__ import annotations

from warmstart.issues.query import Links, in_order
from warmstart.work.advice import assess

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.model import Issue
    from warmstart.issues.query import Scope
    from warmstart.issues.score.result import Score
    from warmstart.issues.trackers.results import Listing

    Scored = list[tuple[Issue, Score]]

_FIRST_BATCH = 20


def next_up(repo: Repo, listing: Listing, scope: Scope, limit: int) -> tuple[Scored, Scored]:
    """The first `limit` ready issues (0 is all), and the unblocked ones passed over on the way as thin."""
    waiting = in_order(Links(listing.issues).startable(scope.select(listing)))
    ready: Scored = []
    thin: Scored = []
    # Growing batches: the answer is usually near the top, and each batch costs a search of the repository.
    size = max(_FIRST_BATCH, 2 * limit) if limit else len(waiting)
    while waiting:
        batch, waiting, size = waiting[:size], waiting[size:], size * 4
        for issue, score in zip(batch, assess(repo, batch), strict=True):
            (ready if score.ready else thin).append((issue, score))
            if limit and len(ready) == limit:
                return ready, thin
    return ready, thin
