import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.adopted.styles import BODY, PATH, STYLES, record
from warmstart.base.errors import UserError
from warmstart.docs.adopted.composer import compose, renumber
from warmstart.docs.adopted.essence import without_status
from warmstart.docs.adopted.reader import read
from warmstart.docs.adopted.writer import add_supersedes, remove_supersedes, restatus
from warmstart.docs.model import STATUSES, Doc

TODAY = "2027-01-02"
NEW = Doc(path="docs/adr/0009-streams.md", id="ADR-0009", title="Use streams")
OLD = Doc(path="docs/adr/0003-polling.md", id="ADR-0003", title="Poll")


def supersede(text, path=PATH):
    return restatus(path, text, "superseded", successor=NEW, today=TODAY)


def names(refs, doc):
    return any(ref in (doc.path, doc.id.rpartition("-")[2]) for ref in refs)


@pytest.mark.parametrize(
    ("style", "old", "new"),
    [
        ("adr-tools", "Accepted", "Superseded by [9. Use streams](0009-streams.md)"),
        ("madr-2", "accepted", "superseded by [ADR-0009](0009-streams.md)"),
        ("rows", "ACCEPTED", "SUPERSEDED by [ADR-0009](0009-streams.md)"),
        ("korean", "승인됨", "대체됨 → [ADR-0009](0009-streams.md)"),
        ("japanese", "承認済み", "廃止（[ADR-0009](0009-streams.md) により置換）"),
        ("eip", "Final", 'Superseded\ncreated: 2026-03-01\nsuperseded-by: "0009"'),
    ],
)
def test_only_the_status_changes_and_it_keeps_the_language_and_case(style, old, new):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    expected = record(style, new).replace('"0009"\ncreated: 2026-03-01', '"0009"')
    assert supersede(saved(record(style, old))) == saved(expected)


STARTS = [
    "Accepted",
    "proposed",
    "승인됨 (재검토 예정)",
    "Accepted (2026-03-02). Supersedes ADR-2",
    "Partially superseded by ADR-0009",
    "Rejected",
    "Superseded by ADR-8",
    "reference",
]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("start", STARTS)
def test_every_change_reads_back_and_leaves_the_decision_alone(style, start):
    text = original = record(style, start)
    for status in (*STATUSES, "current"):
        text = restatus(PATH, text, status, successor=NEW if status == "superseded" else None, today=TODAY)
        doc = read(PATH, text)
        assert doc.status == status
        assert status == "archived" or names(doc.superseded_by, NEW) == (status == "superseded")
        assert doc.supersedes == read(PATH, original).supersedes
        assert without_status(text) == without_status(original)


@pytest.mark.parametrize("style", STYLES)
def test_supersedes_is_added_once_and_can_be_taken_back(style):
    original = record(style, "Accepted") + "\n"
    text = add_supersedes(PATH, original, OLD)
    assert names(read(PATH, text).supersedes, OLD)
    assert add_supersedes(PATH, text, OLD) == text
    assert without_status(text) == without_status(original)
    assert remove_supersedes(PATH, text, OLD) == original


def test_a_remark_beside_the_old_status_is_not_lost():
    assert "(was: Accepted after the March outage)" in supersede(
        record("bold", "Accepted after the March outage")
    )


def test_an_empty_superseded_by_field_is_filled():
    text = supersede(f"# Use queues\n\n- Status: Accepted\n- Superseded by: none\n\n{BODY}")
    assert "- Status: Superseded\n- Superseded by: [ADR-0009](0009-streams.md)\n" in text


@pytest.mark.parametrize(
    "history",
    [
        "- 2026-01-01: Proposed\n- 2026-02-01: Accepted",
        "Accepted (2026-02-01)\n\nProposed (2026-01-01)",
        "| Date | Status | By |\n|---|---|---|\n| 2026-01-01 | Proposed | a |\n| 2026-02-01 | Accepted | b |",
    ],
)
def test_a_status_history_gets_one_more_line(history):
    before = record("adr-tools", history)
    after = supersede(before)
    assert set(before.splitlines()) < set(after.splitlines())
    assert read(PATH, after).retired == TODAY
    assert without_status(after) == without_status(before)


def test_a_full_supersession_outweighs_an_earlier_partial_one():
    text = f"# Use queues\n\nStatus: Accepted\n\n> Partially superseded by ADR-0009.\n\n{BODY}"
    assert read(PATH, supersede(text)).status == "superseded"


def test_a_record_without_a_status_gets_one_and_a_revived_one_loses_its_banner():
    text = f"# [Deprecated] Use queues\n\n> Superseded by ADR-8.\n\n{BODY}"
    assert restatus(PATH, text, "current", today=TODAY) == f"# Use queues\n\nStatus: Accepted\n\n{BODY}"


def test_a_status_that_would_not_read_back_is_refused():
    with pytest.raises(UserError, match="cannot be changed safely"):
        restatus("docs/adr/README.md", record("bold", "Accepted"), "deprecated", today=TODAY)


@pytest.mark.parametrize("style", STYLES)
def test_a_change_to_the_decision_shows_without_the_status(style):
    text = record(style, "Accepted")
    assert without_status(text.replace("We queue", "We drop")) != without_status(text)
    assert without_status(text.replace("Use queues", "Use files")) != without_status(text)


def test_prose_under_the_status_heading_is_part_of_the_record():
    assert without_status(record("adr-tools", "Accepted\n\nAlways poll.")) != without_status(
        record("adr-tools", "Accepted")
    )


@pytest.mark.parametrize("style", STYLES)
def test_a_new_record_has_the_next_number_and_the_look_of_its_neighbour(style):
    neighbours = [(PATH, record(style, "Accepted")), ("docs/adr/README.md", "# Decisions\n")]
    path, text = compose(
        "docs/adr", neighbours, title="Use streams", status="current", body="Go.", supersedes=OLD, today=TODAY
    )
    doc = read(path, text)
    assert path == "docs/adr/0008-use-streams.md"
    assert (doc.title, doc.status, doc.updated, doc.note) == ("Use streams", "current", TODAY, "")
    assert names(doc.supersedes, OLD)
    assert "## Context\n\n## Decision\n\nGo.\n" in text
    assert not any(word in text for word in ("queue", "team", "2026", "ADR-0007", "# 7"))


def test_a_new_record_uses_the_words_and_line_ends_of_the_folder():
    neighbours = [
        ("adr/adr-009_캐시.md", "# ADR-009: 캐시\r\n\r\n- 상태: 채택\r\n\r\n## 결정\r\n\r\n쓴다.\r\n")
    ]
    assert compose("adr", neighbours, title="큐 도입", status="current", body="쓴다.", today=TODAY) == (
        "adr/adr-010_큐-도입.md",
        "# ADR-010: 큐 도입\r\n\r\n- 상태: 채택\r\n\r\n## 결정\r\n\r\n쓴다.\r\n",
    )


@pytest.mark.parametrize(
    ("neighbour", "expected"),
    [
        (None, "adr/0001-use-streams.md"),
        ("adr/20260301-queues.md", "adr/20270102-use-streams.md"),
        ("adr/20270102-use-streams.md", "adr/20270102-use-streams-2.md"),
        ("adr/ADR-9.md", "adr/ADR-10.md"),
        ("adr/0007-queues/README.md", "adr/0008-use-streams/README.md"),
        ("adr/queues.md", "adr/use-streams.md"),
    ],
)
def test_a_new_file_is_named_like_the_others(neighbour, expected):
    neighbours = [(neighbour, record("madr-2", "accepted"))] if neighbour else []
    assert compose("adr", neighbours, title="Use streams", status="proposed", today=TODAY)[0] == expected


@given(
    st.sampled_from(sorted(STYLES)),
    st.text("ab 환불:|#[]()*'\"-", min_size=1, max_size=12),
    st.sampled_from(STATUSES),
)
def test_any_title_gives_a_record_with_the_status_asked_for(style, title, status):
    neighbours = [(PATH, record(style, "Accepted"))]
    path, text = compose("docs/adr", neighbours, title=f"Use {title}", status=status, today=TODAY)
    assert read(path, text).status == status


def test_renumbering_changes_the_name_the_title_and_the_id_but_no_other_number():
    text = "---\nid: 0007\ndate: 2026-07-07\n---\n\n# ADR 7: Keep 7 days\n\nSee 0007.\n"
    assert renumber("adr/0007-keep-7-days.md", text, 12) == (
        "adr/0012-keep-7-days.md",
        "---\nid: 0012\ndate: 2026-07-07\n---\n\n# ADR 12: Keep 7 days\n\nSee 0007.\n",
    )


def test_every_sample_record_can_be_superseded_by_a_new_one_in_its_style(shared):
    checked = 0
    for table in (shared / "data" / "adr").glob("*/expected.tsv"):
        root = table.parent
        files = [
            (each.relative_to(root).as_posix(), each.read_bytes().decode()) for each in root.rglob("*.md")
        ]
        folder = min((path.rpartition("/")[0] for path, _ in files), key=len)
        new = read(*compose(folder, files, title="Use streams", status="current", today=TODAY))
        assert new.status == "current"
        for path, text in files:
            if read(path, text):
                dead = restatus(path, text, "superseded", successor=new, today=TODAY)
                live = restatus(path, dead, "current", today=TODAY)
                assert read(path, dead).status == "superseded", path
                assert names(read(path, dead).superseded_by, new), path
                assert read(path, live).status == "current", path
                assert without_status(text) == without_status(dead) == without_status(live), path
                checked += 1
    assert checked > 200
