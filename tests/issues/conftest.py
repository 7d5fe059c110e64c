import pytest

READY = {
    "--background": "A retried webhook pays the refund again, because the handler has no idempotency key.",
    "--direction": "Store each event id in `handle_event`, and skip the ids that were seen.",
    "--entry-points": "`src/webhooks.py`",
    "--done-when": "`pytest tests/` passes, with a new test that sends one event twice and sees one refund.",
}


class Issues:
    """`warmstart issue`, in a repository that has a little code."""

    def __init__(self, project):
        self.project = project

    def run(self, *arguments, **options):
        return self.project.run("issue", *arguments, **options)

    def json(self, *arguments, **options):
        return self.project.json("issue", *arguments, **options)

    def new(self, title, *arguments):
        return self.json("new", title, *arguments)["id"]

    def ready(self, title, *arguments):
        return self.new(title, *(word for pair in READY.items() for word in pair), *arguments)

    def show(self, key):
        return self.json("show", key)

    def titles(self, *arguments):
        return [row["title"] for row in self.json(*(arguments or ["list"]))]

    def files(self):
        return {path.name: path.read_bytes() for path in (self.project.root / ".warmstart/issues").glob("*")}


@pytest.fixture
def issues(project):
    project.write("src/webhooks.py", "def handle_event(event):\n    pass  # 부분 환불 처리\n")
    project.write("tests/test_webhooks.py", "")
    return Issues(project)
