"""Makes docs/images/report.png: the report of an invented shop, built with the real commands.

python3 scripts/dev.py run report_picture [FOLDER]     FOLDER keeps the repository
"""

import os
import shutil
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.project import Project, clean_environment  # noqa: E402

# Title, days ago, and further front matter.
DECISIONS = [
    (
        "Keep carts in Redis",
        310,
        {"status": "superseded", "superseded_by": "ADR-0004", "watch": "[CartCache]"},
    ),
    (
        "Charge cards at checkout",
        290,
        {"status": "superseded", "superseded_by": "ADR-0006", "watch": "[pay_now]"},
    ),
    ("Money is whole minor units", 280, {}),
    (
        "Keep carts in a signed cookie",
        150,
        {"status": "superseded", "superseded_by": "ADR-0007", "watch": "[jar]"},
    ),
    ("Merge guest carts in the browser", 120, {"depends_on": "[ADR-0004]"}),
    ("Authorise at checkout, capture on shipping", 60, {"supersedes": "[ADR-0002]"}),
    ("Keep carts in Postgres", 21, {"supersedes": "[ADR-0004]"}),
    ("Refund through the ledger only", 9, {"depends_on": "[ADR-0003, ADR-0006]"}),
    ("Allow partial refunds per line", 2, {"status": "proposed", "depends_on": "[ADR-0008]"}),
]
TASKS = [
    ("partial refunds", "waiting for approval", "Write the failing test for a refund of one line", 0),
    ("cart migration", "backfill is half done", "Run the backfill for the EU shard", 3),
    ("tax rounding", "cause found", "Round once per order, not once per line", 19),
]
# Title, problem, direction and check.
READY = [
    (
        "Refunds are sent twice on a retry",
        "A retry after a timeout refunds the customer twice, because nothing records the first attempt.",
        "Add an idempotency key to `refund` and return the first result for a repeat.",
        "`pytest tests/test_shop.py` passes with a repeated request that creates one refund.",
    ),
    (
        "Expired carts are never deleted",
        "The carts table grows by 2 GB a month because nothing removes abandoned carts.",
        "Add a nightly job that calls `expire` and deletes carts idle for 30 days in batches.",
        "`pytest tests/test_shop.py` shows that a 31-day-old cart is deleted and a new one is kept.",
    ),
    (
        "Capture fails after a price change",
        "Capture raises an error when a price rose, because it recomputes the total.",
        "Change `capture` to use the authorised amount stored on the order.",
        "`pytest tests/test_shop.py` passes for an order whose price changed before shipping.",
    ),
]
THIN = [("Checkout is slow", "It takes ages on Mondays because of the stock query."), ("Tidy the emails", "")]


def days_ago(days):
    return (date.today() - timedelta(days)).isoformat()


def build(folder):
    shop = Project.create(folder / "corner-shop", clean_environment(folder / "home"))
    shop.write("src/shop.py", "".join(f"def {name}(): ...\n" for name in ("refund", "expire", "capture")))
    shop.write("tests/test_shop.py", "")
    shop.run("init", "--host", "claude", "--language", "en")
    for number, (title, days, fields) in enumerate(DECISIONS, 1):
        path = f"docs/decisions/{number:04}-{'-'.join(title.lower().split()[:2])}.md"
        shop.doc(path, f"ADR-{number:04}", title, body=f"{title}.\n", updated=days_ago(days), **fields)
    for name, state, step, days in TASKS:
        matter = f"---\ntask: {name}\nstate: {state}\nupdated: {days_ago(days)}\n---\n"
        sections = f"## Background\nSee the issue.\n## Decisions\n## Next\n- {step}\n"
        shop.write(f"handoffs/HANDOFF-{name.replace(' ', '-')}.md", matter + sections)
    for title, why, how, done in READY:
        body = (
            f"## Background\n{why}\n## Direction\n{how}\n## Entry points\n`src/shop.py`\n## Done when\n{done}"
        )
        shop.run("issue", "new", title, "--body", body)
    for title, body in THIN:
        shop.run("issue", "new", title, "--body", body)
    shop.commit()
    return Path(shop.root, shop.json("report")["path"])


def photograph(page_path, picture):
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"), args=flags
        )
        page = browser.new_page(viewport={"width": 1200, "height": 800}, color_scheme="light")
        page.goto(page_path.as_uri())
        bottom = page.locator("#attention").evaluate("section => section.getBoundingClientRect().bottom")
        page.set_viewport_size({"width": 1200, "height": round(bottom) + 28})
        page.screenshot(path=picture)
        browser.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        photograph(build(Path(*sys.argv[1:] or [scratch])), ROOT / "docs" / "images" / "report.png")
