"""An issue at both ends of a task: it fills the handoff, and it keeps the closing note."""

from __future__ import annotations

from warmstart.base.errors import UserError
from warmstart.base.messages import language, say
from warmstart.base.secrets import redact
from warmstart.base.text import lines_of, one_line, shell_word
from warmstart.issues.blocks import find_blocks, heading, is_blank, with_headings
from warmstart.issues.change import Change
from warmstart.issues.query import Links, look_up
from warmstart.issues.repair import block_names, repair_command
from warmstart.issues.trackers import open_tracker
from warmstart.issues.writes import Writer
from warmstart.work.advice import assess

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo
    from warmstart.issues.model import Issue
    from warmstart.issues.trackers.protocol import Tracker

MAX_NAME = 60
MAX_PART = 4000


class Seed:
    """What a new handoff takes from an issue. `notes` are for the person, and not for the handoff."""

    def __init__(self, repo: Repo, typed_id: str) -> None:
        tracker = open_tracker(repo)
        issue, self.notes = look_up(tracker, typed_id)
        self.issue = issue
        # A handoff is committed, and a secret in somebody's issue must not follow it into git.
        title, body = redact(issue.title)[0], redact(issue.body)[0]
        self.name = one_line(title, MAX_NAME).rstrip("…") or issue.id
        background, self.next = (_cut(_flat(part), issue.id) for part in _parts(body))
        self.background = "\n\n".join(filter(None, [f"{issue.id}: {one_line(title)}", background]))
        self.unsure = _obstacles(repo, tracker, issue)
        if issue.state == "closed":
            self.notes.append(say("issues.starting_closed", id=issue.id, key=shell_word(issue.id)))
        self.notes += self.unsure


def _obstacles(repo: Repo, tracker: Tracker, issue: Issue) -> list[str]:
    lines = []
    links = Links(tracker.issues(refresh=False, bodies=False).issues if issue.blockers else [])
    if blockers := links.open_blockers(issue):
        lines.append(say("issues.starting_blocked", id=issue.id, blockers=", ".join(blockers)))
    (score,) = assess(repo, [issue])
    if not score.ready:
        command = repair_command(issue.id, score)
        lines.append(say("issues.starting_thin", id=issue.id, blocks=block_names(score), command=command))
    return lines


def _parts(body: str) -> tuple[str, str]:
    """The handoff's Background and Next. Whatever is in no block is background."""
    blocks, lines = find_blocks(body), lines_of(body)
    texts = {key: block.text for key, block in blocks.items() if not is_blank(block.text)}
    for key, block in reversed(blocks.items()):
        lines[block.start : block.end] = [f"{block.text}\n\n"] if key == "background" and key in texts else []
    labelled = {key: f"**{heading(key, language())}**\n\n{text}" for key, text in texts.items()}
    background = ["".join(lines).strip(), labelled.get("commitment")]
    steps = [texts.get("direction"), labelled.get("entry_points"), labelled.get("done_when")]
    return "\n\n".join(filter(None, background)), "\n\n".join(filter(None, steps))


def _flat(text: str) -> str:
    """Headings become bold lines, since a handoff's headings are its sections."""
    return with_headings(text, lambda each: f"**{each.title.strip('*')}**")


def _cut(text: str, key: str) -> str:
    """A handoff is read at each resume, so a long log stays in the issue."""
    if len(text) <= MAX_PART:
        return text
    kept = text[:MAX_PART].rpartition("\n")[0] or text[:MAX_PART]
    kept += "\n```" if kept.count("```") % 2 else ""
    return f"{kept}\n\n{say('issues.rest_in_issue', key=shell_word(key))}"


def mark_started(repo: Repo, issue: Issue) -> list[str]:
    """Notes for the person. The task has begun whether or not the tracker can be told."""
    if issue.state in ("started", "closed"):
        return []
    try:
        return open_tracker(repo).edit(issue, Change(state="started", resolution="")).notes
    except UserError as error:
        return [say("issues.not_started", id=issue.id, cause=error)]


def finish(repo: Repo, issue_id: str, note: str, comment: bool, close: bool) -> list[str]:
    """Posts the closing note, closes the issue, or both, and says what was done. Safe to repeat."""
    writer, lines = Writer(repo), []
    # As one write, so that a note which is sent later does not leave the issue open.
    together = comment and close and writer.tracker.spec != "local"
    if comment and not together:
        from warmstart.issues.trackers.live.markdown import resembles

        issue = writer.read(issue_id)
        if not any(resembles(note, each.body) for each in issue.comments):
            lines += writer.comment(issue.id, note).notes
        lines.append(say("issues.commented", id=issue.id))
    if close:
        written = writer.close(issue_id, comment=note if together else "")
        if together:
            lines.append(say("issues.commented", id=written.issue.id))
        lines += [*written.notes, say("issues.closed", id=written.issue.id)]
    return lines
