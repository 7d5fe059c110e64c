"""Creates the issues of an export that the tracker does not have yet, with their links."""

from __future__ import annotations

from dataclasses import dataclass, field

from warmstart.base.messages import say
from warmstart.base.secrets import redact
from warmstart.base.text import fold, one_line
from warmstart.issues.change import Change
from warmstart.issues.model import Issue
from warmstart.issues.query import Scope
from warmstart.issues.trackers.protocol import Progress
from warmstart.issues.writes import MAX_TITLE, Writer


@dataclass
class Imported:
    created: list[tuple[str, Issue]] = field(default_factory=list)  # the other tool's id, and our issue
    present: list[tuple[str, Issue]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_issues(writer: Writer, foreign: list[Issue], progress: Progress, *, skip_closed: bool) -> Imported:
    """An issue that is here already is left alone, however either copy has changed since."""
    result = Imported()
    if skip_closed:
        live = {issue.id for issue in foreign if issue.state != "closed"}
        closed = {issue.id for issue in foreign} - live
        foreign = [
            Change(remove_blockers=closed.intersection(at.blockers)).apply(at)
            for at in foreign
            if at.state != "closed"
        ]
    for issue in foreign:
        if _sanitise(issue):
            result.notes.append(say("issues.import_secret", id=issue.id))
    with writer.exclusive():
        known = _Known(writer.all_issues(progress), by_title=writer.tracker.spec != "local")
        keys: dict[str, str] = {}
        new = []
        # An id may have been used again after its first issue was archived; links mean the live one.
        for issue in sorted(foreign, key=lambda issue: issue.state == "closed"):
            if ours := known.take(issue):
                result.present.append((issue.id, ours))
                keys.setdefault(issue.id, ours.id)
            else:
                new.append(issue)
        _create(writer, new, keys, result, progress)
    return result


def _create(
    writer: Writer, new: list[Issue], keys: dict[str, str], result: Imported, progress: Progress
) -> None:
    scope = Scope(writer.repo.config)
    owners = {issue.id: issue for issue in reversed(new) if issue.id not in keys}
    unlinked = []
    for issue in _linked_first(new, owners):
        draft = Change(add_labels=scope.labels, project=issue.project or scope.project).apply(issue)
        draft.id, draft.parent = "", keys.get(issue.parent, "")
        draft.blockers = list(filter(None, map(keys.get, issue.blockers)))
        written = writer.tracker.create(draft, dry_run=writer.dry_run)
        if owners.get(issue.id) is issue:
            keys[issue.id] = written.issue.id
        result.created.append((issue.id, written.issue))
        result.notes += written.notes
        if len(draft.blockers) < len(issue.blockers) or bool(draft.parent) != bool(issue.parent):
            unlinked.append((issue, written.issue))
        progress(len(result.created))
    for issue, ours in unlinked:
        if absent := [key for key in _links(issue) if key not in keys]:
            result.notes.append(say("issues.import_link", id=issue.id, targets=", ".join(absent)))
        if not writer.dry_run and len(absent) + len(_links(ours)) < len(_links(issue)):
            blockers = [keys[key] for key in issue.blockers if key in keys]
            change = Change(parent=keys.get(issue.parent), add_blockers=blockers)
            result.notes += writer.tracker.edit(ours, change).notes


def _links(issue: Issue) -> list[str]:
    return list(filter(None, [issue.parent, *issue.blockers]))


def _linked_first(issues: list[Issue], by_id: dict[str, Issue]) -> list[Issue]:
    """Each after those that it links to, so that an import cut short leaves no issue without its links.

    An epic that waits for its own children is a circle; such a link is added afterwards.
    """
    ordered: list[Issue] = []
    seen: set[int] = set()
    pending = [(issue, False) for issue in reversed(issues)]
    while pending:
        issue, expanded = pending.pop()
        if expanded:
            ordered.append(issue)
        elif id(issue) not in seen:
            seen.add(id(issue))
            pending += [(issue, True), *((by_id[key], False) for key in _links(issue) if key in by_id)]
    return ordered


class _Known:
    """The tracker's issues, each of which can stand for one issue of the export."""

    def __init__(self, issues: list[Issue], *, by_title: bool) -> None:
        self._by_title = by_title  # only the built-in tracker keeps where an issue came from
        self._issues: dict[str, list[Issue]] = {}
        for issue in sorted(issues, key=lambda issue: issue.state == "closed"):
            self._issues.setdefault(self._key(issue), []).append(issue)

    def _key(self, issue: Issue) -> str:
        return fold(issue.title) if self._by_title else issue.source

    def take(self, foreign: Issue) -> Issue | None:
        """Two projects both have a TASK-1, so the title, the text or the time of creation must agree too."""
        alike = self._issues.get(self._key(foreign), [])
        found = [each for each in alike if fold(each.title) == fold(foreign.title)]
        found = found or [
            each for each in alike if foreign.created == each.created or foreign.body == each.body != ""
        ]
        if not found:
            return None
        alike.remove(found[0])
        return found[0]


def _sanitise(issue: Issue) -> bool:
    """Makes an issue fit to be saved. True if it held a secret."""
    removed = 0
    for holder, name in ((issue, "title"), (issue, "body"), *((each, "body") for each in issue.comments)):
        text, count = redact(getattr(holder, name))
        setattr(holder, name, text)
        removed += count
    if len(issue.title) > MAX_TITLE:
        issue.body = f"{issue.title}\n\n{issue.body}"
    issue.title = one_line(issue.title, MAX_TITLE)
    issue.labels = list(dict.fromkeys(filter(None, map(one_line, issue.labels))))
    issue.blockers = list(dict.fromkeys(key for key in issue.blockers if key not in ("", issue.id)))
    return bool(removed)
