"""Claude Code's hooks, run by the command line that `init` installed."""

import itertools
import json
import time

from benchmarks.corpus import Corpus
from benchmarks.measure import Case, run_once


def cases(corpus: Corpus) -> list[Case]:
    project = corpus.project
    installed = json.loads(project.read(".claude/settings.json"))["hooks"]
    counter = itertools.count()

    def hook(name, event, expect, budget=None, large_budget=None, prepare=None, **fields):
        payload = {"session_id": "benchmark", "cwd": str(project.root), "hook_event_name": event, **fields}
        argv = ["/bin/sh", "-c", installed[event][0]["hooks"][0]["command"]]
        return Case(f"hook: {name}", argv, json.dumps(payload), expect, budget, large_budget, prepare)

    def file_tool(tool, path, **given):
        return {"tool_name": tool, "tool_input": {"file_path": str(project.root / path), **given}}

    def shell(command):
        return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "call"}

    def after_shell(name, command, expect, *budgets):
        before = hook("", "PreToolUse", None, **shell(command))
        response = {"stdout": project.call("sh", "-c", command).stdout, "stderr": ""}

        def prepare():
            run_once(project, before.argv, before.stdin)

        return hook(
            name, "PostToolUse", expect, *budgets, prepare=prepare, **shell(command), tool_response=response
        )

    def after_edit(name, path, budget):
        text = project.read(path)

        def prepare():
            project.write(path, f"{text}\n# {next(counter)}\n")
            time.sleep(0.03)  # as long as a client takes to start the hook

        call = file_tool("Edit", path, old_string="a", new_string="b")
        return hook(
            name, "PostToolUse", None, budget, prepare=prepare, **call, tool_response={"originalFile": text}
        )

    source, frozen, retired = corpus.source(1), corpus.live[0], corpus.retired[0]
    sentence = project.read(retired).partition("## Decision\n\n")[2].partition("\n")[0]
    quiet = ("PreToolUse", "", 3, 3)
    return [
        hook("session start", "SessionStart", "Decided", 6, source="startup"),
        hook("subagent start", "SubagentStart", "Decided", 6, agent_id="a"),
        hook("prompt", "UserPromptSubmit", "", prompt="Why does the build fail?"),
        hook("before Read, nothing to say", *quiet, **file_tool("Read", source)),
        hook(
            "before Edit, nothing to say", *quiet, **file_tool("Edit", source, old_string="a", new_string="b")
        ),
        hook("before Bash, nothing to say", *quiet, **shell("pytest -q tests/unit && git status")),
        hook("before Bash that names a guide", *quiet, **shell("cat AGENTS.md | head -20")),
        hook("before Read of a live document", *quiet, **file_tool("Read", frozen)),
        hook("denies a retired read", "PreToolUse", "deny", 4.2, **file_tool("Read", retired)),
        hook(
            "denies a frozen edit",
            "PreToolUse",
            "deny",
            4.2,
            **file_tool("Edit", frozen, old_string="## Decision", new_string="## Other"),
        ),
        hook("denies a shell edit", "PreToolUse", "deny", 4.2, **shell(f"sed -i s/a/b/ {frozen}")),
        hook(
            "after Read",
            "PostToolUse",
            "",
            **file_tool("Read", source),
            tool_response={"file": {"content": "x"}},
        ),
        after_shell("after Bash", "git log -3; cat src/part0/module_1?.py", "", 4, 8),
        after_shell("after Bash, withholds grep", f"grep -rnF '{sentence}' docs", "withheld", 7),
        after_shell("after Bash, withholds a whole file", f"cat {retired[:-1]}*", "withheld", 7),
        after_shell("after Bash, withholds bare lines", f"grep -rhF '{sentence}' docs", "withheld", 7),
        after_edit("lints an edited source file", source, 4.2),
        after_edit("lints an edited document", corpus.specs[0], 4.2),
        after_edit("lints an edited handoff", "handoffs/HANDOFF-task-1.md", 4.2),
        hook("stop", "Stop", None, stop_hook_active=False),
    ]
