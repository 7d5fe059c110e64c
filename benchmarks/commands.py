"""Every command of the command line."""

import json
import os
import shlex
from functools import partial
from pathlib import Path

from benchmarks.content import COMMON_WORD, GOVERNED, Content
from benchmarks.corpus import cache_of, path_of, restore
from benchmarks.measure import Budget, Case, Timer
from tests.project import Project

LOOK_UP = Budget(4.5)
SEARCH = Budget(5.5)
CHECK = Budget(9, cold=18, large_megabytes=150)

_PLAN = (
    "## Stop double refunds\n- What: skip seen events in `step_1`\n- Why: a retry pays again\n- Effort: 1d\n"
)
_EXPORT = json.dumps(
    [{"number": n, "title": f"Export {n}", "body": "Text.", "state": "OPEN"} for n in range(1, 21)]
)
_UNSENT = {
    "tracker": "github:a/b",
    "action": "comment",
    "key": "1",
    "content": {"text": "Kept."},
    "saved": "",
}
# A reviewer that answers at once, so that the time is warmstart's own.
_REVIEWER = """\
case $(cat) in
  *'"criteria"'*) echo '{"findings": [], "criteria": []}' ;;
  *) echo '{"why": 2, "how": 1, "where": 0, "done": 0, "ready": false, "questions": ["Where?"]}' ;;
esac
"""


def command(
    timer: Timer, project: Project, line: str, expect: str, budget=None, *, name="", stdin="", **options
):
    """Named by its command and flags, unless a name is given."""
    words = shlex.split(line)
    name = name or " ".join(words[: 2 if words[0] in ("task", "doc", "issue", "unsent", "review") else 1])
    run = partial(timer.run, project, ["warmstart", *words], stdin)
    return Case(name, run, expect, budget or Budget(), cache=cache_of(project), **options)


def on_one_core(timer: Timer, project: Project, name: str, expect: str) -> Case:
    """As where a command cannot fork. git is held to the same core."""
    argv = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), "warmstart", name]
    return Case(f"{name} on one core", partial(timer.run, project, argv), expect, cache=cache_of(project))


def cases(timer: Timer, project: Project, content: Content) -> list[Case]:
    reads = partial(command, timer, project)
    issue, spec, decision = content.issues[0], content.spec.id, content.decision.id
    retired, source = content.retired.id, content.source(1)
    # Room for every record, or the review of a change is incomplete.
    reviewer = f"[review]\nmax_bytes = 9000000\ncommand = {json.dumps(['sh', '-c', _REVIEWER])}\n"
    Project(Path(project.env["HOME"]), {}).write(".config/warmstart/config.toml", reviewer)

    def writes(line: str, expect: str, *before: str, **options) -> Case:
        """`before` holds the shell lines that give it something to do."""
        prepare = partial(project.call, "sh", "-ec", "\n".join(before)) if before else None
        return reads(line, expect, prepare=prepare, undo=partial(restore, project), **options)

    def unsent(line: str, expect: str) -> Case:
        path = ".warmstart/state/unsent/0123abcd.json"
        undo = partial((project.root / path).unlink, missing_ok=True)
        return reads(line, expect, prepare=partial(project.write, path, json.dumps(_UNSENT)), undo=undo)

    done, draft = (
        "warmstart task done 'task 1' --note Shipped",
        f"sed -i 's/^status: .*/status: draft/' {path_of(content.spec)}",
    )
    edit = f"echo 'Also this.' >> {path_of(content.spec)}"
    return [
        reads("--version", "warmstart"),
        reads("status", "in flight"),
        reads("brief", "Decided"),
        reads("gate", "No "),
        reads("check", "No ", CHECK),
        reads("check docs", "No ", CHECK, name="check docs"),
        on_one_core(timer, project, "check", "No "),
        reads("rule", "frozen"),
        reads(f"why {content.source(GOVERNED)}", decision),
        reads(f"search {COMMON_WORD}", COMMON_WORD, SEARCH),
        reads("task list", "task 1"),
        reads("doc list", decision),
        reads(f"doc show {decision}", content.decision.title),
        reads("issue list", "ws-", LOOK_UP),
        reads(f"issue show {issue.id}", issue.title, LOOK_UP),
        reads("issue next", "ws-"),
        reads(f"issue score {issue.id}", "WHY"),
        reads(f"review issue {issue.id}", "Where?"),
        reads("review task 'task 1'", "Where?"),
        reads("daily", "ws-"),
        reads("weekly", "Cold-start rate"),
        reads("report", "report.html"),
        reads("stats", "rief"),
        reads("doctor", "Claude Code", warm_only=True),
        reads("completion bash", "complete"),
        reads("demo", "warmstart", warm_only=True),
        reads("init", "set up"),
        reads("uninstall --dry-run", ".claude/settings.json", name="uninstall --dry-run"),
        unsent("unsent list", "0123abcd"),
        unsent("unsent show 0123abcd", "Kept."),
        unsent("unsent drop 0123abcd", "0123abcd"),
        reads("unsent send", "no unsent", name="unsent send, with none waiting"),
        writes("check", "No ", edit, name="check after an edit", warm_only=True),
        writes(f"search {COMMON_WORD}", COMMON_WORD, edit, name="search after an edit", warm_only=True),
        writes("task start refunds --next 'write the test'", "HANDOFF-refunds"),
        writes("task note 'task 1' --decision 'Round each line'", "Noted"),
        writes("task resume 'task 1'", "## Next"),
        writes("task done 'task 1'", "task 1"),
        writes("task clear 'task 1' --yes", "task 1", done),
        writes("task restore 'task 1'", "task 1", done, "warmstart task clear 'task 1' --yes"),
        writes("doc new adr 'Round each line'", "ADR-"),
        writes(f"doc accept {spec}", spec, draft),
        writes(f"doc confirm {spec}", spec),
        writes(f"doc retire {decision}", decision),
        writes(f"doc watch {retired} old_ledger", "old_ledger"),
        writes(f"doc archive {retired}", "99-archive"),
        writes(f"doc restore {retired}", retired),
        writes(f"doc renumber {spec}", "SPEC-"),
        writes(f"allow {path_of(content.decision)} --reason 'A typo'", decision),
        writes("issue new 'Round each line' --background 'Totals are a cent off.'", "ws-"),
        writes(f"issue edit {issue.id} --direction 'Round in `step_1`.'", issue.id),
        writes(f"issue comment {issue.id} 'Seen again.'", issue.id),
        writes(f"issue close {issue.id}", issue.id),
        writes("issue plan -", "ws-", stdin=_PLAN),
        writes("issue import -", "20", stdin=_EXPORT),
        writes("review diff", "Blind review", f"echo 'x = 1' >> {source}"),
    ]
