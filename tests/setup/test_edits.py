"""Each kind of piece goes in without harm and comes out without a trace."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warmstart.base.errors import Unreadable
from warmstart.setup.edits.jsontext import Document
from warmstart.setup.edits.pieces import Block, Member, OwnFile
from warmstart.setup.wiring.parts import nested_hook

HOOK = nested_hook("s.json", "Stop", "warmstart hook x", 30, relaxed=True)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(st.text(max_size=4), values, min_size=1, max_size=3),
    st.sampled_from([None, {"Start": [1]}, {"Stop": [{"hooks": [{"command": "theirs"}]}]}]),
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_a_hook_changes_only_its_list_and_leaves_no_trace(settings, hooks, indent, newline, escaped):
    settings |= {"hooks": hooks} if hooks else {}
    text = json.dumps(settings, indent=indent, ensure_ascii=escaped).replace("\n", newline)
    added = HOOK.add(text)
    expected = {**settings, "hooks": {**(hooks or {}), "Stop": [*(hooks or {}).get("Stop", []), HOOK.value]}}
    assert json.loads(added) == expected
    assert HOOK.add(added) == added
    assert HOOK.remove(added) == text


@given(st.text(alphabet='{}[]":, \n1a\\/', max_size=12))
def test_strict_reading_accepts_exactly_the_json_objects(inside):
    text = "{" + inside + "}"
    try:
        expected = json.loads(text)
    except ValueError:
        with pytest.raises(Unreadable):
            Document(text, relaxed=False)
    else:
        assert Document(text, relaxed=False).root.value == expected


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "a": 1 // why\n}\n',
        '// top\n{\n  "a": "http://x/*y*/", /* b */\n}\n',
        '{\n  "hooks": {\n    "Stop": [\n      {"command": "theirs"}, // mine\n    ],\n  },\n}',
        '\ufeff{"hooks": {"Start": []}, "hooks": {"Other": []}}',
    ],
)
def test_comments_and_trailing_commas_survive(text):
    added = HOOK.add(text)
    assert HOOK.is_in(added)
    assert HOOK.remove(added) == text


def test_a_hook_that_someone_put_in_our_group_stays():
    group = {"hooks": [{"command": HOOK.command, "timeout": 5}, {"command": "theirs"}]}
    text = json.dumps({"hooks": {"Stop": [group]}})
    assert HOOK.add(text) == text
    assert json.loads(HOOK.remove(text)) == {"hooks": {"Stop": [{"hooks": [{"command": "theirs"}]}]}}


def test_a_server_that_someone_else_named_warmstart_stays():
    server = Member("m.json", ("servers", "warmstart"), {"command": "warmstart"})
    text = '{"servers": {"warmstart": {"command": "uvx"}}}'
    assert server.add(text) == server.remove(text) == text


@given(
    st.lists(st.sampled_from(["", "# Title", "규칙", "- item"]), min_size=1), st.sampled_from(["\n", "\r\n"])
)
def test_a_block_comes_out_as_it_went_in(lines, newline):
    block, text = Block("AGENTS.md", "one\ntwo"), "".join(line + newline for line in lines)
    added = block.add(text)
    assert added.startswith(text) and added.count("\n") == added.count(newline)
    assert block.remove(added) == text


def test_a_block_that_was_moved_is_updated_where_it_stands():
    text = "top\n\n" + Block("A.md", "old").add(None) + "\nbottom\n"
    assert Block("A.md", "new").add(text) == text.replace("old", "new")
    assert Block("A.md").remove(text) == "top\n\nbottom\n"


def test_a_file_of_ours_is_replaced_only_until_someone_edits_it():
    old, new = OwnFile("a.md", "old text\n").add(None), OwnFile("a.md", "new text\n")
    assert new.add(old.replace("\n", "\r\n")).startswith("new text")
    assert new.remove(old) is None
    for edited in ("mine\n" + old, old + "mine\n"):
        assert new.add(edited) == new.remove(edited) == edited
