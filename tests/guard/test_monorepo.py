"""Two packages, each with an adopted folder that starts at 0001."""

import pytest

from tests.guard.agent import Agent

RETIRED, LIVE = "svc/a/docs/adr/0001-use-redis.md", "svc/b/docs/adr/0001-use-redis.md"


def record(title, status, decision):
    return f"# {title}\n\nDate: 2024-01-01\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


@pytest.fixture
def packages(bare):
    bare.write(RETIRED, record("1. Use Redis", "Superseded by [2](0002-use-sql.md)", "Redis holds ZEBRA."))
    bare.write("svc/a/docs/adr/0002-use-sql.md", record("2. Use SQL", "Accepted", "Unlike ADR-0001, SQL."))
    bare.write("svc/a/docs/adr/0003-logs.md", record("3. Logs", "Accepted", "See ADR-0001."))
    bare.write(LIVE, record("1. Use Redis", "Accepted", "Redis holds PANDA."))
    bare.run("init", "--host", "claude", "--language", "en")
    bare.commit()
    return bare


@pytest.mark.parametrize("command", ["git -C svc/b grep -n Redis", "(cd svc/b; git grep -n Redis)"])
def test_a_live_record_with_a_retired_namesake_is_whole(packages, command):
    agent = Agent(packages)
    assert agent.shell(command).replaced is None
    assert "ZEBRA" not in agent.shell(command.replace("svc/b", "svc/a")).output


def test_the_brief_tells_the_two_apart(packages):
    brief = Agent(packages).start()
    assert "ADR-0001 [svc/b/docs/adr] Use Redis" in brief
    assert 'ADR-0001 [svc/a/docs/adr] "Use Redis"' in brief
    assert "ADR-0002 Use SQL" in brief


def test_commands_mean_the_folder_of_the_package_that_they_run_in(packages):
    assert packages.json("doc", "show", "ADR-1", cwd="svc/b")["path"] == LIVE
    assert "Give the path" in packages.run("doc", "show", "ADR-1", cwd="svc", status=1).stderr
    assert packages.json("doc", "new", "adr", "Queue", cwd="svc/b")["path"].startswith("svc/b/")
    assert packages.json("doc", "new", "adr", "Cache")["path"].startswith("svc/a/")


def test_a_printed_command_names_a_shared_id_by_its_path(packages):
    assert (
        "doc accept svc/b/docs/adr/0002-queue.md"
        in packages.run("doc", "new", "adr", "Queue", cwd="svc/b").stdout
    )
    assert f"doc show {RETIRED} --history" in packages.run("doc", "show", RETIRED).stdout


def test_a_record_cites_the_namesake_beside_it(packages):
    assert packages.json("doc", "retire", LIVE)["cited_by"] == []
    cited = packages.json("doc", "watch", RETIRED, "ZEBRA")["cited_by"]
    assert [each["path"] for each in cited] == ["svc/a/docs/adr/0003-logs.md"]


def test_a_handoff_that_may_mean_the_live_namesake_is_not_marked(packages):
    packages.run("task", "start", "x", "--background", "Follow ADR-0001", "--next", f"Read {RETIRED}")
    assert packages.run("task", "resume", "x").stdout.count("<< RETIRED") == 1


def test_a_listing_keeps_the_successor_that_follows_a_retired_name(packages):
    packages.configure('[[adopted]]\nfolder = "svc/a/docs/adr"\n')
    assert Agent(packages).shell("ls svc/a/docs/adr").silent
