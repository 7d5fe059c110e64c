"""Write-through: each item of a planning analysis becomes an issue, or completes the one that it names."""

from __future__ import annotations

import re
import time

from warmstart.base.errors import UserError
from warmstart.base.messages import language, say
from warmstart.base.repo import Repo
from warmstart.base.secrets import refuse_secrets
from warmstart.base.text import checksum, fold, one_line
from warmstart.issues.blocks import KEYS, compose, is_blank, read_blocks, section
from warmstart.issues.change import Change
from warmstart.issues.effort import estimate_of
from warmstart.issues.model import Issue
from warmstart.issues.plans.item import Item
from warmstart.issues.plans.reader import read_plan
from warmstart.issues.times import moment
from warmstart.issues.trackers.protocol import Progress
from warmstart.issues.trackers.results import Written
from warmstart.issues.words import bare, priority_of
from warmstart.issues.writes import Writer, check_text
from warmstart.work.advice import assess
from warmstart.work.entry_points import find_entry_points
from warmstart.work.plan_outcome import Outcome


def write_plan(
    repo: Repo, text: str, name: str, *, dry_run: bool = False, progress: Progress | None = None
) -> tuple[list[Outcome], list[str]]:
    """What became of each item, with its score, and notes. A plan that is refused writes nothing."""
    refuse_secrets(text)
    items, notes = read_plan(text, name)
    writer = Writer(repo, dry_run=dry_run)
    with writer.exclusive():
        targets = _targets(writer, items, writer.all_issues(progress), name)
        _add_entry_points(repo, items, repo.relative(name) or "")
        pairs = zip(items, targets, strict=True)
        steps = [_filling(item, target) if target else _creation(item) for item, target in pairs]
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
    for outcome, score in zip(outcomes, assess(repo, [each.issue for each in outcomes]), strict=True):
        outcome.score = score
    return outcomes, notes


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
    if written and not written.isdecimal():
        item.notes.append(written)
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
        if found:
            item.fields["entry_points"] = found


def _creation(item: Item) -> tuple[Outcome, Change]:
    effort, urgency = item.fields.get("effort", ""), item.fields.get("priority", "")
    priority = priority_of(urgency) or None
    labels = (label.strip("`- ") for label in re.split(r"[,\n]", item.fields.get("labels", "")))
    notes = list(item.notes)
    if effort and not effort.isdecimal():  # an estimate is a bare number, so the plan's words are kept too
        notes.append(say("issues.plan_effort", effort=effort))
    if urgency and not priority:
        notes.append(say("issues.plan_priority", priority=urgency))
    change = Change(
        title=item.title,
        body=_description(item.fields, notes),
        estimate=estimate_of(effort),
        priority=priority,
        add_labels=filter(None, labels),
    )
    check_text(change)
    return Outcome(item, Issue("", item.title)), change


def _filling(item: Item, target: Issue) -> tuple[Outcome, Change]:
    """Only what the issue lacks is taken from the plan."""
    blocks = {key: item.fields[key] for key in KEYS if key in item.fields}
    present = {key: text for key, text in read_blocks(target.body).items() if not is_blank(text)}
    change = Change(language=language(), blocks={key: blocks[key] for key in blocks if key not in present})
    if not target.estimate:
        change.estimate = estimate_of(item.fields.get("effort", "")) or None
    if not target.priority:
        change.priority = priority_of(item.fields.get("priority", "")) or None
    change.apply(target)  # refuses now what could not be written later
    check_text(change)
    filled = [*change.blocks, *(name for name in ("estimate", "priority") if getattr(change, name))]
    differing = [key for key in blocks if key in present and bare(blocks[key]) not in bare(present[key])]
    kept = [key for key in differing if key != "entry_points"]
    if filled and target.state != "closed":
        return Outcome(item, target, "filled", filled, kept), change
    return Outcome(item, target, "unchanged", kept=kept), change


def _description(blocks: dict[str, str], notes: list[str]) -> str:
    """What the plan left out is marked, and never made up."""
    marked = {key: blocks.get(key) or say("issues.placeholder") for key in KEYS}
    rest = [section(say("issues.notes_heading"), "\n\n".join(notes))] if notes else []
    return "\n\n".join([compose(marked, language()), *rest])
