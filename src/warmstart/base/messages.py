"""The message catalogue: `messages/AREA.json`, each file read on first use."""

from __future__ import annotations

import json
import os

LANGUAGES = ("en", "ko")
PACKAGE = os.path.dirname(os.path.dirname(__file__))

_areas: dict[str, dict[str, dict[str, str]]] = {}
_language = "en"


def use_language(language: str) -> None:
    """Opening a repository calls this, so code below the faces never passes a language around."""
    global _language
    _language = language


def language() -> str:
    return _language


def say(key: str, /, **values: object) -> str:
    """The message `AREA.NAME` in the current language, with its `{fields}` filled."""
    message = wordings(key)[_language]
    if _language == "ko" and "(" in message:
        from warmstart.base.particles import fill

        return fill(message, values)
    return message.format(**values)


def wordings(key: str) -> dict[str, str]:
    """A message in every language, for readers that must recognise what we once wrote."""
    area, _, name = key.partition(".")
    if area not in _areas:
        with open(os.path.join(PACKAGE, "messages", f"{area}.json"), "rb") as file:
            _areas[area] = json.loads(file.read())
    return _areas[area][name]


def did_you_mean(guess: str | None) -> str:
    """The `{hint}` of a message about a word that we do not know; empty without a guess."""
    return " " + say("base.did_you_mean", word=guess) if guess else ""
