"""What the fake trackers share: a loopback server, the issues it holds, and faults on demand."""

import itertools
import json
import re
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

# Instead of a reply: keep the client waiting until it gives up, or close the connection.
HANG, DROP = object(), object()
WRITES = {"create", "update", "comment", "transition", "link", "label"}


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    raw: bytes
    kind: str = ""  # "list", "read", "count", one of WRITES, ...: alike on every tracker.

    @property
    def json(self):
        return json.loads(self.raw)


@dataclass
class Reply:
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)


@dataclass(eq=False)
class Stored:
    """An issue, in terms that suit every tracker."""

    uid: int
    home: str
    number: int
    title: str
    created: datetime
    updated: datetime
    body: object = None
    state: str = "open"  # backlog, open, started, done or dropped
    priority: str = ""
    estimate: float | None = None
    project: str = ""
    cycle: str = ""
    parent: "Stored | None" = None
    labels: list = field(default_factory=list)
    blockers: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    deleted: bool = False
    extra: dict = field(default_factory=dict)

    @property
    def closed(self):
        return self.state in ("done", "dropped")


@dataclass
class Fault:
    kind: str
    reply: object
    times: int
    skip: int
    after: bool
    action: object


class Fake:
    """A subclass gives `home`, `elsewhere`, `spec`, `environment`, `key`, `classify` and `answer`."""

    token = "fake-Zq81-token-5521"

    def __init__(self):
        self.issues = {}  # By every key that an issue has had.
        self.requests = []
        self.violations = []  # What the vendor's schema refused.
        self.faults = []
        self.read_only = False
        self.projects = ["Checkout v2", "결제 안정화"]
        self.cycles = ["Sprint 7", "Sprint 8"]  # The first is under way.
        self._uids = itertools.count(10001)
        self._numbers = {self.home: itertools.count(1), self.elsewhere: itertools.count(71)}
        self._last = datetime.min.replace(tzinfo=UTC)
        self._lock = threading.RLock()
        self._stopping = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        if not self._stopping.is_set():
            self._stopping.set()
            self._server.shutdown()
            self._server.server_close()

    # What a teammate does in the tracker's own interface.

    def now(self):
        self._last = max(datetime.now(UTC), self._last + timedelta(milliseconds=1))
        return self._last

    def add(self, title, body=None, *, home=None, at=None, **fields):
        home, at = home or self.home, at or self.now()
        issue = Stored(next(self._uids), home, next(self._numbers[home]), title, at, at, **fields)
        issue.body = self.stored(body)
        self.issues[self.key(issue)] = issue
        return self.key(issue)

    def edit(self, key, **fields):
        if "body" in fields:
            fields["body"] = self.stored(fields["body"])
        vars(self.issues[key]).update(fields, updated=self.now())

    def delete(self, key):
        self.issues[key].deleted = True

    def move(self, key):
        issue = self.issues[key]
        issue.home, issue.number = self.elsewhere, next(self._numbers[self.elsewhere])
        issue.updated = self.now()
        self.issues[self.key(issue)] = issue
        return self.key(issue)

    def add_comment(self, issue, body, **extra):
        comment = {"id": next(self._uids), "body": body, "created": self.now(), **extra}
        issue.comments.append(comment)
        issue.updated = comment["created"]
        return comment

    def stored(self, markdown):
        """A description as this tracker keeps it."""
        return markdown

    def readable(self, stored):
        return stored or ""

    # What a test looks at.

    def live(self, home=None):
        unique = dict.fromkeys(self.issues.values())
        return [issue for issue in unique if issue.home == (home or self.home) and not issue.deleted]

    def body(self, key):
        return self.readable(self.issues[key].body)

    def comments(self, key):
        return [self.readable(comment["body"]) for comment in self.issues[key].comments]

    def writes(self):
        return [request for request in self.requests if request.kind in WRITES]

    def fail(self, kind, reply, *, times=1, skip=0, after=False):
        """Give `reply` to requests of a kind ("*" is any). With `after`, carry the request out first."""
        self.faults.append(Fault(kind, reply, times, skip, after, None))

    def after(self, kind, action, *, skip=0):
        """Run `action` once, just after answering a request of a kind."""
        self.faults.append(Fault(kind, None, 1, skip, True, action))

    def serve(self, request):
        with self._lock:
            request.kind = self.classify(request)
            self.requests.append(request)
            fault = self._fault(request.kind)
            if fault and not fault.after:
                return fault.reply
            reply = self.answer(request)
            if fault and fault.action:
                reply.body = json.loads(json.dumps(reply.body))
                fault.action()
            return fault.reply if fault and fault.reply else reply

    def _fault(self, kind):
        for fault in self.faults:
            if fault.times and fault.kind in (kind, "*"):
                if not fault.skip:
                    fault.times -= 1
                    return fault
                fault.skip -= 1
        return None


class RestFake(Fake):
    """ROUTES lists (method, pattern, kind, name of the method that answers)."""

    ROUTES = ()

    def route(self, request):
        path = self.local_path(request)
        for method, pattern, kind, name in self.ROUTES:
            if method == request.method and (match := re.fullmatch(pattern, path)):
                return kind, getattr(self, name), [unquote(group) for group in match.groups()]
        return "unknown", None, []

    def classify(self, request):
        return self.route(request)[0]

    def local_path(self, request):
        return request.path


class Refuse(Exception):
    """Carries a reply out of a route."""

    def __init__(self, status, body=None, headers=None):
        self.reply = Reply(status, body, headers or {})


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        fake, url = self.server.fake, urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            reply = fake.serve(Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, raw))
        except Exception as error:
            fake.violations.append(f"The fake failed on {self.command} {self.path}: {error!r}")
            raise
        if reply is HANG:
            self.rfile.read(1)  # Returns when the client hangs up.
        if reply in (HANG, DROP):
            return
        body = reply.body
        body = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, str(value))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def log_message(self, *args):
        pass
