"""Requests to one origin: what may be repeated, how long to wait, and what each failure means."""

from __future__ import annotations

import json
import math
import re
import sys
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, TypeVar

import httpx2
import tenacity

from warmstart import __version__
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import one_line
from warmstart.issues.trackers.live import credentials
from warmstart.issues.trackers.live.errors import (
    Missing,
    Refused,
    Throttled,
    TimedOut,
    TooLong,
    Transient,
    Unavailable,
)

T = TypeVar("T")
Response = httpx2.Response

_ATTEMPTS = 4
_ATTEMPTS_UNANSWERED = 2
_REDIRECTS = 3
_SILENT_WAIT = 1.5  # Seconds. Anything longer would look like a hang.
_backoff = tenacity.wait_exponential(multiplier=0.25) + tenacity.wait_random(0, 0.1)
_throttled_backoff = tenacity.wait_exponential(multiplier=2) + tenacity.wait_random(0, 1)


class Http:
    """A service subclasses this to read its own kind of error in `inspect`."""

    HEADERS: Mapping[str, str] = {"Accept": "application/json"}

    def __init__(self, access: credentials.Access) -> None:
        self.access = access
        self.timeout = credentials.seconds("timeout", 20)
        self.max_wait = credentials.seconds("max_wait", 75)

    @cached_property
    def _client(self) -> httpx2.Client:
        headers = {"Authorization": self.access.authorization, "User-Agent": f"warmstart/{__version__}"}
        return httpx2.Client(
            headers={**self.HEADERS, **headers},
            timeout=httpx2.Timeout(self.timeout, connect=min(self.timeout, 5)),
            # Plain HTTP is for this machine alone, and a proxy could read the token.
            trust_env=self.access.address.lower().startswith("https:"),
        )

    def read(self, path: str, query: Mapping[str, Any] | None = None, body: object = None) -> Response:
        """A request that changes nothing, and so is repeated until it works or patience runs out."""
        return self.patiently(lambda: self.send("GET" if body is None else "POST", path, body, query))

    def patiently(self, attempt: Callable[[], T]) -> T:
        """Repeat `attempt` while it fails for a passing reason, for `max_wait` seconds at most."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Transient),
            wait=_wait,
            before_sleep=self._tell_of_wait,
            stop=lambda state: _tried_enough(state) or tenacity.stop_before_delay(self.max_wait)(state),
            reraise=True,
        )
        try:
            return retrying(attempt)
        except Transient as error:
            raise Unavailable(str(error)) from None  # or an outer attempt would wait all over again

    def _tell_of_wait(self, state: tenacity.RetryCallState) -> None:
        if state.outcome and state.upcoming_sleep > _SILENT_WAIT:
            error = state.outcome.exception()
            cause = self.message("rate_limited") if isinstance(error, Throttled) else error
            print(cause, say("trackers.waiting", seconds=round(state.upcoming_sleep)), file=sys.stderr)

    def send(
        self, method: str, path: str, body: object = None, query: Mapping[str, Any] | None = None
    ) -> Response:
        """One request. A write is never repeated here: only its caller knows what to check first."""
        url = path if path.startswith(("http://", "https://")) else self.access.address + path
        for _ in range(_REDIRECTS + 1):
            response = self._exchange(method, self._at_home(url), body, query)
            if not response.has_redirect_location:
                self.inspect(response)
                return response
            # Any other redirect would turn a write into a read that seems to succeed.
            if method != "GET" and response.status_code not in (307, 308):
                break
            url, query = self.follow(response, response.headers["location"]), None
        raise UserError(self.message("redirected"))

    def follow(self, response: Response, link: str) -> str:
        """The address of a redirect or a next page, which must not leave the origin that the user chose."""
        try:
            return str(self._at_home(str(response.url.join(link))))
        except httpx2.InvalidURL:
            raise UserError(self.message("redirected")) from None

    def _at_home(self, address: str) -> httpx2.URL:
        url, home = httpx2.URL(address), httpx2.URL(self.access.address)
        if (url.scheme, url.netloc, url.userinfo) != (home.scheme, home.netloc, b""):
            raise UserError(self.message("other_origin", origin=f"{url.scheme}://{url.netloc.decode()}"))
        return url

    def _exchange(
        self, method: str, url: httpx2.URL, body: object, query: Mapping[str, Any] | None
    ) -> Response:
        content = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"} if content else {}
        try:
            return self._client.request(method, url, params=query, content=content, headers=headers)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            cause = re.sub(r"^\[\w+ -?\d+\] ", "", str(error))
            raise Unavailable(self.message("unreachable", cause=cause)) from None
        except httpx2.TimeoutException:
            raise TimedOut(self.message("timed_out", seconds=f"{self.timeout:g}")) from None
        except httpx2.RequestError as error:
            raise Transient(self.message("cut_off", cause=error)) from None

    def inspect(self, response: Response) -> None:
        """Raise unless the response is a success."""
        self.raise_for(response, response.status_code, "")

    def raise_for(self, response: Response, status: int, detail: str, fields: tuple[str, ...] = ()) -> None:
        """`status` is what the response amounts to, which is not always what it says."""
        detail = detail or f"HTTP {response.status_code}"
        if status == 429:
            wait = self.wait_asked(response)
            advice = "" if wait is None else " " + _try_after(wait)
            raise Throttled(self.message("rate_limited") + advice, wait)
        if (status >= 500 and status != 501) or status in (408, 409):
            raise Transient(self.message("server_error", detail=detail), _retry_after(response))
        if status == 401:
            raise UserError(self.message("bad_token", detail=detail))
        if status == 403:
            raise Refused(self.message("forbidden", detail=detail))
        if status in (404, 410):
            raise Missing(self.message("refused", detail=detail))
        if status == 413:
            raise TooLong(self.message("too_large", detail=detail))
        if status >= 300:
            raise Refused(self.message("refused", detail=detail), fields)

    def wait_asked(self, response: Response) -> float | None:
        """Seconds until a rate limit lifts: `Retry-After`, else the latest reset of a quota that ran out."""
        if (wait := _retry_after(response)) is not None:
            return wait
        resets = []
        for name, value in response.headers.items():
            if name.startswith("x-ratelimit-") and name.endswith("reset"):
                remaining = response.headers.get(name.removesuffix("reset") + "remaining", "0")
                spent = remaining == "0" or ("complexity" in name and _costs_more(response, remaining))
                if spent and (moment := _moment(value)):
                    resets.append(moment)
        return _seconds_until(max(resets), response) if resets else None

    def json(self, response: Response) -> Any:
        value = json_or_none(response)
        if not isinstance(value, dict | list):
            raise UserError(self.message("not_json"))
        return value

    def message(self, name: str, /, **values: object) -> str:
        """A message about this service. Whatever came over the wire is made one line, without the token."""
        clean = {key: one_line(self.access.scrub(str(value)), 400) for key, value in values.items()}
        access = self.access
        return say(
            f"trackers.{name}", service=access.service, address=access.address, source=access.source, **clean
        )


def json_or_none(response: Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        return None


def error_body(response: Response) -> dict[str, Any]:
    body = json_or_none(response)
    return body if isinstance(body, dict) else {}


def _try_after(wait: float) -> str:
    if wait > 120:
        return say("trackers.try_after_minutes", minutes=math.ceil(wait / 60))
    return say("trackers.try_after", seconds=math.ceil(wait))


def _tried_enough(state: tenacity.RetryCallState) -> bool:
    unanswered = state.outcome and isinstance(state.outcome.exception(), TimedOut)
    return state.attempt_number >= (_ATTEMPTS_UNANSWERED if unanswered else _ATTEMPTS)


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, Transient) and error.wait is not None:
        return error.wait
    return (_throttled_backoff if isinstance(error, Throttled) else _backoff)(state)


def _costs_more(response: Response, remaining: str) -> bool:
    """A quota of points refuses a query before it reaches zero."""
    return (_number(remaining) or 0) < (_number(response.headers.get("x-complexity", "")) or 0)


def _retry_after(response: Response) -> float | None:
    value = response.headers.get("retry-after", "")
    if (seconds := _number(value)) is not None:
        return seconds
    moment = _moment(value)
    return None if moment is None else _seconds_until(moment, response)


def _seconds_until(moment: float, response: Response) -> float:
    """By the service's clock, since ours may be wrong."""
    return max(moment - (_moment(response.headers.get("date", "")) or time.time()), 0.0)


def _number(text: str) -> float | None:
    return float(text) if len(text) < 20 and text.replace(".", "", 1).isdecimal() else None


def _moment(text: str) -> float | None:
    """GitHub writes epoch seconds, Linear epoch milliseconds, Jira ISO 8601, and HTTP its own dates."""
    if (number := _number(text)) is not None:
        return number / 1000 if number > 1e11 else number
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            return parse(text).timestamp()
        except (ValueError, OverflowError):
            continue
    return None
