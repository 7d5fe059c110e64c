"""What each clause of a statement claims, and about which record.

A status word counts for this record only where it leads its clause. "Superseded by X" does;
in "the cache section is superseded by X" it does not, and only a part is meant.
"""

from __future__ import annotations

from warmstart.docs.adopted import words
from warmstart.docs.adopted.tokens import Token

LIVE = ("draft", "proposed", "open", "current")
DEAD = ("deprecated", "retired", "superseded", "archived")
_VERBS = frozenset((*LIVE, *DEAD, "supersedes", "amended", "extended", "stalled"))
_SENTENCE_ENDS = ("stop", "line")
_BREAKS = frozenset((*_SENTENCE_ENDS, "comma", "dash", "arrow", "bar", "enter", "leave"))
_ONLY = ("section", "only")
_WORDS = frozenset(("word", "rest", "stays", "reasoning", "into", "heir"))
_PASSED_OVER = ("enter", "leave", "dash", "comma", "colon", "date", "filler", "stop")
_NEUTRAL = frozenset(("filler", "date", "number", "colon", "self", "partly", "fully", "join"))


class Claim:
    kind = ""
    word = ""
    line = 0
    date = ""  # the first one on its line
    leads = True
    alone = True  # nothing but a date follows it in its clause
    names_agent = False  # "by X", "X로", "X により"
    partial = False
    hedged = False  # words beside it may narrow it: "superseded in code by X", "by X on retries"
    opener = "line"  # the break before its clause
    refs: list[str]

    def __init__(self, kind: str, word: str) -> None:
        self.kind, self.word, self.refs = kind, word, []


def claims(tokens: list[Token]) -> list[Claim]:
    """The claims that concern this record, in order."""
    kinds = [kind for kind, _ in tokens]
    found: list[Claim] = []
    line, line_start, start, opener = 0, 0, 0, "line"
    subject = False  # words earlier in the sentence name something else that a verb may be about
    aside = depth = 0  # brackets after a reference describe that record: "Amends ADR-3 (rejected)"
    for index, kind in enumerate(kinds):
        if kind in _BREAKS:
            subject = subject or (opener != "verb" and not _WORDS.isdisjoint(kinds[start:index]))
            subject = subject and kind not in (*_SENTENCE_ENDS, "arrow")
            depth = 0 if kind == "line" else max(0, depth + (kind == "enter") - (kind == "leave"))
            aside = aside if depth >= aside else 0
            if (
                kind == "enter"
                and not aside
                and kinds[index - 1] == "ref"
                and "://" not in tokens[index - 1][1]
            ):
                aside = depth
            if kind == "line":
                line, line_start = line + 1, index + 1
            start, opener = index + 1, kind
        elif kind in _VERBS:
            claim = _claim(tokens, kinds, start, index, chained=opener == "verb")
            if claim and (claim.kind == "supersedes" or not aside):
                claim.line, claim.opener, claim.date = line, opener, _date(tokens, line_start)
                if subject and not (opener == "bar" and claim.date) and "self" not in kinds[start:index]:
                    claim.leads = False
                claim.hedged |= _is_remark(claim, found[-1] if found else None)
                found.append(claim)
            subject = subject or not (claim and claim.leads)
            start, opener = index + 1, "verb"
    return found


def _is_remark(claim: Claim, previous: Claim | None) -> bool:
    """Of the other record in "Supersedes X, now deprecated"; an aside in "Accepted (replaced by a job)"."""
    if claim.names_agent:
        return claim.opener == "enter" and not claim.refs
    return (
        previous is not None and previous.kind == "supersedes" and claim.opener in ("comma", "dash", "verb")
    )


def split_former(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """What holds now, and what follows "was:" or "previously" up to the end of its bracket or sentence."""
    now: list[Token] = []
    former: list[Token] = []
    depth, level = 0, None
    for kind, text in tokens:
        depth = 0 if kind == "line" else depth + (kind == "enter") - (kind == "leave")
        if level is not None and (depth < level or (not level and kind in _SENTENCE_ENDS)):
            level = None
        if kind == "was" and level is None:
            level = depth if now else None
            former.append(("line", "\n"))
        else:
            (now if level is None else former).append((kind, text))
    return now, former


def _date(tokens: list[Token], start: int) -> str:
    for kind, text in tokens[start : start + 40]:
        if kind in ("date", "line"):
            return text.strip()
    return ""


def _claim(tokens: list[Token], kinds: list[str], start: int, index: int, chained: bool) -> Claim | None:
    end = index + 1
    while end < len(kinds) and kinds[end] not in _BREAKS and kinds[end] not in _VERBS:
        end += 1
    before, after = kinds[start:index], kinds[index + 1 : end]
    if chained and "join" in before:  # "accepted in March and later superseded"
        joined = len(before) - before[::-1].index("join")
        if "number" not in before[joined:]:
            start, before = start + joined, before[joined:]
    claim = Claim(*tokens[index])
    if "maybe" in before or ("if" in before + after and (claim.kind not in LIVE or after[:1] == ["if"])):
        return None
    if after in ([], ["by", "ref"]) and tokens[end : end + 1] == [("stop", "?")]:
        return None
    if claim.kind in DEAD and _is_unfilled(tokens, start, index):
        return None
    claim.partial = "partly" in before or "partly" in after
    claim.alone = _NEUTRAL.issuperset(after) and tokens[end - 1][1] not in ("the", "a")
    if "ref" in before and claim.kind == "supersedes" and after[:1] == ["self"]:  # "X supersedes this record"
        claim.kind, claim.names_agent, claim.leads = "superseded", True, False
        claim.refs = [text for kind, text in tokens[start:index] if kind == "ref"]
        return claim
    if "ref" in before:
        claim.hedged = kinds[end : end + 1] == ["enter"] and _bracketed(kinds[end : end + 40])[0]
        return _verb_last(claim, tokens[start:index], before)
    claim.leads = _NEUTRAL.issuperset(before)
    if claim.kind in LIVE:
        return claim
    by = after.index("by") if "by" in after else -1
    named = [kind for kind in kinds[index + by + 2 : index + by + 7] if kind not in ("colon", "enter")]
    claim.names_agent = by >= 0 or claim.word.endswith(("by", "into"))
    if claim.names_agent and named[:1] in (["none"], ["self"], ["section"]):
        return None
    claim.refs, rest = _references(tokens, index + 1, claim.kind == "supersedes" or claim.names_agent)
    if claim.kind in DEAD and not claim.names_agent and (pointer := _pointer(kinds, index + 1)):
        claim.refs, rest = _references(tokens, pointer, numbers=False)
        claim.names_agent = True
    if claim.kind == "supersedes":
        first = after.index("ref") if "ref" in after else 0
        claim.partial |= not {*_WORDS, "section"}.isdisjoint(after[:first]) or rest[:1] == ["section"]
        claim.partial |= rest[:1] == ["enter"] and "section" in rest[1:3]
    elif claim.names_agent and not claim.refs and (not named or "colon" in after[by:]):
        claim.names_agent = claim.alone = False  # a field that was left empty
    claim.partial |= "partly" in rest or _is_qualified(tokens[end : end + 40])
    claim.partial |= tokens[end - 1] == _ONLY or (rest[:1] == ["filler"] and after[-1:] == ["section"])
    claim.partial |= claim.kind == "superseded" and _names_a_topic(tokens[index + 1 : end])
    claim.hedged = _is_hedged(claim, after[: max(by, 0)], rest) or after == ["colon"]
    if kinds[end : end + 1] == ["enter"] and kinds[start - 1 : start] != ["arrow"]:
        topic, follower = _bracketed(kinds[end : end + 40])
        claim.names_agent |= topic and follower == "by"
        claim.hedged |= topic and claim.names_agent
    claim.names_agent |= before[-1:] == ["by_before"] and not claim.leads
    if claim.kind != "deprecated" or claim.word == "deprecated":  # "rejected for cost" gives a reason
        claim.partial |= "scope" in (after[:by] if by >= 0 else after[:1])
        claim.partial |= rest[:1] == ["scope"] or rest[:2] in (["enter", "scope"], ["section", "scope"])
    return claim


def _is_unfilled(tokens: list[Token], start: int, index: int) -> bool:
    """A template's line that was left in: "Superseded by ADR-XXXX" beside "Accepted"."""
    for kind, text in tokens[start : index + 8]:
        if kind in ("blank", "ref"):
            return kind == "blank" or _is_blank_name(text)
        if kind in (*_SENTENCE_ENDS, "comma", "see"):
            break
    return False


def _is_blank_name(ref: str) -> bool:
    """`ADR-0000`, or a link to `NNNN-title.md`."""
    first = ref.rpartition("/")[2].lower().removeprefix("adr").lstrip("-_")
    first = first.partition("-")[0].partition(".")[0]
    return words.table("phrases").get(first) == "blank" or set(first) == {"0"}


def _pointer(kinds: list[str], start: int) -> int:
    """Where the successors begin in "Retired (→ X, Y)" or "Retired; successor: X", or 0."""
    ahead = [index for index in range(start, min(len(kinds), start + 10)) if kinds[index] not in _PASSED_OVER]
    return ahead[1] if [kinds[index] for index in ahead[:2]] in (["arrow", "ref"], ["heir", "ref"]) else 0


def _is_hedged(claim: Claim, before_agent: list[str], after_agent: list[str]) -> bool:
    """By words before the "by", or by words that run on from the successor's name."""
    following = [kind for kind in after_agent if kind != "filler"][:2]
    runs_on = after_agent[:1] == ["filler"] and following[:1] in (["word"], ["section"])
    return claim.word.endswith("into") or "word" in before_agent or runs_on


def _names_a_topic(clause: list[Token]) -> bool:
    """As in "by ADR-9 on retries", but not "on 3 May" or "on Monday"."""
    named = [token for token in clause if token != ("filler", "the")][1:4]
    if [kind for kind, _ in named] != ["ref", "filler", "word"] or named[1][1] != "on":
        return False
    return not any(words.among("occasions", text) for _, text in clause)


def _bracketed(following: list[str]) -> tuple[bool, str]:
    """Whether brackets name a topic ("retry policy", not "PR 12"), and the kind of what follows them."""
    depth, topic = 0, False
    for kind, following_kind in zip(following, [*following[1:], ""], strict=True):
        depth += (kind == "enter") - (kind == "leave")
        if kind in ("see", "line") or (not depth and kind != "leave"):
            return topic, kind
        topic |= kind == "word" and following_kind != "number"
    return topic, ""


def _is_qualified(following: list[Token]) -> bool:
    """By a bracket such as "(in part)" or "(storage only)", or by "for…" after a bracketed date."""
    kinds = [kind for kind, _ in following]
    if kinds[:1] != ["enter"] or "leave" not in kinds:
        return False
    close = kinds.index("leave")
    first = next(index for index in range(1, close + 1) if kinds[index] in _BREAKS)  # its first clause ends
    return (
        "partly" in (*kinds[1:3], kinds[first - 1])
        or words.among("portions", following[close - 1][1])
        or kinds[close + 1 : close + 2] == ["scope"]
        or ((kinds[1] == "section" or following[1][1] == "decisions") and kinds[2] == "number")
    )


def _verb_last(claim: Claim, tokens: list[Token], kinds: list[str]) -> Claim | None:
    """Korean and Japanese put the other record first, and its particle gives the direction."""
    first = kinds.index("ref")
    following = [kind for kind in kinds[first:] if kind not in ("ref", "join")]
    claim.refs = [text for kind, text in tokens if kind == "ref"]
    claim.leads = _NEUTRAL.issuperset(kinds[:first])
    if "object" in following and following[0] != "by_before":
        claim.kind, claim.partial = "supersedes", claim.partial or following[0] != "object"
        return claim if claim.word and claim.leads else None
    if "by_before" not in following or claim.kind in LIVE:
        return None  # "ADR-3 was superseded" is about ADR-3
    claim.kind = "superseded" if claim.kind == "supersedes" else claim.kind
    claim.names_agent = True
    claim.partial |= "object" in following and "self" not in following
    return claim


def _references(tokens: list[Token], start: int, numbers: bool) -> tuple[list[str], list[str]]:
    """The run of references that a verb governs, and the kinds of the few tokens after the first."""
    refs: list[str] = []
    rest: list[str] = []
    depth, level, previous, listing = 0, 0, "by", False
    for index in range(start, min(len(tokens), start + 150)):
        kind, text = tokens[index]
        expected = previous in ("by", "colon", "comma", "join", "bar", "line")
        if kind == "number" and numbers and expected and not _counts(tokens[index + 1 : index + 2]):
            kind = "ref"
        ends = kind in _VERBS or kind in ("stop", "dash" if refs else "", "" if depth else "leave")
        if kind == "ref" and (not refs or (expected and previous != "by" and depth == level)):
            if not refs:
                level, rest = depth, [kind for kind, _ in tokens[index + 1 : index + 4]]
                rest = rest[: min((rest.index(end) for end in _SENTENCE_ENDS if end in rest), default=3)]
            refs.append(text)
        elif kind == "line":
            listing = listing or (previous in ("by", "colon") and not refs)
            if not listing or (refs and tokens[index + 1 : index + 2] and tokens[index + 1][0] != "ref"):
                break
        elif ends and not (refs and (listing or depth > level)):
            break
        depth += (kind == "enter") - (kind == "leave")
        previous = kind
    return refs, rest


def _counts(following: list[Token]) -> bool:
    """In "by 3 newer records" and "by 3 May" the number is no reference."""
    return bool(following) and following[0][0] in (*_WORDS, "filler", "maybe")
