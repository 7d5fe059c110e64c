from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from warmstart.base import outline

BLOCKS = [
    "# One",
    "  ## 배경 ##",
    "###### Six",
    "####### Seven",
    "#hashtag",
    "Under\n=====",
    "Two\nlines\n---",
    "---",
    "```\n# fenced [a](no.md)\n```",
    "````md\n```\n# nested\n```\n````",
    "~~~\n# tilde\n~~~",
    "<!--\n# hidden\n-->",
    "- item\n- item",
    "- item\n\n  ```\n  # in a list\n  ```",
    "Text [a](a.md), `[b](no.md)` and ![c](<c d.png> 'title').",
    "[e](e(1).md#part)",
]
DOCUMENTS = st.lists(st.sampled_from(BLOCKS), max_size=8).map(
    lambda blocks: "\n\n".join(["Intro", *blocks]) + "\n"
)


@settings(max_examples=300)
@given(DOCUMENTS, st.sampled_from(["\n", "\r\n"]))
def test_headings_agree_with_markdown_it(text, newline):
    pairs = pairwise(MarkdownIt().parse(text))
    expected = [
        (int(a.tag[1]), " ".join(b.content.split()), a.map[0] + 1)
        for a, b in pairs
        if a.type == "heading_open"
    ]
    found = outline.headings("\ufeff" + text.replace("\n", newline))
    assert [(each.level, each.title, each.line) for each in found] == expected


@given(DOCUMENTS)
def test_links_agree_with_markdown_it(text):
    inline = [child for token in MarkdownIt().parse(text) for child in token.children or ()]
    expected = [
        each.attrs.get("href") or each.attrs["src"] for each in inline if each.type in ("link_open", "image")
    ]
    links = outline.links(text)
    assert [target.replace(" ", "%20") for _, _, target in links] == expected
    assert all(text.startswith(target, offset) for _, offset, target in links)


def test_a_section_holds_its_subsections():
    text = "---\n# comment\nid: 1\n---\n## A\na\n### B\nb\n## C\n"
    assert [text[each.body : each.end] for each in outline.headings(text)] == ["a\n### B\nb\n", "b\n", ""]


def test_link_paths_are_relative_to_the_root():
    assert outline.link_path("docs/a/x.md", "../b/%ED%99%98.md#top") == "docs/b/환.md"
    assert outline.link_path("docs/a/x.md", "/README.md") == "README.md"
    assert outline.link_path("docs/a/x.md", "https://example.com/x.md") is None
