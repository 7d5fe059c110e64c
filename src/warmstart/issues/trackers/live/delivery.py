"""Carries out one saved write: sends it at most once, keeps what others changed, and reads it back."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import fold, one_line
from warmstart.issues.change import Change
from warmstart.issues.model import Comment, Issue
from warmstart.issues.references import resolve
from warmstart.issues.times import utc
from warmstart.issues.trackers.live import markdown, merge
from warmstart.issues.trackers.live.errors import Throttled, TooLong, Transient
from warmstart.issues.trackers.live.service import Record, blank, changed, differences
from warmstart.issues.trackers.remote import RemoteTracker
from warmstart.issues.trackers.results import Written
from warmstart.issues.trackers.unsent import Unsent

T = TypeVar("T")


class Delivery:
    """It notes its progress in `write.attempt`, so that a later try can tell what has arrived."""

    def __init__(self, tracker: RemoteTracker, write: Unsent, dry_run: bool) -> None:
        self._tracker, self._write, self._dry_run = tracker, write, dry_run
        self._repo = tracker.repo
        self._reader = tracker.reader()
        self._service = self._reader.service

    def run(self, *, resending: bool, force: bool) -> Written:
        action, content = self._write.action, self._write.content
        if action == "comment":
            return self._comment(self._text(content["text"]))
        change = Change(**content.get("change", {}))
        if action == "close":
            return self._close(self._text(content["text"]), change)
        if action == "edit":
            base = Issue(**content["base"])
            if content.get("as_typed"):
                resolve(self._repo, self._tracker, base, change)
            change.body = change.body and self._text(change.body)
            change.blocks = {key: self._text(text) for key, text in change.blocks.items()}
            return self._edit(None if force else base, change)
        draft = Issue.from_json_with_comments(content["draft"])
        resolve(self._repo, self._tracker, draft, change)
        draft = change.apply(draft)
        draft.body = self._text(draft.body)
        return self._create(draft, refuse_namesake=resending and not force)

    def _close(self, text: str, change: Change) -> Written:
        said = self._comment(text)
        if said.issue.state == "closed" and change.resolution == "done":
            return said
        closed = self._edit(said.issue, change)
        closed.issue.comments = said.issue.comments
        return Written(closed.issue, notes=dict.fromkeys(said.notes + closed.notes))

    def _text(self, text: str) -> str:
        self._check_size(text)
        return markdown.with_paths_as_code(text) if self._service.REWRITES_MARKDOWN else text

    def _check_size(self, text: str) -> None:
        if len(text) > (limit := self._service.TEXT_LIMIT):
            raise TooLong(self._service.http.message("too_long", length=f"{len(text):,}", limit=f"{limit:,}"))

    def _read(self, key: str) -> Record:
        """An unsent write is a file that anyone may have edited, so its key is checked again."""
        return self._reader.read(self._tracker.key(key))

    def _edit(self, base: Issue | None, change: Change) -> Written:
        """With no `base`, whatever is there now is taken as seen."""
        write, key = self._write, self._write.key
        notes: list[str] = []
        seen: list[Issue] = []

        def cycle() -> tuple[Issue, bool]:
            """Repeated whole: after any wait, the text that we meant to send may be out of date."""
            nonlocal base
            notes.clear()
            current = self._read(key)
            if not self._dry_run:
                self._reader.remember(current, key)
            seen.append(current.issue)
            base, left = base or seen[0].copy(), change
            if change.append:
                if not write.attempt:  # Nothing of ours can be there, and adding overwrites nobody.
                    base.body = current.issue.body
                copies = merge.copies(current.issue, change)
                left = merge.not_arrived(change, write.attempt or {}, copies)
            wanted = merge.merged(base, current.issue, left, write.attempt is not None)
            if wanted.body != current.issue.body:
                self._check_size(wanted.body)
            steps = self._service.plan(current, wanted, notes)
            if steps and not self._dry_run:
                if changed(current.issue, wanted, "title", "body"):
                    self._confirm_unchanged(current)
                write.attempt = write.attempt or {}
                if change.append:
                    write.attempt |= {block: copies[block] for block in left.blocks}
                    write.content["base"] = self._reader.scrubbed(current.issue.to_json())
                    write.save(self._repo)
                for step in steps:
                    step()
            return wanted, bool(steps) or len(seen) > 1

        wanted, wrote = self._service.http.patiently(cycle)
        before = seen[0]
        if before.id != key:
            notes.append(say("trackers.moved", key=key, new=before.id))
        if self._dry_run or not wrote:
            return Written(wanted if wrote else before, changed=wrote, notes=notes)
        stored = self._read(before.id)
        self._reader.remember(stored, before.id)
        merge.check_text(before, wanted, stored.issue, change)
        return Written(stored.issue, notes=notes + merge.shortfalls(before, wanted, stored.issue))

    def _confirm_unchanged(self, current: Record) -> None:
        """No service has a conditional write, so the last thing before ours is one more look."""
        if changed(current.issue, self._read(current.issue.id).issue, "title", "body"):
            raise Transient(say("trackers.busy_issue", key=current.issue.id), 0)

    def _create(self, draft: Issue, *, refuse_namesake: bool) -> Written:
        service, write = self._service, self._write
        notes: list[str] = []
        service.plan(blank(), draft, [])  # Refuses an unknown project or parent while nothing exists yet.

        def arrived(attempt: dict[str, Any]) -> str | None:
            if "key" in attempt:  # It was confirmed, and only reading it back failed.
                return str(attempt["key"])
            for record in map(service.record, service.arrivals(attempt["before"], attempt["token"])):
                found = record.issue
                twin = fold(found.title) == fold(one_line(draft.title)) and not record.hidden
                if service.IDEMPOTENT or (twin and markdown.resembles(draft.body, found.body)):
                    return found.id
            return None

        if refuse_namesake and not (write.attempt and arrived(write.attempt)):
            self._refuse_namesake(draft)
        if self._dry_run:
            return Written(draft)
        key = self._once(service.newest, arrived, lambda token: service.create(draft, token, notes), notes)
        write.attempt = {**(write.attempt or {}), "key": key}
        stored = self._read(key)
        self._reader.remember(stored, key)
        issue = self._finish(stored.issue, draft, notes)
        notes += merge.shortfalls(blank().issue, draft, issue)
        return Written(issue, notes=dict.fromkeys(notes))

    def _refuse_namesake(self, draft: Issue) -> None:
        """Since this failed, the user may have filed it by hand, or again in other words."""
        for issue in self._reader.issues(None).issues:
            if issue.created >= utc(self._write.saved) and fold(issue.title) == fold(one_line(draft.title)):
                raise merge.Conflict(say("trackers.namesake", key=issue.id))

    def _finish(self, issue: Issue, draft: Issue, notes: list[str]) -> Issue:
        """Send what a create cannot carry. The issue exists by now, so a failure here is only a note."""
        rest = Change(add_blockers=differences(issue.blockers, draft.blockers)[0])
        if draft.parent and not issue.parent:
            rest.parent = draft.parent
        if draft.state == "open":  # Nobody asked for a state, so the workflow's first one stands.
            draft.state = issue.state
        elif draft.state != issue.state:
            rest.state, rest.resolution = draft.state, draft.resolution
        writes: list[Callable[[], Written]] = []
        if rest.add_blockers or rest.parent or rest.state:
            writes.append(partial(self._tracker.edit, issue, rest))
        writes += [partial(self._tracker.comment, issue.id, _with_byline(each)) for each in draft.comments]
        for write in writes:
            try:
                written = write()
            except UserError as error:
                notes.append(str(error))
            else:
                issue = written.issue
                notes += written.notes
        return issue

    def _comment(self, text: str) -> Written:
        service, write = self._service, self._write
        record = self._read(write.key)
        issue = record.issue
        notes = [say("trackers.moved", key=write.key, new=issue.id)] if issue.id != write.key else []
        if write.action == "close" and write.attempt is None:
            issue.comments = service.comments(record)
            if issue.comments and markdown.same(text, issue.comments[-1].body):  # Said by an earlier run.
                return Written(issue, changed=False, notes=notes)
        if self._dry_run:
            issue.comments = [*service.comments(record), Comment(text)]
            return Written(issue, notes=notes)

        def copies() -> int:
            return sum(markdown.resembles(text, comment.body) for comment in service.comments(record))

        def post(token: str) -> bool:
            service.post_comment(record, text, token)
            return True

        self._once(copies, lambda attempt: copies() > attempt["before"] or None, post, notes)
        stored = self._read(issue.id)
        stored.issue.comments = service.comments(stored)
        self._reader.remember(stored, write.key, with_comments=True)
        return Written(stored.issue, notes=notes)

    def _once(
        self,
        measure: Callable[[], int],
        arrived: Callable[[dict[str, Any]], T | None],
        send: Callable[[str], T],
        notes: list[str],
    ) -> T:
        """Create something without ever creating two: whenever it may have arrived, look before sending.

        `measure` notes how things stand beforehand, so that `arrived` needs no clock to tell what is new.
        """
        service, write, in_doubt = self._service, self._write, False

        def attempt() -> T:
            nonlocal in_doubt
            if write.attempt is None:
                write.attempt = {"token": str(uuid.uuid4()), "before": measure()}
                write.save(self._repo)
            elif (found := arrived(write.attempt)) is not None:
                notes.append(service.http.message("had_arrived"))
                return found
            elif in_doubt and not service.IDEMPOTENT:
                raise Transient(f"{write.error} {service.http.message('in_doubt')}")  # It may be on its way.
            try:
                return send(write.attempt["token"])
            except Transient as error:
                in_doubt, write.error = not isinstance(error, Throttled), str(error)
                raise

        return service.http.patiently(attempt)


def _with_byline(comment: Comment) -> str:
    """An imported comment is posted under our name and today's date, so its own go into the text."""
    byline = ", ".join(filter(None, (comment.author, comment.created[:10])))
    return f"{byline}:\n\n{comment.body}" if byline else comment.body
