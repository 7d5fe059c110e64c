"""`warmstart search`, and its cache."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.trackers.site import REMOTE, Site

TOKEN = "ghp_" + "a1B2" * 9


def settle(project):
    """Nothing is cached until the files are old enough for a later edit to show."""
    time.sleep(0.05)
    project.run("search", "anything")


@pytest.fixture
def shop(project):
    project.doc(
        "docs/decisions/1.md", "ADR-0001", "Carts in memory", "superseded", "Use zanzibar for a refund.\n",
        superseded_by="ADR-0002", summary="quagga",
    )  # fmt: skip
    project.doc(
        "docs/decisions/2.md", "ADR-0002", "Carts in a cookie", "superseded", superseded_by="ADR-0003"
    )
    project.doc(
        "docs/decisions/3.md", "ADR-0003", "Carts in rows", body="Intro.\n\nRefund, refund, refund.\n"
    )
    project.doc("docs/specs/4.md", "SPEC-0001", "Refund policy", "draft", "Thirty days.\n", type="spec")
    project.run("issue", "new", "Slow checkout", "--body", "A refund takes a minute.")
    project.run("task", "start", "ledger", "--background", "Money moves.", "--next", "Book each refund")
    project.commit()
    settle(project)
    return project


def ids(project, *arguments):
    return [hit["id"] for hit in project.json("search", *arguments)]


def test_titles_come_first_and_the_retired_last(shop):
    hits = shop.json("search", "refund")
    assert [hit["id"] for hit in (hits[0], hits[1], hits[-1])] == ["SPEC-0001", "ADR-0003", "ADR-0001"]
    assert {hit["kind"] for hit in hits} == {"doc", "issue", "task"}
    assert hits[1]["snippet"] == "Refund, refund, refund."
    assert "NOT DECIDED" in hits[0]["caveat"]


def test_an_id_finds_its_document_before_those_that_cite_it(shop):
    shop.doc("docs/decisions/5.md", "ADR-0005", "Amends ADR-0002")
    assert ids(shop, "adr", "2")[0] == "ADR-0002"


def test_a_retired_hit_is_its_label_and_live_successor(shop):
    for query in ("zanzibar", "quagga"):
        (hit,) = shop.json("search", query)
        assert (hit["snippet"], hit["successors"]) == (None, ["ADR-0003"])
        assert query not in str(hit)
        assert shop.run("search", query).stdout == f"doc {hit['label']}\n"


def test_no_document_text_is_in_the_cache_even_before_it_is_retired(shop):
    shop.doc("docs/decisions/6.md", "ADR-0006", "Queues", body="Use the wombat 왈라비.\n")
    settle(shop)
    assert ids(shop, "wombat") == ["ADR-0006"]
    cached = b"".join(path.read_bytes() for path in (shop.root / ".warmstart/cache").iterdir())
    assert b"Queues" in cached
    assert not [word for word in ("wombat", "왈라", "zanzibar", "quagga") if word.encode() in cached]


def test_filters_narrow_and_the_limit_counts_the_rest(shop):
    assert ids(shop, "refund", "--kind", "task") == ["ledger"]
    assert ids(shop, "refund", "--type", "spec") == ["SPEC-0001"]
    assert ids(shop, "refund", "--status", "retired", "--status", "current") == ["ADR-0003", "ADR-0001"]
    assert "3 more" in shop.run("search", "refund", "--limit", "2").stdout
    assert len(ids(shop, "refund", "--limit", "0")) == 5
    assert "--any" in shop.run("search", "thirty", "zanzibar").stdout
    assert ids(shop, "--any", "thirty", "zanzibar") == ["SPEC-0001", "ADR-0001"]


def test_a_question_finds_its_answer(project):
    for number, title in enumerate(
        ["쿠폰 사용 시 비관적 락 적용", "ミラーに SQLite を使う", "Keep carts in Redis"], 1
    ):
        project.doc(f"docs/decisions/{number}.md", f"ADR-000{number}", title)
    questions = ["왜 비관적 락을 썼나요?", "なぜ SQLite を使うのか", "Where should we keep carts?"]
    assert [ids(project, question) for question in questions] == [["ADR-0001"], ["ADR-0002"], ["ADR-0003"]]


def test_with_no_hit_the_closest_are_offered_as_such_and_the_retired_stay_labels(shop):
    header, first, *rest = shop.run("search", "why did we choose zanzibar for a refund").stdout.splitlines()
    assert header == "Nothing has all of these words. The closest:"
    assert first.startswith('doc ADR-0001 "Carts in memory" (superseded')
    assert rest[-1] == "With some of the words: 5. `--any` lists them."
    assert "zanzibar" not in "".join(rest)
    assert ids(shop, "choose zanzibar") == []
    assert shop.run("search", "choose okapis").stdout == "Nothing found.\n"


def test_a_snippet_has_a_links_words_and_its_target_only_if_that_matched(project):
    project.doc("docs/decisions/1.md", "ADR-0001", "Long", body="See [the otter](https://zoo.example/den).\n")
    assert project.json("search", "otter")[0]["snippet"] == "See the otter."
    assert "zoo.example" in project.json("search", "zoo")[0]["snippet"]


def test_bad_input_is_a_usage_error_that_says_why(shop):
    assert "`current`" in shop.run("search", "x", "--status", "curent", status=2).stderr
    assert "1000" in shop.run("search", "x" * 1001, status=2).stderr
    assert "Give some words" in shop.run("search", " ", status=2).stderr


def test_the_longest_queries_are_answered(shop):
    syllables = [chr(0xAC00 + 7 * at) for at in range(1000)]
    for query in ("".join(syllables), " ".join(syllables[:500]), "-".join("ab" * 250)):
        assert ids(shop, query) == []


def test_an_updated_index_answers_as_a_new_one_does(shop):
    shop.write("docs/decisions/3.md", shop.read("docs/decisions/3.md").replace("Intro", "Otter"))
    (shop.root / "docs/decisions/2.md").unlink()
    shop.run("task", "note", "ledger", "--next", "Refund the otter")
    shop.run("issue", "close", shop.json("issue", "list")[0]["id"])
    updated = [shop.json("search", query) for query in ("refund", "otter", "intro", "carts")]
    assert (len(updated[1]), updated[2]) == (2, [])
    shutil.rmtree(shop.root / ".warmstart/cache")
    assert updated == [shop.json("search", query) for query in ("refund", "otter", "intro", "carts")]


def test_an_unchanged_repository_is_not_indexed_again(shop):
    index = shop.root / ".warmstart/cache/search.db"
    before = index.stat().st_ctime_ns
    assert ids(shop, "refund")
    assert index.stat().st_ctime_ns == before


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:5000], lambda data: data.replace(b"Slow", b"Evil")]
)
def test_a_damaged_index_changes_no_answer(shop, damage):
    expected, index = shop.json("search", "refund"), shop.root / ".warmstart/cache/search.db"
    index.write_bytes(damage(index.read_bytes()))
    assert shop.json("search", "refund") == expected


def test_an_index_that_came_with_the_repository_is_not_believed(shop):
    index = shop.root / ".warmstart/cache/search.db"
    index.write_bytes(index.read_bytes().replace(b"Slow", b"Evil"))
    shop.git("add", "-f", ".warmstart/cache")
    shop.commit()
    assert "Slow checkout" in shop.clone("copy").run("search", "refund").stdout


def test_a_cache_that_cannot_be_written_changes_no_answer(shop):
    expected = shop.json("search", "refund")
    shutil.rmtree(shop.root / ".warmstart/cache")
    shop.write(".warmstart/cache", "a file in the folder's place")
    assert shop.json("search", "refund") == expected


def test_many_processes_at_once_agree(shop):
    expected = shop.json("search", "refund")
    shutil.rmtree(shop.root / ".warmstart/cache")
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: shop.json("search", "refund"), range(6))) == [expected] * 6
    assert not [name for name in os.listdir(shop.root / ".warmstart/cache") if name.endswith(".tmp")]


def test_a_sibling_worktrees_handoff_is_found_once(shop):
    other = shop.worktree("feature")
    other.run("task", "start", "환불 정책", "--next", "수달을 부른다")
    (hit,) = shop.json("search", "수달")
    assert (hit["id"], hit["branch"]) == ("환불 정책", "feature")
    assert ids(shop, "ledger") == ["ledger"]


def test_an_unreadable_file_is_named_and_never_quoted(shop):
    shop.write("docs/decisions/9.md", "---\nid: [\n---\nrefund narwhal\n")
    printed = shop.run("search", "refund").stdout
    assert "Not searched: docs/decisions/9.md" in printed
    assert "narwhal" not in printed


def test_secrets_and_escape_codes_are_not_shown(project):
    project.doc("docs/decisions/1.md", "ADR-0001", f"Key {TOKEN}", body=f"Deploy \x1b[31mwith {TOKEN} now.\n")
    printed = project.run("search", "deploy").stdout
    assert "Deploy with [secret removed] now." in printed
    assert "ghp_" not in printed


def test_a_snippet_shows_a_match_far_into_a_paragraph(project):
    project.doc(
        "docs/decisions/1.md", "ADR-0001", "Long", body="가나다 " * 300 + "환불을 한다 " + "끝 " * 300
    )
    (hit,) = project.json("search", "환불이")
    assert "환불을 한다" in hit["snippet"]
    assert len(hit["snippet"]) <= 160


def test_a_tracker_that_was_never_fetched_is_named(project):
    project.configure('[tracker]\nspec = "linear:HMI"\n')
    assert "warmstart issue list" in project.run("search", "refund").stdout


@pytest.mark.parametrize("kind", REMOTE)
def test_a_remote_trackers_issues_are_searched_as_last_fetched(bare, kind):
    site = Site(bare, kind)
    try:
        key = site.new("환불 정책", "--body", "Ask the otter.")
        site.listed()
        assert ids(site, "otter") == [key]
        site.run("issue", "edit", key, "--title", "배송 정책")
    finally:
        site.fake.stop()
    assert (ids(site, "배송을"), ids(site, "환불을")) == ([key], [])
