import re
import shlex

import frontmatter
import pytest

from copilot_git.agents.roster import ALTERNATIVES, stand_in
from copilot_git.errors import NotFound
from tests.knowledge.repositories import personal, shared


def pattern(project, target, text):
    project.write(f".copilot/patterns/{text}.md", f"---\ntitle: {text}\ntarget: {target}\n---\n")


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("ios-architect", "ta"),
        ("security-auditor", "sec"),
        ("code-reviewer", "cr"),
        ("android-security-reviewer", "sec"),
        ("QA Engineer", "qa"),
        ("ui_developer", "uid"),
    ],
)
def test_a_role_that_has_no_agent_of_its_name_goes_to_the_nearest(project, asked, given):
    outcome = project.tc("agent", "show", asked, "--json")
    assert outcome.json["name"] == given
    assert f"so {given} takes its work" in outcome.err


@pytest.mark.parametrize(("asked", "offered"), [("secc", "sec"), ("chef", "me"), ("../me", "me")])
def test_an_unknown_agent_is_not_found_and_an_alternative_is_stated(project, asked, offered):
    assert f"use {offered} instead" in project.tc("agent", "show", asked, code=2).err


def test_a_missing_agent_s_work_passes_down_its_alternatives():
    everyone = set(ALTERNATIVES)
    assert stand_in("sec", everyone - {"sec"}) == "cr"
    assert stand_in("sec", everyone - {"sec", "cr"}) == "qa"
    assert stand_in("sd", everyone - {"sd", "uxd"}) == "me"
    with pytest.raises(NotFound, match="reinstall"):
        stand_in("sd", set())


def test_an_agent_gets_its_own_its_skills_and_the_project_s_patterns(project):
    targets = {"agent:me": "Mine", "project": "Ours", "skill:debugging": "Skilled"}
    for target, text in (targets | {"agent:qa": "Theirs"}).items():
        pattern(project, target, text)
    for command in ("show", "context"):
        out = project.tc("agent", command, "me").out
        assert [
            out.count(f"- {text} [not yet reviewed]\n") for text in (*targets.values(), "Theirs")
        ] == [1, 1, 1, 0]
    assert "LEARNED" not in project.tc("agent", "show", "me", "--lean").out


def test_the_project_s_skill_takes_the_place_of_an_embedded_one(project):
    project.write(".copilot/skills/debugging/SKILL.md", "Ask the duck.\n```\nleft open")
    out = project.tc("agent", "show", "qa").out
    assert '<skill name="debugging">\nAsk the duck.\n```\nleft open\n```\n</skill>' in out


def test_an_installed_agent_is_told_when_its_extension_comes_changes_or_goes(project):
    task = project.task()

    def install():
        text = project.tc("agent", "show", "me", "--lean").out
        return re.search(r"`tc (agent start[^`]*)`", text)[1].replace("TASK", task).split()

    plain = install()
    assert "instructions have changed" not in project.tc(*plain).out
    ours = shared(project)
    ours.extension("me.extension.md", "First rule.")
    assert "First rule." in project.tc(*plain).out
    extended = install()
    assert "First rule." not in project.tc(*extended).out
    ours.extension("me.extension.md", "Second rule.")
    assert "Second rule." in project.tc(*extended).out
    (ours.root / ".claude/extensions/me.extension.md").unlink()
    assert "instructions have changed" in project.tc(*extended).out


def test_an_installed_agent_is_valid_yaml_and_holds_no_path_of_this_machine(project, home):
    mine = personal(home)
    mine.skill("tone", "Be plain.")
    mine.extension("cw.override.md", '---\ndescription: "Note: #1 {copy}"\nskills: tone\n---\n{x}')
    out = project.tc("agent", "show", "cw", "--lean").out
    assert frontmatter.loads(out)["description"] == "Note: #1 {copy}"
    assert str(home) not in out


def test_outside_a_store_agents_are_rendered_with_the_global_extensions(repo, home):
    personal(home).extension("me.extension.md", "Global rule.")
    assert len(repo.json("agent", "list")) == 14
    assert "Global rule." in repo.tc("agent", "show", "me").out
    repo.tc("agent", "show", "me", "--task", "k7f", code=5)


def test_the_shared_behaviour_works_when_followed_to_the_letter(project):
    task = project.task()
    project.write("PATH", "")
    text = project.tc("agent", "show", "me", "--lean").out.partition("## Shared Behaviors")[2]
    for command in re.findall(r"`tc ([^`]*)`", text.partition("## Skills")[0]):
        project.tc(*shlex.split(command.replace("TASK", task)), stdin="## Risks\n- No Windows")
        if "blocked" in command:
            project.tc("task", "update", task, "--status", "pending")
    assert project.json("task", "get", task)["status"] == "completed"
    assert project.tc("agent", "context", "qa", "--task", task).out.count("No Windows") == 1


def test_the_project_s_own_agents_are_listed_and_can_work(project):
    header = "---\nname: billing\ndescription: Knows the ledger: ask it\n---\n"
    project.write(".claude/agents/team/money.md", header + "Count twice.")
    project.write(".github/agents/triage.agent.md", "---\ndescription: Sorts issues\n---\n")
    project.write(".codex/agents/scout.toml", 'name = "scout"\ndescription = "Looks"\n')
    project.write(".codex/agents/broken.toml", "name =")
    project.write(".claude/agents/README.md", "Our agents.")
    project.write(".claude/agents/qa.md", project.tc("agent", "show", "qa", "--lean").out)
    listed = project.tc("agent", "list", "--json")
    assert [(each["name"], each["description"], each["path"]) for each in listed.json[14:]] == [
        ("billing", "Knows the ledger: ask it", ".claude/agents/team/money.md"),
        ("scout", "Looks", ".codex/agents/scout.toml"),
        ("triage", "Sorts issues", ".github/agents/triage.agent.md"),
    ]
    assert "broken.toml:1: it is not valid TOML" in listed.err
    assert project.json("agent", "show", "billing")["prompt"].startswith("Count twice.")
    project.tc("learn", "Round half to even", "--agent", "billing", "--accept")
    assert "half to even" in project.tc("agent", "start", "billing", "--task", project.task()).out
