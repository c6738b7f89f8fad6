import os
import shutil

import pytest

from copilot_git.skills.discovery import discover
from copilot_git.skills.rendered import render_skill
from copilot_git.store.store import Store
from tests.projects import SHARED_DATA, made_up_aws_key, needs_shared_data
from tests.skills.files import add_skill, listed, own_skill

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")


def test_the_earlier_folder_wins_at_any_depth(project, home):
    knowledge = home / ".claude/knowledge"
    knowledge.mkdir(parents=True)
    (knowledge / "knowledge-manifest.json").write_text('{"version": "1.0", "name": "team"}')
    folders = [
        *((project.root / top / "skills", "project") for top in (".copilot", ".claude")),
        *((project.root / top / "skills", "project") for top in (".agents", ".github")),
        (home / ".claude/skills", "user"),
        (knowledge / "skills", "knowledge"),
    ]
    files = [
        add_skill(folder / "a/b", "debugging", str(n)) for n, (folder, _) in enumerate(folders)
    ]
    for number, (file, (_, source)) in enumerate(zip(files, folders, strict=True)):
        skill = listed(project)["debugging"]
        assert (skill["description"], skill["source"]) == (str(number), source)
        assert project.root / skill["path"] == file
        file.unlink()
    assert listed(project)["debugging"]["source"] == "bundled"


def test_edits_are_noticed_and_the_work_tree_is_not_touched(project):
    file = own_skill(project, "brew", "Brews oolong.")
    project.commit_all()
    assert project.json("skill", "evaluate", "--text", "oolong")[0]["skillName"] == "brew"
    assert project.git("status", "--porcelain", "--ignored") == ""
    before = file.stat()
    file.write_text(file.read_text().replace("oolong", "matcha"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.json("skill", "evaluate", "--text", "oolong") == []
    assert project.json("skill", "evaluate", "--text", "matcha")[0]["skillName"] == "brew"


def test_a_damaged_cache_changes_no_answer(project):
    own_skill(project, "brew")
    first = listed(project)
    [catalog] = (project.root / ".git").rglob("skills/catalog.json")
    catalog.write_bytes(catalog.read_bytes().replace(b"Does a", b"Eats a"))
    assert listed(project) == first


def test_a_bad_file_is_named_and_the_rest_load(project):
    own_skill(project, "good")
    own_skill(project, "bad", header="<<<<<<< HEAD\n")
    outcome = project.tc("skill", "list", "--source", "project", "--json")
    assert [skill["name"] for skill in outcome.json] == ["good"]
    assert ".copilot/skills/bad/SKILL.md:4: git conflict markers" in outcome.err


def test_two_skills_of_one_name_in_a_folder_are_reported(project):
    add_skill(project.root / ".claude/skills/a", "twin", "One.")
    add_skill(project.root / ".claude/skills/b", "twin", "Two.")
    assert "is also named 'twin'" in project.tc("skill", "list").err


def test_secrets_are_masked(project):
    key = made_up_aws_key()
    own_skill(project, "deploy", f"Uses {key}.", f"Log in with {key}.")
    assert key not in project.tc("skill", "list").out + project.tc("skill", "get", "deploy").out


@needs_links
def test_a_clones_links_do_not_lead_out_of_it(project, tmp_path):
    outside = add_skill(tmp_path / "private", "diary")
    (project.root / ".claude/skills/file").mkdir(parents=True)
    (project.root / ".claude/skills/file/SKILL.md").symlink_to(outside)
    (project.root / ".claude/skills/folder").symlink_to(outside.parent)
    (project.root / ".claude/skills/git").mkdir()
    (project.root / ".claude/skills/git/SKILL.md").symlink_to(project.root / ".git/config")
    (project.root / ".agents").mkdir()
    (project.root / ".agents/skills").symlink_to(tmp_path / "private")
    outcome = project.tc("skill", "list", "--source", "project", "--json")
    assert outcome.json == []
    assert outcome.err.count("leads out of its repository") == 4


@needs_links
def test_links_within_a_clone_and_the_users_own_links_are_followed(project, home, tmp_path):
    add_skill(project.root / "tools", "inside")
    (project.root / ".claude").mkdir()
    (project.root / ".claude/skills").symlink_to("../tools")
    (project.root / "tools/loop").symlink_to(".")
    (project.root / "tools/knot").symlink_to("knot")
    (home / ".claude/skills").mkdir(parents=True)
    (home / ".claude/skills/mine").symlink_to(add_skill(tmp_path / "dotfiles", "mine").parent)
    assert [*listed(project, "project"), *listed(project, "user")] == ["inside", "mine"]


def test_only_the_user_can_name_another_folder(project, tmp_path, monkeypatch):
    add_skill(tmp_path / "more", "extra")
    project.write(".copilot/config.yml", f"skills:\n  source: {tmp_path / 'more'}\n")
    assert "extra" not in listed(project)
    monkeypatch.setenv("LOCAL_SKILLS_PATH", str(tmp_path / "more"))
    assert listed(project)["extra"]["source"] == "user"


def test_a_skill_is_got_by_its_whole_name_or_folder_and_counted(project):
    own_skill(project, "table-design").parent.rename(project.root / ".copilot/skills/tables")
    assert project.json("skill", "get", "Table-Design")["body"] == "Do it well."
    assert project.json("skill", "get", "tables")["name"] == "table-design"
    assert "did you mean table-design" in project.tc("skill", "get", "table-des", code=2).err
    project.tc("skill", "get", "../../config.yml", code=2)
    assert listed(project)["table-design"]["uses"] == 2


def test_search_finds_a_word_of_the_body_and_part_of_a_name(project):
    own_skill(project, "teapots", body="Warm the porcelain first.")
    for query in ("porcelain", "teap"):
        [hit] = project.json("skill", "search", query, "--limit", 1)
        assert (hit["name"], hit["source"], hit["trust"]) == ("teapots", "project", "local")


@needs_shared_data
def test_every_published_skill_loads(project):
    shutil.copytree(SHARED_DATA / "skills", project.root / ".claude/skills")
    warnings = []
    with Store.open(project.root, warn=warnings.append) as store:
        skills = [skill for skill in discover(store) if skill.source == "project"]
        assert all(skill.description and render_skill(store, skill).body for skill in skills)
    assert (len(skills), warnings) == (150, [])
