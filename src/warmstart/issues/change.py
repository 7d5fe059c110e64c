"""An edit to an issue, stated so that any tracker can make it and leave the rest alone."""

from __future__ import annotations

from warmstart.issues.blocks import is_blank, read_blocks, replace_block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from warmstart.issues.model import Issue


class Change:
    """None leaves a field as it is, and "" (or an estimate of 0) clears it."""

    SCALARS = ("title", "state", "resolution", "priority", "estimate", "parent", "project", "cycle")

    def __init__(
        self,
        *,
        title: str | None = None,
        body: str | None = None,
        blocks: Mapping[str, str] | None = None,
        append: bool = False,
        goal: str = "",
        language: str = "en",
        state: str | None = None,
        resolution: str | None = None,
        priority: str | None = None,
        estimate: float | None = None,
        parent: str | None = None,
        project: str | None = None,
        cycle: str | None = None,
        add_labels: Iterable[str] = (),
        remove_labels: Iterable[str] = (),
        add_blockers: Iterable[str] = (),
        remove_blockers: Iterable[str] = (),
    ) -> None:
        self.title = title
        self.body = body  # Replaces the whole description, before `blocks` is applied.
        self.blocks = dict(blocks or {})  # A block's key, and the Markdown to stand under its heading.
        self.append = append  # Whether `blocks` are added to what is there.
        self.goal = goal  # As typed. `references.resolve` puts it at the start of the Commitment block.
        self.language = language  # Of a heading that has to be added to a text that has none.
        self.state = state
        self.resolution = resolution  # Given with the state "closed", and "" with any other.
        self.priority = priority
        self.estimate = estimate
        self.parent = parent
        self.project = project
        self.cycle = cycle
        self.add_labels = list(add_labels)
        self.remove_labels = list(remove_labels)
        self.add_blockers = list(add_blockers)
        self.remove_blockers = list(remove_blockers)

    def apply(self, issue: Issue) -> Issue:
        """A copy of the issue with this change made."""
        new = issue.copy()
        for name in self.SCALARS:
            if getattr(self, name) is not None:
                setattr(new, name, getattr(self, name))
        if self.estimate == 0:
            new.estimate = None
        if self.body is not None:
            new.body = self.body
        present = read_blocks(new.body) if self.append else {}
        for key, text in self.blocks.items():
            if not is_blank(present.get(key, "")):
                listed = text.startswith("- ") and present[key].rpartition("\n")[2].startswith("- ")
                text = ("\n" if listed else "\n\n").join([present[key], text])
            new.body = replace_block(new.body, key, text, self.language)
        new.labels = _merged(issue.labels, self.add_labels, self.remove_labels)
        new.blockers = _merged(issue.blockers, self.add_blockers, self.remove_blockers)
        return new


def _merged(present: list[str], add: list[str], remove: list[str]) -> list[str]:
    """Trackers compare labels and keys without regard to case, so the spelling already there wins."""
    removed = {item.casefold() for item in remove}
    merged = {item.casefold(): item for item in present if item.casefold() not in removed}
    for item in add:
        merged.setdefault(item.casefold(), item)
    return list(merged.values())
