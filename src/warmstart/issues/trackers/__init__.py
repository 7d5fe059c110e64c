"""The trackers, and the one table that names them. Each is imported only when it is used."""

from __future__ import annotations

from warmstart import load_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.trackers.protocol import Tracker

# The kind in a spec: its module in this package, its class, and how the spec is written.
TRACKERS = {
    "local": ("local", "LocalTracker", "local"),
    "linear": ("linear", "LinearTracker", "linear:TEAM"),
    "github": ("github", "GitHubTracker", "github:OWNER/REPO"),
    "jira": ("jira", "JiraTracker", "jira:PROJECT"),
}


def open_tracker(repo: Repo, spec: str | None = None) -> Tracker:
    """The tracker that `spec` names, or else the repository's own."""
    spec = repo.config.tracker["spec"] if spec is None else spec
    kind, _, target = (part.strip() for part in spec.partition(":"))
    kind = kind.lower()
    if kind not in TRACKERS or (kind == "local") == bool(target):
        from warmstart.base.errors import UserError
        from warmstart.base.messages import say

        forms = ", ".join(form for _, _, form in TRACKERS.values())
        raise UserError(say("issues.unknown_tracker", spec=spec, forms=forms))
    module, name, _ = TRACKERS[kind]
    tracker: Tracker = getattr(load_module(f"issues.trackers.{module}"), name)(repo, target)
    return tracker
