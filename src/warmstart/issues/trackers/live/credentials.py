"""Tokens and addresses. They come from the environment or the user's own config, never from a repository."""

from __future__ import annotations

import base64
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from warmstart.base.config import user_config, user_config_path
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.issues.trackers.remote import address_of

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SHORTEST_TOKEN = 8


@dataclass(frozen=True)
class Access:
    service: str
    address: str
    source: str  # Where the token came from, for messages.
    token: str = field(repr=False)
    authorization: str = field(repr=False)

    def scrub(self, text: str) -> str:
        """The text without the token, in either form in which it was sent."""
        for secret in (self.authorization.rpartition(" ")[2], self.token):
            if len(secret) >= _SHORTEST_TOKEN:
                text = text.replace(secret, "[token removed]")
        return text


def linear() -> Access:
    address = _address("LINEAR_API_URL", "linear", "api_url", "https://api.linear.app/graphql")
    token, source = _token(*_required("LINEAR_API_KEY", "linear", "api_key"))
    # A personal key is sent bare, and an OAuth token with a scheme.
    return Access(
        "Linear", address, source, token, f"Bearer {token}" if token.startswith("lin_oauth_") else token
    )


def github() -> Access:
    address = _address("GITHUB_API_URL", "github", "api_url", "https://api.github.com")
    token, source = _setting("GITHUB_TOKEN", "github", "token")
    if not token:
        token, source = _gh_token(address), "gh auth token"
    if not token:
        raise UserError(say("trackers.no_github_token", path=user_config_path()))
    token, source = _token(token, source)
    return Access("GitHub", address, source, token, f"Bearer {token}")


def jira() -> Access:
    address = _address("JIRA_URL", "jira", "url", "")
    email, email_source = _required("JIRA_EMAIL", "jira", "email")
    token, source = _token(*_required("JIRA_API_TOKEN", "jira", "api_token"))
    basic = base64.b64encode(f"{email}:{token}".encode(errors="replace")).decode()
    return Access("Jira", address, f"{email_source}, {source}", token, f"Basic {basic}")


def seconds(name: str, default: float) -> float:
    """A time limit from the `[network]` table of the user's config."""
    value = _configured("network", name)
    if value is None:
        return default
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 3600:
        raise UserError(say("trackers.bad_seconds", key=f"network.{name}", path=user_config_path()))
    return value


def _configured(table: str, key: str) -> object:
    values = user_config().get(table)
    return values.get(key) if isinstance(values, dict) else None


def _setting(variable: str, table: str, key: str) -> tuple[str, str]:
    """A value, and where it was found."""
    if value := os.environ.get(variable, "").strip():
        return value, variable
    return str(_configured(table, key) or "").strip(), f"{table}.{key} ({user_config_path()})"


def _required(variable: str, table: str, key: str) -> tuple[str, str]:
    value, source = _setting(variable, table, key)
    if not value:
        raise UserError(
            say("trackers.not_set", variable=variable, table=table, key=key, path=user_config_path())
        )
    return value, source


def _token(token: str, source: str) -> tuple[str, str]:
    token = token.removeprefix("Bearer ")
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError(say("trackers.malformed_token", source=source))
    return token, source


def _address(variable: str, table: str, key: str, default: str) -> str:
    written, source = (_setting if default else _required)(variable, table, key)
    address = address_of(written or default)
    try:
        url = urlsplit(address)
        private = url.scheme == "https" or (url.scheme == "http" and url.hostname in _LOOPBACK)
        usable = private and url.hostname and url.port != 0 and not re.search(r"[@?#\s\\]", address)
    except ValueError:
        usable = False
    if not usable or not address.isprintable():
        raise UserError(say("trackers.bad_address", source=source))  # It may hold a password: not repeated.
    return address


def _gh_token(address: str) -> str:
    """What `gh` holds for this very host, so that one server's token never goes to another."""
    program = shutil.which("gh")
    if not program or not os.path.isabs(program):  # A relative one would come from the repository.
        return ""
    host = urlsplit(address).netloc
    host = host.removeprefix("api.") if is_github_cloud(address) else host
    command = [program, "auth", "token", "--hostname", host]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()


def is_github_cloud(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    return host == "api.github.com" or host.endswith(".ghe.com")
