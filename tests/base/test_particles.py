"""Korean particles agree with the value before them."""

import pytest

from warmstart.base.particles import fill


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("환불", "은 이 을 과 로"),
        ("정책", "은 이 을 과 으로"),
        ("캐시", "는 가 를 와 로"),
        ("ADR-0027", "은 이 을 과 로"),
        ("ADR-0010", "은 이 을 과 으로"),
        ("ADR-0002", "는 가 를 와 로"),
        ("`docs/a.md`", "는 가 를 와 로"),
        ("allowed.json", "은 이 을 과 으로"),
        ("JIRA_URL", "은 이 을 과 로"),
        ("Claude Code", "는 가 를 와 로"),
        ("GitHub Copilot", "은 이 을 과 으로"),
        ("返金", "은(는) 이(가) 을(를) 과(와) (으)로"),
        ("", "은(는) 이(가) 을(를) 과(와) (으)로"),
    ],
)
def test_a_particle_agrees_or_else_keeps_both_forms(value, expected):
    pairs = ("은(는)", "이(가)", "을(를)", "과(와)", "(으)로")
    assert [fill("{x}" + pair, {"x": value}).removeprefix(value) for pair in pairs] == expected.split()


def test_a_value_is_never_rewritten():
    assert fill("{x}을(를) {{a}}", {"x": "{y} 값은(는) 값"}) == "{y} 값은(는) 값을 {a}"


def test_a_command_prints_the_agreeing_form(project):
    project.configure('language = "ko"\n')
    project.run("doc", "new", "adr", "환불 정책")
    assert "ADR-0001이 " in project.run("doc", "accept", "ADR-0001").stdout
