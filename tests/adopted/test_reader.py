import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts import adopt_accuracy
from tests.adopted.styles import BODY, PATH, STYLES, record
from warmstart.docs.adopted.essence import without_status
from warmstart.docs.adopted.reader import read

NINE = "docs/adr/0009-streams.md"
LINK = "[ADR-0009](0009-streams.md)"


def stating(status):
    return read(PATH, record("adr-tools", status))


def headed(head, path=PATH):
    return read(path, f"# Use queues\n\n{head}\n\n{BODY}")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\n", " \n"),
    ],
)
def test_every_style_gives_the_same_record_however_it_was_saved(style, saved):
    live = read(PATH, saved(record(style, "Accepted")))
    assert (live.title, live.status, live.updated, live.note) == ("Use queues", "current", "2026-03-01", "")
    dead = read(PATH, saved(record(style, f"Superseded by {LINK}")))
    assert (dead.status, dead.superseded_by) == ("superseded", [NINE])


@pytest.mark.parametrize(
    ("status", "written"),
    [
        (status, written)
        for status, spellings in {
            "current": [
                "✅ **APPROVED** (2026-01-02)",
                "Partially Implemented",
                "Accepted, pending implementation",
                "~~Proposed~~ Accepted",
                "Proposed → Accepted",
                "Proposed 2026-01-01, accepted 2026-02-01",
                "Accepted (proposed 2025-12-01)",
                "- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated",
                "Proposed | **Accepted** | Deprecated",
                "Accepted <!-- or: Superseded by ADR-9 -->",
                "![](https://img.shields.io/badge/status-accepted-green)",
                "[Accepted](https://example.com/pull/4)",
                "Accepted\n\nSuperseded by: N/A",
                "Accepted\n\nSuperseded by:",
                "Accepted. Will be superseded by ADR-9 once streams land.",
                "Accepted. Not superseded by ADR-9.",
                "Accepted. ADR-3 is superseded by this record.",
                "Accepted. Amends ADR-3 (rejected).",
                "Accepted\n\nAmended by [9. Deprecated fields](0009-streams.md)",
                "Accepted\n\nRejected alternatives are listed below.",
                "Accepted\n\nRejected: Kafka, SQS.",
                "Accepted (Kafka rejected)",
                "- 2026-01-01: Rejected\n- 2026-02-01: Accepted",
                "Deprecated in 2025, reinstated",
                "승인됨 (폐기 예정)",
                "채택",
                "承認済み",
            ],
            "proposed": ["Pending", "Last Call", "Proposed (accepted when merged)", "승인 대기", "提案中"],
            "draft": ["WIP", "초안", "ドラフト"],
            "open": ["Undecided", "미해결 (Known Issue)"],
            "deprecated": [
                "Rejected",
                "Not accepted",
                "Withdrawn by the author",
                "retired (PR #12)",
                "Rejected for cost reasons",
                "Accepted (2025-01-01), deprecated (2026-01-01)",
                "- 2026-02-01: Deprecated\n- 2025-01-01: Accepted",
                "Deprecated (was: Accepted)",
                "폐기됨",
                "却下",
            ],
        }.items()
        for written in spellings
    ],
)
def test_a_status_is_read_as_a_person_means_it(status, written):
    doc = stating(written)
    assert (doc.status, doc.note, doc.superseded_by) == (status, "", [])


@pytest.mark.parametrize(
    ("written", "successors"),
    [
        (f"Implemented. Superseded by {LINK}", [NINE]),
        (f"Accepted\n\nSuperceded by {LINK}", [NINE]),
        (f"Accepted and later superseded by {LINK}", [NINE]),
        (f"~~Accepted~~ **Superseded by\n{LINK}**", [NINE]),
        (f"Supersedes ADR-3\n\nSuperseded by {LINK}", [NINE]),
        (f"Superseded by {LINK} (accepted 2026-05-01)", [NINE]),
        (f"Superseded by {LINK} §3. See also ADR-4.", [NINE]),
        (f"Superseded by {LINK} and ADR-12", [NINE, "ADR-12"]),
        (f"Superseded by:\n\n- {LINK}: streams\n- ADR-12: batches", [NINE, "ADR-12"]),
        ("Superseded (see adr 9)", ["ADR-9"]),
        ("Replaced by 9", ["9"]),
        ("Superseded by [x](https://example.com/o/r/blob/main/docs/adr/0009-streams.md)", [NINE]),
        ("Superseded by [x](./0009-streams)", [NINE]),
        ("Superseded by https://example.com/design.", ["https://example.com/design"]),
        (
            "| Date | Status |\n|-|-|\n| 2025-01-01 | Accepted |\n| 2026-01-01 | Replaced by ADR-9 |",
            ["ADR-9"],
        ),
        (f"대체됨 → {LINK}", [NINE]),
        ("폐기 (ADR-9로 대체)", ["ADR-9"]),
        ("승인됨. ADR-9에 의해 대체되었다.", ["ADR-9"]),
        (f"廃止（{LINK} により置換）", [NINE]),
        ("ADR-9 に置き換えられました", ["ADR-9"]),
    ],
)
def test_a_superseded_record_names_its_successors(written, successors):
    doc = stating(written)
    assert (doc.status, doc.superseded_by) == ("superseded", successors)


@pytest.mark.parametrize(
    "head",
    [
        "Status: Accepted. Supersedes ADR-3",
        "Status: Accepted (replaces ADR-3)",
        "Status: Accepted\nSupersedes: ADR-3\nSuperseded by: —",
        "Status: Accepted\n\n## Links\n\n- Supersedes ADR-3",
        "상태: 승인됨 (ADR-3을 대체)",
        "- 상태: 승인됨\n- 대체: ADR-3",
        "- ステータス: 承認済み\n- 関連: ADR-1、ADR-3 を置換",
    ],
)
def test_superseding_another_record_leaves_this_one_current(head):
    doc = headed(head)
    assert (doc.status, doc.note, doc.supersedes, doc.superseded_by) == ("current", "", ["ADR-3"], [])


@pytest.mark.parametrize(
    "written",
    ["Partially supersedes ADR-3", "Supersedes part of ADR-3", "Supersedes ADR-3 §2", "ADR-3의 일부를 대체"],
)
def test_replacing_part_of_a_record_is_not_superseding_it(written):
    assert stating(f"Accepted\n\n{written}").supersedes == []


@pytest.mark.parametrize(
    "head",
    [
        "Status: Partly superseded",
        "Status: superseded-in-part by ADR-9",
        "Status: amended-in-part by ADR-9",
        "Status: Superseded (in part) by ADR-9",
        "Status: Superseded by ADR-9 (partially)",
        "Status: Superseded by ADR-9 (storage only)",
        "Status: Superseded by ADR-9 (for billing)",
        "Status: Superseded for billing by ADR-9",
        "Status: Superseded by ADR-9. The retry rule still applies.",
        "Status: Accepted; section 3 superseded by ADR-9",
        "Status: Accepted. Storage — superseded by ADR-9",
        "## Status\n\nAccepted. After the outage in March, the storage section was\nsuperseded by ADR-9.",
        "Status: Accepted\nSuperseded by: ADR-9 (partial)",
        "Status: Accepted\nPartially superseded by: ADR-9",
        "Status: Superseded\n\n> Only partially superseded: the retry rule stays.",
        "상태: 일부 대체됨 (ADR-9)",
        "상태: 승인됨 (결정 3은 ADR-9로 대체)",
        "ステータス: 一部廃止（ADR-9 により置換）",
    ],
)
def test_a_partly_superseded_record_stays_visible_with_a_note(head):
    doc = headed(head)
    assert (doc.status, doc.note) == ("current", "partly_superseded")


@pytest.mark.parametrize(
    "head",
    [
        "Status: Stagnant",
        "Status: ~~Accepted~~",
        "Status: Proposed | Accepted | Deprecated | Superseded by ADR-9",
        "Status: To be superseded by ADR-9",
        "Status: Accepted\n\n> This ADR has been superseded by ADR-9.",
        "Status: Deprecated\n\n## Status\n\nAccepted",
        "## Status\n\nRejected\n\n# Another decision\n\n## Status\n\nRejected",
    ],
)
def test_an_unclear_or_contradicted_status_stays_visible_with_a_note(head):
    doc = headed(head)
    assert (doc.is_retired, doc.note) == (False, "unclear")


@pytest.mark.parametrize(
    "head",
    [
        f"> **Superseded by {LINK}.** Kept as history.",
        f"> [!WARNING]\n> This decision has been replaced by {LINK}.",
        f":::note Superseded\n\nSee {LINK}.\n\n:::",
        f"> ⚠️ **Old design** — This ADR was superseded by {LINK}.",
        f"Superseded by: {LINK}",
        f"> 이 문서는 {LINK}로 대체되었습니다.",
    ],
)
def test_a_banner_retires_a_record_that_states_no_status(head):
    doc = headed(head)
    assert (doc.status, doc.superseded_by) == ("superseded", [NINE])


@pytest.mark.parametrize(
    "head",
    [
        "Deprecated endpoints are removed after a year.",
        "> Deprecated: the `sync` flag, which nobody used.",
        "Polling was replaced by webhooks.",
        "```\nStatus: Rejected\n```",
        "<!-- Status: Rejected -->",
        "## Options\n\n### Kafka\n\nStatus: Rejected",
        "## Options\n\n### Kafka\n\n#### Status\n\nRejected",
        "| Option | Status |\n|---|---|\n| Kafka | Rejected |",
        "| Option | Cost | Status |\n|---|---|---|\n| Kafka | high | Rejected |",
        "## Storage\n\nSuperseded by ADR-9.",
    ],
)
def test_what_is_said_of_an_option_or_in_an_example_retires_nothing(head):
    assert not headed(head).is_retired


def test_a_tag_in_the_title_or_the_name_of_the_folder_is_a_status():
    tagged = read(PATH, f"# ADR007: [superseded] Use queues\n\n{BODY}")
    assert (tagged.status, tagged.title) == ("superseded", "Use queues")
    assert headed("", "docs/adr/rejected/0007-queues.md").status == "deprecated"
    assert read(PATH, f"# Remove deprecated fields\n\n{BODY}").status is None


def test_a_retired_record_keeps_none_of_its_prose():
    assert "poll" not in str(stating("Rejected: we would poll the orders table").fields())


@pytest.mark.parametrize(
    ("path", "text", "identifier", "title"),
    [
        ("adr/0007-x.md", "# 7. Use queues", "ADR-0007", "Use queues"),
        ("adr/adr007_x.md", "## ADR 007: Use queues", "ADR-007", "Use queues"),
        ("adr/0034a-x.md", "# 0034a — Use queues", "ADR-0034a", "Use queues"),
        ("adr/0007-x.md", "# 3 tiers of storage", "ADR-0007", "3 tiers of storage"),
        ("adr/0007-x.md", "# S3 for images", "ADR-0007", "S3 for images"),
        ("adr/0007-x.md", "# UTF-16 names", "ADR-0007", "UTF-16 names"),
        ("adr/0007-x.md", "# ISO-8601 dates", "ADR-0007", "ISO-8601 dates"),
        ("adr/0007-x/README.md", "# Use queues", "ADR-0007", "Use queues"),
        ("adr/0007-template-engine.md", "# Jinja\nStatus: Accepted", "ADR-0007", "Jinja"),
        ("adr/0007-email-templates.md", "# Email templates", "ADR-0007", "Email templates"),
        ("CAIPs/caip-2.md", "---\ncaip: 2\ntitle: Chain ids\n---\n", "CAIP-2", "Chain ids"),
        ("rfcs/0012-x.md", "# Use queues", "RFC-0012", "Use queues"),
        ("adr/20260301-use-queues.md", "# Use queues", "20260301-use-queues", "Use queues"),
        ("adr/2026-03-01-use-queues.md", "# Use queues", "2026-03-01-use-queues", "Use queues"),
        ("adr/use-s3.md", "# Use S3", "use-s3", "Use S3"),
        ("adr/queues.md", "# ADR-7: Use queues", "ADR-7", "Use queues"),
    ],
)
def test_the_id_is_the_one_people_cite(path, text, identifier, title):
    doc = read(path, text)
    assert (doc.id, doc.title) == (identifier, title)


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "index.md",
        "intro.md",
        "adr-template.md",
        "0000-template.md",
        "NNNN-title.md",
        "templates/a.md",
    ],
)
def test_a_readme_index_or_template_is_no_record(name):
    assert read(f"docs/adr/{name}", record("adr-tools", "Proposed")) is None


PIECES = [
    "Status",
    "상태",
    ":",
    "\n",
    "## ",
    "|",
    "---",
    "**",
    "~~",
    "(",
    ")",
    "[",
    "](",
    "Superseded",
    " by ",
]


@given(
    st.lists(st.sampled_from([*PIECES, "ADR-9", "7", "²", " ", "\r", "로 대체", "2026-01-01", "> ", "- "]))
)
def test_any_text_is_read_without_a_crash(pieces):
    text = "".join(pieces)
    assert read(PATH, text).id.endswith("0007")
    assert len(without_status(text)) <= len(text) + 1


def test_the_sample_folders_meet_the_stated_accuracy(shared):
    counts, mistakes = adopt_accuracy.measure(shared / "data" / "adr")
    visible = "live or ambiguous kept visible"
    assert counts["clear statuses right"] >= 0.98 * counts["clear statuses"] > 0, mistakes
    assert counts[f"{visible} right"] == counts[visible], mistakes
    assert counts["local successors right"] >= 0.9 * counts["local successors"], mistakes


def test_a_block_of_labels_between_rules_below_the_title_is_read():
    doc = headed("---\ndate: 2026-03-01\nstatus: superseded\nsuperseded_by: ADR-0009\n---")
    assert (doc.status, doc.superseded_by) == ("superseded", ["ADR-0009"])


def test_a_status_labelled_as_the_former_one_does_not_count():
    assert headed("- 상태: 폐기\n- 상태(옛): 초안").status == "deprecated"
    assert headed("- 상태(Status): 초안").status == "draft"


def test_a_banner_alone_retires_nothing_that_it_says_still_holds():
    assert headed(f"> **Superseded** by {LINK}.").status == "superseded"
    doc = headed(f"> **Superseded** by {LINK}. The reasoning on retries still holds.")
    assert (doc.status, doc.note) == ("current", "partly_superseded")
