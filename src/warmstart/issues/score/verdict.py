"""Ready or not. Rules settle the clear cases, and the fitted weights decide the rest."""

from __future__ import annotations

from functools import cache

from warmstart.issues.score import rubric
from warmstart.issues.score.evidence import is_firm
from warmstart.issues.score.features import features
from warmstart.issues.score.lexicon import read_data
from warmstart.issues.score.result import COMPLEX, TRIVIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.issues.score.evidence import Evidence


@cache
def fitted() -> Any:
    """Written by scripts/fit_score.py."""
    return read_data("weights.json")


class Verdict:
    """`tier` overrides the inferred one."""

    def __init__(self, found: Evidence, tier: str | None = None) -> None:
        self.found = found
        self.tier = tier or rubric.tier(found)
        self.tier_is_set = bool(tier)
        self.why = rubric.why(found)
        self.how = rubric.how(found)
        self.where = rubric.where(found)
        self.done = rubric.done(found)
        if self.tier == TRIVIAL and not found.is_finished and self._is_clear_edit():
            # A mechanical edit implies its own method and end state, and any line is reason enough.
            self.why, self.how, self.done = max(self.why, min(len(found.body), 1)), 2, max(self.done, 1)

    def ready(self) -> bool:
        settled = self.by_rule()
        if settled is not None:
            return settled
        weights = fitted()["weights"]
        total = sum(weights[name] * value for name, value in features(self.found).items())
        return bool(total > fitted()["threshold"])

    def by_rule(self) -> bool | None:
        """The verdict where the rubric leaves no doubt."""
        found = self.found
        if found.is_finished or found.is_template or found.misleads:
            return False
        if self.tier == TRIVIAL and self._is_clear_edit():
            return True
        if not self.where or self._has_no_direction():
            return False
        lacking = self.lacking()
        if (self.tier_is_set and lacking) or (self.tier == COMPLEX and len(found.body) < 2):
            return False
        # Other people's templates often leave the end state implied in a specification.
        if "done_when" in lacking and (found.waits or self._in_our_form or not found.specification):
            return False
        return True if not lacking and (self._is_laid_out() or self._is_complete()) else None

    def lacking(self) -> list[str]:
        """The scored blocks that the tier needs and the text does not supply, weakest first."""
        found = self.found
        levels = {"background": 2 if found.reasons or (self.tier == TRIVIAL and found.body) else 0}
        if self.tier != TRIVIAL:
            levels |= {"direction": 2 if found.steps and self.how else self.how, "entry_points": self.where}
        if self.tier == COMPLEX:
            levels["done_when"] = 2 if found.criteria or found.check_commands else self.done
        if self._in_our_form and self.tier != TRIVIAL:
            levels |= dict.fromkeys(sorted(levels.keys() - found.reading.roles), 0)
        if found.misleads:
            levels["entry_points"] = 0
        return sorted((key for key, level in levels.items() if level < 2), key=levels.__getitem__)

    @property
    def _in_our_form(self) -> bool:
        """No other template has a Commitment. Where there is one, a block that is absent was forgotten."""
        return "commitment" in self.found.reading.blocks

    def _has_no_direction(self) -> bool:
        found = self.found
        if not self.how or (found.is_bare_bug and "entry_points" not in found.reading.roles):
            return True
        directed = found.reading.snippets or any(map(is_firm, found.steps))
        return "direction" in found.reading.blocks and not directed

    def _is_clear_edit(self) -> bool:
        found = self.found
        return self.where > 0 and not found.doubts and bool(found.body or found.states_change)

    def _is_complete(self) -> bool:
        """Whether a short text, with or without headings, has a problem, a place, a fix and no loose end."""
        found = self.found
        if found.doubts or found.probes or found.past or len(found.body) > 12:
            return False
        if any(each.cues & {"elsewhere", "alternative"} for each in found.sentences):
            return False
        problem = any(each.cues & {"cause", "symptom"} or each.role == "background" for each in found.reasons)
        fixes = [each for each in found.steps if is_firm(each) and each.role != "done_when"]
        exact = any((each.concrete or "edit" in each.orders) and not each.is_inventory for each in fixes)
        return problem and exact and self.why == self.how == self.where == 2

    def _is_laid_out(self) -> bool:
        """Whether Background, Direction and Entry points each hold what they are for."""
        found = self.found
        steps = [each for each in found.steps if each.role == "direction" and is_firm(each)]
        places = [each for each in found.body if each.role == "entry_points" and each.references]
        fenced = any(role == "entry_points" for role, _ in found.reading.fenced)
        return (
            self.how == 2
            and len(steps) >= max(len(found.doubts), 1)
            and bool(places or fenced)
            and any(each.role in ("background", "cause") for each in found.reasons)
        )
