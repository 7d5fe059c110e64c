"""One check for every way in which an issue is written, and what to tell its author."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import fold, one_line, shell_word
from warmstart.issues.doors import created_key
from warmstart.issues.model import Issue
from warmstart.issues.repair import block_names, figures, ready_word, repair_command
from warmstart.work.grounding import Ground

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.issues.doors import Draft
    from warmstart.issues.score.result import Score


def assess(repo: Repo, issues: Sequence[Issue], *, binding: bool = True) -> list[Score]:
    """The issues' scores, with the paths and symbols that they name looked up in the repository."""
    if not issues:
        return []
    return Ground(repo).score_many([(each.title, each.body, each.tier) for each in issues], binding=binding)


def verdict(score: Score) -> str:
    word, levels = ready_word(score.ready), figures(score.as_json())
    return say("issues.verdict", verdict=word, tier=score.tier, figures=levels, total=score.total)


def advice_lines(score: Score, repair: str) -> list[str]:
    """The verdict, what to add, and how to add it."""
    lines = [verdict(score), *(f"- {one_line(line)}" for line in score.advice)]
    return [*lines, repair] if repair and needs_repair(score) else lines


def needs_repair(score: Score) -> bool:
    return bool(score.missing) or not score.ready


def how_to_repair(key: str, score: Score) -> str:
    return say("issues.repair", command=repair_command(key, score)) if key else ""


def as_json(key: str, score: Score) -> dict[str, Any]:
    repair = repair_command(key, score) if key and needs_repair(score) else None
    return {**score.as_json(), "method": "estimate", "repair": repair}


def advise(repo: Repo, draft: Draft, output: str = "") -> str:
    """What to tell an agent that writes this issue with another tool; "" if a fresh agent could start it."""
    ours = _is_for_our_tracker(repo, draft)
    key = one_line(draft.key, 200) or created_key(draft, output)
    title = draft.title or (_cached_title(repo, key) if ours else "")
    issue = Issue(key, title, labels=draft.labels, body=draft.body)
    # An issue for somebody else's repository rightly names files that are not here.
    (score,) = assess(repo, [issue], binding=ours or not draft.where)
    if score.ready:
        return ""
    if ours:
        repair = how_to_repair(key or "ID", score)
    elif draft.door == "gh":
        where = f" -R {shell_word(one_line(draft.where))}" if draft.where else ""
        command = f"gh issue edit {shell_word(key or 'NUMBER')}{where} --body-file FILE"
        repair = say("issues.repair_gh", blocks=block_names(score), command=command)
    else:
        repair = say("issues.repair_tool", blocks=block_names(score))
    opening = say("issues.door", title=one_line(title or key, 80))
    return "\n".join([opening, *advice_lines(score, repair)])


def _is_for_our_tracker(repo: Repo, draft: Draft) -> bool:
    kind, _, target = fold(repo.config.tracker["spec"]).partition(":")
    if draft.door not in ("gh", "github"):
        return kind == draft.door
    return kind == "github" and (not draft.where or f"/{fold(draft.where)}".endswith(f"/{target}"))


def _cached_title(repo: Repo, typed: str) -> str:
    """An edit of the description alone does not repeat the title, which the score reads too."""
    from warmstart.base.errors import UserError
    from warmstart.issues.trackers import open_tracker

    try:
        tracker = open_tracker(repo)
        return tracker.get(tracker.key(typed), refresh=False)[0].title
    except UserError:
        return ""
