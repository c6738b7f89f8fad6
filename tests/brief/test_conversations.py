import re

import pytest

from copilot_git.brief.conversations import opening_brief
from copilot_git.store.store import Store
from tests.hooks.events import context, send, write_pattern
from tests.memory.notes import CODE, listed, store


def opening(project):
    with Store.open(project.root) as opened:
        return opening_brief(opened)


def every_brief(project):
    commands = ("resume", "resume --mode full", "resume --budget 900", "initiative get")
    commands += ("initiative get --mode full", "agent context qa")
    said = [project.tc(*command.split()).out for command in commands]
    return [*said, context(project, "SessionStart"), context(project, "SubagentStart")]


@pytest.mark.parametrize("scope", [[], ["--private"], ["--global"]])
def test_a_pin_is_in_every_brief_once_until_it_is_unpinned(project, scope):
    project.tc("initiative", "start", "--name", "Webhooks")
    pinned = store(project, "Never deploy on a Friday", "--pin", *scope)["id"]
    for number in range(30):
        project.write(f".copilot/memories/m{number}.md", f"---\ntype: lesson\n---\nFact {number}")
    assert [said.count("on a Friday") for said in every_brief(project)] == [1] * 8
    assert listed(project, "--pinned") == [pinned]
    assert project.json("memory", "update", pinned, "--tag", "ops")["pinned"]
    assert not project.json("memory", "update", pinned, "--unpin")["pinned"]
    assert not any("Pinned" in said for said in every_brief(project))


def test_a_pin_passes_to_a_repeat_and_to_a_successor(project):
    first = store(project, "Deploy on Monday")["id"]
    assert store(project, "deploy on monday", "--pin")["id"] == first
    second = store(project, "Deploy on Tuesday", "--supersedes", first)["id"]
    assert opening(project).told == [second]
    third = store(project, "Deploy on Wednesday")["id"]
    project.tc("memory", "update", third, "--supersedes", second)
    assert opening(project).told == [third]


def test_the_opening_brief_holds_only_the_memories_that_concern_the_branch(project):
    for path in ("pay.py", "mail.py", "cart.py", "db/1.sql", "web/app.js"):
        project.write(path, CODE + path)
    cited = {
        path: store(project, f"A fact of {path}", "--cite", path)["id"]
        for path in ("pay.py", "mail.py", "cart.py", "db", "web")
    }
    store(project, "A general lesson")
    assert opening(project).told[:3] == [cited["cart.py"], cited["mail.py"], cited["pay.py"]]
    project.commit_all()
    store(project, "Not committed yet, on the default branch")
    assert opening(project).told == []
    project.commit_all()

    project.git("checkout", "-q", "-b", "feature")
    project.write("pay.py", "changed")
    project.write("db/2.sql", "new")
    added = store(project, "Decided on this branch", type="decision")["id"]
    project.commit_all()
    project.write("mail.py", "not committed")
    brief = opening(project)
    assert brief.told == [cited["mail.py"], cited["pay.py"], added, cited["db"]]
    assert "[stale: pay.py changed]" in brief.text
    assert "Not listed: 4 memories" in brief.text

    for number in range(4):
        project.write(f".copilot/memories/m{number}.md", f"Fact {number}")
    assert (len(opening(project).told), opening(project).omitted) == (5, {"branch memories": 3})


def test_only_what_is_shown_whole_counts_as_told(project):
    story = store(project, "A long story. " * 400, "--pin")["id"]
    write_pattern(project, "money", "project", "Keep money in cents")
    brief = opening(project)
    assert brief.told == ["money"]
    assert f"… [the rest: tc show {story}]" in brief.text
    assert "- money Keep money" in brief.text
    assert "told" not in project.json("resume")


def test_each_text_that_is_cut_names_a_command_that_gives_the_rest(project):
    def long(end):
        return "Then more of it follows. " * 70 + end

    project.tc("initiative", "start", "Billing", "--goal", long("goal"))
    project.tc("pause", "--summary", long("summary"))
    write_pattern(project, "money", "project", long("pattern"))
    commands = re.findall(r"… \[the rest: tc (.*?)\]", opening(project).text)
    rests = [project.tc(*each.split()).out for each in commands]
    for end, rest in zip(("summary", "pattern", "goal"), rests, strict=True):
        assert long(end) in rest


@pytest.mark.parametrize(
    ("host", "is_listed"), [("cursor", True), ("copilot", False), ("codex", False)]
)
def test_a_host_that_hears_no_prompt_gets_the_lessons_at_the_start(project, host, is_listed):
    store(project, "Webhooks arrive twice")
    event = {"hook_event_name": "SessionStart", "cwd": str(project.root), "source": "startup"}
    said = str(send(project, event, "--host", host))
    assert ("arrive twice" in said, "Not listed" in said) == (is_listed, not is_listed)


@pytest.mark.parametrize("with_initiative", [True, False])
def test_the_lean_brief_shows_the_last_summary_and_no_missing_reason(project, with_initiative):
    if with_initiative:
        project.tc("initiative", "start", "--name", "Webhooks")
    task = project.task("Add retries")
    project.tc("task", "claim", task, "--agent", "me")
    project.tc("pause", "--summary", "An older one")
    said = project.tc("pause", "--summary", "Retries work; the jitter test is flaky").out
    shown = project.tc("resume").out
    assert f"Paused:\n- {task} Add retries\n" in shown
    assert "Last session:\n- Retries work; the jitter test is flaky\n" in shown
    assert "no reason" not in said + shown
