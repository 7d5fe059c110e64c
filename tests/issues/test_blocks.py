import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warmstart.base.errors import UserError
from warmstart.issues.blocks import KEYS, compose, heading, is_blank, read_blocks, replace_block

CONTENT = {key: f"About {key}." for key in KEYS}
FORMS = ["## {}\n\n", "### {}\n", "{}\n---\n", "**{}**\n\n", "**{}:** ", "__{}__\n", "{}: ", "{}：\n"]
FORMS += ["## 📌 1\\. **{}**\n", "## {} (note)\n", "【{}】\n", "\\[{}\\]\n", "■ {}\n", "- **{}**: "]


@pytest.mark.parametrize("language", ["en", "ko", "ja"])
@pytest.mark.parametrize("form", FORMS)
def test_blocks_are_found_and_replaced_however_their_headings_are_written(form, language):
    text = "".join(form.format(heading(key, language)) + CONTENT[key] + "\n\n" for key in KEYS)
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), unicodedata.normalize("NFD", text)):
        assert read_blocks(saved) == CONTENT
        assert replace_block(saved, "direction", "New.", "en") == saved.replace("About direction.", "New.")


@pytest.mark.parametrize(
    "text",
    [
        "```\n## Done when\nx\n```\n",
        "<!--\n## Done when\n-->\n",
        "## Background jobs\nx\n",
        "**Direction** matters here.\n",
        "Plan: none yet\n",
        "[Background](https://example.com) is a link\n",
        "> Background: quoted\n",
    ],
)
def test_what_only_looks_like_a_heading_is_not_a_block(text):
    assert read_blocks(text) == {}


def test_common_headings_count_unless_they_are_inside_a_block():
    text = "## Problem\nA\n## Direction\nB\n### Files\nc.py\n## Acceptance Criteria\nD\n## Notes\nE\n"
    assert read_blocks(text) == {"background": "A", "direction": "B\n### Files\nc.py", "done_when": "D"}


def test_a_section_that_is_not_ours_survives_an_edit():
    for text in ("## Done when\nold\n\n## Notes\nkeep\n", "**Done when**\nold\n\n**Notes**\nkeep\n"):
        assert replace_block(text, "done_when", "new", "en") == text.replace("old", "new")


def test_a_missing_block_is_added_in_order_in_the_style_of_its_neighbours():
    text = "Intro.\n\n### 배경\n\n왜\n\n### 완료 기준\n\n끝\n"
    assert replace_block(text, "direction", "고친다", "en") == text.replace(
        "### 완료", "### 방향\n\n고친다\n\n### 완료"
    )
    assert replace_block("Prose.", "direction", "Do.", "en") == "Prose.\n\n## Direction\n\nDo."


def test_headings_in_the_new_text_stay_inside_the_block():
    text = replace_block(compose(CONTENT, "en"), "direction", "## Direction\n# Step\nx", "en")
    assert read_blocks(text) == {**CONTENT, "direction": "### Step\nx"}


def test_text_that_would_swallow_the_next_block_is_refused():
    with pytest.raises(UserError, match="code fence"):
        replace_block(compose(CONTENT, "en"), "direction", "```\nnever closed", "en")


def test_a_placeholder_is_blank_and_a_short_answer_is_not():
    assert all(map(is_blank, ["", "- [ ]", "_TBD_", "<!-- why? -->\n미정"]))
    assert not is_blank("TODO list page crashes")


LINES = st.sampled_from(
    ["Plain.", "- item", "`a/b.py`", "```\n## Direction\n```", "한글 문장", "1. x", "x: y"]
)


@given(st.lists(st.tuples(st.sampled_from(KEYS), st.lists(LINES, min_size=1, max_size=3).map("\n".join))))
def test_after_any_edits_each_block_holds_what_was_last_written(edits):
    text = "Intro."
    for key, new in edits:
        text = replace_block(text, key, new, "en")
    assert read_blocks(text) == dict(edits)
    assert text.startswith("Intro.")
