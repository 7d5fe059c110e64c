"""What a command may ask of a tracker. Each command is written once, against this.

Only type checkers import this module, so it may use `typing`. The values that cross it are in
`issues.model`, `issues.change` and `issues.trackers.results`.

Every failure is a `UserError` that names its cause. Callers have already refused secrets, checked
values against `issues.model`, and put each key through `key`. With `dry_run`, a method may read,
writes nothing, and returns what it would have written.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from warmstart.issues.change import Change
from warmstart.issues.model import Issue
from warmstart.issues.trackers.results import Listing, Written

# Called now and then with the number of issues fetched so far.
Progress = Callable[[int], None]


class Tracker(Protocol):
    """Made as `TrackerClass(repo, target)`, where the target is what follows the colon in the spec.

    Hooks and the brief call the constructor, `key`, `keys_in`, `stamp`, and the two readers with
    `refresh=False`. Those need no credentials, no network, and only light standard-library imports.
    """

    spec: str  # "local", "linear:HMI", "github:acme/shop", "jira:PROJ"

    def key(self, typed: str) -> str:
        """The key for what a person typed (`hmi-18`, `12`, an address), or a UserError."""

    def keys_in(self, text: str) -> list[str]:
        """The keys that a prompt names, in order, once each. `HMI-18을` names one; `UTF-8` does not."""

    def stamp(self) -> str | None:
        """Text that changes whenever `issues(refresh=False)` would, in a few ms; None if it cannot tell."""

    def issues(self, *, refresh: bool, bodies: bool = True, progress: Progress | None = None) -> Listing:
        """Every issue, closed ones too, in any order and without comments. Callers filter and sort.

        With `refresh`, first fetch what changed; if the service cannot be reached, answer from the
        cache and set `offline`. Without `bodies`, a tracker may leave each body empty to save time.
        """

    def get(self, key: str, *, refresh: bool) -> tuple[Issue, float | None]:
        """One issue with its comments, and its age in seconds if it came from a cache that may be stale."""

    def goals(self, *, refresh: bool) -> list[str]:
        """The names of the open projects or milestones."""

    def create(self, draft: Issue, *, dry_run: bool = False) -> Written:
        """Create an issue from the draft's title, body, priority, estimate, labels, parent, blockers,
        project and cycle. Its state, dates, source, assignee and comments matter only to imports: keep
        what the tracker can, and at least whether it is closed.
        """

    def edit(self, base: Issue, change: Change, *, dry_run: bool = False) -> Written:
        """Make a change that was decided while looking at `base`. Starting and closing are changes of state.

        Re-read, change only what `change` names, write, and read back. Keep what somebody else changed
        since `base`; where both changed the same text, raise a UserError that shows both.
        """

    def comment(self, key: str, text: str, *, dry_run: bool = False) -> Written:
        """Add a Markdown comment."""

    def check_access(self) -> str:
        """For `doctor`: a line saying what was reached and as whom, or a UserError with the fix."""
