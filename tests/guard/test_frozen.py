import ntpath

import pytest

from tests.guard.agent import Agent, Answer
from tests.guard.shop import ARCHIVED, LIVE, OLD
from warmstart.base import repo as repo_module
from warmstart.base.repo import Repo

REWRITE = f"python3 -c \"import glob; open(glob.glob('{LIVE[:23]}*')[0], 'a').write('More.')\""


def test_an_edit_of_a_frozen_body_is_refused_with_the_ways_forward(agent):
    answer = agent.edit(LIVE, "The browser", "The server")
    assert answer.denied
    assert all(way in answer.reason for way in ("--supersedes ADR-0002", "warmstart allow"))


@pytest.mark.parametrize(
    "command",
    [
        f"sed -i s/browser/server/ {LIVE}",
        f"perl -pi -e s/browser/server/ {LIVE}",
        f"echo more >> {LIVE}",
        f"cat > {LIVE} <<'END'\nnew\nEND",
        f"date | tee {LIVE}",
        f"mv {LIVE} /tmp/",
        f"git rm -q '{ARCHIVED}'",
        "rm docs/decisions/*.md",
        "rm -rf docs",
        "cd docs/99-archive && rm *",
        f"cp src/pay/checkout.js {OLD}",
        "mv src/pay/checkout.js docs/99-archive/x.md",
    ],
)
def test_plain_shell_edits_are_refused_up_front(agent, command):
    assert agent.shell(command).denied


@pytest.mark.parametrize(
    "command",
    [
        REWRITE,
        f"{REWRITE}; false",
        f"{REWRITE} && git commit -qam x",
        "find docs -name '*client*' -delete",
        "find docs -name '*.md' | grep server | xargs sed -i 's/^status:.*/status: current/'",
    ],
)
def test_any_other_route_is_reported_afterwards_and_again_at_stop(agent, command):
    assert "error" in agent.shell(command).context
    assert "error" in agent.stop().context
    assert agent.stop().silent


def test_a_change_that_was_undone_is_not_raised_at_stop(agent):
    agent.shell(REWRITE)
    assert agent.shell(f"git restore {LIVE}").silent
    assert agent.stop().silent


@pytest.mark.parametrize(
    "command",
    [
        f"cat >> {LIVE} <<'END'\n\n## Amendment 2027-01-02\n\nAlso phone numbers.\nEND",
        f"printf '\\n## Amended %s\\n\\nAlso names.\\n' $(date +%F) >> {LIVE}",
        "warmstart doc archive ADR-0001 && git add -A && git commit -qm x",
        "warmstart doc retire ADR-0002; true",
        f"cp {LIVE} /dev/null; touch {LIVE}",
        "mkdir docs/99-archive-notes && echo x > docs/99-archive-notes/a.md",
        "python3 -c \"import glob; [open(f, 'a').write('\\n\\n') for f in glob.glob('docs/*/*.md')]\"",
    ],
)
def test_legitimate_changes_pass_in_silence(agent, command):
    answer = agent.shell(command)
    assert not answer.denied
    assert "error" not in answer.context
    assert agent.stop().silent


def test_a_decision_that_is_not_on_the_default_branch_can_still_be_edited(agent, shop):
    path = shop.doc("docs/decisions/ADR-0003-x.md", "ADR-0003", "New")
    assert not agent.edit(path, "Body", "Better body").denied


def test_allow_is_an_exit_that_the_person_hears_of(agent):
    assert "warmstart allow" in agent.shell(f"warmstart allow {LIVE} --reason typo").notice
    assert not agent.edit(LIVE, "browser", "client").denied


def test_the_switch_turns_every_guard_off_and_says_so(shop):
    agent = Agent(shop)
    agent.env["WARMSTART"] = "off"
    assert "off" in Answer(agent.hook("SessionStart")).notice
    assert agent.write(ARCHIVED, "x").silent


def test_what_a_pull_or_a_stash_brings_raises_no_alarm(agent, shop):
    teammate = shop.clone("teammate")
    teammate.write(ARCHIVED, teammate.read(ARCHIVED) + "Theirs.\n")
    teammate.commit()
    assert agent.shell(f"git pull -q {teammate.root} main").silent
    shop.write(LIVE, shop.read(LIVE) + "The person's own.\n")
    assert agent.shell("git stash -q").silent
    assert agent.shell("git stash pop -q && true").silent
    assert agent.stop().silent


def test_another_windows_change_is_not_ours(agent, shop):
    other = Agent(shop, "two")
    other.start()
    told = []
    assert agent.shell("true", meanwhile=lambda: told.append(other.shell(REWRITE).context)).silent
    assert "error" in told[0]
    assert agent.stop().silent


def test_a_conflict_in_a_retired_file_can_be_read_and_resolved(agent, shop):
    text = shop.read(ARCHIVED)
    shop.git("checkout", "-qb", "side")
    shop.write(ARCHIVED, text + "Side.\n")
    shop.commit()
    shop.git("checkout", "-q", "main")
    shop.write(ARCHIVED, text + "Main.\n")
    shop.commit()
    assert agent.shell("git merge side").silent
    assert "Side." in agent.read(ARCHIVED).output
    assert agent.write(ARCHIVED, text + "Main.\nSide.\n").silent
    assert agent.shell("git commit -qam merge").silent


def test_a_sibling_worktrees_archive_is_guarded_too(agent, shop):
    linked = shop.worktree("feature")
    assert agent.shell(f"cd {linked.root} && rm '{ARCHIVED}'").denied


def test_backslashes_name_the_same_file(agent, shop):
    assert agent.before("Write", file_path=f"{shop.root}\\docs\\99-archive\\a.md", content="x").denied


@pytest.mark.parametrize("path", ["C:\\shop\\docs\\99-archive\\a.md", "c:/shop/docs/99-archive/a.md"])
def test_windows_paths_are_found_below_the_root(shop, monkeypatch, path):
    repo = Repo.open(str(shop.root))
    repo.root = "C:\\shop"
    monkeypatch.setattr(repo_module, "os", type("Windows", (), {"path": ntpath, "sep": "\\"}))
    assert repo.relative(path, "C:\\") == "docs/99-archive/a.md"
    assert repo.relative(path.replace("shop", "shop2"), "C:\\") is None


def test_a_term_that_was_only_moved_or_went_to_an_ignored_file_is_no_revival(agent, shop):
    shop.write("src/legacy.py", "save_address(user)\n")
    shop.write(".gitignore", shop.read(".gitignore") + "*.log\n")
    shop.commit()
    assert "revival" not in agent.shell("git mv src/legacy.py src/kept.py").context
    assert "revival" not in agent.shell("echo 'save_address(x)' > run.log").context
    assert "revival" in agent.shell("echo 'save_address(x)' > src/new.py").context
