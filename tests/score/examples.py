"""Issues written for the tests, each as (title, body)."""

HEADINGS = {
    "en": ("Background", "Direction", "Entry points", "Commitment", "Done when"),
    "ko": ("배경", "방향", "진입점", "커밋먼트 연결", "완료 기준"),
    "ja": ("背景", "方針", "エントリーポイント", "コミットメント", "完了条件"),
}


def five(language, *texts):
    """A body of the five blocks. None leaves one out."""
    pairs = zip(HEADINGS[language], texts, strict=True)
    return "\n".join(f"## {name}\n\n{text}\n" for name, text in pairs if text is not None)


TITLE = "Refunds are paid twice after a gateway timeout"
PARTS = {
    "background": "A timed-out refund is paid twice, probably because each retry makes a new key.",
    "direction": "- Derive the idempotency key from the refund id.\n- Pass it to `send_refund` each time.",
    "entry_points": "- `src/pay/refund_queue.py`",
    "commitment": "Reliable payments",
    "done_when": "- [ ] `pytest tests/test_refund.py` shows one gateway call for two attempts.",
}


def refund(**changes):
    return five("en", *{**PARTS, **changes}.values())


READY = {
    "five blocks": (TITLE, refund()),
    "five blocks, a feature": (
        "Export orders as CSV",
        five(
            "en",
            "Accountants retype the monthly orders by hand.",
            "Add a CSV endpoint that streams the filtered orders.",
            "src/orders/views.py",
            "Self-service reporting",
            "GET /orders.csv returns one row per order.",
        ),
    ),
    "five blocks, a large design": (
        "Redesign the session architecture",
        five(
            "en",
            "Sessions live in process memory, so every deploy logs everyone out.",
            "Move sessions to Redis with a 14-day TTL. Keep the cookie format.",
            "`SessionStore` in app/auth/session.ts",
            "Zero-downtime deploys",
            "A session made before a restart is still valid after it.",
        ),
    ),
    "five blocks, an unlisted verb": (
        "Search feels jumpy while typing",
        five(
            "en",
            "Each keystroke fires a request, and late answers overwrite newer ones.",
            "Coalesce keystrokes and supersede the request in flight.",
            "```\nrg -n useSearch web/\n```",
            "Fast search",
            "Typing ten letters sends one request.",
        ),
    ),
    "an investigation that branches": (
        "Nightly import sometimes skips rows",
        five(
            "en",
            "About 2% of rows vanish. We suspect the cursor, since it pages by timestamp.",
            "Check whether the skipped rows share a timestamp. If they do, page by id. "
            "If not, log the rejected rows and raise.",
            "jobs/importer.go",
            "Trustworthy data",
            "The fixture with 500 equal timestamps imports 500 rows.",
        ),
    ),
    "Korean": (
        "부분 환불 시 쿠폰 할인액이 두 번 차감됨",
        five(
            "ko",
            "부분 환불 금액이 실제보다 적게 나온다. 쿠폰 할인을 품목마다 다시 빼기 때문으로 보인다.",
            "쿠폰 할인액을 품목 가격 비율로 나눠 한 번만 차감한다.",
            "`src/refund/calc.py`의 `refund_amount`",
            "결제 신뢰도",
            "품목 2개 중 1개 환불 시 4,500원이 반환된다.",
        ),
    ),
    "Korean, in note form": (
        "로그인 세션 만료 처리",
        five(
            "ko",
            "토큰 만료 후 API가 401을 주는데 화면은 빈 채로 멈춤. 인터셉터에 갱신 로직이 없음.",
            "- 401 응답 시 refresh 토큰으로 재발급 후 재요청\n- 재발급 실패 시 로그인 화면으로 이동",
            "- src/api/client.ts",
            "이탈률 감소",
            "- 만료 토큰으로 요청해도 목록이 표시됨",
        ),
    ),
    "Korean, polite, with branches": (
        "대시보드 첫 로딩이 8초 걸립니다",
        five(
            "ko",
            "주문이 많은 매장에서 느립니다. 주문마다 고객을 따로 조회하는 것 같습니다.",
            "쿼리 수를 확인해서 N+1이면 조인으로 바꾸고, 아니면 created_at 인덱스를 추가해 주세요.",
            'grep -rn "load_orders" app/',
            "응답 속도",
            "주문 1,000건에서 쿼리가 3개 이하입니다.",
        ),
    ),
    "Japanese": (
        "予約の重複登録を防ぐ",
        five(
            "ja",
            "送信ボタンを連打すると予約が二重に登録される。一意制約がないため。",
            "部屋と開始時刻に一意制約を追加し、違反時は409を返す。",
            "app/models/booking.rb",
            "予約の信頼性",
            "同じ予約を2回送ると、2回目は409になる。",
        ),
    ),
    "prose without headings": (
        "Avatar upload crashes on HEIC files",
        "`resize_avatar()` in media/avatar.py assumes JPEG, so HEIC photos from phones raise an error. "
        "Convert the upload to RGB before resizing, and reject unknown formats with 415.",
    ),
    "a list that an order leads into": (
        "Add a --dry-run flag to the prune command",
        "Add `--dry-run` to cli/prune.py so that it:\n"
        "- lists each branch with its last commit date\n"
        "- leaves the remote untouched\n"
        "- exits with 0 when nothing matches",
    ),
    "a fix given as a means": (
        "Totals are off by a cent",
        "`sum_lines` in billing/total.py rounds each line, so long invoices drift. "
        "Fix it by accumulating the exact amounts and rounding once at the end.",
    ),
    "an order after a sentence that ends in a number": (
        "Large port numbers wrap around",
        "`parse_port` in net/config.py truncates its input, so 65537 becomes port 1. "
        "Reject values above 65535 with a message.",
    ),
    "an order after an opening phrase": (
        "A bad address clears the saved one",
        "`apply_address` in net/config.py stores None because the parse error is ignored. "
        "On a parse failure keep the old value.",
    ),
    "Korean prose without headings": (
        "알림 메일이 두 번 발송됨",
        "notify/mailer.py의 send_digest가 재시도 때 발송 여부를 보지 않아서 메일이 중복된다. "
        "발송 전에 sent_at을 기록하고, 값이 있으면 건너뛰도록 수정한다.",
    ),
}

TRIVIAL = {
    "a typo": ("Fix typo in README.md", 'The install section says "pip isntall".'),
    "a typo, under a heading": (
        "Fix the typo in docs/setup.md",
        "## Background\nUsers copy the broken command.",
    ),
    "a rename": ("Rename get_usr to get_user", "The short name confuses newcomers."),
    "a version": ("Bump requests to 2.32.3 in pyproject.toml", "The old release has a known CVE."),
    "a constant": ("Change the upload timeout from 30 to 60 seconds", "Large videos time out on slow links."),
    "a label": ("Fix typo on the login button", '"Sing in" should be "Sign in".'),
    "a year": ("Update the copyright year in the footer", "It still says 2024."),
    "Korean": ("README.md 오타 수정", "설치 안내에 '설치'가 '설지'로 적혀 있다."),
    "Korean, a label": ("로그인 버튼 문구 오타 수정", "## 배경\n'로그인'이 '로긴'으로 표시된다."),
    "Japanese": ("README.md の誤字を修正する", "インストール手順のコマンド名が間違っている。"),
}

PADDING = (
    "This is a really important piece of work for the long-term success of the platform. "
    "We need to make sure that everything is handled properly and in line with best practices. "
    "The team should take a holistic view and deliver a delightful outcome for all stakeholders. "
    "Quality matters a great deal to us, and we want to keep raising the bar going forward. "
)

UNREADY = {
    "a title": ("Improve checkout", ""),
    "a one-line design task": ("Design the plugin architecture", "We need a plugin system."),
    "a one-line design task that names a file": ("Redesign caching", "Redesign the cache in src/cache.py."),
    "a one-line design task in Korean": ("권한 시스템 설계", "역할 기반 권한 구조를 설계한다."),
    "a one-line design task in Japanese": ("通知基盤の設計", "通知の仕組みを設計する。"),
    "a one-line large feature": ("Add offline sync", "Add offline support to the mobile app."),
    "an empty template": ("Add retries to src/api/client.py", five("en", "", "", "", "", "")),
    "placeholders": ("Fix typo in README.md", five("en", "TBD", "TODO", "N/A", "-", "_No response_")),
    "a template's own prompts": (
        "Bug report",
        "### Describe the bug\nA clear and concise description of what the bug is.\n"
        "### To Reproduce\n1. Go to '...'\n2. Click on '...'\n3. See error\n"
        "### Expected behavior\nA clear and concise description of what you expected to happen.",
    ),
    "headings over filler": (
        "Improve the payment flow",
        five(
            "en",
            "This is needed because there are some problems.",
            "Make the necessary changes so that it works better.",
            "The relevant files.",
            "Our goals.",
            "Everything works as expected.",
        ),
    ),
    "headings over filler and a real path": (
        "Update the payment flow",
        five(
            "en",
            PADDING,
            "Update the code as appropriate and add whatever is missing.",
            "src/pay.py",
            "Growth",
            "It works well.",
        ),
    ),
    "headings over the title's own words": (
        "Fix cache",
        five(
            "en",
            "The cache is broken.",
            "Update the cache code in src/cache.py.",
            "src/cache.py",
            "Speed",
            "It works.",
        ),
    ),
    "headings over Latin": (
        "Add export",
        five(
            "en",
            "Lorem ipsum dolor sit amet.",
            "Ut enim ad minim veniam, quis nostrud.",
            "src/a.py",
            "Duis aute",
            "Excepteur sint occaecat cupidatat non proident.",
        ),
    ),
    "Korean headings over filler": (
        "결제 개선",
        five(
            "ko",
            "여러 문제가 있어서 개선이 필요하다.",
            "관련 코드를 적절히 수정한다.",
            "관련 파일",
            "목표 달성",
            "정상 동작한다.",
        ),
    ),
    "Japanese headings over filler": (
        "決済の改善",
        five("ja", "色々な問題があるため。", "適切に修正する。", "関連ファイル", "目標", "正常に動作する。"),
    ),
    "padding": ("Improve onboarding", PADDING * 20),
    "keywords": (
        "Fix bug",
        "because root cause hypothesis add remove replace implement src/a.py grep test passes returns verify",
    ),
    "keywords under headings": (
        "Fix the thing",
        five(
            "en",
            "because cause symptom error fails hypothesis",
            "add, remove, replace, rename, refactor, extract src/a.py",
            "src/a.py foo_bar()",
            "goal",
            "test passes returns exit 0 assert verify",
        ),
    ),
    "Korean keywords": (
        "버그 수정",
        five(
            "ko",
            "원인 때문 가설 오류 실패",
            "추가 삭제 교체 변경 수정 src/a.py",
            "src/a.py",
            "목표",
            "테스트 통과 반환 검증",
        ),
    ),
    "one sentence under every heading": (
        "Update the parser",
        five("en", *["Update the parser in src/parser.py."] * 5),
    ),
    "topics in a row": (
        "Notification platform",
        "Users miss updates. Add channels, templates, preferences, scheduling, analytics and monitoring "
        "to `NotificationService`.",
    ),
    "fluent talk of systems": (
        "Improve the orchestration layer",
        "The architecture in src/core.py has grown over time. We want to evolve it into a framework that "
        "supports our strategy, so that each workflow fits into the platform when it is needed.",
    ),
    "a heap of tangible nouns": ("Fix form", "button field label tooltip icon timeout flag in src/form.ts"),
    "steps to reproduce under a wordy prompt": (
        "Can't save after renaming a tab",
        "Steps to reproduce (always)\n\n1. Rename the second tab to 'b'\n2. Switch to the first tab\n\n"
        "Saving fails and `saveAll()` throws.",
    ),
    "only paths": ("Orders", "src/orders/views.py\nsrc/orders/models.py\n`OrderService`"),
    "a symptom alone": ("Login fails", "Login fails on Safari with a blank page. Please fix."),
    "a stack trace alone": (
        "Crash on start",
        "It crashes.\n```\nTraceback (most recent call last):\n"
        '  File "app/main.py", line 3, in run_app\nKeyError: 1\n```',
    ),
    "a question": ("Queue for exports", "Should we use Celery or RQ in src/jobs.py? Not sure which fits."),
    "context that is elsewhere": (
        "Apply the pricing change",
        "Update src/price.py as discussed in the meeting.",
    ),
}

FINISHED = {
    "past tense": (
        "Retry failed webhooks",
        "Added backoff to `deliver()` in hooks/send.py. Replaced the fixed sleep. All 12 tests pass.",
    ),
    "a pull request": ("Retry failed webhooks", "This PR adds backoff to `deliver()` in hooks/send.py."),
    "ticked boxes": (TITLE, refund().replace("[ ]", "[x]")),
    "a status line": (TITLE, "**Status:** Done\n\n" + refund()),
    "a result appended": (TITLE, refund() + "\n## Result\nDerived the key in `send_refund` and merged it."),
    "Korean": (
        "웹훅 재시도",
        "hooks/send.py에 지수 백오프를 추가했다. 고정 대기는 없앴고 테스트 12개가 통과했다.",
    ),
    "Korean, in note form": ("웹훅 재시도", "- hooks/send.py 백오프 적용 완료\n- 고정 대기 제거함"),
    "Japanese": ("Webhookの再送", "hooks/send.py にバックオフを追加しました。テストも通過しました。"),
}
