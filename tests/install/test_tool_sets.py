import pytest

from tests.install.installs import files, install

SERVER_FILES = (".mcp.json", ".codex/config.toml", ".cursor/mcp.json")
HOSTS = ("--host", "claude", "--host", "codex", "--host", "cursor", "--index-only")


def has_core(project):
    return {"COPILOT_GIT_TOOLS" in project.read(name) for name in SERVER_FILES}


def test_a_new_install_has_the_core_tools_and_a_choice_is_remembered(project):
    install(project, *HOSTS)
    first = files(project.root)
    assert has_core(project) == {True}
    install(project, "--tools", "all")
    assert install(project)["changes"] == []
    assert has_core(project) == {False}
    install(project, "--tools", "core")
    assert files(project.root) == first


@pytest.mark.parametrize("tools", ["core", "all"])
def test_the_tools_stay_as_they_are_when_the_manifest_is_lost(project, tools):
    install(project, "--tools", tools)
    before = project.read(".mcp.json")
    (project.root / ".copilot/install.json").unlink()
    assert [each for each in install(project)["changes"] if each["reason"]] == []
    assert project.read(".mcp.json") == before
    project.write(".copilot/install.json", "{")
    project.tc("uninstall")
    assert files(project.root) == {}
