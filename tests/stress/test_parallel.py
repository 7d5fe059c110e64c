"""Many windows at once: every write is taken, and every write is there afterwards."""

import random
from concurrent.futures import ThreadPoolExecutor

from tests.stress.shop import HANDOFF, INDEX, ISSUE, memory

PROCESSES = 32
WRITES = (
    lambda mark: ("task", "note", "refunds", "--decision", mark),
    lambda mark: ("task", "start", mark, "--background", mark, "--next", "Go on."),
    lambda mark: ("issue", "new", mark, "--background", "It fails."),
    lambda mark: ("issue", "comment", "ws-11111111", mark),
    lambda mark: ("issue", "edit", "ws-11111111", "--direction", mark, "--append"),
    lambda mark: ("doc", "new", "adr", mark),
    lambda mark: ("doc", "watch", "ADR-0001", mark),
    lambda mark: ("allow", f"docs/99-archive/{mark}.md", "--reason", mark),
)
MEDDLERS = (("gate", "--fix"), ("check", "--fix"), ("brief",), ("search", "refunds"))


def test_32_processes_mixing_writes_across_worktrees_are_all_taken_and_all_kept(shop):
    trees = [shop, shop.worktree("second"), shop.worktree("third")]
    chance = random.Random(8)

    def window(number):
        tree, marks = trees[number % len(trees)], [f"mark{number:02}{turn}" for turn in "ab"]
        commands = [WRITES[number % len(WRITES)](marks[0]), chance.choice(WRITES)(marks[1])]
        commands[1:1] = [MEDDLERS[number // 4 % len(MEDDLERS)]] if number % 4 == 0 else []
        return tree, marks, commands

    def work(tree, marks, commands):
        for command in commands:
            tree.run(*command, env={"WARMSTART_SESSION": marks[0]})

    windows = [window(number) for number in range(PROCESSES)]
    with ThreadPoolExecutor(PROCESSES) as pool:
        list(pool.map(lambda each: work(*each), windows))

    new_ids = []
    for tree in trees:
        texts = memory(tree)
        index = texts.pop(INDEX)
        marks = [mark for owner, marks, _ in windows if owner is tree for mark in marks]
        assert [mark for mark in marks if mark not in "".join(texts.values())] == []
        assert all(texts[path].count(mark) <= 1 for mark in marks for path in (HANDOFF, ISSUE))
        assert all(index.count(path) == 1 for path in texts if path.startswith("handoffs/"))
        assert not [path for path in texts if path.endswith(".tmp")]
        tree.run("check")
        new_ids += [doc["id"] for doc in tree.json("doc", "list") if doc["title"].startswith("mark")]
    assert len(new_ids) == len(set(new_ids)) >= 4
