"""`weekly --blind N`: the blind review of a sample of the active issues, beside the estimate."""

from __future__ import annotations

import hashlib
import time
from typing import Any

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.briefings.markdown import table
from warmstart.briefings.survey import Survey
from warmstart.issues.repair import DIMENSIONS, ready_word
from warmstart.review import settings, wording
from warmstart.review.cold_start import TextReview
from warmstart.review.reviewer import Reviewer


def review_sample(survey: Survey, count: int, reviewer_name: str | None = None) -> dict[str, Any]:
    """A request for each issue. A failure ends the sample and is its `error`; earlier answers are kept."""
    # The draw holds for a week, so that a second run shows what a repair has changed.
    week = time.strftime("%G-%V")
    drawn = sorted(survey.scored, key=lambda pair: hashlib.sha256(f"{week} {pair[0].id}".encode()).digest())
    rows, error = [], None
    try:
        chosen = settings.load()
        reviewer = Reviewer(chosen, reviewer_name)
        for issue, score in drawn[:count]:
            rows.append({**TextReview.of_issue(issue, chosen).run(reviewer), "estimate_ready": score.ready})
    except UserError as failure:
        error = str(failure)
    return {
        "method": "blind",
        "sample": len(drawn[:count]),
        "ready": sum(row["ready"] for row in rows),
        "agreed": sum(row["ready"] == row["estimate_ready"] for row in rows),
        "issues": rows,
        "error": error,
    }


def as_markdown(sample: dict[str, Any]) -> str:
    rows = sample["issues"]
    parts = [f"## {say('review.weekly.title')}"]
    if rows:
        columns = [say(f"review.weekly.{name}") for name in ("verdict", "estimate", "question")]
        headers = [say("review.weekly.issue"), *(name.upper() for name in DIMENSIONS), *columns]
        counts = {"ready": sample["ready"], "agreed": sample["agreed"], "count": len(rows)}
        parts += [
            table(headers, [_cells(row) for row in rows]),
            say("review.weekly.summary", reviewer=rows[0]["reviewer"], **counts),
            *wording.secrets(sum(row["secrets_removed"] for row in rows)),
        ]
    if sample["error"]:
        parts.append(say("review.weekly.stopped", done=len(rows), count=sample["sample"]))
    elif not rows:
        parts.append(say("briefings.no_active"))
    return "\n\n".join(parts)


def _cells(row: dict[str, Any]) -> list[object]:
    return [
        one_line(f"{row['id']} {row['title']}", 60),
        *(row[name] for name in DIMENSIONS),
        ready_word(row["ready"]),
        ready_word(row["estimate_ready"]),
        next(iter(row["questions"]), ""),
    ]
