"""`review issue` and `review task`: could a fresh agent start from this text alone?"""

from __future__ import annotations

from typing import Any

from warmstart.base import shapes
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.issues.model import Issue
from warmstart.issues.repair import DIMENSIONS
from warmstart.review import templates
from warmstart.review.reviewer import Reviewer
from warmstart.review.settings import Settings
from warmstart.tasks.model import Task

MAX_QUESTIONS = 10
_ANSWER = shapes.record(
    **dict.fromkeys(DIMENSIONS, shapes.one_of(shapes.NUMBER, 0, 1, 2)),
    ready=shapes.FLAG,
    questions=shapes.list_of(shapes.TEXT),
)


class TextReview:
    """`prompt` is all that the reviewer gets."""

    def __init__(self, kind: str, identifier: str, title: str, text: str, settings: Settings) -> None:
        self.subject = {"kind": kind, "id": identifier, "title": title}
        text, self.secrets = templates.sendable(text)
        answer = templates.instructions("text-answer").replace("{language}", say("review.language"))
        self.prompt = "\n\n".join([templates.instructions(kind), answer, templates.framed(kind, text)])
        if templates.size(self.prompt) > settings.max_bytes:  # half a text would get the wrong verdict
            raise UserError(say("review.too_long", name=identifier, limit=f"{settings.max_bytes:,}"))

    @classmethod
    def of_issue(cls, issue: Issue, settings: Settings) -> TextReview:
        return cls("issue", issue.id, issue.title, f"# {issue.title}\n\n{issue.body}", settings)

    @classmethod
    def of_task(cls, task: Task, settings: Settings) -> TextReview:
        return cls("task", task.readable().name, "", task.text(), settings)

    def run(self, reviewer: Reviewer) -> dict[str, Any]:
        answer = reviewer.ask(self.prompt, _ANSWER)
        questions = filter(None, (one_line(question, 500) for question in answer["questions"]))
        return {
            **self.subject,
            "method": "blind",
            "reviewer": reviewer.name,
            **{name: answer[name] for name in (*DIMENSIONS, "ready")},
            "total": sum(answer[name] for name in DIMENSIONS),
            "questions": list(questions)[:MAX_QUESTIONS],
            "secrets_removed": self.secrets,
        }
