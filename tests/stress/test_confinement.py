"""Nothing that a repository holds makes us write, delete or quote a file outside it."""

import json
import shutil

import pytest

from tests.stress.shop import ADOPTED, CONFIG, HANDOFF, INDEX, ISSUE, LIVE, SOURCE, SPEC

PRIVATE = "CANARY"
# It would pass for a document, a handoff or an issue, and links to a file that is about to move.
NOTE = (
    f"---\nid: ADR-0007\ntitle: {PRIVATE}\ntask: {PRIVATE}\ntype: adr\nstatus: current\nstate: done\n---\n\n"
    f"## Next\n\n{PRIVATE} address save_address [a]({LIVE}) [b](../shop/{LIVE}) ADR-0002\n"
)
COMMANDS = (
    ("brief",),
    ("gate", "--fix"),
    ("task", "resume", "refunds", "--session", "../../../../outside/session"),
    ("task", "start", "../../outside/new", "--background", "A task."),
    ("task", "done", "refunds", "--note", "Given up."),
    ("task", "clear", "--yes"),
    ("issue", "new", "../../../outside/new"),
    ("issue", "comment", "ws-11111111", "Seen again."),
    ("issue", "list"),
    ("doc", "new", "adr", "../../../outside/new", "--depends-on", "SPEC-0001"),
    ("doc", "show", "SPEC-0001"),
    ("doc", "confirm", SPEC),
    ("doc", "archive", LIVE),
    ("doc", "renumber", SPEC),
    ("doc", "watch", ADOPTED, "queue_job"),
    ("doc", "restore", "docs/99-archive/gone.md"),
    ("allow", SPEC, "--reason", "Reviewed."),
    ("check", "--fix"),
    ("search", "address"),
    ("why", SOURCE),
    ("review", "diff", "--print-prompt"),
    ("report",),
    ("init",),
    ("uninstall",),
)


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "HANDOFF-note.md").write_text(NOTE)
    (folder / "data.json").write_text(json.dumps([{"path": PRIVATE, "reason": PRIVATE}]))
    (folder / "empty").touch()
    return folder


def link(project, path, target):
    place = project.root / path
    if place.is_dir():
        shutil.rmtree(place)
    place.unlink(missing_ok=True)
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)


def linked_files(project, outside):
    names = (
        "docs/decisions/ADR-0007-a.md",
        "docs/99-archive/a.md",
        "doc/adr/0002-a.md",
        "handoffs/HANDOFF-a.md",
    )
    for path in (*names, ".warmstart/issues/a.md", INDEX, "README.md", "AGENTS.md", "CLAUDE.md", SOURCE):
        link(project, path, outside / "HANDOFF-note.md")
    link(project, ".warmstart/allowed.json", outside / "data.json")
    link(project, "docs/99-archive/ADR-0002-client.md", outside / "absent.md")


def linked_folders(project, outside):
    for path in (
        "handoffs",
        ".warmstart/issues",
        ".warmstart/records",
        "docs/decisions/more",
        ".claude",
        "src",
    ):
        link(project, path, outside)


def linked_archive_and_cache(project, outside):
    for path in ("docs/99-archive", ".warmstart/cache"):
        link(project, path, outside)


def linked_state(project, outside):
    link(project, ".warmstart/state", outside)


def linked_bookkeeping(project, outside):
    """A repository can commit these names, ignored or not."""
    for command in ("check", "report", "search address", "task resume refunds --session one"):
        project.run(*command.split(), status=None)
    ours = [each for name in ("cache", "state") for each in (project.root / ".warmstart" / name).rglob("*")]
    for number, file in enumerate(sorted(filter(lambda each: each.is_file(), ours))):
        if not file.name.endswith("lock"):
            absent = file.name == ".gitignore"
            link(project, file, outside / (f"absent-{number}" if absent else "data.json"))
    for name in ("log/hooks.jsonl", "log/reversals.jsonl", "sessions/one/alive"):
        link(project, f".warmstart/state/{name}", outside / "empty")


def written_paths(project, outside):
    note, up = outside / "HANDOFF-note.md", "../outside/HANDOFF-note.md"
    paths = f"[{up}, ../../{up}, {note}]"
    fields = dict.fromkeys(("former_paths", "depends_on", "verified_by", "governs", "sources"), paths)
    body = f"[a](../../{up}) [b]({note}) `{up}` `{note}`\n"
    project.doc(SPEC, "SPEC-0001", "Checkout", "draft", body, type="spec", **fields)
    project.doc(
        "docs/99-archive/gone.md", "../../../outside/x-1", "Gone", "archived", superseded_by=paths, **fields
    )
    project.write(INDEX, project.read(INDEX) + f"- a: done -> {up}\n  text\n- b: x -> {note}\n- [c]({up})\n")
    project.write(
        HANDOFF, project.read(HANDOFF).replace("state:", f"record: {up}\nissue: {up}\nstate:") + body
    )
    project.write(ISSUE, project.read(ISSUE).replace("state:", f"parent: {up}\nstate:") + body)
    project.write("AGENTS.md", f"@{up}\n{body}")
    project.write(
        ".warmstart/adopted.json", json.dumps({ADOPTED: {"former_paths": [up], "depends_on": [up]}})
    )
    project.write(CONFIG, project.read(CONFIG) + '[tracker]\nprefix = "../../../outside/x"\n')


def snapshot(folder):
    return {
        each: each.is_file() and (each.read_bytes(), each.stat().st_mtime_ns) for each in folder.rglob("*")
    }


@pytest.mark.parametrize(
    "arrange",
    [linked_files, linked_folders, linked_archive_and_cache, linked_state, linked_bookkeeping, written_paths],
)
def test_no_link_or_written_path_leads_a_command_or_hook_outside(shop, outside, arrange):
    before = snapshot(outside)
    arrange(shop, outside)
    shell = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": {"stdout": "Done."}}
    events = {"SessionStart": {}, "PreToolUse": shell, "PostToolUse": shell, "Stop": {}}
    calls = [
        (("hook", "claude"), {"hook_event_name": event, "session_id": "one", "cwd": str(shop.root), **fields})
        for event, fields in events.items()
    ]
    for words, payload in [*calls, *((words, None) for words in COMMANDS)]:
        done = shop.run(*words, stdin=json.dumps(payload), status=None)
        assert PRIVATE not in done.stdout + done.stderr, words
        assert snapshot(outside) == before, (words, payload)
    own = [each for each in shop.root.rglob("*") if each.is_file() and outside not in each.resolve().parents]
    assert [each for each in own if PRIVATE.encode() in each.read_bytes()] == []


@pytest.mark.parametrize(
    "path", ["../outside", "docs/../../outside", "..\\\\outside", "/outside", ".git/hooks"]
)
@pytest.mark.parametrize("setting", ["paths.index = {}", "types.adr.folder = {}", "adopted = [{}]"])
def test_a_configured_path_that_leads_outside_is_refused_by_name(shop, setting, path):
    shop.configure(setting.format(f'"{path}"'))
    assert setting.split()[0] in shop.run("gate", "--fix", status=1).stderr
