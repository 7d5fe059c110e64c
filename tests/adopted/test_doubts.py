"""A retired status that the record itself puts in doubt, and the look-alikes that do not."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.adopted.styles import BODY, PATH, STYLES, record
from warmstart.docs.adopted.reader import read
from warmstart.docs.adopted.writer import restatus

PLAIN = "Status: Superseded by ADR-9"


def stating(status):
    return read(PATH, record("adr-tools", status))


def text_of(head):
    return f"# Use queues\n\n{head}\n\n{BODY}"


def headed(head):
    return read(PATH, text_of(head))


AWAITED = [
    "Superseded by ADR-9 (proposed)",
    "Superseded by ADR-9 (still a draft)",
    "Superseded by ADR-9 (Proposed, 2026-05-01)",
    "Superseded by ADR-9 (2026-05-01, not yet accepted)",
    "Superseded by ADR-9 (status: proposed)",
    "Superseded by [ADR-9 (draft)](0009-streams.md)",
    "Superseded by proposed ADR-9",
    "Superseded by ADR-9, which is still under review",
    "Superseded by ADR-9, pending approval",
    "Superseded by ADR-9 pending acceptance",
    "Superseded by ADR-9 — proposed",
    "Superseded by ADR-9. ADR-9 is still proposed.",
    "Superseded (pending) by ADR-9",
    "Superseded by ADR-9 (once accepted)",
    "Superseded by ADR-9 (planned)",
    "Superseded by ADR-9 (proposed); ADR-3 accepted 2026-06-01",
    "Superseded by ADR-9 (proposed: move to streams)",
    "Superseded by ADR-9 (Use streams) (proposed)",
    "Deprecated in favour of ADR-9 (proposed)",
    "Accepted; superseded by ADR-9 (proposed)",
    "Accepted\n\nSuperseded by: ADR-9 (proposed)",
    "대체됨 → ADR-9 (제안됨)",
    "대체됨 (ADR-9, 검토 중)",
    "置換済み（ADR-9、提案中）",
    "Superseded by ADR-9 (rejected)",
    "Superseded by ADR-9 (TBD)",
    "대체됨 (ADR-9 승인 시)",
]


@pytest.mark.parametrize("written", AWAITED)
def test_a_record_holds_until_its_successor_is_decided(written):
    doc = stating(written)
    assert (doc.status, doc.note, len(doc.superseded_by)) == ("current", "unclear", 1)


@pytest.mark.parametrize("style", STYLES)
def test_an_undecided_successor_retires_nothing_in_any_style(style):
    doc = read(PATH, record(style, "Superseded by ADR-9 (proposed)"))
    assert (doc.is_retired, doc.note) == (False, "unclear")


def test_a_proposal_with_an_undecided_successor_is_still_a_proposal():
    assert stating("Proposed; superseded by ADR-9 (draft)").status == "proposed"


@pytest.mark.parametrize(
    "written",
    [
        "Superseded by ADR-9?",
        "Superseded by ADR-9 when it lands",
        "Superseded by ADR-9, then restored by ADR-12",
    ],
)
def test_a_succession_that_is_in_question_or_undone_retires_nothing(written):
    assert not stating(written).is_retired


@pytest.mark.parametrize(
    "written",
    [
        "Rejected. We still follow ADR-9.",
        "Rejected. The existing policy still applies.",
        "Rejected; the rest of the system stays as it is.",
        "Withdrawn. The rest stays as before.",
        "기각. 기존 방식을 계속 적용한다.",
        "기각. 현행 구조가 지금도 유효하다.",
        "却下。現行方式を引き続き適用する。",
    ],
)
def test_what_was_kept_in_place_of_a_rejected_design_does_not_revive_it(written):
    assert stating(written).status == "deprecated"


BLANKS = [
    "Superseded by ADR-XXXX",
    "Superseded by ADR-????",
    "Superseded by ADR-0000",
    "Superseded by {ADR}",
    "Superseded by [ADR-NNNN](NNNN-title.md)",
    "Deprecated by adr-xxx",
    "ADR-XXXX로 대체됨",
    "置換済み（ADR-XXXX）",
]


@pytest.mark.parametrize("blank", BLANKS)
@pytest.mark.parametrize("joiner", ["\n\n", " | ", "; "])
def test_a_template_line_that_was_never_filled_in_retires_nothing(blank, joiner):
    assert stating(f"Accepted{joiner}{blank}").status == "current"
    assert not stating(blank).is_retired
    assert not headed(f"> {blank}").is_retired


@pytest.mark.parametrize(
    "written",
    [
        "Superseded by ADR-9 (YYYY-MM-DD)",
        "Superseded (YYYY-MM-DD) by ADR-9",
        "Superseded by [the guide](https://example.com/guide/)",
        "Superseded by [ADR-9](0009-xxx-large-queues.md)",
        "Deprecated. See ADR-XXXX",
    ],
)
def test_a_blank_that_is_not_the_successor_changes_nothing(written):
    assert stating(written).is_retired


ELSEWHERE = [
    "Status: Superseded\nSuperseded by: ADR-9 (proposed)",
    "Superseded by: ADR-9 (proposed)",
    "> Superseded by ADR-9 (proposed).",
    "Status: Superseded\n\n> Superseded by ADR-9 (proposed).",
    "## Status\n\nAccepted\n\nSuperseded by: ADR-9 (retry policy)",
]


@pytest.mark.parametrize("head", ELSEWHERE)
def test_a_doubt_in_a_field_or_a_banner_counts_too(head):
    doc = headed(head)
    assert (doc.is_retired, doc.note, doc.superseded_by) == (False, "unclear", ["ADR-9"])


NARROWED = [
    "Accepted; superseded by ADR-9 (retry policy)",
    "Accepted\n\nSuperseded by [ADR-9](0009-streams.md) (retry policy)",
    "Accepted. Superseded by ADR-9 (2026-05-01, retry policy)",
    "Accepted. Superseded by ADR-9 (2026-05-01) (retry policy)",
    "Accepted; superseded (retry policy) by ADR-9",
    "Superseded by ADR-9. The retry limit stays.",
    "Superseded by ADR-9. The retry rule holds.",
    "Superseded by ADR-9. ADR-7 remains in force for billing.",
    "Superseded by ADR-9. [The retry rule](0007-queues.md#retry) still applies.",
    "Superseded by ADR-9. RFC 7807 still applies.",
    "Superseded by ADR-9. The rest, as amended, stands.",
    "Superseded by ADR-9. Section 3, on retired accounts, stands.",
    "Withdrawn. The retry rule still applies.",
    "Superseded by ADR-9 on the retry question",
    "대체됨 (ADR-9). 재시도 규칙은 제외.",
    "置換済み（ADR-9）。再試行の規則を除く。",
    "Superseded by ADR-9, but the retry limit is kept",
    "Superseded by ADR-9 (new transport; queue names and limits are unchanged)",
    "Superseded by ADR-9, which leaves the queue names untouched",
    "Superseded by ADR-9. The file is kept as history, but its naming scheme survives.",
    "Superseded\n\nThe broker has gone. The queue names remain as they were.",
    "Superseded by ADR-9. Only the broker is replaced.",
    "Superseded. ADR-9 replaces only the broker.",
    "Deprecated. The naming scheme stays.",
    "Superseded by ADR-9. The file naming rule stays.",
    "Superseded by ADR-9. The retry limit is still in place.",
    "Superseded by ADR-9, apart from the retry limit",
    "Superseded by ADR-9 — storage only",
    "Superseded by ADR-9. Workers still follow this record.",
    "Superseded by ADR-9 (the storage part)",
    "Superseded. Sections 1 and 2 are replaced by ADR-9.",
    "승인됨. ADR-9로 대체 (재시도 정책)",
    "대체됨. 큐 이름은 유지하고 브로커는 ADR-9로 대체한다.",
    "置換済み（ADR-9）。キューの命名は維持する。",
    "置換済み（ADR-9）。キューの命名はそのまま有効。",
]


@pytest.mark.parametrize("written", NARROWED)
def test_a_status_that_may_leave_a_part_standing_stays_visible(written):
    doc = stating(written)
    assert (doc.status, doc.note) == ("current", "partly_superseded")


REMARKS = [
    f"{PLAIN}\n\n> The retry rule stays.",
    f"{PLAIN}\n\n> Most of it is still accurate.",
    f"{PLAIN}\n\n**Note:** the retry rule is unchanged.",
    f"{PLAIN}\n\n> The retry limit remains valid.",
    f"{PLAIN}\n\n> Parts of this ADR remain.",
    f"{PLAIN}\n\n> **Superseded.** The broker has gone; the naming convention remains valid.",
    f"{PLAIN}\n\nADR-9 swaps the broker. The decision to retry is unchanged.",
    f"{PLAIN}\n\n> Only the broker is replaced.",
    f"{PLAIN}\n\n> 재시도 정책은 계속 유지한다.",
    f"{PLAIN}\nSuperseded by: ADR-9 — a new broker. Queue names are unchanged.",
    "Status: Superseded\nSuperseded by: ADR-9 (partial)",
    "> Superseded by ADR-9. Queue names are unchanged.",
]


@pytest.mark.parametrize("head", REMARKS)
def test_a_remark_that_keeps_a_rule_keeps_the_record_visible(head):
    doc = headed(head)
    assert (doc.status, doc.note, doc.superseded_by) == ("current", "partly_superseded", ["ADR-9"])


@pytest.mark.parametrize(
    "written",
    [
        "Superseded by ADR-9 (Use streams)",
        "Superseded by ADR-9 (Draft storage)",
        "Superseded by ADR-9 (Open Policy Agent)",
        "Superseded by [9. Streams (for billing)](0009-streams.md)",
        "Superseded by ADR-9 (accepted)",
        "Superseded by ADR-9 (deprecated)",
        "Superseded by ADR-9. ADR-9 remains in force.",
        "Superseded by ADR-9. Restored the old endpoint.",
        "Superseded by ADR-9 on Monday.",
        "Superseded by ADR-9 on cost grounds.",
        "Superseded by ADR-9, informational only.",
        "Superseded by ADR-9. We kept it to explain why we moved.",
        "Superseded by ADR-9 (review of 2024-03-01).",
        "Superseded by ADR-9 (Rejected orders)",
        "Superseded by ADR-9 on 3 May 2026",
        "Superseded by ADR-9 on March 3, 2026",
        "Superseded by ADR-9 when we moved to streams",
        "Superseded by ADR-9. The retry rule no longer holds.",
        "Superseded by ADR-9. The retry rule does not hold.",
        "Superseded by ADR-9. ADR-9 holds the new design.",
        "Superseded by ADR-9 (proposed 2026-04-01, accepted 2026-05-01)",
        "Superseded by ADR-9 (was: Proposed)",
        "Superseded by ADR-9 (proposed); ADR-9 accepted 2026-06-01",
        "Superseded by ADR-9 while still a draft",
        "Superseded by ADR-9. Proposed 2025-01-01.",
        "Superseded by ADR-9\n\nProposed",
        "Superseded by ADR-9\n\nSupersedes ADR-3 (draft)",
        "Proposed; superseded by ADR-9 (Use streams)",
        "Accepted → Superseded by ADR-9 (Use streams)",
        "- 2025-01-01: Accepted\n- 2026-01-01: Superseded by ADR-9 (Use streams)",
        "Accepted; superseded by ADR-9 (2026-05-01)",
        "Accepted; superseded by ADR-9 (PR #12)",
        "Accepted; superseded by ADR-9 (see the meeting notes)",
        "Superseded by ADR-9. Kept for history.",
        "Superseded by ADR-9. What follows is preserved as it was written.",
        "Superseded by ADR-9. The text below is unchanged.",
        "Superseded by ADR-9. No queue survives.",
        "Superseded by ADR-9. The retry limit is not kept.",
        "Superseded by ADR-9. The retry limit is carried over into ADR-9.",
        "Superseded by ADR-9. The ordering problem remains.",
        "Superseded by ADR-9, which remains in force.",
        "Superseded by ADR-9. Historical only.",
        "Superseded by ADR-9, for reference only",
        "Superseded by ADR-9 (never implemented)",
        "Superseded by ADR-9. Section 2 of ADR-9 says why this was replaced.",
        "Superseded by ADR-9. The broker was replaced by a read-only log.",
        "대체됨 (ADR-9). 본문은 기록으로 유지한다.",
        "대체됨 (ADR-9). 큐 이름은 유지하지 않는다.",
        "대체됨 (ADR-9). 브로커는 유지보수가 어려웠다.",
    ],
)
def test_a_title_a_date_or_a_word_about_the_old_text_still_retires(written):
    doc = stating(written)
    assert (doc.status, doc.note) == ("superseded", "")


@pytest.mark.parametrize(
    "head",
    [
        f"{PLAIN}\n\n> The old broker stays installed.",
        f"{PLAIN}\n\n> The batching idea remains valid for future projects.",
        f"{PLAIN}\n\n> The original decision is preserved below.",
        f"{PLAIN}\n\nWe add a queue, and the retry rule stays as it is.",
        f"{PLAIN}\nPartially superseded by: ADR-8",
        "Status: Rejected. The poller stays.",
        "Status: Rejected. ADR-3 remains in force.",
        "Status: Rejected\n\n> The current retry policy stays.",
    ],
)
def test_a_leftover_or_what_a_rejection_left_alone_is_no_surviving_part(head):
    assert headed(head).is_retired


@pytest.mark.parametrize(
    "text", [*(record("adr-tools", each) for each in AWAITED + NARROWED), *map(text_of, ELSEWHERE + REMARKS)]
)
def test_a_doubtful_record_can_be_retired_for_good(text):
    successor = read("docs/adr/0009-streams.md", record("adr-tools", "Accepted"))
    result = restatus(PATH, text, "superseded", successor=successor, today="2026-06-01")
    assert read(PATH, result).status == "superseded"


def test_a_successor_under_the_status_heading_is_the_step_after_deprecation():
    assert stating("Deprecated\n\n**Superseded by**:\n- ADR-9").status == "superseded"
    assert stating("Deprecated\n\nDeprecated by ADR-9").status == "deprecated"


def test_retired_beside_a_successor_field_is_superseded():
    assert headed("- 状態: 廃止\n- 後継: ADR-9").status == "superseded"
    assert headed("- Status: Rejected\n- Successor: ADR-9").status == "deprecated"


@pytest.mark.parametrize("head", ELSEWHERE + REMARKS)
def test_a_doubt_counts_however_the_file_was_saved(head):
    saved = "\ufeff" + unicodedata.normalize("NFD", text_of(head)).replace("\n", "\r\n")
    assert not read(PATH, saved).is_retired


PIECES = ["Superseded", "by", "ADR-9", "proposed", "only", "stays", "section", "2", "once", *"().,:—\n"]


@given(st.lists(st.sampled_from(PIECES)))
def test_nothing_that_follows_hides_a_record_whose_successor_is_undecided(pieces):
    assert not stating(f"Superseded by ADR-9 (proposed). {' '.join(pieces)}").is_retired
