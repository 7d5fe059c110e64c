"""What one sentence does: gives an order, reports the past, names a cause, or says nothing."""

from __future__ import annotations

import re
from functools import lru_cache

from warmstart.issues.score import lexicon, references
from warmstart.issues.score.lexicon import grammar
from warmstart.issues.score.references import LITERAL, Reference

_TOKEN = (
    r"`[^`]{1,200}`"
    # A path may go on in Korean or Japanese after a slash; a call keeps its opening bracket.
    r"|[\w@.~/\\$*-][\w@.~/\\$*:#'-]*"
    r"(?:(?<=[/-])[^\x00-\x7f][^\s.,()`]{0,80}\.[a-z]{1,5}|\((?!s\))(?=\)|[a-z_]+[,)]))?"
    r"|[,:;—]"
)
# Hiragana carries grammar only, so it divides Japanese words as a space divides Korean ones.
_EASTERN_WORD = r"[^\W\x00-\x7f\u3041-\u309f]{2,}"
# Words on these lists still say what a sentence is about.
_TOPICAL = frozenset({"place", "small", "large", "period"})
_NAME = "\0"  # stands for a reference among a sentence's words


class Sentence:
    """A sentence, with the part of the issue that it stands in and what its words show."""

    def __init__(self, text: str, role: str) -> None:
        self.text = text
        self.role = role
        self.cues: set[str] = set()  # the lists of words.json that it draws on
        self.orders: set[str] = set()  # the kinds of verb with which it says what to do
        self.topic: set[str] = set()  # the words that are neither cues nor filler
        self.references: list[Reference] = []
        self.past = False
        self.bare_start = False  # it opens as an order does, on a word that no list has
        self.eastern = False  # it has Korean or Japanese words
        self.exact = any(mark in text for mark in ("→", "->", "=>", '"', "“", "「"))
        self._signals = 0
        self._plain = 0
        self._nouns = 0  # listed verbs that give no order, as in "the export" or "a retry loop"
        self._read_english(self._words())
        if not text.isascii():
            self._read_eastern(text.lower() + " ")

    @property
    def substance(self) -> int:
        """How many particular things it names."""
        named = len(self.topic) + 2 * len(self.references)
        return named + min(named, self._nouns)

    @property
    def detail(self) -> int:
        """Its substance without its paths: "update the code in a.py" says where, and nothing else."""
        return self.substance + self.exact - 2 * sum(1 for each in self.references if each.file)

    @property
    def concrete(self) -> bool:
        """Whether it holds a name from the code, a number or a quoted value."""
        return self.exact or bool(self.references)

    @property
    def stuffed(self) -> bool:
        """A heap of cue words, with too little between them to be a statement."""
        return self._signals >= 4 and self._signals > 2.5 * self._plain

    def _words(self) -> list[str]:
        words: list[str] = []
        for token in re.findall(_TOKEN, self.text, re.ASCII):
            found, plain = _split(token)
            self.references += found
            words += plain
        return words

    def _read_english(self, words: list[str]) -> None:
        lists = [_lists_of(word) for word in words]
        for start, end, name in lexicon.english().phrases_in(words):
            for at in range(end - 1 if name == "intent" else start, end):
                lists[at] = lists[at] | {name}
        if any("urgency" in each for each in lists):
            self.cues.add("urgency")
            words = [word for word, each in zip(words, lists, strict=True) if "urgency" not in each]
            lists = [each for each in lists if "urgency" not in each]
        previous = ""
        for word, each in zip(words, lists, strict=True):
            self.cues |= each
            if word[0].isdigit():
                self.exact = True
            elif word not in (",", ":", ";", _NAME):
                self._count(word, each, noun=previous in grammar("determiners"))
            previous = word
        self._find_orders(words, lists)
        if len(words) > 2 and "empty" in self.cues and not lists[0] and words[0].isalpha():
            inflected = words[0].endswith(("s", "ed", "ing", "ly"))
            self.bare_start = not inflected and not any(each in grammar("finite") for each in words[:4])
            # Only a verb is followed by its object like this: "Coalesce the keystrokes".
            if self.bare_start and not _verb(words[0]) and words[1] in ("a", "an", "the"):
                self.orders.add("make")
        verbs = [verb for verb in map(_verb, words) if verb and verb[0] in ("edit", "make")]
        self._nouns = max(len(verbs) - bool(self.orders), 0)

    def _count(self, word: str, lists: frozenset[str], *, noun: bool) -> None:
        if (lists <= _TOPICAL and not _verb(word)) or (noun and "empty" not in lists):
            self._plain += 1
            if len(word) > 2:
                self.topic.add(word[:6])
        elif lists - {"empty"} or _verb(word):
            self._signals += 1
        else:
            self._plain += 1

    def _find_orders(self, words: list[str], lists: list[frozenset[str]]) -> None:
        """An English verb is an order where a clause starts, or after "should", "we need to" and the like."""
        expected, opening = True, True
        for at, word in enumerate(words):
            verb = _verb(word)
            if verb and (expected or words[at - 1] in ("be", "by")):
                kind, ending = verb
                ahead = words[at + 1 : at + 3]
                if not expected:
                    if (words[at - 1] == "by" and ending == "ing") or (
                        ending == "ed" and "want" in self.cues
                    ):
                        self.orders.add(kind)
                elif any(each in grammar("finite") for each in ahead[: 2 if opening else 1]):
                    pass  # "Export fails", "Cache size is wrong": the word is a noun
                elif (
                    not ending
                    and ahead
                    and ahead[0] not in (",", ":", ";")
                    and not (opening and ahead[0] == "for" and kind != "probe")
                ):
                    self.orders.add(kind)
                elif ending == "ed" and opening and ahead and ahead[0] not in grammar("prepositions"):
                    self.past |= kind != "probe"
            elif opening and word in grammar("irregular_past"):
                self.past = True
            if word in (":", ";") or (opening and word in ("i", "we")) or (expected and word.isdigit()):
                expected = opening = True
            elif word in grammar("modals") or "intent" in lists[at] or word == ",":
                expected, opening = True, False
            elif word in ("and", "or"):
                expected, opening = bool(self.orders), False
            elif word not in grammar("adverbs"):
                expected = opening = False

    def _read_eastern(self, text: str) -> None:
        """Korean and Japanese verbs come last, and their endings tell an order from a state or a report."""
        listed = bytearray(len(text))
        english_orders, self.orders = self.orders, set()
        last = len(text.rstrip(" .。!):"))
        for start, end, name in lexicon.korean_and_japanese().found_in(text):
            group, _, kind = name.partition(":")
            if group == "order":
                self.orders.add(kind)
            elif group == "verb":
                self._read_ending(kind, text[end : end + 8], final=end >= last)
            elif name != "empty":
                self.cues.add(name)
            if name not in _TOPICAL:
                mark = 1 if name in ("empty", "urgency") else 2
                listed[start:end] = bytes([mark]) * (end - start)
        self.past |= _ends_in_past(text[:last])
        for word in re.finditer(_EASTERN_WORD, text):
            start, end = word.span()
            self.eastern = True
            hangul = "가" <= text[start] <= "힣"
            if not listed[start] or (not hangul and listed.count(0, start, end) > 1):
                self.topic.add(word[0][:2])
                self._plain += 1
            elif listed[start] == 2 and listed.count(0, start, end) == 0:
                self._signals += 1
            else:
                self._plain += 1
        # An English word in a Korean or Japanese sentence is a noun, unless the sentence only quotes them.
        if not self.eastern or (not self.orders and text.rstrip(" .")[-1:].isascii()):
            self.orders |= english_orders

    def _read_ending(self, kind: str, ending: str, *, final: bool) -> None:
        if ending.startswith(grammar("past_endings")):
            self.past = True
        elif ending.startswith(grammar("state_endings")):
            return
        elif final or ending.startswith((*grammar("order_endings"), ",", ".", "(", " (", ":", " +", " —")):
            self.orders.add(kind)


def _ends_in_past(text: str) -> bool:
    for ending in ("습니다", "어요", "다", "음"):
        if text.endswith(ending):
            # Korean marks the past with a final ㅆ, the 20th of the 28 ways that a syllable can end.
            stem = text.removesuffix(ending)[-1:]
            return "가" <= stem <= "힣" and (ord(stem) - ord("가")) % 28 == 20 and stem not in "있겠"
    return text.endswith("した")


@lru_cache(maxsize=8192)
def _split(token: str) -> tuple[tuple[Reference, ...], tuple[str, ...]]:
    """A token's references, and the words that it adds to the sentence."""
    if token in ("-", "—", "--"):
        return (), (";",)
    if not token.isalpha() or not token[1:].islower() or token in lexicon.names("files"):
        found = references.in_token(token)
        if found and (found[0].kind != LITERAL or found[0].name):
            return found, (_NAME, ":") if token.endswith(":") else (_NAME,)
    return (), tuple(re.findall(r"[a-z0-9][a-z0-9']*|[,:;]", token.lower()))


@lru_cache(maxsize=8192)
def _lists_of(word: str) -> frozenset[str]:
    return frozenset(name for name in lexicon.english().lists_of(word) if not name.startswith("verb:"))


@lru_cache(maxsize=8192)
def _verb(word: str) -> tuple[str, str] | None:
    """(kind, ending) if the word is a form of a listed verb."""
    for stem, ending in lexicon.stems_of(word):
        for name in lexicon.english().exact.get(stem, ()):
            if name.startswith("verb:"):
                return name.removeprefix("verb:"), ending
    return None
