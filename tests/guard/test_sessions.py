import pytest

from tests.guard.agent import Agent, Answer
from tests.guard.shop import LIVE, OLD


def test_the_next_session_and_its_subagents_start_warm(agent, shop):
    agent.shell("warmstart task start '부분 환불' --next 'write the failing test'")
    agent.hook("SessionEnd", reason="other")
    second = Agent(shop, "two")
    for brief in (second.start(), Answer(second.hook("SubagentStart", agent_id="a")).context):
        assert all(
            part in brief
            for part in (
                "부분 환불",
                "write the failing test",
                "Never store an address",
                "ADR-0001",
                "save_address",
            )
        )
        assert "ZEBRA" not in brief


def test_after_compaction_each_session_gets_its_own_handoff(shop):
    a, b, c = (Agent(shop, name) for name in "abc")
    a.shell("warmstart task start first --background APPLE")
    b.shell("warmstart task start second --background BERRY")
    briefs = [each.start("compact") for each in (a, b, c)]
    assert [("APPLE" in brief, "BERRY" in brief) for brief in briefs] == [
        (True, False),
        (False, True),
        (False, False),
    ]
    assert "task note first --decision" in briefs[0]
    assert "first" in briefs[2]
    c.write("src/a.py", "x")
    assert c.stop().silent


def test_the_summariser_is_told_what_to_keep(agent):
    assert "rejected" in agent.raw("PreCompact", trigger="auto").stdout


def test_after_clear_the_task_is_offered_first(agent, shop):
    shop.run("task", "start", "other")
    agent.shell("warmstart task start mine")
    agent.hook("SessionEnd", reason="clear")
    brief = Agent(shop, "two").start("clear")
    assert brief.index("task resume mine") < brief.index("other:")


def test_a_prompt_that_names_a_task_draws_its_command_once(agent, shop):
    shop.run("task", "start", "부분 환불")
    assert "warmstart task resume '부분 환불'" in agent.say("부분 환불을 이어서 해줘").context
    assert agent.say("부분 환불 말이야").silent


def test_a_prompt_that_names_an_issue_draws_its_command(agent, shop):
    issue = shop.json("issue", "new", "Refund totals")["id"]
    assert f"task start --issue {issue}" in agent.say(f"{issue} 진행해줘").context


def test_one_reminder_until_a_note_and_real_further_work(agent):
    agent.shell("warmstart task start refunds")
    assert agent.stop().silent
    agent.write("src/a.py", "1")
    reminders = [agent.stop().context for _ in range(5)]
    assert "task note refunds" in reminders[0]
    assert reminders[1:] == [""] * 4
    for number in range(3):
        agent.write("src/a.py", f"more {number}")
    assert agent.stop().silent
    agent.shell("warmstart task note refunds --state half")
    agent.write("src/a.py", "a touch")
    assert agent.stop().silent
    agent.write("src/b.py", "2")
    agent.write("src/c.py", "3")
    assert "task note refunds" in agent.stop().context


def test_a_script_that_names_no_file_is_still_work_and_is_checked_for_drift(agent, shop):
    shop.write("generate", "echo 'save_address(user)' > src/made.py\n")
    agent.shell("warmstart task start refunds")
    agent.shell("sh generate")
    said = agent.stop().context
    assert "task note refunds" in said
    assert "src/made.py" in said


def test_no_reminder_in_an_unattended_run(shop):
    agent = Agent(shop, attended=False)
    agent.shell("warmstart task start refunds")
    agent.write("src/a.py", "1")
    assert agent.stop().silent


def test_substantial_work_with_no_task_is_told_once(agent):
    told = ["task start" in agent.write(f"src/{number}.py", "x").context for number in range(5)]
    assert told == [False, False, True, False, False]


@pytest.mark.parametrize(("attended", "decision"), [(True, "ask"), (False, None)])
def test_the_person_is_asked_before_handoffs_are_cleared(shop, attended, decision):
    assert (
        Agent(shop, attended=attended).before("Bash", command="warmstart task clear --yes").decision
        == decision
    )


@pytest.mark.parametrize("by_shell", [False, True])
def test_bad_front_matter_comes_back_as_a_finding(agent, by_shell):
    path, text = "docs/specs/x.md", "---\nid: SPEC-0007\nstatus: curent\n---\n"
    answer = (
        agent.shell(f"mkdir docs/specs; cat > {path} <<END\n{text}END")
        if by_shell
        else agent.write(path, text)
    )
    assert "current" in answer.context
    assert agent.write(path, text + "More.\n").silent


def test_an_edited_index_is_linted_and_an_ordinary_guide_is_not(agent, shop):
    assert (
        "gate --fix"
        in agent.write("SESSION_STATE.md", shop.read("SESSION_STATE.md") + "\nA stray paragraph.\n").context
    )
    assert agent.write("docs/guide.md", "# Guide\n").silent


def test_a_reversal_reaches_the_other_windows_in_one_line(agent, shop):
    other, elsewhere = Agent(shop, "two"), Agent(shop.worktree("feature"), "three")
    other.start()
    elsewhere.start()
    answer = agent.shell(
        "warmstart doc new adr 'Addresses go in a vault' --supersedes ADR-0002 --status current"
    )
    assert "vault" in answer.notice
    for window in (other, elsewhere):
        [line] = window.say("go on").context.splitlines()
        assert "ADR-0002" in line
        assert "vault" in line
        assert window.say("go on").silent
    assert agent.say("go on").silent


def test_a_governing_decision_arrives_at_the_first_touch_only(agent):
    assert "Never store an address" in agent.read("src/pay/checkout.js").context
    assert agent.write("src/pay/other.js", "x").silent
    agent.start("compact")
    assert "Never store an address" in agent.shell("cat src/pay/checkout.js").context


@pytest.mark.parametrize("route", ["write", "shell", "commit"])
def test_a_watch_term_that_comes_back_draws_the_label(agent, route):
    command = "echo 'saveAddress(user)' > src/a.js" + (
        " && git add -A && git commit -qm x" if route == "commit" else ""
    )
    said = (
        agent.write("src/a.js", "saveAddress(user)\n") if route == "write" else agent.shell(command)
    ).context
    assert all(part in said for part in ("revival", "ADR-0001", "Never store an address"))


def test_forbidding_a_term_or_leaving_an_old_line_draws_nothing(agent, shop):
    shop.write("src/old.js", "saveAddress(user)\n")
    shop.commit()
    assert agent.shell("echo 'other()' >> src/old.js").silent
    assert agent.write("src/a.js", "// Never call saveAddress: see ADR-0002\n").silent


def test_editing_under_an_open_question_says_so_once(agent, shop):
    shop.doc("docs/questions/q.md", "Q-0001", "Which currency?", "open", type="question", governs="[src/fx]")
    assert "Which currency?" in agent.write("src/fx/a.py", "x").context
    assert agent.write("src/fx/b.py", "x").silent


def test_a_thin_issue_made_with_gh_draws_advice(agent):
    command = "gh issue create -t 'Redesign checkout' -b \"$(cat <<'EOF'\nMake it better.\nEOF\n)\""
    call = {
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": {"stdout": "/o/r/issues/12"},
    }
    assert "Direction" in Answer(agent.hook("PostToolUse", **call)).context


def test_the_brief_keeps_its_budget_at_any_size_and_counts_what_it_left_out(shop):
    for number in range(300):
        shop.write(
            f"handoffs/HANDOFF-작업-{number}.md",
            f"---\ntask: 환불 작업 {number}\nstate: 승인 대기\n---\n## Next\n{'다음 ' * 90}\n",
        )
    kinds = [
        ("decisions", "adr", "current"),
        ("non-goals", "nongoal", "current"),
        ("questions", "question", "open"),
        ("facts", "fact", "current"),
        ("decisions", "adr", "deprecated"),
    ]
    for number in range(10, 1010):
        folder, kind, status = kinds[number % 5]
        shop.doc(
            f"docs/{folder}/{number}.md",
            f"D-{number}",
            f"아주 긴 한국어 제목 {number} " * 9,
            status,
            "ZEBRA\n",
            type=kind,
        )
    decisions = "".join(f"- 결정 {number} {'내용 ' * 30}\n" for number in range(250))
    shop.write(
        "handoffs/HANDOFF-big.md",
        f"---\ntask: big\nstate: on\n---\n## Background\nWHY\n## Decisions\n{decisions}## Next\nSTEP\n",
    )
    agent = Agent(shop)
    parts = shop.json("brief")["sections"]
    assert len(agent.start()) <= 2000
    assert all(parts[name].count("\n- ") >= 2 for name in ("tasks", "decided", "nongoals", "open", "retired"))
    assert f"{301 - parts['tasks'].count(chr(10)) + 1} more" in parts["tasks"]
    agent.shell("warmstart task resume big >/dev/null")
    brief = agent.start("compact")
    assert 7000 < len(brief.encode()) <= 9000
    assert all(part in brief for part in ("WHY", "STEP", "결정 249", "more lines"))
    assert "ZEBRA" not in brief


def test_broken_files_are_named_and_the_session_still_starts(shop):
    shop.write("handoffs/HANDOFF-x.md", "---\ntask: [x\n---\n")
    shop.write(OLD.replace("0001", "0005"), "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side\n")
    brief = Agent(shop).start()
    assert all(part in brief for part in ("HANDOFF-x.md", "ADR-0005", "Never store an address"))


def test_the_brief_follows_the_language(shop):
    shop.configure('language = "ko"')
    assert "결정된 것:" in Agent(shop).start()
    assert "확인" not in Agent(shop).read(LIVE).context
