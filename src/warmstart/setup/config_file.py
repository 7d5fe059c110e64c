"""Writes a new config, or changes single values in one that people have edited."""

from __future__ import annotations

import json
import re
from collections.abc import MutableMapping
from dataclasses import dataclass
from importlib import metadata
from typing import Any

import tomlkit

from warmstart.base import config
from warmstart.base.config import Config
from warmstart.base.messages import say
from warmstart.base.text import BOM, fold, newline_of, with_newlines
from warmstart.setup.edits import seal


@dataclass(frozen=True)
class Settings:
    """The values that `init` decides."""

    language: str
    hosts: list[str]
    adopted: list[str]
    tracker: str

    @classmethod
    def of(cls, values: Config) -> Settings:
        folders = [entry["folder"] for entry in values.adopted]
        return cls(values.language, values.hosts, folders, values.tracker["spec"])


def written(text: str | None, old: Settings, new: Settings) -> str:
    """The config's text with the new settings."""
    if text is not None and old == new:
        return text
    return _fresh(new) if text is None or seal.is_intact(text) else _edited(text, old, new)


def _fresh(settings: Settings) -> str:
    def toml(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    adopted = "".join(f"\n[[adopted]]\nfolder = {toml(folder)}\n" for folder in settings.adopted)
    text = say(
        "setup.config",
        source=_source() or "FOLDER_OR_GIT_URL",
        version=config.VERSION,
        language=toml(settings.language),
        hosts=toml(settings.hosts),
        tracker=toml(settings.tracker),
        adopted=adopted and f"\n# {say('setup.config_adopted')}{adopted}",
    )
    return seal.sealed(config.PATH, text)


def _source() -> str | None:
    """The git URL that this copy came from, if a teammate could use it too. Never a path or a password."""
    try:
        origin = json.loads(metadata.distribution("warmstart").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    found = re.fullmatch(r"(https|ssh)://(?:[^/]*@)?([\w.:/~-]+)", origin.get("url", ""))
    if not found or "vcs_info" not in origin:
        return None
    return f"git+{found[1]}://{'git@' if found[1] == 'ssh' else ''}{found[2]}"


def _edited(text: str, old: Settings, new: Settings) -> str:
    newline = newline_of(text)
    document = tomlkit.parse(with_newlines(text.removeprefix(BOM), "\n"))
    if new.language != old.language:
        document[_key(document, "language")] = new.language
    if new.hosts != old.hosts:
        document[_key(document, "hosts")] = new.hosts
    if new.tracker != old.tracker:
        tracker = document.get(_key(document, "tracker"))
        if isinstance(tracker, dict):
            tracker[_key(tracker, "spec")] = new.tracker
        else:
            document[_key(document, "tracker")] = new.tracker if tracker else {"spec": new.tracker}
    for folder in new.adopted[len(old.adopted) :]:
        entries = document.setdefault(_key(document, "adopted"), tomlkit.aot())
        entries.append(folder if isinstance(entries, tomlkit.items.Array) else {"folder": folder})
    return BOM * text.startswith(BOM) + with_newlines(tomlkit.dumps(document), newline)


def _key(table: MutableMapping[str, Any], name: str) -> str:
    """The key as the file spells it."""
    return next((key for key in table if fold(key) == name), name)
