"""Checked writes to any tracker. What is refused is refused before anything is sent.

A remote tracker is handed each command whole, as it was typed, so that it can keep it and finish it later.
"""

from __future__ import annotations

from warmstart.base.errors import UsageError, UserError
from warmstart.base.lock import Lock
from warmstart.base.messages import say
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import fold, one_line, with_newlines
from warmstart.issues.blocks import heading
from warmstart.issues.change import Change
from warmstart.issues.model import TIER_LABEL, Issue
from warmstart.issues.query import Scope
from warmstart.issues.references import resolve
from warmstart.issues.repair import FILL_IN, flag_of
from warmstart.issues.trackers import open_tracker
from warmstart.issues.trackers.remote import RemoteTracker
from warmstart.issues.trackers.results import Written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.trackers.protocol import Progress

MAX_TITLE = 255
MAX_BODY = 1_000_000


class Writer:
    """With `dry_run`, each method checks everything, writes nothing, and returns what it would write."""

    def __init__(self, repo: Repo, *, dry_run: bool = False) -> None:
        self.repo = repo
        self.tracker = open_tracker(repo)
        self.dry_run = dry_run

    def exclusive(self) -> Lock:
        """Hold this from reading issues to writing what follows from them.

        A slow service must not hold up the notes and documents that wait for the repository's lock.
        """
        return self.repo.lock() if self.tracker.spec == "local" else Lock(self.repo.state("issues-lock"))

    def all_issues(self, progress: Progress | None = None) -> list[Issue]:
        """Every issue as it is now. With any missing we could not tell what exists already."""
        listing = self.tracker.issues(refresh=True, progress=progress)
        causes = [listing.offline, *(f"{path}: {reason}" for path, reason in listing.unreadable)]
        if any(causes):
            raise UserError(say("issues.incomplete", cause=next(filter(None, causes))))
        return listing.issues

    def create(
        self, change: Change, *, tier: str | None = None, source: str = "", created: str = ""
    ) -> Written:
        """A new issue, made by applying the change to an empty one in the configured project and label."""
        scope = Scope(self.repo.config)
        blank = Issue("", "", project=scope.project, labels=scope.labels, source=source, created=created)
        change.title = change.title or ""
        self._check(blank, change, tier)
        # The file that `issue score` takes begins with the title.
        first, _, rest = (change.body or "").partition("\n")
        if first.startswith("# ") and fold(one_line(first[2:])) == fold(change.title):
            change.body = rest.lstrip("\n")
        if isinstance(self.tracker, RemoteTracker):
            return self.tracker.writer(self.dry_run).create(blank, change)
        resolve(self.repo, self.tracker, blank, change)
        return self.tracker.create(change.apply(blank), dry_run=self.dry_run)

    def edit(self, typed: str, change: Change, *, tier: str | None = None) -> Written:
        """A tier of "" is inferred again."""
        if isinstance(self.tracker, RemoteTracker):
            base = self._remote_base(typed)
            self._check(base, change, tier)
            return self.tracker.writer(self.dry_run).edit(base, change, as_typed=True)
        with self.exclusive():
            base = self.read(typed)
            self._check(base, change, tier)
            resolve(self.repo, self.tracker, base, change)
            return self.tracker.edit(base, change, dry_run=self.dry_run)

    def _remote_base(self, typed: str) -> Issue:
        """The issue with the text that its editor last saw, so that a later edit is not overwritten."""
        key = self.tracker.key(typed)
        seen = self._attempt_read(key, refresh=False)
        # If it cannot be read the write will fail too, with the cause, and the tracker will keep the text.
        base = self._attempt_read(key, refresh=True) or Issue(key, "")
        base.body = (seen or base).body
        return base

    def _attempt_read(self, key: str, *, refresh: bool) -> Issue | None:
        try:
            return self.tracker.get(key, refresh=refresh)[0]
        except UserError:
            return None

    def comment(self, typed: str, text: str) -> Written:
        if not text.strip():
            raise UsageError(say("issues.empty_comment"))
        _refuse(text)
        return self.tracker.comment(self.tracker.key(typed), _clean(text), dry_run=self.dry_run)

    def close(self, typed: str, *, comment: str = "", dropped: bool = False) -> Written:
        """The comment goes first: it is the part that could not be typed again from memory."""
        change = Change(state="closed", resolution="dropped" if dropped else "done")
        if comment.strip() and isinstance(self.tracker, RemoteTracker):
            _refuse(comment)
            return self.tracker.writer(self.dry_run).comment(self.tracker.key(typed), _clean(comment), change)
        notes = self.comment(typed, comment).notes if comment.strip() else []
        with self.exclusive():
            base = self.read(typed)
            if base.state == "closed" and not dropped:
                return Written(base, changed=bool(comment.strip()), notes=notes)
            written = self.tracker.edit(base, change, dry_run=self.dry_run)
        written.notes[:0] = notes
        return written

    def read(self, typed: str) -> Issue:
        return self.tracker.get(self.tracker.key(typed), refresh=True)[0]

    def _check(self, base: Issue, change: Change, tier: str | None) -> None:
        """Refuses what must not be written, and puts the rest of the change in its stored form."""
        check_text(change)
        change.language = self.repo.config.language
        if change.state is not None and change.resolution is None:
            change.resolution = "done" if change.state == "closed" else ""
        if tier is not None:
            if tier:
                change.add_labels.append(TIER_LABEL + tier)
            others = (label for label in base.labels if label.lower() != TIER_LABEL + tier)
            change.remove_labels += [label for label in others if label.lower().startswith(TIER_LABEL)]


def check_text(change: Change) -> None:
    """Refuses secrets, an unfilled repair command and oversized text; evens out line ends."""
    _refuse(change.title, change.body, change.project, change.cycle, *change.blocks.values())
    _refuse(change.goal, *change.add_labels)
    if change.title is not None:
        change.title = one_line(change.title)
        if not 0 < len(change.title) <= MAX_TITLE:
            raise UsageError(say("issues.bad_title", limit=MAX_TITLE))
    change.body = change.body and _clean(change.body)
    for key, text in change.blocks.items():
        if text.strip() in (FILL_IN, "..."):
            raise UsageError(say("issues.unfilled", flag=flag_of(key), block=heading(key, "en")))
        change.blocks[key] = _clean(text)


def _refuse(*texts: str | None) -> None:
    if sum(len(text or "") for text in texts) > MAX_BODY:
        raise UserError(say("issues.too_long", limit=f"{MAX_BODY:,}"))
    refuse_secrets(*texts)


def _clean(text: str) -> str:
    return with_newlines(text, "\n").strip("\n").rstrip()
