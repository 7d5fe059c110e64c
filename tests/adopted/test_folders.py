"""Whole folders, through the real command."""

import json

import pytest

from tests.adopted.styles import record
from warmstart.base.repo import Repo
from warmstart.docs.catalog import Catalog

LIVE = record("adr-tools", "Accepted")


def adopt(project, files):
    for path, text in files.items():
        project.write(f"why/{path}", text)
    return project.run("init", "--host", "claude-code", "--adopt", "why")


def successors(project, path):
    catalog = Catalog(Repo(str(project.root)))
    return [getattr(each, "path", None) for each in catalog.direct_successors(catalog.by_path[path])]


def test_a_successor_is_found_however_it_is_cited(project):
    citations = {
        "[streams][next]\n\n[next]: 0090-use-streams.md": True,
        '<a href="0090-use-streams.md">streams</a>': True,
        '[streams]({{< relref "0090-use-streams.md" >}})': True,
        "[streams](0090-use-streams.html)": True,
        "[streams](0090-its-old-name.md)": True,
        "[streams](https://example.com/handbook/0090-use-streams/)": True,
        "[[ADR-0090]]": True,
        '"Streams for all"': True,
        "[another team's](../other/0090-its-own.md)": False,
        "https://example.com/other/adr-90": False,
        "RFC-90": False,
    }
    paths = [f"{number:04}-old.md" for number in range(1, len(citations) + 1)]
    files = {
        path: f"# Old\n\nStatus: Superseded by {each}\n" for path, each in zip(paths, citations, strict=True)
    }
    adopt(project, {**files, "0090-use-streams.md": "# Streams for all\n\nStatus: Accepted\n"})
    found = [successors(project, f"why/{path}") == ["why/0090-use-streams.md"] for path in paths]
    assert dict(zip(citations, found, strict=True)) == citations


def test_a_subfolder_that_counts_from_one_means_its_own_records(project):
    old = record("adr-tools", "Superseded by ADR-2")
    adopt(project, {"web/0001-a.md": old, "web/0002-b.md": LIVE, "api/0002-c.md": LIVE})
    assert successors(project, "why/web/0001-a.md") == ["why/web/0002-b.md"]


@pytest.mark.parametrize(
    ("paths", "clash"),
    [
        (["web/0001-a.md", "api/0001-b.md"], False),
        (["0001-a.md", "0001-a.ko.md", "0001-a-annex.md"], False),
        (["2026-03-a.md", "2026-03-b.md", "260301-a.md", "260301-b.md"], False),
        (["0001-a.md", "0001-b.md"], True),
        (["0001-a/README.md", "0001-b/README.md"], True),
        (["accepted/0001-a.md", "proposed/0001-b.md"], True),
    ],
)
def test_only_an_accidentally_shared_id_is_reported(project, paths, clash):
    adopt(project, dict.fromkeys(paths, LIVE))
    assert ("duplicate-id" in project.run("check").stdout) == clash


def test_a_folder_is_a_record_unless_it_only_groups_them(project):
    files = dict.fromkeys(["0001-a/README.md", "0002-b/adr.md", "use-queues/index.md"], LIVE)
    pages = dict.fromkeys(
        ["2026/README.md", "web/README.md", "0001-a/notes.md", "0002-b/notes.md"], "# Page\n"
    )
    adopt(project, {**files, **pages})
    listed = json.loads(project.run("doc", "list", "--json").stdout)
    expected = {"ADR-0001", "ADR-0002", "use-queues", "0001-a-notes", "0002-b-notes"}
    assert {each["id"] for each in listed} == expected


@pytest.mark.parametrize(
    ("name", "told"), [("0001-a.adoc", True), ("0001-a.rst", True), ("index.rst", False)]
)
def test_records_in_another_markup_are_reported_when_adopting(project, name, told):
    assert (f"why/{name}" in adopt(project, {name: "= A\n"}).stdout) == told
