"""The word lists, indexed for look-up.

Dictionaries stand in for regular expressions here: compiling this many words would cost a hook more than
all its other work.
"""

from __future__ import annotations

import os
from functools import cache

from warmstart.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Lists = dict[str, dict[str, str]]


def read_data(name: str) -> Any:
    """A JSON file that ships beside this module."""
    return files.read_json(os.path.join(os.path.dirname(__file__), name))


@cache
def _data() -> Any:
    return read_data("words.json")


def _entries(lists: Lists, *languages: str) -> Iterator[tuple[str, str]]:
    for name, by_language in lists.items():
        for language in languages:
            if language in by_language:
                for entry in by_language[language].split(", "):
                    yield entry, name


@cache
def names(key: str) -> frozenset[str]:
    """A list that belongs to no language: extensions, files, folders, programs or products."""
    return frozenset(_data()[key].split(", "))


@cache
def grammar(key: str) -> tuple[str, ...]:
    """The words or endings with one grammatical job, in every language."""
    return tuple(entry for entry, _ in _entries({key: _data()["grammar"][key]}, "en", "ko", "ja"))


@cache
def function_words(key: str) -> frozenset[str]:
    """The English part of `grammar`, for a word-by-word look-up."""
    return frozenset(_data()["grammar"][key]["en"].split(", "))


class Words:
    """English lists. An entry is a word, a phrase, or `word*`, which also matches its inflections."""

    def __init__(self, lists: Lists) -> None:
        self.exact: dict[str, list[str]] = {}
        self.stems: dict[str, list[str]] = {}
        self.phrases: dict[str, list[tuple[list[str], str]]] = {}
        for entry, name in _entries(lists, "en"):
            if " " in entry:
                words = entry.split()
                self.phrases.setdefault(words[0], []).append((words, name))
            elif entry.endswith("*"):
                self.stems.setdefault(entry[:-1], []).append(name)
            else:
                self.exact.setdefault(entry, []).append(name)

    def lists_of(self, word: str) -> frozenset[str]:
        found = list(self.exact.get(word, ()))
        for stem, _ in stems_of(word):
            found += self.stems.get(stem, ())
        return frozenset(found)

    def phrases_in(self, words: list[str]) -> Iterator[tuple[int, int, str]]:
        """(first word, one past the last, list) for each phrase."""
        for start, word in enumerate(words):
            for phrase, name in self.phrases.get(word, ()):
                if words[start : start + len(phrase)] == phrase:
                    yield start, start + len(phrase), name


class Fragments:
    """Korean and Japanese lists, found anywhere in a text, since endings attach without a space.

    An entry has two characters or more.
    """

    def __init__(self, lists: Lists) -> None:
        self._by_start: dict[str, list[tuple[str, str]]] = {}
        for entry, name in _entries(lists, "ko", "ja"):
            self._by_start.setdefault(entry[:2], []).append((entry, name))

    def found_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """(start, end, list) for each entry."""
        by_start = self._by_start
        for start, pair in enumerate(map(str.__add__, text, text[1:])):
            if pair in by_start:
                for entry, name in by_start[pair]:
                    if text.startswith(entry, start):
                        yield start, start + len(entry), name


def stems_of(word: str) -> Iterator[tuple[str, str]]:
    """What an English word may be an inflection of, with the ending taken off: the word itself first."""
    yield word, ""
    for ending in ("s", "ed", "ing"):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            stem = word[: -len(ending)]
            yield stem, ending
            if ending != "s":
                yield stem + "e", ending
            if stem[-1] == stem[-2] or stem.endswith(("she", "che", "sse", "xe")):
                yield stem[:-1], ending
            if stem.endswith(("i", "ie")):
                yield stem.removesuffix("e")[:-1] + "y", ending


def _sentence_lists() -> Lists:
    lists: Lists = {**_data()["cues"], "empty": _data()["empty"]}
    lists.update({f"verb:{kind}": words for kind, words in _data()["verbs"].items()})
    lists.update({f"order:{kind}": words for kind, words in _data()["conjugated"].items()})
    lists.update({f"noun:{kind}": words for kind, words in _data()["nouns"].items()})
    return lists


@cache
def english() -> Words:
    return Words({**_sentence_lists(), "intent": _data()["grammar"]["intents"]})


@cache
def korean_and_japanese() -> Fragments:
    return Fragments(_sentence_lists())


@cache
def english_headings() -> Words:
    return Words(_data()["headings"])


@cache
def korean_and_japanese_headings() -> Fragments:
    return Fragments(_data()["headings"])
