import json
import unicodedata

import pytest

from warmstart.issues.blocks import read_blocks
from warmstart.issues.effort import estimate_of
from warmstart.issues.plans.reader import read_plan

ITEMS = [
    {"title": "Stop double refunds", "what": "Skip seen ids", "why": "Retries pay twice", "effort": "2d"},
    {"title": "Export orders", "what": "Add a CSV button", "why": "Finance retypes them", "effort": "3"},
]
PLAN = """\
# Week 2

## Goal: Refunds without tickets

### 1. Stop double refunds
- What: store each event id in `handle_event`, and skip those that were seen
- Why: a retried webhook pays the refund again, because nothing marks it as handled
- Effort: 4h
- Risk: old events have no id

### 2. Tidy the newsletter
- What: shorten it
"""


def each(form):
    return "".join(form.format(n=number, **item) for number, item in enumerate(ITEMS, 1))


FORMS = {
    "headings": "# Plan\n\nIntro.\n\n"
    + each("## {n}. {title}\n- What: {what}\n- Why: {why}\n- Effort: {effort}\n\n"),
    "bold labels": each(
        "### {title}\n\n**What:** {what}\n**Why**: {why}\n**Effort (days):** {effort}\n\n---\n"
    ),
    "korean": each("## {title}\n* **무엇을**：{what}\n* 왜 : {why}\n* 공수: {effort}\n"),
    "subheadings": "# Plan\n## Context\nAll of it.\n"
    + each("## {title}\n### What\n{what}\n### Why\n\n{why}\n### Effort\n{effort}\n"),
    "nested list": "## Plan\n"
    + each("{n}. **{title}**\n   - what: {what}\n   - why: {why}\n   - effort: {effort}\n"),
    "bullets": each("- [ ] {title}\n\t- WHAT: {what}\n\t- WHY: {why}\n\t- EFFORT: {effort}\n"),
    "bold titles": "# Plan\n\n"
    + each("**{n}. {title}**\n- What: {what}\n- Why: {why}\n- Effort: {effort}\n\n"),
    "plain": each("{title}\nWhat: {what}\nWhy: {why}\nEffort: {effort}\n\n"),
    "labelled titles": "# Plan\n"
    + each("- Title: {title}\n  What: {what}\n  Why: {why}\n  Effort: {effort}\n"),
    "one line": "# Plan\n" + each("{n}. {title} — what: {what}; why: {why}; effort: {effort}\n"),
    "table": "# Plan\n\n| # | 항목 | 무엇을 | 왜 | 공수 |\n|--|:--|--|--|--|\n"
    + each("| {n} | **{title}** | {what} | {why} | {effort} |\n"),
    "upright tables": each(
        "## {title}\n\n| Item | Details |\n|-|-|\n| What | {what} |\n"
        "| Why | {why} |\n| Effort | {effort} |\n\n"
    ),
    "italic labels": each("{n}. **{title}** — {what}\n   - *Why:* {why}\n   - *Effort:* {effort}\n"),
    "dashes": "# Plan: refunds\n"
    + each("### Task 1.{n}: {title}\n**What** — {what}\n**Why?** {why}\n**Effort** - {effort}\n"),
    "korean notes": each(
        "{n}) {title}\n ㄴ 작업 내용 - {what}\n ㄴ 왜 필요한가: {why}\n ㄴ 예상 소요: {effort}\n\n"
    ),
    "brackets": each("- {title} (what: {what}; why: {why}; effort: {effort})\n"),
    "prose for what": each(
        "## [P1] {title}\n{what}\n\n**Why it matters:** {why}\n**Est. effort:** {effort}\n"
    ),
    "other subheadings": each(
        "## {title}\n### Description\n{what}\n### Rationale\n{why}\n### Risks\nFew.\n### Effort\n{effort}\n"
    ),
    "summary table": "## Summary\n| Task | Effort |\n|-|-|\n"
    + each("| {title} | {effort} |\n")
    + each("\n## {n}. {title}\nWhat: {what}\nWhy: {why}\n"),
    "table with a total": "| Task | Description | Reason | Effort |\n|-|-|-|-|\n"
    + each("| {title} | {what} | {why} | {effort} |\n")
    + "| **Total** | | | 5 |\n\n| Risk | Solution |\n|-|-|\n| Late | Hurry |\n",
    "json in phases": json.dumps(
        {"plan": {"phases": [{"name": "One", "tasks": [item]} for item in ITEMS]}, "risks": [{"name": "R"}]}
    ),
    "json by title": json.dumps({at["title"]: {key: at[key] for key in list(at)[1:]} for at in ITEMS}),
    "json lines": "\n".join(map(json.dumps, ITEMS)),
    "json in an answer": f"Here it is:\n\n```json\n{json.dumps(ITEMS, indent=1)}\n```\nAnything else?",
    "json": json.dumps(ITEMS),
    "json object": json.dumps({"week": 2, "items": ITEMS}, indent=1),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_plan_is_read_however_it_is_laid_out(form):
    for text in (FORMS[form], unicodedata.normalize("NFD", FORMS[form].replace("\n", "\r\n"))):
        items, _ = read_plan(text, "-")
        read = [
            (at.title, *(at.fields.get(key) for key in ("direction", "background", "effort"))) for at in items
        ]
        assert read == [tuple(item.values()) for item in ITEMS]


@pytest.mark.parametrize(
    "form",
    ["What: {what}\nWhy: {why}\n\n", "{n}. What: {what} / Why: {why}\n", "- What: {what}\n  - Why: {why}\n"],
)
def test_an_item_with_no_title_is_named_by_its_what(form):
    items, _ = read_plan("# Plan\n\n" + each(form), "-")
    assert [(at.title, at.fields["background"]) for at in items] == [(at["what"], at["why"]) for at in ITEMS]


def test_a_value_keeps_its_lists_and_code_and_a_passed_over_section_is_named():
    text = "## A\n- What:\n  - one\n  - two\n- Why: see\n```\nWhat: not a field\n```\n## Afterword\nBye.\n"
    (item,), notes = read_plan(text, "-")
    assert item.fields == {"direction": "- one\n- two", "background": "see\n```\nWhat: not a field\n```"}
    assert "Afterword" in notes[0]


@pytest.mark.parametrize(
    ("words", "estimate"),
    [
        ("3", 3),
        ("2d", 2),
        ("4 hours", 0.5),
        ("1~2일", 2),
        ("반나절", 0.5),
        ("１주", 5),
        ("M", 3),
        ("about 240 min", 0.5),
        ("2일 정도", 2),
        ("약 1.5일", 1.5),
    ],
)
def test_effort_becomes_an_estimate(words, estimate):
    assert estimate_of(words) == estimate
    assert estimate_of(f"not {words} at all") is None


def test_a_plan_becomes_full_issues_with_nothing_made_up(issues, project):
    assert len(issues.json("plan", "-", "--dry-run", stdin=PLAN)) == 2 and not issues.files()
    full, thin = issues.json("plan", project.write("plan.md", PLAN))
    blocks = read_blocks(issues.show(full["id"])["body"])
    assert blocks["background"].startswith("a retried webhook") and blocks["direction"].startswith(
        "store each"
    )
    assert blocks["entry_points"] == '- `src/webhooks.py` (found by searching for "handle_event")'
    assert (blocks["commitment"], full["estimate"], full["missing"]) == (
        "Refunds without tickets",
        0.5,
        ["done_when"],
    )
    assert "old events have no id" in full["body"]
    assert thin["missing"] == ["background", "entry_points", "done_when"] and not thin["score"]["ready"]
    assert read_blocks(thin["body"])["background"] == "TBD"


def test_a_second_run_changes_nothing_even_after_a_rename_or_a_close(issues):
    first, second = issues.json("plan", "-", stdin=PLAN)
    issues.run("edit", first["id"], "--title", "Renamed")
    issues.run("close", second["id"])
    before = issues.files()
    assert [row["action"] for row in issues.json("plan", "-", stdin=PLAN)] == ["unchanged"] * 2
    assert issues.files() == before
    again = issues.json("plan", "-", stdin=PLAN.replace("shorten it", "translate it"))
    assert again[1]["action"] == "created"


def test_a_number_takes_the_unit_of_its_column_and_a_ditto_mark_the_cell_above(issues):
    plan = "| What | Effort (hours) | Goal |\n|-|-|-|\n| A | 4 | Fewer tickets |\n| B | 2d | 〃 |\n"
    rows = issues.json("plan", "-", stdin=plan)
    assert [row["estimate"] for row in rows] == [0.5, 2]
    assert read_blocks(rows[1]["body"])["commitment"] == "Fewer tickets"


def test_a_plan_keeps_its_order_its_dependencies_and_its_asides(issues):
    plan = "".join(
        f"## {n}. Part {'ABCDEF'[n - 1]}\nWhy: reason {n}\n### Risks\nRisk {n}.\n" for n in range(1, 6)
    )
    rows = issues.json("plan", "-", stdin=plan + "## 6. Part F\nWhat: finish\nDepends on: #1, Part C\n")
    assert issues.titles() == [f"Part {letter}" for letter in "ABCDEF"]
    assert rows[5]["blockers"] == [rows[0]["id"], rows[2]["id"]]
    assert "Risk 2." in rows[1]["body"] and "Risk" not in read_blocks(rows[1]["body"])["background"]


def test_a_revised_plan_makes_no_duplicates_and_no_issue_of_what_is_ticked_off(issues):
    form = "- [{}] {}\n  - What: skip seen ids\n  - Why: retries pay twice\n"
    issues.run("plan", "-", stdin=form.format(" ", "Stop double refunds (P1, 4h)"))
    before = issues.files()
    for title in ("Stop **double** refunds (P0, 2d)", "Pay once"):
        assert issues.json("plan", "-", stdin=form.format(" ", title))[0]["action"] == "unchanged"
    done = issues.run("plan", "-", stdin="- [x] Shipped\n  - Why: it was broken\n")
    assert "marked as done" in done.stderr and issues.files() == before


def test_an_item_that_names_an_issue_fills_only_its_missing_blocks(issues):
    key = issues.new("부분 환불", "--background", "원래 배경")
    (row,) = issues.json(
        "plan",
        "-",
        stdin=f"## {key}: 부분 환불 지원\n- 무엇을: 금액을 받는다\n- 왜: 다른 이유\n- 공수: 2일\n",
    )
    blocks = read_blocks(issues.show(key)["body"])
    assert (blocks["background"], blocks["direction"]) == ("원래 배경", "금액을 받는다")
    assert "src/webhooks.py" in blocks["entry_points"]
    assert (row["kept"], row["estimate"], len(issues.files())) == (["background"], 2, 1)
    (other,) = issues.json("plan", "-", stdin=f"## Follow up on {key} later\nWhat: more\n")
    assert other["action"] == "created"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just prose.", "no plan item"),
        ('[{"what": "a"}, {"wat": "b"}]', "[2]"),
        ('[{"what": "a"},', "not valid JSON"),
        ("## A\nWhat: x\n## a\nWhat: y\n", "twice"),
        ("## A\nWhat: x\n## B\nIssue: ws-404\nWhat: y\n", "no issue `ws-404`"),
        ("## A\nWhat: x\n## B\nWhat: use ghp_" + "a1B2" * 9, "Line 4"),
    ],
)
def test_a_bad_plan_is_refused_whole_with_its_cause(issues, text, cause):
    assert cause in issues.run("plan", "-", stdin=text, status=1).stderr
    assert not issues.files()
