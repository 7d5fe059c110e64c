"""The configuration page agrees with the code."""

import json
import re
from pathlib import Path

from warmstart.base import config, config_reader

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "configuration.md").read_text("utf-8")


def test_every_key_is_listed_with_its_default():
    rows = {key: value for key, value in config.DEFAULTS.items() if key not in ("types", "adopted", "rules")}
    for key, value in rows.items():
        entries = (
            {f"{key}.{name}": value[name] for name in value} if isinstance(value, dict) else {key: value}
        )
        for name, default in entries.items():
            assert f"| `{name}` | `{json.dumps(default)}` |" in PAGE
    for name, entry in config.DEFAULTS["types"].items():
        assert f"| `{name}` | `{entry['folder']}` | `{entry['prefix']}` |" in PAGE


def test_the_example_is_a_valid_config():
    assert config_reader.read(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1])["unknown_keys"] == []
