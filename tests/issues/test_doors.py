import json
import shlex
import subprocess
import sys
from itertools import pairwise

import pytest

from tests.issues.conftest import READY
from warmstart.base.repo import Repo
from warmstart.guard import shell
from warmstart.issues import doors, lookups, rules
from warmstart.work.advice import advise

GITHUB = {"owner": "acme", "repo": "shop"}
ADF = {"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": "Body"}]}]}


@pytest.mark.parametrize(
    "command",
    [
        "gh issue create -t Title -b Body",
        "gh issue new --title=Title --body=Body --label -b",
        "/usr/bin/gh -R acme/shop issue create -tTitle -b=Body",
        "echo Body | gh issue create -t Title -F -",
        "gh issue create -t Title -F - < body.md",
        "cat body.md | gh issue create -t Title -F -",
        "cat > gone.md <<'EOF'\nBody\nEOF\ngh issue create -t Title -F ./gone.md && rm gone.md",
        "gh issue create -t Title --body-file body.md",
        'gh issue create -t Title --body="$(cat body.md)"',
        "gh api repos/acme/shop/issues -f title=Title -f body=Body",
        "gh api -X PATCH /repos/{owner}/{repo}/issues/12 -f title=Title -F body=@body.md",
        "gh issue create -t Title -b \"$(cat <<'EOF'\nBody\nEOF\n)\"",
        "gh issue edit 12 --remove-milestone -t Title -b Body",
    ],
)
def test_a_body_given_to_gh_is_found(command, tmp_path):
    (tmp_path / "body.md").write_text("Body\n")
    (draft,) = doors.from_commands(shell.parse(command, str(tmp_path)))
    assert (draft.title, draft.body.strip(), draft.key) == (
        "Title",
        "Body",
        "12" if "12" in command else "",
    )


@pytest.mark.parametrize(
    "command",
    [
        "gh issue list",
        "gh pr create -t issue -b Body",
        "gh issue comment 1 -b Body",
        "gh issue edit 1 --add-label bug",
        "gh issue create -t Title -b Body --web",
        "gh issue create -t Title -T bug.md",
        'gh issue create -t Title -b "$BODY"',
        'gh issue create -t Title --body="Why: $WHY, and $(make how)"',
        "gh api repos/acme/shop/issues",
        "gh api repos/acme/shop/issues/12/comments -f body=Body",
        "gh api repos/acme/shop/issues/12 -f state=closed -f body=Body",
        "gh issue create -t Title -F missing.md",
        "gh issue create -t Title -F -",
        "echo gh issue create -b Body",
    ],
)
def test_a_body_that_cannot_be_seen_is_no_draft(command, tmp_path):
    assert doors.from_commands(shell.parse(command, str(tmp_path))) == []


@pytest.mark.parametrize(
    ("name", "arguments", "door", "key"),
    [
        ("mcp__work__save_issue", {"team": "HMI", "title": "T", "description": "Body"}, "linear", ""),
        ("mcp__linear__update_issue", {"id": "HMI-1", "description": "Body"}, "linear", "HMI-1"),
        ("mcp__gh__issue_write", {**GITHUB, "method": "create", "title": "T", "body": "Body"}, "github", ""),
        ("mcp__gh__update_issue_body", {**GITHUB, "issue_number": 12, "body": "Body"}, "github", "12"),
        (
            "mcp__a__createJiraIssue",
            {"summary": "T", "description": "<p>Body</p>", "contentFormat": "html"},
            "jira",
            "",
        ),
        ("mcp__a__editJiraIssue", {"issueIdOrKey": "P-7", "fields": {"description": ADF}}, "jira", "P-7"),
        ("jira_update_issue", {"issue_key": "P-7", "fields": '{"description": "Body"}'}, "jira", "P-7"),
        ("jira_batch_create_issues", {"issues": '[{"summary": "T", "description": "Body"}]'}, "jira", ""),
        (
            "executeWrite",
            {"name": "createJiraIssue", "inputs": {"summary": "T", "description": "Body"}},
            "jira",
            "",
        ),
    ],
)
def test_a_description_given_to_a_tracker_tool_is_found(name, arguments, door, key):
    (draft,) = doors.from_tool(name, arguments)
    assert (draft.door, draft.key, draft.body.strip()) == (door, key, "Body")


def test_no_description_is_an_empty_issue_only_when_nothing_else_supplies_one():
    assert doors.from_tool("mcp__linear__save_issue", {"team": "HMI", "title": "T"})[0].body == ""
    for arguments in (
        {"title": "T", "template": "bug"},
        {"id": "HMI-1", "state": "Done"},
        {"id": "HMI-1", "state": "Done", "description": "Fixed by the idempotency key."},
        {"id": "HMI-1", "patch": []},
    ):
        assert doors.from_tool("mcp__linear__save_issue", arguments) == []
    assert doors.from_tool("mcp__sentry__update_issue", {"issueId": "1", "description": "x"}) == []
    assert doors.from_tool("jira_batch_create_issues", {"issues": "not json"}) == []


def test_a_thin_draft_draws_the_advice_of_issue_new_and_a_full_one_none(issues, project):
    own = issues.json("new", "Redesign refunds", "--dry-run")["score"]["advice"]
    full = issues.show(issues.ready("Refunds are paid twice"))["body"]
    thin, url = doors.Draft("gh", "Redesign refunds", ""), "https://github.com/acme/shop/issues/12"
    told = advise(Repo(str(project.root)), thin, url)
    assert all(line in told for line in own) and "gh issue edit 12 --body-file" in told
    assert advise(Repo(str(project.root)), doors.Draft("gh", "Refunds are paid twice", full)) == ""
    project.configure('[tracker]\nspec = "github:acme/shop"\n')
    assert "warmstart issue edit 12 --background" in advise(Repo(str(project.root)), thin, url)
    thin.where = "other/repo"
    assert "gh issue edit 12 -R other/repo" in advise(Repo(str(project.root)), thin, url)


def test_the_thin_count_follows_edits_and_counts_only_active_issues(issues, project):
    key = issues.new("Redesign refunds")
    issues.ready("Refunds are paid twice")
    assert lookups.thin_count(Repo(str(project.root))) == (1, True)
    issues.run("edit", key, "--state", "backlog")
    assert lookups.thin_count(Repo(str(project.root))) == (0, True)


@pytest.mark.parametrize("command", [["issue", "next"], ["weekly"], ["daily"]])
def test_the_brief_scores_a_handful_and_says_so_until_a_command_scores_the_rest(project, command):
    for number in range(45):
        project.write(f".warmstart/issues/i{number}.md", f"# Redesign part {number}\n")
    told = project.run("brief").stdout
    assert "At least 20 active" in told and "not scored yet" in told
    project.run(*command)
    told = project.run("brief").stdout
    assert "- 45 active" in told and "not scored yet" not in told


def test_a_single_write_scores_its_own_issue_and_no_other(project):
    for number in range(45):
        project.write(f".warmstart/issues/i{number}.md", f"# Redesign part {number}\n")
    project.run("issue", "new", "Redesign the rest")
    assert "At least 21 active" in project.run("brief").stdout


@pytest.mark.parametrize("folder", ["docs/decisions", "docs/99-archive"])
def test_scoring_a_retired_document_gives_its_label_and_nothing_of_its_body(issues, project, folder):
    body = "## Entry points\n\n`src/old_ledger.py`\n"
    retired = project.doc(f"{folder}/old.md", "ADR-0001", "Old ledger", "deprecated", body)
    for name, cwd in ((retired, "."), (f"../{retired}", "src")):
        for flags in ([], ["--json"]):
            done = issues.run("score", name, *flags, cwd=cwd, status=1)
            assert 'ADR-0001 "Old ledger"' in done.stderr and "old_ledger" not in done.stdout + done.stderr
    live = project.doc("docs/decisions/new.md", "ADR-0002", "New ledger", "current", body)
    assert "old_ledger" in issues.run("score", live).stdout


@pytest.mark.parametrize("command", [["new", "Ledger", "--body-file"], ["plan"]])
def test_no_issue_is_made_from_a_retired_document(issues, project, command):
    body = "## Ledger\n- What: keep totals in the ZEBRA table\n- Why: reports are slow\n"
    retired = project.doc("docs/decisions/old.md", "ADR-0001", "Old ledger", "deprecated", body)
    for flags in (["--dry-run", "--json"], []):
        done = issues.run(*command, retired, *flags, status=None)
        assert "ZEBRA" not in done.stdout + done.stderr
        assert done.returncode == 1 and 'ADR-0001 "Old ledger"' in done.stderr
    live = project.doc("docs/decisions/new.md", "ADR-0002", "New ledger", "current", body)
    assert "ZEBRA" in issues.run(*command, live, "--dry-run", "--json").stdout


def test_check_calls_an_issue_thin_only_while_its_file_is_changed(issues, project):
    def thin():
        return [each["doc"] for each in project.json("check") if each["code"] == "issue-thin"]

    first, second = issues.new("Redesign refunds"), issues.new("Redesign exports")
    assert sorted(thin()) == sorted([first, second])
    project.commit()
    assert thin() == []
    issues.run("edit", second, "--background", "Later.")
    assert thin() == [second]


def test_the_printed_repair_keeps_what_was_written_and_ends_in_a_ready_issue(issues, project):
    key = issues.new("Refunds are paid twice", "--background", "Ticket 81.", "--entry-points", "src/gone.py")
    texts = {**READY, "--commitment": "Fewer tickets"}
    for _ in range(2):
        if repair := issues.json("score", key)["repair"]:
            words = shlex.split(repair)
            project.run(*(texts[flag] if word == "…" else word for flag, word in pairwise(words)))
    assert issues.json("score", key)["ready"] and "Ticket 81." in issues.show(key)["body"]


def test_a_prompt_names_open_issues_only(project):
    for key, state in (("HMI-18", "open"), ("HMI-19", "closed"), ("ws-7k2m9xqd", "open")):
        project.write(f".warmstart/issues/{key}.md", f"---\nid: {key}\ntitle: T\nstate: {state}\n---\n")
    repo = Repo(str(project.root))
    assert [each.id for each in lookups.named_in(repo, "hmi-18을 진행해줘, ws-7k2도")] == [
        "HMI-18",
        "ws-7k2m9xqd",
    ]
    assert lookups.named_in(repo, "HMI-19, HMI-1, HMI-180, UTF-8 and 7k2") == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("`src/api/refund_flow.py:12`", True),
        ("src/api/refund\\_flow.py를 고친다", True),
        ("See refund_flow.py.", True),
        ("Everything in src/api/", True),
        ("src/api/refund_flow.pyc", False),
        ("lib/api/refund_flow.py", False),
        ("src/api/other.py and src/", False),
    ],
)
def test_an_issue_bears_on_the_paths_that_it_names(project, text, named):
    project.write(".warmstart/issues/a.md", f"# T\n{text}\n")
    assert bool(lookups.naming_path(Repo(str(project.root)), "src/api/refund_flow.py")) == named


def test_each_fault_in_an_issue_file_is_a_finding(issues, project):
    issues.ready("Refunds are paid twice")
    assert rules.check_all(Repo(str(project.root)), ()) == []
    faults = {
        "a": ("id: a\nlabels: [x", "issue-unreadable"),
        "b": ("id: b\nstate: backlog\npriority: soon", "issue-value"),
        "c": ("id: c\nstate: backlog\nparent: nowhere", "issue-link"),
        "d": ("id: d\nstate: backlog\nblocked_by: [e, a]", "issue-link"),
        "e": ("id: e\nstate: backlog\nblocked_by: d", "issue-link"),
        "f": ("id: f\nstate: backlog\nblocked_by: d", None),
        "g": ("id: twin\nstate: closed", "issue-duplicate-id"),
        "h": ("id: twin\nstate: closed", None),
        "i": ("id: i\ntitle: Redesign refunds", "issue-thin"),
        "j": ("id: j\ntitle: ghp_" + "a1B2" * 9, "issue-secret"),
    }
    for name, (fields, _) in faults.items():
        project.write(f".warmstart/issues/{name}.md", f"---\n{fields}\n---\n")
    repo = Repo(str(project.root))
    found = rules.check_all(repo, repo.scan(".warmstart/issues"))
    assert sorted((each.path[-4], each.code) for each in found) == [
        (k, v[1]) for k, v in faults.items() if v[1]
    ]
    assert "ghp_" not in json.dumps([each.as_json() for each in found])
    assert (
        "warmstart issue edit i --background" in rules.check_file(repo, ".warmstart/issues/i.md")[0].message
    )


def test_what_hooks_and_lists_load_imports_nothing_costly():
    modules = "issues.lookups issues.rules issues.doors issues.estimates issues.trackers.local_file cli.issue"
    code = (
        "".join(f"import warmstart.{name};" for name in modules.split()) + "import sys; print(*sys.modules)"
    )
    source = doors.__file__.rsplit("warmstart", 1)[0]
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=source, capture_output=True, text=True, check=True
    )
    assert not {"typing", "dataclasses", "pathlib", "subprocess", "hashlib"} & set(done.stdout.split())
