"""What trackers answer with."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.issues.model import Issue


class Listing:
    """All of a tracker's issues, and how far to trust them."""

    def __init__(
        self,
        issues: list[Issue],
        *,
        age: float | None = None,
        offline: str = "",
        current_cycle: str = "",
        unreadable: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.issues = issues
        self.age = age  # Seconds since the last refresh. None when this is fresh, or nothing was ever cached.
        self.offline = offline  # Why a refresh that was asked for did not happen.
        self.current_cycle = current_cycle  # What `--cycle current` means, spelled as in `Issue.cycle`.
        self.unreadable = list(unreadable)  # A path and a reason for each file that could not be read.


class Written:
    """The outcome of a write."""

    def __init__(self, issue: Issue, *, changed: bool = True, notes: Iterable[str] = ()) -> None:
        self.issue = issue  # As read back; in a dry run, as it would be.
        self.changed = changed  # False when it already was as asked, so nothing was written.
        self.notes = list(notes)  # Sentences for the user, such as a field that the tracker could not keep.
