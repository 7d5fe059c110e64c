"""Scripted sessions that start, continue and finish tasks, with careless hand edits among them."""

import random
from collections import Counter

from tests.guard.agent import Agent
from tests.stress.shop import INDEX

AREAS = ("refund", "invoice", "login", "export", "환불", "배송", "정산", "알림")
WORDS = (
    "the retry must keep its order because totals drift when a webhook arrives twice so we round each line "
    "and store that id before paying 재시도 순서를 지키고 금액은 줄마다 반올림한다 중복 결제를 막는다"
)
CARELESS = 0.3  # of the sessions
TIDY = 0.5  # of the sessions that are told of stray text in the index
RECORDED = 0.08  # of the decisions become documents


class Simulation:
    """`kept` has each text that must last, and `notes` all the text, as one file would have gathered it."""

    def __init__(self, project, sessions, tasks, seed):
        self.project, self.chance = project, random.Random(seed)
        self._sessions, self._tasks = sessions, tasks
        self.open = {}  # each task's handoff, by name
        self.next = {}  # its latest next step
        self.kept, self.notes = [], ""
        self.briefs, self.indexes, self.counts = [], [], Counter()
        self._in_force = {}
        project.run("init", "--host", "claude", "--language", "en")
        project.commit("Start")

    def text(self, words=14, keep=True):
        sentence = f"{' '.join(self.chance.choices(WORDS.split(), k=words))} (n{len(self.notes)})"
        self.notes += f"- {sentence}\n"
        self.kept += [sentence] * keep
        return sentence

    def session(self, number):
        agent = Agent(self.project, f"session-{number}")
        self.briefs.append(len(agent.start()))
        name = self._take_up(agent, number)
        self._work(agent, name)
        if self.chance.random() < CARELESS:
            edits = [self._log_under_task, self._add_section, self._overlong_state, self._save_as_windows]
            edit = self.chance.choice(
                [*edits, self._append_to_handoff, self._save_old_copy, self._delete_line]
            )
            self.counts["careless edits"] += 1
            edit(agent, name)
        # A little more work is started than is finished, so the list grows.
        if self.chance.random() < 0.75 * self._tasks / self._sessions:
            self._finish(agent, name)
        agent.stop()
        agent.hook("SessionEnd", reason="other")
        self.indexes.append(len(self.project.read(INDEX)))

    def lost(self):
        """The texts that are in no handoff, document, record, cleared copy or the index."""
        root = self.project.root
        files = [each for each in root.rglob("*.md") if "cache" not in each.relative_to(root).parts]
        everything = "".join(each.read_text(encoding="utf-8") for each in files)
        missing = [text for text in self.kept if text not in everything]
        return missing + [
            step for name, step in self.next.items() if step not in self.project.read(self.open[name])
        ]

    def _run(self, agent, *words):
        return self.project.json(*words, env=agent.env)

    def _take_up(self, agent, number):
        started = self.counts["tasks started"]
        if self.open and started >= number * self._tasks / self._sessions:
            name = self.chance.choice(list(self.open))
            printed = self.project.run("task", "resume", name, env=agent.env).stdout
            assert self.next[name] in printed, f"session {number} was not told the next step of {name}"
            return name
        name = f"{self.chance.choice(AREAS)} {started + 1:02}"
        self.open[name] = self._run(agent, "task", "start", name, "--background", self.text(30))["handoff"]
        self.counts["tasks started"] += 1
        return name

    def _work(self, agent, name):
        self._earlier_index = self.project.read(INDEX)
        self.next[name], decision = self.text(keep=False), self.text()
        noted = ("--decision", decision, "--state", self.text(2, keep=False), "--next", self.next[name])
        self._run(agent, "task", "note", name, *noted)
        if self.chance.random() < RECORDED:
            area = name.split()[0]
            relation = ("--supersedes", self._in_force[area]) if area in self._in_force else ()
            fields = ("--status", "current", "--body", decision, *relation)
            self._in_force[area] = self._run(agent, "doc", "new", "adr", f"How {name} works", *fields)["id"]
            self.counts["decision records"] += 1

    def _finish(self, agent, name):
        note = self._run(agent, "task", "done", name)["closing_note"]
        self.project.commit(note)
        self._run(agent, "task", "clear", name, "--yes")
        del self.open[name], self.next[name]
        self.counts["tasks cleared"] += 1

    def _write_index(self, agent, text):
        """Through the agent's tool, which hooks see, or in an editor, which they do not."""
        if self.chance.random() < 0.5:
            self.project.write(INDEX, text)
        elif "gate --fix" in agent.write(INDEX, text).context and self.chance.random() < TIDY:
            self._run(agent, "gate", "--fix")
            self.counts["gate --fix"] += 1

    def _with_line(self, name, change):
        lines = self.project.read(INDEX).splitlines(keepends=True)
        at = next(number for number, line in enumerate(lines) if self.open[name] in line)
        return "".join([*lines[:at], change(lines[at]), *lines[at + 1 :]])

    def _log_under_task(self, agent, name):
        self._write_index(
            agent, self._with_line(name, lambda line: f"{line}  - {self.text()}\n  {self.text()}\n")
        )

    def _add_section(self, agent, _):
        self._write_index(agent, f"{self.project.read(INDEX)}\n## Notes\n\n{self.text(30)}\n")

    def _overlong_state(self, agent, name):
        self._write_index(
            agent, self._with_line(name, lambda _: f"- {name}: {self.text(25)} -> {self.open[name]}\n")
        )

    def _delete_line(self, agent, name):
        self._write_index(agent, self._with_line(name, lambda _: ""))

    def _save_old_copy(self, agent, _):
        self._write_index(agent, self._earlier_index)

    def _save_as_windows(self, _, name):
        for path in (INDEX, self.open[name]):
            text = self.project.read(path).removeprefix("\ufeff").replace("\r\n", "\n")
            self.project.write(path, "\ufeff" + text.replace("\n", "\r\n"))

    def _append_to_handoff(self, agent, name):
        agent.write(self.open[name], f"{self.project.read(self.open[name])}\n## Findings\n\n{self.text()}\n")
