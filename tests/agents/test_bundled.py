import re

import frontmatter
import pytest

from copilot_git.agents.roster import ALTERNATIVES
from tests.projects import CHECKOUT

TEMPLATES = CHECKOUT / "templates"
SKILLS = sorted(path.name for path in (TEMPLATES / "skills").iterdir())
WORK_PRODUCTS = {
    **dict.fromkeys(("sd", "uxd", "uids", "cw", "cco"), "specification"),
    **dict.fromkeys(("doc", "kc"), "documentation"),
    "me": "implementation",
    "ta": "architecture",
    "qa": "test_plan",
    "sec": "security_review",
    "do": "technical_design",
    "uid": "other",
    "cr": "code_review",
}
HOST_TOOLS = {"Read", "Grep", "Glob", "Edit", "Write", "Bash"}


def test_the_fourteen_agents_are_listed_each_with_another_as_alternative(project):
    listed = project.json("agent", "list")
    assert {each["name"]: each["workProduct"] for each in listed} == WORK_PRODUCTS
    assert {path.stem for path in (TEMPLATES / "agents").iterdir()} == set(ALTERNATIVES)
    assert all(each["alternative"] in WORK_PRODUCTS.keys() - {each["name"]} for each in listed)


@pytest.mark.parametrize("name", WORK_PRODUCTS)
def test_an_installed_agent_is_a_lean_and_valid_agent_file(project, name):
    outcome = project.tc("agent", "show", name, "--lean")
    agent = frontmatter.loads(outcome.out)
    assert outcome.err == ""
    assert len(outcome.out.splitlines()) <= 120
    assert list(agent.keys()) == ["name", "description", "tools", "model", "skills"]
    assert agent["name"] == name
    assert agent["model"] in ("haiku", "sonnet", "opus")
    assert {"Bash"} <= set(agent["tools"].split(", ")) <= HOST_TOOLS
    assert set(agent["skills"]) <= set(SKILLS)
    headings = ["Workflow", "Core Behaviors", "Output Format", "Routing", "Shared Behaviors"]
    assert re.findall("(?m)^## (.*)", agent.content) == [*headings, "Skills"]
    assert f"`tc agent finish {name} --task TASK " in agent.content
    assert f"stored as your `{WORK_PRODUCTS[name]}`" in agent.content
    routing = agent.content.partition("## Routing")[2].partition("##")[0]
    assert set() < set(re.findall(r"`(\w+)`", routing)) <= WORK_PRODUCTS.keys() - {name}


@pytest.mark.parametrize("name", WORK_PRODUCTS)
def test_a_whole_agent_holds_its_skills_and_fits_every_host(project, name):
    found = project.json("agent", "show", name)
    for skill in found["skills"]:
        assert (
            frontmatter.load(TEMPLATES / "skills" / skill / "SKILL.md").content in found["prompt"]
        )
    assert len(found["prompt"]) < 30_000


@pytest.mark.parametrize("name", SKILLS)
def test_a_bundled_skill_follows_the_agent_skills_specification(name):
    skill = frontmatter.load(TEMPLATES / "skills" / name / "SKILL.md")
    assert set(skill.keys()) == {"name", "description", "metadata"}
    assert skill["name"] == name
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
    assert 0 < len(skill["description"]) <= 1024
    assert all(isinstance(value, str) for value in skill["metadata"].values())
    assert skill["metadata"]["trigger-keywords"] and skill["metadata"]["trigger-paths"]


def test_every_bundled_skill_is_embedded_in_an_agent():
    agents = map(frontmatter.load, (TEMPLATES / "agents").iterdir())
    assert {skill for agent in agents for skill in agent["skills"].split(", ")} == set(SKILLS)
