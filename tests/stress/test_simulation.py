from tests.stress import simulation
from tests.stress.shop import INDEX


def test_sessions_with_careless_edits_lose_no_text_and_the_brief_and_index_stay_small(bare, monkeypatch):
    monkeypatch.setattr(simulation, "CARELESS", 1)
    run = simulation.Simulation(bare, sessions=16, tasks=5, seed=1)
    for number in range(1, 17):
        run.session(number)
    assert run.counts["tasks cleared"] and run.lost() == []
    assert max(run.briefs) <= 2000 < len(run.notes)
    bare.run("gate", "--fix")
    assert run.lost() == []
    assert len(bare.read(INDEX).strip().splitlines()) <= len(bare.json("task", "list")) + 4
    # The search for lost text can fail.
    bare.write(next(iter(run.open.values())), "")
    assert run.lost()
