"""A plan's items, from Markdown or JSON."""

from __future__ import annotations

import json
import re
from typing import Any

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line, printable, with_newlines
from warmstart.issues.effort import with_unit
from warmstart.issues.json_text import parse_json
from warmstart.issues.plans.item import Item, field_of
from warmstart.issues.plans.markdown import read_markdown
from warmstart.issues.words import meaning

MAX_ITEMS = 1000
MAX_DEPTH = 8
_OF_AN_ITEM = {"direction", "background", "effort"}
_JSON = r'\s*+(?:\{\s*+"|\[\s*+[{\]])'


def read_plan(text: str, name: str) -> tuple[list[Item], list[str]]:
    """The items, and a note for each part of the plan that was passed over."""
    text = nfc(printable(with_newlines(text, "\n"))).replace("\u00a0", " ").replace("\u3000", " ")
    skipped: list[Item] = []
    if re.match(_JSON, text) or (name.lower().endswith(".json") and "```" not in text):
        items = _from_json(text, name)
    else:
        items, skipped = read_markdown(text)
        # An agent's answer: a sentence, and then the plan in a fence.
        before, _, rest = text.partition("```")
        if not items and re.match(_JSON, fenced := rest.partition("\n")[2].partition("\n```")[0]):
            items, skipped = _from_json("\n" * (before.count("\n") + 1) + fenced, name), []
    if not items:
        raise Unreadable(say("issues.plan_empty"), path=name)
    if len(items) > MAX_ITEMS:
        raise Unreadable(say("issues.plan_too_long", limit=MAX_ITEMS), path=name)
    passed = [("plan_skipped", each) for each in skipped] + [("plan_done", at) for at in items if at.done]
    notes = [say(f"issues.{key}", title=one_line(each.title, 60), place=each.place) for key, each in passed]
    return [item for item in items if not item.done], notes


def _from_json(text: str, name: str) -> list[Item]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if lines[1:] and all(re.fullmatch(r"\{.*\}", line.strip()) for _, line in lines):
        data = [parse_json(line, name, number) for number, line in lines]
    else:
        data = parse_json(text, name)
    items = []
    for number, entry in enumerate(_entries(data, {}, 0), 1):
        item = Item("", f"[{number}]")
        for key, value in entry.items():
            item.add(key, _as_text(value, field_of(key)))
        item.number = item.number or str(entry.get("id", ""))
        items.append(item.settle())
    return items


def _entries(data: Any, inherited: dict[str, Any], depth: int) -> list[dict[str, Any]]:
    """The items at any depth, each with the goal of the group that holds it, and the key that names it."""
    if depth > MAX_DEPTH or not isinstance(data, list | dict):
        return []
    if isinstance(data, list):
        found = [_entries(each, inherited, depth + 1) for each in data]
        # Among items, one that cannot be understood is kept, to be refused by its place.
        strays = ([at] if isinstance(at, dict) and not any(map(_is_list, at)) else [] for at in data)
        pairs = zip(found, strays, strict=True) if any(found) else ()
        return [entry for entries, stray in pairs for entry in entries or stray]
    own = {field_of(key): {key: value} for key, value in data.items() if value and _is_value(key, value)}
    goal = own.get("commitment") or {key: at for key, at in inherited.items() if key != "title"}
    inner, has_list = [], any(_is_list(key) and not _is_value(key, value) for key, value in data.items())
    for key, value in data.items():
        # Beside `items`, or inside an item, `risks` and the like hold no items.
        if not _is_value(key, value) and (_is_list(key) or not (has_list or own.keys() & _OF_AN_ITEM)):
            named = {"title": key} if isinstance(value, dict) and not _is_list(key) else {}
            inner += _entries(value, goal | named, depth + 1)
    if inner and not (own.keys() >= {"direction", "background"}):
        return inner
    told = own.keys() & {*_OF_AN_ITEM, "description", "issue"}
    is_empty_group = any(data[key] == [] for key in filter(_is_list, data))
    titled = "title" in own and "title" not in inherited and not is_empty_group
    if not told and not titled:
        return []
    rest = {key: value for key, value in data.items() if not (inner and _is_list(key))}
    return [{key: at for key, at in inherited.items() if field_of(key) not in own} | rest, *inner]


def _is_list(key: str) -> bool:
    return meaning("plan_cells", key) == "items"


def _is_value(key: str, value: Any) -> bool:
    """Whether it is a field's value. Under `plan` there may be either a What or the whole plan."""
    first = value[0] if isinstance(value, list) and value else value
    return not isinstance(first, dict) or not (_is_list(key) or field_of(key) in (None, "title", "issue"))


def _as_text(value: Any, key: str | None) -> str:
    if isinstance(value, list):
        texts = [_as_text(each, None) for each in value]
        return ", ".join(texts) if key in ("labels", "after") else "\n".join(f"- {each}" for each in texts)
    if isinstance(value, dict) and key == "effort":  # {"value": 2, "unit": "days"}, or {"hours": 4}
        return " ".join(with_unit(str(each), name) for name, each in value.items())
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
