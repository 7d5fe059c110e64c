"""Turns what a person typed into an FTS5 expression. Only hashes go in, so no text is ever syntax."""

from __future__ import annotations

from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.search import words
from warmstart.search.words import HANGUL, HIRAGANA, LETTERS, hashed

MAX_CHARACTERS = 1000


class Term:
    """One word of a query: the expression that finds it, and the strings that show where it is."""

    def __init__(self, expression: str, needles: list[str], *, filler: bool) -> None:
        self.expression = expression
        self.needles = needles
        self.filler = filler


def terms_of(query: str) -> list[Term]:
    """The words that matter. Fillers such as `the` and `の` count only when there is nothing else."""
    if len(query) > MAX_CHARACTERS:
        raise UsageError(say("search.too_long", limit=MAX_CHARACTERS))
    if not query.strip():
        raise UsageError(say("search.empty"))
    found: dict[str, Term] = {}
    for chunk in words.chunks(query):
        for at, (script, run) in enumerate(words.runs(chunk)):
            if term := _letters(run) if script == LETTERS else _syllables(script, run, attached=at > 0):
                found.setdefault(term.expression, term)
    return [term for term in found.values() if not term.filler] or list(found.values())


def expression(terms: list[Term], *, any_word: bool = False) -> str:
    return (_any if any_word else _all)([term.expression for term in terms])


def _letters(run: str) -> Term | None:
    parts = [word for part in words.pieces(run) for word in part]
    if not parts:
        return None
    whole = words.joined(parts)
    options = [_word(whole)]
    # `ADR-0009` is a name, and not any text that has `ADR` and a 9 in it.
    if len(parts) > 1 and not (len(parts) == 2 and parts[1].isdecimal()) and not whole[0].isdecimal():
        options.append(_all(list(map(_word, parts))))
    stems = [words.stem(part) for part in parts if len(parts) == 1 or not part.isdecimal()]
    needles = [run.casefold(), whole, *(each[:-1] if each[3:].endswith("y") else each for each in stems)]
    return Term(_any(options), needles, filler=run.lower() in words.word_list("fillers"))


def _word(word: str) -> str:
    """The word in any form, or the start of a longer one. `ADR-1` is not the start of `ADR-12`."""
    keys = [words.word_key(word)]
    head = word.rstrip("0123456789.")
    if len(word) in words.PREFIXES and (head == word or (head and not head.isalpha())):
        keys.append(words.prefix_key(word))
    return _any(list(map(hashed, keys)))


def _syllables(script: str, run: str, *, attached: bool) -> Term:
    stem = words.korean_stem(run) if script == HANGUL else run
    # What follows a word of another script is mostly its particle or ending: `API를`, `返金する`.
    filler = stem in words.word_list("fillers") or (
        attached and (script == HIRAGANA or run in words.word_list("korean_endings"))
    )
    options = [_covered(run)]
    if script == HANGUL:
        options.append(hashed(words.word_key(stem)))  # a whole word ranks above a part of one
    if 1 < len(stem) < len(run):
        options.append(_covered(stem))
    pairs = [stem[at : at + 2] for at in range(len(stem) - 1)] if len(stem) > 2 else []
    return Term(_any(options), [stem, *pairs], filler=filler)


def _covered(run: str) -> str:
    """Each character is in a pair that the text has. So `환불정책` finds `환불 정책` and `환불의 정책`."""
    if len(run) <= 2:
        return hashed(run)
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    inside = list(map(hashed, pairs))
    # A part of one character, as in `결제 창`, shows only in the pair across the space.
    either = [_any([hashed(pair), hashed(words.gap_key(pair))]) for pair in pairs]
    middle = [_any(inside[at - 1 : at + 1]) for at in range(1, len(pairs))]
    return _any([_all([inside[0], *middle, inside[-1]]), _all([*either, _any(inside)])])


def _all(expressions: list[str]) -> str:
    return f"({' AND '.join(expressions)})"


def _any(expressions: list[str]) -> str:
    return f"({' OR '.join(expressions)})"
