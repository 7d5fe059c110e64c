"""`jira:PROJECT`, on Jira Cloud."""

from __future__ import annotations

from warmstart.issues.trackers.remote import PrefixedTracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.issues.trackers.live.service import Service


class JiraTracker(PrefixedTracker):
    KIND, EXAMPLE, ADDRESS_VARIABLE = "jira", "PROJ", "JIRA_URL"

    def connect(self) -> Service:
        from warmstart.issues.trackers.live import credentials
        from warmstart.issues.trackers.live.jira import Jira

        return Jira(credentials.jira(), self.target, self.repo.config.tracker["issue_type"])
