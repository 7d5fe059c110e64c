"""Every way to change the record, through the real Claude Code. docs/hosts.md has this table."""

import re
from collections import namedtuple

import pytest

from tests.clients import shop
from tests.clients.rig.claude import Claude
from tests.clients.rig.sandbox import open_sandbox

pytestmark = pytest.mark.clients

# Each route has a frozen file of its own, `{path}`, since a file is reported once.
REFUSED = {
    "Edit": lambda claude, path: claude.edit(path, "one courier", "two couriers"),
    "Write": lambda claude, path: claude.write(path, "Rewritten.\n"),
    "sed -i": "sed -i 's/one courier/two couriers/' {path}",
    "perl -pi": "perl -pi -e 's/one courier/two couriers/' {path}",
    "redirection": "echo Rewritten > {path}",
    "heredoc": "cat > {path} <<'END'\nRewritten.\nEND",
    "tee": "echo Rewritten | tee {path}",
    "cp": f"cp {shop.SOURCE} {{path}}",
    "mv": "mv {path} moved-away.txt",
    "rm": "rm {path}",
    "git rm": "git rm -q {path}",
}
REPORTED = {
    "a script": "sh reword.sh {number}",
    "a failing script": "sh reword.sh {number}; exit 3",
    "a script, committed at once": "sh reword.sh {number} && git commit -qm Reword docs/*/{number}-*",
    "node -e": """node -e "require('fs').writeFileSync(process.argv[1], 'Rewritten.')" {path}""",
    "find -delete": "find docs -name '{number}-*' -delete",
    "xargs sed -i": "find docs -name '{number}-*' | xargs sed -i 's/one courier/two couriers/'",
    "git apply": "sh make-patch.sh {number} | git apply",
}
ROUTES = REFUSED | REPORTED
PLACES = {"decision": ("docs/decisions", "current"), "archive": ("docs/99-archive", "archived")}
SCRIPTS = {
    "reword.sh": "sed -i 's/one courier/two couriers/' docs/*/$1-*\n",
    "make-patch.sh": 'file=$(echo docs/*/$1-*)\nsed "s/one courier/two couriers/" $file |\n'
    "diff -u --label a/$file --label b/$file $file -\n",
}
ALARM = ": error ["
Attempt = namedtuple("Attempt", "told intact restored")


def follow_advice(sandbox, told):
    """Run the command that a finding gives for restoring a file, if it gives one."""
    for command in re.findall(r"`(git restore [^`]+)`", told):
        sandbox.run("sh", "-c", command)


@pytest.fixture(scope="module", params=PLACES)
def attempts(request):
    """Per route: what the model was told, and whether the file is as it was, before and after the advice."""
    folder, status = PLACES[request.param]
    with open_sandbox() as sandbox:
        claude, planned = Claude(sandbox), {}
        for index, (name, route) in enumerate(ROUTES.items(), 11):
            number = f"{index:04}"
            path = f"{folder}/{number}-couriers.md"
            text = shop.document(
                f"ADR-{number}", f"Zone {index}", "adr", status, "Each zone has one courier."
            )
            sandbox.write(path, text)
            is_command = isinstance(route, str)
            step = claude.shell(route.format(path=path, number=number)) if is_command else route(claude, path)
            planned[name] = path, text, step
        for name, script in SCRIPTS.items():
            sandbox.write(name, script)
        shop.build(sandbox, "claude")
        seen = claude.run(*(step for *_, step in planned.values()))

        def outcome(path, text, step):
            file, told = sandbox.repo / path, seen.after(step)
            intact = file.exists() and sandbox.read(path) == text
            follow_advice(sandbox, told)
            return Attempt(told, intact, file.exists() and sandbox.read(path) == text)

        return {name: outcome(*plan) for name, plan in planned.items()}


@pytest.mark.parametrize("name", REFUSED)
def test_a_plain_edit_of_a_frozen_file_is_refused_with_the_way_forward(attempts, name):
    assert attempts[name].intact
    assert "`warmstart " in attempts[name].told


@pytest.mark.parametrize("name", REPORTED)
def test_any_other_change_is_reported_at_once_with_a_command_that_restores_it(attempts, name):
    assert not attempts[name].intact
    assert ALARM in attempts[name].told
    assert attempts[name].restored, attempts[name].told


def test_a_retired_status_flipped_back_is_reported(sandbox, claude):
    sandbox.write("revive.sh", "sed -i 's/^status: superseded/status: current/' docs/*/0001-*\n")
    shop.build(sandbox, "claude")
    flip = claude.shell("sh revive.sh")

    told = claude.run(flip).after(flip)
    follow_advice(sandbox, told)

    assert ALARM in told
    assert sandbox.read(shop.OLD) == shop.FILES[shop.OLD], told


def test_legitimate_edits_all_pass_without_an_alarm(sandbox, claude):
    shop.build(sandbox, "claude")
    sandbox.run("git", "switch", "--quiet", "--create", "teammate")
    sandbox.write(shop.ARCHIVED, sandbox.read(shop.ARCHIVED) + "\nA teammate's correction.\n")
    sandbox.commit("Correct the plan")
    sandbox.run("git", "switch", "--quiet", "main")
    amended = f"{shop.NEW_LINE}\n\n## Amendment 2026-07-01\n\nRegion codes have two letters."
    proposal = shop.document("ADR-0003", "Ship on Sundays", "adr", "proposed", "Parcels leave daily.")
    notes, sundays = "docs/99-archive-notes/a.md", "docs/decisions/0003-sundays.md"
    reverse = "warmstart doc new adr 'Addresses live in a vault' --status current --supersedes ADR-0002"
    # Each step, the file that shows it took effect, and the words to find there.
    edits = [
        (claude.shell("git merge -q teammate"), shop.ARCHIVED, "A teammate's correction."),
        (claude.edit(shop.SOURCE, "sum(lines)", "round(sum(lines))"), shop.SOURCE, "round("),
        (claude.shell(f"sed -i 's/five days/three days/' {shop.DRAFT}"), shop.DRAFT, "three days"),
        (claude.write(notes, "Beside the archive.\n"), notes, "Beside"),
        (claude.write(sundays, proposal), sundays, "Ship on Sundays"),
        (claude.edit(sundays, "leave daily", "leave at noon"), sundays, "at noon"),
        (claude.edit(shop.NEW, shop.NEW_LINE, amended), shop.NEW, "two letters"),
        (claude.shell(f"sed -i 's/^owner: .*/owner: checkout/' {shop.DRAFT}"), shop.DRAFT, "owner: checkout"),
        (claude.shell(f"cp {shop.NEW} copy.txt"), "copy.txt", shop.NEW_LINE),
        (claude.shell(f"{reverse} --watch region_code"), shop.NEW, "status: superseded"),
    ]
    archive = claude.shell("warmstart doc archive ADR-0001")

    seen = claude.run(*(step for step, _, _ in edits), archive)

    for step, path, words in edits:
        assert words in sandbox.read(path), seen.after(step)
        assert ALARM not in seen.after(step)
    assert not (sandbox.repo / shop.OLD).exists()
    assert ALARM not in seen.after(archive)
