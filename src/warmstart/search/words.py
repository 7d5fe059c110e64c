"""Cuts text into words, and words into the keys under which they are indexed.

| Text | Keys |
|---|---|
| `refunds` | its stem, and each prefix |
| `refundPolicy`, `refund_policy`, `ADR-0009` | those of each part, and of the parts joined |
| `환불정책을`, `返金方針` | each character and each pair, since no space says where a word ends |

Only a key's hash is stored, so the index holds no text of a document that is later retired.
"""

from __future__ import annotations

import os
import re
import zlib

from warmstart.base import files

HANGUL, HAN, HIRAGANA, KATAKANA, LETTERS = "hangul", "han", "hiragana", "katakana", "letters"
PREFIXES = range(3, 25)
_CHUNK = r"\w+(?:[-.]\w+)*(?:\+\+|#(?!\w))?"
_HUMP = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_LONGEST_ENDING = 8  # syllables
_REPEATS = 6  # beyond this, saying a word again does not make a text more about it

_lists: dict[str, frozenset[str]] = {}


def word_list(name: str) -> frozenset[str]:
    if not _lists:
        data = files.read_json(os.path.join(os.path.dirname(__file__), "words.json"))
        _lists.update({key: frozenset(text.split()) for key, text in data.items()})
    return _lists[name]


def hashed(key: str) -> str:
    return f"{zlib.crc32(key.encode(errors='replace')):x}"


def chunks(text: str) -> list[str]:
    """What stands between spaces and punctuation, composed and at normal width. Case is kept."""
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text)
    return re.findall(_CHUNK, text)


def runs(chunk: str) -> list[tuple[str, str]]:
    """A chunk by script: `API를` is letters and then Hangul."""
    if chunk.isascii():
        return [(LETTERS, chunk)]
    from itertools import groupby

    return [(script, "".join(characters)) for script, characters in groupby(chunk, _script)]


def _script(character: str) -> str:
    if character < "\u3005":
        return LETTERS
    if "가" <= character <= "힣":
        return HANGUL
    if "\u3041" <= character <= "\u309f":
        return HIRAGANA
    if "\u30a0" <= character <= "\u30ff":
        return KATAKANA
    return HAN if character <= "\u9fff" or character >= "\U00020000" else LETTERS


def pieces(run: str) -> list[list[str]]:
    """The parts between `-`, `_` and `.`, each cut at its humps; without case, accents or leading zeros."""
    if not run.isascii():
        import unicodedata

        run = "".join(each for each in unicodedata.normalize("NFD", run) if not "\u0300" <= each <= "\u036f")
    parts = run.replace("_", " ").replace("-", " ").replace(".", " ").split()
    humps = [re.split(_HUMP, part) if part[1:] != part[1:].lower() else [part] for part in parts]
    return [[(w.lstrip("0") or "0") if w.isdecimal() else w.casefold() for w in words] for words in humps]


def joined(words: list[str]) -> str:
    """One spelling for a compound. Numbers stay apart, or `1.2` would be `12`."""
    return "".join(f".{word}" if at and word.isdecimal() and words[at - 1][-1].isdecimal() else word
                   for at, word in enumerate(words))  # fmt: skip


def stem(word: str) -> str:
    """What `cache`, `caches`, `cached` and `caching` have in common."""
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    bare = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if bare != word and len(bare) > 2 and not set(bare).isdisjoint("aeiouy"):
        return bare[:-1] if len(bare) > 3 and bare[-1] == bare[-2] and bare[-1] not in "lsfz" else bare
    # `note` is not `not`.
    return word.removesuffix("e") if len(word) > 4 else word


def korean_stem(word: str) -> str:
    """A word without its particle or ending: `환불을` and `환불하는` are `환불`."""
    for length in range(max(2, len(word) - _LONGEST_ENDING), len(word)):
        if word[length:] in word_list("korean_endings"):
            return word[:length]
    # Many words of two syllables only seem to end in a particle (`평가`, `정도`), so it has to agree.
    closed = (ord(word[0]) - ord("가")) % 28
    return word[0] if word[1:] in word_list("after_consonant" if closed else "after_vowel") else word


def word_key(word: str) -> str:
    return f"={stem(word)}"


def prefix_key(word: str) -> str:
    return f"^{word}"


def gap_key(pair: str) -> str:
    """For two characters that a space parts in the text."""
    return f"{pair[0]} {pair[1]}"


class Tokenizer:
    """Makes the text that FTS5 indexes. Words recur, so each is worked out once."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[list[str], list[str]]] = {}

    def tokens(self, text: str) -> str:
        from collections import Counter
        from itertools import pairwise

        found = chunks(text)
        counted: list[str] = []
        once: set[str] = set()
        for chunk, count in Counter(found).items():
            if chunk not in self._known:
                words, fragments = _keys(chunk)
                self._known[chunk] = list(map(hashed, words)), list(map(hashed, fragments))
            words, fragments = self._known[chunk]
            counted += words * min(count, _REPEATS)
            once.update(fragments)
        for left, right in () if text.isascii() else pairwise(found):
            if left[-1] >= "\u3005" and right[0] >= "\u3005":
                pair = left[-1] + right[0]
                once.add(hashed(pair if len(left) == len(right) == 1 else gap_key(pair)))
        return " ".join([*counted, *once])


def _keys(chunk: str) -> tuple[list[str], list[str]]:
    """The keys that count each time, and those that count once in a text."""
    words: list[str] = []
    fragments: list[str] = []
    for script, run in runs(chunk):
        if script == LETTERS:
            parts = pieces(run)
            plain = [word for part in parts for word in part]
            wholes = [joined(plain), *map(joined, parts)]
            # `feature-ADR-0009` and `ADR-0009.md` name ADR-0009 too.
            wholes += [joined(plain[at - 1 : at + 1]) for at in range(1, len(plain)) if plain[at].isdecimal()]
            for word in filter(None, dict.fromkeys([*plain, *wholes])):
                words.append(word_key(word))
                fragments += [prefix_key(word[:length]) for length in PREFIXES if length <= len(word)]
        else:
            words += [run[at : at + 2] for at in range(len(run) - 1)]
            words += [word_key(korean_stem(run))] if script == HANGUL else []
            fragments += run
    return words, fragments
