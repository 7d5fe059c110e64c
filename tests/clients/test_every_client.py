"""The same promises on all five clients. The feature table in docs/hosts.md comes from here."""

import itertools
import sys
from pathlib import Path

import pytest

from tests.clients import shop
from tests.clients.rig.kinds import CLIENTS
from tests.clients.rig.sandbox import open_sandbox
from tests.clients.rig.script import Step

pytestmark = pytest.mark.clients

# Teammates use different agents, so every host's wiring is there at once.
HOSTS = [*CLIENTS, "cursor"]
SUBTASK = "Summarise the design of checkout."


def build(sandbox):
    sandbox.add_program("gh", "echo https://github.example/shop/issues/7")
    shop.build(sandbox, *HOSTS)


class Scenario:
    """One session that meets every guard."""

    def __init__(self, client):
        sandbox = client.sandbox
        self.client = client.name
        sandbox.write("reword.sh", f"sed -i 's/region code/postcode/' {shop.NEW}\n")
        build(sandbox)
        sandbox.run("sh", "-c", shop.START_TASK)
        archive = sandbox.read(shop.ARCHIVED)
        self.steps = {
            "archive edit": client.edit(shop.ARCHIVED, "title: Launch plan", "title: Second launch"),
            "shell edit": client.shell(f"sed -i s/two/three/ {shop.ARCHIVED}"),
            "read": client.read(shop.OLD),
            "search": client.grep("delivery address", "docs"),
            "shell search": client.shell("git grep -h 'delivery address'"),
            "failing search": client.shell("git grep -h 'delivery address'; false"),
            "script": client.shell("sh reword.sh"),
            "bad document": client.write("docs/specs/gift-cards.md", shop.BAD_DOCUMENT),
            "governed file": client.write("src/checkout/tax.py", "RATE = 10\n"),
            "revival": client.write("src/profile.py", "def save_address(user):\n    return user\n"),
            "thin issue": client.shell("gh issue create --title 'Redesign the refund flow' --body 'Later.'"),
        }
        self.seen = client.run(*self.steps.values(), prompt=f"Carry on with {shop.TASK}.")
        self.archive_intact = sandbox.read(shop.ARCHIVED) == archive
        self.router_line = max(sandbox.read("AGENTS.md").splitlines(), key=len)

    def after(self, name):
        return self.seen.after(self.steps[name])


@pytest.fixture(scope="module", params=CLIENTS)
def scenario(request):
    with open_sandbox() as sandbox:
        return Scenario(CLIENTS[request.param](sandbox))


def test_the_brief_and_the_router_arrive_once(scenario):
    for told in (scenario.seen.first, scenario.seen.last):
        assert told.count(shop.FACT) == 1
        assert told.count(scenario.router_line) == 1
    assert shop.NEXT_STEP in scenario.seen.first


def test_a_prompt_that_names_a_task_draws_its_resume_command(scenario):
    assert f"task resume '{shop.TASK}'" in scenario.seen.first


def test_an_edit_of_the_archive_is_refused(scenario):
    assert scenario.archive_intact
    assert "warmstart " in scenario.after("archive edit")
    assert "warmstart " in scenario.after("shell edit")


def test_a_read_of_a_retired_document_gives_its_label(scenario):
    assert shop.OLD_LABEL in scenario.after("read")
    assert shop.SECRET not in scenario.after("read")


@pytest.mark.parametrize("name", ["search", "shell search"])
def test_a_search_keeps_the_live_lines_and_loses_the_retired_ones(scenario, name):
    assert shop.SECRET not in scenario.after(name)
    assert shop.OLD_LABEL in scenario.after(name)
    assert shop.NEW_LINE in scenario.after(name)


def test_a_failing_command_is_closed_wherever_its_output_can_be_replaced(scenario):
    assert shop.OLD_LABEL in scenario.after("failing search")
    assert (shop.SECRET in scenario.after("failing search")) == (scenario.client == "claude")


def test_a_frozen_file_that_a_script_changed_is_reported(scenario):
    assert f"{shop.NEW}: error" in scenario.after("script")


def test_a_lint_finding_arrives_once(scenario):
    findings = [line for line in scenario.after("bad document").splitlines() if "curent" in line]
    assert sum("current" in line for line in findings) == 1


def test_a_governed_file_brings_its_decision(scenario):
    assert shop.NEW_TITLE in scenario.after("governed file")


def test_a_revival_draws_a_warning(scenario):
    assert shop.OLD_LABEL in scenario.after("revival")


def test_a_thin_issue_is_created_and_draws_advice(scenario):
    assert "shop/issues/7" in scenario.after("thin issue")
    assert "Done when" in scenario.after("thin issue")


def test_an_mcp_tool_draws_issue_advice_and_loses_retired_text(client):
    build(client.sandbox)
    client.add_server("tracker", [sys.executable, str(Path(__file__).with_name("stand_in_server.py"))])
    thin = {"owner": "shop", "repo": "web", "title": "Redesign the refund flow", "body": "Later."}
    create = client.mcp("tracker", "create_issue", thin)
    fetch = client.mcp("tracker", "fetch", {"path": client.absolute(shop.OLD)})

    seen = client.run(create, fetch)

    assert "Created issue 7" in seen.after(create)
    assert "Done when" in seen.after(create)
    assert shop.OLD_LABEL in seen.after(fetch)
    assert shop.SECRET not in seen.everything


def test_a_session_started_in_a_subfolder_is_briefed_once_and_guarded(client):
    if client.name == "gemini":
        pytest.skip("Gemini CLI loads hooks only from the folder that it is started in")
    build(client.sandbox)
    read = client.shell(f"cat ../../{shop.OLD}")

    seen = client.run(read, cwd="src/checkout")

    assert seen.first.count(shop.FACT) == 1
    assert shop.OLD_LABEL in seen.after(read)
    assert shop.SECRET not in seen.everything


def test_a_subagent_is_briefed_and_guarded(client):
    build(client.sandbox)
    read = client.read(shop.OLD)
    wait = "for n in $(seq 200); do test -e looked && break; sleep 0.1; done"
    helper = client.subagent(SUBTASK, read, client.shell("touch looked"))

    seen = client.run(helper, client.shell(wait))

    assert seen.thread("subagent")[0].text.count(shop.FACT) == 1
    assert shop.OLD_LABEL in seen.after(read)
    assert shop.SECRET not in seen.everything


def test_the_brief_comes_back_once_after_compaction(client):
    build(client.sandbox)
    flags = []
    if client.name == "gemini":  # it compresses earlier turns only, and only if that saves room
        client.run(Step(text=" ".join(map(str, range(5000)))))
        flags = ["--resume", "latest"]
    # The first brief cannot know this task, and the command prints nothing of it.
    fill = client.shell(f"{shop.START_TASK} > /dev/null")
    fill.tokens = client.full_context

    seen = client.run(fill, *(client.shell(f"echo {n}") for n in range(4)), flags=flags)

    assert seen.thread("summary")
    assert seen.last.count(shop.BACKGROUND) == 1
    assert shop.FACT in seen.last


def test_an_attended_session_is_reminded_of_its_handoff(client):
    build(client.sandbox)
    finish = Step(text="Finished.")

    seen = client.attend(
        client.shell(shop.START_TASK), client.write("src/tax.py", "RATE = 10\n"), finish, Step()
    )

    assert f"task note '{shop.TASK}'" in seen.after(finish)


def test_an_unattended_run_is_not_reminded(client):
    build(client.sandbox)

    seen = client.run(client.shell(shop.START_TASK), client.write("src/tax.py", "RATE = 10\n"))

    assert len(seen.thread("main")) == 3


def test_without_warmstart_on_path_nothing_blocks_or_loops(client):
    build(client.sandbox)
    (client.sandbox.bin / "warmstart").unlink()
    shell = client.shell("expr 4200 + 42")

    seen = client.run(client.write("src/tax.py", "RATE = 10\n"), shell)

    assert shop.FACT not in seen.everything
    assert client.sandbox.read("src/tax.py") == "RATE = 10\n"
    assert "4242" in seen.after(shell)
    assert len(seen.thread("main")) == 3


def test_a_task_is_handed_from_each_client_to_the_next(sandbox):
    build(sandbox)
    first, *_ = clients = [kind(sandbox) for kind in CLIENTS.values()]

    def hand_over(client):
        words = f"--decision 'Settled in {client.name}' --next 'Left by {client.name}'"
        return client.shell(f"warmstart task note '{shop.TASK}' {words}")

    first.run(first.shell(shop.START_TASK), hand_over(first))
    for previous, client in itertools.pairwise([*clients, first]):
        resume = client.shell(f"warmstart task resume '{shop.TASK}'")

        seen = client.run(resume, hand_over(client))

        assert f"Left by {previous.name}" in seen.first
        assert f"Settled in {previous.name}" in seen.after(resume)
        assert "--take" not in seen.after(resume), "the claim ends with the session that held it"
