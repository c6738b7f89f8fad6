import os

import pytest

from tests.homes import home_variables

pytest_plugins = ["tests.embedding", "tests.projects"]

GIT_CONFIG = """\
[user]
\tname = Test User
\temail = test@example.com
[init]
\tdefaultBranch = main
[maintenance]
\tauto = false
"""
# The starts of the variables through which a developer's own set-up would reach a test.
USERS_OWN = (
    *("GIT_", "XDG_", "COPILOT_", "GITHUB_", "CLAUDE_", "CODEX_", "SKILLSMP_", "OTEL_", "ECOMODE_"),
    *("KNOWLEDGE_REPO_PATH", "GLOBAL_KNOWLEDGE_PATH", "LOCAL_SKILLS_PATH", "PIPELINE_SRC"),
    *("CACHE_PATH", "CACHE_TTL_DAYS", "MULTI_AGENT_OTEL_SPANS", "POSTGRES_URL"),
    *("GEMINI_", "MEMORY_PATH", "TASK_DB_PATH", "WORKSPACE_ID"),
    # With this, each of the thousands of processes that the tests start would compile us anew.
    "PYTHONDONTWRITEBYTECODE",
)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests often wait for a process or a lock."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A scratch HOME and git configuration, so that no test sees or touches the real ones."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".gitconfig").write_text(GIT_CONFIG)
    for name in list(os.environ):
        if name.startswith(USERS_OWN):
            monkeypatch.delenv(name)
    for name, value in home_variables(folder).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    return folder
