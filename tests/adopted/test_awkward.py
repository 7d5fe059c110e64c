"""Statuses that need weighing, and successors that are named loosely."""

import pytest

from tests.adopted.styles import BODY, PATH, record
from warmstart.docs.adopted.reader import read


def stating(status, path=PATH):
    return read(path, record("adr-tools", status))


def headed(head):
    return read(PATH, f"# Use queues\n\n{head}\n\n{BODY}")


@pytest.mark.parametrize(
    "text",
    [
        "---\nstatus: accepted\nsuperseded_by: ADR-9\n---\n# Use queues\n",
        "# Use queues\n\n- **Status:** Proposed\n- **Superseded by:** ADR-9\n",
    ],
)
def test_a_live_status_beside_a_successor_field_stays_visible_with_a_note(text):
    doc = read(PATH, text)
    assert (doc.is_retired, doc.note, doc.superseded_by) == (False, "unclear", ["ADR-9"])


@pytest.mark.parametrize(
    "written",
    [
        "Accepted. Superseded in practice by ADR-9.",
        "Accepted; superseded by ADR-9 on the retry question",
        "Accepted (superseded by the billing rewrite)",
        "Superseded in one respect by ADR-9",
        "Superseded (§2) by ADR-9",
        "Superseded by ADR-9 (decisions 2 and 3)",
        "Superseded by ADR-9 in its storage half.",
        "Superseded by ADR-9; everything else stands.",
        "Superseded by ADR-9. Sections 1 and 2 remain.",
        "Deprecated, but still in use",
        "대체됨 (ADR-9, 재시도 원칙은 유지)",
        "대체됨 (저장 방식 부분만)",
        "置換済み（保存方式のみ）",
    ],
)
def test_a_narrowed_supersession_stays_visible_with_a_note(written):
    doc = stating(written)
    assert (doc.status, doc.note) == ("current", "partly_superseded")


@pytest.mark.parametrize(
    "written",
    [
        "Accepted\n\nSuperseded by: ADR-9",
        "Accepted (superseded by ADR-9)",
        "Accepted. Superseded by ADR-9 on 2026-05-01.",
        "Superseded in v2 by ADR-9",
        "Superseded by ADR-9. This file remains as history.",
        "Superseded by ADR-9. Section 2 of ADR-9 stands in its place.",
        "Superseded by decision 9",
        "Superseded\n\n## Aftermath\n\nIn the end ADR-9 supersedes this record.",
        "Superseded\n\n## Replacement\n\nADR-9",
        ":no_entry: Superseded by ADR-9",
        "Folded into ADR-9",
        "Retired (2026-05-01); successor: ADR-9",
        "폐기 (→ ADR-9)",
        "廃止（後継 ADR-9）",
    ],
)
def test_an_outright_supersession_retires(written):
    doc = stating(written)
    assert (doc.status, doc.superseded_by) == ("superseded", ["ADR-9"])


@pytest.mark.parametrize(
    "written",
    [
        "Accepted (superseded the draft of March)",
        "Accepted\n\nRejected:\n\n- Kafka",
        "Accepted\n\nSupersedes ADR-3, now deprecated.",
        "Accepted\n\nOne of: Proposed, Accepted, Deprecated, Superseded",
        "Merged into `main`",
        "Accepted. The old flag was removed.",
        "결정",
    ],
)
def test_words_about_something_else_leave_a_record_current(written):
    doc = stating(written)
    assert (doc.status, doc.note) == ("current", "")


def test_an_arrow_names_every_successor_and_a_passing_mention_none():
    assert stating("Deprecated → ADR-9, ADR-10").superseded_by == ["ADR-9", "ADR-10"]
    assert stating("Deprecated, since ADR-3 was wrong").superseded_by == []


def test_a_question_is_no_status():
    doc = stating("Superseded?")
    assert (doc.status, doc.note) == (None, "unclear")


@pytest.mark.parametrize("banner", ["The poller was replaced by ADR-9.", "The reasoning below still stands."])
def test_a_banner_that_tells_the_story_does_not_revive_a_superseded_record(banner):
    assert headed(f"Status: Superseded by ADR-9\n\n> {banner}").status == "superseded"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# Queues\n\n## Summary\n\n### Status\n\nDecided.\n", "current"),
        ("# Queues\n\n## Decision\n\n### Status\n\nRejected\n\n### Status\n\nAccepted\n", None),
        ("```\n  BIP: 7\n  Title: Queues\n  Status: Withdrawn\n```\n\n## Abstract\n", "deprecated"),
        ("```\n  Job: 7\n  Status: Withdrawn\n```\n\n## Abstract\n", None),
        ("# Queues\n\n| Status | Superseded by 0009 |\n|-|-|\n| Date | 2026-01-01 |\n", "superseded"),
        ("\xa0\x85\nabc", None),
    ],
)
def test_a_status_is_found_in_rarer_layouts(text, status):
    assert read(PATH, text).status == status


def test_a_record_cites_its_neighbours_in_its_own_series():
    assert stating("Superseded by OPS-12", "docs/adr/OPS-07-queues.md").superseded_by == ["OPS-12"]
