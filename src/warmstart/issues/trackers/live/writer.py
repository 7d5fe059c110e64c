"""Makes one write: saves it, sends it at most once, reads it back, and keeps it if any of that fails."""

from __future__ import annotations

import hashlib
import json
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, TypeVar

from warmstart.base.errors import UserError
from warmstart.base.lock import Lock
from warmstart.base.messages import say
from warmstart.base.text import fold, one_line
from warmstart.issues.change import Change
from warmstart.issues.model import Comment, Issue
from warmstart.issues.references import resolve
from warmstart.issues.times import utc
from warmstart.issues.trackers import unsent
from warmstart.issues.trackers.live import markdown, merge
from warmstart.issues.trackers.live.errors import Throttled, TooLong, Transient, Unavailable
from warmstart.issues.trackers.live.reader import Reader
from warmstart.issues.trackers.live.service import Record, Service, blank, changed, differences
from warmstart.issues.trackers.remote import RemoteTracker
from warmstart.issues.trackers.results import Written
from warmstart.issues.trackers.unsent import Unsent

T = TypeVar("T")


class Writer:
    def __init__(self, tracker: RemoteTracker, dry_run: bool) -> None:
        self._tracker, self._repo, self._dry_run = tracker, tracker.repo, dry_run

    # Connecting can fail for want of a token, so it waits until the text is safe.
    @property
    def _reader(self) -> Reader:
        return self._tracker.reader()

    @property
    def _service(self) -> Service:
        return self._reader.service

    def create(self, draft: Issue, typed: Change | None = None) -> Written:
        """`typed` is applied to the draft once the names in it have been looked up."""
        fields = {**draft.to_json(), "comments": [comment.to_json() for comment in draft.comments]}
        content = {"draft": fields, "change": vars(typed)} if typed else {"draft": fields}
        text = typed.apply(draft) if typed else draft
        return self._submit("create", "", content, [text.title, text.body])

    def edit(self, base: Issue, change: Change, *, as_typed: bool = False) -> Written:
        seen = base.to_json()
        if base.title:  # Then it came from the service, where somebody may have pasted our very token.
            seen = self._reader.scrubbed(seen)
        content = {"base": seen, "change": vars(change), "as_typed": as_typed}
        # With a field corrected, it is still the same text, and must not be written twice.
        text = [change.title, change.body, change.blocks, change.append]
        return self._submit("edit", base.id, content, text if change.body or change.blocks else vars(change))

    def comment(self, key: str, text: str, closing: Change | None = None) -> Written:
        if closing:
            return self._submit("close", key, {"text": text, "change": vars(closing)}, text)
        return self._submit("comment", key, {"text": text}, text)

    def resend(self, write_id: str, force: bool) -> Written | None:
        """None if another window sent it first. `force` overrules a conflict, a namesake or a new address."""
        with self._lock():
            write = Unsent.load(self._repo, write_id)
            return self._attempt(write, resending=True, force=force) if write else None

    def _submit(self, action: str, key: str, content: dict[str, Any], identity: object) -> Written:
        """A command that is run again gets the same id, so it takes over from its failed self."""
        spec = self._tracker.spec
        write_id = hashlib.sha256(json.dumps([spec, action, key, identity]).encode()).hexdigest()[:8]
        write = Unsent(write_id, spec, action, key, content, datetime.now(UTC).isoformat())
        if self._dry_run:
            return self._attempt(write)
        if not self._repo.exists(unsent.path_of(write_id)):
            write.save(self._repo)
        with self._lock():
            if earlier := Unsent.load(self._repo, write_id):
                write.attempt, write.saved = earlier.attempt, earlier.saved
                # The cache may since have taken in a teammate's edit that the user never saw.
                if earlier.content.get("base", {}).get("title") and not earlier.conflict:
                    write.content["base"] = earlier.content["base"]
            return self._attempt(write)

    def _lock(self) -> Lock:
        """Windows on one checkout take turns, so that they cannot race each other."""
        return Lock(self._repo.state("tracker-lock"))

    def _attempt(self, write: Unsent, *, resending: bool = False, force: bool = False) -> Written:
        try:
            with self._service.answering():
                access = self._service.http.access
                if write.address not in ("", access.address) and not force:
                    raise merge.Conflict(say("trackers.other_address", address=one_line(write.address)))
                write.address = access.address
                self._save(write)
                written = self._perform(write, resending and not force, force)
        except UserError as error:
            raise self._failure(write, error, resending) from None
        if not self._dry_run:
            unsent.discard(self._repo, write.id)
        return written

    def _failure(self, write: Unsent, error: UserError, resending: bool) -> UserError:
        conflict = write.conflict = isinstance(error, merge.Conflict)
        write.error = self._service.http.access.scrub(str(error)) if conflict else str(error)
        if self._dry_run:
            return UserError(write.error)
        if not (write.prose() or write.attempt or resending or isinstance(error, Unavailable)):
            unsent.discard(self._repo, write.id)  # Nothing to lose, and it would only be refused again.
            return UserError(write.error)
        self._save(write)
        advice = "trackers.kept_long" if isinstance(error, TooLong) else "trackers.kept"
        advice = "trackers.kept_conflict" if conflict else advice
        return UserError(f"{write.error}\n{say(advice, id=write.id, path=unsent.path_of(write.id))}")

    def _save(self, write: Unsent) -> None:
        if not self._dry_run:
            write.save(self._repo)

    def _perform(self, write: Unsent, wary: bool, force: bool) -> Written:
        content = write.content
        if write.action == "comment":
            return self._comment(write, self._text(content["text"]))
        change = Change(**content.get("change", {}))
        if write.action == "close":
            said = self._comment(write, self._text(content["text"]))
            if said.issue.state == "closed" and change.resolution == "done":
                return said
            closed = self._edit(write, said.issue, change)
            closed.issue.comments = said.issue.comments
            return Written(closed.issue, notes=dict.fromkeys(said.notes + closed.notes))
        if write.action == "edit":
            base = Issue(**content["base"])
            if content.get("as_typed"):
                resolve(self._repo, self._tracker, base, change)
            change.body = change.body and self._text(change.body)
            change.blocks = {key: self._text(text) for key, text in change.blocks.items()}
            return self._edit(write, None if force else base, change)
        comments = [Comment(**comment) for comment in content["draft"]["comments"]]
        draft = Issue(**{**content["draft"], "comments": comments})
        resolve(self._repo, self._tracker, draft, change)
        draft = change.apply(draft)
        draft.body = self._text(draft.body)
        return self._create(write, draft, wary)

    def _text(self, text: str) -> str:
        self._check_size(text)
        return markdown.with_paths_as_code(text) if self._service.REWRITES_MARKDOWN else text

    def _check_size(self, text: str) -> None:
        if len(text) > (limit := self._service.TEXT_LIMIT):
            raise TooLong(self._service.http.message("too_long", length=f"{len(text):,}", limit=f"{limit:,}"))

    def _read(self, key: str) -> Record:
        """An unsent write is a file that anyone may have edited, so its key is checked again."""
        return self._reader.read(self._tracker.key(key))

    def _edit(self, write: Unsent, base: Issue | None, change: Change) -> Written:
        key, notes = write.key, list[str]()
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
                    self._save(write)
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

    def _create(self, write: Unsent, draft: Issue, wary: bool) -> Written:
        service, notes = self._service, list[str]()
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

        if wary and not (write.attempt and arrived(write.attempt)):
            self._refuse_namesake(write, draft)
        if self._dry_run:
            return Written(draft)
        key = self._once(
            write, service.newest, arrived, lambda token: service.create(draft, token, notes), notes
        )
        write.attempt = {**(write.attempt or {}), "key": key}
        stored = self._read(key)
        self._reader.remember(stored, key)
        issue = self._finish(stored.issue, draft, notes)
        return Written(
            issue, notes=list(dict.fromkeys(notes + merge.shortfalls(blank().issue, draft, issue)))
        )

    def _refuse_namesake(self, write: Unsent, draft: Issue) -> None:
        """Since this failed, the user may have filed it by hand, or again in other words."""
        for issue in self._reader.issues(None).issues:
            if issue.created >= utc(write.saved) and fold(issue.title) == fold(one_line(draft.title)):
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
            writes.append(lambda: self.edit(issue, rest))
        writes += [self._imported_comment(issue.id, comment) for comment in draft.comments]
        for write in writes:
            try:
                written = write()
            except UserError as error:
                notes.append(str(error))
            else:
                issue = written.issue
                notes += written.notes
        return issue

    def _imported_comment(self, key: str, comment: Comment) -> Callable[[], Written]:
        byline = ", ".join(filter(None, (comment.author, comment.created[:10])))
        return lambda: self.comment(key, f"{byline}:\n\n{comment.body}" if byline else comment.body)

    def _comment(self, write: Unsent, text: str) -> Written:
        service, record = self._service, self._read(write.key)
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

        self._once(write, copies, lambda attempt: copies() > attempt["before"] or None, post, notes)
        stored = self._read(issue.id)
        stored.issue.comments = service.comments(stored)
        self._reader.remember(stored, write.key, with_comments=True)
        return Written(stored.issue, notes=notes)

    def _once(
        self,
        write: Unsent,
        measure: Callable[[], int],
        arrived: Callable[[dict[str, Any]], T | None],
        send: Callable[[str], T],
        notes: list[str],
    ) -> T:
        """Create something without ever creating two: whenever it may have arrived, look before sending.

        `measure` notes how things stand beforehand, so that `arrived` needs no clock to tell what is new.
        """
        service, in_doubt = self._service, False

        def attempt() -> T:
            nonlocal in_doubt
            if write.attempt is None:
                write.attempt = {"token": str(uuid.uuid4()), "before": measure()}
                self._save(write)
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
