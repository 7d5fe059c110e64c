"""Generates documents of about 1 KB and issues from a seed, in no tool's format."""

import itertools
import random
from dataclasses import dataclass

GRAMMAR = "the a of to and in is for with when each every must never before after keeps sends reads holds"
ENGLISH = (
    "address cart checkout refund invoice ledger queue worker cache region tenant session token price tax "
    "coupon order stock shipment carrier label batch retry timeout index replica schema column event report"
)
KOREAN = "환불 정책을 주문이 결제는 배송 주소를 재고가 쿠폰 정산 알림을 매일 처리한다 저장한다 고객에게 승인"
COMMON_WORD = "refund"
GOVERNED = 100  # the number of the first source file that a document governs
# Type and id prefix, in the proportions of a repository that mostly records decisions.
DECISION, SPEC = ("adr", "ADR"), ("spec", "SPEC")
KINDS = [*[DECISION] * 5, SPEC, SPEC, ("fact", "FACT"), ("nongoal", "NG"), ("question", "Q")]


@dataclass
class Document:
    number: int
    id: str
    type: str
    title: str
    sections: dict[str, str]
    status: str = "current"
    supersedes: "Document | None" = None
    superseded_by: "Document | None" = None
    links_to: "Document | None" = None
    watch: str = ""
    governs: str = ""

    def body(self, level: str = "##") -> str:
        return "".join(f"\n{level} {name}\n\n{text}\n" for name, text in self.sections.items())


@dataclass
class Issue:
    id: str
    title: str
    body: str
    closed: bool
    created: str


class Content:
    """Of the documents about a fifth are retired, a tenth govern a file and a twentieth watch a term.

    The first four are always a retired decision with a watch term, its successor, a decision and a spec.
    """

    def __init__(self, size: int, seed: int, sources: int = 200) -> None:
        self.size, self.sources = size, sources
        self._random = random.Random(seed)
        latin = [first + vowel for first in "bcdfglmnprstv" for vowel in "aeiou"]
        hangul = [chr(self._random.randrange(0xAC00, 0xD7A4)) for _ in range(400)]
        self._english = self._vocabulary(f"{GRAMMAR} {ENGLISH}", latin)
        self._korean = self._vocabulary(KOREAN, hangul)
        self.documents: list[Document] = []
        for number in range(1, size + 1):
            self.documents.append(self._document(number))
        self.issues = [self._issue(number) for number in range(size)]
        self.retired, _, self.decision, self.spec = self.documents[:4]

    @staticmethod
    def source(number: int) -> str:
        return f"src/part{number // 100}/module_{number}.py"

    def _vocabulary(self, common: str, syllables: list[str]) -> tuple[list[str], list[float]]:
        """Real words and then 5,000 invented ones, the nth as frequent as 1/n."""
        invented = (
            "".join(self._random.choices(syllables, k=self._random.randint(2, 4))) for _ in range(5000)
        )
        words = [*common.split(), *invented]
        return words, list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def words(self, count: int) -> str:
        words, weights = self._korean if self._random.random() < 0.3 else self._english
        return " ".join(self._random.choices(words, cum_weights=weights, k=count))

    def prose(self, lines: int, marker: str = "") -> str:
        return "\n".join(
            f"{marker}{self.words(self._random.randint(8, 16)).capitalize()}." for _ in range(lines)
        )

    def _document(self, number: int) -> Document:
        chance = self._random.random
        last = self.documents[-1] if self.documents else None
        replaced = last if last and last.status == "superseded" else None
        kind, prefix = (
            DECISION if replaced or number < 4 else SPEC if number == 4 else self._random.choice(KINDS)
        )
        sections = {"Context": self.prose(3), "Decision": self.prose(3), "Consequences": self.prose(3, "- ")}
        if chance() < 0.3:
            sections["Context"] += f"\nIt is done in `step_{self._random.randrange(self.sources)}`."
        if chance() < 0.1:
            sections["Decision"] += f"\n\n```text\n{self.words(6)}\n```"
        document = Document(number, f"{prefix}-{number:04}", kind, self.words(5), sections)
        if replaced:
            document.supersedes, replaced.superseded_by = replaced, document
        elif kind == "question":
            document.status = "open"
        elif kind == "adr" and (number == 1 or (4 < number < self.size and chance() < 0.45)):
            document.status = "superseded"
            if number == 1 or chance() < 0.25:
                document.watch = f"legacy_{self._random.choice(ENGLISH.split())}_{number}"
        if document.status == "current" and (number == 3 or chance() < 0.125):
            document.governs = self.source(
                GOVERNED if number == 3 else self._random.randrange(GOVERNED, self.sources)
            )
        if last and (target := self._random.choice(self.documents)).status == "current":
            document.links_to = target
        return document

    def _issue(self, number: int) -> Issue:
        blocks = {
            "Background": self.prose(3),
            "Direction": self.prose(2),
            "Entry points": f"`{self.source(self._random.randrange(self.sources))}`",
            "Done when": self.prose(2, "- [ ] "),
        }
        kept = list(blocks.items())[: self._random.choice((1, 3, 4, 4))]
        return Issue(
            id="ws-" + "".join(self._random.choices("abcdefghjkmnpqrstvwxyz23456789", k=8)),
            title=self.words(6) if number else f"Round each {COMMON_WORD} once",
            body="\n".join(f"## {name}\n{text}\n" for name, text in kept),
            closed=bool(number) and self._random.random() < 0.6,
            created=f"2026-11-{number % 28 + 1:02}T09:00:00Z",
        )
