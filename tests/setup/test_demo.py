"""The demo shows what the real commands and hooks answered."""

import os

import pytest

from tests.setup.helpers import tree
from warmstart.base.messages import wordings


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_second_session_knows_the_task_and_never_gets_the_retired_text(bare, tmp_path, language):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    before = tree(bare)
    hostile = {"WARMSTART": "off", "GIT_DIR": str(bare.root / ".git"), "TMPDIR": str(scratch)}
    lines = bare.json("demo", "--language", language, env=hostile)
    brief, search, refusal, warning = (line["text"] for line in lines if line["kind"] == "hook")
    step, old, new = (wordings(f"setup.demo_{key}")[language] for key in ("next", "old_body", "new_body"))
    retired = old.split("\n")[0]
    assert step in brief and new in search and "ADR-0002" in refusal and "save_address" in warning
    assert any(retired in line["text"] for line in lines if line["kind"] == "output")
    assert retired not in brief + search + refusal + warning
    assert tree(bare) == before and os.listdir(scratch) == []
