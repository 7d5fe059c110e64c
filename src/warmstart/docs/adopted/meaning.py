"""One statement's status. What is in doubt stays live: hiding a rule that applies is the worst mistake."""

from __future__ import annotations

import re
from functools import lru_cache

from warmstart.docs.adopted import words
from warmstart.docs.model import UNDECIDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.docs.adopted.claims import Claim
    from warmstart.docs.adopted.tokens import Token

PARTLY, UNCLEAR = "partly_superseded", "unclear"
_PLAIN = {
    **{
        name: name
        for name in ("draft", "proposed", "open", "current", "deprecated", "superseded", "archived")
    },
    "retired": "deprecated",
}
_STAGE = {"draft": 1, "open": 1, "proposed": 2, "current": 3, "deprecated": 4, "archived": 4, "superseded": 5}
_DOUBTFUL = frozenset(("survives", "holds", "stays", "section"))
_AWAITING = frozenset((*UNDECIDED, "if", "maybe", "deprecated", "none"))
_LIMIT = 3000  # characters of a statement that are read
_REMARK_IN_LINK = r"\(([^()]{1,30})\)(\]\([^()]{0,500}\))"
_WITHDRAWN_TEXT = r"(?s)~~.+?~~|<(del|s|strike)>.*?</\1>|<!--.*?-->|(?-s:\[ \][^\[\n]*)"


class Reading:
    status: str | None = None
    note = ""
    date = ""  # of the status, as written
    definite = True  # the status stands as a statement of its own, not as the first word of a sentence
    fully = False  # "fully superseded" outweighs any hint that a part survives
    survives = False  # "the rest still applies"
    lingers = False  # "the retry rule is unchanged"
    hedged = False  # words beside the successor may narrow it
    explains = False  # "the cache was replaced by X" is a part of a live record, and the story of a dead one
    superseded_by: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    mentions: Sequence[str] = ()
    points = False  # it says "see X"

    @property
    def is_retired(self) -> bool:
        return _STAGE.get(self.status or "", 0) > _STAGE["current"]

    @property
    def says_something(self) -> bool:
        return bool(self.status or self.note or self.supersedes)


@lru_cache(maxsize=64)  # most records give one of a few words
def plain_status(text: str) -> str | None:
    """The status, if the text is a status word and nothing more."""
    word = words.squeeze(text).rstrip(".").removesuffix("됨").removesuffix("み").removesuffix("済")
    phrases = words.table("phrases")
    return _PLAIN.get(phrases.get(word) or phrases.get(f"{word}済", ""))


def read(text: str, source: str, *, remark: bool = False) -> Reading:
    """A remark below the status often says that an idea "remains valid", which keeps no rule in force."""
    reading = Reading()
    # Some words are a status only with nothing around them: "removed" is common in any explanation.
    reading.status = plain_status(text[:_LIMIT]) or words.table("alone").get(words.squeeze(text[:30]))
    if reading.status:
        return reading
    from warmstart.docs.adopted.claims import claims, split_former
    from warmstart.docs.adopted.tokens import tokens

    found, former = split_former(tokens(_standing(text[:_LIMIT]), source))
    said = claims(found)
    if former:
        said += [each for each in claims(former) if each.kind == "supersedes"]
    kinds = [kind for kind, _ in found]
    reading.points = "see" in kinds or "arrow" in kinds
    reading.fully = "fully" in kinds[:2]
    if not _DOUBTFUL.isdisjoint(kinds):
        from warmstart.docs.adopted import doubts

        part = doubts.survival(found, remark, refused=doubts.is_refusal(text))
        reading.survives, reading.lingers = part == doubts.IN_FORCE, part == doubts.LINGERS
    reading.supersedes = [
        ref
        for each in said
        if each.kind == "supersedes" and each.leads and not each.partial
        for ref in each.refs
    ]
    reading.mentions = [text for kind, text in found if kind == "ref" and text not in reading.supersedes]
    if _is_menu(said[1:]) and said[0].alone and said[0].word in (each.word for each in said[1:]):
        said = [each for each in said if each.line == said[0].line]  # a status, and a legend below it
    if _is_menu(said):
        chosen = {plain_status(bold) for bold in text.split("**")[1::2]} - {None}
        reading.status = chosen.pop() if len(chosen) == 1 else None
        reading.note = "" if reading.status else UNCLEAR
    else:
        _decide(reading, _in_time_order([each for each in said if each.kind != "supersedes"]))
        if reading.is_retired and reading.mentions and not _AWAITING.isdisjoint(kinds):
            _await_successor(reading, found, said[0].kind)
    return reading


def _await_successor(reading: Reading, found: list[Token], first: str) -> None:
    """A record holds until its successor is decided."""
    from warmstart.docs.adopted.doubts import awaits_successor

    if reading.fully and ("line", "\n") in found:
        found = found[: found.index(("line", "\n"))]
    if awaits_successor(found):
        reading.status, reading.note = first if first in UNDECIDED else "current", UNCLEAR
        reading.superseded_by = reading.superseded_by or reading.mentions[:1]


def _standing(text: str) -> str:
    """Without what is struck through, commented out, left unticked, an HTML tag or an emoji's name."""
    if text.startswith(":"):
        text = re.sub(r"^:[a-z_]+:", "", text)
    if ")](" in text:  # a link's text is not read, but `[ADR-9 (proposed)](…)` says more than a name
        text = re.sub(_REMARK_IN_LINK, _lift_status, text)
    if "~~" in text or "<" in text or "[ ]" in text:
        return re.sub(r"</?[a-z]+(?: [^<>]*)?/?>", " ", re.sub(_WITHDRAWN_TEXT, "", text))
    return text


def _lift_status(link: re.Match[str]) -> str:
    return f"{link[2]} ({link[1]})" if plain_status(link[1]) in UNDECIDED else link[0]


def _is_menu(said: list[Claim]) -> bool:
    """A template's choices, left in: `Proposed | Accepted | Deprecated`."""
    if len(said) < 3:
        return False
    choices = [each for each in said if each.kind in _PLAIN and not each.date]
    apart = [each for each in choices[1:] if each.opener in ("bar", "comma", "line") and not each.refs]
    return len(apart) > 1 and len({each.kind for each in choices}) > 2


def _in_time_order(said: list[Claim]) -> list[Claim]:
    """A history has a date on each line, and may run either way. Only its last entry holds."""
    entries = [each for each in said if each.kind in _PLAIN and each.leads]
    if len({each.line for each in entries}) < 2 or not all(each.date for each in entries):
        return said
    from warmstart.base.dates import iso_date

    days = {each.line: iso_date(each.date) for each in entries}
    if not all(days.values()) or len(set(days.values())) < 2:
        return said
    last = max(days, key=lambda line: (days[line], line))
    latest = [each for each in said if each.line == last]
    whole = latest[0].kind in _PLAIN and (latest[0].alone or latest[0].names_agent) and not latest[0].partial
    return latest if whole else said


def _decide(reading: Reading, said: list[Claim]) -> None:
    parts: list[Claim] = []
    for claim in said:
        status = _PLAIN.get(claim.kind)
        dead = _STAGE.get(status or "", 0) > _STAGE["current"]
        if claim.kind in ("amended", "extended"):
            if claim.kind == "amended" and claim.partial:
                parts.append(claim)
            if claim.leads and not reading.status:
                reading.status, reading.definite = "current", False
        elif not status:
            reading.note = reading.note if reading.status or not claim.leads else UNCLEAR
        elif dead and claim.leads and reading.status == "current" and claim.hedged and not claim.partial:
            # "Accepted; superseded by X on retries": whoever left "Accepted" there meant it.
            parts += [claim] * claim.names_agent
        elif dead and (claim.partial or not claim.leads):
            explains = reading.is_retired and not (claim.partial and claim.leads)
            if explains and not reading.superseded_by and claim.names_agent:
                reading.superseded_by = claim.refs
                if said[0].kind == "retired" and status == "superseded":
                    reading.status = status
            elif not explains and (claim.partial or (claim.names_agent and claim.refs)):
                parts.append(claim)
        elif _moves_on(reading, claim, status):
            _take(reading, claim, status)
    if not reading.status and not parts:  # "The team approved this."
        loose = next((each for each in said if 0 < _STAGE.get(each.kind, 0) <= _STAGE["current"]), None)
        if loose and not reading.note:
            reading.status, reading.definite = loose.kind, False
    if parts and reading.is_retired and reading.superseded_by:
        parts = [each for each in parts if not each.refs or set(each.refs) & set(reading.superseded_by)]
    survives = reading.survives or reading.lingers
    if (parts or (reading.is_retired and survives)) and not reading.fully:
        reading.superseded_by = [*reading.superseded_by, *(ref for each in parts for ref in each.refs)]
        reading.note = PARTLY
        reading.explains = not (survives or any(each.partial for each in parts))
        if reading.is_retired or not reading.status:
            reading.status = "current"


def _moves_on(reading: Reading, claim: Claim, status: str) -> bool:
    """Whether a further status word is a later state of this record, and not a remark."""
    if not claim.leads:
        return False
    if not reading.status:
        return not reading.note or claim.names_agent or claim.alone
    replaced = claim.names_agent and (bool(claim.refs) or status == "superseded")
    if claim.word in ("reinstated", "restoredby") or (
        claim.opener == "arrow" and claim.alone and not reading.is_retired
    ):
        return True
    if reading.is_retired:
        return replaced or (claim.alone and (status == "superseded" or claim.opener == "arrow"))
    if _STAGE[status] <= _STAGE["current"] and claim.opener in ("enter", "dash", "comma", "verb"):
        return claim.alone and bool(claim.date) and claim.word in ("accepted", "approved")
    return (replaced or claim.alone) and _STAGE[status] > _STAGE[reading.status]


def _take(reading: Reading, claim: Claim, status: str) -> None:
    if claim.kind == "retired" and claim.names_agent and claim.refs:
        status = "superseded"
    was_superseded = reading.status == "superseded" and status == "deprecated"
    reading.status, reading.note = "superseded" if was_superseded else status, ""
    reading.hedged = claim.hedged
    reading.date, reading.definite = claim.date or reading.date, claim.alone or claim.names_agent
    if not reading.is_retired:
        reading.superseded_by = ()
    elif claim.names_agent or status == "superseded":
        reading.superseded_by = [*reading.superseded_by, *claim.refs]
