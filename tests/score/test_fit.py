import json

import numpy as np
import pytest

from scripts.fit_score import Sample
from warmstart.issues.score.scorer import score
from warmstart.issues.score.verdict import fitted


@pytest.fixture(scope="module")
def sample(shared):
    with (shared / "data/issues/labelled.jsonl").open(encoding="utf-8") as lines:
        return Sample([json.loads(line) for line in lines])


def test_with_owners_held_out_ready_agrees_with_the_labels(sample):
    called = sample.cross_validate(np.ones(len(sample.rows), dtype=bool))
    assert (called == sample.ready).mean() >= 0.80
    assert called[~sample.ready].mean() <= 0.15


def test_a_held_out_owners_labels_reach_neither_weights_nor_threshold(sample, monkeypatch):
    train = sample.owners != sample.owners[0]
    before = sample.fit(train)
    monkeypatch.setattr(sample, "ready", np.where(train, sample.ready, ~sample.ready))
    after = sample.fit(train)
    assert (before[0].tolist(), before[1]) == (after[0].tolist(), after[1])


def test_the_shipped_scorer_is_the_one_that_the_script_fits(sample):
    everything = np.ones(len(sample.rows), dtype=bool)
    weights, threshold = sample.fit(everything)
    assert fitted()["weights"] == pytest.approx(dict(zip(sample.names, weights, strict=True)), abs=0.002)
    assert fitted()["threshold"] == pytest.approx(threshold, abs=0.002)
    assert [score(row["title"], row["body"]).ready for row in sample.rows] == sample.predict(
        everything
    ).tolist()
