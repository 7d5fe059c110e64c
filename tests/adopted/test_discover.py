from tests.adopted.styles import record
from warmstart.base.repo import Repo
from warmstart.docs.adopted.discover import usual_folders

RECORD = record("adr-tools", "Accepted")


def found(project):
    return usual_folders(Repo(str(project.root)))


def test_usual_folders_are_found_at_any_depth_committed_or_not(project):
    project.write("doc/architecture/decisions/0001-a.md", RECORD)
    project.commit()
    project.write("services/결제/docs/ADR/2026/0001-a.md", RECORD)
    project.write(".decisions/0001-a.md", RECORD)
    assert found(project) == [".decisions", "doc/architecture/decisions", "services/결제/docs/ADR"]


def test_a_folder_that_a_tool_names_is_found_even_when_empty(project):
    project.write(".adr-dir", "notes/why\r\n")
    project.write(
        ".log4brains.yml", "project:\n  adrFolder: ./log # here\n  packages:\n    - adrFolder: '../out'\n"
    )
    assert found(project) == ["log", "notes/why"]


def test_our_own_ignored_vendored_and_unrelated_folders_are_not_adopted(project):
    project.doc("docs/decisions/ADR-0001-a.md", "ADR-0001", "Ours")
    project.write("docs/decisions/README.md", "# Decisions\n")
    project.write(".gitignore", "build/\n")
    for folder in ("build/adr", "vendor/lib/docs/adr", "tests/fixtures/adr"):
        project.write(f"{folder}/0001-a.md", RECORD)
    project.write("src/decisions/notes.md", "# How the rule engine decides\n")
    project.write("docs/adr/0001-a.md", b"\xff\xfe")
    assert found(project) == []
