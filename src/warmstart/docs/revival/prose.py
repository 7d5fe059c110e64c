"""Whether a sentence removes, forbids or merely remembers the thing that it names."""

from __future__ import annotations

from warmstart.docs.revival import cues

_REACH = 14  # words on either side that can bear on the term
_MARKS = (",", ";", ":", "(", ")", "—")
_SENTENCE_ENDS = (". ", "! ", "? ", "。", "; ")


def dismisses(before: str, after: str) -> bool:
    """`before` and `after` are the text on either side of the term."""
    before = before[max(before.rfind(end) + len(end) if end in before else 0 for end in _SENTENCE_ENDS) :]
    after = after[: min((after.find(end) for end in _SENTENCE_ENDS if end in after), default=len(after))]
    verdict = _by_words_before(cues.marked("prose", cues.words(before))[-_REACH:])
    if verdict == "revived":
        return False
    if (
        verdict == "dismissed"
        or after.startswith(("-free", "-less"))
        or _by_words_after(after, used=verdict == "used")
    ):
        return True
    return not (before + after).isascii() and _eastern(before, after)


def _by_words_before(kinds: list[str]) -> str:
    """The nearest cue decides: "use A instead of B" uses A and dismisses B."""
    for index, kind in enumerate(kinds):
        if kind == "revive" and "negation" not in kinds[max(0, index - 3) : index]:
            return "revived"
    for index in range(len(kinds) - 1, -1, -1):
        kind, earlier, between = kinds[index], kinds[:index], kinds[index + 1 :]
        clause = earlier[max((at + 1 for at, each in enumerate(earlier) if each in _MARKS), default=0) :]
        negated = "negation" in clause[-3:] and "condition" not in clause
        if kind == "stop" or (kind == ")" and "(" in earlier):
            return ""
        if kind == "over" and "choice" in earlier:
            return "dismissed"
        if kind in ("use", "revive", "choice"):
            remembered = "against" in clause[-3:]
            return "dismissed" if (negated or remembered) and not _is_emphasis(kinds, index) else "used"
        if kind == "replace" or (kind == "against" and "target" in between):
            return "used" if "target" in between or negated else "dismissed"
        if kind not in ("negation", "removal", "against"):
            continue
        if "condition" in clause or not _in_reach(between):
            return ""
        if kind == "removal" and ("place" in between or "target" in between):
            return ""  # "delete the key from Redis" uses Redis
        return "used" if negated and kind != "negation" else "dismissed"
    return ""


def _is_emphasis(kinds: list[str], index: int) -> bool:
    """Two verbs of use, as in "do not forget to use X"."""
    return "use" in kinds[max(0, index - 2) : index]


def _in_reach(between: list[str]) -> bool:
    """A cue reaches through its clause, and on through a list: "no Redis, Memcached or Valkey"."""
    if "—" in between or "condition" in between:
        return False
    if "," not in between:
        return len(between) <= 8
    return len(between) - between[::-1].index(",") >= len(between) - 2 and between.index(",") <= 3


def _by_words_after(after: str, used: bool) -> bool:
    """As in "X was removed", "X (deprecated)", "X must not be used"."""
    depth = 0
    for kind in cues.marked("after", cues.words(after))[:_REACH]:
        depth += (kind == "(") - (kind == ")")
        if kind == "gone":
            return True
        if (kind == "other" and depth <= 0) or (used and kind in _MARKS):
            return False
    return False


def _eastern(before: str, after: str) -> bool:
    """Korean and Japanese say it after the noun, and the first verb decides."""
    following = after.lstrip("`'\")」』 ").removeprefix("으")
    if following.startswith(tuple(cues.listed("eastern", "target"))):
        return False  # "X로 교체" brings X in
    if any(cue in before[-25:] for cue in cues.listed("eastern", "before")):
        return "다시" not in after and "再び" not in after
    gone = min((after.find(cue) for cue in cues.listed("eastern", "gone") if cue in after), default=-1)
    if not 0 <= gone < 60:
        return False
    # A condition such as "없으면" or "しない場合" forbids nothing.
    conditional = any(cue in after[gone : gone + 7] for cue in ("으면", "경우", "場合", "とき"))
    # The verb just before a negation is the one negated: "추가하지 않는다".
    earlier = after[: max(0, gone - 8)] if after[gone] in "지안し" else after[:gone]
    return not conditional and not any(cue in earlier for cue in cues.listed("eastern", "other"))
