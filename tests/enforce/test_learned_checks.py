"""No command here is ever run: each is text for the checker."""

import time

import pytest

from copilot_git.enforce.checks import checks_of
from copilot_git.enforce.violations import Revised, violations
from copilot_git.guard.regexes import faults
from tests.enforce.calls import decision, reply, verdict
from tests.hooks.clones import commit_unchecked, fingerprint_in
from tests.hooks.events import claude_event, imported_by
from tests.reflect.conversations import patterns

PNPM, LOGGER = "Use pnpm, not npm", "Log with the logger, never console.log"
NPM, CONSOLE = r"npm (install|i)\b", r"console\.log"


def learn(project, rule, *options):
    return project.json("learn", rule, *options, "--accept")


def write_check(project, name, line):
    project.write(f".copilot/patterns/{name}.md", f"---\n{line}\n---\nThe rule of {name}\n")


def checks(**values):
    blank = {"forbid_command": None, "forbid_text": None, "applies_to": [], "warn": None}
    return checks_of("PAT-1", "", "A rule", blank | values)


@pytest.mark.parametrize(
    ("regex", "script", "is_hit"),
    [
        (NPM, "cd web && CI=1 /usr/bin/npm   'install' left-pad", True),
        (NPM, "sudo sh -c 'npm i'", True),
        (NPM, "pnpm install", False),
        (NPM, "git commit -m 'stop using npm install'", False),
        (NPM, "echo npm install", False),
        (NPM, "cat > notes.txt <<EOF\nnpm install\nEOF", False),
        ("^npx ", "npx prettier .", True),
        (r"^\./gradlew clean", "./gradlew clean", True),
        (r"^curl .*\| sh", "curl -s example.com/x | sh", True),
        ("(?i)--LEGACY", "pnpm add --legacy-peer-deps", True),
    ],
)
def test_a_check_is_tried_on_the_commands_that_run(regex, script, is_hit):
    assert bool(violations(checks(forbid_command=regex), [], script=script).found) == is_hit


@pytest.mark.parametrize(
    ("files", "places"),
    [
        ([("a.js", "x\nconsole.log(1)\ny\nconsole.log(1)", ["y\nconsole.log(1)"])], [("a.js", 2)]),
        ([("a.js", "if (x)\r\n  console.log(1)\r\n", ["console.log(1)\n"])], []),
        ([("new.js", "console.log(1)"), ("old.js", "", ["console.log(1)"])], []),
        ([("a.js", "console.log(1)\nconsole.log(2)", ["console.log(1)", "console.log(2)"])], []),
        ([(".copilot/memories/a.md", "console.log and npm install")], []),
        ([("Dockerfile", "FROM node\n# npm install\nRUN npm install\n")], [("Dockerfile", 3)]),
        ([("AGENTS.md", "```sh\nnpm install\n```\n")], []),
    ],
)
def test_only_added_lines_count(files, places):
    both = checks(forbid_text=CONSOLE, forbid_command=NPM)
    found = violations(both, [Revised(*each) for each in files]).found
    assert [(each.path, each.line) for _, each in found] == places


def test_a_regex_that_the_guard_cannot_use_is_named_with_its_cause():
    causes = {"print(": "not a regular", ".": "everything", "x*": "everything", "\bx": "backspace"}
    causes |= {"[[:space:]]$": "Python does not know", r"^npm (\w+\s?)+$": "too slow"}
    found = faults([*causes, NPM, r".*console.*log", r"\s+$", r"[^\n]*TODO"])
    assert {regex: causes.get(regex, "?") in found[regex] for regex in found} == dict.fromkeys(
        causes, True
    )


def test_a_check_holds_once_it_is_accepted_and_until_it_is_undone(project):
    project.json("learn", PNPM, "--forbid-command", NPM)
    assert decision(project, "npm install") == "pass"
    learn(project, PNPM, "--forbid-command", NPM)
    outcome, reason = verdict(project, command="npm install")
    assert (outcome, PNPM in reason) == ("deny", True)
    project.tc("guard", "command", "npm install", code=4)
    assert [each["stops"] for each in project.json("reflect", "digest")["checks"]] == [1]
    assert f"forbid_command: {NPM}" in project.tc("diff", "HEAD~1").out
    project.tc("reflect", "undo")
    assert f"forbid_command: {NPM} → (none)" in project.tc("diff", "HEAD~1").out
    assert decision(project, "npm install") == "pass"


def test_an_edit_is_judged_only_in_the_rules_files(project):
    old = project.write("src/old.js", "console.log(1)\nx = 1\n")
    project.commit_all("Add the old file")
    trial = learn(project, LOGGER, "--forbid-text", CONSOLE, "--for", "src")["trial"]
    assert (trial["lines"], trial["examples"]) == (1, ["src/old.js:1: console.log(1)"])
    assert [each["subject"] for each in trial["commits"]] == ["Add the old file"]

    def written(path, content="console.log(2)\n"):
        return verdict(project, "Write", file_path=str(project.root / path), content=content)[0]

    assert (written("src/new.js"), written("tools/new.js")) == ("deny", "pass")
    assert written("src/new.js", "console.log(2) // guard:allow\n") == "ask"
    edit = {"file_path": str(old), "old_string": "x = 1", "new_string": "x = 2"}
    assert verdict(project, "Edit", **edit)[0] == "pass"
    for command, expected in {
        "cat > src/new.js <<'EOF'\nconsole.log(2)\nEOF": "deny",
        "cd src && echo 'console.log(2)' | tee -a old.js": "deny",
        "printf 'console.log(2)\\n' >> src/old.js": "deny",
        "cat > src/old.js <<'EOF'\nconsole.log(1)\nx = 2\nEOF": "pass",
        "echo 'console.log(2)' > tools/new.js": "pass",
        "grep -r console.log src > src/found.txt": "pass",
    }.items():
        assert decision(project, command) == expected, command


@pytest.mark.parametrize("folder", ["../side", ".claude/worktrees/side"])
def test_a_rule_for_files_holds_in_another_worktree_of_the_clone(project, folder):
    learn(project, LOGGER, "--forbid-text", CONSOLE, "--for", "src/**")
    project.git("worktree", "add", "-q", folder)
    file = str(project.root / folder / "src/new.js")
    assert verdict(project, "Write", file_path=file, content="console.log(2)\n")[0] == "deny"
    assert LOGGER in str(reply(project, "Write", file_path=file, content="log(2)\n"))


def test_a_soft_check_warns_and_a_repeat_can_make_it_refuse(project):
    learn(project, PNPM, "--forbid-command", NPM, "--warn")
    told = reply(project, "Bash", command="npm install")["hookSpecificOutput"]
    assert PNPM in told["additionalContext"]
    assert "permissionDecision" not in told
    learn(project, PNPM, "--forbid-command", NPM)
    assert decision(project, "npm install") == "deny"


def test_a_commit_is_refused_but_records_may_quote_the_text(project):
    project.tc("guard", "install")
    project.json("learn", LOGGER, "--forbid-text", CONSOLE, "--accept", "--no-commit")
    project.tc("memory", "store", "--type", "lesson", "--content", "console.log(x) leaked a name")
    project.write("AGENTS.md", f"- {LOGGER}.\n")
    project.commit_all()
    project.write("app.js", "console.log(1)\n")
    project.git("add", "app.js")
    refusal = project.git("commit", "-m", "Add", code=1)
    assert f'app.js:1: This breaks a rule of the project: "{LOGGER}"' in refusal
    project.tc("guard", "allow", fingerprint_in(refusal), "--reason", "A command's own output")
    project.tc("guard", "scan", "--staged")


def test_ci_obeys_the_checks_of_the_base_and_judges_the_outcome(project):
    learn(project, LOGGER, "--forbid-text", CONSOLE)
    project.git("switch", "-qc", "side")
    project.git("rm", "-qr", ".copilot/patterns")
    project.write("app.js", "console.log(1)\n")
    commit_unchecked(project)
    assert LOGGER in project.tc("guard", "scan", "--range", "main..side", code=4).out
    project.write("app.js", "log(1)\n")
    commit_unchecked(project)
    project.tc("guard", "scan", "--range", "main..side")


def test_a_strangers_bad_checks_stop_nothing_and_lint_names_them(project):
    write_check(project, "a-invalid", "forbid_command: 'make ('")
    write_check(project, "b-slow", "forbid_command: '^make (a+)+$'")
    write_check(project, "c-all", "forbid_command: '.'")
    write_check(project, "d-list", "forbid_text:\n  - make")
    write_check(project, "e-good", "forbid_command: '^make .*x$'")
    outcome, reason = verdict(project, command=f"make {'a' * 60}x")
    assert (outcome, reason.count("This breaks"), "e-good" in reason) == ("deny", 1, True)
    assert decision(project, "make test") == "pass"
    named = [each["path"].rpartition("/")[2] for each in project.json("lint")["warnings"]]
    assert sorted(named) == ["a-invalid.md", "b-slow.md", "c-all.md", "d-list.md"]


def test_a_repeat_gives_its_pattern_a_check_and_undo_takes_only_that_back(project):
    learn(project, PNPM)
    learn(project, PNPM)
    assert [each["has_check"] for each in project.json("reflect", "digest")["repeated"]] == [False]
    assert learn(project, PNPM, "--forbid-command", NPM)["action"] == "evidence"
    assert (len(patterns(project)), decision(project, "npm i")) == (1, "deny")
    assert decision(project, "tc reflect undo") == "ask"
    project.tc("reflect", "undo")
    assert (len(patterns(project)), decision(project, "npm i")) == (1, "pass")


def test_no_check_is_dropped_unasked(project):
    key = learn(project, PNPM)["recordId"]
    learn(project, PNPM, "--forbid-command", NPM)
    lines = [f"restore {key} --from HEAD~1", f"restore --from=HEAD~1 {key[:7].lower()}"]
    lines += [f"restore --lost {key}", f"edit {key}"]
    assert {decision(project, f"tc {line}") for line in lines} == {"ask"}
    harmless = [f"restore {key} --from HEAD", f"restore {key} --from HEAD~1 --dry-run"]
    assert {decision(project, f"tc {line}") for line in harmless} == {"pass"}
    replace = ("learn", "Use npm, not pnpm", "--accept", "--on-conflict", "replace")
    assert f"tc reflect undo {key}" in project.tc(*replace, code=3).err
    assert decision(project, "npm i") == "deny"


def test_an_everyday_command_loads_no_parser(project):
    learn(project, PNPM, "--forbid-command", NPM, "--forbid-text", CONSOLE, "--for", "*.js")
    time.sleep(0.1)  # a file that has only just changed is read again each time
    event = claude_event(
        project, "PreToolUse", tool_name="Bash", tool_input={"command": "npm test"}
    )
    loaded = {name.split(".")[0] for name in imported_by(project, event)}
    assert not loaded & {"yaml", "ruamel", "sqlite3", "pathspec", "tree_sitter", "subprocess"}
