"""Fit the weights of `issue score`, and measure it on repositories that it was not fitted on.

    python scripts/fit_score.py [LABELLED.jsonl] [--write]

Each owner is held out in turn. The weights and the threshold both come from the other owners alone.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warmstart.issues.score import verdict
from warmstart.issues.score.evidence import Evidence
from warmstart.issues.score.features import features
from warmstart.issues.score.reading import Reading

LABELLED = Path(__file__).resolve().parents[2] / "shared/data/issues/labelled.jsonl"
WEIGHTS = Path(verdict.__file__).with_name("weights.json")

# A few hundred issues cannot tell so many weights apart, so each is drawn towards one common value.
PULL, COMMON = 1000.0, 0.06
# Added to each feature's spread, or a rare one would get a huge weight.
SPREAD_FLOOR = 0.1
# The share of unready issues that may be called ready in training. The goal is 15% on new ones.
FALSE_READY = 0.11

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Sample:
    """The labelled issues, as the scorer sees them."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self.rows = rows
        self.verdicts = [verdict.Verdict(Evidence(Reading(row["title"], row["body"]))) for row in rows]
        signs = [features(each.found) for each in self.verdicts]
        self.names = list(signs[0])
        self.signs = np.array([list(each.values()) for each in signs])
        rules = [each.by_rule() for each in self.verdicts]
        self.settled = np.array([rule is not None for rule in rules])
        self.ruled_ready = np.array([rule is True for rule in rules])
        self.finished = np.array([each.found.is_finished for each in self.verdicts])
        self.ready = np.array([row["ready"] for row in rows])
        self.languages = np.array([row["lang"] for row in rows])
        self.owners = np.array([row["repo"].partition("/")[0] for row in rows])

    def fit(self, train: Flags) -> tuple[Numbers, float]:
        """Ridge regression towards equal weights, and the lowest threshold that keeps to FALSE_READY."""
        signs, ready = self.signs[train & ~self.finished], self.ready[train & ~self.finished]
        spread = signs.std(axis=0) + SPREAD_FLOOR
        scaled = (signs - signs.mean(axis=0)) / spread
        pull = PULL * np.eye(len(self.names))
        weights = np.linalg.solve(scaled.T @ scaled + pull, scaled.T @ (ready - ready.mean()) + PULL * COMMON)
        weights = np.round(np.maximum(weights, 0) / spread, 3)

        unready = train & ~self.ready
        allowed = max(int(FALSE_READY * unready.sum()) - int((unready & self.ruled_ready).sum()), 0)
        totals = np.sort(self.signs[unready & ~self.settled] @ weights)[::-1]
        return weights, round(float(totals[allowed : allowed + 2].mean()), 3)

    def predict(self, train: Flags) -> Flags:
        weights, threshold = self.fit(train)
        return np.where(self.settled, self.ruled_ready, self.signs @ weights > threshold)

    def cross_validate(self, among: Flags) -> Flags:
        called = np.zeros(len(self.rows), dtype=bool)
        for owner in set(self.owners[among]):
            held_out = self.owners == owner
            called[held_out] = self.predict(among & ~held_out)[held_out]
        return called

    def line(self, name: str, called: Flags, among: Flags) -> str:
        agreement = (called == self.ready)[among].mean()
        false_ready = called[among & ~self.ready].mean()
        missed = 1 - called[among & self.ready].mean()
        return f"{name:<22}{among.sum():>7}{agreement:>11.1%}{false_ready:>13.1%}{missed:>14.1%}"


def report(sample: Sample) -> None:
    everything = np.ones(len(sample.rows), dtype=bool)
    called = sample.cross_validate(everything)
    print(f"{'':<22}{'issues':>7}{'agreement':>11}{'false ready':>13}{'missed ready':>14}")
    print(sample.line("cross-validated", called, everything))
    for language in sorted(set(sample.languages)):
        print(sample.line(f"  {language}", called, sample.languages == language))
    print("\nEqual to the label (these are rules, so nothing is held out):")
    for name in ("tier", "why", "how", "where", "done"):
        same = [
            getattr(each, name) == row[name] for each, row in zip(sample.verdicts, sample.rows, strict=True)
        ]
        print(f"  {name:<6}{np.mean(same):.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labelled", nargs="?", type=Path, default=LABELLED)
    parser.add_argument("--write", action="store_true", help="fit on every issue and write weights.json")
    options = parser.parse_args()
    if not options.labelled.is_file():
        parser.error(f"no labelled issues at {options.labelled}")
    with options.labelled.open(encoding="utf-8") as lines:
        sample = Sample([json.loads(line) for line in lines if line.strip()])
    report(sample)
    if options.write:
        weights, threshold = sample.fit(np.ones(len(sample.rows), dtype=bool))
        fitted = {"threshold": threshold, "weights": dict(zip(sample.names, weights.tolist(), strict=True))}
        WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
