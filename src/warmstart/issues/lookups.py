"""What hooks, the brief, `why` and search ask about issues. No network, and only light imports."""

from __future__ import annotations

import os
import re
import time

from warmstart.base import cache
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line
from warmstart.issues.query import Scope, in_order
from warmstart.issues.trackers import open_tracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.model import Issue
    from warmstart.issues.trackers.protocol import Tracker

HANDFUL = 20
_COUNT = "issue-thin"
# Nothing is cached about a file until its timestamp is this old, and a command may have just written one.
_SETTLE_SECONDS = 0.025


def cached_issues(repo: Repo) -> list[Issue]:
    """Every issue, with its description."""
    return open_tracker(repo).issues(refresh=False).issues


def thin_count(repo: Repo) -> tuple[int, bool]:
    """How many active issues a fresh agent could not start, by their text, and whether that is all.

    A session must not wait for a thousand new issues, so it scores a handful, and commands the rest.
    """
    tracker = open_tracker(repo)
    stamp = tracker.stamp()
    count, exact = (stamp and cache.load(repo, _COUNT, stamp)) or _count(repo, tracker, stamp, HANDFUL)
    return count, exact


def update_count(repo: Repo, tracker: Tracker) -> None:
    """Scores new texts ahead of the next brief, unless the result could not be kept."""
    if not repo.cache_key or not os.access(os.path.join(repo.root, ".warmstart"), os.W_OK):
        return
    try:
        if (stamp := tracker.stamp()) is None:
            time.sleep(_SETTLE_SECONDS)
            stamp = tracker.stamp()
        counted = stamp and cache.load(repo, _COUNT, stamp)
        if not counted or not counted[1]:
            _count(repo, tracker, stamp, None)
    except UserError:
        return  # the brief reports it, and the command that was asked for has done its work


def _count(repo: Repo, tracker: Tracker, stamp: str | None, at_most: int | None) -> tuple[int, bool]:
    from warmstart.issues.estimates import text_scores

    active = [issue for issue in Scope(repo.config).select(tracker.issues(refresh=False)) if issue.active]
    scored = text_scores(repo, active, at_most)
    counted = sum(not score.ready for _, score in scored), len(scored) == len(active)
    if stamp:
        cache.store(repo, _COUNT, stamp, counted)
    return counted


def thin_line(repo: Repo) -> str:
    """The count as the brief gives it; "" if there is nothing to say."""
    count, exact = thin_count(repo)
    if not exact:
        return say("issues.thin_so_far" if count else "issues.unscored", count=count)
    return say("issues.thin_count", count=count) if count else ""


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
