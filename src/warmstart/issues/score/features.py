"""The signs that the fitted weights add up. Counts saturate, so length earns nothing by itself."""

from __future__ import annotations

from math import log1p

from warmstart.issues.score import rubric
from warmstart.issues.score.sentence import DOING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sized

    from warmstart.issues.score.evidence import Evidence
    from warmstart.issues.score.sentence import Sentence


def features(evidence: Evidence) -> dict[str, float]:
    """Up to 1 for a sign of readiness, and down to -1 for a sign against: no weight is negative."""
    against = {name: -value for name, value in _against(evidence).items()}
    return {**_direction(evidence), **_precision(evidence), **_support(evidence), **against}


def _direction(found: Evidence) -> dict[str, float]:
    title = found.title
    fullest = max((each.substance for each in found.steps), default=0)
    return {
        "specified": _mean(_some(found.specification, 6), _share(found.firm, found.body)),
        "how": rubric.how(found) / 2,
        "fullest_step": min(fullest, 12) / 12,
        "edits": _some(("edit" in each.orders for each in found.steps), 2),
        "wishes": _some(found.wishes, 2),
        "direction_block": _some((each.role == "direction" for each in found.steps), 2),
        "snippet": _some(found.reading.snippets, 1),
        "title_order": float(bool(title.orders & DOING)),
        "title_change": float(found.states_change and len(found.body) < 3),
        "title_small": float("small" in title.cues),
    }


def _precision(found: Evidence) -> dict[str, float]:
    """Grammar, whatever the subject: a specification relates things, and a wish only names them."""
    told = [each for each in found.sentences if each.role != "repro"]
    relations = sum(each.relations for each in told if not each.personal)
    proposed = [each for each in told if each.role not in ("background", "cause", "open")]
    return {
        "relations": min(4 * relations / (sum(each.length for each in told) + 10), 1),
        "tangible": _tangible(told),
        "tangible_change": _tangible([found.title, *found.specification]),
        "details": _some((each.concrete for each in proposed), 5),
        "behaviours": _some((each.behaves for each in told), 3),
        "conditions": _some(("condition" in each.cues for each in told), 3),
    }


def _tangible(sentences: list[Sentence]) -> float:
    """From -1 where all talk is of systems and strategies, to 1 where it is of fields and buttons."""
    kinds = [kind for kind, _ in set().union(*(each.nouns for each in sentences))]
    return (kinds.count("tangible") - kinds.count("abstract")) / (len(kinds) + 3)


def _support(found: Evidence) -> dict[str, float]:
    told = [each for each in found.sentences if each.role != "done_when" and each.substance > 1]
    checks = [each.concrete or each.cues & {"outcome", "condition"} for each in found.criteria]
    exact = [each.references or (each.exact and "outcome" in each.cues) for each in found.criteria]
    return {
        "reasons": _mean(
            _some(found.reasons, 4),
            _some(("cause" in each.cues or each.role == "cause" for each in told), 2),
            _some(("symptom" in each.cues for each in told), 3),
            _some(("purpose" in each.cues for each in told), 1),
        ),
        "criteria": _mean(
            _some([*checks, *found.check_commands], 3), _some([*exact, *found.check_commands], 3)
        ),
        "paths": _some(found.paths - _further_reading(found), 2),
        "title_name": _some(found.title_names, 1),
        "title_path": _some((each.file for each in found.title_names), 1),
        "concrete": _share([each for each in found.sentences if each.concrete], found.sentences),
    }


def _further_reading(found: Evidence) -> set[str]:
    """Documents that are only pointed at, as in "see docs/plan.md": no place to make the change."""
    places = (each for each in found.body if each.role == "entry_points")
    targets = {name.file for each in (found.title, *found.specification, *places) for name in each.references}
    return {path for path in found.paths - targets if path.endswith(".md")}


def _against(found: Evidence) -> dict[str, float]:
    title, ticks = found.title, found.reading.ticks
    hazy = [each for each in found.sentences if "hazy" in each.cues]
    return {
        "unspecified": float(not (found.specification or found.states_change or found.has_line)),
        "title_topic": float(not (title.orders or title.behaves or title.relations or found.is_bug)),
        "doubts": _mean(_some(found.doubts, 3), _share(found.doubts, found.doubts + found.firm)),
        "probes": _mean(_share(found.probes, found.probes + found.steps), title in found.probes),
        "hazy": _mean(_share(hazy, found.sentences), title in hazy),
        "hedges": _some(("hedge" in each.cues for each in found.sentences), 3),
        # A user's report names the public surface, which is seldom the place to change.
        "outside_view": float(bool(found.reading.roles & {"repro", "expected"}) and not found.paths),
        "large": _mean(
            "large" in title.cues, _some(("design" in each.orders for each in found.sentences), 2)
        ),
        "inventory": _share([each for each in found.specification if each.is_inventory], found.specification),
        "alternatives": _some(("alternative" in each.cues for each in (title, *found.specification)), 2),
        "elsewhere": _some(("elsewhere" in each.cues for each in found.sentences), 2),
        "past": max(_share(found.past, found.past + found.steps), sum(ticks) / (len(ticks) + 1)),
        "sprawl": min(max(len(found.body) - 12, 0) / 25, 1),
    }


def _some(found: Iterable[object], enough: int) -> float:
    """0 for none, 1 for `enough` or more, and most of that for the first few."""
    return log1p(min(sum(1 for each in found if each), enough)) / log1p(enough)


def _share(part: Sized, whole: Sized) -> float:
    """Damped, so that one sentence out of one is not everything."""
    return len(part) / (len(whole) + 1)


def _mean(*values: float) -> float:
    return sum(values) / len(values)
