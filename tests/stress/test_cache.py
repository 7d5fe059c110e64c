"""Whatever has happened to the files or to the cache, each answer is the one that no cache would give."""

import json
import os
import random
import re
import shutil
import time

import pytest

from tests.stress.shop import ADOPTED, CONFIG, HANDOFF, ISSUE, LIVE, OLD, RETIRED_TEXT, SOURCE, SPEC

QUESTIONS = (
    ("brief",),
    ("doc", "list", "--json"),
    ("task", "list", "--json"),
    ("issue", "list", "--json"),
    ("issue", "score", "ws-11111111", "--json"),
    ("check", "--json"),
    ("search", "--any", "address refund queue", "--json"),
    ("why", SOURCE, "--json"),
)
# Each pair has one length, so that a swap leaves the file's size as it was.
SWAPS = (
    (LIVE, "status: current", "status: draft  "),
    (LIVE, "src/**", "web/**"),
    (LIVE, "Never store", "Often store"),
    (OLD, "status: superseded", "status: current   "),
    (OLD, "save_address", "load_address"),
    (OLD, "zebra table", "tiger queue"),
    (SPEC, "ADR-0002-client", "ADR-0009-absent"),
    (SPEC, "An address", "One refund"),
    (ADOPTED, "Accepted", "Rejected"),
    (HANDOFF, "state: started", "state: done   "),
    (ISSUE, "state: open", "state: done"),
    (ISSUE, "src/pay.py", "src/tax.py"),
    (CONFIG, "doc/adr", "doc/rfc"),
)


class History:
    """What happens to a repository between two questions. Each method is one thing."""

    def __init__(self, project, chance):
        self.project, self.chance = project, chance
        project.git("branch", "other")
        self.teammate = project.clone("teammate")

    def edit_unseen(self, project=None):
        """In place, keeping the size and the time."""
        for path, one, other in self.chance.sample(SWAPS, 4):
            file = (project or self.project).root / path
            if file.exists():
                status, text = file.stat(), file.read_text(encoding="utf-8")
                file.write_bytes(text.replace(*((one, other) if one in text else (other, one))).encode())
                os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))

    def checkout(self):
        self.project.commit()
        self.project.git(
            "checkout", "-q", "other" if self.project.git("branch", "--show-current") == "main" else "main"
        )
        self.edit_unseen()

    def pull(self):
        self.edit_unseen(self.teammate)
        self.teammate.commit()
        self.project.commit()
        self.project.git("pull", "-q", "--no-rebase", "--no-edit", self.teammate.root, "main", status=None)

    def rename(self):
        for path in self.chance.sample([LIVE, OLD, SPEC, ADOPTED, HANDOFF, ISSUE, SOURCE], 3):
            here = self.project.root / path
            there = here.with_stem(here.stem + "-moved")
            if here.exists() or there.exists():
                os.replace(*((here, there) if here.exists() else (there, here)))

    def configure(self):
        settings = (
            'language = "ko"',
            'goals = ["Launch"]',
            'rules = {revival = "off"}',
            'paths = {archive = "doc"}',
        )
        self.project.configure(self.chance.choice(settings) + '\nadopted = ["doc/adr"]\n')

    def damage_cache(self):
        files = sorted(
            each for each in (self.project.root / ".warmstart/cache").iterdir() if each.name[0] != "."
        )
        contents = [file.read_bytes() for file in files]
        for file, data in zip(files, contents, strict=True):
            at = self.chance.randrange(len(data) or 1)
            flipped = data[:at] + bytes(byte ^ 1 for byte in data[at : at + 1]) + data[at + 1 :]
            file.write_bytes(self.chance.choice([b"", data[:at], flipped, self.chance.choice(contents)]))

    def bring_back_an_old_cache(self):
        cache, kept = self.project.root / ".warmstart/cache", self.project.root.parent / "old-cache"
        shutil.copytree(cache, kept, dirs_exist_ok=True)
        self.edit_unseen()
        self.project.run("check", status=None)
        shutil.copytree(kept, cache, dirs_exist_ok=True)


def askers(project):
    def command(words):
        done = project.run(*words, status=None)
        return done.returncode, done.stdout, done.stderr

    def hook(event, fields):
        session = os.urandom(4).hex()  # a session is told most things only once
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(project.root), **fields}
        if fields.get("tool_name") == "Bash":  # or the latest edits could be taken for this call's
            payload["tool_use_id"] = "call"
            project.run("hook", "claude", stdin=json.dumps({**payload, "hook_event_name": "PreToolUse"}))
        done = project.run("hook", "claude", stdin=json.dumps(payload))
        return re.sub(session, "", done.stdout), done.stderr

    written = {"file_path": SOURCE, "content": "save_address()\n"}
    printed = {"tool_input": {"command": "make"}, "tool_response": {"stdout": RETIRED_TEXT}}
    hooks = (
        ("SessionStart", {}),
        ("PreToolUse", {"tool_name": "Read", "tool_input": {"file_path": OLD}}),
        ("PreToolUse", {"tool_name": "Write", "tool_input": {"file_path": LIVE, "content": "Gone."}}),
        ("PostToolUse", {"tool_name": "Write", "tool_input": written, "tool_response": {"type": "create"}}),
        ("PostToolUse", {"tool_name": "Bash", **printed}),
    )
    return [
        *((words, lambda words=words: command(words)) for words in QUESTIONS),
        *((each, lambda each=each: hook(*each)) for each in hooks),
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("STRESS_SEEDS", 1))))
def test_every_answer_is_the_one_that_no_cache_gives(shop, tmp_path, seed):
    chance = random.Random(seed)
    shop.write(SOURCE, "save_address()\n")
    history, cache, aside = History(shop, chance), shop.root / ".warmstart/cache", tmp_path / "aside"
    events = [name for name in vars(History) if not name.startswith("_")]
    time.sleep(0.05)  # what has only just changed is not cached
    answers = {str(ask()) for _, ask in askers(shop)}
    assert len(list(cache.iterdir())) > 10, "nothing was cached, so nothing is tested"
    for event in chance.sample(events, len(events)):
        getattr(history, event)()
        time.sleep(chance.choice([0, 0.05]))
        for question, ask in askers(shop):
            cached = ask()
            cache.rename(aside)
            assert cached == ask(), f"{question} after {event}"
            shutil.rmtree(cache, ignore_errors=True)
            aside.rename(cache)
            answers.add(str(cached))
    assert len(answers) > 2 * len(askers(shop)), "the events hardly changed an answer"
