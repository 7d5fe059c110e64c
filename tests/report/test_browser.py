"""The page in real headless Chromium, from a local file."""

import os
import shutil

import pytest

from tests.report.conftest import HOSTILE

pytestmark = pytest.mark.browser
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("needs `chromium` on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a project's report. Any console message, dialog or further request fails the test."""
    trouble, pages = [], []

    def visit(project, **options):
        address = (project.root / project.json("report")["path"]).as_uri()
        page = browser.new_page(**options)
        pages.append(page)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        page.trouble = trouble
        return page

    yield visit
    for page in pages:
        page.close()
    assert trouble == []


def shown(page, section):
    return page.locator(f"#{section} [data-items] > :visible").count()


def test_a_title_with_a_script_is_text(visit, shop):
    page = visit(shop)
    for section in ("attention", "issues", "lineage", "documents"):
        assert HOSTILE in page.inner_text(f"#{section}")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_the_policy_stops_any_other_script(visit, shop):
    page = visit(shop)
    add = "Object.assign(document.createElement('script'), {textContent: 'window.ran = true'})"
    assert page.evaluate(f"() => (document.body.append({add}), window.ran)") is None
    page.close()
    assert all("Content Security Policy" in message for message in page.trouble)
    page.trouble.clear()


def test_the_keyboard_filters_as_it_types(visit, shop):
    page = visit(shop)
    page.keyboard.press("/")
    page.keyboard.type("GIFT")
    assert [shown(page, name) for name in ("documents", "attention", "tasks")] == [1, 1, 0]
    assert page.inner_text("#documents [data-count]") == "1 / 15"
    for query in ("환불을", "정책 환불", "환불정책", "mark5x"):  # the last is inside a folded chain
        page.fill("#filter", query)
        assert (shown(page, "documents"), shown(page, "lineage")) == (1, 1)
    page.fill("#filter", "absent")
    assert page.inner_text("#announce").startswith("Matches: 0")
    page.keyboard.press("Escape")
    assert shown(page, "documents") == 10


def test_the_filter_takes_an_id_with_or_without_its_zeros(visit, project):
    for number in (9, 10):
        project.doc(f"docs/decisions/{number}.md", f"ADR-{number:04}", "Carts")
    page = visit(project)
    for query in ("adr-9", "ADR-0009", "0009"):
        page.fill("#filter", query)
        assert shown(page, "documents") == 1


def test_chips_more_and_advice_work_from_the_keyboard(visit, shop):
    page = visit(shop)
    page.press("#documents [data-only=retired]", "Enter")
    page.press("#documents .more", "Enter")
    assert shown(page, "documents") == 12
    assert page.evaluate("() => document.activeElement.dataset.group") == "retired"
    assert not page.is_visible("#issues .advice")
    page.press("#issues summary", "Enter")
    assert "warmstart issue edit" in page.inner_text("#issues .advice")


def test_a_command_is_copied_exactly(visit, shop):
    page = visit(shop, permissions=["clipboard-read", "clipboard-write"])
    page.locator("#tasks .copy").last.click()
    page.wait_for_selector(".copy.done")
    assert page.evaluate("() => navigator.clipboard.readText()") == "warmstart task resume 'old work'"


def test_the_theme_follows_the_system_and_can_be_switched(visit, shop):
    page = visit(shop, color_scheme="dark")
    red = "() => Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(red) < 50
    page.click("#theme")
    assert page.evaluate(red) > 200


def test_nothing_is_wider_than_a_small_phone(visit, shop, project):
    project.configure('language = "ko"\n')
    for each in (shop, project):
        page = visit(each, viewport={"width": 320, "height": 600})
        assert page.evaluate("() => document.documentElement.scrollWidth") == 320


def test_without_scripts_everything_is_shown(visit, shop):
    page = visit(shop, java_script_enabled=False)
    assert shown(page, "documents") == 15
    assert not page.is_visible("#filter")


def test_a_thousand_documents_make_a_short_page_that_finds_the_last(visit, project):
    for number in range(1, 1001):
        fields = {"status": "superseded", "superseded_by": f"ADR-{number + 1}"} if number < 500 else {}
        fields |= {"depends_on": "[ADR-500]"} if number > 500 else {}
        project.doc(f"docs/decisions/{number}.md", f"ADR-{number}", f"Choice n{number}n", **fields)
    page = visit(project)
    assert page.evaluate("() => document.documentElement.scrollHeight") < 5000
    page.fill("#filter", "n501n")
    assert shown(page, "documents") == 1
    assert page.locator("#lineage .found").is_visible()
