"""Parses and checks the config. Hooks get the result from the cache, and never load this."""

from __future__ import annotations

import posixpath
import re
import tomllib
from typing import Any

from warmstart.base import config
from warmstart.base.errors import Unreadable
from warmstart.base.messages import LANGUAGES, did_you_mean, say, use_language
from warmstart.base.text import BOM, fold, nearest, nfc, with_newlines

MAX_DOTS = 150


def parse_toml(text: str, path: str) -> dict[str, Any]:
    # Each dot of a key nests a table, and tomllib's time grows with the square of their number.
    for number, line in enumerate(with_newlines(text, "\n").split("\n"), 1):
        if line.count(".") > MAX_DOTS and not line.lstrip().startswith("#"):
            raise Unreadable(say("base.config_dots", limit=MAX_DOTS), path=path, line=number)
    try:
        return tomllib.loads(with_newlines(text.removeprefix(BOM), "\n"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Unreadable(say("base.bad_toml", cause=error), path=path) from None


def read(text: str) -> dict[str, Any]:
    """The values for `Config`."""
    written = _lower_keys(parse_toml(text, config.PATH))
    unknown: list[str] = []
    values = _merge(config.DEFAULTS, written, "", unknown)
    values["language"] = _choice("language", values["language"], LANGUAGES)
    use_language(values["language"])
    if values["version"] > config.VERSION:
        raise _wrong("newer_config", version=values["version"])
    for key in ("hosts", "goals"):
        values[key] = [_typed(key, item, "") for item in values[key]]
    values["paths"] = {key: _inside(f"paths.{key}", path) for key, path in values["paths"].items()}
    values["types"] = _types(values["types"], unknown)
    values["adopted"] = [_adopted(entry, unknown) for entry in values["adopted"]]
    values["rules"] = {
        code: _choice(f"rules.{code}", "warn" if level == "warning" else level, config.LEVELS)
        for code, level in values["rules"].items()
    }
    for key, budget in values["budgets"].items():
        if budget < 1:
            raise _wrong("config_positive", key=f"budgets.{key}")
    return {**values, "unknown_keys": unknown}


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {fold(key): _lower_keys(item) if isinstance(item, dict) else item for key, item in table.items()}


def _merge(defaults: dict[str, Any], written: dict[str, Any], at: str, unknown: list[str]) -> dict[str, Any]:
    merged = dict(defaults)
    for key, value in written.items():
        if key not in defaults:
            unknown.append(at + key)
        elif key == "tracker" and isinstance(value, str):
            merged[key] = {**defaults[key], "spec": value}
        elif isinstance(_typed(at + key, value, defaults[key]), dict) and key not in ("types", "rules"):
            merged[key] = _merge(defaults[key], value, f"{at}{key}.", unknown)
        else:
            merged[key] = value
    return merged


def _types(written: dict[str, Any], unknown: list[str]) -> dict[str, dict[str, str]]:
    types = dict(config.DEFAULTS["types"])
    for name, entry in written.items():
        entry = {"folder": entry} if isinstance(entry, str) else _typed(f"types.{name}", entry, {})
        merged = _merge(
            types.get(name, {"folder": "", "prefix": name.upper()}), entry, f"types.{name}.", unknown
        )
        if not re.fullmatch(r"\w[\w-]*", merged["prefix"]):
            raise _wrong("config_prefix", key=f"types.{name}.prefix")
        types[name] = {**merged, "folder": _inside(f"types.{name}.folder", merged["folder"])}
    return types


def _adopted(entry: object, unknown: list[str]) -> dict[str, Any]:
    written = {"folder": entry} if isinstance(entry, str) else _typed("adopted", entry, {})
    merged = _merge(config.ADOPTED_DEFAULTS, _lower_keys(written), "adopted.", unknown)
    return {**merged, "folder": _inside("adopted.folder", merged["folder"])}


def _inside(key: str, path: str) -> str:
    clean = posixpath.normpath(nfc(path.strip()).replace("\\", "/"))
    if fold(clean).split("/")[0] in ("", ".", "..", ".git") or re.search(r"^[A-Za-z]:|[\x00-\x1f]", clean):
        raise _wrong("config_path", key=key, value=repr(path))
    return clean


def _typed(key: str, value: Any, example: object) -> Any:
    if type(value) is not type(example):
        raise _wrong("config_type", key=key, kind=say(f"base.kind_{type(example).__name__}"))
    return value


def _choice(key: str, value: object, choices: tuple[str, ...]) -> str:
    word = fold(str(value)).strip()
    if word in choices:
        return word
    hint = did_you_mean(nearest(word, choices))
    raise _wrong("config_choice", key=key, value=repr(value), choices=", ".join(choices), hint=hint)


def _wrong(message: str, **values: object) -> Unreadable:
    return Unreadable(say(f"base.{message}", **values), path=config.PATH)
