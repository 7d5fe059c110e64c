"""A plan's items, from Markdown or JSON."""

from __future__ import annotations

import json
import re
from typing import Any

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line, printable, with_newlines
from warmstart.issues.json_text import parse_json
from warmstart.issues.plans.item import Item, field_of
from warmstart.issues.plans.markdown import read_markdown

MAX_ITEMS = 1000


def read_plan(text: str, name: str) -> tuple[list[Item], list[str]]:
    """The items, and a note for each part of the plan that was passed over."""
    text = nfc(printable(with_newlines(text, "\n"))).replace("\u00a0", " ").replace("\u3000", " ")
    fenced = re.fullmatch(r"```(?:json)?\n(.*)\n```", text.strip(), re.DOTALL)
    data = fenced[1] if fenced else text
    skipped: list[Item] = []
    if name.lower().endswith(".json") or re.match(r'\s*+(?:\{\s*+"|\[\s*+[{\]])', data):
        items = _from_json(parse_json(data, name), name)
    else:
        items, skipped = read_markdown(text)
    if not items:
        raise Unreadable(say("issues.plan_empty"), path=name)
    if len(items) > MAX_ITEMS:
        raise Unreadable(say("issues.plan_too_long", limit=MAX_ITEMS), path=name)
    notes = [
        say("issues.plan_skipped", title=one_line(each.heading, 60), place=each.place) for each in skipped
    ]
    return items, notes


def _from_json(data: Any, name: str) -> list[Item]:
    """A list of items, an object that holds such a list (and perhaps their goal), or one item."""
    shared = {}
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list) and value and _are_items(value)]
        shared = {key: value for key, value in data.items() if field_of(key) == "commitment"}
        data = [entry for each in lists for entry in each] or [data]
    if not isinstance(data, list) or not _are_items(data):
        raise Unreadable(say("issues.plan_empty"), path=name)
    items = []
    for number, entry in enumerate(data, 1):
        item = Item("", f"[{number}]")
        own_goal = any(field_of(key) == "commitment" for key in entry)
        for key, value in (entry if own_goal else {**entry, **shared}).items():
            item.add(key, _as_text(value, field_of(key)))
        items.append(item)
    return items if any(item.has_substance for item in items) else []


def _are_items(values: list[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)


def _as_text(value: Any, key: str | None) -> str:
    if isinstance(value, list):
        texts = [each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in value]
        return ", ".join(texts) if key == "labels" else "\n".join(f"- {each}" for each in texts)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
