"""Fits sections into a budget so that none starves the others, and counts whatever is cut."""

from __future__ import annotations

from warmstart.base.messages import say


class Section:
    """`lines` may be only the first few of `total`. `weight` is how many lines it gets in each round."""

    def __init__(self, name: str, lines: list[str], command: str, total: int = 0, weight: int = 1) -> None:
        self.name = name
        self.lines = lines
        self.fuller: list[str] = []  # a longer form of each line, for room that is left over
        self.command = command  # shows the rest
        self.total = max(total, len(lines))
        self.weight = weight
        self.shown = 0

    def text(self) -> str:
        lines = [say(f"brief.{self.name}"), *(f"- {line}" for line in self.lines[: self.shown])]
        if hidden := self.total - self.shown:
            lines.append(say("brief.more", count=hidden, command=self.command))
        return "\n".join(lines)


def fit(sections: list[Section], room: int) -> dict[str, str]:
    """Each section's text, by name; a line feed is counted for each.

    Every section gets its heading and count first. Lines are then dealt out in rounds, in order of priority.
    """
    sections = [section for section in sections if section.total]
    while sections and sum(len(section.text()) + 1 for section in sections) > room:
        sections.pop()
    room -= sum(len(section.text()) + 1 for section in sections)
    growing, first_round = sections, True
    while growing:
        still = []
        for section in growing:
            for _ in range(1 if first_round else section.weight):
                cost = _add_line(section, room)
                if cost is None:
                    break
                room -= cost
            else:
                still.append(section)
        growing, first_round = still, False
    for section in sections:
        for number, line in enumerate(section.fuller[: section.shown]):
            if (cost := len(line) - len(section.lines[number])) <= room:
                section.lines[number], room = line, room - cost
    return {section.name: section.text() for section in sections}


def _add_line(section: Section, room: int) -> int | None:
    if section.shown == len(section.lines):
        return None
    before = len(section.text())
    section.shown += 1
    cost = len(section.text()) - before
    if cost <= room:
        return cost
    section.shown -= 1
    return None
