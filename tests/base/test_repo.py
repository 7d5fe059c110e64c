import os
import shutil
import time

import pytest

from warmstart.base import git
from warmstart.base.errors import Unreadable, UserError
from warmstart.base.repo import Repo
from warmstart.docs.catalog import Catalog


def opened(project):
    return Repo.open(str(project.root))


@pytest.mark.parametrize(
    "path", ["../x.md", "/x.md", "out/x.md", "link.md", ".git/config", "a/../../x", "a\0b"]
)
def test_no_path_leads_outside_the_working_tree(project, tmp_path, path):
    (project.root / "out").symlink_to(tmp_path, target_is_directory=True)
    (project.root / "link.md").symlink_to(tmp_path / "x.md")
    with pytest.raises(Unreadable, match="outside"):
        opened(project).write(path, "text")
    assert not (tmp_path / "x.md").exists()


def test_a_write_keeps_the_symlink_and_the_mode(project):
    project.write("AGENTS.md", "old")
    (project.root / "AGENTS.md").chmod(0o600)
    mode = (project.root / "AGENTS.md").stat().st_mode
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    opened(project).write("CLAUDE.md", "new")
    assert (project.root / "CLAUDE.md").is_symlink()
    assert (project.read("AGENTS.md"), (project.root / "AGENTS.md").stat().st_mode) == ("new", mode)


def test_a_file_that_cannot_be_read_is_never_overwritten(project):
    project.write("a.md", "환불".encode("cp949"))
    with pytest.raises(Unreadable, match=r"a\.md:1: is not UTF-8"):
        opened(project).write("a.md", "new")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('language = "kr"', "en, ko"),
        ('[paths]\nhandoffs = "../up"', "paths.handoffs"),
        ('[types]\nadr = "C:\\\\docs"', "types.adr.folder"),
        ('[rules]\ndead-link = "warm"', "Did you mean `warn`"),
        ('[budgets]\nstale_days = "7"', "whole number"),
        ("goals = [", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(project, setting, cause):
    project.configure(setting)
    with pytest.raises(UserError, match=cause):
        opened(project)


def test_a_config_saved_on_windows_reads_the_same(project):
    project.write(
        ".warmstart/config.toml",
        "\ufeffversion = 1\r\nLanguage = \"KO\"\r\n[types]\r\nadr = 'docs\\adr\\'\r\n",
    )
    config = opened(project).config
    assert (config.language, config.types["adr"]["folder"]) == ("ko", "docs/adr")


def test_a_cache_from_another_checkout_is_not_believed(project):
    project.doc("docs/decisions/a.md", "ADR-1", "Real title")
    project.commit()
    time.sleep(0.05)
    assert Catalog(opened(project)).view("probe", lambda: "theirs") == "theirs"
    assert Catalog(opened(project)).view("probe", lambda: "rebuilt") == "theirs"
    copy = project.root.parent / "copy"
    shutil.copytree(project.root, copy)
    time.sleep(0.05)
    assert Catalog(Repo.open(str(copy))).view("probe", lambda: "ours") == "ours"


@pytest.mark.posix  # on Windows the ctime is the time of creation
def test_an_edit_that_keeps_the_size_and_the_mtime_is_noticed(project):
    path = project.root / project.doc("docs/decisions/a.md", "ADR-1", "AAAA")
    time.sleep(0.05)
    before = path.stat()
    assert Catalog(opened(project)).docs[0].title == "AAAA"
    path.write_bytes(path.read_bytes().replace(b"AAAA", b"BBBB"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Catalog(opened(project)).docs[0].title == "BBBB"


def test_what_we_read_from_gits_folder_is_what_git_says(project):
    linked = project.worktree("feature")
    commit = linked.commit()
    project.git("pack-refs", "--all")
    root = str(linked.root)
    assert (git.branch(root), git.head(root)) == ("feature", commit)
    assert git.worktrees(root) == [str(project.root), root]
    assert git.default_branch_commits(root) == [project.git("rev-parse", "main")]
    bookmark = git.reflog_size(root)
    linked.git("checkout", "-q", "--detach")
    assert (git.branch(root), git.head(root)) == (None, commit)
    assert git.moves_since(root, bookmark) == [(commit, commit, "checkout")]
