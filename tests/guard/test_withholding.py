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


@pytest.mark.parametrize("lines", [1995, 6500])
def test_retired_text_is_found_wherever_it_stands_in_a_long_output(agent, lines):
    filler = f"seq -f 'step %g of the build passed' {lines}"
    output = agent.shell(f"{filler}; cat {OLD[:-1]}*; {filler}").output
    assert "zebra" not in output.lower() and "withheld" in output
    assert output.count("of the build passed") == 2 * lines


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


INDEX = f"""\
- [1. Addresses](./{OLD.rpartition("/")[2]}) - superseded
* {OLD.rpartition("/")[2]} - Addresses live on the server
{OLD.rpartition("/")[2]}: Superseded
Supersedes [ADR-0001](https://example.com/{OLD}). We keep
"""


@pytest.mark.parametrize("command", ["cat README.md", "grep -n . README.md", "grep -rn . . --include=R*"])
def test_an_index_that_lists_or_links_to_a_retired_document_is_whole(agent, shop, command):
    shop.write("docs/decisions/README.md", INDEX)
    assert agent.shell(f"cd docs/decisions && {command}").replaced is None


@pytest.mark.parametrize(
    "command",
    ["grep -rh -i zebra docs", f"git show HEAD:{OLD} | tail -n 6 | head -n 3", "rg --json -i zebra docs"],
)
def test_code_and_short_lines_go_once_their_document_is_known(agent, command):
    if command.startswith("rg") and not shutil.which("rg"):
        pytest.skip("needs ripgrep")
    assert "zebra" not in agent.shell(command).output.lower()


def test_a_commit_subject_that_repeats_the_title_stays(agent, shop):
    shop.commit("Addresses live on the server")
    assert agent.shell(f"git log; ls {OLD}").replaced is None


@pytest.mark.parametrize("ascii_only", [True, False])
def test_one_line_of_json_loses_only_its_retired_documents(agent, ascii_only):
    texts = "[open(f).read() for f in sorted(glob.glob('docs/*/*.md'))]"
    script = f"import glob, json; print(json.dumps({texts}, ensure_ascii={ascii_only})); print('after')"
    output = agent.shell(f'python3 -c "{script}"').output
    assert "ZEBRA" not in output
    assert json.dumps(LIVE_BODY)[1:-1] in output
    assert output.endswith('"]\nafter\n')


def test_a_source_file_that_spells_a_retired_sentence_in_escapes_is_whole(agent, shop):
    shop.write(
        "src/ko.json", json.dumps({"note": "환불은 ZEBRA 큐에 넣어서 매일 밤 한꺼번에 처리한다."}) + "\n"
    )
    assert agent.shell("cat src/ko.json").replaced is None


def test_a_diff_is_refused_because_its_exit_status_would_let_the_text_through(agent):
    assert agent.shell(f"diff {OLD} {LIVE}").denied
    assert agent.shell(f"git diff --no-index {OLD} {LIVE}").denied
    assert not agent.shell(f"diff -q {OLD} {LIVE}").denied


@pytest.mark.parametrize("folder", [".claude/worktrees/fix", "../shop-fix"])
def test_another_worktrees_copy_is_withheld_too(agent, shop, folder):
    shop.git("worktree", "add", "-q", "-b", "fix", folder)
    output = agent.shell(f"grep -rn -i -e zebra -e panda {folder}/docs").output
    assert "zebra" not in output.lower()
    assert "PANDA" in output


def test_a_deleted_file_that_shares_a_common_name_with_an_archived_one_is_whole(agent, shop):
    shop.write("docs/99-archive/design.md", "# Design\n\nOld.\n")
    shop.write("src/design.md", "# Design\n\nPANDA\n")
    shop.commit()
    shop.git("rm", "-q", "src/design.md")
    assert "PANDA" in agent.shell("git diff HEAD").output


def test_retiring_leaves_no_summary_in_the_cache(agent, shop):
    agent.read("src/pay/checkout.js")
    agent.start()
    agent.shell("warmstart doc retire ADR-0002")
    agent.shell("true")
    assert "Never store" not in agent.shell("grep -r store .warmstart/cache; true").output


def test_history_over_mcp_is_shown_to_the_person(agent):
    call = {"tool_name": "mcp__warmstart__read", "tool_input": {"id": "ADR-0001", "history": True}}
    assert "--history" in Answer(agent.hook("PostToolUse", **call, tool_response="x")).notice


def test_a_long_path_that_a_retired_document_mentions_stays_in_listings(agent, shop):
    path = "src/main/java/com/example/shop/address/store/AddressStore.java"
    shop.write(path, "class AddressStore {}\n")
    shop.write(
        "docs/99-archive/store.md", f"# Store\n\nThe work is done in `{path}` and nowhere else.\n\n- {path}\n"
    )
    for command in ("git status --short -uall", "find src -type f", f"ls docs/99-archive/store.md {path}"):
        assert agent.shell(command).replaced is None


def test_a_comment_that_ends_in_a_retired_path_stays_in_history(agent, shop):
    shop.write("src/note.py", f"# see {OLD}: why not\n")
    shop.commit()
    assert agent.shell("git grep why HEAD -- src").replaced is None


def test_a_title_that_cat_joins_to_a_retired_last_line_stays(agent, shop):
    shop.write("docs/99-archive/z.md", "# Z\n\nThe ZEBRA queue is drained by hand every single night.")
    shop.write("notes.md", "# PANDA notes\n")
    output = agent.shell("cat docs/99-archive/z* notes.md").output
    assert "ZEBRA" not in output
    assert "# PANDA notes" in output


def test_a_title_that_a_retired_document_quotes_stays_in_our_own_lists(agent, shop):
    shop.write(
        "docs/99-archive/notes.md",
        "# Notes\n\n- ADR-0001: Addresses live on the server\n- ADR-0002: Addresses stay on the client\n",
    )
    assert agent.shell("warmstart doc list; warmstart brief; warmstart search addresses").replaced is None
    assert agent.shell("echo ADR-0002 Addresses stay on the client").replaced is None


def test_a_read_that_no_hook_refused_is_replaced_afterwards(agent, shop):
    path = shop.write("docs/99-archive/old.md", "---\nstatus: archived\n---\npolicy ZEBRA\n")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(shop.root / path)}}
    cat = {"tool_name": "Bash", "tool_input": {"command": f"cat {path}"}}
    for call, response in (
        (read, {"file": {"content": shop.read(path)}}),
        (cat, {"stdout": shop.read(path), "stderr": ""}),
    ):
        replaced = json.dumps(Answer(agent.hook("PostToolUse", **call, tool_response=response)).replaced)
        assert "withheld" in replaced
        assert "ZEBRA" not in replaced


def test_a_line_of_wide_space_is_no_change_to_a_frozen_record(agent):
    assert not agent.edit(LIVE, "The browser", "\u3000\n\xa0\nThe browser").denied
