"""Score issues against the repository: what they name must exist, and what they cite must be live."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice

from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line
from warmstart.docs.catalog import Catalog
from warmstart.issues.score import markup, references
from warmstart.issues.score.evidence import Evidence
from warmstart.issues.score.novelty import is_marked_new
from warmstart.issues.score.reading import Reading
from warmstart.issues.score.references import PATH, SYMBOL
from warmstart.issues.score.scorer import judge
from warmstart.work.inventory import Inventory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc
    from warmstart.issues.score.references import Reference
    from warmstart.issues.score.result import Score

NAMES_SHOWN = 5
# "ADR-9" and "adr 9", but not "Q1", which is more often a quarter.
_DOCUMENT_ID = r"\b(?:[A-Za-z]{1,12}-|[A-Za-z]{3,12} ?)\d{1,8}\b"


class Ground:
    """Make one for many issues: it lists the files once, and makes no git call for each issue."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._inventory = Inventory(repo)

    def score(self, title: str, body: str, *, tier: str | None = None, binding: bool) -> Score:
        """Without `binding`, as for a draft that may be about another repository, it only adds advice."""
        return self.score_many([(title, body, tier)], binding=binding)[0]

    def score_many(self, issues: Iterable[tuple[str, str, str | None]], *, binding: bool) -> list[Score]:
        """Each (title, body, tier), with one search of the code for all their symbols."""
        readings = [(Reading(title, body), tier) for title, body, tier in issues]
        names = (name for reading, _ in readings for *_, name in reading.named() if name.kind == SYMBOL)
        self._inventory.absent(word for name in names for word in references.identifiers(name))
        return [self._score(reading, tier, binding) for reading, tier in readings]

    def _score(self, reading: Reading, tier: str | None, binding: bool) -> Score:
        retired, retired_paths = self._retired(reading)
        wrong = self._wrong_names(reading)
        moved = {name: now for name in wrong if (now := self._moved(wrong[name]))}
        unreal = frozenset(wrong.keys() - moved.keys() if binding else ())
        score = judge(Evidence(reading, unreal), tier, self.repo.config.goals)
        # The way to a retired document is not pointed out: its label is all that is shown.
        told = [each for name, each in wrong.items() if name not in retired_paths]
        lines = [say("score.retired", label=self._catalog.label(doc)) for doc in retired]
        lines += [self._explain(each, moved.get(each.name)) for each in told[:NAMES_SHOWN]]
        if len(told) > NAMES_SHOWN:
            lines.append(say("score.more_names", count=len(told) - NAMES_SHOWN))
        score.advice = lines + score.advice if binding else score.advice + lines
        return score

    def _wrong_names(self, reading: Reading) -> dict[str, Reference]:
        """Names that should be here and are not."""
        named = [each for each in reading.named() if each[2].kind in (PATH, SYMBOL)]
        absent = [each for each in named if not self._exists(each[2])]
        new = {name.name for _, sentence, name in absent if is_marked_new(name.name, sentence)}
        unknown = [(role, name) for role, _, name in absent if name.name not in new]
        anchored = len(unknown) < len(named)
        return {name.name: name for role, name in unknown if not anchored or _must_exist(role, name)}

    def _exists(self, name: Reference) -> bool:
        if name.kind == SYMBOL:
            return not self._inventory.absent(references.identifiers(name))
        return any(self._inventory.matching(name.name))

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

    def _retired(self, reading: Reading) -> tuple[list[Doc], set[str]]:
        """The retired documents cited anywhere in the text, and the paths by which they are cited."""
        if not self._retired_by_name:
            return [], set()
        text = markup.unescaped(f"{reading.written_title}\n{reading.text}")
        cited: dict[str, Doc] = {}
        for identifier in dict.fromkeys(re.findall(_DOCUMENT_ID, text, re.ASCII)):
            docs = self._catalog.with_id(identifier)
            if docs and all(doc.is_retired for doc in docs):
                cited[docs[0].path] = docs[0]
        paths = set()
        for word in re.findall(r"[\w./-]+", text) if ".md" in text else ():
            path = word.partition(".md")[0].removeprefix("./") + ".md"
            if ".md" in word and (doc := self._retired_at(path)):
                cited[doc.path] = doc
                paths.add(path)
        return list(cited.values()), paths

    def _retired_at(self, path: str) -> Doc | None:
        """Also by the path that it had before it was archived."""
        here = next(self._inventory.matching(path), None)
        if here is None:
            return self._retired_by_name.get(path.rpartition("/")[2])
        return next((doc for doc in self._catalog.with_id("/" + nfc(here)) if doc.is_retired), None)


def _must_exist(role: str, name: Reference) -> bool:
    """Beside a real entry point, other names are often a library's, or things that the work will bring."""
    if role == "entry_points":
        return True
    return "/" in name.file and role not in ("done_when", "repro")
