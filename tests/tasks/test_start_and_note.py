import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tasks.common import HANDOFF, INDEX, board, codes, states, write_task
from warmstart.base.errors import UserError
from warmstart.base.outline import refuse_conflict
from warmstart.tasks import editing, handoff
from warmstart.tasks.actions import Note
from warmstart.tasks.mentions import named_in

TOKEN = "ghp_" + "a1B2" * 9


def test_start_writes_a_handoff_and_one_index_line(project):
    task = project.json("task", "start", "Partial refunds", "--background", "Why.", "--next", "Test it.")
    assert (task["name"], task["state"], task["handoff"]) == (
        "Partial refunds",
        "started",
        "handoffs/HANDOFF-partial-refunds.md",
    )
    text = project.read(task["handoff"])
    assert "branch: main\n" in text and project.git("rev-parse", "--short=12", "HEAD") in text
    assert text.endswith("## Background\n\nWhy.\n\n## Decisions\n\n## Next\n\nTest it.\n")
    assert project.read(INDEX).splitlines()[1:] == [
        "## Active tasks",
        f"- Partial refunds: started -> {task['handoff']}",
    ]
    assert codes(project) == []


def test_a_korean_repository_gets_korean_files(project):
    project.configure('language = "ko"\n')
    project.run("task", "start", "부분 환불", "--state", "승인 대기", "--next", "테스트 작성")
    assert "## 진행 중 작업\n- 부분 환불: 승인 대기 -> handoffs/HANDOFF-부분-환불.md\n" in project.read(INDEX)
    assert "## 다음 할 일\n\n테스트 작성\n" in project.read("handoffs/HANDOFF-부분-환불.md")
    project.run("task", "done", unicodedata.normalize("NFD", "부분 환불"))
    assert states(project) == {"부분 환불": "완료"}


def test_awkward_names_get_distinct_safe_files_and_a_clean_gate(project):
    names = [
        "???",
        "../x",
        "CON",
        "가" * 90,
        "C++ port",
        "C# port",
        "fix: a -> b.md",
        "[x](y.md)",
        "007",
        "next",
    ]
    paths = {
        project.json("task", "start", name, "--next", "Go.", "--state", "a: b -> c.md")["handoff"]
        for name in names
    }
    assert len(paths) == len(names) == len(list((project.root / "handoffs").iterdir()))
    assert [board(project).get(name).name for name in names] == names
    for name in names[-4:]:
        project.run("task", "note", name, "--state", "moved: on")
    assert project.read(INDEX).count("moved: on") == 4
    assert codes(project) == []


def test_a_task_is_found_as_people_type_it(project):
    for name in ("Partial refunds", "partial", "환불 정책", "login page", "login api"):
        write_task(project, name)
    tasks = board(project)
    for typed in (
        "partial  REFUNDS ",
        "partial-refunds",
        "partial r",
        "handoffs\\HANDOFF-Partial-refunds.md",
    ):
        assert tasks.get(typed).name == "Partial refunds"
    assert tasks.get("partial").name == "partial"
    assert tasks.get(unicodedata.normalize("NFD", "환불정책")).name == tasks.get("환불").name == "환불 정책"
    for typed, said in (
        ("login", "More than one"),
        ("logn page", "Did you mean `login page`"),
        ("", "no task"),
    ):
        with pytest.raises(UserError, match=said):
            tasks.get(typed)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["start", "REFUNDS"], 1, "task resume refunds"),
        (["start", "  "], 1, "one line"),
        (["start", "a\nb"], 1, "one line"),
        (["start"], 2, "--issue"),
        (["start", "other", "--background", TOKEN], 1, "nothing was saved"),
        (["note", "refunds"], 2, "Nothing to note"),
        (["note", "refunds", "--state", "x" * 81, "--decision", "d"], 1, "handoff"),
        (["note", "refunds", "--state", "two\nlines"], 1, "handoff"),
        (["note", "refunds", "--decision", f"use {TOKEN}"], 1, "nothing was saved"),
        (["note", "refunds", "--decision", "-", "--next", "-"], 2, "Only one"),
        (["done", "refunds", "--note", TOKEN], 1, "nothing was saved"),
        (["done", "refunds", "--comment"], 1, "no issue"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(refunds, arguments, status, said):
    before = refunds.read(HANDOFF), refunds.read(INDEX)
    done = refunds.run("task", *arguments, status=status)
    assert said in done.stderr and TOKEN not in done.stdout + done.stderr
    assert (refunds.read(HANDOFF), refunds.read(INDEX)) == before


def test_decisions_are_appended_while_state_and_next_are_replaced(refunds):
    refunds.run(
        "task", "note", "ref", "--decision", "Keep the password page.", "--next", "Old.", "--state", "a"
    )
    refunds.run(
        "task",
        "note",
        "ref",
        "--decision",
        "-",
        "--next",
        "New.",
        "--state",
        "b",
        "--unsure",
        "Tax?",
        stdin="Two\nlines\n",
    )
    assert refunds.read(HANDOFF).endswith(
        "## Decisions\n\n- Keep the password page.\n- Two\n  lines\n\n"
        "## Next\n\nNew.\n\n## Unsure\n\n- Tax?\n"
    )
    assert "- refunds: b -> " in refunds.read(INDEX)


def test_a_note_on_a_hand_written_handoff_changes_only_its_own_spans(project):
    def text(state, decision, step, stamp):
        return "\ufeff" + (
            f"---\n# mine\nTask: refunds\nState: {state}  # keep short\nextra:\n  code: 007\n{stamp}---\n"
            f"# Next\n\n```\n## Next\n```\n\n### 결정 사항\n* one\n{decision}\n\n"
            f"### 2. Next steps:\n{step}\n\n---\nfooter"
        ).replace("\n", "\r\n")

    project.write(HANDOFF, text("old", "", "- stale\n- steps", ""))
    project.run("task", "note", "refunds", "--state", "new", "--decision", "two", "--next", "fresh")
    lines = project.read(HANDOFF).splitlines(keepends=True)
    kept = "".join(
        line for line in lines if not line.startswith(("updated:", "branch:", "commit:", "checksum:"))
    )
    assert kept == text("new", "* two\n", "fresh", "") + "\r\n"


@pytest.mark.parametrize("between", ["### Decisions", "**Decisions:**", "```\nopen fence\n## Decisions"])
def test_replacing_next_never_takes_decisions_that_stand_below_it(between):
    text = editing.replace(f"## Next\n\nold\n\n{between}\n- keep me\n", "next", "new")
    assert "- keep me" in text and "old" not in text


def test_a_handoff_without_front_matter_is_a_task_and_a_readme_is_not(project):
    project.write(HANDOFF, "Notes of mine.\n")
    project.write("handoffs/README.md", "# About\n")
    project.write("handoffs/meeting.md", "# Minutes\n")
    assert states(project) == {"refunds": ""} and codes(project) == ["handoff-fields"]
    project.run("task", "note", "refunds", "--state", "going")
    assert project.read(HANDOFF).endswith("---\nNotes of mine.\n") and codes(project) == []


HEADINGS = ["## Next", "# Decisions", "## 배경", "## Other", "    ## Next", "\u3000## Next"]
HEADINGS += ["---", "===", "-"]
BLOCKS = ["```", "~~~~", "   ```py", "- ```", "<!--", "-->", "***", "<<<<<<< a", ">>>>>>> b"]
PIECES = [*HEADINGS, *BLOCKS, "", "word", "- item", "- a: b -> c.md"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("\n".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_no_text_can_break_the_sections(background, decision, step, doubt):
    text = editing.skeleton({"task": "t", "state": "s"})
    text = Note(background=background, decisions=["first", decision], next=step, unsure=[doubt]).applied_to(
        text
    )
    refuse_conflict(text)
    text = Note(decisions=["last"], next="final", unsure=["end"]).applied_to(text)
    decisions = handoff.section(text, "decisions")
    assert decisions.startswith("- first") and decisions.endswith("- last")
    assert all(line.strip("- ") in decisions for line in decision.replace("\u3000", "").split("\n"))
    assert handoff.section(text, "next").startswith("final") and "word" not in handoff.section(text, "next")
    assert handoff.section(text, "unsure").endswith("- end")


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Let's look at Partial-Refunds again", ["partial refunds"]),
        ("partial refunds v2 please", ["partial refunds v2"]),
        ("부분환불을 봐줘", ["부분 환불"]),
        ("로그인 작업 이어서 해줘", ["로그인"]),
        ("continue with the auth task", ["auth"]),
        ("auth", ["auth"]),
        ("resume fix tests", ["fix tests"]),
        ("read handoffs/HANDOFF-auth.md", ["auth"]),
        ("HMI-18 진행해줘", ["auth"]),
        ("why does auth fail?", []),
        ("continue auth.py and src/auth", []),
        ("resume authorization", []),
        ("please fix tests in the api", []),
        ("로그인 버튼 색을 바꿔줘", []),
        ("impartial refunds, HMI-180", []),
        ("resume old migration", []),
    ],
)
def test_a_prompt_names_a_task_only_when_it_means_it(project, prompt, expected):
    for name in ("partial refunds", "partial refunds v2", "부분 환불", "로그인", "fix tests"):
        write_task(project, name)
    write_task(project, "auth", fields="issue: HMI-18\n")
    write_task(project, "old migration", "done")
    assert [task.name for task in named_in(prompt, board(project).tasks)] == expected
