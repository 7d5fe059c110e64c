"""What the page holds, and where it is written."""

import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from warmstart.base.repo import Repo
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import Doc
from warmstart.report.lineage import families


def page(project):
    return project.run("report", "--out", "-").stdout


def section(html, name):
    return re.sub(r"<[^>]+>", "", re.search(rf'<section id="{name}".*?</section>', html, re.S)[0])


def test_it_holds_no_retired_text_secret_or_path_of_this_machine(shop):
    html = page(shop)
    for private in ("zanzibar", "quagga", "ghp_", str(shop.root.parent), "someone"):
        assert private not in html
    for shown in ("Cart store mark1x", "Now: ADR-13", "./src/a.py", "~/notes.txt", "side work"):
        assert shown in html


def test_everything_that_needs_attention_has_its_command(shop):
    text = section(page(shop), "attention")
    for command in (
        "task resume &#39;old work&#39;",
        "issue edit ws-",
        "doc show ADR-15",
        "depends-on-retired",
    ):
        assert command in text
    assert text.count("handoff-stale") == 1


def test_tasks_have_an_age_and_an_owner_and_drift_is_listed(shop):
    html = page(shop)
    assert re.search(r"days ago.*Owner: tester", section(html, "tasks"), re.S)
    assert re.search(r"src/cart.py revival.*ADR-3", section(html, "drift"), re.S)


def test_a_rule_that_is_off_needs_no_attention(project):
    project.run("issue", "new", "Vague")
    assert "One thing needs mending" in page(project)
    project.configure('[rules]\nissue-thin = "off"\n')
    assert "Nothing needs mending" in page(project)


def test_a_title_cannot_offer_a_shell_command(project):
    project.doc("docs/decisions/1.md", "ADR-1", '"`warmstart x; touch y`"', "deprecated")
    project.doc("docs/decisions/2.md", "ADR-2", "Leans on it", depends_on="[ADR-1]")
    commands = re.findall(r'class="command"><code>(.*?)</code>', page(project))
    assert commands
    assert not [command for command in commands if "touch" in command]


def test_the_default_file_is_ignored_by_git_and_can_be_made_again(project):
    path = project.json("report")["path"]
    project.run("report")
    assert "Nothing is recorded yet" in project.read(path)
    assert project.git("status", "--porcelain") == ""


def test_another_kind_of_file_is_never_replaced(project):
    project.write("README.md", "Mine.\n")
    assert "left alone" in project.run("report", "--out", "README.md", status=1).stderr
    assert project.read("README.md") == "Mine.\n"
    for out in ("site/", "site/report.html"):
        assert project.json("report", "--out", out)["path"] == "site/report.html"


def test_a_tracker_without_credentials_still_gives_a_page_that_says_so(project):
    project.configure('language = "ko"\n[tracker]\nspec = "linear:HMI"\n')
    done = project.run("report", "--out", "-")
    assert "LINEAR_API_KEY" in done.stderr
    assert '<html lang="ko"' in done.stdout
    assert "트래커를 읽지 못해" in done.stdout


def test_a_long_chain_is_folded_and_a_retired_premise_is_marked(shop):
    (family,) = families(Catalog(Repo(str(shop.root))))
    assert [len(row.folded) for row in family.rows if row.folded] == [9]
    assert [row.doc.id for row in family.rows if row.shaky] == ["ADR-14"]
    assert (len(family.rows), family.rows[-1].doc.id) == (7, "ADR-1")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.booleans()), max_size=25), st.booleans())
def test_any_graph_shows_each_linked_document_once_above_its_targets(project, links, circles):
    links = [(a, b, replaces) for a, b, replaces in links if a > b or (circles and a < b)]
    docs = [
        Doc(
            path=f"d/{number}.md",
            id=f"D-{number}",
            status="superseded" if number % 6 else "current",
            supersedes=[f"D-{b}" for a, b, replaces in links if a == number and replaces],
            depends_on=[f"D-{b}" for a, b, replaces in links if a == number and not replaces],
        )
        for number in range(12)
    ]
    found = families(Catalog(Repo(str(project.root))).narrowed(docs))
    order = [doc.id for family in found for doc in family.docs]
    assert sorted(order) == sorted({f"D-{number}" for link in links for number in link[:2]})
    assert circles or all(order.index(f"D-{a}") < order.index(f"D-{b}") for a, b, _ in links)
    assert all(row.x < family.width <= 120 for family in found for row in family.rows)
