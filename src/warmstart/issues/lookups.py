"""What hooks, the brief, `why` and search ask about issues. No network, and only light imports."""

from __future__ import annotations

import re

from warmstart.base import cache
from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line
from warmstart.issues.query import Scope, in_order
from warmstart.issues.trackers import open_tracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.model import Issue

SCORING_SECONDS = 0.06


def cached_issues(repo: Repo) -> list[Issue]:
    """Every issue, with its description."""
    return open_tracker(repo).issues(refresh=False).issues


def thin_count(repo: Repo) -> tuple[int, bool]:
    """How many active issues a fresh agent could not start, by their text, and whether that is all.

    A session must not wait for a thousand new issues to be scored, so each call scores only some.
    """
    tracker = open_tracker(repo)
    stamp = tracker.stamp()
    count: int | None = cache.load(repo, "issue-thin", stamp) if stamp else None
    if count is not None:
        return count, True
    active = [issue for issue in Scope(repo.config).select(tracker.issues(refresh=False)) if issue.active]
    count, exact = 0, True
    if active:
        from warmstart.issues.estimates import text_scores

        scored = text_scores(repo, active, SCORING_SECONDS)
        count, exact = sum(not score.ready for _, score in scored), len(scored) == len(active)
    if exact and stamp:
        cache.store(repo, "issue-thin", stamp, count)
    return count, exact


def rule_line(repo: Repo) -> str:
    """The rule for every new issue, whichever way it is created."""
    goals = one_line(", ".join(repo.config.goals), 80)
    return say("issues.rule", goals=f" ({goals})" if goals else "")


def named_in(repo: Repo, prompt: str) -> list[Issue]:
    """The issues that a prompt names, unless they are known to be closed.

    One that is newer than the cache comes with its id alone.
    """
    from warmstart.issues.model import Issue

    tracker = open_tracker(repo)
    keys = tracker.keys_in(prompt)
    known = {issue.id: issue for issue in tracker.issues(refresh=False, bodies=False).issues} if keys else {}
    named = (known.get(key) or Issue(key, "") for key in keys)
    return [issue for issue in named if issue.state != "closed"]


def naming_path(repo: Repo, path: str) -> list[Issue]:
    """The issues, not closed, that name a file or folder, something in it, or a folder above it."""
    path = nfc(path).strip("/")
    top, name = path.partition("/")[0], path.rpartition("/")[2]
    found = []
    for issue in cached_issues(repo) if path else ():
        # Trackers escape underscores, and Windows turns the slashes round.
        text = nfc(f"{issue.title}\n{issue.body}").replace("\\_", "_").replace("\\", "/")
        if issue.state != "closed" and (name in text or f"{top}/" in text) and _names(text, path):
            found.append(issue)
    return in_order(found)


def _names(text: str, path: str) -> bool:
    # Latin letters on neither side: a Korean particle may follow a path directly.
    edged = rf"(?<![A-Za-z0-9_/.-])(?:\./)?{re.escape(path)}(?![A-Za-z0-9_-]|\.[A-Za-z0-9])"
    if ("/" in path or "." in path) and re.search(edged, text):
        return True
    for word in re.findall(r"[\w./-]+", text, re.ASCII if path.isascii() else 0):
        word = word.removeprefix("./").rstrip(".")
        folder = word.rstrip("/")
        if "/" in folder and path.startswith(f"{folder}/"):
            return True
        if word.startswith(f"{path}/"):
            return True
        if path.endswith(f"/{word}") and ("/" in word or _is_telling(word)):
            return True
    return False


def _is_telling(name: str) -> bool:
    """Nearly every folder has an `index.ts`, so that name alone points nowhere."""
    from warmstart.issues.words import bare, word_list

    return "." in name and bare(name.partition(".")[0]) not in word_list("vague_names")
