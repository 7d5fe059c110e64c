import json

import pytest

from tests.clients import shop
from tests.hosts.wired import Wired


@pytest.fixture
def gemini(bare):
    return Wired(bare, "gemini")


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_read_is_refused_in_the_form_that_gemini_obeys(gemini):
    reply = gemini.send("BeforeTool", gemini.recorded("before-read-file"))
    assert reply["decision"] == "block"
    assert "Launch plan" in reply["reason"]
    assert gemini.send("BeforeTool", gemini.recorded("before-write-file")) == {}


def test_a_shell_command_is_read_from_its_own_folder(gemini):
    def decision(folder):
        given = {"command": "cat launch-plan.md", "dir_path": folder}
        return gemini.send("BeforeTool", gemini.recorded("before-run-shell-command", tool_input=given))

    assert decision("docs/99-archive")["decision"] == "block"
    assert decision("src") == {}


def test_search_results_lose_the_retired_files_lines_only(gemini):
    reason = gemini.send("AfterTool", gemini.recorded("after-grep-search"))["reason"]
    assert shop.SECRET not in reason
    assert "Launch plan" in reason
    assert "policy two" in reason


def test_a_prompt_that_attaches_a_retired_file_is_refused(gemini):
    reply = gemini.send("BeforeAgent", gemini.recorded("before-agent-at-file"))
    assert reply["decision"] == "block"
    assert shop.SECRET not in reply["reason"]


def test_a_task_named_by_the_brief_in_a_headless_prompt_is_not_taken_for_a_request(gemini):
    gemini.project.run("task", "start", shop.TASK)

    def answer(prompt):
        return context(gemini.send("BeforeAgent", gemini.recorded("before-agent", prompt=prompt)))

    assert answer(f"<hook_context>{shop.TASK}</hook_context>\n\nHello.") == ""
    assert "task resume" in answer(f"<hook_context>…</hook_context>\n\nGo on with {shop.TASK}.")


class Transcript:
    def __init__(self, gemini, path):
        self.gemini, self.path = gemini, path

    def add(self, *messages):
        with self.path.open("a") as file:
            print(json.dumps({"$set": {"messages": messages}}, separators=(",", ":")), file=file)

    def compress(self, number):
        content = [{"text": "Got it. Thanks for the additional context!"}]
        self.add({"id": f"{number:036}", "timestamp": "2026-07-01", "type": "gemini", "content": content})

    def send(self, event, name, **changes):
        return self.gemini.send(event, self.gemini.recorded(name, transcript_path=str(self.path), **changes))

    def is_briefed(self):
        return shop.FACT in context(self.send("AfterTool", "after-write-file"))


@pytest.fixture
def transcript(gemini, tmp_path):
    return Transcript(gemini, tmp_path / "chat.jsonl")


def test_the_brief_returns_once_for_each_compression(transcript):
    transcript.add({"type": "user", "content": "Got it. Thanks for the additional context!" + "x" * 100_000})
    assert not transcript.is_briefed()
    transcript.compress(1)
    assert [transcript.is_briefed(), transcript.is_briefed()] == [True, False]
    transcript.compress(1)  # the history is written out again, with the same summary in it
    assert not transcript.is_briefed()
    transcript.compress(2)
    assert shop.FACT in context(transcript.send("BeforeAgent", "before-agent"))


def test_a_subagent_is_briefed_and_does_not_use_up_its_parents_brief(transcript):
    call = {"tool_name": "invoke_agent", "tool_input": {"agent_name": "generalist", "prompt": "Look."}}
    transcript.compress(1)

    given = transcript.send("BeforeTool", "before-glob", **call)["hookSpecificOutput"]["tool_input"]
    transcript.is_briefed()  # a call of the subagent's

    assert shop.FACT in given["prompt"]
    assert given["prompt"].endswith("\n\nLook.")
    assert given["agent_name"] == "generalist"
    assert shop.FACT in context(transcript.send("AfterTool", "after-glob", **call))
