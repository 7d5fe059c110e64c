import json
import re
import shlex
import string
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import warmstart
from warmstart.base import globs, secrets
from warmstart.base.dates import iso_date
from warmstart.base.text import lines_of, one_line, shell_word, slug

PACKAGE = Path(warmstart.__file__).parent


def test_odd_titles_get_distinct_safe_file_names():
    names = [slug(title) for title in ("환불 정책", "???", "!!!", "../x", "CON", "가" * 90, "가" * 91)]
    assert names[0] == "환불-정책" == slug(unicodedata.normalize("NFD", "환불 정책"))
    assert len(set(names)) == len(names)
    assert "con" not in names
    assert all(re.fullmatch(r"\w[\w-]*", name) and len(name.encode()) <= 80 for name in names)


@given(st.text())
def test_any_text_becomes_one_harmless_line_and_one_shell_word(text):
    line = one_line(text, 20)
    assert len(line) <= 20
    assert len(line.splitlines()) <= 1
    assert "\x1b" not in line
    assert shlex.split(shell_word(text)) == [text]


@given(st.text(st.sampled_from("a\n\r\x0c\u2028")))
def test_lines_are_counted_as_editors_count_them(text):
    assert [line.encode() for line in lines_of(text)] == text.encode().splitlines(keepends=True)


@pytest.mark.parametrize(
    "written",
    [
        "2026-06-24",
        "2026/6/24",
        "2026. 6. 24.",
        "2026년 6월 24일",
        "２０２６－０６－２４",
        "20260624",
        "24/06/2026",
        "June 24, 2026",
        "24 Jun 2026",
        "2026-06-24T09:00Z",
    ],
)
def test_dates_are_read_however_they_are_spelled(written):
    assert iso_date(written) == "2026-06-24"


@pytest.mark.parametrize("written", ["01/02/2026", "2026-02-30", "soon", "June 2026"])
def test_an_ambiguous_or_impossible_date_is_not_guessed(written):
    assert iso_date(written) is None


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("src/pay", "src/pay/a/b.py", "src/payments/b.py"),
        ("src/*.py", "src/a.py", "src/x/a.py"),
        ("src/**/*.{ts,tsx}", "src/a.tsx", "src/a.js"),
        ("*.sql", "db/m/1.sql", "db/m/1.sqlite"),
        ("app/[id]/*", "app/[id]/page.ts", "app/i/page.ts"),
        ("a*" * 40 + "b", "a" * 80 + "b", "a" * 200),
    ],
)
def test_globs(pattern, inside, outside):
    assert globs.matches(pattern, inside)
    assert not globs.matches(pattern, outside)


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "a1B2" * 9,
        "sk-ant-" + "x9Y8" * 10,
        "AKIA" + "A1B2" * 4,
        "lin_api_" + "q7" * 20,
        "k3J9dl2Mx8Qp4Zr7",
    ],
)
def test_a_credential_is_found_and_removed(secret):
    text = f"First line\n키는 token={secret}입니다"
    assert secrets.secret_line(text) == 2
    assert secret not in secrets.redact(text)[0]


@pytest.mark.parametrize(
    "text",
    [
        "The password page: shows a reset link",
        "token = load_token_v2_from_s3()",
        "api_key: $LINEAR_API_KEY",
        "see task-list-rendering-for-the-2nd-release and sk-learn-based-classifier-for-spam",
        "postgres://user:${PASSWORD}@localhost/db at commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    ],
)
def test_talk_about_credentials_is_not_one(text):
    assert secrets.secret_line(text) is None


@pytest.mark.parametrize("area", sorted((PACKAGE / "messages").glob("*.json")), ids=lambda path: path.stem)
def test_every_message_has_both_languages_with_the_same_fields(area):
    for key, message in json.loads(area.read_text("utf-8")).items():
        english, korean = (
            {part[1] for part in string.Formatter().parse(message[each])} for each in ("en", "ko")
        )
        assert english - {None} == korean - {None}, key


def test_every_message_that_the_source_names_exists():
    areas = {path.stem: json.loads(path.read_text("utf-8")) for path in (PACKAGE / "messages").glob("*.json")}
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    named = re.findall(r'\bsay\(\s*"(\w+)\.([\w.-]+)"', source)
    assert named
    assert [f"{area}.{key}" for area, key in named if key not in areas[area]] == []
