"""Lays out what replaced what, and what rests on what, the way `git log --graph` does.

A family of related documents is a column of rows, the newest at the top, with its lines in a gutter.
So a long chain grows down and not across, and a title keeps its room on a phone.
"""

from __future__ import annotations

import heapq
from collections import Counter
from dataclasses import dataclass, field

from warmstart.docs.catalog import Catalog
from warmstart.docs.model import Doc

REPLACES, RESTS_ON = "replaces", "rests_on"
ROW = 52  # pixels, as in the style sheet
_LANE, _MARGIN, _GUTTER = 16, 10, 96
_SHORTEST_FOLD = 3

Link = tuple[str, str]  # a kind, and the path that it leads to


@dataclass
class Row:
    doc: Doc
    links: list[Link] = field(default_factory=list)
    named: dict[str, list[str]] = field(default_factory=dict)  # the ids that it leads to, by kind
    folded: list[Doc] = field(default_factory=list)  # the run of retired documents that it stands for
    shaky: bool = False  # live, but resting on something retired
    x: float = 0
    y: float = 0


@dataclass
class Family:
    rows: list[Row]
    lines: list[tuple[str, str]]  # a kind, and an SVG path
    width: float

    @property
    def height(self) -> int:
        return ROW * len(self.rows)

    @property
    def docs(self) -> list[Doc]:
        return [doc for row in self.rows for doc in row.folded or [row.doc]]


def families(catalog: Catalog) -> list[Family]:
    """Those with a shaky document first, and then the latest. A document with no link is in none."""
    found = [_drawn(_ordered(_folded(group))) for group in _groups(_rows(catalog))]
    return sorted(
        found,
        key=lambda each: (any(row.shaky for row in each.rows), max(doc.updated for doc in each.docs)),
        reverse=True,
    )


def _rows(catalog: Catalog) -> dict[str, Row]:
    rows = {doc.path: Row(doc) for doc in catalog.docs}

    def link(newer: Doc | str | None, kind: str, older: Doc | None) -> None:
        if isinstance(newer, Doc) and older and older is not newer:
            rows[newer.path].links.append((kind, older.path))
            rows[newer.path].shaky |= kind == RESTS_ON and older.is_retired and not newer.is_retired

    for doc in catalog.docs:
        for successor in catalog.direct_successors(doc):
            link(successor, REPLACES, doc)
        for reference in doc.supersedes:
            link(doc, REPLACES, catalog.resolve(reference, doc))
        for reference in doc.depends_on:
            link(doc, RESTS_ON, catalog.resolve(reference, doc))
    for row in rows.values():
        row.links = sorted(set(row.links))
        for kind, target in row.links:
            row.named.setdefault(kind, []).append(rows[target].doc.id)
    return rows


def _groups(rows: dict[str, Row]) -> list[dict[str, Row]]:
    near: dict[str, list[str]] = {}
    for path, row in rows.items():
        for _, target in row.links:
            near.setdefault(path, []).append(target)
            near.setdefault(target, []).append(path)
    groups = []
    for first in list(near):
        group, pending = {}, [first]
        while pending:
            if (path := pending.pop()) in near:
                group[path] = rows[path]
                pending += near.pop(path)
        if group:
            groups.append(group)
    return groups


def _folded(rows: dict[str, Row]) -> dict[str, Row]:
    """In a long plain chain the first retired document stays, and one row stands for the middle."""
    arriving = Counter(target for row in rows.values() for _, target in row.links)
    replaced = {target for row in rows.values() for kind, target in row.links if kind == REPLACES}
    plain = {
        path: row.links[0][1]
        for path, row in rows.items()
        if row.doc.is_retired
        and path in replaced
        and arriving[path] == 1
        and [kind for kind, _ in row.links] == [REPLACES]
    }
    for first in plain.keys() - set(plain.values()):
        run, path = [], plain[first]
        while path in plain:
            run.append(path)
            path = plain[path]
        if len(run) >= _SHORTEST_FOLD:
            docs = [rows.pop(each).doc for each in run]
            rows[run[0]] = Row(docs[0], [(REPLACES, path)], folded=docs)
    return rows


def _ordered(rows: dict[str, Row]) -> list[Row]:
    """Each row above those that it leads to. Going depth first keeps few lines open at once."""
    waiting = Counter(target for row in rows.values() for _, target in row.links)
    rest = sorted(rows, key=lambda path: (not rows[path].doc.is_retired, rows[path].doc.updated, path))
    ready = [path for path in rest if not waiting[path]]
    placed: dict[str, Row] = {}
    while len(placed) < len(rows):
        path = ready.pop() if ready else rest.pop()  # nothing is ready in a circle, so enter it anywhere
        if path not in placed:
            placed[path] = rows[path]
            for _, target in reversed(rows[path].links):
                waiting[target] -= 1
                if not waiting[target]:
                    ready.append(target)
    return list(placed.values())


def _drawn(rows: list[Row]) -> Family:
    """Links of one kind to one document share a lane, so a hundred that rest on it need only one."""
    free = list(range(len(rows) + sum(len(row.links) for row in rows)))
    lanes: dict[Link, tuple[int, int]] = {}  # the lane, and the row at which it opened
    above: set[str] = set()
    dots: list[int] = []
    bends: list[tuple[str, int, int, float]] = []  # kind, from lane, to lane, starting row
    trunks: list[tuple[str, int, int, int]] = []  # kind, lane, from row, to row
    for at, row in enumerate(rows):
        above.add(row.doc.path)
        ending = {k: lanes.pop((k, row.doc.path)) for k in (REPLACES, RESTS_ON) if (k, row.doc.path) in lanes}
        own = min(lane for lane, _ in ending.values()) if ending else heapq.heappop(free)
        dots.append(own)
        for kind, (lane, opened) in ending.items():
            trunks.append((kind, lane, opened, at))
            bends.append((kind, lane, own, at - 0.5))
        spare = [own, *(lane for lane, _ in ending.values() if lane != own)]
        for link in row.links:
            if link[1] not in above:  # a link that closes a circle is only named in its row
                if link not in lanes:
                    lanes[link] = (spare.pop(0) if spare else heapq.heappop(free), at)
                bends.append((link[0], own, lanes[link][0], at))
        for lane in spare:
            heapq.heappush(free, lane)

    widest = max([*dots, *(lane for _, lane, _, _ in trunks)])
    step = min(_LANE, _GUTTER / max(widest, 1))

    def x(lane: int) -> float:
        return round(_MARGIN + lane * step, 1)

    def y(at: float) -> int:
        return round((at + 0.5) * ROW)

    paths: dict[str, list[str]] = {RESTS_ON: [], REPLACES: []}
    for kind, lane, opened, closed in trunks:
        paths[kind].append(f"M{x(lane)} {y(opened + 0.5)}V{y(closed - 0.5)}")
    for kind, start, end, top in bends:
        middle = y(top + 0.25)
        paths[kind].append(
            f"M{x(start)} {y(top)}C{x(start)} {middle} {x(end)} {middle} {x(end)} {y(top + 0.5)}"
        )
    for at, (row, lane) in enumerate(zip(rows, dots, strict=True)):
        row.x, row.y = x(lane), y(at)
    return Family(
        rows, [(kind, "".join(parts)) for kind, parts in paths.items() if parts], x(widest) + _MARGIN
    )
