"""A repository in warmstart's format, set up for every host, that holds generated content."""

from benchmarks.content import Content, Document
from benchmarks.hosts import HOSTS
from tests.project import Project

FOLDERS = {
    "adr": "decisions",
    "spec": "specs",
    "fact": "facts",
    "nongoal": "non-goals",
    "question": "questions",
}
TASKS = 50


def path_of(document: Document) -> str:
    return f"docs/{FOLDERS[document.type]}/{document.id}.md"


def cache_of(project: Project):
    return project.root / ".warmstart/cache"


def restore(project: Project) -> None:
    """Take back whatever a run wrote, so that the next finds a repository of the same size."""
    project.git("restore", ".")
    project.git("clean", "-qfd")


def write_sources(project: Project, content: Content) -> None:
    for number in range(content.sources):
        project.write(
            content.source(number), f"def step_{number}(order):\n    return order.total + {number}\n"
        )


def fill(project: Project, content: Content) -> None:
    project.call("warmstart", "init", "--language", "en", *(f"--host={name}" for name in HOSTS))
    write_sources(project, content)
    for document in content.documents:
        _write_document(project, document)
    for issue in content.issues:
        state = "closed" if issue.closed else "open"
        head = f"id: {issue.id}\ntitle: {issue.title}\nstate: {state}\ncreated: {issue.created}"
        project.write(f".warmstart/issues/{issue.id}.md", f"---\n{head}\n---\n\n{issue.body}")
    for number in range(min(TASKS, content.size)):
        sections = "".join(
            f"\n## {name}\n\n{content.prose(2)}\n" for name in ("Background", "Decisions", "Next")
        )
        project.write(
            f"handoffs/HANDOFF-task-{number}.md", f"---\ntask: task {number}\nstate: started\n---\n{sections}"
        )
    commit(project)


def commit(project: Project) -> None:
    """Straight into a pack, as a clone has it."""
    project.git("-c", "core.bigFileThreshold=1", "add", "-A")
    project.git("commit", "-qm", "Generate")


def _write_document(project: Project, document: Document) -> None:
    fields = {
        "type": document.type,
        "supersedes": document.supersedes and f"[{document.supersedes.id}]",
        "superseded_by": document.superseded_by and document.superseded_by.id,
        "watch": document.watch and f"[{document.watch}]",
        "governs": document.governs and f"[{document.governs}]",
    }
    body = f"# {document.title}\n{document.body()}"
    if document.links_to:
        body += f"\nSee [this](../{path_of(document.links_to).removeprefix('docs/')}).\n"
    given = {name: value for name, value in fields.items() if value}
    project.doc(path_of(document), document.id, document.title, document.status, body, **given)
