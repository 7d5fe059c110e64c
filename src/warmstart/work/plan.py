"""Write-through: each item of a planning analysis becomes an issue, or completes the one that it names."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass, field

from warmstart.base.errors import UserError
from warmstart.base.messages import language, say
from warmstart.base.repo import Repo
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import checksum, fold, one_line
from warmstart.issues.blocks import KEYS, compose, heading, is_blank, read_blocks, section
from warmstart.issues.change import Change
from warmstart.issues.effort import estimate_of
from warmstart.issues.model import Issue
from warmstart.issues.plans.item import Item
from warmstart.issues.plans.reader import read_plan
from warmstart.issues.score.result import Score
from warmstart.issues.times import moment
from warmstart.issues.trackers.protocol import Progress
from warmstart.issues.trackers.results import Written
from warmstart.issues.words import bare, priority_of
from warmstart.issues.writes import Writer, check_text
from warmstart.work.advice import assess
from warmstart.work.entry_points import find_entry_points


@dataclass
class Outcome:
    item: Item
    issue: Issue
    action: str = "created"  # or "filled", or "unchanged"
    filled: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # blocks that already said something else

    @property
    def missing(self) -> list[str]:
        blocks = read_blocks(self.issue.body)
        return [key for key in KEYS if is_blank(blocks.get(key, ""))]


def write_plan(
    repo: Repo, text: str, name: str, *, dry_run: bool = False, progress: Progress | None = None
) -> tuple[list[tuple[Outcome, Score]], list[str]]:
    """What became of each item, with its score, and notes. A plan that is refused writes nothing."""
    refuse_secrets(text)
    items, notes = read_plan(text, name)
    writer = Writer(repo, dry_run=dry_run)
    with writer.exclusive():
        targets = _targets(writer, items, writer.all_issues(progress), name)
        _add_entry_points(repo, items, repo.relative(name) or "")
        steps = [_step(item, target) for item, target in zip(items, targets, strict=True)]
        earlier: dict[str, str] = {}
        started = time.time()
        for place, (outcome, change) in enumerate(steps):
            item = outcome.item
            if outcome.action == "created":
                change.add_blockers = _blockers(writer, item, earlier)
                # A second apart, so that lists keep the plan's order.
                created = moment(started - len(steps) + place)
                written = writer.create(change, source=_source(item.title), created=created)
            elif outcome.action == "filled":
                written = writer.tracker.edit(outcome.issue, change, dry_run=dry_run)
            else:
                written = Written(outcome.issue, changed=False)
            outcome.issue = written.issue
            names = [item.number, bare(item.title), bare(item.fields.get("issue", ""))]
            earlier |= dict.fromkeys(filter(None, names), written.issue.id)
            if not written.changed:  # all that was left is a field that this tracker does not have
                outcome.action, outcome.filled = "unchanged", []
            notes += written.notes
    outcomes = [outcome for outcome, _ in steps]
    return list(zip(outcomes, assess(repo, [each.issue for each in outcomes]), strict=True)), notes


def _blockers(writer: Writer, item: Item, earlier: dict[str, str]) -> list[str]:
    """The items above it that it depends on, by number or title, and the issues that it names."""
    found = []
    for part in re.split(r"[,;\n]| and | & ", item.fields.get("after", "")):
        number = re.fullmatch(r"(?i)\W*+(?:item|task|step|항목|작업)?\W*+(\d[\d.]*?)\.?번?", part.strip())
        key = earlier.get(number[1] if number else bare(part))
        found += writer.tracker.keys_in(part) if key is None else [key]
    return list(filter(None, found))


def _source(title: str) -> str:
    """Lets a second run find the issue after somebody has renamed it."""
    return f"plan:{checksum(_same_title(title))}"


def _same_title(title: str) -> str:
    return " ".join(re.sub("[*`]", "", fold(title)).split()).rstrip(".。")


def _targets(writer: Writer, items: list[Item], issues: list[Issue], name: str) -> list[Issue | None]:
    """The issue that each item already has."""
    by_id = {issue.id: issue for issue in issues}
    by_source: dict[str, list[Issue]] = {}
    for issue in sorted(issues, key=lambda issue: issue.state == "closed"):
        for source in {issue.source, _source(issue.title)}:
            by_source.setdefault(source, []).append(issue)
    # An item that was only retitled is still the issue that has its Why and its What.
    titled = {_source(item.title) for item in items}
    orphans = (each for each in issues if each.source.startswith("plan:") and each.source not in titled)
    by_words = {_words(read_blocks(each.body)): each for each in orphans if _source(each.title) not in titled}
    targets: list[Issue | None] = []
    claimed: dict[str, str] = {}
    for item in items:
        target: Issue | None
        if key := _named_key(writer, item):
            target = by_id.get(key) or writer.read(key)
        elif item.title:
            alike = by_source.get(_source(item.title), [])
            target = next((each for each in alike if each.state != "closed" or _records(each, item)), None)
            if not alike and all(_words(item.fields)):
                target = by_words.pop(_words(item.fields), None)
        else:
            raise UserError(say("issues.plan_untitled", name=name, place=item.place))
        claim = target.id if target else _source(item.title)
        if claim in claimed:
            title = one_line(target.id if target else item.title, 60)
            raise UserError(say("issues.plan_twice", title=title, first=claimed[claim], second=item.place))
        claimed[claim] = item.place
        targets.append(target)
    return targets


def _words(blocks: dict[str, str]) -> tuple[str, str]:
    return bare(blocks.get("background", "")), bare(blocks.get("direction", ""))


def _named_key(writer: Writer, item: Item) -> str:
    """The issue in the item's `issue` field, or at the start of its title, or in brackets at the end."""
    written = one_line(item.fields.get("issue", "")).strip("`*")
    if keys := writer.tracker.keys_in(written):
        return keys[0]
    if item.labels & {"issue", "이슈"} and " " in written and not item.title:
        item.heading, written = written, ""  # a column of that name often holds the title
    if "id" not in item.labels and re.fullmatch(r"[!-~]*\d[!-~]*", written):
        return writer.tracker.key(written)  # an `id` may be the plan's own numbering; an `issue` must exist
    item.notes += [written] if written and not written.isdecimal() else []
    for pattern in (r"^[\[(`]?([#\w-]++)(?=[\])`:：\s]|$)", r"[\[(]`?([#\w-]++)`?[\])]$"):
        found = re.search(pattern, item.title, re.ASCII)
        if found and (keys := writer.tracker.keys_in(found[1])):
            return keys[0]
    return ""


def _records(issue: Issue, item: Item) -> bool:
    """Whether a closed issue came from this very item. Recurring work has the same title, and other words."""
    body = bare(issue.body)
    return all(bare(item.fields.get(key, "")) in body for key in ("background", "direction"))


def _add_entry_points(repo: Repo, items: list[Item], plan_path: str) -> None:
    lacking = [item for item in items if "entry_points" not in item.fields]
    texts = [(at.title, at.fields.get("direction", ""), at.fields.get("background", "")) for at in lacking]
    for item, found in zip(lacking, find_entry_points(repo, texts, plan_path), strict=True):
        item.fields |= {"entry_points": found} if found else {}


def _step(item: Item, target: Issue | None) -> tuple[Outcome, Change]:
    blocks = {key: item.fields[key] for key in KEYS if key in item.fields}
    effort, urgency = item.fields.get("effort", ""), item.fields.get("priority", "")
    labels = [label.strip("`- ") for label in re.split(r"[,\n]", item.fields.get("labels", ""))]
    change = Change(language=language(), estimate=estimate_of(effort), priority=priority_of(urgency) or None)
    if target is None:
        outcome = Outcome(item, Issue("", item.title))
        change.title, change.add_labels = item.title, list(filter(None, labels))
        # An estimate is a bare number, so the plan's own words for it are kept as well.
        notes = [say("issues.plan_effort", effort=effort)] if effort and not effort.isdecimal() else []
        notes += [say("issues.plan_priority", priority=urgency)] if urgency and not change.priority else []
        change.body = _description(blocks, item.notes + notes)
    else:
        present = {key: text for key, text in read_blocks(target.body).items() if not is_blank(text)}
        change.blocks = {key: text for key, text in blocks.items() if key not in present}
        change.estimate = None if target.estimate else change.estimate or None
        change.priority = None if target.priority else change.priority
        filled = [*change.blocks, *(name for name in ("estimate", "priority") if getattr(change, name))]
        filled = [] if target.state == "closed" else filled
        differing = [key for key in blocks if key in present and bare(blocks[key]) not in bare(present[key])]
        kept = [key for key in differing if key != "entry_points"]
        outcome = Outcome(item, target, "filled" if filled else "unchanged", filled, kept)
        change.apply(target)  # refuses now what could not be written later
    check_text(change)
    return outcome, change


def _description(blocks: dict[str, str], notes: list[str]) -> str:
    """What the plan left out is marked, and never made up."""
    marked = {key: blocks.get(key) or say("issues.placeholder") for key in KEYS}
    rest = [section(say("issues.notes_heading"), "\n\n".join(notes))] if notes else []
    return "\n\n".join([compose(marked, language()), *rest])


def field_names(keys: list[str]) -> str:
    return ", ".join(heading(key, language()) if key in KEYS else key for key in keys)
