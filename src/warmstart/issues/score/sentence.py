"""What one sentence does: gives an order, reports the past, names a cause, or says nothing."""

from __future__ import annotations

import re
from functools import lru_cache

from warmstart.issues.score import endings, lexicon, references
from warmstart.issues.score.lexicon import function_words, grammar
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
DOING = frozenset({"edit", "make"})  # the kinds of verb that change something
_NAME = "\0"  # stands for a reference among a sentence's words
_MARKS = (",", ":", ";")
_IDLE, _TELLING = 1, 2  # what a listed stretch of Korean or Japanese is
_DESCRIBING = frozenset({"symptom", "cause", "present"})
_EMPTY = frozenset({"empty"})

Verb = tuple[str, str] | None  # its kind and its ending, for a word that is one


class Sentence:
    """A sentence, with the part of the issue that it stands in and what its words show."""

    def __init__(self, text: str, role: str) -> None:
        self.text = text
        self.role = role
        self.cues: set[str] = set()  # the lists of words.json that it draws on
        self.orders: set[str] = set()  # the kinds of verb with which it says what to do
        self.topic: set[str] = set()  # the words that are neither cues nor filler
        self.nouns: set[tuple[str, str]] = set()  # (tangible or abstract, the word)
        self.references: list[Reference] = []
        self.past = False
        self.bare_start = False  # it opens as an order does, on a word that no list has
        self.eastern = False  # it has Korean or Japanese words
        self.exact = any(mark in text for mark in ("→", "->", "=", '"', "“", "「", "‘", " '"))
        self.behaves = False  # it says what something does: "the flag enables it"
        self.personal = False  # its author speaks of themselves
        self.relations = 0  # words that tie one thing to another: to, from, when, only
        self.length = 0  # in words
        self._signals = 0
        self._plain = 0
        self._idle_verbs = 0  # listed verbs that give no order, as in "the export" or "a retry loop"
        self._read_english(self._words())
        if not text.isascii():
            self._read_eastern(text.lower() + " ")

    @property
    def substance(self) -> int:
        """How many particular things it names."""
        named = len(self.topic) + 2 * len(self.references)
        return named + min(named, self._idle_verbs)

    @property
    def detail(self) -> int:
        """Its substance without its paths: "update the code in a.py" says where, and nothing else."""
        return self.substance + self.exact - 2 * sum(1 for each in self.references if each.file)

    @property
    def concrete(self) -> bool:
        """Whether it holds a name from the code, a number or a quoted value."""
        return self.exact or bool(self.references)

    @property
    def is_inventory(self) -> bool:
        """Topics in a row, with nothing said of any: "add caching, retries, metrics and docs"."""
        separators = ",・·" if self.references else ",・·/"
        return sum(map(self.text.count, separators)) > self.relations + 1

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
        if not words:
            return
        lists = list(map(_lists_of, words))
        for start, end, name in lexicon.english().phrases_in(words):
            for at in range(end - 1 if name == "intent" else start, end):
                lists[at] = lists[at] | {name}
        self.cues.update(*lists)
        if "urgency" in self.cues:
            words = [word for word, each in zip(words, lists, strict=True) if "urgency" not in each]
            lists = [each for each in lists if "urgency" not in each]
            self.cues = {"urgency"}.union(*lists)
        verbs = list(map(_verb, words))
        self.length = len(words) - sum(map(words.count, _MARKS))
        self.relations = sum(map(function_words("relations").__contains__, words))
        self.personal = not function_words("first_person").isdisjoint(words)
        self.nouns = set(filter(None, map(_noun, words)))
        self._count(words, lists, verbs)
        self._find_orders(words, lists, verbs)
        if len(words) > 2 and "empty" in self.cues and not lists[0] and words[0].isalpha():
            inflected = words[0].endswith(("s", "ed", "ing", "ly"))
            self.bare_start = not inflected and function_words("finite").isdisjoint(words[:4])
            # Only a verb is followed by its object like this: "Coalesce the keystrokes".
            if self.bare_start and not verbs[0] and words[1] in function_words("articles"):
                self.orders.add("make")
        self._idle_verbs = max(sum(verb[0] in DOING for verb in verbs if verb) - bool(self.orders), 0)

    def _count(self, words: list[str], lists: list[frozenset[str]], verbs: list[Verb]) -> None:
        determiners = function_words("determiners")
        previous = ""
        for word, each, verb in zip(words, lists, verbs, strict=True):
            if word[0].isdigit():
                self.exact = True
            elif word in _MARKS or word == _NAME:
                pass
            elif (not verb and each <= _TOPICAL) or (previous in determiners and "empty" not in each):
                self._plain += 1
                if len(word) > 2:
                    self.topic.add(word[:6])
            elif verb or each != _EMPTY:
                self._signals += 1
            else:
                self._plain += 1
            if previous == "not" and word.endswith("ing"):
                self.cues.add("symptom")
            previous = word

    def _find_orders(self, words: list[str], lists: list[frozenset[str]], verbs: list[Verb]) -> None:
        """An English verb is an order where a clause starts, or after "should", "we need to" and the like."""
        modals, adverbs = function_words("modals"), function_words("adverbs")
        expected, opening = True, True
        for at, (word, verb) in enumerate(zip(words, verbs, strict=True)):
            if verb and expected:
                self._read_leading_verb(*verb, words[at + 1 : at + 3], opening=opening)
            elif verb and verb[0] in DOING and _is_late_order(words, at, verb[1]):
                self.orders.add(verb[0])
            elif verb:
                self._read_inner_verb(*verb, words[at - 1], words[at + 1 : at + 2])
            elif opening and word in function_words("irregular_past"):
                self.past = True
            elif (
                word == "by"
                and "vague" in self.orders
                and any(each.endswith("ing") for each in words[at : at + 3])
            ):
                self.orders = self.orders - {"vague"} | {"edit"}  # "fix it by counting", whatever the verb
            if word in (":", ";") or (opening and word in ("i", "we")) or (expected and word.isdigit()):
                expected = opening = True
            elif word in modals or "intent" in lists[at] or word == ",":
                expected, opening = True, False
            elif word in ("and", "or"):
                expected, opening = bool(self.orders), False
            elif word not in adverbs:
                expected = opening = False

    def _read_leading_verb(self, kind: str, ending: str, ahead: list[str], *, opening: bool) -> None:
        if not ahead or not function_words("finite").isdisjoint(ahead[: 2 if opening else 1]):
            return  # "Export fails", "Cache size is wrong": the word is a noun
        if ending == "s":
            self._read_inner_verb(kind, ending, "", ahead)
        elif ending == "ed" and opening and ahead[0] not in function_words("prepositions"):
            self.past |= kind != "probe"
        elif (
            not ending and ahead[0] not in _MARKS and not (opening and ahead[0] == "for" and kind != "probe")
        ):
            self.orders.add(kind)

    def _read_inner_verb(self, kind: str, ending: str, before: str, ahead: list[str]) -> None:
        if (before == "by" and ending == "ing") or (
            before in ("be", "by") and ending == "ed" and "want" in self.cues
        ):
            self.orders.add(kind)
        elif ending == "s" and kind in DOING and ahead and before not in function_words("determiners"):
            self.behaves |= ahead[0] not in (*_MARKS, "and") and ahead[0] not in function_words("finite")

    def _read_eastern(self, text: str) -> None:
        """Korean and Japanese verbs come last, and their endings tell an order from a state or a report."""
        listed = bytearray(len(text))
        english_orders, self.orders = self.orders, set()
        last = len(text.rstrip(" .。!):"))
        for start, end, name in lexicon.korean_and_japanese().found_in(text):
            group, _, kind = name.partition(":")
            if group == "noun":
                self.nouns.add((kind, text[start:end]))
                continue
            if group == "order":
                self.orders.add(kind)
            elif group == "verb":
                self._read_ending(kind, text[end : end + 8], final=end >= last)
            elif name != "empty":
                self.cues.add(name)
            if name not in _TOPICAL:
                mark = _IDLE if name in ("empty", "urgency") else _TELLING
                listed[start:end] = bytes([mark]) * (end - start)
        self.past |= endings.is_past(text[:last])
        particles = grammar("relating_particles")
        for word in re.finditer(_EASTERN_WORD, text):
            start, end = word.span()
            self.eastern = True
            hangul = "가" <= text[start] <= "힣"
            if listed[start] != _IDLE:
                # A particle does the job of an English preposition, so it counts as a word.
                relates = word[0].endswith(particles) if hangul else text.startswith(particles, end)
                self.relations += relates
                self.length += 1 + relates
            if not listed[start] or (not hangul and listed.count(0, start, end) > 1):
                self.topic.add(word[0][:2])
                self._plain += 1
            elif listed[start] == _TELLING and listed.count(0, start, end) == 0:
                self._signals += 1
            else:
                self._plain += 1
        # No list holds every verb: one with an object, in the plain form, orders unless it tells of a fault.
        if not self.orders and not self.past and not self.cues & _DESCRIBING and endings.acts(text[:last]):
            self.orders.add("make")
        # An English word in a Korean or Japanese sentence is a noun, unless the sentence only quotes them.
        if not self.eastern or (not self.orders and text.rstrip(" .")[-1:].isascii()):
            self.orders |= english_orders

    def _read_ending(self, kind: str, ending: str, *, final: bool) -> None:
        if ending.startswith(grammar("past_endings")):
            self.past = True
        elif ending.startswith(grammar("state_endings")):
            self.behaves |= kind == "edit"
        elif final or ending.startswith((*grammar("order_endings"), ",", ".", "(", " (", ":", " +", " —")):
            self.orders.add(kind)


def _is_late_order(words: list[str], at: int, ending: str) -> bool:
    """As in "on failure keep the old value" and "consider caching it"."""
    before = words[at - 1]
    if ending:
        return ending == "ing" and before == "consider"
    if before.endswith("s") or before in function_words("not_before_orders"):
        return False
    fronted = words[0] in function_words("fronting") or (
        words[1] == ":" and words[2] in function_words("fronting")
    )
    return fronted and not function_words("articles").isdisjoint(words[at + 1 : at + 2])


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
    return frozenset(name for name in lexicon.english().lists_of(word) if ":" not in name)


@lru_cache(maxsize=8192)
def _verb(word: str) -> Verb:
    return _form_of("verb:", word)


@lru_cache(maxsize=8192)
def _noun(word: str) -> tuple[str, str] | None:
    found = _form_of("noun:", word)
    return found and (found[0], word[:6])


def _form_of(group: str, word: str) -> tuple[str, str] | None:
    """(kind, ending) if the word is a form of one in the group's lists."""
    exact = lexicon.english().exact
    for stem, ending in lexicon.stems_of(word):
        for name in exact.get(stem, ()):
            if name.startswith(group):
                return name.removeprefix(group), ending
    return None
