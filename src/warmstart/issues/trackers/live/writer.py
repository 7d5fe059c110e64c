"""Saves each write before it is sent, and keeps it until the service has confirmed it."""

from __future__ import annotations

import hashlib
import json
from datetime import UTC, datetime
from typing import Any

from warmstart.base.errors import UserError
from warmstart.base.lock import Lock
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.issues.change import Change
from warmstart.issues.model import Issue
from warmstart.issues.trackers import unsent
from warmstart.issues.trackers.live import merge
from warmstart.issues.trackers.live.delivery import Delivery
from warmstart.issues.trackers.live.errors import TooLong, Unavailable
from warmstart.issues.trackers.remote import RemoteTracker
from warmstart.issues.trackers.results import Written
from warmstart.issues.trackers.unsent import Unsent


class Writer:
    def __init__(self, tracker: RemoteTracker, dry_run: bool) -> None:
        self._tracker, self._repo, self._dry_run = tracker, tracker.repo, dry_run

    def create(self, draft: Issue, typed: Change | None = None) -> Written:
        """`typed` is applied to the draft once the names in it have been looked up."""
        fields = draft.to_json_with_comments()
        content = {"draft": fields, "change": vars(typed)} if typed else {"draft": fields}
        text = typed.apply(draft) if typed else draft
        return self._submit("create", "", content, [text.title, text.body])

    def edit(self, base: Issue, change: Change, *, as_typed: bool = False) -> Written:
        seen = base.to_json()
        if base.title:  # Then it came from the service, where somebody may have pasted our very token.
            seen = self._tracker.reader().scrubbed(seen)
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
            # Connecting can fail for want of a token, so it waits until the text is safe.
            service = self._tracker.reader().service
            with service.answering():
                address = service.http.access.address
                if write.address not in ("", address) and not force:
                    raise merge.Conflict(say("trackers.other_address", address=one_line(write.address)))
                write.address = address
                if not self._dry_run:
                    write.save(self._repo)
                written = Delivery(self._tracker, write, self._dry_run).run(resending=resending, force=force)
        except UserError as error:
            raise self._failure(write, error, resending) from None
        if not self._dry_run:
            unsent.discard(self._repo, write.id)
        return written

    def _failure(self, write: Unsent, error: UserError, resending: bool) -> UserError:
        write.conflict, write.error = isinstance(error, merge.Conflict), str(error)
        if write.conflict:  # It quotes the service's text.
            write.error = self._tracker.reader().scrubbed(write.error)
        if self._dry_run:
            return UserError(write.error)
        if not (write.prose() or write.attempt or resending or isinstance(error, Unavailable)):
            unsent.discard(self._repo, write.id)  # Nothing to lose, and it would only be refused again.
            return UserError(write.error)
        write.save(self._repo)
        if write.conflict:
            advice = "trackers.kept_conflict"
        else:
            advice = "trackers.kept_long" if isinstance(error, TooLong) else "trackers.kept"
        return UserError(f"{write.error}\n{say(advice, id=write.id, path=unsent.path_of(write.id))}")
