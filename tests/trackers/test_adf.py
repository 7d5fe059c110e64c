"""Markdown to Jira's format and back: always valid, and no word lost."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.trackers.fakes import schemas
from tests.trackers.fakes.jira import document, heading, paragraph, plain_text
from tests.trackers.site import BODY
from warmstart.base.errors import UserError
from warmstart.issues.blocks import read_blocks, replace_block
from warmstart.issues.trackers.live import markdown
from warmstart.issues.trackers.live.adf_reader import to_markdown
from warmstart.issues.trackers.live.adf_writer import splice, to_adf

PIECES = [
    "환불", "a_b.py", "List<String>", " ", " ", "\n", "\n\n", "**", "*", "`", "~~", "\\", "[x]", "[ ] ",
    "- ", "1. ", "> ", "## ", "  ", "```\n", "---", "| a | |\n|---|---|\n", "[link](https://a.example/x)",
    "![alt](b.png)", "<!-- note -->", "&amp;", "_", "#", "<https://a.example>",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
nodes = st.one_of(
    texts.filter(bool).map(paragraph),
    st.sampled_from(
        [
            paragraph(),
            paragraph("TBD"),
            {"type": "futureNode"},
            {
                "type": "expand",
                "attrs": {"title": "More"},
                "content": [heading("Direction"), paragraph("TBD")],
            },
            *to_adf("- one\n- two\n\n* [ ] three\n\n```\ncode\n\n## Direction\n```")["content"],
        ]
    ),
)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "한 줄\n다음 줄, List<String>, a_b.py, C:\\shop\\a.py, [later] <!-- note -->",
        "**bold** *em* ~~gone~~ `a*b` [docs](https://a.example/x)",
        "3. three\n4. four\n   - nested\n\n     more",
        "| a | b |\n| --- | --- |\n|  | x \\| y |",
        "````md\n```\ninner\n```\n````\n\n> quoted\n\n---",
    ],
)
def test_ordinary_markdown_comes_back_as_it_was_written(text):
    assert to_markdown(to_adf(text)) == text


@settings(max_examples=60)
@given(texts)
def test_any_markdown_gives_a_document_that_the_schema_accepts(text):
    if schemas.adf() is None:
        pytest.skip("needs the ADF schema in ../shared/schemas")
    schemas.adf().validate(to_adf(text))


@given(texts)
def test_no_word_is_lost_on_the_way_there_and_back(text):
    assert markdown.lost_words(text, to_markdown(to_adf(text))) == []


@given(texts.filter(str.strip))
def test_a_paragraphs_text_never_turns_into_markup(text):
    (node,) = to_adf(to_markdown(document(paragraph(text))))["content"]
    assert (node["type"], plain_text(node).split()) == ("paragraph", text.split())


@given(st.lists(nodes, max_size=6), st.lists(nodes, max_size=6))
def test_an_edit_leaves_every_node_outside_its_block_as_it_was(above, below):
    head = [heading("Background"), *above, heading("Direction")]
    tail = [heading("Done when"), *below]
    old = document(*head, paragraph("TBD"), *tail)
    new, kept = splice(old, replace_block(to_markdown(old), "direction", "New way.", "en"))
    assert (new, kept) == (document(*head, paragraph("New way."), *tail), [])


def test_nesting_that_the_parser_would_cut_off_is_refused():
    assert "deep" in to_markdown(to_adf("- " * 10 + "deep"))
    with pytest.raises(UserError, match="too deeply"):
        to_adf("- " * 20 + "deep")


def test_a_block_is_added_without_touching_what_is_there():
    old = document({"type": "futureNode"}, paragraph("Some text."), paragraph())
    new, _ = splice(old, replace_block(to_markdown(old), "done_when", "- [x] 끝", "ko"))
    assert new["content"][:3] == old["content"]
    assert read_blocks(to_markdown(new)) == {"done_when": "- [x] 끝"}


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Do:\n- a_b [c]\n- d", "Do:\n\n* a\\_b \\[c\\]\n\n* d", True),
        ("if x < 5", "if x > 5", False),
        ("- [ ] done", "- [x] done", False),
        ("```\n  a\n```", "```\na\n```", False),
    ],
)
def test_respelling_is_no_change_and_a_small_edit_is_one(one, other, alike):
    assert markdown.same(one, other) == alike


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("src/__init__.py를 보고 (a/__tests__/b.ts).", "`src/__init__.py`를 보고 (`a/__tests__/b.ts`)."),
        ("`__init__.py`, __bold__. [x](a/__init__.py) https://a.example/__init__.py", None),
        ("```\n__init__.py\n```\n\n    __init__.py", None),
    ],
)
def test_only_a_bare_path_that_would_turn_bold_is_put_in_code(text, sent):
    assert markdown.with_paths_as_code(text) == (sent or text)
