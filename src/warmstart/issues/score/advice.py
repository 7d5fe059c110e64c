"""Say exactly what to add."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import fold, one_line
from warmstart.issues import blocks
from warmstart.issues.score.reading import MAX_CHARACTERS
from warmstart.issues.score.result import COMPLEX, TRIVIAL
from warmstart.issues.words import bare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from warmstart.issues.score.sentence import Sentence
    from warmstart.issues.score.verdict import Verdict

_GOALS_SHOWN = 8


def commitment_gap(verdict: Verdict, goals: Sequence[str]) -> str | None:
    """Advice on the link to a goal, where the tier needs one and there is none. It is never scored."""
    if verdict.tier == TRIVIAL:
        return None
    reading = verdict.found.reading
    block = reading.blocks.get("commitment")
    stated = block.text if block and not blocks.is_blank(block.text) else ""
    if not goals:
        return None if stated and reading.committed else say("score.commitment")
    names = ", ".join(one_line(goal, 60) for goal in goals[:_GOALS_SHOWN])
    if len(goals) > _GOALS_SHOWN:
        names += " " + say("score.more", count=len(goals) - _GOALS_SHOWN)
    if not stated:
        return say("score.commitment_goals", goals=names)
    # A goal such as "G1: fewer failed payments" may be named by either half.
    parts = (bare(part) for goal in goals for part in fold(goal).split(":"))
    written = bare(stated)
    return None if any(part and part in written for part in parts) else say("score.other_goal", goals=names)


def advice(verdict: Verdict, *, ready: bool) -> list[str]:
    """What stands in the way first, then what each weak block needs."""
    found = verdict.found
    if found.is_finished:
        return [say("score.finished"), *(_for_block(verdict, key) for key in verdict.lacking())]
    weak = verdict.lacking()
    if not ready:
        levels = {"direction": verdict.how, "entry_points": verdict.where, "background": verdict.why}
        weak += [key for key, level in levels.items() if level < 2]
    if verdict.done < 2 and (found.waits or verdict.tier == COMPLEX or (not ready and not weak)):
        weak.append("done_when")
    if found.misleads:
        weak = [key for key in weak if key != "entry_points"]  # grounding names each wrong one
    lines = [] if ready else list(_obstacles(verdict))
    lines += [_for_block(verdict, key) for key in dict.fromkeys(weak)]
    if not ready and not lines and not found.misleads:
        lines.append(say("score.sharpen"))
    if found.reading.cut:
        lines.append(say("score.cut", limit=MAX_CHARACTERS))
    return lines


def _obstacles(verdict: Verdict) -> Iterator[str]:
    found = verdict.found
    if found.is_template:
        yield say("score.template")
    if found.doubts:
        yield say("score.undecided", quote=_quote(found.doubts[0]))
    if elsewhere := [each for each in found.sentences if "elsewhere" in each.cues]:
        yield say("score.elsewhere", quote=_quote(elsewhere[0]))


def _for_block(verdict: Verdict, key: str) -> str:
    found = verdict.found
    if key == "background":
        if verdict.tier == TRIVIAL:
            return say("score.background_line")
        if found.is_bug:
            return say("score.background_cause" if found.reasons else "score.background_bug")
        return say("score.background_vague" if found.reasons else "score.background")
    if key == "direction":
        if found.probes and not found.steps:
            return say("score.direction_probe", quote=_quote(found.probes[-1]))
        loose = found.steps or found.wishes
        return say("score.direction_vague", quote=_quote(loose[0])) if loose else say("score.direction")
    if key == "entry_points":
        return say("score.entry_points")
    if found.waits:
        return say("score.done_wait", quote=_quote(found.waits[0]))
    return say("score.done_vague", quote=_quote(found.criteria[0])) if found.criteria else say("score.done")


def _quote(sentence: Sentence) -> str:
    from warmstart.base import secrets

    return one_line(secrets.redact(sentence.text)[0], 60)
