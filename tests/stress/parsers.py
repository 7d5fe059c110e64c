"""Every parser that we wrote, each as a function of one text that asserts what must hold for any text.

A parser may refuse its text with a `UserError`. Any other exception is a fault.
"""

import contextlib
import json
import os
import tempfile

from hypothesis import strategies

from warmstart.base import config, config_reader, dates, frontmatter, globs, outline, secrets
from warmstart.base import text as texts
from warmstart.base.errors import UserError
from warmstart.base.repo import Repo
from warmstart.docs import links, reader, terms
from warmstart.docs.adopted import essence, writer
from warmstart.docs.adopted import reader as adopted_reader
from warmstart.docs.places import Place
from warmstart.docs.wording import Wording
from warmstart.guard import shell, shell_files
from warmstart.guard.printed import Printed
from warmstart.hosts import patch
from warmstart.issues import blocks, doors, effort, times
from warmstart.issues.imports.reader import read_export
from warmstart.issues.model import Comment
from warmstart.issues.plans.reader import read_plan
from warmstart.issues.score import scorer
from warmstart.issues.trackers import local_file
from warmstart.search import query, snippets, words
from warmstart.setup.edits.jsontext import Document
from warmstart.tasks import editing, handoff, index_lines

# What the formats are made of. Texts are strung together from these, so that they get past the first check.
PIECES = (
    *"\n\n\n\r\t  #*_-+=|>`~\\/.,:;!?&$@%'\"()[]{}<>0a1Z가：、，²٣İß\0\x0c\x85\xa0\u2028\u3000\ufeff",
    *("\r\n", "\n\n", "    ", "---\n", "...\n", "===\n", "```\n", "~~~\n", "<!--", "-->", "- ", "1. ", "**"),
    *("# ", "## ", "### ", "| ", "|---|---|\n", "](", "]: ", "[a](b.md)", "<<<<<<< a\n", ">>>>>>> b\n"),
    *("id: ", "title: ", "type: ", "status: ", "state: ", "task: ", "watch: ", "governs: ", "updated: "),
    *("priority: ", "estimate: ", "labels: ", "created: ", "supersedes: ", "\\u", "d800", "null", "1e999"),
    *("current", "superseded", "Accepted", "Superseded by ", "Status", "상태", "폐기", "ADR-0001", "not "),
    *(
        "2026-06-24",
        "2026년 6월 24일",
        "24 Jun 2026",
        "T09:30:00",
        "+09:00",
        "0001-01-01",
        "9999-12-31",
        "4h",
    ),
    *("## Background\n", "## Decisions\n", "## Next\n", "## Direction\n", "## 배경\n", "<!-- comments -->\n"),
    *(
        "- What: ",
        "- Why: ",
        "- Effort: ",
        "- Goal: ",
        " -> ",
        "→",
        "handoffs/HANDOFF-a.md",
        "../",
        "save_address",
    ),
    *(
        "cat ",
        "sed -i ",
        "rm ",
        "mv ",
        "cd ",
        "git ",
        "tee ",
        "sh -c ",
        "xargs ",
        "$(",
        "<<EOF\n",
        "EOF\n",
        "&&",
    ),
    *(
        "gh issue create ",
        "--body ",
        "-F ",
        "warmstart ",
        "apply_patch ",
        "*** Begin Patch\n",
        "*** End Patch\n",
    ),
    *("*** Update File: a\n", "*** Add File: a\n", "*** Move to: b\n", "@@\n", "token=", "://", "eyJ", "sk-"),
    *(
        '"id":',
        '"title":',
        '"body":',
        '"number":',
        '"labels":',
        '"comments":',
        '"what":',
        '"a"',
        "true",
        "//",
    ),
    *("[paths]\n", "[[adopted]]\n", "[types.a]\n", "[rules]\n", "folder = ", "version = ", "hosts = "),
)

_RECORD = "docs/adr/0001-a.md"
_NOWHERE = os.path.join(tempfile.gettempdir(), "no-such-repository")
PARSERS = {}


def any_text():
    piece = strategies.sampled_from(PIECES)
    return strategies.lists(piece | piece | piece | strategies.text(max_size=3), max_size=30).map("".join)


def parser(function):
    PARSERS[function.__name__] = function
    return function


def survives(name, text):
    with contextlib.suppress(UserError):
        PARSERS[name](text)


@parser
def front_matter(text):
    whole = f"---\na: {text}\n---\nBody\n"
    old = frontmatter.parse(whole)
    for key in old.fields:
        old.items(key)
    new = frontmatter.parse(frontmatter.update(whole, {"added": text}))
    assert new.fields == {**old.fields, "added": text} and new.body == old.body


@parser
def markdown(text):
    assert "".join(texts.lines_of(text)) == text
    assert all(each.start < each.body <= each.end <= len(text) for each in outline.headings(text))
    for _, offset, target in outline.links(text):
        assert text[offset : offset + len(target)] == target or "`" in text
        outline.link_path("docs/a.md", target)


@parser
def link_repair(text):
    links.repointed(text, "docs/a.md", {"docs/a.md": "old/a.md", "docs/b.md": "old/b.md"})
    assert links.repointed(text, "docs/a.md", {}) == text


@parser
def frozen_wording(text):
    wording = Wording(text, ["ADR"])
    assert wording.holds(wording)
    Wording(text + "\n\n## Amendment 2026-06-24\n", ["ADR"]).amends(wording.fingerprint)


@parser
def names(text):
    name = texts.slug(text)
    assert name and len(name.encode()) <= 80 and not set(name) & set("/\\.\0")
    assert len(texts.one_line(text).splitlines()) <= 1


@parser
def dates_and_efforts(text):
    if date := dates.iso_date(text):
        assert dates.days_between(date, date) == 0
    moment = times.utc(text)
    assert times.utc(moment) == moment
    json.dumps(effort.estimate_of(text), allow_nan=False)


@parser
def glob(text):
    globs.matches(text, "src/a/a/a/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.py")


@parser
def credentials(text):
    clean, count = secrets.redact(text)
    assert clean.count("\n") == text.count("\n") and bool(count) == bool(secrets.secret_line(text))


@parser
def settings(text):
    values = config_reader.read(text)
    assert not any(path.startswith(("/", "../")) for path in values["paths"].values())
    json.dumps(values)


@parser
def json_settings(text):
    changed = Document(Document("{" + text + "}").with_added(["ours"], 1, append=False))
    assert changed.get(["ours"]) == 1


@parser
def task_index(text):
    lines = index_lines.read_lines(Repo(_NOWHERE, config.Config(config.DEFAULTS)), text, [], {})
    assert "".join(line.raw for line in lines) == text.removeprefix(texts.BOM)


@parser
def handoff_body(text):
    handoff.items(handoff.section(text, "decisions"))
    noted = editing.add_bullet(text, "decisions", "MARKED")
    assert "MARKED" in handoff.section(noted, "decisions")


@parser
def handoff_note(text):
    noted = editing.add_bullet("## Decisions\n\n## Next\n\nMARKED\n", "decisions", "a" + text)
    assert handoff.section(editing.add_moved(noted, "a" + text + "\n"), "next").strip() == "MARKED"


@parser
def document(text):
    for kind in ("own", "archive"):
        for whole in (text, f"---\nid: ADR-1\ntype: adr\nstatus: {text}\n---\n"):
            if doc := reader.read_text(Place("docs/adr", kind, "adr", True), _RECORD, whole):
                json.dumps(doc.fields())


@parser
def adopted_record(text):
    essence.without_status(text)
    if (doc := adopted_reader.read(_RECORD, text)) and not doc.problem:
        changed = writer.restatus(_RECORD, text, "deprecated", successor=None, today="2026-06-24")
        assert adopted_reader.read(_RECORD, changed).is_retired


@parser
def watched_text(text):
    watched = terms.Terms(["save_address", "ADR", "상태"])
    for path in ("a.py", "a.js", "a.md"):
        assert set(watched.revived(text, path=path)) <= set(watched.mentions(text))
    terms.candidates("A title", text)


@parser
def watch_terms(text):
    terms.Terms(text.split("\n")).mentions(text)


@parser
def shell_line(text):
    for command in shell.parse(text, _NOWHERE):
        shell_files.printed_files(command)
        shell_files.file_changes(command)
        command.warmstart_arguments()
        if command.program == "gh" and "-" not in command.words and "/" not in text:
            doors.from_shell(command.words, command.stdin, _NOWHERE)


@parser
def patch_text(text):
    patch.changes(f"*** Begin Patch\n*** Update File: a\n{text}")
    patch.changes_in_command(text, _NOWHERE)


@parser
def tool_output(text):
    printed = Printed(text)
    for number in printed.unexplained():
        printed.words(number)
    assert printed.rewritten({}) == text


@parser
def issue_blocks(text):
    blocks.is_empty(text)
    changed = blocks.replace_block(text, "direction", "MARKED", "en")
    assert "MARKED" in blocks.read_blocks(changed)["direction"]


@parser
def issue_file(text):
    for whole in (text, f"---\nestimate: {text}\n---\n"):
        old = local_file.IssueFile("a.md", whole)
        new = local_file.IssueFile("a.md", old.with_comment(Comment("MARKED", "kim", "2026-06-24T00:00:00Z")))
        assert new.issue.comments[-1].body == "MARKED"


@parser
def issue_score(text):
    scorer.score(text[:200], text)


@parser
def plan(text):
    items, _ = read_plan(text, "plan.md")
    assert items


@parser
def export(text):
    field = json.dumps(text)
    for whole in (
        f"---\nid: task-1\ntitle: A\n---\n{text}",
        f'{{"id":"a","title":"A","description":{field},"created_at":{field},"estimated_minutes":{field}}}',
        f'[{{"number":1,"title":"A","body":{field},"labels":[{field}]}}]',
        text,
    ):
        with contextlib.suppress(UserError):
            read_export(_NOWHERE, lambda _, whole=whole: whole)


@parser
def search_text(text):
    words.Tokenizer().tokens(text)
    snippets.snippet(text, query.terms_of("address 가가"))
    query.expression(query.terms_of(text))
