import unicodedata

import pytest

from tests.score.examples import TITLE, refund
from warmstart.base import git
from warmstart.base.repo import Repo
from warmstart.issues.score.scorer import score
from warmstart.work.grounding import Ground

QUEUE = "src/pay/refund_queue.py"


@pytest.fixture
def shop(project):
    project.write(QUEUE, "class RefundQueue:\n    def send_refund(self): ...\n")
    project.commit()
    return project


def grounded(project, binding=True, **changes):
    ground = Ground(Repo.open(str(project.root)))
    return ground.score_many([(TITLE, refund(**changes), None)], binding=binding)[0]


@pytest.mark.parametrize(
    "entry",
    [
        QUEUE,
        f"`./{QUEUE}:12`",
        "refund_queue.py",
        "pay/refund_queue.py",
        "src/pay/",
        "src/pay/*.py",
        "src\\pay\\refund_queue.py",
        f"{QUEUE}::send_refund",
        "`RefundQueue.send_refund()`",
        "`rg send_refund src/pay`",
        f"https://github.com/acme/shop/blob/main/{QUEUE}#L2",
        f"{QUEUE}의 send_refund를 본다",
    ],
)
def test_names_that_exist_draw_no_advice(shop, entry):
    result = grounded(shop, entry_points=entry)
    assert (result.ready, result.where, result.advice) == (True, 2, [])


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("src/pay/ledger.py", "src/pay/ledger.py"),
        (f"{QUEUE} and src/pay/ledger.py", "src/pay/ledger.py"),
        ("`send_refun`", "send_refun"),
        ("`LedgerQueue.send_refund`", "LedgerQueue.send_refund"),
        ("add a retry to src/pay/ledger.py", "src/pay/ledger.py"),
        ("src/pay/ledger.py: add a retry", "src/pay/ledger.py"),
        ("src/pay/ledger.py에 재시도 추가", "src/pay/ledger.py"),
        ("`rg key src/billing/`", "src/billing/"),
    ],
)
def test_an_entry_point_that_does_not_exist_is_named_and_is_not_ready(shop, entry, name):
    result = grounded(shop, entry_points=entry)
    assert (result.ready, result.missing) == (False, ["entry_points"])
    assert result.where < 2
    assert f"`{name}` is not in this repository" in result.advice[0]


@pytest.mark.parametrize(
    "entry",
    [
        "`src/pay/ledger.py` (new)",
        "src/pay/ledger.py (new file)",
        "src/pay/ledger.py — new",
        "New: src/pay/ledger.py",
        "Create src/pay/ledger.py",
        f"Move {QUEUE} to src/pay/ledger.py",
        "`post_ledger()` (new)",
        "src/pay/ledger.py (신규)",
        "새 파일: src/pay/ledger.py",
        "`src/pay/ledger.py`를 새로 만든다",
        "src/pay/ledger.py を作成",
    ],
)
def test_a_name_marked_as_new_need_not_exist(shop, entry):
    result = grounded(shop, entry_points=entry)
    assert (result.ready, result.advice) == (True, [])


def test_a_librarys_name_beside_a_real_entry_point_is_no_alarm(shop):
    assert grounded(shop, direction="Wrap the key lookup in `functools.lru_cache`.").advice == []


def test_without_binding_grounding_only_adds_advice(shop):
    result = grounded(shop, binding=False, entry_points="src/pay/ledger.py").as_json()
    plain = score(TITLE, refund(entry_points="src/pay/ledger.py")).as_json()
    assert "src/pay/ledger.py" in result.pop("advice")[0]
    assert plain.pop("advice") == []
    assert result == plain


def test_an_issue_does_not_vouch_for_its_own_symbols(shop):
    shop.write(".warmstart/issues/a.md", "post_ledger")
    shop.write("draft.md", "post_ledger")
    assert not grounded(shop, entry_points="`post_ledger`").ready
    shop.write("src/untracked.py", "def post_ledger(): ...")
    assert grounded(shop, entry_points="`post_ledger`").ready


def test_a_deleted_file_does_not_exist(shop):
    (shop.root / QUEUE).unlink()
    assert not grounded(shop).ready


def test_a_moved_file_is_followed_through_renames(shop):
    shop.git("mv", QUEUE, "src/pay/queue.py")
    shop.commit()
    shop.git("mv", "src/pay", "src/billing")
    result = grounded(shop)
    assert result.advice == [f"Entry points: `{QUEUE}` has moved to `src/billing/queue.py`. Update the path."]


def test_a_file_of_the_same_name_is_offered(shop):
    assert f"`{QUEUE}`" in grounded(shop, entry_points="lib/refund_queue.py").advice[0]


def test_a_decomposed_korean_file_name_is_found(shop):
    shop.write(unicodedata.normalize("NFD", "src/환불-계산.py"), "")
    assert grounded(shop, entry_points="src/환불-계산.py").advice == []
    assert not grounded(shop, entry_points="src/환불-정산.py").ready


def test_a_repository_with_no_commit_works(bare):
    bare.configure()
    assert not grounded(bare).ready


def test_many_wrong_names_are_counted(shop):
    advice = grounded(shop, entry_points="\n".join(f"- src/gone{n}.py" for n in range(8))).advice
    assert len(advice) == 6
    assert "3 more" in advice[-1]


@pytest.mark.parametrize(
    "citation",
    ["ADR-0001", "adr 1", "ADR-0001에", "docs/99-archive/0001-poll.md", "docs/decisions/0001-poll.md"],
)
def test_citing_a_retired_document_gives_its_label_and_nothing_of_its_body(shop, citation):
    shop.doc(
        "docs/99-archive/0001-poll.md", "ADR-0001", "Poll", "superseded", "SECRET", superseded_by="ADR-0002"
    )
    shop.doc("docs/decisions/0002-push.md", "ADR-0002", "Push")
    (line,) = grounded(shop, commitment=f"Reliable payments\n\n## References\n{citation}").advice
    assert 'ADR-0001 "Poll" (superseded 2026-06-24) -> now ADR-0002' in line
    assert "SECRET" not in line
    assert grounded(shop, commitment="Reliable payments, see ADR-0002 and ADR-0011").advice == []


def test_goals_come_from_the_config(shop):
    shop.configure('goals = ["Growth"]\n')
    assert grounded(shop).missing == ["commitment"]


def test_many_issues_cost_no_more_git_calls_than_one(shop, monkeypatch):
    calls, run = [], git.run_bytes
    monkeypatch.setattr(
        git, "run_bytes", lambda *args, **options: calls.append(args) or run(*args, **options)
    )
    issues = [(TITLE, refund(entry_points=f"src/gone{n}.py `gone_{n}`"), None) for n in range(30)]
    repo = Repo.open(str(shop.root))
    (first,) = Ground(repo).score_many(issues[:1], binding=True)
    for_one = len(calls)
    scores = Ground(repo).score_many([*issues, (TITLE, refund(), "complex")], binding=True)
    assert len(calls) == 2 * for_one
    assert scores[0].as_json() == first.as_json()
    assert [each.ready for each in scores] == [False] * 30 + [True]
