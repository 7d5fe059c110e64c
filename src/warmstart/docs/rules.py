"""The rules that the documents' own records can answer: fields, ids, succession and links."""

from __future__ import annotations

import os

from warmstart.base import files
from warmstart.base.findings import Rule
from warmstart.base.messages import did_you_mean, say
from warmstart.base.text import fold, nearest, nfc, one_line, shell_word
from warmstart.docs.model import REFERENCE_FIELDS, STATUSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc

UNREADABLE = Rule("rules", "doc-unreadable", "error")
MISSING_FIELD = Rule("rules", "missing-field", "error")
BAD_STATUS = Rule("rules", "bad-status", "error")
BAD_DATE = Rule("rules", "bad-date", "warning")
WRONG_FOLDER = Rule("rules", "wrong-folder", "error")
DUPLICATE_ID = Rule("rules", "duplicate-id", "error")
HALF_MOVED = Rule("rules", "half-moved", "error")
DEAD_ID = Rule("rules", "dead-id", "error")
DEAD_LINK = Rule("rules", "dead-link", "error")
HALF_SUPERSEDED = Rule("rules", "half-superseded", "error")
NO_SUCCESSOR = Rule("rules", "no-successor", "warning")
DEPENDS_ON_RETIRED = Rule("rules", "depends-on-retired", "warning")
RESTS_ON_UNDECIDED = Rule("rules", "rests-on-undecided", "warning")


def check(catalog: Catalog, doc: Doc) -> list[Finding]:
    """What is wrong with one document, as far as the catalog alone can tell."""
    if doc.problem:
        return [UNREADABLE.finding(doc.path, doc.problem_line, doc=doc.id, reason=doc.problem)]
    place = catalog.places.of(doc.path)
    found = list(_identity(catalog, doc)) if doc.former_paths or catalog.with_id(doc.id)[1:] else []
    if place and place.kind != "archive":  # what is frozen there could not be mended
        if doc.status == "superseded" or not vars(doc).keys().isdisjoint(REFERENCE_FIELDS):
            found += _succession(catalog, doc)
            found += _references(catalog, doc)
        if not doc.adopted:
            found += _fields(doc)
            if place.kind == "own" and doc.type != place.type and "type" not in doc.missing:
                found += _folder(catalog, doc)
    return _softened(doc, found)


def _softened(doc: Doc, findings: list[Finding]) -> list[Finding]:
    """An adopted folder never agreed to our format, so it cannot fail a build by default."""
    if doc.adopted:
        for finding in findings:
            finding.severity = "warning"
    return findings


def _fields(doc: Doc) -> Iterator[Finding]:
    if doc.missing:
        variant = "status" if "status" in doc.missing else ""
        yield MISSING_FIELD.finding(
            doc.path,
            1,
            doc=doc.id,
            variant=variant,
            fields=", ".join(doc.missing),
            choices=", ".join(STATUSES),
        )
    if doc.status is None and doc.raw_status:
        yield BAD_STATUS.finding(
            doc.path, doc.line_of("status"), doc=doc.id, why=not_a_status(doc.raw_status)
        )
    for field, written in doc.bad_dates:
        yield BAD_DATE.finding(
            doc.path, doc.line_of(field), doc=doc.id, field=field, value=one_line(written, 40)
        )


def not_a_status(written: str) -> str:
    """Why a word is no status, with the nearest one by meaning or else by spelling."""
    from warmstart.docs.adopted.reader import read

    foreign = read("0001-x.md", f"# 1. X\n\nStatus: {one_line(written, 80)}\n")
    guess = nearest(written, STATUSES, 0.8) or (foreign and foreign.status) or nearest(written, STATUSES, 0.5)
    hint = did_you_mean(guess)
    return say("docs.not_a_status", value=one_line(written, 40), choices=", ".join(STATUSES), hint=hint)


def _folder(catalog: Catalog, doc: Doc) -> Iterator[Finding]:
    types, line = catalog.repo.config.types, doc.line_of("type")
    place = catalog.places.of(doc.path)
    here = place.type if place else ""
    if doc.type not in types:
        value = one_line(doc.type, 40)
        yield WRONG_FOLDER.finding(
            doc.path, line, doc=doc.id, variant="unknown", type=value, choices=", ".join(types), here=here
        )
    elif place and fold(types[doc.type]["folder"]) != fold(place.folder):
        folder = types[doc.type]["folder"]
        yield WRONG_FOLDER.finding(doc.path, line, doc=doc.id, type=doc.type, folder=folder, here=here)


def twins(catalog: Catalog, doc: Doc) -> list[Doc]:
    """The other documents with this id. Two adopted folders may each count from 1."""
    others = [each for each in catalog.with_id(doc.id) if each is not doc and not each.problem]
    if not others or "id" in doc.missing:
        return []
    place = catalog.places.of(doc.path)
    if doc.adopted:
        from warmstart.docs.adopted.citing import clash

        others = [each for each in others if not each.adopted or clash(doc.path, each.path)]
    return [
        each
        for each in others
        if "id" not in each.missing
        and (
            not (doc.adopted or each.adopted)
            or (catalog.places.of(each.path) is place and place and place.kind != "archive")
        )
    ]


def left_behind(catalog: Catalog, doc: Doc) -> Doc | None:
    """The old copy of a document whose move was interrupted."""
    old = catalog.by_path.get(doc.former_paths[-1]) if doc.former_paths else None
    if not old or old is doc or old.title != doc.title:
        return None
    # On a move back, each copy says that it came from the other. The one written last is the new one.
    ages = [(files.modified_at(catalog.listing[each.path]), each.path) for each in (old, doc)]
    return None if old.former_paths[-1:] == [doc.path] and ages[0] > ages[1] else old


def _identity(catalog: Catalog, doc: Doc) -> Iterator[Finding]:
    if old := left_behind(catalog, doc):
        yield HALF_MOVED.finding(doc.path, 1, doc=doc.id, old=old.path)
    others = [
        each for each in twins(catalog, doc) if each is not old and left_behind(catalog, each) is not doc
    ]
    if others:
        paths = ", ".join(each.path for each in others[:3])
        yield DUPLICATE_ID.finding(
            doc.path, doc.line_of("id"), doc=doc.id, others=paths, id=shell_word(doc.id)
        )


def unfinished_successions(catalog: Catalog, doc: Doc) -> list[Doc]:
    """The documents that `doc` has replaced and that do not say so. A partial replacement is not one."""
    if not doc.supersedes or doc.status not in ("current", "superseded"):
        return []
    older = [catalog.resolve(name, doc) for name in doc.supersedes]
    return [each for each in older if each and not (each.is_retired or each.problem or each.note)]


def _succession(catalog: Catalog, doc: Doc) -> Iterator[Finding]:
    for old in unfinished_successions(catalog, doc):
        yield _half_superseded(old, doc.id, "adopted" if doc.adopted and old.adopted else "")
    if doc.adopted:
        return
    if doc.superseded_by and doc.status and not doc.is_retired:
        heir = catalog.resolve(doc.superseded_by[0], doc)
        reported = heir and doc in unfinished_successions(catalog, heir)
        if not reported and not (heir and heir.is_undecided):
            yield _half_superseded(doc, heir.id if heir else doc.superseded_by[0], "own")
    if doc.status == "superseded":
        line, name = doc.line_of("status"), shell_word(doc.handle)
        ends = catalog.successors(doc)
        pending = [each for each in catalog.heirs(doc) if each.is_undecided]
        if not catalog.direct_successors(doc):
            yield NO_SUCCESSOR.finding(doc.path, line, doc=doc.id, id=name)
        elif pending and len(pending) == len(ends) and not doc.former_status:
            heir_name = shell_word(pending[0].handle)
            yield NO_SUCCESSOR.finding(doc.path, line, doc=doc.id, variant="undecided", id=name, by=heir_name)


def _half_superseded(old: Doc, heir: str, variant: str = "") -> Finding:
    status = old.status or one_line(old.raw_status, 40)
    names = {"id": shell_word(old.handle), "by": shell_word(heir)}
    line = old.line_of("status")
    return HALF_SUPERSEDED.finding(old.path, line, doc=old.id, variant=variant, status=status, **names)


def _references(catalog: Catalog, doc: Doc) -> Iterator[Finding]:
    for field in REFERENCE_FIELDS:
        premises = field == "depends_on"
        if premises and doc.is_retired:
            continue
        if not premises and doc.adopted:
            continue  # read out of its prose; only the references that we added are held to account
        for name in getattr(doc, field):
            line, target = doc.line_of(field), catalog.resolve(name, doc)
            if target is None:
                if "://" not in name and not catalog.with_id(name) and not (premises and names_a_file(name)):
                    yield DEAD_ID.finding(doc.path, line, doc=doc.id, field=field, name=one_line(name, 80))
            elif premises and target.is_retired:
                yield DEPENDS_ON_RETIRED.finding(doc.path, line, doc=doc.id, label=catalog.label(target))
            elif premises and target.is_undecided and doc.status == "current":
                yield RESTS_ON_UNDECIDED.finding(
                    doc.path, line, doc=doc.id, premise=shell_word(target.handle), status=target.status
                )


def names_a_file(reference: str) -> bool:
    return "/" in reference or "." in reference


def dead_links(repo: Repo, doc: Doc, known: dict[str, bool]) -> list[Finding]:
    """`known` remembers what exists, since many documents link to the same few files."""
    found = []
    for line, target in doc.links:
        if target not in known:
            known[target] = link_is_live(repo, target)
        # Adopted folders are often built into a site, whose addresses are not files.
        if not known[target] and (not doc.adopted or target.lower().endswith(".md")):
            found.append(DEAD_LINK.finding(doc.path, line, doc=doc.id or None, target=one_line(target, 200)))
    return _softened(doc, found)


def link_is_live(repo: Repo, target: str) -> bool:
    """What lies outside the repository, or is generated, cannot be judged and so counts as live."""
    if (
        os.path.exists(os.path.join(repo.root, target))
        or target.startswith("..")
        or target == repo.config.index
    ):
        return True
    import unicodedata

    name, _, position = target.rpartition(":")
    spellings = [nfc(target), unicodedata.normalize("NFD", target), f"{target}.md"]
    return any(map(repo.exists, spellings)) or (position.replace("-", "").isdecimal() and repo.exists(name))
