"""`linear:TEAM`."""

from __future__ import annotations

from warmstart.issues.trackers.remote import PrefixedTracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.issues.trackers.live.service import Service


class LinearTracker(PrefixedTracker):
    KIND, EXAMPLE, ADDRESS_VARIABLE = "linear", "ENG", "LINEAR_API_URL"

    def connect(self) -> Service:
        from warmstart.issues.trackers.live import credentials
        from warmstart.issues.trackers.live.linear import Linear

        return Linear(credentials.linear(), self.target)
