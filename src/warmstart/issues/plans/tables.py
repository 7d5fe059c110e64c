"""A table in a plan: an item in each row, one item's fields, or something else."""

from __future__ import annotations

import re

from warmstart.issues.plans.item import SUBSTANCE, Item, field_of
from warmstart.issues.words import bare, meaning

_INDEX_COLUMNS = ("", "no", "번호", "순서", "순번", "番号")


class Table:
    """`number` is the line of the header, and `raws` are all of the table's lines."""

    def __init__(self, number: int, raws: list[str]) -> None:
        header, _, *rows = map(_cells, raws)
        self.pairs: list[tuple[str, str]] = []
        self.rows: list[Item] = []
        if len(header) == 2 and sum(field_of(row[0]) is not None for row in rows) * 2 > len(rows):
            # One item's fields, a row each. The header is one of them, unless it is "Item | Details".
            pairs = rows if field_of(header[0]) in (None, "title") else [header, *rows]
            self.pairs = [(label.strip("* "), " | ".join(rest)) for label, *rest in pairs]
        else:
            header = _titled([label.strip("* ") for label in header], rows)
            self.rows = _items(header, rows, number + 2)
        self.lists_items = bool(self.rows) and _are_items(header)


def _cells(raw: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", raw.strip().removeprefix("|").removesuffix("|"))
    return [re.sub(r"<br ?/?>", "\n", cell.replace("\\|", "|")).strip() for cell in cells]


def _titled(header: list[str], rows: list[list[str]]) -> list[str]:
    """Beside Why and Effort, the first column of words is the title, whatever it is called."""
    keys = list(map(field_of, header))
    if {"background", "effort"} <= set(keys) and not {"title", "direction"} & set(keys):
        for at, (label, key) in enumerate(zip(header, keys, strict=True)):
            worded = any(" " in row[at] for row in rows if len(row) > at)
            if key is None and worded and bare(label) not in _INDEX_COLUMNS:
                return [*header[:at], "title", *header[at + 1 :]]
    return header


def _are_items(header: list[str]) -> bool:
    """Not so the rows of `Risk | Solution`, `File | Why` or `Name | Description`."""
    keys = set(map(field_of, header))
    if {"title", "description", "effort"} <= keys:
        return True
    if keys.isdisjoint(("direction", "background")):
        return False
    others = [label for label in header if field_of(label) is None and bare(label) not in _INDEX_COLUMNS]
    return len(keys & {*SUBSTANCE, "description"}) > 1 or ("direction" in keys and not others)


def _items(header: list[str], rows: list[list[str]], first: int) -> list[Item]:
    items = []
    above: dict[int, str] = {}
    for number, cells in enumerate(rows, first):
        if meaning("plan_cells", next(filter(None, map(bare, cells)), "")) == "total":
            continue
        item = Item("", str(number))
        # A `|` inside a cell makes more cells than columns; the words are kept all the same.
        cells[len(header) - 1 :] = [" | ".join(cells[len(header) - 1 :])]
        for at, (label, cell) in enumerate(zip(header, cells, strict=False)):
            repeats = cell in ("〃", '"', "↑") or meaning("plan_cells", cell) == "ditto"
            above[at] = above.get(at, "") if repeats else cell
            if bare(label) in _INDEX_COLUMNS and not re.search(r"[^\W\d]", cell):
                item.number = cell.strip("*. ")
            else:
                item.add(label or "title", above[at])
        items.append(item)
    return items
