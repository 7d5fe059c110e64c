"""Makes the page: one file that runs only its own script, and may load nothing."""

from __future__ import annotations

import base64
import hashlib
import os
import re
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from warmstart.base import files, git
from warmstart.base.errors import UserError
from warmstart.base.messages import language, say
from warmstart.base.repo import Repo
from warmstart.base.secrets import redact
from warmstart.base.text import nfc, printable, with_newlines
from warmstart.briefings.survey import Survey
from warmstart.report.content import gather, standing
from warmstart.search.words import word_list

_FOLDER = os.path.join(os.path.dirname(__file__), "page")
_OURS = '<meta name="generator" content="warmstart'


def render(survey: Survey) -> str:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_cleaner(survey.repo),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"say": say, "t": _wording, "standing": standing}
    environment.filters["number"] = "{:,}".format
    style, script = (
        with_newlines(files.read_text(os.path.join(_FOLDER, f"report.{x}")), "\n") for x in ("css", "js")
    )
    return environment.get_template("page.html").render(
        gather(survey),
        language=language(),
        style=Markup(style),
        script=Markup(script),
        policy=Markup(
            f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
        endings=" ".join(sorted(word_list("korean_endings"))),
    )


def destination(repo: Repo, out: str | None) -> str:
    """By default somewhere that git ignores. A slip of the hand never replaces another kind of file."""
    if out is None:
        path = os.path.join(repo.private("cache"), "report.html")
        if os.path.islink(path):  # we make none, so it came with the repository
            os.unlink(path)
        return path
    path = os.path.abspath(out)
    if os.path.isdir(path) or out.endswith(("/", os.sep)):
        path = os.path.join(path, "report.html")
    if os.path.exists(path) and (text := files.read_text(path, limit=1 << 30)) and _OURS not in text:
        raise UserError(say("report.not_ours", path=path))
    return path


def _wording(key: str, /, **values: object) -> str:
    return say(f"report.{key}", **values)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _cleaner(repo: Repo) -> Callable[[object], object]:
    """Every value passes through this on its way into the page, so no template can forget it."""
    folders = {
        os.path.expanduser("~"): "~",
        **{root: os.path.basename(root) for root in git.worktrees(repo.root)},
    }
    names = {
        nfc(spelling): short
        for folder, short in {**folders, repo.root: "."}.items()
        for spelling in (folder, folder.replace(os.sep, "/"))
        if os.path.basename(folder)
    }
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    homes = r"(?:/home|/Users|[A-Za-z]:[\\/]Users)[\\/][\w.-]+(?=[\\/])"
    paths = re.compile(rf"(?<![\w.-])(?:{known}|{homes})(?![\w-])", re.ASCII)

    @cache
    def clean(text: str) -> str:
        return paths.sub(lambda found: names.get(found[0], "~"), redact(nfc(printable(text)))[0])

    def finalize(value: object) -> object:
        if value is None:
            return ""
        return clean(value) if isinstance(value, str) and not isinstance(value, Markup) else value

    return finalize
