"""Chooses the reviewer, and asks it one question from an empty folder."""

from __future__ import annotations

import json
import os
import tempfile
from typing import Any

from warmstart.base import shapes
from warmstart.base.config import user_config_path
from warmstart.base.messages import say
from warmstart.base.secrets import redact
from warmstart.base.sessions import HOST_VARIABLES
from warmstart.base.text import one_line
from warmstart.review import process
from warmstart.review.clients import CLIENTS, Call, Job
from warmstart.review.process import Finished, ReviewerError
from warmstart.review.settings import OWN_COMMAND, Settings

# What ties a process to the working session and its repository, and the trackers' credentials.
_NOT_INHERITED = (
    *HOST_VARIABLES,
    *(variable for _, variable in CLIENTS.values()),
    *("WARMSTART_SESSION", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "GEMINI_CLI_IDE_WORKSPACE_PATH"),
    *("OLDPWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "LINEAR_API_KEY", "JIRA_API_TOKEN"),
)
_PROBE = "Answer with an empty JSON object."


class Reviewer:
    def __init__(self, settings: Settings, name: str | None = None) -> None:
        self.settings = settings
        self.name = name or settings.reviewer or (OWN_COMMAND if settings.command else _installed())
        if self.name == OWN_COMMAND and not settings.command:
            raise ReviewerError(say("review.no_command", config=user_config_path()))
        program, *arguments = settings.command if self.name == OWN_COMMAND else [self.name]
        found = process.locate(program)
        if not found:
            raise ReviewerError(say("review.missing", program=program, config=user_config_path()))
        self._argv = [found, *arguments]

    def ask(self, prompt: str, schema: dict[str, Any], *, sealed: bool = False) -> dict[str, Any]:
        """An answer that fits the schema. With `sealed`, no word of the reviewer's gets into an error."""
        done, envelope = self._run(prompt, schema)
        if done.status:
            # Its message may quote the prompt. One that is signed out says the same of a harmless prompt.
            shown = self._run(_PROBE, shapes.record())[0] if sealed else done
            cause = _last_words(shown) if shown.status else ""
            raise ReviewerError(
                say("review.failed", reviewer=self.name, status=done.status, cause=cause).strip()
            )
        answer = _json_in(done.stdout, envelope)
        if fault := shapes.fault(answer, schema):
            raise self.malformed(fault, "" if sealed else _last_words(done))
        return dict(answer)

    def malformed(self, field: str, said: str = "") -> ReviewerError:
        message = say("review.malformed", reviewer=self.name, field=field)
        return ReviewerError(f"{message} {say('review.it_said', text=said)}" if said else message)

    def _run(self, prompt: str, schema: dict[str, Any]) -> tuple[Finished, str]:
        with tempfile.TemporaryDirectory(prefix="review-", ignore_cleanup_errors=True) as aside:
            folder = os.path.join(aside, "empty")
            os.mkdir(folder)
            call = Call([], prompt)
            if self.name in CLIENTS:
                call = CLIENTS[self.name][0](Job(prompt, schema, folder, aside))
                # A model's name means something only to the reviewer that it was set for.
                if self.settings.model and self.settings.reviewer in ("", self.name):
                    call.arguments.append(f"--model={self.settings.model}")
            environment = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
            environment |= {"PWD": folder, "WARMSTART": "off", **call.environment}
            argv = [*self._argv, *call.arguments]
            done = process.run(self.name, argv, call.stdin, folder, environment, self.settings.timeout)
        return done, call.envelope


def _installed() -> str:
    """The agent that runs this command, where its text has gone anyway; else the first that is installed."""
    for name in sorted(CLIENTS, key=lambda name: CLIENTS[name][1] not in os.environ):
        if process.locate(name):
            return name
    raise ReviewerError(say("review.none_installed", names=", ".join(CLIENTS), config=user_config_path()))


def _last_words(done: Finished) -> str:
    said = _json_in(done.stdout)
    text = (said.get("result") or said.get("error")) if isinstance(said, dict) else None
    text = text or (done.stderr.strip() if done.status else "") or done.stdout
    return one_line(redact(text if isinstance(text, str) else json.dumps(text, ensure_ascii=False))[0])[-400:]


def _json_in(output: str, envelope: str = "") -> Any:
    """The JSON object in a program's output, or None. Models like to put a fence or a sentence around it."""
    try:
        value = json.loads(output[output.index("{") : output.rindex("}") + 1])
    except (ValueError, RecursionError):
        return None
    inner = value.get(envelope) if envelope else value
    return _json_in(inner) if isinstance(inner, str) else inner
