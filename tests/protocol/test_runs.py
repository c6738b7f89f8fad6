import json
import re

import pytest

from copilot_git.bundled import bundled
from copilot_git.protocol.routing.chains import AGENTS
from copilot_git.tasks.runs import Stage
from copilot_git.text.tokens import estimate_tokens
from tests.projects import made_up_aws_key


def start(project, *request):
    return project.json("protocol", "start", *request)["task_id"]


def store(project, task, agent, content="Done.", type="other", title="Work"):
    given = ("--task", task, "--type", type, "--title", title, "--content", content)
    return project.json("wp", "store", *given, *(("--agent", agent) if agent else ()))["id"]


def move(project, *arguments):
    run = project.json("protocol", *arguments)
    return run["state"], run["agent"]


def deliver(project, task, agent, **product):
    made = store(project, task, agent, **product)
    project.tc("protocol", "next", task)
    return made


def accept(project, task, *agents):
    made = []
    for agent in agents:
        made.append(deliver(project, task, agent))
        project.tc("protocol", "approve", task)
    return made


def refusal(project, *arguments):
    before = project.git("status", "--porcelain", "-uall")
    said = project.tc("protocol", *arguments, code=3).err
    assert project.git("status", "--porcelain", "-uall") == before
    return said


def status(project, task):
    return project.json("task", "get", task)["status"]


def test_a_defect_goes_through_diagnosis_fix_and_verification(project):
    run = project.json("protocol", "start", "eco: the export hangs")
    task = run["task_id"]
    assert (run["title"], run["effort"]) == ("the export hangs", "low")
    assert run["header"] == "[PROTOCOL: DEFECT | Agent: @agent-qa | Action: INVOKING]"
    for agent, following in (("qa", "me"), ("me", "qa")):
        store(project, task, agent)
        assert move(project, "next") == ("checkpoint", agent)
        assert move(project, "approve") == ("working", following)
    store(project, task, "qa")
    assert move(project, "next") == ("completed", None)
    assert status(project, task) == "completed"
    assert "is over" in refusal(project, "next", task)
    assert project.json("protocol", "list") == []
    assert project.json("lint") == {"problems": [], "warnings": []}


def test_the_subtasks_of_a_plan_are_not_offered_until_it_is_approved(project):
    task = start(project, "refactor the cart module")
    part = project.json("task", "create", "Split the cart", "--parent", task)["id"]
    deliver(project, task, "ta")
    assert project.json("task", "list", "--ready") == []
    assert "waits at a checkpoint" in project.tc("task", "claim", part, "--agent", "me", code=3).err
    project.tc("protocol", "approve", task)
    assert project.json("task", "next")["id"] == part


def test_a_stage_needs_its_own_work_product(project):
    task, other = start(project, "add a cart"), project.task()
    store(project, task, "me", type="specification")
    store(project, task, None, type="implementation")
    store(project, task, "sd", content=" ")
    store(project, other, "sd")
    assert "no work product" in refusal(project, "next")
    assert "still working" in refusal(project, "approve")
    store(project, task, None, type="specification")
    assert move(project, "next") == ("checkpoint", "sd")


def test_an_earlier_work_product_does_not_pass_a_later_stage(project):
    task = start(project, "fix the export")
    accept(project, task, "qa")
    deliver(project, task, "me")
    store(project, task, "qa")
    project.tc("protocol", "approve")
    assert "no work product" in refusal(project, "next")


def test_next_never_passes_a_checkpoint(project):
    task = start(project, "refactor the cart")
    deliver(project, task, "ta")
    store(project, task, "me")
    assert "not approved" in refusal(project, "next")


def test_without_checkpoints_work_products_are_still_needed(project):
    task = start(project, "refactor the cart --no-checkpoints")
    deliver(project, task, "ta")
    assert "me has stored no" in refusal(project, "next")


def test_a_stage_gets_three_rounds_of_changes(project):
    task = start(project, "add a cart")
    for left in (2, 1, 0):
        deliver(project, task, "sd")
        run = project.json("protocol", "change", "--file", "-", stdin=f"Try {left}; `x` $(y)")
        assert (run["feedback"], run["changes_left"]) == (f"Try {left}; `x` $(y)", left)
        assert "no work product" in refusal(project, "next")
    last = deliver(project, task, "sd")
    assert "3 rounds" in refusal(project, "change", "--feedback", "Again")
    run = project.json("protocol", "approve")
    assert (run["inputs"], run["changes_left"], run["feedback"]) == ([last], 3, None)


def test_skip_leaves_out_the_stage_that_would_run_next_and_back_returns(project):
    task = start(project, "add a cart")
    assert "no stage came before" in refusal(project, "back")
    deliver(project, task, "sd")
    assert move(project, "skip") == ("working", "uids")
    run = project.json("protocol", "skip")
    assert [stage["state"] for stage in run["stages"]] == [
        *("done", "skipped", "skipped", "working", "waiting")
    ]
    assert move(project, "back", "--to", "uids") == ("working", "uids")
    assert move(project, "back") == ("working", "sd")
    assert "no work product" in refusal(project, "next")


def test_the_work_itself_is_skipped_only_at_a_checkpoint_and_the_task_stays_open(project):
    task = start(project, "refactor the cart")
    accept(project, task, "ta")
    assert "only from the checkpoint" in refusal(project, "skip")
    project.tc("protocol", "back")
    deliver(project, task, "ta")
    assert move(project, "skip") == ("completed", None)
    assert status(project, task) == "pending"


def test_a_design_only_run_leaves_its_task_open(project):
    task = start(project, "add a cart --design-only --skip-sd --skip-uxd")
    accept(project, task, "uids")
    assert (move(project, "status", task)[0], status(project, task)) == ("completed", "pending")


def test_going_back_from_the_end_reopens_the_task(project):
    task = start(project, "add: a cart")
    deliver(project, task, "me")
    assert move(project, "back", task) == ("working", "me")
    assert status(project, task) == "pending"


def test_the_next_agent_can_claim_the_task(project):
    task = start(project, "fix the export")
    project.tc("task", "claim", task, "--agent", "qa")
    accept(project, task, "qa")
    assert project.json("task", "claim", task, "--agent", "me")["claimed_by"] == "me"


@pytest.mark.parametrize("text", ["word ", "導出が止まる。"])
def test_the_summary_fills_its_size_with_the_start_of_each_work_product(project, text):
    task = start(project, "add a cart --minimal")
    store(project, task, "sd", title="Buyers", content=text * 500)
    deliver(project, task, "sd", title="Sellers", content=text * 500)
    summary = project.json("protocol", "status")["summary"]
    assert f"Buyers: {text}" in summary
    assert f"Sellers: {text}" in summary
    assert 40 < estimate_tokens(summary) <= 50


def test_an_agent_may_be_named_as_the_header_shows_it(project):
    task = start(project, "fix the export", "--with", "@agent-DOC")
    accept(project, task, "@QA")
    run = project.json("protocol", "back", "--to", "@agent-qa")
    assert [each["agent"] for each in run["stages"]] == ["qa", "me", "qa", "doc"]
    assert (run["state"], run["agent"]) == ("working", "qa")


def test_each_accepted_specification_ends_up_cited_by_a_task(project):
    task = start(project, "add a cart --skip-uids")
    deliver(project, task, "sd", title="Rejected")
    project.tc("protocol", "change", "--feedback", "No")
    journey, screens = accept(project, task, "sd", "uxd")
    own = project.task("Cart model", "--spec", journey)
    deliver(project, task, "ta")
    first, made = sorted(project.json("protocol", "status")["tasks"], key=lambda t: t["id"] != own)
    assert (first["specifications"], made["specifications"]) == ([journey], [screens])
    assert project.json("task", "get", made["id"])["parent_task_id"] == task

    project.tc("protocol", "back", "--to", "uxd")
    [redone] = accept(project, task, "uxd")
    deliver(project, task, "ta")
    assert status(project, made["id"]) == "cancelled"
    tasks = project.json("protocol", "status")["tasks"]
    assert [each["status"] for each in tasks if each["specifications"] == [redone]] == ["pending"]


def test_a_subtask_that_cites_nothing_is_traced_to_all_and_its_work_counts(project):
    task = start(project, "add a cart --skip-uids")
    specifications = accept(project, task, "sd", "uxd")
    subtask = project.task("Build it", "--parent", task)
    deliver(project, task, "ta")
    [traced] = project.json("protocol", "status")["tasks"]
    assert sorted(traced["specifications"]) == sorted(specifications)
    store(project, subtask, "me")
    assert move(project, "next") == ("completed", None)


def test_review_fans_out_and_ends_in_a_triage(project):
    task = start(project, "add: a cart", "--reviewer", "opus", "--reviewer", "sonnet")
    deliver(project, task, "me")
    assert project.json("protocol", "status")["models"] == ["opus", "sonnet"]
    store(project, task, "cr", "- [low] cart.py:3: total ignores discounts")
    assert "1 of 2" in refusal(project, "next")
    deliver(project, task, "cr", content="- [high] cart.py:4: discount missing from the total")
    assert "tc protocol findings" in project.json("protocol", "status")["instruction"]
    deliver(project, task, "cr", content="- [high] other.py:1: triaged", type="code_review")
    [finding] = project.json("protocol", "findings")["findings"]
    assert (finding["severity"], len(finding["reviews"])) == ("high", 2)
    assert move(project, "back", "--to", "me") == ("working", "me")
    deliver(project, task, "me")
    assert project.json("protocol", "findings")["findings"] == []


def test_a_run_goes_on_in_a_clone_in_a_new_process(project):
    task = start(project, "add a cart")
    deliver(project, task, "sd")
    project.commit_all()
    output, _ = project.clone("clone").start("protocol", "approve", "--json").communicate()
    assert json.loads(output)["agent"] == "uxd"


def test_of_several_approvals_at_once_one_counts(project):
    deliver(project, start(project, "add a cart"), "sd")
    started = [project.start("protocol", "approve") for _ in range(3)]
    for each in started:
        each.communicate()
    assert sorted(each.returncode for each in started) == [0, 3, 3]
    assert move(project, "status") == ("working", "uxd")


@pytest.fixture
def parted(project):
    """Two branches at the same checkpoint, and a function that merges them."""
    task = start(project, "add a cart")
    deliver(project, task, "sd")
    project.commit_all()
    other = project.worktree("other")

    def merge():
        project.commit_all()
        other.commit_all()
        project.git("merge", "-q", "other")
        return project.json("protocol", "status")

    return task, other, merge


def test_the_same_move_on_two_branches_counts_once(project, parted):
    task, other, merge = parted
    project.tc("protocol", "approve")
    other.tc("protocol", "approve")
    deliver(other, task, "uxd")
    run = merge()
    assert (run["state"], run["agent"], run["set_aside"]) == ("checkpoint", "uxd", [])
    assert move(project, "approve") == ("working", "uids")


def test_a_merge_keeps_a_request_for_changes_over_an_approval(project, parted):
    task, other, merge = parted
    project.tc("protocol", "approve")
    deliver(project, task, "uxd")
    other.tc("protocol", "change", "--feedback", "Cover guests")
    run = merge()
    assert (run["agent"], run["feedback"], len(run["set_aside"])) == ("sd", "Cover guests", 2)
    accept(project, task, "sd")
    assert "no work product" in refusal(project, "next")


def test_both_branches_feedback_is_kept(project, parted):
    _, other, merge = parted
    project.tc("protocol", "change", "--feedback", "One")
    other.tc("protocol", "change", "--feedback", "Two")
    assert merge()["feedback"] == "One\n\nTwo"


def test_a_wrong_clock_does_not_reorder_moves(project):
    accept(project, start(project, "add a cart"), "sd")
    [file] = project.root.glob(".copilot/log/*/*approve.md")
    file.write_text(re.sub(r"created: \d{4}", "created: 1999", file.read_text()))
    assert move(project, "status") == ("working", "uxd")


@pytest.mark.parametrize("said", ["[]", "3", '{"move": "start", "plan": {"stages": [1]}}', "{}"])
def test_a_damaged_move_is_named_and_ignored(project, said):
    task = start(project, "add a cart")
    project.write(f".copilot/log/{task}/x.md", f"---\naction: protocol\nmetadata: '{said}'\n---\n")
    shown = project.tc("protocol", "status", "--json")
    assert shown.json["agent"] == "sd" and "x.md" in shown.err


def test_nothing_starts_from_an_unclear_request_or_one_with_a_secret(project):
    assert "--technical" in project.tc("protocol", "start", "improve it", code=4).err
    project.tc("protocol", "start", f"fix the key {made_up_aws_key()}", code=4)
    assert project.git("status", "--porcelain") == ""


def test_an_existing_task_carries_one_run(project):
    task = project.task("Split the parser")
    assert project.json("protocol", "start", "--task", task)["flow"] == "technical"
    assert "has a run already" in refusal(project, "start", "--task", task)


def test_the_task_must_be_named_while_several_runs_are_open(project):
    project.tc("protocol", "status", code=2)
    first, second = start(project, "fix a"), start(project, "fix b")
    assert "2 runs" in project.tc("protocol", "next", code=2).err
    project.tc("task", "update", first, "--status", "cancelled")
    assert project.json("protocol", "status")["task_id"] == second
    assert "cancelled" in refusal(project, "next", first)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_stage_asks_for_the_type_that_its_agent_stores(agent):
    definition = (bundled("templates") / "agents" / f"{agent}.md").read_text("utf-8")
    assert f"work_product: {Stage(agent, '', False, []).product_type}\n" in definition


def test_a_blocked_stage_does_not_end_and_going_back_reopens_the_task(project):
    task = start(project, "fix: the export hangs")
    accept(project, task, "qa", "me")
    store(project, task, "qa", "Verdict: fail")
    project.tc("task", "update", task, "--status", "blocked", "--notes", "It still hangs")
    assert "is blocked" in refusal(project, "next", task)
    assert "--status pending" in project.json("protocol", "status", task)["instruction"]
    assert move(project, "back", task, "--to", "me") == ("working", "me")
    assert project.json("preflight", task, "--agent", "me")["verdict"] == "proceed"
    assert project.json("task", "claim", task, "--agent", "me")["claimed_by"] == "me"
