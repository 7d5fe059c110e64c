"""Each hook event of each host, run by the command line that `init` installed."""

import json
import os
from functools import partial

from benchmarks.content import Content
from benchmarks.corpus import cache_of, path_of, restore
from benchmarks.hosts import HOSTS, Claude
from benchmarks.measure import Budget, Case, Run, Timer, WrongAnswer
from tests.project import Project

ANY_HOOK = Budget(megabytes=30)
QUIET = Budget(3, large=3, megabytes=30)
ACTS = Budget(4.2, megabytes=30)
AFTER_SHELL = Budget(4, large=8, megabytes=30)
WITHHOLDS = Budget(7, megabytes=30)
START = Budget(6, megabytes=30)


class Session:
    """An agent's session, started at its first call."""

    def __init__(self, timer: Timer, project: Project, host: Claude, *, has_task: bool = False) -> None:
        self._timer, self._project, self._host, self._has_task = timer, project, host, has_task
        self._id = ""

    def send(self, event: str, fields: dict) -> Run:
        """A silent hook proves by its log that it understood, and one that failed says so on stderr."""
        if event == "SessionStart":
            self._id = os.urandom(8).hex()
        elif not self._id:
            self.send("SessionStart", {"source": "startup"})
            if self._has_task:
                self._project.call("warmstart", "task", "resume", "task 2", "--take", "--session", self._id)
        logged = self._logged()
        payload = json.dumps(self._host.payload(event, self._id, fields), ensure_ascii=False)
        run = self._timer.run(self._project, self._host.argv(event), payload)
        if run.stderr or self._logged() == logged:
            raise WrongAnswer(f"the hook did not handle {event}:\n{run.stdout}{run.stderr}")
        return run

    def _logged(self) -> list[int]:
        return [path.stat().st_size for path in self._project.root.glob(".warmstart/state/log/hooks*")]


class Agent:
    """Makes cases of one host's hook calls, each in a session of its own."""

    def __init__(self, timer: Timer, project: Project, host: str = "claude") -> None:
        self.project, self.host = project, HOSTS[host](project)
        self._session = partial(Session, timer, project, self.host)

    def hook(self, name, event, fields, expect, budget=ANY_HOOK, session=None, **options) -> Case:
        run = partial((session or self._session()).send, event, fields)
        return Case(name, run, expect, budget, cache=cache_of(self.project), **options)

    def start(self, expect: str = "Decided") -> Case:
        return self.hook("session start", "SessionStart", {"source": "startup"}, expect, START)

    def after_shell(self, name, command, expect, budget, *, writes=False, fails=False) -> Case:
        """The command really runs, between the two hooks."""
        session, call = self._session(has_task=writes), {}

        def prepare() -> None:
            session.send("PreToolUse", self.host.shell(command))
            if writes or not call:
                printed = self.project.call("sh", "-c", command, status=int(fails)).stdout
                call.update(self.host.shell(command, printed), **({"error": "Exit code 1"} if fails else {}))

        event = "PostToolUseFailure" if fails else "PostToolUse"
        undo = partial(restore, self.project) if writes else None
        return self.hook(name, event, call, expect, budget, session, prepare=prepare, undo=undo)

    def after_edit(self, name: str, path: str, added: str, expect: str = "") -> Case:
        """Each run changes the file's last line anew."""
        session, call = self._session(has_task=True), {}
        text = self.project.read(path)
        head, _, old = text.rstrip("\n").rpartition("\n")

        def prepare() -> None:
            if expect:  # a session is told a thing only once
                session.send("SessionStart", {"source": "startup"})
            new = f"{old} {added}{os.urandom(2).hex()}"
            session.send("PreToolUse", self.host.edit(path, old, new))
            self.project.write(path, f"{head}\n{new}\n")
            call.update(self.host.edit(path, old, new, text))

        undo = partial(self.project.write, path, text)
        return self.hook(name, "PostToolUse", call, expect, ACTS, session, prepare=prepare, undo=undo)


def cases(timer: Timer, project: Project, content: Content, host_name: str) -> list[Case]:
    agent = Agent(timer, project, host_name)
    host, hook = agent.host, agent.hook
    frozen = host.edit(path_of(content.decision), "## Decision", "## Other")
    by_event = [
        ("SessionStart", agent.start()),
        ("SubagentStart", hook("subagent start", "SubagentStart", {"agent_id": "a"}, "Decided")),
        ("UserPromptSubmit", hook("prompt", "UserPromptSubmit", {"prompt": "Why does the build fail?"}, "")),
        (
            "PreToolUse",
            hook("before a shell command", "PreToolUse", host.shell("pytest -q && ls"), "", QUIET),
        ),
        ("PreToolUse", hook("denies a frozen edit", "PreToolUse", frozen, "frozen", ACTS)),
        ("PostToolUse", agent.after_shell("after a shell command", "cat src/part0/*_1?.py", "", AFTER_SHELL)),
        (host.withholds and "PostToolUse", _withholding(agent, content, "withholds grep hits", "-rnF")),
        ("PostToolUse", agent.after_edit("lints a source file", content.source(1), "+ 0x")),
        (
            "PostToolUseFailure",
            agent.after_shell("after a failed command", "false", "", AFTER_SHELL, fails=True),
        ),
        ("PreCompact", hook("before compaction", "PreCompact", {"trigger": "auto"}, host.to_summariser)),
        ("Stop", hook("stop", "Stop", {}, "")),
        ("SessionEnd", hook("session end", "SessionEnd", {"reason": "other"}, "")),
    ]
    common = [case for event, case in by_event if event and host.event(event)]
    return common + (_in_depth(agent, content) if host_name == "claude" else [])


def _in_depth(agent: Agent, content: Content) -> list[Case]:
    """Behind the adapters all hosts share one guard, so its other paths are timed through one of them."""
    host, hook = agent.host, agent.hook
    source, live, retired = content.source(1), path_of(content.decision), path_of(content.retired)
    term = content.retired.watch
    return [
        hook("before a read", "PreToolUse", host.read(source), "", QUIET),
        hook("before an edit", "PreToolUse", host.edit(source, "order", "cart"), "", QUIET),
        hook("before a read of a document", "PreToolUse", host.read(live), "", QUIET),
        hook("before a command on Markdown", "PreToolUse", host.shell("cat AGENTS.md | head"), "", QUIET),
        hook("denies a retired read", "PreToolUse", host.read(retired), '"deny"', ACTS),
        hook("denies a shell edit", "PreToolUse", host.shell(f"sed -i s/a/b/ {live}"), '"deny"', ACTS),
        hook("after a read", "PostToolUse", host.read(source, agent.project.read(source)), ""),
        agent.after_shell("withholds a whole file", f"cat {retired[:-1]}*", "withheld", WITHHOLDS),
        _withholding(agent, content, "withholds bare lines", "-rhF"),
        agent.after_shell(
            "after a command that writes", f"echo 'x = 1' >> {source}", "", ANY_HOOK, writes=True
        ),
        agent.after_edit("lints a document", path_of(content.spec), "Also "),
        agent.after_edit("lints a handoff", "handoffs/HANDOFF-task-1.md", "Also "),
        agent.after_edit("finds a revived term", source, f"+ {term}(order) + 0x", term),
    ]


def _withholding(agent: Agent, content: Content, name: str, flags: str) -> Case:
    sentence = content.retired.sections["Decision"].partition("\n")[0]
    return agent.after_shell(name, f"grep {flags} '{sentence}' docs", "withheld", WITHHOLDS)
