"""The patch reader has to foresee what the client's own tool will do."""

import difflib
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clients.rig.others import patch_text
from warmstart.hosts import patch


def applied(text, *hunk):
    (change,) = patch.changes(patch_text("*** Update File: a.md", *hunk))
    return change.edit(text)


def test_one_patch_adds_moves_and_deletes_several_files():
    added, moved, deleted = patch.changes(
        patch_text(
            *("*** Add File: docs/환불 정책.md", "+one", "+*** Delete File: text.md"),
            *("*** Update File: a.md", "*** Move to: b.md", "@@", "-old", "+new"),
            "*** Delete File: c.md",
        )
    )
    assert (added.path, added.edit("")) == ("docs/환불 정책.md", "one\n*** Delete File: text.md\n")
    assert (moved.path, moved.moved_to, moved.edit("old\n"), moved.added) == ("a.md", "b.md", "new\n", "new")
    assert (deleted.path, deleted.deleted) == ("c.md", True)


@pytest.mark.parametrize(
    ("text", "hunk", "result"),
    [
        ("x\nmark\nx\n", ["@@ mark", "-x", "+y"], "x\nmark\ny\n"),
        ("x\nmark\nx\n", ["@@", "-x", "+y", "*** End of File"], "x\nmark\ny\n"),
        ("x\nmark\nx\n", ["-x", "+y"], "y\nmark\nx\n"),
        ("a\n", ["@@", "+appended"], "a\nappended\n"),
        ("a\r\nb\r\n", ["@@", " a", "-b", "+c"], "a\nc\n"),
        ("a\n\nb", ["@@", " a", "", "-b", "+c", ""], "a\n\nc\n"),
        ("  a  \n", ["@@", "-a", "+b"], "b\n"),
        ("it’s — fine\n", ["@@", "-it's - fine", "+b"], "b\n"),
        (" a\na\n", ["@@", "-a", "+b"], " a\nb\n"),
        ("ab\n", ["@@", "-a", "+b"], None),
        ("a\n", ["@@ absent", "-a", "+b"], None),
    ],
)
def test_a_hunk_lands_where_the_tool_would_put_it(text, hunk, result):
    assert applied(text, *hunk) == result


@given(st.lists(st.text("abc 가", max_size=3)), st.data())
def test_a_diff_of_two_texts_turns_one_into_the_other(inserted, data):
    old = [f"line {number}" for number in range(30)]
    new = [line for line in old if data.draw(st.integers(0, 9))]
    for line in inserted:
        new.insert(data.draw(st.integers(0, len(new))), line)
    diff = list(difflib.unified_diff(old, new, lineterm=""))[2:]
    hunks = ["@@" if line.startswith("@@") else line for line in diff]
    assert applied("\n".join(old) + "\n", *hunks) == "".join(f"{line}\n" for line in new)


@given(st.lists(st.sampled_from(["@@", "@@ a", "+a", "-a", " a", "", "*** End of File", "*** Move to: b"])))
def test_a_malformed_patch_is_no_crash(lines):
    assert isinstance(applied("a\n\na\n", *lines), str | None)


DELETE = patch_text("*** Delete File: a.md")


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        (f"apply_patch <<'EOF'\n{DELETE}EOF", ["a.md"]),
        (f"apply_patch '{DELETE}'", ["a.md"]),
        (f"cat <<EOF | applypatch\n{DELETE}EOF", ["a.md"]),
        (f"cd 'my docs' && apply_patch <<EOF\n{DELETE}EOF", [os.path.join("my docs", "a.md")]),
        (
            f"apply_patch <<A\n{DELETE}A\ncd b\napply_patch <<A\n{DELETE}A",
            ["a.md", os.path.join("b", "a.md")],
        ),
        (f'bash -lc "apply_patch <<EOF\n{DELETE}EOF"', ["a.md"]),
        (f"@'\n{DELETE}'@ | apply_patch", ["a.md"]),
        (f"cat > p <<EOF\n{DELETE}EOF\napply_patch < p", ["a.md"]),
        (f"(cd b; ls); apply_patch <<EOF\n{DELETE}EOF", ["a.md"]),
        pytest.param(
            "apply_patch <<EOF\n"
            + patch_text("*** Add File: b", *["+it's *** End Patch"] * 20_000, "*** Delete File: a.md"),
            ["b", "a.md"],
            id="large",
        ),
        (f"cat > how.md <<'EOF'\napply_patch <<X\n{DELETE}X\nEOF", []),
        (f"cat > how-to-apply_patch.md <<'EOF'\n{DELETE}EOF", []),
    ],
)
def test_a_patch_in_a_shell_command_counts_only_if_it_is_applied(command, paths):
    assert [change.path for change in patch.changes_in_command(command, "")] == paths


def test_a_file_that_is_deleted_and_added_again_is_rewritten():
    (change,) = patch.changes(patch_text("*** Delete File: a.md", "*** Add File: a.md", "+new"))
    assert not change.deleted and change.edit("old\n") == "new\n"
