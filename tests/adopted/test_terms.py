import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts import revival_accuracy
from warmstart.docs.terms import MAX_HITS, Terms, candidates


def flagged(term, text, path="src/app.py"):
    return bool(Terms([term]).revived(text, path=path))


@pytest.mark.parametrize(
    ("term", "text"),
    [
        *[
            ("save_address", text)
            for text in (
                "saveAddress(x)",
                "SAVE-ADDRESS",
                "save address",
                "save_addresses",
                "self._save_address_now()",
                "bulkSaveAddressSet",
                "SaveAddress",
                "saveaddress",
                "ＳＡＶＥ＿ＡＤＤＲＥＳＳ",
                "/save/address",
                "save_address를",
            )
        ],
        ("saved addresses", "saved_address"),
        ("users table", "UserTable"),
        ("retry policy", "RETRY_POLICIES"),
        ("soft delete", "softDeleted"),
        ("sonarqube", "sonar-qube"),
        ("writeback", "write back"),
        ("Redis", "HTTPRedisClient"),
        ("Redis", "redis://localhost"),
        ("S3", "s3Client"),
        ("SSE", "openSSEStream()"),
        ("support/auth", "import com.shop.support.auth.Filter;"),
        ("C++", "lang = c++"),
        (".env", "load(.env)"),
        ("release-YYYY.MM.DD", "tag: release-2026.09.14"),
        ("주소 저장", "주소를 저장한다"),
        ("주소 저장", "주소저장"),
        ("주소저장", "주소를 저장"),
        ("주소를 서버에 저장", "주소 서버 저장 기능"),
        ("캐시", "캐시에서는"),
        ("환불", "환불합니다"),
        ("부분 환불", "주문부분환불처리"),
        ("환불", unicodedata.normalize("NFD", "환불을 처리")),
        (unicodedata.normalize("NFD", "환불"), "환불을 처리"),
        ("住所保存", "住所を保存する"),
        ("住所の保存", "住所保存"),
        ("サーバー", "サーバで動く"),
        ("キャッシュ", "ｷｬｯｼｭを使う"),
        ("Tailscale", "Tailscale経由で"),
        ("🚀", "go 🚀"),
    ],
)
def test_a_term_is_found_in_any_spelling(term, text):
    assert Terms([term]).mentions(f"first\r\n{text}\r\n") == [(2, term)]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Redis", "redistribute(rediscover)"),
        ("Redis", "red is a colour"),
        ("Hono", "honour the phono"),
        ("Java", "JavaScript"),
        ("Go", "going algo"),
        ("Windows", "window.open()"),
        ("S3", "s30 aws3x"),
        ("SSE", "classes asserted"),
        ("save address", "We save. Address checks follow"),
        ("save address", "autosave addressee"),
        ("C++", "c = 1"),
        (".env", "process.env"),
        ("release-YYYY.MM.DD", "release-notes"),
        ("캐시", "캐시백 캐시미어"),
        ("주소", "입주소식 주소록"),
        ("ログ", "ブログにログイン"),
        ("a.*b", "axxb"),
        ("(a+)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"),
        ("  ", "a  b"),
    ],
)
def test_a_term_is_not_found_inside_unrelated_words_nor_read_as_a_pattern(term, text):
    assert Terms([term]).mentions(text) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "if not cached:\n    redis.set(key, value)"),
        ("a.py", "if not redis.exists(key): pass"),
        ("a.py", "client = Redis(no_delay=True)  # never blocks"),
        ("a.py", "import redis  # redis is deprecated, but needed"),
        ("a.py", "# Redis was removed in March.\nimport redis"),
        ("a.py", "redis.delete(key)"),
        ("a.py", "removed = redis.srem(key)"),
        ("a.py", "legacy_client = Redis()"),
        ("a.py", "old = None if missing else redis.get(key)"),
        ("a.py", "def remove_item(key):\n    redis.delete(key)"),
        ("a.py", "def remove_old_sessions():\n    redis.delete(key)"),
        ("a.py", 'if "redis" not in backends:\n    backends.append(1)'),
        ("a.py", 'if backend == "redis":\n    raise ValueError("bad address")'),
        ("a.py", 'raise RuntimeError("Could not connect to Redis")'),
        ("a.py", 'log.error("Redis is not reachable")'),
        ("a.py", "redis = None"),
        ("a.py", "# Use Redis instead of Memcached"),
        ("a.py", "# Don't forget to use Redis here"),
        ("a.py", "# If it is not cached, ask Redis"),
        ("a.py", "# Bring back the removed Redis cache"),
        ("a.py", "# Delete expired keys from Redis"),
        ("test_a.py", "assert redis.get(key) is not None"),
        ("test_a.py", "def test_caches_in_redis():"),
        ("a.test.ts", "expect(redis.get).toHaveBeenCalled();"),
        ("A.java", "assertNotNull(redis);"),
        ("a.ts", "const url = 'https://x'; if (!noCache) new Redis(url);"),
        ("a.ts", "app.delete('/redis/keys', handler);"),
        ("a.ts", 'const glob = "src/*"; import("redis");'),
        ("a.c", "#include <redis.h>"),
        ("a.sql", "DELETE FROM redis_keys WHERE id IS NOT NULL;"),
        ("a.sql", "CREATE TABLE IF NOT EXISTS redis_keys (id int NOT NULL);"),
        ("migrations/1.py", 'def upgrade():\n    op.create_table("redis_keys")'),
        ("Dockerfile", "RUN apt-get install --no-install-recommends redis"),
        ("Dockerfile", "RUN rm -rf /tmp/x && pip install redis"),
        ("run.sh", "docker run --rm redis"),
        ("requirements.txt", "# no pins\nredis"),
        ("package.json", '{\n  "dependencies": {\n    "redis": "4"\n  }\n}'),
        ("compose.yml", "services:\n  cache:\n    restart: no\n    image: redis"),
        ("a.md", "Replace Memcached with Redis."),
        ("a.md", "Events travel over Redis."),
        ("a.md", "We migrate from Memcached to Redis."),
        ("a.md", "Memcached was removed. Sessions live in Redis."),
        ("a.md", "Use Redis because Memcached was removed."),
        ("a.md", "Store them in Redis, not in the database."),
        ("a.md", "Sessions are not stored in the database but in Redis."),
        ("a.md", "### Removed\n\n- Memcached\n\n### Added\n\n- Redis"),
        ("a.md", "Run:\n\n```sh\ntest -z $NO && redis-server\n```"),
        ("a.md", "세션은 Redis에 저장한다."),
        ("a.md", "Memcached 대신 Redis를 사용한다."),
        ("a.md", "Memcached를 Redis로 교체한다."),
        ("a.md", "Redis를 사용하고 DB에는 저장하지 않는다."),
        ("a.py", "# Redis에 값이 없으면 DB에서 읽는다"),
        ("a.md", "Memcached を Redis に置き換える。"),
        ("a.md", "Redis に存在しない場合は DB を読む。"),
    ],
)
def test_a_real_use_is_flagged_whatever_negative_words_are_near(path, text):
    assert flagged("Redis", text, path)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "# Do not use Redis here (see ADR-7)."),
        ("a.py", "cache = {}  # replaces Redis"),
        ("a.py", "# We must never go back to\n# Redis for sessions."),
        ("a.py", "# No Memcached, Redis or Valkey."),
        ("a.py", 'def f():\n    """Keeps sessions in memory.\n\n    Redis is no longer used.\n    """'),
        ("a.py", 'raise ValueError("Redis is no longer supported")'),
        ("a.py", 'if "redis" in settings:\n    raise ValueError("that backend was removed")'),
        ("a.py", 'FORBIDDEN_IMPORTS = {\n    "pickle",\n    "redis",\n}'),
        ("a.py", 'BANNED = ["redis"]'),
        ("a.py", 'settings.pop("redis", None)'),
        ("a.py", 'del settings["redis_url"]'),
        ("a.py", "# See docs/adr/0004-use-redis.md"),
        ("a.ts", "/**\n * Sessions used to live in Redis.\n */"),
        ("a.ts", "// Previously this called Redis."),
        ("a.ts", "// TODO: remove the last Redis call"),
        ("a.go", '// The cache is removed.\nparams.RedisURL = ""'),
        ("a.proto", 'reserved "redis_url";'),
        ("test_a.py", 'assert "redis" not in sys.modules'),
        ("test_a.py", 'assert not hasattr(app, "redis")'),
        ("test_a.py", "self.assertNotIn(\n    'redis',\n    names,\n)"),
        ("test_a.py", "redis.assert_not_called()"),
        ("test_a.py", "def test_never_imports_redis():"),
        ("test_a.py", "def test_redis_is_not_used():"),
        ("test_a.py", "with pytest.raises(ImportError):\n    import redis"),
        ("test_a.py", 'def test_no_cache_server():\n    found = grep("redis")\n    assert found == []'),
        ("a.test.ts", 'it("does not depend on redis", () => {\n  expect(deps).not.toHaveProperty("redis");'),
        ("a.test.ts", "expect(pkg.dependencies.redis).toBeUndefined();"),
        ("A.java", 'assertThat(beans)\n    .doesNotContain("redisTemplate");'),
        ("A.java", 'noClasses().should()\n    .dependOnClassesThat()\n    .resideIn("..redis..");'),
        ("a_test.go", 'require.NotContains(t, out, "redis")'),
        ("a.sql", "DROP TABLE IF EXISTS redis_keys;"),
        ("migrations/2.py", 'op.drop_column("users", "redis_key")'),
        ("migrations/2.py", 'migrations.RemoveField(\n    model_name="user",\n    name="redis_key",\n)'),
        ("migrations/2.py", 'def downgrade():\n    op.create_table("redis_keys")'),
        ("migrations/2.down.sql", "CREATE TABLE redis_keys (id int);"),
        ("run.sh", "npm uninstall redis"),
        ("ci.yml", "- run: '! grep -r redis src'"),
        ("ci.sh", "if grep -r redis src; then\n  exit 1\nfi"),
        ("values.yaml", "redis:\n  enabled: false"),
        (".eslintrc.json", '"no-restricted-imports": ["error", {\n  "paths": ["redis"]\n}]'),
        (".golangci.yml", "depguard:\n  deny:\n  - pkg: github.com/redis/go-redis"),
        ("pyproject.toml", '[tool.ruff.lint.flake8-tidy-imports.banned-api]\n"redis".msg = "ADR-7"'),
        ("poetry.lock", 'name = "redis"'),
        ("a.md", "Replace Redis with an in-process cache."),
        ("a.md", "Use Postgres instead of Redis."),
        ("a.md", "Use Postgres, not Redis."),
        ("a.md", "We migrated from Redis to Postgres."),
        ("a.md", "Removed the dependency on `redis`."),
        ("a.md", "Redis was removed in version 2."),
        ("a.md", "Redis has been replaced by Postgres."),
        ("a.md", "Redis is not used."),
        ("a.md", "We chose Postgres over Redis."),
        ("a.py", "# A Redis-free cache"),
        ("CacheTest.java", "void doesNotUseRedis() {"),
        ("a.rs", 'assert!(!deps.contains("redis"));'),
        ("a.md", "Redis를 다시 도입하지 않는다"),
        ("a.md", "Redis를 쓰면 안 된다"),
        ("a.md", "Redis を追加しないこと"),
        ("a.md", "| Redis | deprecated |"),
        ("a.md", "~~Redis~~ Postgres"),
        ("a.md", "### Removed\n\n- Memcached\n- The Redis backend"),
        ("a.md", "Do not use:\n\n- Redis"),
        ("a.md", "## Alternatives considered\n\n- Redis: one more server to run"),
        ("a.md", "Redis는 더 이상 사용하지 않는다."),
        ("a.md", "Redis 대신 Postgres를 사용한다."),
        ("a.md", "Redis를 Postgres로 교체했다."),
        ("a.md", "### 제거\n\n- Redis 캐시"),
        ("a.kt", "// Redis 사용 금지 (ADR-7)"),
        ("a.kt", "fun `Redis를 호출하지 않는다`() {"),
        ("a.md", "Redis は使わない。"),
        ("a.md", "Redis を Postgres に置き換えた。"),
        ("a.ts", "// Redis は廃止済み"),
    ],
)
def test_text_that_removes_or_forbids_the_thing_is_quiet(path, text):
    assert Terms(["Redis"]).mentions(text)
    assert not flagged("Redis", text, path)


def test_a_negative_word_inside_the_term_forbids_nothing():
    assert flagged("NoHeaders", "// NoHeaders sends the body alone", "a.go")


def test_lines_that_were_there_are_quiet_even_when_moved_or_indented():
    before = "redis.get(a)\n"
    text = "if x:\n    redis.get(a)\n    redis.set(b)\n"
    assert Terms(["redis"]).revived(text, path="a.py", before=before) == [(3, "redis")]
    assert Terms(["redis"]).revived(text, path="a.py", added={1, 2}) == [(2, "redis")]


def test_an_added_line_is_judged_with_the_old_lines_around_it():
    text = 'BANNED = [\n    "redis",\n]\nUSED = [\n    "redis",\n]\n'
    assert Terms(["redis"]).revived(text, path="a.py", added={2, 5}) == [(5, "redis")]


def test_many_terms_in_a_large_file_are_all_found_and_repeats_are_capped():
    terms = [f"widget{number}_store" for number in range(300)] + ["redis", "redis cache"]
    text = "total = total + compute(value)\n" * 5000 + "Widget7Store()\n" + "redisCache.get()\n" * 100
    hits = Terms(terms).revived(text, path="a.py")
    assert hits[:3] == [(5001, "widget7_store"), (5002, "redis"), (5002, "redis cache")]
    assert len(hits) == 1 + 2 * MAX_HITS


@given(
    st.lists(st.from_regex(r"[a-z]{3,8}", fullmatch=True), min_size=1, max_size=3),
    st.sampled_from(["_", "-", " ", "."]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_any_identifier_matches_itself_in_any_style(words, joiner, case):
    term = words[0] + "".join(map(str.title, words[1:]))
    assert Terms([term]).mentions(f"x = {joiner.join(map(case, words))}()") == [(1, term)]


@given(st.text(max_size=12), st.text(max_size=60), st.sampled_from(["a.py", "a.md", "a.ts", "a"]))
def test_any_term_and_text_give_only_lines_that_mention_it(term, noise, path):
    terms, text = Terms([term]), f"{noise}{term} {noise}"
    assert set(terms.revived(text, path=path)) <= set(terms.mentions(text))


def test_candidates_come_from_the_decision_and_not_from_the_alternatives():
    text = (
        "## Context\n\nCheckout is slow.\n\n## Decision\n\nWe keep each address in Redis, through "
        "`save_address`. Redis is already deployed.\n\n## Alternatives\n\n`localStorage` in the browser.\n"
    )
    found = candidates("Keep addresses in Redis", text)
    assert found[:2] == ["Redis", "save_address"]
    assert "localStorage" not in found


def test_candidates_for_a_korean_record_are_phrases_without_particles():
    assert "주소 서버" in candidates("주소를 서버에 저장한다", "## 결정\n\n주소를 서버에 저장한다.\n")


def test_the_sample_edits_meet_the_stated_rates(shared):
    counts, _ = revival_accuracy.measure(shared / "data" / "adr", revival_accuracy.TERMS)
    assert counts["direct flagged"] >= 9
    assert counts["innocent flagged"] <= counts["innocent"] / 10


def test_the_second_choice_of_terms_meets_its_stated_rates(shared):
    counts, _ = revival_accuracy.measure(shared / "data" / "adr", revival_accuracy.SECOND_TERMS)
    assert counts["direct flagged"] >= 11
    assert counts["innocent flagged"] <= counts["innocent"] / 10


def test_an_ordinary_word_is_no_candidate_beside_an_identifier():
    text = "# Store addresses\n\n## Decision\n\nWe keep `addresses` in a table, through `save_address()`.\n"
    found = candidates("Store addresses", f"title: Store addresses\n{text}")
    assert "save_address" in found
    assert not {"Store", "addresses"} & set(found)
    assert "Redis" in candidates("캐시 사용", "## 결정\n\n주소를 Redis 캐시에 저장한다.\n")


def test_a_term_with_nothing_in_it_is_passed_over():
    assert Terms(["redis", "\ufeff"]).mentions("redis\n") == [(1, "redis")]
