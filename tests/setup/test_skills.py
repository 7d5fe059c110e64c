"""Skills and the router may name only commands and flags that exist."""

import re
from pathlib import Path

import pytest
import yaml

import warmstart
from warmstart.base.messages import wordings
from warmstart.cli import parsers
from warmstart.cli.commands import COMMANDS

SKILLS = Path(warmstart.__file__).parent / "setup" / "skills"
NAMES = sorted(path.name for path in (SKILLS / "en").iterdir())


def commands_in(text):
    spans = re.findall(r"`warmstart ([^`]+)`", text)
    return [next(name for name in COMMANDS if f"{span} ".startswith(f"{name} ")) for span in spans]


@pytest.mark.parametrize("name", NAMES)
def test_both_languages_name_the_same_real_commands_and_flags(name):
    english, korean = ((SKILLS / language / name).read_text("utf-8") for language in ("en", "ko"))
    assert set(commands_in(english)) == set(commands_in(korean))
    usage = " ".join(parsers.for_command(command).format_help() for command in set(commands_in(english)))
    for text in (english, korean):
        assert yaml.safe_load(text.split("---")[1])["name"] == f"warmstart-{name.removesuffix('.md')}"
        assert set(re.findall(r"--[a-z][a-z-]+", text)) <= set(re.findall(r"--[a-z][a-z-]+", usage))


def test_the_router_names_real_commands():
    english, korean = wordings("setup.router").values()
    assert commands_in(english) == commands_in(korean) != []
