"""What became of one item of a plan, and how to tell it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from warmstart.base.messages import language, say
from warmstart.base.text import one_line
from warmstart.issues.blocks import KEYS, heading, is_blank, read_blocks
from warmstart.issues.model import Issue
from warmstart.issues.plans.item import Item
from warmstart.issues.score.result import Score
from warmstart.work import advice


@dataclass
class Outcome:
    item: Item
    issue: Issue
    action: str = "created"  # or "filled", or "unchanged"
    filled: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # blocks that already said something else
    score: Score = field(init=False)  # set once the whole plan is written

    @property
    def missing(self) -> list[str]:
        blocks = read_blocks(self.issue.body)
        return [key for key in KEYS if is_blank(blocks.get(key, ""))]

    def as_json(self) -> dict[str, Any]:
        return {
            **self.issue.to_json(),
            "action": self.action,
            "filled": self.filled,
            "kept": self.kept,
            "missing": self.missing,
            "score": advice.as_json(self.issue.id, self.score),
        }

    def as_text(self, *, dry_run: bool) -> str:
        issue, details = self.issue, []
        if self.kept:
            details.append(say("issues.plan_kept", fields=_names(self.kept)))
        if issue.state != "closed":
            if self.missing:
                details.append(say("issues.plan_missing", fields=_names(self.missing)))
            details.append(advice.verdict(self.score))
            if advice.needs_repair(self.score) and not dry_run:
                details.append(advice.how_to_repair(issue.id, self.score))
        if dry_run and self.action != "unchanged":
            details += issue.body.split("\n")
        action = say(f"issues.plan_{self.action}", fields=_names(self.filled))
        head = one_line(f"{action}: {issue.id} {issue.title}")
        return "\n".join([head, *(f"  {line}".rstrip() for line in details)])


def _names(keys: list[str]) -> str:
    return ", ".join(heading(key, language()) if key in KEYS else key for key in keys)
