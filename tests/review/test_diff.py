"""`review diff`."""

import json
import random
import sys

import pytest

from warmstart.review.names import holds_secrets

BODY = "Every shipping address is kept in a table on the server, for the pelican report."
CLEAN = {"findings": [], "criteria": []}
OLD = "docs/decisions/ADR-0001-store.md"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def shop(project, reviewer):
    project.doc(OLD, "ADR-0001", "Store addresses", "superseded", BODY + "\n", superseded_by="ADR-0002")
    project.doc("docs/decisions/ADR-0002-client.md", "ADR-0002", "Addresses stay on the client")
    project.doc("docs/questions/Q-0001.md", "Q-0001", "Who pays the fee?", "open", "Buyer?", type="question")
    project.write("src/ship.py", "".join(f"step_{number}()\n" for number in range(1, 31)))
    project.commit()
    project.write("src/ship.py", project.read("src/ship.py").replace("step_20()", "db.keep(destination)"))
    reviewer.answers(CLEAN)
    return project


def finds(reviewer, record="ADR-0001", text="db.keep", extra="{}"):
    finding = f"{{'record': {record!r}, 'lines': [line({text!r})], **{extra}}}"
    reviewer.does(f"print(json.dumps({{'findings': [{finding}], 'criteria': [], **{extra}}}))")


def test_a_revival_comes_back_as_a_label_and_a_line_whatever_else_the_reviewer_says(shop, reviewer):
    finds(reviewer, extra="{'why': prompt}")
    done = shop.run("review", "diff", status=1)
    assert BODY in reviewer.prompt and "Buyer?" in reviewer.prompt
    assert "In force instead: ADR-0002" in reviewer.prompt and "step_10()" not in reviewer.prompt
    assert 'retired ADR-0001 "Store addresses"' in done.stdout and "not the estimate" in done.stdout
    assert "src/ship.py:20: db.keep(destination)" in done.stdout
    result = shop.json("review", "diff", status=1)
    assert (result["verdict"], result["findings"][0]["code"]) == ("findings", "revival")
    assert "pelican" not in done.stdout + done.stderr + json.dumps(result)


def test_an_open_question_is_told_apart_and_no_finding_is_a_pass(shop, reviewer):
    assert shop.json("review", "diff")["verdict"] == "clean"
    finds(reviewer, "Q-0001")
    assert shop.json("review", "diff", status=1)["findings"][0]["code"] == "undecided"


@pytest.mark.parametrize(
    "code",
    [
        "print(prompt)",
        "print(prompt); sys.exit(prompt)",
        "print(json.dumps({'findings': [prompt], 'criteria': []}))",
        *(
            f"print(json.dumps({{'findings': [{{'record': {record}, 'lines': {lines}}}], 'criteria': []}}))"
            for record, lines in [
                ("prompt", "[1]"),
                ("'ADR-0002'", "[1]"),
                *(("'ADR-0001'", lines) for lines in ("[prompt]", "[0]", "[-1]", "[2]", "[]")),
            ]
        ),
    ],
)
def test_a_bad_answer_is_an_error_that_repeats_none_of_it(shop, reviewer, code):
    reviewer.does(code)
    done = shop.run("review", "diff", status=1)
    assert done.stdout == "" and "The reviewer" in done.stderr
    assert "pelican" not in done.stderr and "db.keep" not in done.stderr


def test_a_signed_out_reviewer_still_gets_to_say_so(shop, reviewer):
    reviewer.does("sys.exit('Please log in')")
    assert "Please log in" in shop.run("review", "diff", status=1).stderr


@pytest.mark.parametrize("how", ["edit", "archive", "move out", "delete", "break"])
def test_no_line_of_a_retired_file_is_part_of_the_change(shop, how):
    shop.write(OLD, shop.read(OLD) + "One more pelican.\n")
    if how == "archive":
        shop.write("docs/99-archive/notes.py", "pelican = 1\n")
    elif how == "move out":
        shop.git("mv", OLD, "notes.md")
    elif how == "delete":
        shop.git("rm", "-qf", OLD)
    elif how == "break":
        shop.write(OLD, shop.read(OLD).replace("sources: []", "sources: ["))
    shop.git("add", "-A")
    prompt = shop.json("review", "diff", "--print-prompt")["prompt"]
    assert "db.keep" in prompt and "pelican" not in prompt.partition("<change-")[2]


def test_the_prompt_is_bannered_for_a_person_and_has_no_retired_body_for_an_agent(shop, reviewer):
    whole = shop.run("review", "diff", "--print-prompt").stdout
    agent = {"CLAUDE_CODE_SESSION_ID": "one"}
    withheld = shop.run("review", "diff", "--print-prompt", env=agent)
    assert "pelican" not in withheld.stdout and "Buyer?" in withheld.stdout and "--history" in withheld.stderr
    assert shop.run("review", "diff", "--print-prompt", "--history", env=agent).stdout == whole
    assert not reviewer.calls
    shop.run("review", "diff", env=agent)
    assert whole.startswith("HISTORY") and whole.endswith(reviewer.prompt + "\n") and BODY in whole


def test_untracked_files_are_named_and_sent_only_when_asked_for(shop, reviewer):
    shop.write("src/새 파일.py", "first()\nfresh()")
    assert "src/새 파일.py" in shop.run("review", "diff").stdout and "fresh()" not in reviewer.prompt
    finds(reviewer, text="fresh")
    assert "src/새 파일.py:2: fresh()" in shop.run("review", "diff", "--untracked", status=1).stdout
    shop.git("commit", "-qam", "Ship")
    assert shop.json("review", "diff", status=1)["verdict"] == "incomplete"


def test_secrets_are_never_sent_and_what_was_left_out_is_named(shop, reviewer):
    key = [
        "-----BEGIN " + "PRIVATE KEY-----",
        *(f"{'MIIE' * 9}{n}" for n in range(20)),
        "-----END PRIVATE KEY-----",
    ]
    shop.write("src/signing.py", "\n".join([*key, "end()", ""]))
    shop.write(".env", "".join(f"NAME_{n}=plainword\n" for n in range(9)))
    shop.write("deploy/site.pem", "plainword\n")
    shop.write("src/api.py", f"old = '{TOKEN}'\n")
    shop.write(OLD, shop.read(OLD) + TOKEN)
    shop.git("add", "--", ".env", "deploy", "src/signing.py", "src/api.py", OLD)
    shop.git("commit", "-qm", "Keys")
    shop.write(
        "src/signing.py", shop.read("src/signing.py").replace("MIIE10", "MIIEXX").replace("end", "fin")
    )
    shop.write("src/api.py", f"new = '{TOKEN}b'\n")
    shop.git("mv", ".env", "settings.txt")
    shop.write("deploy/site.pem", "plainword 2\n")
    shop.write("config/secrets.yaml", "db: plainword\n")
    finds(reviewer, text="fin()")
    result = shop.json("review", "diff", "--untracked", status=1)
    assert not any(word in reviewer.prompt for word in ("plainword", "MIIE", TOKEN))
    assert result["left_out"]["secret"] == [".env", "config/secrets.yaml", "deploy/site.pem", "settings.txt"]
    assert result["secrets_removed"] >= 3 and result["findings"][0]["lines"][0]["line"] == 23


def test_code_about_secrets_is_not_taken_for_a_secret_file():
    secret = [".env.local", "a/prod.env", "ID_RSA", "secrets/db", "client_secret_1.json", ".aws/config"]
    code = [
        "secrets.py",
        "secrets/store.go",
        "environment.ts",
        "keys.py",
        "docs/passwords.md",
        "package.json",
    ]
    assert all(map(holds_secrets, secret)) and not any(map(holds_secrets, code))


@pytest.mark.skipif(sys.platform == "win32", reason="makes links and odd names")
def test_links_binaries_odd_names_and_gits_own_settings_do_not_confuse_it(shop, reviewer):
    (shop.root / "a-was-link").symlink_to("src")
    shop.write("b-mode.sh", "true\n")
    shop.git("add", "a-was-link", "b-mode.sh")
    shop.git("commit", "-qm", "More")
    (shop.root / "a-was-link").unlink()
    shop.write("a-was-link", "now_a_file()\n")
    (shop.root / "b-mode.sh").chmod(0o755)
    (shop.root / "notes.txt").symlink_to(OLD)
    shop.write("logo.png", b"\x89PNG\0\0\ndiff --git a b\n")
    shop.write('q "x"\t[a].py', "diff --git a/x b/x\r\n@@ -1 +1 @@\r\nodd()\r\n")
    shop.write(".gitattributes", "*.py -diff\n")
    shop.git("add", "-A")
    for setting in ("diff.noprefix", "diff.suppressBlankEmpty", "diff.relative"):
        shop.git("config", setting, "true")
    shop.git("config", "diff.external", "false")
    finds(reviewer, text="odd()")
    result = shop.json("review", "diff", cwd="src", status=1)
    assert result["findings"][0]["lines"] == [{"path": 'q "x"\t[a].py', "line": 3, "text": "odd()"}]
    assert result["left_out"] == {"not_text": ["logo.png", "notes.txt"]}
    assert "now_a_file" in reviewer.prompt and "db.keep" in reviewer.prompt


def test_every_cited_line_is_that_line_of_the_file(shop, reviewer):
    pick = random.Random(4)
    for number in range(12):
        shop.write(f"f{number}.py", "".join(f"keep_{number}_{row}\n\n" for row in range(20)))
    shop.commit()
    for number in range(12):
        rows = shop.read(f"f{number}.py").split("\n")
        for edit in range(3):
            start = pick.randrange(len(rows))
            rows[start : start + pick.randrange(4)] = [f"new_{number}_{edit}"]
        shop.write(f"f{number}.py", "\n".join(rows))
    for first in (1, 11, 21):
        reviewer.answers(CLEAN | {"findings": [{"record": "ADR-0001", "lines": [*range(first, first + 10)]}]})
        lines = shop.json("review", "diff", status=1)["findings"][0]["lines"]
        assert len(lines) == 10
        assert all(shop.read(each["path"]).split("\n")[each["line"] - 1] == each["text"] for each in lines)


def test_a_review_that_was_cut_counts_the_cuts_and_is_no_pass(shop, reviewer):
    for number in range(10, 40):
        shop.doc(f"docs/decisions/{number}.md", f"ADR-00{number}", "Old", "deprecated", "무관한 글 " * 100)
    shop.doc("docs/decisions/zz.md", "ADR-0099", "Old", "deprecated", "Keep the destination. " * 50)
    shop.git("add", "docs")
    shop.git("commit", "-qm", "Records")
    shop.write("fixture.csv", "1,2,3\n" * 5000)
    shop.write("dump.sql", "x" * 2_000_000)
    shop.git("add", "-A")
    reviewer.configure("max_bytes = 10000")
    result = shop.json("review", "diff", status=1)
    assert len(reviewer.prompt.encode()) <= 10_000 and "db.keep" in reviewer.prompt
    assert result["verdict"] == "incomplete" and result["left_out"]["cut"] == ["dump.sql", "fixture.csv"]
    assert result["records"] + len(result["records_cut"]) == 33 and "ID: ADR-0099" in reviewer.prompt
    assert "not a pass" in shop.run("review", "diff", "src", status=1).stdout
    reviewer.configure()
    assert shop.json("review", "diff", "src")["verdict"] == "clean"


def test_committed_work_needs_a_base_and_nothing_is_asked_about_nothing(shop, reviewer):
    shop.git("switch", "-qc", "work")
    shop.commit()
    assert shop.json("review", "diff")["verdict"] == "nothing" and not reviewer.calls
    assert shop.json("review", "diff", "--base", "main")["files"] == 1
    shop.run("review", "diff", "--base=--output=x", status=1)


def test_it_works_before_the_first_commit(bare):
    bare.configure()
    bare.write("a.py", "first()\n")
    bare.git("add", "-A")
    assert "+first()" in bare.run("review", "diff", "--print-prompt").stdout


def test_the_work_is_judged_against_each_line_of_done_when(shop, reviewer):
    done_when = "- [x] The destination is kept\n  for a day\n- [ ] A test covers it"
    key = shop.json("issue", "new", "Keep it", f"--done-when={done_when}")["id"]

    def judged(*statuses):
        criteria = [{"number": n, "status": each, "lines": [1]} for n, each in enumerate(statuses, 1)]
        reviewer.answers(CLEAN | {"criteria": criteria})
        return shop.run("review", "diff", "--issue", key, status=None)

    assert judged("met", "met").returncode == 0
    assert "1. The destination is kept for a day\n2. A test covers it" in reviewer.prompt
    unmet, unknown, skipped = judged("met", "unmet"), judged("met", "unknown"), judged("met")
    assert "NOT MET: A test covers it" in unmet.stdout and "Incomplete" in unknown.stdout
    assert "malformed" in skipped.stderr and unmet.returncode == unknown.returncode == skipped.returncode == 1
    bare_key = shop.json("issue", "new", "No criteria")["id"]
    assert "--done-when" in shop.run("review", "diff", "--issue", bare_key, status=1).stderr
