"""Odd input that is under the limits takes work in proportion to its size.

Nothing is timed here; `scripts/fuzz.py growth` does that. Steps of Python are counted, and what cannot be
counted, such as a pattern that backtracks, is given so much text that it would look like a hang.
"""

import cProfile
import json

import pytest

from tests.stress.parsers import PARSERS, survives
from tests.stress.shop import ADOPTED, HANDOFF, INDEX, ISSUE, LIVE, OLD, SOURCE, SPEC

# Each is repeated, and `{}` counts up.
SHAPES = (
    *(
        "a",
        "가",
        " ",
        "[",
        "(",
        "`",
        "*",
        "<",
        "\\",
        '"',
        "> ",
        "- ",
        "1.",
        "a/",
        "{{a,b}}",
        "$(",
        "` ``",
        "](",
    ),
    *("[a](b{}.md) ", "save_address ", "ADR-{} ", "\n", "## Next\n", "# {}\n", "- a{}\n", "a{}: b\n", "a\n"),
    *(
        "| a | b |\n",
        "Status: Accepted\n",
        "- a{}: b -> handoffs/{}.md\n",
        "<!--\n",
        "```\n",
        "cd a; ",
        " a > b",
    ),
)


def repeated(shape, size):
    return "".join(shape.format(number, number) for number in range(size // len(shape.format(0, 0))))


def steps(name, text):
    """How many functions it calls."""
    with cProfile.Profile() as profile:
        survives(name, text)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("name", PARSERS)
def test_four_times_the_text_takes_a_parser_about_four_times_the_steps(name):
    for shape in SHAPES:
        survives(name, repeated(shape, 50))  # compiles its patterns
        small, large = (steps(name, repeated(shape, size)) for size in (250, 1000))
        assert large < 7 * small + 1000, repr(shape)


def plant(project, text):
    """The text in every kind of file. Returns the commands and hook calls that read them."""
    for path in (OLD, SPEC, ADOPTED, HANDOFF, ISSUE, INDEX, SOURCE, "CLAUDE.md", LIVE):
        project.write(path, f"{project.read(path)}\n{text}\n")
    edit = {"tool_name": "Write", "tool_input": {"file_path": LIVE, "content": project.read(LIVE)}}
    shell = {"tool_name": "Bash", "tool_input": {"command": text}, "tool_response": {"stdout": text}}
    source = {"tool_name": "Write", "tool_input": {"file_path": SOURCE, "content": text}}
    events = (
        ("SessionStart", {}),
        ("UserPromptSubmit", {"prompt": text}),
        ("PreToolUse", edit),
        ("PreToolUse", shell),
        ("PostToolUse", shell),
        ("PostToolUse", {**source, "tool_response": {"type": "create"}}),
        ("Stop", {}),
    )
    common = {"session_id": "one", "cwd": str(project.root)}
    commands = ("check", "search address", f"why {SOURCE}", "task resume refunds", "issue score ws-11111111")
    return [
        *(
            (["hook", "claude"], json.dumps({"hook_event_name": name, **common, **more}))
            for name, more in events
        ),
        *((line.split(), "") for line in (*commands, "gate --fix", "doc archive SPEC-0001")),
    ]


def answer_all(project, calls):
    for words, payload in calls:
        done = project.run(*words, stdin=payload, status=0 if payload else None)
        assert "skipped" not in done.stderr, done.stderr


def test_very_long_lines_hang_no_hook_or_command(shop):
    lines = (repeated(shape, 80_000) for shape in ("a", " ", "[", "`", "]("))
    answer_all(shop, plant(shop, "\n\n".join(f"x{line}x" for line in lines)))


def test_deep_nesting_is_read_or_refused_without_a_crash(shop):
    lists = "".join(f"{' ' * depth}- a\n" for depth in range(300))
    answer_all(
        shop, plant(shop, "\n\n".join([lists, *(mark * 3000 for mark in ("> ", "- ", "$(", "[", "(", "{"))]))
    )
    for name, text in (("plan", "[" * 100_000), ("import", "[" * 100_000), ("import", '{"a":' * 100_000)):
        assert "deep.json" in shop.run("issue", name, shop.write("deep.json", text), status=1).stderr
    for text in ("a = " + "[" * 100_000, "[" + "a." * 3000 + "a]"):
        shop.configure(text)
        assert "config.toml" in shop.run("brief", status=1).stderr


def test_thousands_of_terms_and_globs_and_a_glob_made_to_backtrack_hang_nothing(shop):
    terms = [*(f"old_name_{number}" for number in range(3000)), "\ufeff", "(a+)+$", "a" * 100]
    globs = [
        *(f"lib{number}/**/*.py" for number in range(3000)),
        "*a" * 40 + "b",
        "**/" * 40 + "b",
        "{a,b}" * 40,
    ]
    lists = {"watch": json.dumps(terms, indent=1), "governs": json.dumps(globs, indent=1)}
    shop.doc("docs/non-goals/NG-0001-a.md", "NG-0001", "Old names", type="nongoal", **lists)
    shop.commit()
    path = shop.write("a/" * 40 + "a" * 200, "old_name_2999()\n" + "a" * 20_000 + "!\n")
    assert [each["doc"] for each in shop.json("check", status=None) if each["code"] == "revival"].count(
        "NG-0001"
    )
    answer_all(shop, [(["why", path], ""), *plant(shop, "old_name_1")[:7]])


@pytest.mark.parametrize(
    ("term", "text"),
    [("가" * 60 + "나", "가" * 100 + " s 나"), ("sss_" * 24 + "x", "s" * 90 + " y x")],
    ids=["particles", "plurals"],
)
def test_a_term_whose_letters_could_all_be_endings_is_found_or_missed_at_once(shop, term, text):
    shop.doc("docs/non-goals/NG-0001-a.md", "NG-0001", "Odd", type="nongoal", watch=f"[{term}]")
    shop.write(SOURCE, f"{text}\n{term}\n")
    assert [each["line"] for each in shop.json("check") if each["code"] == "revival"] == [2]


def test_a_long_run_of_hangul_is_indexed(shop):
    shop.doc(SPEC, "SPEC-0001", "Checkout", "draft", "가" * 1_000_000 + " 환불\n", type="spec")
    assert [hit["id"] for hit in shop.json("search", "환불")] == ["SPEC-0001"]
