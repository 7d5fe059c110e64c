"""Which queries find which text, through the real index."""

import unicodedata

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from warmstart.base.errors import UsageError
from warmstart.base.repo import Repo
from warmstart.search.find import search


def finds(project, text, query):
    project.doc("docs/decisions/a.md", "Z-777", "Untitled", body=f"{text}\n")
    return search(Repo(str(project.root)), query).total == 1


def nfd(text):
    return unicodedata.normalize("NFD", text)


FOUND = [
    (
        "환불 정책",
        ["환불을", "정책 환불", nfd("환불"), "환불정책", "환불정책은", "환불의 정책에서", "환불하는"],
    ),
    ("환불을 처리하는 정책은", ["환불", "환불이 처리", "환불처리", "정책"]),
    ("부분환불정책을 바꿨다", ["환불", "부분 환불", "정책 부분"]),
    ("부분 환불 정책", ["부분환불정책"]),
    ("환불의 정책", ["환불정책"]),
    (nfd("환불 정책"), ["환불"]),
    ("결제 창을 닫는다", ["결제창", "창", "창이"]),
    ("다음 할 일", ["할일"]),
    ("API키가 만료됨", ["api", "API를", "키를", "ＡＰＩ"]),
    ("返金の方針を決める", ["返金", "方針 返金", "返金方針", "返金する"]),
    ("キャッシュサーバーを廃止", ["サーバー", "ｷｬｯｼｭ", "キャッシュの廃止"]),
    ("Cached policies", ["caching", "policy cache", "POLI", "what is the policy?"]),
    ("call refundPolicy()", ["refund_policy", "policy", "refundpolicy", "RefundPol", "refund policy"]),
    ("see HTTPServer in src/net/http_pool.py", ["server", "http_pool.py", "net/http_pool", "pool"]),
    ("follows ADR-0009.", ["adr-9", "ADR9", "ADR-0009를"]),
    ("a café in C++", ["cafe", "c++", nfd("CAFÉ")]),
    ("the catalog", ["cat"]),
    ("this and that", ["and"]),
]
MISSED = [
    ("환경 불량", ["환불"]),
    ("제가 격리했다", ["가격"]),
    ("어느 정도", ["정의"]),
    ("차를 샀다", ["차이"]),
    ("환불 안내", ["환불 정책", "환불정책"]),
    ("返品の方針", ["返金"]),
    ("concatenate the strings", ["cat", "strip"]),
    ("ADR-0012 has 1 flaw", ["ADR-1"]),
    ("see ADR-0090", ["ADR-9", "adr9"]),
    ("version 12", ["1.2"]),
    ("written in C", ["c++"]),
    ("it does not", ["note"]),
    ("plain words", ["owner", "status", "plain OR absent", "plain NOT words", "title:plain"]),
]


@pytest.mark.parametrize(("text", "queries"), FOUND)
def test_text_is_found_however_the_query_spells_it(project, text, queries):
    assert [query for query in queries if not finds(project, text, query)] == []


@pytest.mark.parametrize(("text", "queries"), MISSED)
def test_a_near_miss_is_not_found(project, text, queries):
    assert [query for query in queries if finds(project, text, query)] == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.text() | st.text("\"'*^:(){}-+_. NEARNDO가を\0"))
def test_no_query_is_syntax(project, query):
    try:
        assert search(Repo(str(project.root)), query).hits == []
    except UsageError as error:
        assert "Give some words" in str(error)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(st.text("abXY09_.é환불을가返金のカー", min_size=1, max_size=9), min_size=1, max_size=5))
def test_a_text_is_found_by_its_own_words_in_any_order(project, words):
    assume(any(character.isalnum() for character in "".join(words)))
    assert finds(project, " ".join(words), " ".join(reversed(words)))
