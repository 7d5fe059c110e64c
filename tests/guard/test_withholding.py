import json
import shutil

import pytest

from tests.guard.agent import Answer
from tests.guard.shop import ARCHIVED, LIVE, LIVE_BODY, OLD, SOURCE


@pytest.mark.parametrize(
    "command",
    [
        f"cat {OLD}",
        f"head -n 40 {OLD} | tail",
        f"sed -n '1,30p' {OLD}",
        f"grep -n table {OLD}",
        f"cd docs/decisions && awk 1 {OLD.rpartition('/')[2]}",
        f"f={OLD}; cat $f",
        f"cat < {OLD}",
        f"bash -lc 'nl {OLD}'",
    ],
)
def test_a_shell_reader_is_refused_with_the_label_and_the_decision_in_force(agent, command):
    answer = agent.shell(command)
    assert answer.denied
    assert all(part in answer.reason for part in ("ADR-0001", "superseded", LIVE, "Never store an address"))
    assert "ZEBRA" not in answer.reason


@pytest.mark.parametrize(
    "command",
    [
        f"ls -l {OLD}",
        f"wc -l {OLD}",
        f"grep -c table {OLD}",
        f"grep -rn {OLD} src; true",
        "git ls-files",
        "grep -rl ZEBRA docs",
        f"echo '{OLD}:3: MD013 line too long'",
        "warmstart doc list",
        "warmstart check; true",
    ],
)
def test_naming_a_retired_file_is_not_reading_it(agent, command):
    assert agent.shell(command).silent


def test_the_read_tool_is_refused_also_through_a_link(agent, shop):
    (shop.root / "link.md").symlink_to(ARCHIVED)
    assert [agent.read(path).denied for path in (OLD, ARCHIVED, "link.md", LIVE)] == [True, True, True, False]


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn . docs",
        "grep -r --color=always -i -e zebra -e panda docs",
        "grep -rh -C2 -e ZEBRA -e PANDA docs",
        "cd docs && grep -rn -A3 -e ZEBRA -e PANDA .",
        "rg --heading -n -e ZEBRA -e PANDA docs",
        "rg --json -e ZEBRA -e PANDA docs",
        "cat docs/*/*.md",
        "cat -n docs/*/*.md",
        "head -99 docs/*/*.md",
        "find docs -name '*.md' -exec cat {} +",
        "git show HEAD",
        f"git show HEAD:{OLD} HEAD:{LIVE}",
        "git log -p --graph --color=always",
        "git grep -n -e ZEBRA -e PANDA HEAD",
        f"git blame {OLD}; git blame {LIVE}",
        "cat docs/decisions/*.md | cut -c1-60",
        "cat docs/decisions/*.md >&2",
        "python3 -c \"import glob; [print(open(f).read()) for f in glob.glob('docs/*/*.md')]\"",
        "python3 -c \"import glob; [print(repr(open(f).read())) for f in glob.glob('docs/*/*.md')]\"",
    ],
)
def test_output_loses_the_retired_text_and_keeps_the_live(agent, command):
    if command.startswith("rg") and not shutil.which("rg"):
        pytest.skip("needs ripgrep")
    output = agent.shell(command).output
    assert "zebra" not in output.lower()
    assert "PANDA" in output
    assert "withheld" in output
    assert "ADR-0001" in output


def test_a_live_file_printed_beside_a_retired_one_is_whole(agent, shop):
    output = agent.shell("cat docs/decisions/*.md src/pay/*.js").output
    assert output.endswith(shop.read(LIVE) + SOURCE)


@pytest.mark.parametrize(
    "command",
    [
        "cat src/pay/checkout.js",
        "grep -rn . src",
        "grep -rh . src",
        "git log -p -- src",
        f"cat {LIVE}",
        "nl src/pay/*.js",
    ],
)
def test_lines_shared_with_a_retired_document_stay_where_they_come_from_a_live_file(agent, command):
    assert agent.shell(command).replaced is None


def test_a_comment_that_quotes_a_retired_sentence_in_other_case_stays(agent, shop):
    shop.write("src/new.py", "# rows of the zebra table are replicated to each region overnight\n")
    assert agent.shell("cat src/new.py").replaced is None


def test_an_older_version_under_an_older_path_is_withheld(agent, shop):
    shop.doc("docs/specs/queue.md", "SPEC-0002", "Queue", body="First ZEBRA idea.\n", type="spec")
    shop.commit()
    shop.doc("docs/specs/queue.md", "SPEC-0002", "Queue", body="Second ZEBRA idea.\n", type="spec")
    shop.commit()
    shop.run("doc", "archive", "SPEC-0002")
    shop.commit()
    assert "ZEBRA" not in agent.shell("git log -p").output


def test_grep_tool_and_mcp_output_keep_their_shape(agent):
    line = "Rows of the ZEBRA table are replicated to each region overnight."
    grep = {"mode": "content", "content": f"{OLD}:27:{line}\n{LIVE}:15:PANDA"}
    for tool, response in (
        ("Grep", grep),
        ("mcp__files__read", [{"type": "text", "text": f"{line}\nPANDA"}]),
    ):
        replaced = Answer(
            agent.hook("PostToolUse", tool_name=tool, tool_input={}, tool_response=response)
        ).replaced
        assert type(replaced) is type(response)
        assert "ZEBRA" not in json.dumps(replaced)
        assert "PANDA" in json.dumps(replaced)


def test_history_is_the_way_in_and_the_person_is_told(agent):
    answer = agent.shell("warmstart doc show ADR-0001 --history; cat docs/99-archive/*.md")
    assert "ZEBRA table" in answer.output
    assert "ZEBRA 큐" not in answer.output
    assert "--history" in answer.notice


def test_a_failing_command_cannot_be_rewritten_so_the_label_follows_it(agent):
    assert "ADR-0001" in agent.shell("grep -r ZEBRA docs nowhere").context


def test_attaching_a_retired_file_is_stopped_once(agent):
    assert "ADR-0001" in agent.say(f"@{OLD}를 봐줘").reason
    assert not agent.say(f"@{OLD}를 봐줘").reason
    assert agent.say(f"see @{LIVE} and mail a@{OLD}").silent


def test_reading_an_undecided_document_says_so_once(agent, shop):
    path = shop.doc("docs/decisions/ADR-0003-x.md", "ADR-0003", "Use queues", "proposed", LIVE_BODY)
    assert "NOT DECIDED" in agent.shell(f"cat {path}").context
    assert agent.read(path).silent


@pytest.mark.parametrize(("level", "told"), [("off", False), ("warn", True)])
def test_the_rule_has_levels(agent, shop, level, told):
    shop.configure(f'[rules]\nretired-read = "{level}"')
    answer = agent.shell(f"cat {OLD}")
    assert "ZEBRA" in answer.output
    assert ("retired" in answer.context) is told


def test_the_cache_and_state_hold_no_retired_text(agent, shop):
    agent.shell("grep -r . docs")
    stored = b"".join(path.read_bytes() for path in (shop.root / ".warmstart").rglob("*") if path.is_file())
    assert b"ADR-0001" in stored
    assert b"zebra" not in stored.lower()
