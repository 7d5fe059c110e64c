"""The four kinds of drift, in `check`, `why` and `doc show`, and in the functions that hooks call."""

import sys

import pytest

from warmstart.base.repo import Repo
from warmstart.docs import citations, drift
from warmstart.docs.catalog import Catalog


def codes(project, *arguments):
    return [(row["code"], row["path"], row["doc"]) for row in project.json("check", *arguments)]


def catalog(project):
    return Catalog(Repo(str(project.root)))


@pytest.fixture
def reversal(project):
    old = {"superseded_by": "ADR-0002", "watch": "[save_address, 주소 테이블]", "governs": "[src/address]"}
    project.doc("docs/decisions/a.md", "ADR-0001", "Store", "superseded", "Use save_address.\n", **old)
    project.doc("docs/decisions/b.md", "ADR-0002", "Client", summary="Addresses stay on the client")
    project.write("src/legacy.py", "def run(x):\n    save_address(x)\n")
    project.write("notes.md", "We use save_address for\n[this](docs/decisions/a.md) flow.\n")
    project.commit()
    return project


def test_a_revival_names_the_label_and_the_decision_in_force(reversal):
    reversal.write("src/new.ts", "a()\nsaveAddress(x)\nsaveAddress(y)\n")
    (row,) = reversal.json("check")
    assert (row["code"], row["severity"], row["line"], row["doc"]) == ("revival", "warning", 2, "ADR-0001")
    assert "superseded" in row["message"]
    assert "Addresses stay on the client" in row["message"]
    reversal.commit()
    assert codes(reversal) == []
    assert codes(reversal, "--base", "HEAD~1") == [("revival", "src/new.ts", "ADR-0001")]


def test_old_moved_rewrapped_and_forbidding_lines_stay_quiet(reversal):
    reversal.git("mv", "src/legacy.py", "src/moved.py")
    reversal.write("src/guard.py", "# Never call save_address: it was removed.\n")
    reversal.write("notes.md", "We use save_address for [this](docs/decisions/a.md)\nflow.\n")
    reversal.write("image.png", b"save_address\xff")
    reversal.run("doc", "archive", "ADR-1")
    reversal.run("doc", "new", "nongoal", "No cache", "--status", "current", "--watch", "save_address")
    assert codes(reversal) == []


def test_a_current_non_goal_guards_its_terms_and_a_draft_does_not(project):
    project.run("doc", "new", "nongoal", "No carts", "--watch", "장바구니", "--body", "장바구니를 만든다면")
    project.write("plan.md", "장바구니를 추가한다.\n")
    assert codes(project) == []
    project.run("doc", "accept", "NG-1")
    assert codes(project) == [("revival", "plan.md", "NG-0001")]


def test_hooks_get_the_same_answers_with_exceptions_applied(reversal):
    text = "save_address(1)\nsave_address(2)\n"
    assert [
        each.line for each in drift.Watch(catalog(reversal)).revivals("a.py", text, "save_address(1)\n")
    ] == [2]
    assert drift.Watch(catalog(reversal)).revivals("a.py", text, added=set()) == []
    reversal.run("allow", "src", "--rule", "revival", "--reason", "migration")
    assert drift.Watch(catalog(reversal)).revivals("src/a.py", text) == []
    assert drift.Watch(catalog(reversal)).revivals("src2/a.py", text)
    marked = citations.retired_lines(catalog(reversal), "ADR-0002\nper adr-1\n주소 테이블에 저장\n")
    assert [line for line, label in marked if "ADR-0001" in label] == [2, 3]


def test_a_successor_governs_what_the_retired_decision_did(reversal):
    line = "ADR-0002 Addresses stay on the client"
    assert drift.governing(catalog(reversal), "src/address/a.py") == [("ADR-0002", line)]
    assert drift.governing(catalog(reversal), "src/address_book.py") == []


def test_editing_what_an_open_matter_governs_warns_until_it_is_decided(project):
    project.run("doc", "new", "question", "Who pays?", "--governs", "src/{fee,tax}/*.py")
    project.run("doc", "new", "research", "Notes", "--governs", "**")
    project.write("src/fee/a.py", "")
    project.write("src/other/a.py", "")
    assert codes(project) == [("undecided", "src/fee/a.py", "Q-0001")]
    assert [each.doc for each in drift.undecided(catalog(project), "src/tax/b.py")] == ["Q-0001"]
    project.run("doc", "new", "adr", "The shop pays", "--supersedes", "Q-1")
    assert codes(project) == []


def test_a_spec_says_whether_tests_stand_behind_it_and_when_its_code_has_changed(project):
    project.write("src/a.py", "x = 1\n")
    project.write("tests/test_a.py", "def test_a(): ...\n")
    project.run("doc", "new", "spec", "A", "--status", "current", "--governs", "src")
    assert "No tests stand behind" in project.run("doc", "show", "SPEC-1").stdout
    project.run("doc", "confirm", "SPEC-1", "--verified-by", "tests/gone.py", status=1)
    project.run("doc", "confirm", "SPEC-1", "--verified-by", "tests/test_a.py::test_a")
    project.commit()
    assert project.json("doc", "show", "SPEC-1")["notes"] == [
        "Tests stand behind SPEC-0001: tests/test_a.py::test_a"
    ]
    project.write("src/a.py", "x = 2\n")
    project.commit()
    assert project.json("why", "src/a.py")["decisions"][0]["changed_files"] == ["src/a.py"]
    assert codes(project) == []
    project.run("doc", "confirm", "SPEC-1")
    assert not project.json("doc", "show", "SPEC-1")["code_changed"]


def test_a_handwritten_document_counts_as_confirmed_by_its_last_commit(project):
    project.doc("docs/specs/a.md", "SPEC-0001", "A", type="spec", governs="src/*.py")
    project.write("src/a.py", "")
    project.commit()
    project.write("other.py", "")
    assert not project.json("doc", "show", "SPEC-1")["code_changed"]
    project.write("src/b.py", "")
    project.commit()
    assert "src/b.py" in project.run("doc", "show", "SPEC-1").stdout


def test_a_changed_premise_is_seen_on_the_same_day_and_one_command_confirms(project):
    project.write("limits.json", "{}")
    fact = project.json("doc", "new", "fact", "Limit", "--status", "current", "--body", "It is 100.")["path"]
    premises = ("--depends-on", "FACT-1", "--depends-on", "limits.json")
    project.run("doc", "new", "spec", "A", "--status", "current", "--review-by", "2020-01-01", *premises)
    project.run("doc", "confirm", "FACT-1")
    assert [code for code, *_ in codes(project)] == ["review-due"]
    project.write(fact, project.read(fact).replace("is 100", "is 50"))
    project.write("limits.json", "[]")
    assert sorted(code for code, *_ in codes(project)) == ["premise-changed", "premise-changed", "review-due"]
    project.run("doc", "confirm", "SPEC-1")
    assert codes(project) == []


def test_why_gathers_decisions_open_questions_labels_and_issues(reversal):
    reversal.run("doc", "new", "question", "Encrypt?", "--governs", "src/address/*.py")
    reversal.run("issue", "new", "Fix the form", "--body", "Start in src/address/form.py.")
    for path, cwd in (("address/form.py", "src"), ("src/address", ".")):
        answer = reversal.json("why", path, cwd=cwd)
        ids = [[row["id"] for row in answer[kind]] for kind in ("decisions", "undecided", "retired")]
        assert ids == [["ADR-0002"], ["Q-0001"], ["ADR-0001"]]
        assert [issue["title"] for issue in answer["issues"]] == ["Fix the form"]
    assert reversal.run("why", "lib/x.py").stdout.startswith("Nothing bears")


def test_with_no_terms_or_governed_paths_a_hook_loads_no_matcher(project):
    project.doc("docs/decisions/a.md", "ADR-0001", "A")
    script = (
        "import sys; from warmstart.base.repo import Repo; from warmstart.docs import drift, catalog\n"
        "c = catalog.Catalog(Repo.open())\n"
        "drift.Watch(c).revivals('a.py', 'x'), drift.undecided(c, 'a.py'), drift.governing(c, 'a.py')\n"
        "print(*sys.modules)"
    )
    loaded = set(project.call(sys.executable, "-c", script).stdout.split())
    assert not loaded & {"warmstart.docs.terms", "warmstart.base.globs", "subprocess"}
