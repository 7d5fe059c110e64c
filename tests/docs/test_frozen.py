"""The judge that hooks ask before an edit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warmstart.base.repo import Repo
from warmstart.docs import frozen
from warmstart.docs.wording import Wording

ADR = "docs/decisions/ADR-0001-limits.md"
OLD = "docs/99-archive/old.md"
BODY = """Limits
======

* Refunds are *never* above __500__ when x > 5.
* See [the spec](../specs/a.md) and <https://example.com/a>.

1. one
1. two

|a|b|
|-|-|
|snake_case|2|

~~~js
const a = x => {return 'b'}
~~~

***
"""
PRETTIER = """# Limits

- Refunds are _never_ above **500**
  when x > 5.
- See [the spec](../specs/a.md) and <https://example.com/a>.

1. one
2. two

| a           | b   |
| ----------- | --- |
| snake\\_case | 2   |

```js
const a = (x) => {
  return "b";
};
```

---
"""


@pytest.fixture
def decided(project):
    project.doc(ADR, "ADR-0001", "Limits", body=BODY)
    project.doc(OLD, "SPEC-0001", "Old", "archived", body="Kept as evidence.\n", type="spec")
    project.commit()
    return project


def judge(project, path, edit, **options):
    before = project.read(path)
    finding = frozen.violation(Repo(str(project.root)), path, before, edit(before), **options)
    return finding and finding.code


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(BODY, PRETTIER),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("status: current", "status: superseded\nsuperseded_by: [ADR-0002]"),
        lambda text: text.replace("owner: team", "owner: payments"),
        lambda text: text.replace("../specs/a.md", "../99-archive/a.md"),
        lambda text: text + "\n## Amendment 2027-01-02\n\nAlso for gift cards.\n",
        lambda text: text + "\n## 개정\n\n- 2027년 1월 2일: 상품권에도 적용한다.\n",
    ],
)
def test_formatting_metadata_link_repair_and_dated_amendments_pass(decided, edit):
    assert judge(decided, ADR, edit) is None


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("500", "900"),
        lambda text: text.replace("x > 5", "x < 5"),
        lambda text: text.replace("x > 5", "x > -5"),
        lambda text: text.replace("*never*", "~~never~~"),
        lambda text: text.replace("example.com/a", "example.com/b"),
        lambda text: text + "\nAlso for gift cards.\n",
        lambda text: text.replace("500", "900") + "\n## Amendment 2027-01-02\n",
        lambda text: text.replace("status: current", "status: draft").replace("500", "900"),
        lambda text: "",
        lambda text: None,
    ],
)
def test_a_change_of_meaning_is_refused(decided, edit):
    assert judge(decided, ADR, edit) == "frozen-changed"


def test_the_refusal_names_the_way_forward_and_quotes_no_body(decided):
    message = frozen.is_frozen(Repo(str(decided.root)), ADR).message
    for way in ("--supersedes ADR-0001", "git restore", "warmstart allow", "WARMSTART=off"):
        assert way in message
    assert "Refunds" not in message


def test_an_adr_is_free_until_the_default_branch_has_it_decided(project):
    project.git("switch", "-qc", "topic")
    project.doc(ADR, "ADR-0001", "Limits", body=BODY)
    project.commit()
    assert judge(project, ADR, lambda text: text + "More.\n") is None
    assert frozen.is_frozen(Repo(str(project.root)), ADR) is None
    project.git("branch", "-f", "main")
    assert judge(project, ADR, lambda text: text + "More.\n") == "frozen-changed"


def test_demoting_an_adr_first_does_not_thaw_it(decided):
    decided.write(ADR, decided.read(ADR).replace("current", "draft"))
    assert judge(decided, ADR, lambda text: text.replace("500", "900")) == "frozen-changed"


@pytest.mark.parametrize("path", [ADR, OLD])
def test_putting_the_record_back_is_no_violation(decided, path):
    original = decided.read(path)
    decided.write(path, original + "Tampered.\n")
    assert judge(decided, path, lambda _: original) is None


def test_a_change_committed_in_the_same_command_is_still_seen(decided):
    start, before = decided.git("rev-parse", "HEAD"), decided.read(ADR)
    decided.write(ADR, before.replace("500", "900"))
    decided.commit()
    repo = Repo(str(decided.root))
    assert frozen.violation(repo, ADR, before, decided.read(ADR), at=start)
    assert [each.path for each in frozen.violations(repo, start, [ADR])] == [ADR]
    assert frozen.violations(repo, start, [OLD]) == []


def test_the_archive_takes_no_amendment_new_title_or_new_file(decided):
    assert judge(decided, OLD, lambda text: text + "\n## 2027-01-02\n") == "frozen-changed"
    assert judge(decided, OLD, lambda text: text.replace("title: Old", "title: New")) == "frozen-changed"
    assert judge(decided, OLD, lambda text: text.replace("archived", "current")) == "frozen-changed"
    repo = Repo(str(decided.root))
    assert frozen.violation(repo, "docs/99-archive/new.md", "", "Text.\n")
    assert frozen.violation(repo, "docs/99-archive-notes/a.md", "One.\n", "Two.\n") is None
    assert frozen.violation(repo, "docs/99-archive/README.md", "One.\n", "Two.\n") is None


def test_a_retired_spec_cannot_be_flipped_back_but_a_live_one_may_be_rewritten(project):
    dead = project.doc("docs/specs/a.md", "SPEC-0001", "A", "deprecated", type="spec")
    live = project.doc("docs/specs/b.md", "SPEC-0002", "B", type="spec")
    project.commit()
    assert judge(project, dead, lambda text: text.replace("deprecated", "current")) == "status-flipped"
    assert judge(project, live, lambda text: text.replace("Body", "Other")) is None


@pytest.mark.parametrize(("append_only", "expected"), [("true", "adopted-changed"), ("false", None)])
def test_an_adopted_folder_only_warns_or_opts_out(project, append_only, expected):
    project.configure(f'[[adopted]]\nfolder = "adr"\nappend_only = {append_only}\n')
    path = project.write("adr/0001-a.md", "# 1. A\n\n## Status\n\nAccepted\n\n## Decision\n\nUse queues.\n")
    project.commit()
    assert judge(project, path, lambda text: text.replace("queues", "cron")) == expected
    assert judge(project, path, lambda text: text.replace("Accepted", "Superseded by ADR-2")) is None
    assert frozen.ADOPTED_CHANGED.severity == "warning"


def test_rewrapping_an_adopted_records_labels_changes_nothing(project):
    project.configure('adopted = ["adr"]\n')
    path = project.write("adr/0001-a.md", "# A\n\n**Status:** Accepted\n**Deciders:** us\n\nShip in Q3.\n")
    project.commit()
    assert judge(project, path, lambda text: text.replace("Accepted\n", "Accepted ")) is None
    assert judge(project, path, lambda text: text.replace("Q3", "Q4")) == "adopted-changed"


def test_the_cache_holds_no_frozen_text(decided):
    judge(decided, OLD, lambda text: text + "More.\n")
    for path in (decided.root / ".warmstart/cache").glob("*.json"):
        assert "evidence" not in path.read_text()


WORDS = st.lists(st.sampled_from(["refund", "주소", "never", "42%", "x>5", "a.b"]), min_size=1, max_size=30)


@given(WORDS, st.randoms())
def test_rewrapping_keeps_the_wording_and_dropping_a_word_does_not(words, random):
    wrapped = "".join(word + random.choice([" ", "\n", "  \r\n"]) for word in words)
    assert Wording(wrapped).fingerprint == Wording(" ".join(words)).fingerprint
    assert Wording(" ".join(words[1:])).fingerprint != Wording(" ".join(words)).fingerprint
