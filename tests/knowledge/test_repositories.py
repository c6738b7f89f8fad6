import codecs
import json

import pytest

from copilot_git.skills.discovery import discover
from copilot_git.store.store import Store
from tests.knowledge.repositories import MANIFEST, Knowledge, personal, shared


def status(project):
    return project.json("extension", "status")


def test_with_no_repository_status_says_how_to_get_one(project):
    found = status(project)
    assert (found["configured"], found["resolution"]) == (False, ["base"])
    assert "tc knowledge init" in found["howToEnable"]


def test_the_environment_wins_over_the_root_which_wins_over_docs_shared(
    project, tmp_path, monkeypatch
):
    shared(project, name="shared")
    assert status(project)["project"]["manifest"]["name"] == "shared"
    Knowledge(project.root, name="root")
    assert status(project)["project"]["manifest"]["name"] == "root"
    Knowledge(tmp_path / "elsewhere", name="elsewhere")
    monkeypatch.setenv("KNOWLEDGE_REPO_PATH", "../elsewhere")
    found = project.json("extension", "status", cwd="docs")
    assert found["project"]["manifest"]["name"] == "elsewhere"


def test_the_global_repository_is_found_by_itself_or_by_its_variable(
    project, home, tmp_path, monkeypatch
):
    personal(home, name="mine").skill("tone", "Be plain.")
    summary = {"name": "mine", "description": "", "extensions": 0, "skills": 1}
    assert status(project)["global"]["manifest"] == summary
    monkeypatch.setenv("GLOBAL_KNOWLEDGE_PATH", str(Knowledge(tmp_path / "other").root))
    assert status(project)["global"]["manifest"]["name"] == "acme"


def test_a_variable_that_names_no_folder_is_reported(project, monkeypatch):
    monkeypatch.setenv("KNOWLEDGE_REPO_PATH", "missing")
    assert "KNOWLEDGE_REPO_PATH names" in project.tc("extension", "status").err


def test_a_clone_cannot_link_to_a_repository_outside_itself(project, tmp_path):
    outside = Knowledge(tmp_path / "outside")
    outside.write("pay.md", "Salaries")
    (project.root / "docs").mkdir()
    (project.root / "docs/shared").symlink_to(outside.root)
    refused = project.tc("knowledge", "get", "pay.md", code=2)
    assert "set KNOWLEDGE_REPO_PATH=docs/shared" in refused.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_manifest_is_read_however_it_was_saved(project, encoding):
    shared(project).write(MANIFEST, '{\r\n"version": 1.0,\r\n"name": "Café"}\r\n'.encode(encoding))
    assert status(project)["project"]["manifest"]["name"] == "Café"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{\n"name": "a"\n"version": "1.0"}', ":3: this is not valid JSON"),
        ("", ":1: this is not valid JSON"),
        ("[]", ":1: the file must hold one JSON object"),
        ("[" * 100_000, ":1: the JSON is nested too deeply"),
        ('{"version": "1.0"}', ':1: "name" is missing'),
        ('{"name": "a",\n"version": "2.0"}', ':2: "version" is not one'),
        ('{"name": "a",\n\n"extensions": {"agent": "me"}}', ':3: "extensions" must be a list'),
        ('{"name": "a", "extensions": [\n{"agent": "me",\n"type": "swap"}]}', ':3: "type" cannot'),
        ('{"name": "a", "extensions": [\n{"agent": "../x", "type": "skills"}]}', ':2: "agent" is'),
        ('{"name": "a", "skills": {"local": [\n\n{"name": "x"}]}}', ':3: "path" is missing'),
    ],
    ids=range(10),
)
def test_a_broken_manifest_is_reported_with_its_line(project, text, fault):
    shared(project).write(MANIFEST, codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    outcome = project.tc("extension", "status", "--json")
    assert not outcome.json["project"]["loaded"]
    assert MANIFEST + fault in outcome.json["project"]["error"]
    assert MANIFEST + fault in outcome.err


@pytest.mark.parametrize("path", ["rules/tone.md", "skills/tone", "skills/tone/SKILL.md"])
def test_a_declared_skill_has_the_manifest_s_name_description_and_keywords(project, path):
    declared = {"name": "house-voice", "description": "How we sound", "keywords": ["blurb"]}
    ours = shared(project, skills={"local": [declared | {"path": path}]})
    ours.write(path if path.endswith(".md") else f"{path}/SKILL.md", "Be plain.")
    with Store.open(project.root) as store:
        [skill] = (each for each in discover(store) if each.source == "knowledge")
    assert (skill.name, skill.description) == ("house-voice", "How we sound")
    assert skill.trigger_keywords == ("blurb",)


def test_init_makes_a_repository_that_is_in_use_at_once(project):
    project.write("src/app.py", "")
    made = project.json("knowledge", "init", cwd="src")
    assert (made["path"], made["source"]) == (str(project.root / "docs/shared"), "project")
    outcome = project.tc("extension", "status", "--json")
    assert (outcome.json["project"]["manifest"]["name"], outcome.err) == ("shop", "")


def test_init_again_changes_nothing_not_even_a_broken_manifest(project):
    shared(project).write(MANIFEST, "{mine")
    assert project.json("knowledge", "init", "--name", "other")["created"] == []
    assert project.read(f"docs/shared/{MANIFEST}") == "{mine"


def test_a_global_init_needs_no_store(repo, home):
    assert repo.json("knowledge", "init", "--global", "--name", "acme")["source"] == "global"
    assert json.loads((home / ".claude/knowledge" / MANIFEST).read_text())["name"] == "acme"


def test_init_elsewhere_says_how_to_use_it(project):
    assert "KNOWLEDGE_REPO_PATH" in project.tc("knowledge", "init", "../team").out


def test_init_refuses_a_file_two_places_and_a_link_out_of_the_project(project, tmp_path):
    project.write("notes", "")
    project.tc("knowledge", "init", "notes", code=4)
    project.tc("knowledge", "init", "there", "--global", code=4)
    (tmp_path / "outside").mkdir()
    (project.root / "docs").symlink_to(tmp_path / "outside")
    project.tc("knowledge", "init", code=4)
    assert list((tmp_path / "outside").iterdir()) == []
