import pytest

from copilot_git import Project
from copilot_git.text.tokens import estimate_tokens
from tests.hooks.events import claude_event, context, send
from tests.reflect.conversations import add_skill, patterns

PNPM = "Use pnpm, not npm"


def test_a_rule_waits_until_it_is_accepted_and_then_reaches_a_clone(project):
    waiting = project.json("learn", PNPM)
    assert (waiting["status"], waiting["action"]) == ("pending", "create")
    assert project.git("status", "--porcelain") == ""
    accepted = project.json("learn", PNPM, "--accept")
    assert (accepted["id"], accepted["status"]) == (waiting["id"], "applied")
    assert PNPM in project.clone("mate").tc("resume", "--mode", "full").out


def test_a_repeat_adds_evidence_and_a_contradiction_is_raised(project):
    first = Project(project.root).learn(PNPM, accept=True)
    again = project.json("learn", "Always use pnpm instead of npm", "--accept")
    assert (again["action"], again["recordId"]) == ("evidence", first.record_id)
    assert project.json("learn", "Use npm, not pnpm")["contradicts"][0]["id"] == first.record_id
    assert "--on-conflict" in project.tc("learn", "Use npm, not pnpm", "--accept", code=3).err
    project.tc("learn", "Use npm, not pnpm", "--accept", "--on-conflict", "replace")
    assert len(patterns(project)) == 1


def test_a_rejected_rule_comes_back_only_when_it_is_accepted(project):
    key = project.json("learn", PNPM)["id"]
    project.tc("correction", "update", key, "--status", "rejected")
    assert project.json("learn", PNPM)["status"] == "rejected"
    assert project.json("learn", PNPM, "--accept")["status"] == "applied"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["..."], 4, "no words"),
        ([PNPM, "--agent", "me", "--skill", "review"], 4, "only one"),
        ([PNPM, "--skill", "nope"], 2, "not found"),
        ([PNPM, "--for", "../elsewhere"], 4, "not in the work tree"),
        ([PNPM, "--warn"], 4, "softens a check"),
        ([PNPM, "--forbid-text", ""], 4, "matches everything"),
        ([PNPM, "--forbid-command", "npm (i"], 4, "--forbid-command is not a regular expression"),
    ],
)
def test_bad_input_keeps_nothing(project, arguments, code, cause):
    add_skill(project)
    assert cause in project.tc("learn", *arguments, code=code).err
    assert project.json("correction", "list")["total"] == 0


def test_a_pending_rule_reaches_its_author_and_nobody_else(project):
    key = project.json("learn", PNPM)["id"]
    project.json("learn", "Try Safari too", "--agent", "qa")
    assert f"not yet accepted:\n- (agent:qa) Try Safari too\n- {PNPM}" in brief(project)
    assert "Safari" in context(project, "SubagentStart", agent_type="qa")
    assert "Safari" not in context(project, "SubagentStart", agent_type="me")
    assert PNPM not in brief(project.clone("mate"))
    project.tc("correction", "update", key, "--status", "rejected")
    assert PNPM not in brief(project)


def test_a_pending_rule_is_in_a_rendered_agent_or_skill_and_not_in_what_is_installed(project):
    add_skill(project, "review")
    project.tc("learn", "Try Safari too", "--agent", "qa")
    project.tc("learn", PNPM, "--skill", "review")
    mark = " [the user's own rule, not yet accepted]"
    for command in ("show", "context"):
        assert f"Try Safari too{mark}" in project.tc("agent", command, "qa").out
    assert PNPM + mark in project.tc("skill", "get", "review").out
    assert "Safari" not in project.tc("agent", "show", "me").out
    assert "Safari" not in project.tc("agent", "show", "qa", "--lean").out


@pytest.mark.parametrize("options", [[], ["--accept"]])
def test_a_rule_for_files_comes_with_those_files_and_in_no_brief(project, options):
    rule = "Keep amounts in whole cents"
    files = [project.write(path, "x = 1\n") for path in ("billing/pay.py", "other.py")]
    project.tc("learn", rule, "--for", "billing", *options)
    told = [brief(project), context(project, "SubagentStart", agent_type="me")]
    told += [project.tc("resume", "--mode", "full").out, project.tc("agent", "show", "me").out]
    assert not any(rule in each for each in told)
    inside, outside = (
        context(project, "PreToolUse", tool_name="Read", tool_input={"file_path": str(each)})
        for each in files
    )
    assert (rule in inside, "not yet accepted" in inside, outside) == (True, not options, "")


def test_rules_for_different_files_do_not_contradict(project):
    project.tc("learn", "Use tabs, not spaces", "--for", "*.go", "--accept")
    project.tc("learn", "Use spaces, not tabs", "--for", "*.py", "--accept")
    assert project.json("learn", "Use tabs, not spaces", "--for", "*.py")["action"] == "conflict"


def test_the_model_is_reminded_and_only_a_lasting_rule_is_announced(project):
    def answer(prompt):
        return send(project, claude_event(project, "UserPromptSubmit", prompt=prompt))

    passing = answer("No, leave it alone")
    reminder = passing["hookSpecificOutput"]["additionalContext"]
    assert "tc learn" in reminder
    assert estimate_tokens(reminder) < 60
    assert "systemMessage" not in passing
    assert "leave it alone" not in brief(project).lower()
    assert "(needs wording)" in project.tc("correction", "list").out
    assert "/reflect" in answer("Always use pnpm, not npm")["systemMessage"]
    project.tc("learn", PNPM)
    assert brief(project).count("pnpm") == 1
    project.tc("learn", PNPM, "--accept")
    project.tc("learn", PNPM)
    assert brief(project).count("pnpm") == 1


@pytest.mark.parametrize(
    ("said", "worded", "left"),
    [
        ("no, use uv not pip", "Install packages with uv, never with pip.", 0),
        ("No, tests here never sleep", "Tests freeze the clock, and never sleep.", 0),
        ("no, use uv not pip", "Install packages with pip, never with uv.", 1),
        ("Never edit generated files", "Never edit the changelog.", 1),
    ],
)
def test_a_worded_rule_takes_the_place_of_the_words_that_it_covers(project, said, worded, left):
    send(project, claude_event(project, "UserPromptSubmit", prompt=said))
    project.tc("learn", worded, "--accept")
    digest = project.json("reflect", "digest")
    assert (digest["pending"], digest["repeated"]) == (left, [])


def brief(project):
    return context(project, "SessionStart")
