"""Compares what we saw, what we want and what is there, before and after a write."""

from __future__ import annotations

from collections.abc import Iterator

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import fold, one_line
from warmstart.issues.blocks import read_blocks
from warmstart.issues.change import Change
from warmstart.issues.model import Issue
from warmstart.issues.trackers.live import markdown
from warmstart.issues.trackers.live.service import changed, differences

_FIELDS = ("title", "priority", "estimate", "parent", "project", "cycle")


class Conflict(UserError):
    """Somebody else changed the very thing that we were to change."""


def merged(base: Issue, current: Issue, change: Change, sent_before: bool) -> Issue:
    """The current issue with the change made. Raises Conflict rather than undo somebody's edit."""
    is_ours = markdown.resembles if sent_before else markdown.same
    wanted = change.apply(current)
    for (part, seen), (_, theirs), (_, ours) in zip(
        _texts(base, change), _texts(current, change), _texts(wanted, change), strict=True
    ):
        if theirs.strip() and not markdown.same(seen, theirs) and not is_ours(ours, theirs):
            raise _conflict("conflict", current.id, part, theirs, ours)
    for name in changed(base, current, *changed(current, wanted, *_FIELDS)):
        if getattr(current, name):
            raise _conflict("conflict", current.id, name, getattr(current, name), getattr(wanted, name))
    if current.state == "closed" and "closed" not in (base.state, wanted.state):
        raise _conflict("conflict", current.id, "state", current.state, wanted.state)
    if markdown.same(current.body, wanted.body):
        wanted.body = current.body
    return wanted


def copies(issue: Issue, change: Change) -> dict[str, int]:
    """How often each block holds the text to be appended to it. One more than before means it arrived."""
    blocks = read_blocks(issue.body)
    return {key: markdown.occurrences(text, blocks.get(key, "")) for key, text in change.blocks.items()}


def not_arrived(change: Change, before: dict[str, int], now: dict[str, int]) -> Change:
    """The append without the blocks that an earlier try got through, going by `copies`."""
    blocks = {key: text for key, text in change.blocks.items() if now[key] <= before.get(key, now[key])}
    return Change(**{**vars(change), "blocks": blocks})


def check_text(before: Issue, wanted: Issue, stored: Issue, change: Change) -> None:
    """Raise if the text that was read back is not ours: somebody saved just after we did."""
    for (part, old), (_, ours), (_, theirs) in zip(
        _texts(before, change), _texts(wanted, change), _texts(stored, change), strict=True
    ):
        lost = markdown.lost_words(ours, theirs)
        undone = lost and markdown.same(old, theirs)
        mostly_lost = len(lost) > len(set(markdown.words(ours))) / 2
        if (undone or mostly_lost) and not markdown.resembles(ours, theirs):
            raise _conflict("overwritten", stored.id, part, theirs, ours)


def shortfalls(before: Issue, wanted: Issue, stored: Issue) -> list[str]:
    """Notes on whatever the service accepted and then did not keep."""
    asked = changed(before, wanted, "state", *_FIELDS)
    missed = [name for name in asked if _plain(getattr(stored, name)) != _plain(getattr(wanted, name))]
    if differences(stored.labels, differences(before.labels, wanted.labels)[0])[0]:
        missed.append("labels")
    if wanted.resolution == "dropped" and stored.resolution == "done":
        missed.append("resolution")
    notes = [say("trackers.not_kept", key=stored.id, fields=", ".join(missed))] if missed else []
    if before.body != wanted.body and (lost := markdown.lost_words(wanted.body, stored.body)):
        notes.append(say("trackers.words_lost", key=stored.id, words=one_line(" ".join(lost), 2000)))
    return notes


def _plain(value: object) -> object:
    return fold(one_line(value)) if isinstance(value, str) else value


def _texts(issue: Issue, change: Change) -> Iterator[tuple[str, str]]:
    """Each text that the change replaces, as this issue has it."""
    if change.body is not None:
        yield "body", issue.body
    elif change.blocks:
        blocks = read_blocks(issue.body)
        yield from ((key, blocks.get(key, "")) for key in change.blocks)


def _conflict(message: str, key: str, part: str, theirs: object, ours: object) -> Conflict:
    def quoted(value: object) -> str:
        return "\n".join(f"  | {line}" for line in str(value or "").strip().splitlines())

    return Conflict(say(f"trackers.{message}", key=key, part=part, theirs=quoted(theirs), ours=quoted(ours)))
