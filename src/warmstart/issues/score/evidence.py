"""Sort an issue's sentences by what they give a new session: a reason, a step, a place or a check."""

from __future__ import annotations

import re

from warmstart.issues.score.lexicon import grammar
from warmstart.issues.score.references import PATH, SEARCH, SYMBOL
from warmstart.issues.score.sentence import DOING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.issues.score.reading import Reading
    from warmstart.issues.score.sentence import Sentence

# "No errors for 30 days", but not "keys are kept for 30 days".
_LASTING = (
    r"(?i)^(?:no|zero|stable)\b.{0,80}\b(?:for|over) \w+ (?:day|week|month)"
    r"|(?:간|동안|間).{0,40}(?:없|0건|ない|なし)"
)
_SPELLED_OUT = 6  # with this much substance, a loose word does not spoil a sentence
_WHY_ROLES = ("background", "cause")


class Evidence:
    """`unreal` are names that the repository does not have, which therefore point nowhere."""

    def __init__(self, reading: Reading, unreal: frozenset[str] = frozenset()) -> None:
        self.reading = reading
        self.title = title = reading.title
        self.body = body = reading.body
        self.sentences = [title, *body]
        live = [each for each in body if each.role != "report" and not each.past]

        self.reasons = [each for each in body if _is_reason(each)]
        self.steps = [each for each in live if _is_step(each)]
        self.criteria = [each for each in body if _is_criterion(each)]
        self.wishes = [each for each in live if _is_wish(each)]
        # All that says what is to be, and the part of it that leaves nothing to taste or to later.
        self.specification = list(dict.fromkeys(self.steps + self.wishes + self.criteria))
        self.firm = [each for each in self.specification if is_firm(each)]
        self.waits = [each for each in body if _is_wait(each)]
        self.probes = [each for each in (title, *live) if _only_probes(each)]
        self.doubts = [each for each in (title, *live) if _is_doubt(each)]
        self.past = [each for each in body if each.past and each.role not in (*_WHY_ROLES, "repro")]
        self.check_commands = [each for role, each in reading.fenced if role == "done_when"]

        named = reading.named()
        self.names = [each for _, _, each in named if each.name not in unreal]
        self.paths = {each.name for each in self.names if each.kind in (PATH, SEARCH)}
        self.symbols = {each.name for each in self.names if each.kind == SYMBOL}
        self.has_line = any(each.has_line for each in self.names)
        self.title_names = [each for each in title.references if each.name not in unreal]
        wrong = [role for role, _, each in named if each.name in unreal]
        self.misleads = "entry_points" in wrong or (bool(wrong) and not self.paths and not self.symbols)

    @property
    def is_bug(self) -> bool:
        return "symptom" in self.title.cues or "repro" in self.reading.roles

    @property
    def is_traced(self) -> bool:
        """Whether a fault is followed into the code: to a line, or to a file and what goes wrong there."""
        inside = "repro" not in self.reading.roles and self.paths and self.reasons
        blamed = bool(self.paths) and any(each.role == "cause" for each in self.reasons)
        return self.has_line or blamed or bool(inside and len({each.name for each in self.names}) > 1)

    @property
    def is_bare_bug(self) -> bool:
        """A bug with neither a cause nor a fix. What was expected of the product is not a fix."""
        fixes = [each for each in self.steps if each.role not in ("done_when", "expected", *_WHY_ROLES)]
        caused = any("cause" in each.cues or each.role == "cause" for each in self.reasons)
        fixes += [each for each in self.wishes if each.role == "" and each.references]
        pinned = self.is_traced or (len(self.criteria) > 1 and "repro" not in self.reading.roles)
        return self.is_bug and not (fixes or caused or pinned or self.title.orders & DOING)

    @property
    def is_finished(self) -> bool:
        """Whether it tells of work that is done."""
        ticks = self.reading.ticks
        return (
            self.reading.closed
            or (self.title.past and self._title_reports())
            or "report" in self.reading.roles
            or sum(ticks) > 0.7 * len(ticks)
            or len(self.past) > max(len(self.specification), 1)
            or any(map(_announces, self.sentences))
        )

    def _title_reports(self) -> bool:
        """As in "Fixed the crash", while "Truncated hash in a fixture" names a fault."""
        return self.title.eastern or self.title.text.lower().startswith(grammar("announcing"))

    @property
    def is_template(self) -> bool:
        """Whether it has headings with nothing to speak of below them."""
        headed = self.reading.roles - {"", "aside"}
        return len(headed) > 1 and not self.reading.snippets and all(each.substance < 2 for each in self.body)

    @property
    def states_change(self) -> bool:
        """Whether the title alone gives the new state: "Rename a to b", "Use x instead of y"."""
        title = self.title
        if title.substance < 2 or ("hazy" in title.cues and not title.references):
            return False
        if "contrast" in title.cues or "→" in title.text or " -> " in title.text:
            return True
        replaces = "edit" in title.orders and (title.references or title.cues & {"tweak", "small"})
        changes = bool(replaces or (title.orders and title.exact))
        return changes and bool(re.search(r" (?:to|with) |로 |に|へ", title.text))


def is_firm(sentence: Sentence) -> bool:
    if sentence.cues & {"open", "hedge"} or (
        sentence.cues & {"hazy", "alternative"} and sentence.substance < _SPELLED_OUT
    ):
        return False
    if not sentence.orders - DOING:
        return True
    # Beside "check" or "improve", a change counts if it is a branch or is spelled out.
    return bool(sentence.orders & DOING) and (
        "condition" in sentence.cues or sentence.substance >= _SPELLED_OUT
    )


def _is_reason(sentence: Sentence) -> bool:
    if sentence.substance < 2:
        return False
    if sentence.role in ("", "repro"):
        describes = "present" in sentence.cues and not sentence.orders
        return describes or bool(sentence.cues & {"cause", "symptom", "purpose"})
    if sentence.role == "direction":
        return bool(sentence.cues & {"cause", "purpose"})
    return sentence.role in _WHY_ROLES


def _is_step(sentence: Sentence) -> bool:
    """It says what to change."""
    slight = sentence.substance < (1 if sentence.role == "direction" and "edit" in sentence.orders else 2)
    if sentence.role in ("repro", "open") or slight:
        return False
    # Korean and Japanese describe and prescribe in the same form, so there the section decides.
    if sentence.role in _WHY_ROLES and sentence.eastern and "want" not in sentence.cues:
        return False
    if sentence.orders & DOING:
        return not _is_wait(sentence)
    # No list holds every verb, so under Direction a particular statement is taken as a step.
    undecided = sentence.orders or sentence.cues & {"open", "elsewhere", "symptom", "hazy"}
    shaped = sentence.concrete or sentence.eastern or sentence.bare_start or sentence.behaves
    particular = shaped and len(sentence.topic) > (1 if sentence.concrete else 2)
    return sentence.role == "direction" and not undecided and particular


def _is_wish(sentence: Sentence) -> bool:
    wanted = "want" in sentence.cues or (sentence.role == "expected" and "hedge" not in sentence.cues)
    return wanted and sentence.role != "open" and sentence.substance > 1


def _is_wait(sentence: Sentence) -> bool:
    """Such as "observe for seven days", which cannot be checked when the change is made."""
    if "period" not in sentence.cues:
        return False
    lasting = (
        sentence.role == "done_when" and "test" not in sentence.cues and re.search(_LASTING, sentence.text)
    )
    return "wait" in sentence.cues or bool(lasting)


def _is_criterion(sentence: Sentence) -> bool:
    stated = sentence.role == "done_when" or "finish" in sentence.cues
    return stated and not _is_wait(sentence) and (sentence.substance > 1 or sentence.concrete)


def _only_probes(sentence: Sentence) -> bool:
    asks = "probe" in sentence.orders or "design" in sentence.orders
    return asks and not sentence.orders & DOING and sentence.role not in ("done_when", "repro")


def _is_doubt(sentence: Sentence) -> bool:
    asks = "open" in sentence.cues or sentence.role == "open" or sentence.text.endswith("?")
    # A hedged cause is a hypothesis, which is what a bug needs.
    settled = sentence.cues & {"choice", "cause"} or sentence.role in ("done_when", "cause")
    return asks and not settled


def _announces(sentence: Sentence) -> bool:
    if sentence.role == "result" and sentence.past:
        return True
    return "report" in sentence.cues and sentence.role not in (*_WHY_ROLES, "done_when")
