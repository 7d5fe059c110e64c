"""Prints how well adopted records are read: `python scripts/adopt_accuracy.py [FOLDER]`.

FOLDER holds one directory per repository, each with an `expected.tsv` (path, status, successor).
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from warmstart.base.config import Config
from warmstart.base.config_reader import read as read_config
from warmstart.base.repo import Repo
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import RETIRED

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "data" / "adr"


def measure(samples: Path) -> tuple[Counter[str], list[str]]:
    """The counts, and a line for each mistake."""
    counts: Counter[str] = Counter()
    mistakes = []
    for table in sorted(samples.glob("*/expected.tsv")):
        with table.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        folder = min((row["path"].rpartition("/")[0] for row in rows), key=len)
        settings = Config(read_config(f'version = 1\n[[adopted]]\nfolder = "{folder}"\n'))
        catalog = Catalog(Repo(str(table.parent.resolve()), settings))
        for row in rows:
            for name, right, found in _judge(catalog, row):
                counts[name] += 1
                counts[f"{name} right"] += right
                if not right:
                    mistakes.append(f"{table.parent.name}/{row['path']}: {name}: got {found}")
    return counts, mistakes


def _judge(catalog: Catalog, row: dict[str, str]) -> list[tuple[str, bool, object]]:
    doc, expected = catalog.by_path.get(row["path"]), row["status"]
    if expected == "not-a-record" or doc is None:
        return [
            (
                "non-records" if expected == "not-a-record" else "clear statuses",
                (doc is None) == (expected == "not-a-record"),
                doc and doc.id,
            )
        ]
    results: list[tuple[str, bool, object]] = []
    if expected != "ambiguous":
        results.append(("clear statuses", (doc.status or "none") == expected, doc.status))
    if expected not in RETIRED:
        results.append(("live or ambiguous kept visible", not doc.is_retired, doc.status))
    found = [each if isinstance(each, str) else each.path for each in catalog.direct_successors(doc)]
    for successor in filter(None, row["successor"].split(";")):
        results.append(
            ("URL successors" if "://" in successor else "local successors", successor in found, found)
        )
    return results


def main() -> None:
    counts, mistakes = measure(Path(sys.argv[1]) if len(sys.argv) > 1 else SAMPLES)
    for name in [name for name in counts if not name.endswith(" right")]:
        print(f"{name}: {counts[f'{name} right']} of {counts[name]}")
    print(*mistakes, sep="\n")


if __name__ == "__main__":
    main()
