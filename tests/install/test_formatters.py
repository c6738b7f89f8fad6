"""Formatting is no edit, and Prettier is kept away from the store."""

import re
import shutil
import subprocess

import pytest

from copilot_git.install.doctor.diagnosis import _check_prettier
from copilot_git.markdown.layout import without_layout
from tests.install.installs import actions, files, install
from tests.projects import CHECKOUT

PRETTIER = CHECKOUT / ".test-tools/prettier/node_modules/prettier/bin/prettier.cjs"
COMMAND = ".claude/commands/map.md"
IGNORE = ".prettierignore"


@pytest.fixture
def prettier():
    node = shutil.which("node")
    if not PRETTIER.is_file() or not node:
        pytest.skip("Prettier is not installed; .ci/run installs it with npm")

    def run(project, *arguments):
        command = [node, PRETTIER, "--write", *arguments]
        subprocess.run(command, cwd=project.root, check=True, capture_output=True)

    return run


@pytest.mark.parametrize(
    ("options", "style"),
    [
        (["--host", "claude", "--host", "copilot"], []),
        (
            ["--index-only"],
            ["--prose-wrap=always", "--print-width=50", "--single-quote", "--use-tabs"],
        ),
    ],
)
def test_what_prettier_formats_is_still_ours(repo, prettier, options, style):
    repo.write("CLAUDE.md", "# Shop\n")
    install(repo, "--no-hooks", *options)
    written = files(repo.root)
    prettier(repo, *style, ".")
    assert sum(data != written[name] for name, data in files(repo.root).items()) > 20
    assert install(repo, "--no-hooks")["changes"] == []
    assert actions(repo.json("uninstall"), "kept") == []
    assert files(repo.root) == {"CLAUDE.md": b"# Shop\n"}


def test_prettier_leaves_the_store_alone_after_init(repo, prettier):
    repo.write(".prettierrc", "{}\n")
    repo.tc("init", "--no-model", "--no-hooks")
    memory = repo.json("memory", "store", "--type", "lesson", "--content", "Keep __init__.py empty")
    prettier(repo, ".")
    assert "__init__.py empty" in repo.json("memory", "get", memory["id"])["content"]


def test_our_lines_in_a_formatted_lefthook_list_are_removed(project, prettier):
    settings = 'extends:\n  - a.yml\npre-commit:\n  jobs: [run: "true"]\n'
    project.write("lefthook.yml", settings)
    project.tc("guard", "install")
    prettier(project, "lefthook.yml")
    assert "  # >>> copilot-git" in project.read("lefthook.yml")
    project.tc("guard", "uninstall")
    assert project.read("lefthook.yml") == settings


def test_a_formatted_file_is_upgraded_and_an_edited_one_is_kept(project):
    extension = ".claude/extensions/me.extension.md"
    agent = ".claude/agents/me.md"
    install(project, "--no-hooks")
    for path in (agent, COMMAND):
        project.write(path, project.read(path).replace("\n---\n", "\n---\n\n", 1))
    project.write(COMMAND, project.read(COMMAND) + "Be brief.\n")
    project.tc("knowledge", "init", ".")
    project.write(extension, "## House Rules\nUse tabs.\n")
    report = install(project, "--no-hooks")
    assert (agent in actions(report, "updated"), actions(report, "kept")) == (True, [COMMAND])


def test_a_file_with_an_earlier_mark_gains_the_new_one_even_if_formatted(project):
    install(project, "--no-hooks")
    ours = project.read(COMMAND)
    earlier = re.sub(r"/[0-9a-f]{12}\.", ".", ours)
    for text in (earlier, earlier.replace("\n---\n", "\n---\n\n", 1)):
        project.write(COMMAND, text)
        assert actions(install(project, "--no-hooks"), "updated") == [COMMAND]
        assert project.read(COMMAND) == ours


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Run `rm -i x`", "Run `rm i x`"),
        ("Wait 5 seconds", "Wait 50 seconds"),
        ("If a > b", "If a < b"),
        ("Never push.", "**Never** push."),
        ("## Rules", "### Rules"),
        ("Stop, then ask.", "Stop then ask!"),
        ("```sh\nls *\n```", "```sh\nls _\n```"),
    ],
)
def test_a_small_edit_is_not_taken_for_formatting(before, after):
    assert without_layout(before) != without_layout(after)


@pytest.mark.parametrize(
    ("path", "text", "after"),
    [
        ("package.json", '{"devDependencies": {"prettier": "3"}}', ".copilot/\n"),
        ("prettier.config.mjs", "export default {}", ".copilot/\n"),
        (".pre-commit-config.yaml", "repos: [{hooks: [{id: prettier}]}]", ".copilot/\n"),
        (IGNORE, "dist\r\nout", "dist\r\nout\r\n.copilot/\r\n"),
        (IGNORE, ".copilot/log\n", ".copilot/log\n.copilot/\n"),
        (IGNORE, "*.md\n", "*.md\n"),
        (IGNORE, "/.copilot\n", "/.copilot\n"),
        ("package.json", '{"devDependencies": {"eslint-config-prettier": "9"}}', None),
    ],
)
def test_init_tells_prettier_to_ignore_the_store_once(project, path, text, after):
    project.write(path, text)
    for _ in range(2):
        project.tc("init", "--no-model", "--no-hooks")
    assert (project.read(IGNORE) if (project.root / IGNORE).exists() else None) == after


def test_doctor_sees_that_prettier_would_reach_the_store_and_mends_it(project):
    assert list(_check_prettier(project.root)) == []
    project.write(".prettierrc", "{}")
    (outcome,) = _check_prettier(project.root)
    assert outcome.check.status == "warn"
    checks = project.json("doctor", "--fix", "--no-model", code=None)["checks"]
    assert [each["fixed"] for each in checks if each["name"] == "Prettier"] == [True]


def test_a_hooks_only_install_edits_no_tracked_file(project):
    project.write(IGNORE, "dist\n")
    assert f"add `.copilot/` to {IGNORE}" in project.tc("install", "--hooks-only", "--no-model").err
    assert project.read(IGNORE) == "dist\n"
