"""Generates a repository of any size from a seed: documents of about 1 KB, issues, tasks and source files."""

import random

from tests.project import Project

ENGLISH = (
    "address cart checkout refund invoice ledger queue worker cache region tenant session token price tax "
    "coupon order stock shipment carrier label batch retry timeout index replica schema column event report "
    "the a of to and in is for with when each every must never before after keeps sends reads writes holds"
).split()
KOREAN = "환불 정책을 주문이 결제는 배송 주소를 재고가 쿠폰 정산 알림을 매일 처리한다 저장한다 고객에게 서버에서 승인".split()
# Type, folder and id prefix, in the proportions of a repository that mostly records decisions.
KINDS = [("adr", "decisions", "ADR")] * 5 + [
    ("spec", "specs", "SPEC"),
    ("spec", "specs", "SPEC"),
    ("fact", "facts", "FACT"),
    ("nongoal", "non-goals", "NG"),
    ("question", "questions", "Q"),
]
TASKS = 50


class Corpus:
    """About a fifth of the documents are retired, a tenth govern a folder, and a twentieth watch a term."""

    def __init__(self, project: Project, size: int, seed: int, sources: int = 200) -> None:
        self.project = project
        self.random = random.Random(seed)
        self.live: list[str] = []
        self.retired: list[str] = []
        self.specs: list[str] = []
        self.issues: list[str] = []
        project.run("init", "--host", "claude", "--language", "en")
        for number in range(sources):
            project.write(
                self.source(number), f"def step_{number}(order):\n    return order.total + {number}\n"
            )
        self._documents(size)
        for number in range(size):
            self._issue(number, sources)
        for number in range(min(TASKS, size)):
            sections = "".join(
                f"\n## {name}\n\n{self.prose(2)}\n" for name in ("Background", "Decisions", "Next")
            )
            project.write(
                f"handoffs/HANDOFF-task-{number}.md",
                f"---\ntask: task {number}\nstate: started\n---\n{sections}",
            )
        project.commit("Generate")
        project.git("gc", "-q")

    @staticmethod
    def source(number: int) -> str:
        return f"src/part{number // 100}/module_{number}.py"

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(KOREAN if self.random.random() < 0.3 else ENGLISH, k=count))

    def prose(self, lines: int) -> str:
        return "\n".join(self.words(self.random.randint(8, 16)).capitalize() + "." for _ in range(lines))

    def _documents(self, size: int) -> None:
        replaces = None
        for number in range(1, size + 1):
            kind, folder, prefix = KINDS[0] if replaces or number < 4 else self.random.choice(KINDS)
            kind, folder, prefix = KINDS[5] if number == 4 else (kind, folder, prefix)
            identifier, path = f"{prefix}-{number:04}", f"docs/{folder}/{prefix}-{number:04}.md"
            status, fields = "open" if kind == "question" else "current", {"type": kind}
            if replaces:
                fields["supersedes"], replaces = f"[{replaces}]", None
            elif (
                kind == "adr"
                and number < size
                and (number == 1 or (number > 3 and self.random.random() < 0.45))
            ):
                status, replaces = "superseded", identifier
                fields["superseded_by"] = f"ADR-{number + 1:04}"
                if number == 1 or self.random.random() < 0.25:
                    fields["watch"] = f"[legacy_{self.random.choice(ENGLISH[:30])}_{number}]"
            if status == "current" and self.random.random() < 0.125:
                fields["governs"] = f"[src/feature{number}/**]"
            title = self.words(5)
            body = f"# {title}\n" + "".join(
                f"\n## {name}\n\n{self.prose(3)}\n" for name in ("Context", "Decision", "Consequences")
            )
            if self.live:
                body += f"\nSee [this](../{self.random.choice(self.live).removeprefix('docs/')}).\n"
            self.project.doc(path, identifier, title, status, body, **fields)
            group = self.retired if status == "superseded" else self.live if kind == "adr" else self.specs
            group += [path] if kind in ("adr", "spec") else []

    def _issue(self, number: int, sources: int) -> None:
        identifier = "ws-" + "".join(self.random.choices("abcdefghjkmnpqrstvwxyz23456789", k=8))
        state = "closed" if number and self.random.random() < 0.6 else "open"
        head = f"id: {identifier}\ntitle: {self.words(6)}\nstate: {state}\ncreated: 2026-11-{number % 28 + 1:02}T09:00:00Z"
        body = f"## Background\n{self.prose(3)}\n\n## Direction\n{self.prose(2)}\n"
        body += f"\n## Entry points\n`{self.source(self.random.randrange(sources))}`\n"
        self.project.write(f".warmstart/issues/{identifier}.md", f"---\n{head}\n---\n\n{body}")
        self.issues.append(identifier)
