"""The tier and the four dimensions. They are rules, not fits, so that following the advice raises them."""

from __future__ import annotations

from warmstart.issues.score.evidence import is_firm
from warmstart.issues.score.result import COMPLEX, NON_TRIVIAL, TRIVIAL
from warmstart.issues.score.sentence import DOING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.issues.score.evidence import Evidence


def tier(found: Evidence) -> str:
    """Work is trivial only where it is shown to be: a short description shows nothing."""
    title = found.title
    files = {path.rpartition("/")[2] for *_, each in found.reading.named() if (path := each.file)}
    large = "large" in title.cues or "design" in title.orders
    if len(files) < 3 and len(found.steps) < 4 and not title.orders & {"design", "probe"}:
        small = "small" in title.cues and (found.is_bug or title.orders)
        tweak = found.states_change and title.exact and "tweak" in title.cues and not large
        if (small and (not large or title.references)) or tweak:
            return TRIVIAL
    spread = sum("large" in each.cues or "design" in each.orders for each in found.body)
    unexplained = found.is_bug and found.probes and not any("cause" in each.cues for each in found.body)
    if large or unexplained or "elsewhere" in title.cues or spread > 2 or len(files) > 5:
        return COMPLEX
    return NON_TRIVIAL


def why(found: Evidence) -> int:
    reasons = found.reasons
    if not reasons:
        return int(bool(found.title.cues & {"symptom", "purpose", "cause"}) and found.title.substance > 1)
    # What the code does now, told by name, is a diagnosis with or without the word "because".
    explained = any("cause" in each.cues or each.role == "cause" or each.references for each in reasons)
    if found.is_bug:
        return 1 + explained
    particular = sum(each.substance for each in reasons if "hazy" not in each.cues)
    return 1 + (particular > (3 if explained else 6))


def how(found: Evidence) -> int:
    if found.is_finished:
        return 0
    steps = [each for each in found.steps if is_firm(each)]
    exact = any("edit" in each.orders or each.detail > (2 if each.concrete else 4) for each in steps)
    if (exact or len(steps) > 1 or found.states_change) and len(found.doubts) <= max(len(steps), 1):
        return 2
    ordered = bool(found.title.orders & DOING) or "want" in found.title.cues
    # A fault that is traced into the code implies its fix.
    return int(
        bool(found.specification)
        or (found.is_traced and not found.doubts)
        or (ordered and found.title.substance > 1)
    )


def where(found: Evidence) -> int:
    if found.paths or found.symbols:
        return 2 - found.misleads
    named = any(
        each.references or "place" in each.cues or each.role == "entry_points" for each in found.sentences
    )
    return int(named or (found.title.substance > 1 and bool(found.specification or found.states_change)))


def done(found: Evidence) -> int:
    checkable = any(
        each.references or ("hazy" not in each.cues and (each.exact or each.substance > 2))
        for each in found.criteria
    )
    if checkable or found.check_commands:
        return 2
    implied = found.criteria or found.waits or found.wishes or found.states_change
    exact = any(each.concrete for each in found.steps)
    return int(bool(implied or exact or any(each.role == "repro" for each in found.body)))
