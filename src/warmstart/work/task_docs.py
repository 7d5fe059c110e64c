"""Where handoffs meet documents: lines that lean on a retired one, and decisions that never became one."""

from __future__ import annotations

import re

from warmstart.base.text import fold
from warmstart.docs.catalog import Catalog
from warmstart.docs.citations import Citations, retired_lines
from warmstart.docs.model import Doc
from warmstart.tasks import handoff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.base.repo import Repo


def retired_mentions(repo: Repo, text: str) -> dict[int, list[str]]:
    """The labels of the retired documents that each line cites, or whose watch terms it uses."""
    labels: dict[int, list[str]] = {}
    for line, label in retired_lines(Catalog(repo), text):
        labels.setdefault(line, []).append(label)
    return labels


def undocumented(repo: Repo, handoffs: list[str]) -> list[list[str]]:
    """For each handoff, the decisions that neither cite a live document nor repeat its title or summary.

    A paraphrase is listed too: showing one decision too many costs less than losing one.
    """
    live = [doc for doc in Catalog(repo).docs if not doc.is_retired and not doc.problem]
    # Using a word that a document watches for does not make a decision part of it.
    citations = Citations(Doc(**{**doc.fields(), "watch": ()}) for doc in live)
    statements = {_words(line) for doc in live for line in (doc.title, doc.summary) if line}

    def is_documented(decision: str) -> bool:
        # A decision is often its statement and then its reason.
        forms = (decision, re.split(r"[:;(：]|[.,] | [-—–] | because | so ", decision, maxsplit=1)[0])
        return any(_words(form) in statements for form in forms) or bool(citations.find(decision))

    return [[each for each in handoff.decisions(text) if not is_documented(each)] for text in handoffs]


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(text))) or text
