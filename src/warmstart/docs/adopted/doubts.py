"""What keeps a record visible although its status says that it is retired."""

from __future__ import annotations

from itertools import pairwise

from warmstart.docs.adopted import words
from warmstart.docs.adopted.claims import DEAD
from warmstart.docs.model import UNDECIDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.docs.adopted.tokens import Token

IN_FORCE, LINGERS = "in force", "lingers"
_LASTING = ("survives", "holds", "stays")
_UNDECIDED = (*UNDECIDED, "if")
_REPLACING = ("superseded", "supersedes", "amended", "retired")
_ENDS = ("stop", "line", "dash", "enter", "leave")
_BREAKS = (*_ENDS, "comma", "colon", "bar", "arrow")
_BESIDE_A_STATUS = frozenset((*DEAD, *_UNDECIDED, "current", "filler", "date", "number", "ref", "by", "self"))
_REACH = 25  # tokens that are looked at on either side of a word


def is_refusal(status: str) -> bool:
    """A rejected design never held, so whatever "stays" is not a part of it."""
    start = words.squeeze(status[:30])
    return any(word in start for word in words.members("refusals"))


def survival(found: list[Token], remark: bool, refused: bool) -> str:
    """Whether a part is IN_FORCE ("still applies"), merely LINGERS ("is unchanged"), or neither.

    A remark below the status often tells what is left in the code, so what stays there must be a rule.
    """
    lingers = any(_is_only_a_part(found, index) for index, (kind, _) in enumerate(found) if kind == "section")
    successors = {text for (kind, _), (_, text) in pairwise(found) if kind in (*DEAD, "by")}
    for before, kind, after in _lasting(found):
        subject = _kinds(before)
        if {"maybe", "none"} & set(subject[-4:]) or _is_of_the_heir(before, successors):
            continue
        of_a_part = _opens_a_part(subject)
        if refused and not _is_own_rule(before, kind, of_a_part):
            continue
        of_an_idea = kind == "holds" or "reasoning" in subject
        if of_a_part and ("ref" not in subject or kind != "stays"):
            return IN_FORCE
        if kind != "stays" and not (remark and of_an_idea):
            return IN_FORCE
        named = (kind == "holds" or not remark) and not {"word", "section"}.isdisjoint(subject)
        lingers |= (named or _names(before, "rules")) and not _is_no_rule(before, after)
    return LINGERS if lingers and not refused else ""


def _opens_a_part(subject: list[str]) -> bool:
    return "rest" in subject or ("section", "number") in pairwise(subject)


def _is_own_rule(before: list[Token], kind: str, of_a_part: bool) -> bool:
    """Beside a refusal, "the existing policy still applies" is what was chosen instead."""
    return kind != "stays" and (of_a_part or _names(before, "rules")) and not _names(before, "status_quo")


def _lasting(found: list[Token]) -> Iterator[tuple[list[Token], str, list[Token]]]:
    """Each verb of lasting, between its subject and the rest of its clause."""
    start, spent = 0, False  # a subject that has had its verb ends at the next comma or "and"
    for index, (kind, text) in enumerate(found):
        before = found[max(start, index - _REACH) : index]
        if kind in _LASTING:
            yield before, kind, _after(found, index, (*_ENDS, "comma"))
        if kind in _ENDS or text == "but" or (spent and kind in ("comma", "join", "colon")):
            start, spent = index + 1, False
        # In "the rest, as amended, stands" the first verb is only an aside.
        is_aside = ("comma", ",") in before and _opens_a_part(_kinds(before))
        spent |= kind in _LASTING or (kind in (*_REPLACING, *DEAD) and not is_aside)


def _is_of_the_heir(subject: list[Token], successors: set[str]) -> bool:
    """As in "by ADR-9. ADR-9 remains in force", or "by ADR-9, which still applies"."""
    named = [(kind, text) for kind, text in subject if kind not in ("filler", "colon", "join")]
    return len(named) == 1 and (
        named[0][1] == "which" or (named[0][0] == "ref" and named[0][1] in successors)
    )


def _is_no_rule(before: list[Token], after: list[Token]) -> bool:
    """What stays is the old text, a leftover or a problem; or it stays in the successor; or it does not."""
    subject, rest = _kinds(before), _kinds(after)
    return (
        _names(before + after, "old_text")
        or _names(after if _names(before, "rules") else before + after, "leftovers")
        or not {"reasoning", "ref", "heir"}.isdisjoint(subject)
        or "heir" in rest
        or (rest[:1] in (["filler"], ["by"], ["into"], ["word"]) and "ref" in rest[:3])
        or "if" in rest[:2]
        or after[:1] == [("self", "it")]
        or any(text in ("no", "none", "nothing", "neither") for _, text in before)
    )


def _is_only_a_part(found: list[Token], index: int) -> bool:
    """As in "only the storage is replaced", "section 2 is replaced" or "by ADR-9, storage only"."""
    before, after = _before(found, index, _BREAKS), _after(found, index, _ENDS)
    subject, rest = _kinds(before), _kinds(after)
    if _names(before + after, "old_text") or _names(before + after, "leftovers"):
        return False
    if found[index][1] != "only":
        replaced = "superseded" in rest and "ref" not in rest[: rest.index("superseded")]
        return not before and rest[:1] == ["number"] and replaced
    if not after:
        return _kinds(found[: index - len(before)][-2:]) in (["ref", "comma"], ["ref", "dash"])
    opens = subject[-1:] in ([], ["join"], ["ref"])
    return not set(_REPLACING).isdisjoint(rest if opens else subject[-1:])


def awaits_successor(found: list[Token]) -> bool:
    """Whether the successor is itself undecided or refused: "by ADR-9 (proposed)", "by ADR-9 (rejected)"."""
    verb = ""  # in "Supersedes ADR-3 (draft)" the undecided record is not the successor
    for index, (kind, text) in enumerate(found):
        if verb == "superseded" and (text == "tbd" or is_refusal(text)) and _is_a_tag(found, index):
            return True
        if kind in (*DEAD, *_REPLACING, "extended", "see"):
            verb = kind
        elif (
            (kind in _UNDECIDED or text == "planned") and verb in DEAD and _is_of_the_successor(found, index)
        ):
            return True
    return False


def _is_a_tag(found: list[Token], index: int) -> bool:
    """Whether a word stands alone in brackets after a reference."""
    around = found[max(0, index - 2) : index] + found[index + 1 : index + 2]
    return _kinds(around) == ["ref", "enter", "leave"]


def _is_of_the_successor(found: list[Token], index: int) -> bool:
    before = _before(found, index, _BREAKS)
    clause = [*before, found[index], *_after(found, index, _BREAKS)]
    own = [kind for kind, text in clause if not words.among("not_yet", text)]
    if not _BESIDE_A_STATUS.issuperset(own):
        return False  # a title, such as "Draft storage"
    if found[index][0] != "if" and "current" in _kinds(_after(found, index, ("line", "leave", "stop"))):
        return False  # "proposed in May, accepted in June"
    cited = [token for token in found[max(0, index - _REACH) : index] if token[0] == "ref"]
    if any(
        ref in cited and kind == "current" for ref, (kind, _) in pairwise(_after(found, index, ("line",)))
    ):
        return False  # "by ADR-9 (proposed); ADR-9 accepted in June"
    earlier = _kinds(_before(found, index - len(before), ("line",)))
    if "ref" in own or not earlier:
        return "ref" in own
    if "date" in own and earlier[-1] != "enter":
        return False  # this record's own history
    sentence = _kinds(_before(found, index - len(before), ("line", "stop")))
    return "ref" in sentence or earlier[-2:] in (["ref", "stop"], ["superseded", "enter"])


def _before(found: list[Token], index: int, ends: tuple[str, ...]) -> list[Token]:
    near = found[max(0, index - _REACH) : index]
    return near[max((at + 1 for at, (kind, _) in enumerate(near) if kind in ends), default=0) :]


def _after(found: list[Token], index: int, ends: tuple[str, ...]) -> list[Token]:
    near = found[index + 1 : index + _REACH]
    return near[: next((at for at, (kind, _) in enumerate(near) if kind in ends), None)]


def _kinds(found: list[Token]) -> list[str]:
    return [kind for kind, _ in found]


def _names(clause: list[Token], name: str) -> bool:
    """Korean and Japanese words are not tokens of their own, so they are looked for in the joined text."""
    texts = [text for _, text in clause]
    joined = "".join(texts)
    return any(word in (texts if word.isascii() else joined) for word in words.members(name))
