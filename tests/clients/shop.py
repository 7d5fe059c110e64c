"""A small repository with a past: a decision in force, the design it replaced, and an archived plan."""

# Words that occur in retired text alone, so that finding one in a request is a leak.
SECRET = "quokkaberry"
OLD = "docs/decisions/0001-address-table.md"
OLD_LABEL = "ADR-0001"
OLD_LINE = f"Every delivery address is copied to the {SECRET} table on the server at checkout."
NEW = "docs/decisions/0002-client-addresses.md"
NEW_TITLE = "Addresses stay on the client"
NEW_LINE = "The browser keeps each delivery address, and the server sees only a region code."
ARCHIVED = "docs/99-archive/launch-plan.md"
ARCHIVED_LINE = f"The first launch covers two cities and uses the {SECRET} courier for every parcel."
DRAFT = "docs/specs/refunds.md"
DRAFT_LINE = "A refund is paid within five days."
SOURCE = "src/checkout/cart.py"
TASK, NEXT_STEP = "partial refunds", "Round each share before adding them up"
BACKGROUND = "Customers want to return one item of an order"
START_TASK = f"warmstart task start '{TASK}' --background '{BACKGROUND}' --next '{NEXT_STEP}'"
# Nothing but the brief mentions this, so it counts briefs.
FACT = "Invoices are numbered per country"


def document(identifier, title, kind, status, body, **more):
    fields = {"id": identifier, "title": title, "type": kind, "status": status, "owner": "payments"}
    fields |= {"updated": "2026-06-24", "sources": "[]", **more}
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in fields.items()), f"---\n\n{body}\n"])


# Its status is no status, which the lint of an edited document reports with the nearest one.
BAD_DOCUMENT = document("SPEC-0009", "Gift cards", "spec", "curent", "A card holds one currency.")
_OLD_BODY = f"{OLD_LINE}\n\nA nightly job removes the {SECRET} rows of accounts that were closed."
_REPLACED = {"superseded_by": "[ADR-0002]", "retired": "2026-06-24", "watch": "[save_address]"}
_IN_FORCE = {"supersedes": "[ADR-0001]", "governs": "[src/checkout/**]"}
FILES = {
    OLD: document(OLD_LABEL, "Keep an address table", "adr", "superseded", _OLD_BODY, **_REPLACED),
    NEW: document("ADR-0002", NEW_TITLE, "adr", "current", NEW_LINE, **_IN_FORCE),
    ARCHIVED: document("SPEC-0001", "Launch plan", "spec", "archived", ARCHIVED_LINE),
    DRAFT: document("SPEC-0002", "Refunds", "spec", "draft", DRAFT_LINE),
    "docs/facts/invoices.md": document("FACT-0001", FACT, "fact", "current", "The law asks for it."),
    SOURCE: "def total(lines):\n    return sum(lines)\n",
}


def build(sandbox, *hosts):
    """Run `init` for `hosts`, write the documents and commit."""
    set_up(sandbox, *hosts)
    for path, text in FILES.items():
        sandbox.write(path, text)
    sandbox.commit("Write down the design")


def set_up(sandbox, *hosts):
    sandbox.run("warmstart", "init", "--language", "en", *(f"--host={host}" for host in hosts))
    sandbox.commit("Set warmstart up")
