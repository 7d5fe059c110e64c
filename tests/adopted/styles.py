"""One record in each style. `STATUS` stands for its status."""

BODY = "## Context\n\nOrders are slow.\n\n## Decision\n\nWe queue them.\n"
STYLES = {
    "adr-tools": f"# 7. Use queues\n\nDate: 2026-03-01\n\n## Status\n\nSTATUS\n\n{BODY}",
    "madr-2": f"# Use queues\n\n* Status: STATUS\n* Deciders: team\n* Date: 2026-03-01\n\n{BODY}",
    "madr-4": f'---\n# optional\nstatus: "STATUS"\ndate: 2026-03-01\n---\n\n# Use queues\n\n{BODY}',
    "bold": f"# ADR-0007: Use queues\n\n**Status:** STATUS  \n**Date:** 2026-03-01\n\n{BODY}",
    "bold-colon-outside": f"# ADR 7 — Use queues\n\n- **Status**: STATUS\n- **Date**: 1 March 2026\n\n{BODY}",
    "all-bold": f"# Use queues\n\n**Status: STATUS**\n\n_Date_: 2026-03-01\n\n{BODY}",
    "one-line": f"# Use queues\n\n**Date:** 2026-03-01 | **Status:** STATUS | **Owner:** team\n\n{BODY}",
    "caption": f"# Use queues\n\nDate: 2026-03-01\n\n**Status**\n\nSTATUS\n\n{BODY}",
    "value-below": f"# Use queues\n\nDate: 2026-03-01\n\n**Status:**\nSTATUS\n\n{BODY}",
    "no-colon": f"# Use queues\n\nDate: 2026-03-01\n\n- **Status** — STATUS\n\n{BODY}",
    "quoted": f"# Use queues\n\n> **Status**: STATUS\n> **Date**: 2026-03-01\n\n{BODY}",
    "rows": f"# Use queues\n\n|Key|Value|\n|-|-|\n| Date | 2026-03-01 |\n| **Status** | STATUS |\n\n{BODY}",
    "rows-no-header": f"# Use queues\n\n| Status | STATUS |\n|:--|:--|\n| Date | 2026-03-01 |\n\n{BODY}",
    "columns": f"# Use queues\n\n| Owner | Status | Date |\n|-|-|-|\n|team| STATUS |2026-03-01|\n\n{BODY}",
    "metadata": f"# Use queues\n\n## Metadata\n\n- Status: STATUS\n- Date: 2026-03-01\n\n{BODY}",
    "heading": f"# Use queues\n\nDate: 2026-03-01\n\n## Status: STATUS\n\n{BODY}",
    "last": f"# Use queues\n\nDate: 2026-03-01\n\n{BODY}\n## 3. Status\n\nSTATUS",
    "underlined": f"Use queues\n==========\n\nDate: 2026-03-01\n\nStatus\n------\n\nSTATUS\n\n{BODY}",
    "twice": f"---\nstatus: STATUS\ndate: 2026-03-01\n---\n# Use queues\n\n## Status\n\nSTATUS\n\n{BODY}",
    "eip": f"---\neip: 7\ntitle: Use queues\nstatus: STATUS\ncreated: 2026-03-01\n---\n\n{BODY}",
    "korean": f"# ADR-007: Use queues\n\n- 날짜: 2026년 3월 1일\n- 상태: STATUS\n\n{BODY}",
    "korean-section": f"# Use queues\n\n## 상태 (Status)\n\nSTATUS\n\n## 날짜\n\n2026. 3. 1.\n\n{BODY}",
    "japanese": f"# ADR-0007：Use queues\n\n- ステータス：STATUS\n- 日付：2026年3月1日\n\n{BODY}",
}
PATH = "docs/adr/0007-use-queues.md"


def record(style, status):
    return STYLES[style].replace("STATUS", status)
