"""`completion`, and the help of `hook`."""

import shutil
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_and_options(bare):
    bare.write("completion.sh", bare.run("completion", "bash").stdout)

    def offered(*words):
        script = (
            'source completion.sh; COMP_WORDS=(warmstart "$@"); COMP_CWORD=$#; '
            "$(complete -p warmstart | sed 's/.*-F //; s/ .*//'); echo \"${COMPREPLY[@]}\""
        )
        return bare.call("bash", "-c", script, "bash", *words).stdout.split()

    assert offered("revi") == ["review"]
    assert offered("review", "diff", "--unt") == ["--untracked"]


def test_hook_has_help_and_still_answers_anything_with_zero(bare):
    assert "claude, codex" in bare.run("hook", "--help").stdout
    bare.run("hook", "no-such-host", stdin="{}")
