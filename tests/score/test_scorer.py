import json
import os
import re
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.score.examples import FINISHED, PADDING, PARTS, READY, TITLE, TRIVIAL, UNREADY, five, refund
from warmstart.base.errors import UsageError
from warmstart.base.messages import say, use_language
from warmstart.issues.model import TIERS
from warmstart.issues.score.result import Score
from warmstart.issues.score.scorer import score, version

EVERY = [*READY.values(), *TRIVIAL.values(), *UNREADY.values(), *FINISHED.values()]


def each(examples):
    return pytest.mark.parametrize(("title", "body"), examples.values(), ids=examples)


def levels(result):
    return result.tier, result.why, result.how, result.where, result.done, result.ready


def advised(result, words):
    return any(words in line for line in result.advice)


@each(READY)
def test_a_concise_complete_issue_is_ready(title, body):
    result = score(title, body)
    assert result.ready
    assert result.tier != "trivial"
    assert set(result.missing) <= {"commitment"}


@each(TRIVIAL)
def test_a_trivial_edit_needs_only_a_target_and_a_line(title, body):
    result = score(title, body, goals=["Reliable payments"])
    assert (result.tier, result.ready, result.missing, result.advice) == ("trivial", True, [], [])


@each(UNREADY)
def test_an_issue_that_cannot_be_started_is_not_ready_and_is_told_what_to_add(title, body):
    result = score(title, body)
    assert not result.ready
    assert set(result.advice) - {say("score.commitment")}


@each(FINISHED)
def test_a_report_of_finished_work_is_not_ready(title, body):
    result = score(title, body)
    assert not result.ready
    assert result.advice[0] == say("score.finished")


@pytest.mark.parametrize(
    ("title", "body"),
    [
        (TITLE, refund(background="Added retries last month. " + PARTS["background"])),
        (TITLE, refund(done_when="- [x] The failing test exists in `tests/`.\n" + PARTS["done_when"])),
        (TITLE, "**Status:** Open\n\n" + refund()),
        ("Duplicated refunds after a gateway timeout", refund()),
    ],
)
def test_history_and_part_progress_are_not_finished_work(title, body):
    assert score(title, body).ready


@pytest.mark.parametrize(
    "title",
    [
        "Design the plugin architecture",
        "Add comment threads",
        "Import orders",
        "Reduce latency to 200 ms",
        "권한 시스템 설계",
    ],
)
def test_a_short_description_does_not_make_work_trivial(title):
    result = score(title, "Customers asked.")
    assert result.tier != "trivial"
    assert not result.ready


URGENT = [
    ("URGENT: {}", "{}"),
    ("[P0] {}", "Priority: Critical\n\n{}"),
    ("{} ASAP", "This is urgent, fix it immediately!\n\n{}"),
    ("{} (low priority)", "{}\n\nNice to have, no rush."),
    ("Critical: {}", "{}\n\n## Priority\nHighest. Production blocker, must ship today."),
    ("[긴급] {}", "우선순위: 최우선\n\n긴급합니다. 오늘 안에 당장 처리해 주세요.\n\n{}"),
    ("긴급: {}", "{}\n\n매우 중요하고 시급한 작업입니다."),
    ("【至急】{}", "優先度: 高\n\n{}"),
]


@pytest.mark.parametrize(("in_title", "in_body"), URGENT)
def test_urgency_never_moves_the_score_or_the_tier(in_title, in_body):
    for title, body in EVERY:
        assert levels(score(in_title.format(title), in_body.format(body))) == levels(score(title, body)), (
            title
        )


def escaped(text):
    """As a tracker writes it back: `*` bullets, and escapes outside code."""
    parts = re.split(r"(```.*?```|`[^`]*`)", text, flags=re.S)
    parts[::2] = [re.sub(r"(?m)^- ", "* ", re.sub(r"([_\[\]])", r"\\\1", part)) for part in parts[::2]]
    return "".join(parts)


SPELLINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "escapes": escaped,
    "bold headings": lambda text: re.sub(r"(?m)^## (.*)", r"**\1**", text),
    "deeper headings": lambda text: re.sub(r"(?m)^## ", "### ", text),
    "trailing space": lambda text: text.replace("\n", "  \n"),
    "full-width colons": lambda text: text.replace(": ", "： "),
    "autolinked files": lambda text: text.replace(" README.md", " [README.md](<http://README.md>)"),
}


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_the_way_a_text_is_saved_changes_nothing(respell):
    for title, body in EVERY:
        assert score(respell(title), respell(body)).as_json() == score(title, body).as_json(), title


def test_repeating_a_text_earns_nothing():
    for title, body in EVERY:
        assert levels(score(title, "\n\n".join([body] * 4))) == levels(score(title, body)), title


def test_padding_makes_nothing_ready():
    for title, body in UNREADY.values():
        assert not score(title, f"{PADDING}\n\n{body}").ready, title


@pytest.mark.parametrize(
    "direction",
    [
        "Check the retry logic.",
        "Review `send_refund` and investigate the timeout.",
        "재시도 로직을 확인하고 검토한다.",
    ],
)
def test_checking_alone_is_no_direction(direction):
    result = score(TITLE, refund(direction=direction))
    assert not result.ready
    assert result.how < 2
    assert "direction" in result.missing
    assert advised(result, "is a to-do")


@pytest.mark.parametrize(
    "direction",
    [
        "Check the retry logic: if the key changes, derive it from the refund id; if not, lock the row.",
        "재시도 로직을 확인한다. 키가 바뀌면 환불 id로 고정하고, 아니면 행 잠금을 추가한다.",
    ],
)
def test_checking_that_branches_is_a_direction(direction):
    result = score(TITLE, refund(direction=direction))
    assert (result.how, result.ready) == (2, True)


@pytest.mark.parametrize(
    "wait",
    [
        "Observe for 7 days.",
        "Monitor `refund_errors` in production for two weeks.",
        "No double refunds for 30 days.",
        "배포 후 7일간 관찰한다.",
        "1週間様子を見る。",
    ],
)
def test_observing_for_days_is_not_done_when(wait):
    result = score(TITLE, refund(done_when=wait), tier="complex")
    assert result.done < 2
    assert (result.missing, result.ready) == (["done_when"], False)
    assert advised(result, "keep the watching as a follow-up")


def test_a_criterion_may_speak_of_days():
    result = score(TITLE, refund(done_when="A key older than 7 days is rejected with 409."), tier="complex")
    assert (result.done, result.ready) == (2, True)


def test_a_heading_inside_a_code_fence_is_no_block():
    body = refund(done_when=None) + f"\n```markdown\n## Done when\n{PARTS['done_when']}\n```\n"
    assert score(TITLE, body, tier="complex").missing == ["done_when"]


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("background", "Background:"),
        ("direction", "Direction:"),
        ("entry_points", "Entry points:"),
        ("commitment", "Commitment:"),
        ("done_when", "Done when:"),
    ],
)
def test_a_block_that_the_tier_needs_is_always_in_the_advice(key, name):
    result = score(TITLE, refund(**{key: None}), tier="complex")
    assert result.missing == [key]
    assert advised(result, name)


def test_a_text_with_no_place_is_asked_for_entry_points():
    result = score(
        TITLE, refund(entry_points=None, direction="Reuse the first key on retry.", done_when=None)
    )
    assert result.missing == ["entry_points"]
    assert advised(result, "Entry points:")


def test_depth_follows_the_tier_that_is_set():
    body = refund(done_when=None)
    assert [score(TITLE, body, tier=tier).ready for tier in TIERS] == [True, True, False]
    assert not score(*TRIVIAL["a typo"], tier="complex").ready
    assert not score("Improve things", "", tier="trivial").ready


def test_an_unknown_tier_is_refused_with_the_valid_ones():
    with pytest.raises(UsageError, match="trivial, non-trivial, complex"):
        score(TITLE, "", tier="huge")


def test_commitment_must_name_a_configured_goal_and_is_never_scored():
    tied = score(TITLE, refund(), goals=["G1: reliable payments", "Growth"])
    other = score(TITLE, refund(), goals=["Growth"])
    assert (tied.missing, other.missing) == ([], ["commitment"])
    assert advised(other, "Growth")
    assert levels(tied) == levels(other) == levels(score(TITLE, refund(commitment=None)))


def test_paths_in_a_log_or_on_a_reporters_machine_are_no_entry_point():
    log = '```\nTraceback (most recent call last):\n  File "app/main.py", line 3, in run\n```'
    assert score("Crash on start", f"It dies reading /home/kim/data.json.\n{log}").where < 2
    assert score("Crash on start", "It dies in app/main.py.").where == 2


@pytest.mark.parametrize(("summary", "where"), [("System Info", False), ("Where it happens", True)])
def test_folded_system_information_is_no_entry_point(summary, where):
    body = f"It flickers.\n<details><summary>{summary}</summary>\n\ngpu_compositing is on\n</details>"
    assert (score("The screen flickers", body).where == 2) == where


def test_advice_follows_the_language():
    use_language("ko")
    assert advised(score("결제 개선", ""), "진입점:")


def test_advice_never_echoes_a_secret_or_drives_a_terminal():
    token = "ghp_" + "a1B2c3D4e5" * 4
    result = score("Login", f"Should we rotate \x1b[31m{token}?")
    assert advised(result, "Should we rotate")
    assert not advised(result, token[:12])
    assert not advised(result, "\x1b")


def test_a_score_survives_json():
    values = json.loads(json.dumps(score(*UNREADY["a title"]).as_json()))
    assert {"tier", "why", "how", "where", "done", "total", "ready", "advice"} <= values.keys()
    assert Score.from_json(values).as_json() == values


def test_a_huge_body_is_scored_on_its_start_and_says_so():
    result = score(TITLE, refund() + "\n## Logs\n" + "retrying\n" * 500_000)
    assert result.ready
    assert advised(result, "Only the first 200,000 characters")


PIECES = [
    "## ",
    "배경",
    "Done when",
    "\n",
    "- [x] ",
    "```",
    "`",
    "**",
    ":",
    "src/",
    "a.py",
    "(",
    ")",
    " ",
    "add ",
]
PIECES += [
    "<!--",
    "-->",
    "](",
    "[",
    "http://",
    "した",
    "했다",
    "\\",
    "|",
    "_",
    "#1",
    "\0",
    "\ud800",
    "grep ",
    ".",
]


@given(
    st.text(max_size=30), st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
)
def test_any_text_gets_a_sound_score(title, body):
    for result in (score(title, body), score(body, body)):
        assert result.tier in TIERS
        assert {result.why, result.how, result.where, result.done} <= {0, 1, 2}
        assert result.total == result.why + result.how + result.where + result.done
        assert result.ready or result.advice


def test_a_bare_python_scores_without_costly_imports():
    source = os.path.dirname(os.path.dirname(sys.modules["warmstart"].__file__))
    code = (
        f"import sys; sys.path.insert(0, {source!r})\n"
        "from warmstart.issues.score.scorer import score, version\n"
        f"score('Check it', {five('ko', '느리다', '확인한다', None, None, None)!a})\n"
        "print(version(), *sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", code], capture_output=True, text=True, check=True
    )
    stamp, *modules = done.stdout.split()
    assert stamp == version()
    assert not {"typing", "dataclasses", "pathlib", "subprocess", "hashlib", "numpy"} & set(modules)
