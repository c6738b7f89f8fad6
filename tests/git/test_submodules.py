import json

import pytest

from tests.projects import Project
from tests.review.records import remember, titles


def add_submodule(outer, name):
    source = Project(outer.root.parent / f"{name}-source")
    outer.git("init", "-q", source.root)
    source.write("code.py", "")
    source.commit_all()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", source.root, name)
    return Project(outer.root / name)


@pytest.fixture
def library(project):
    return add_submodule(project, "library")


def test_a_submodule_without_a_store_uses_its_superprojects(project, library):
    inner = add_submodule(library, "inner")
    cited = remember(inner, "Rounds half to even", "--cite", "code.py")
    assert "library/inner/code.py" in project.read(cited["path"])
    remember(project, "Amounts are in cents", "--pin")
    event = {"hook_event_name": "SessionStart", "source": "compact", "cwd": str(inner.root)}
    assert "in cents" in inner.tc("hook", "agent", stdin=json.dumps(event)).out
    assert library.json("commit")["commit"] == project.git("rev-parse", "HEAD")


def test_the_superprojects_guard_settings_apply_there(project, library):
    project.write(".copilot/config.yml", "guard:\n  actions:\n    destructive-command: warn\n")
    assert library.json("guard", "command", "git push --force origin main")["verdict"] == "warn"


def test_its_own_store_comes_first(project, library):
    project.task("Outer")
    library.tc("init", "--no-model", "--no-hooks")
    assert titles(library.json("task", "list")) == []


def test_a_repository_that_only_lies_inside_another_has_no_store(project, library):
    project.git("init", "-q", "stranger")
    project.tc("task", "list", cwd="stranger", code=5)
