import contextlib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from warmstart.base import frontmatter
from warmstart.base.errors import Unreadable

TEXT = st.text(st.one_of(st.sampled_from(" :#-[]{},'\"\\|>&*!%@`\n\t07환불é"), st.characters(codec="utf-8")))
KEYS = st.from_regex(r"k[a-z_]{0,8}", fullmatch=True)
FIELDS = st.dictionaries(KEYS, TEXT | st.lists(TEXT.filter(str.strip), max_size=4), min_size=1, max_size=5)
WORDS = st.lists(
    st.sampled_from(["환불", "a", "0010", "it's", "x:y", "a, b", "src/**", "true", "(x)"]), min_size=1
)
PHRASES = WORDS.map(" ".join)


def fields(block):
    return frontmatter.parse(f"---\n{block}\n---\nBody\n").fields


@given(FIELDS)
def test_what_we_write_reads_back_the_same_here_and_in_pyyaml(values):
    written = frontmatter.render(values)
    assert frontmatter.parse(written).fields == values
    assert yaml.load(written[4:-4], yaml.BaseLoader) == values


@given(
    st.dictionaries(KEYS, PHRASES | st.lists(PHRASES), min_size=1),
    st.sampled_from([None, False]),
    st.booleans(),
)
def test_what_pyyaml_writes_is_read_as_text(values, flow, escaped):
    written = yaml.safe_dump(
        {**values, "z": ["x"]}, default_flow_style=flow, allow_unicode=not escaped, width=30
    )
    assert fields(written) == {**values, "z": ["x"]}


@given(FIELDS, FIELDS, st.sampled_from(["\n", "\r\n"]))
def test_an_update_sets_its_keys_and_keeps_the_rest(old, new, newline):
    text = (frontmatter.render(old) + "Body\n---\n").replace("\n", newline)
    matter = frontmatter.parse(frontmatter.update(text, new))
    assert matter.fields == {**old, **new}
    assert matter.body == f"Body{newline}---{newline}"


@given(st.text(st.sampled_from("-a: \n\r[]\"'#|>\\,\tu")))
def test_any_text_is_read_or_refused_without_a_crash(text):
    with contextlib.suppress(Unreadable):
        matter = frontmatter.parse(f"---\nk: {text}\n---\n")
        assert "k" in matter.fields


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("title: 환불: 정책", "환불: 정책"),
        ("title: retired (PR #12)", "retired (PR #12)"),
        ("title: fix #12", "fix #12"),
        ("title: current  # a remark", "current"),
        ("title: 0010", "0010"),
        ("title: [WIP] queues", "[WIP] queues"),
        ("title: [a](b.md)", "[a](b.md)"),
        ('title: "Fast" is a feature', '"Fast" is a feature'),
        ("Title：환불", "환불"),
        ("TITLE :x", "x"),
        ("title: >-\n  two\n  lines", "two lines"),
        ("title:\n- a\n- 'b' # why", ["a", "b"]),
        ("title: [src/*.{ts,js}, 'a, b']", ["src/*.{ts,js}", "a, b"]),
    ],
)
def test_values_are_read_as_a_person_means_them(line, value):
    assert fields(line) == {"title": value}


def test_changing_the_status_changes_only_its_line():
    text = (
        "\ufeff---\r\n# ours\r\ncode: 007\r\nextra:\r\n  status: a\r\nStatus: draft  # why\r\n---\r\nBody\r\n"
    )
    assert frontmatter.update(text, {"status": "current"}) == text.replace("draft", "current")


def test_a_list_keeps_its_style():
    text = "---\nwatch:\n  - a # old\n---\n"
    assert frontmatter.update(text, {"watch": ["a", "b"]}) == "---\nwatch:\n  - a # old\n  - b\n---\n"


@pytest.mark.parametrize(
    ("block", "line", "cause"),
    [
        ("id: 1\nsources: [a, b", 3, "never closed"),
        ("<<<<<<< HEAD\nid: 1", 2, "merge conflict"),
        ("status: current\nstatus: superseded", 3, "twice"),
        ("id: 1\njust words", 3, "key: value"),
    ],
)
def test_broken_front_matter_names_the_line_and_the_cause(block, line, cause):
    with pytest.raises(Unreadable, match=cause) as caught:
        fields(block)
    assert caught.value.line == line
