import pytest
import yaml

from tests.projects import made_up_aws_key
from tests.skills.files import listed, own_skill, skill_text

PATH = ".copilot/skills/hooks/SKILL.md"


def save(project, *options, name="hooks", content="Verify them.", **given):
    described = ("--description", "Use when: handling\nwebhooks", "--content", content)
    return project.tc("skill", "save", *described, *options, "--", name, **given)


def frontmatter(project):
    return yaml.safe_load(project.read(PATH).split("---\n")[1])


def test_a_saved_skill_follows_the_specification_and_is_matched(project):
    save(project, "--keyword", "svix", "--keyword", "hmac", "--path", "*.{hook,wh}", "--tag", "1.0")
    assert frontmatter(project) == {
        "name": "hooks",
        "description": "Use when: handling webhooks",
        "metadata": {
            "trigger-keywords": "svix, hmac",
            "trigger-paths": "*.{hook,wh}",
            "tags": "1.0",
        },
    }
    [hit] = project.json("skill", "evaluate", "--text", "svix", "--file", "a.wh")
    assert hit["reason"] == "a.wh matches *.wh; keywords: svix"
    project.tc("commit")
    assert project.git("status", "--porcelain") == ""


def test_a_whole_file_is_brought_to_the_specification(project):
    header = "version: 1.10\nlicense: MIT\ntools: [Read, Grep]\ntrigger_files: ['*.a', '*.b']\n"
    text = skill_text("Old Name", header=header)
    outcome = project.tc("skill", "save", "hooks", "--file", "-", stdin=text)
    assert "version, trigger_files went under `metadata`" in outcome.err
    assert frontmatter(project) == {
        "name": "hooks",
        "description": "Does a thing.",
        "license": "MIT",
        "allowed-tools": "Read Grep",
        "metadata": {"version": "1.10", "trigger_files": "*.a, *.b"},
    }
    assert project.json("skill", "get", "hooks")["body"] == "Do it well."


def test_an_existing_skill_is_replaced_only_on_request_and_keeps_its_other_keys(project):
    before = own_skill(project, "hooks", header="# Ask Sam.\nargument-hint: URL\n").read_text()
    assert "--replace" in save(project, code=3).err
    assert project.read(PATH) == before
    save(project, "--replace", "--tag", "web")
    assert "# Ask Sam.\nargument-hint: URL\n" in project.read(PATH)
    assert project.read(PATH).endswith("---\n\nVerify them.\n")
    save(project, "--tag", "web")
    save(project, "--replace", "--keyword", "svix")
    assert frontmatter(project)["metadata"] == {"tags": "web", "trigger-keywords": "svix"}


@pytest.mark.parametrize("name", ["Hooks", "a--b", "-a", "../a", "a/b", "a" * 65, "nul", ""])
def test_a_name_outside_the_specification_is_refused(project, name):
    save(project, name=name, code=4)
    assert project.git("status", "--porcelain") == ""


def test_limits_are_kept(project):
    project.tc("skill", "save", "hooks", "--content", "No description.", code=4)
    save(project, "--description", "x" * 1025, code=4)
    save(project, content=" ", code=4)
    save(project, content="---\nname: a\n", code=4)
    assert "limit of 500" in save(project, content="A line.\n" * 500, code=4).err
    assert "hooks" not in listed(project)
    assert "shorter" in save(project, content="A line.\n" * 400).err


def test_the_guard_sees_what_is_saved(project):
    key = made_up_aws_key()
    assert key not in save(project, content=f"Use {key}.", code=4).err
    assert "destructive-command" in save(project, content="```sh\nrm -rf ~\n```", code=4).err
    save(project, "--redact", content=f"Use {key}.")
    assert key not in project.read(PATH)


def test_hiding_another_skill_is_reported(project):
    assert "now hides" in save(project, name="debugging").err


def test_the_library_must_be_set_up(project):
    assert "POSTGRES_URL" in save(project, "--to", "postgres", code=4).err
