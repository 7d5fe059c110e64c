"""Score issues against the repository: what they name must exist, and what they cite must be live."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice

from warmstart.base import cache
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line
from warmstart.docs.catalog import Catalog
from warmstart.docs.places import Places
from warmstart.issues.estimates import text_mark
from warmstart.issues.score import markup, references
from warmstart.issues.score.evidence import Evidence
from warmstart.issues.score.novelty import is_marked_new
from warmstart.issues.score.reading import Reading
from warmstart.issues.score.references import PATH, SYMBOL, Reference
from warmstart.issues.score.result import Score
from warmstart.issues.score.scorer import judge, version
from warmstart.work.inventory import Inventory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc

NAMES_SHOWN = 5
_CACHE = "issue-grounds"
_WORTH_CACHING = 20  # fewer texts are read sooner than the cache of all the others
_OTHERS_KEPT = 2000  # texts that were not asked about this time: of another scope, or since edited
# "ADR-9" and "adr 9", but not "Q1", which is more often a quarter.
_DOCUMENT_ID = r"\b(?:[A-Za-z]{1,12}-|[A-Za-z]{3,12} ?)\d{1,8}\b"


class _Text:
    """An issue's text, which is read only if the cache does not say enough about it."""

    def __init__(self, title: str, body: str, tier: str | None) -> None:
        self._title, self._body, self._tier = title, body, tier
        self.mark = text_mark(title, body, tier)
        self.claims: dict[str, Any] = {}
        self.was_read = False

    @cached_property
    def _reading(self) -> Reading:
        self.was_read = True
        return Reading(self._title, self._body)

    def read_claims(self) -> dict[str, Any]:
        """All that it says about the repository, as JSON values.

        A name comes with whether it must exist, whether it is called new, and a symbol's identifiers.
        """
        names = [
            [
                name.name,
                _must_exist(role, name),
                is_marked_new(name.name, sentence),
                references.identifiers(name) if name.kind == SYMBOL else [],
            ]
            for role, sentence, name in self._reading.named()
            if name.kind in (PATH, SYMBOL)
        ]
        text = markup.unescaped(f"{self._reading.written_title}\n{self._reading.text}")
        words = re.findall(r"[\w./-]+", text) if ".md" in text else []
        documents = [word.partition(".md")[0].removeprefix("./") + ".md" for word in words if ".md" in word]
        ids = list(dict.fromkeys(re.findall(_DOCUMENT_ID, text, re.ASCII)))
        return {"names": names, "ids": ids, "documents": documents}

    def score(self, unreal: list[str], goals: Iterable[str]) -> Score:
        """Its score when these names lead nowhere."""
        if self.claims.get("unreal") != unreal:
            score = judge(Evidence(self._reading, frozenset(unreal)), self._tier, goals)
            self.claims |= {"unreal": unreal, "score": score.as_json()}
        return Score.from_json(self.claims["score"])


class Ground:
    """Make one for many issues: it lists the files once, and makes no git call for each issue."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._inventory = Inventory(repo)

    def score_many(self, issues: Iterable[tuple[str, str, str | None]], *, binding: bool) -> list[Score]:
        """Each (title, body, tier), with one search of the code for all their symbols.

        Without `binding`, as for a draft that may be about another repository, it only adds advice.
        What follows from a text alone is cached. The repository is asked anew every time.
        """
        texts = [_Text(*issue) for issue in issues]
        cached = len(texts) >= _WORTH_CACHING
        known = (cache.load(self.repo, _CACHE, version()) if cached else None) or {}
        for text in texts:
            text.claims = known.pop(text.mark, None) or text.read_claims()
        self._inventory.absent(word for text in texts for *_, words in text.claims["names"] for word in words)
        scores = [self._score(text, binding) for text in texts]
        if cached and any(text.was_read for text in texts):
            others = dict(list(known.items())[-_OTHERS_KEPT:])
            cache.store(self.repo, _CACHE, version(), others | {text.mark: text.claims for text in texts})
        return scores

    def _score(self, text: _Text, binding: bool) -> Score:
        retired, retired_paths = self._retired(text.claims["ids"], text.claims["documents"])
        wrong = self._wrong_names(text.claims["names"])
        moved = {name: now for name in wrong if (now := self._moved(wrong[name]))}
        score = text.score(sorted(wrong.keys() - moved.keys() if binding else ()), self.repo.config.goals)
        # The way to a retired document is not pointed out: its label is all that is shown.
        told = [each for name, each in wrong.items() if name not in retired_paths]
        lines = [say("score.retired", label=self._catalog.label(doc)) for doc in retired]
        lines += [self._explain(each, moved.get(each.name)) for each in told[:NAMES_SHOWN]]
        if len(told) > NAMES_SHOWN:
            lines.append(say("score.more_names", count=len(told) - NAMES_SHOWN))
        score.advice = lines + score.advice if binding else score.advice + lines
        return score

    def _wrong_names(self, named: list[list[Any]]) -> dict[str, Reference]:
        """Names that should be here and are not."""
        absent = [each for each in named if not self._exists(each[0], each[-1])]
        new = {name for name, _, is_new, _ in absent if is_new}
        unknown = [each for each in absent if each[0] not in new]
        anchored = len(unknown) < len(named)
        return {
            name: Reference(SYMBOL if words else PATH, name)
            for name, must_exist, _, words in unknown
            if must_exist or not anchored
        }

    def _exists(self, name: str, words: list[str]) -> bool:
        return not self._inventory.absent(words) if words else any(self._inventory.matching(name))

    def _moved(self, name: Reference) -> str | None:
        return self._inventory.moved_to(name.name) if name.kind == PATH else None

    def _explain(self, name: Reference, moved_to: str | None) -> str:
        shown = one_line(name.name, 120)
        if name.kind == SYMBOL:
            return say("score.no_symbol", name=shown)
        if moved_to:
            return say("score.moved", name=shown, now=one_line(moved_to))
        alike = list(islice(self._inventory.matching(name.name.rstrip("/").rpartition("/")[2]), 4))
        if 0 < len(alike) < 4 and "*" not in name.name:
            return say("score.same_name", name=shown, now=", ".join(f"`{one_line(each)}`" for each in alike))
        return say("score.no_path", name=shown)

    @cached_property
    def _catalog(self) -> Catalog:
        return Catalog(self.repo)

    @cached_property
    def _retired_by_name(self) -> dict[str, Doc]:
        return {nfc(doc.path).rpartition("/")[2]: doc for doc in self._catalog.docs if doc.is_retired}

    def _retired(self, ids: list[str], documents: list[str]) -> tuple[list[Doc], set[str]]:
        """The retired documents among those cited, and the paths by which they are cited."""
        if not (ids or documents) or not self._retired_by_name:
            return [], set()
        cited: dict[str, Doc] = {}
        for identifier in ids:
            docs = self._catalog.with_id(identifier)
            if docs and all(doc.is_retired for doc in docs):
                cited[docs[0].path] = docs[0]
        by_path = {path: doc for path in documents if (doc := self._retired_at(path))}
        return list((cited | {doc.path: doc for doc in by_path.values()}).values()), set(by_path)

    def _retired_at(self, path: str) -> Doc | None:
        """Also by the path that it had before it was archived."""
        here = next(self._inventory.matching(path), None)
        if here is None:
            return self._retired_by_name.get(path.rpartition("/")[2])
        return _retired_file(self._catalog, here)


def refuse_retired(repo: Repo, name: str) -> None:
    """Advice and previews quote their input, and a retired document may show only its label."""
    path = repo.relative(name)
    if not path or not Places(repo.config).of(path):
        return
    catalog = Catalog(repo)
    if doc := _retired_file(catalog, path):
        raise UserError(say("score.retired_file", label=catalog.label(doc)))


def _retired_file(catalog: Catalog, path: str) -> Doc | None:
    return next((doc for doc in catalog.with_id("/" + nfc(path)) if doc.is_retired), None)


def _must_exist(role: str, name: Reference) -> bool:
    """Beside a real entry point, other names are often a library's, or things that the work will bring."""
    if role == "entry_points":
        return True
    return "/" in name.file and role not in ("done_when", "repro")
