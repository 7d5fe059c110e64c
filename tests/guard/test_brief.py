"""What the brief spends its room on, and which task a window is told is its own."""

import shlex

from tests.guard.agent import Agent
from tests.tasks.common import write_task


def test_the_handoff_replaces_the_next_step_and_has_no_empty_section(agent):
    agent.shell("warmstart task start refunds --next STEP")
    brief = agent.start("compact")
    assert brief.count("STEP") == 1 and "## Background" not in brief


def test_every_task_is_named_before_the_older_ones_get_their_next_step(shop):
    for number in range(20):
        write_task(shop, f"job {number}", body=f"## Next\n{'word ' * 30}\n")
    shop.write("handoffs/HANDOFF-bare.md", "Only text.\n")
    tasks = shop.json("brief")["sections"]["tasks"].splitlines()[1:]
    assert len(tasks) == 21 and "- bare" in tasks
    assert 3 <= sum("Next:" in line for line in tasks) < 20


def test_each_pointer_lists_what_was_cut_and_not_the_other_kinds(shop):
    kinds = {
        "open": ("question", "open"),
        "retired": ("adr", "deprecated"),
        "nongoals": ("nongoal", "current"),
    }
    for name, (kind, status) in kinds.items():
        for number in range(30):
            shop.doc(f"docs/facts/{name}{number}.md", f"{name}-{number}", "Long " * 15, status, type=kind)
    sections = shop.json("brief")["sections"]
    for name in kinds:
        command = shlex.split(sections[name].rsplit("`", 2)[1])[1:]
        ids = [doc["id"].partition("-")[0] for doc in shop.json(*command)]
        assert ids.count(name) == 30 and set(ids) & set(kinds) == {name}


def test_a_reopened_conversation_holds_its_task_again_unless_another_took_it(agent, shop):
    agent.shell("warmstart task start refunds")
    agent.hook("SessionEnd", reason="prompt_input_exit")
    assert "Your task is refunds" in agent.start("resume")
    agent.write("src/a.py", "1")
    assert "task note refunds" in agent.stop().context
    agent.hook("SessionEnd", reason="prompt_input_exit")
    Agent(shop, "two").shell("warmstart task resume refunds")
    assert "Your task" not in agent.start("resume")


def test_the_offer_after_clear_is_for_one_window_and_a_note_accepts_it(agent, shop):
    agent.shell("warmstart task start refunds")
    agent.hook("SessionEnd", reason="clear")
    second, third = Agent(shop, "two"), Agent(shop, "three")
    assert "last on refunds" in second.start("clear")
    assert "last on" not in Agent(shop, "elsewhere").start("clear")
    second.hook("SessionEnd", reason="clear")
    assert "last on refunds" in third.start("clear")
    shop.run("task", "note", "refunds", "--state", "seen", "--session", "elsewhere")
    assert shop.json("task", "list")[0]["holder"] is None
    third.shell("warmstart task note refunds --state on")
    assert "Your task is refunds" in third.start("compact")


def test_an_offer_lapses_when_the_window_starts_something_else(agent, shop):
    agent.shell("warmstart task start refunds")
    agent.hook("SessionEnd", reason="clear")
    second = Agent(shop, "two")
    second.start("clear")
    assert (
        "Name the task"
        in second.shell("warmstart task start x; warmstart task done; warmstart task done").output
    )
