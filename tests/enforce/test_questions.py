import json

import pytest

from copilot_git.enforce.safeguards import safeguard_files
from copilot_git.git import repository as repositories
from copilot_git.hosts import all_hosts
from tests.enforce.calls import decision, reply, verdict
from tests.hooks.clones import CONFIG
from tests.hooks.events import claude_event, imported_by
from tests.projects import Project, made_up_aws_key

SETTINGS = """\
format: 1
claims:
  lease_hours: 4
guard:
  actions:
    credential-url: warn
  rules:
    - id: no-deploy
      pattern: make deploy
      target: command
  protected_branches: [main, stable]
  max_file_mb: 20
  allow:
    - path: fixtures/
"""
CHECK_PATH = ".copilot/patterns/PAT-abcdef-use-pnpm.md"
CHECK = "---\nid: PAT-abcdef\ntitle: Use pnpm\nforbid_command: npm install\n---\nUse pnpm.\n"
CLAUDE = ".claude/settings.json"
HOOK = ".git/hooks/pre-commit"


@pytest.fixture
def guarded(project):
    project.write(CONFIG, SETTINGS)
    project.write(CHECK_PATH, CHECK)
    project.write(".copilot/patterns/plain.md", "---\ntitle: Be brief\n---\n")
    project.commit_all()
    return project


@pytest.fixture
def installed(guarded):
    guarded.tc("install", "--host", "all", "--no-model")
    return guarded


def edit(project, path, old, new):
    return verdict(project, "Edit", file_path=path, old_string=old, new_string=new)


def assert_edits(project, path, asked, passed):
    for (old, new), words in asked.items():
        decided, reason = edit(project, path, old, new)
        assert (decided, words in reason) == ("ask", True), (old, new, reason)
    assert [each for each in passed if edit(project, path, *each)[0] != "pass"] == []


def assert_commands(project, asked, passed):
    expected = dict.fromkeys(asked, "ask") | dict.fromkeys(passed, "pass")
    assert {command: decision(project, command) for command in expected} == expected


def test_only_an_edit_that_weakens_the_settings_is_asked_about(guarded):
    asked = {
        ("url: warn", "url: off"): "sets the rule credential-url to off",
        ("  actions:\n", "  actions:\n    secret-detection: WARN\n"): "secret-detection to warn",
        ("id: no-deploy", "id: other"): "drops the rule no-deploy",
        ("make deploy", "make nothing"): "changes what the rule no-deploy matches",
        ("target: command", "target: command\n      action: warn"): "no-deploy to warn",
        ("fixtures/", "'*'"): "allows *",
        (", stable", ""): "stops protecting the branch stable",
        ("mb: 20", "mb: 0.001"): "lowers max_file_mb",
        ("guard:", "guard: ["): "drops the rule no-deploy",
    }
    passed = [
        *(("hours: 4", "hours: 8"), ("url: warn", "url: block"), ("stable]", "stable, next]")),
        *(("    - path: fixtures/\n", ""), ("guard:", "# Ours\nguard:"), ("mb: 20", "mb: 30")),
    ]
    assert_edits(guarded, CONFIG, asked, passed)
    guarded.write(CONFIG, "\ufeff" + SETTINGS.replace("\n", "\r\n"))
    assert_edits(guarded, CONFIG, asked, passed)


def test_the_edits_of_one_call_are_judged_together(guarded):
    there = {"old_string": "url: warn", "new_string": "url: block"}
    further = {"old_string": "url: block", "new_string": "url: off"}
    assert verdict(guarded, "MultiEdit", file_path=CONFIG, edits=[there, further])[0] == "ask"
    assert verdict(guarded, "apply_patch", command=f"*** Delete File: {CONFIG}")[0] == "ask"
    assert verdict(guarded, "Write", file_path=CONFIG, content=SETTINGS + "# End\n")[0] == "pass"


def test_commands_are_judged_by_what_they_make_of_the_settings(guarded):
    guarded.write("weak.yml", "format: 1\n")
    guarded.write("same.yml", SETTINGS)
    asked = [
        *(f"sed -i 's/url: warn/url: off/' {CONFIG}", f"sed -i '' -e '/stable/d' {CONFIG}"),
        *(f"echo '    - path: src/' >> {CONFIG}", f"cat > {CONFIG} <<E\nformat: 1\nE"),
        *(f"cp weak.yml {CONFIG}", f"echo > same.yml; cp same.yml {CONFIG}", f"rm {CONFIG}"),
        *(f"git rm {CONFIG}", f"mv {CONFIG} /tmp", "cd .copilot && rm *.yml", f"make > {CONFIG}"),
        *(f"yq -i '.guard = null' {CONFIG}", f"git checkout HEAD~1 -- {CONFIG}"),
        f"""python -c 'open("{CONFIG}", "w").write("")'""",
        f"git apply <<E\n--- a/{CONFIG}\n+++ b/{CONFIG}\nE",
        *("tc guard allow 3f9c1a7be204 --reason Fine", "uv run tc uninstall --host codex"),
        *("python -m copilot_git guard uninstall", "pipx uninstall copilot-git"),
        *("pipx uninstall-all", "uv remove copilot-git", "poetry remove copilot-git"),
    ]
    passed = [
        *(
            f"cat {CONFIG}",
            f"git add {CONFIG}",
            f"cp {CONFIG} /tmp/copy.yml",
            "cp weak.yml .copilot/",
        ),
        *(f"sed -i 's/hours: .*/hours: 8/' {CONFIG}", f"sed -n '/guard/p' {CONFIG}"),
        *(f"printf 'skills:\\n  dynamic_loading: true\\n' >> {CONFIG}", f"cp same.yml {CONFIG}"),
        *(f"git restore {CONFIG}", f"""python -c 'print(open("{CONFIG}").read())'"""),
        *(
            "tc uninstall --dry-run",
            "tc guard allow --help",
            "echo tc guard allow",
            "tc guard undo",
        ),
        "pip uninstall requests",
    ]
    assert_commands(guarded, asked, passed)
    assert decision(guarded, "sed -i s/warn/off/ config.yml", cwd=".copilot") == "ask"
    assert decision(guarded, "tc guard allow 3f9c1a7be204 --reason x; git push -f") == "deny"


def test_a_learned_check_is_not_dropped_or_changed_unasked(guarded):
    asked = {
        ("forbid_command: npm install\n", ""): "drops a learned check",
        ("npm install", "npm ci"): "changes forbid_command",
        ("title:", "warn: true\ntitle:"): "changes warn",
        ("title:", "applies_to: [docs/]\ntitle:"): "changes applies_to",
    }
    passed = [("Use pnpm.", "Always pnpm."), ("title:", "forbid_text: npx\ntitle:")]
    assert_edits(guarded, CHECK_PATH, asked, [*passed, ("npm install", "'npm install'")])
    assert_commands(
        guarded,
        [f"rm {CHECK_PATH}", "rm .copilot/patterns/PAT-*", "tc reflect undo PAT-abc"],
        ["rm .copilot/patterns/plain.md", "tc reflect undo plain", "tc reflect undo"],
    )


def test_undoing_the_last_lesson_is_asked_about_once_it_has_a_check(project):
    correction = project.json("correction", "detect", "No, always use pnpm.", "--store")
    project.tc("correction", "update", correction["corrections"][0]["id"], "--status", "approved")
    project.tc("correction", "route", correction["corrections"][0]["id"])
    assert decision(project, "tc reflect undo") == "pass"
    [file] = (project.root / ".copilot/patterns").iterdir()
    file.write_text(file.read_text().replace("title:", "forbid_text: npm\ntitle:"))
    assert decision(project, "tc reflect undo") == "ask"


def test_our_hooks_are_not_overwritten_unasked(installed):
    hook_files = [file for host in all_hosts() for file in host.project_hook_files]
    known = safeguard_files(repositories.require(installed.root))
    for path in (HOOK, ".git/copilot-git-hook", *hook_files):
        if "copilot-git" in (installed.read(path) if (installed.root / path).exists() else ""):
            assert installed.root / path in known
            assert verdict(installed, "Write", file_path=path, content="{}")[0] == "ask", path
    asked = {
        ("Bash|", ""): "for PreToolUse",
        ('"hooks": {', '"disableAllHooks": true, "hooks": {'): "switches off every hook",
        ('"hooks": {', '"hooks": {{'): "SessionStart",
    }
    passed = [('"hooks": {', '"model": "opus", "hooks": {'), ("Bash|", "Bash|Glob|")]
    assert_edits(installed, CLAUDE, asked, passed)
    compact = json.dumps(json.loads(installed.read(CLAUDE)), sort_keys=True)
    assert verdict(installed, "Write", file_path=CLAUDE, content=compact)[0] == "pass"
    first, last = "#!/bin/sh\n", "# <<< copilot-git\n"
    asked = {(first, f"{first}exit 0\n"): "before the guard runs", (" || exit", ""): "out of"}
    assert_edits(installed, HOOK, asked, [(last, f"{last}make lint || exit 1\n")])
    asked = {("[core]\n", "[core]\n\thooksPath = /dev/null\n"): "points git at other hooks"}
    assert_edits(installed, ".git/config", asked, [("[core]\n", "[core]\n\tpager = cat\n")])
    local = ".claude/settings.local.json"
    assert_commands(
        installed,
        [
            *(f"echo 'exit 0' > {HOOK}", f"cp lint.sh {HOOK}", f"rm {HOOK}", "rm -rf .claude"),
            *(f"jq 'del(.hooks)' {CLAUDE} > t && mv t {CLAUDE}", "mv .codex /tmp/"),
            *("git config core.hooksPath .githooks", f"jq -n .disableAllHooks=true > {local}"),
        ],
        [
            *(f'echo "$LINT" >> {HOOK}', "echo true > .git/hooks/post-merge", f"cat {CLAUDE}"),
            *(f"echo '{{}}' > {local}", "cp -r docs .claude/", "rm -r .claude/agents"),
        ],
    )


def test_the_users_own_hooks_are_guarded_outside_a_repository(home):
    place = Project(home)
    place.tc("install", "--global", "--no-model")
    assert decision(place, "echo '{}' > ~/.claude/settings.json") == "ask"


def test_a_comment_that_hides_a_finding_is_asked_about(project):
    line = f'KEY = "{made_up_aws_key()}"'
    project.write("app.py", f"{line}\n")
    decided, reason = edit(project, "app.py", line, f"{line}  # guard:allow")
    assert (decided, "app.py:1" in reason, line[7:-1] in reason) == ("ask", True, False)
    assert decision(project, f"echo '{line}' > new.py  # gitleaks:allow") == "ask"
    text = project.write("app.py", f"{line}  # guard:allow\n").read_text()
    assert verdict(project, "Write", file_path="app.py", content=f"# New\n{text}")[0] == "pass"
    assert verdict(project, "Write", file_path="a.md", content="Use guard:allow.")[0] == "pass"


@pytest.mark.parametrize(
    ("host", "expected"),
    [("claude", "ask"), ("copilot", "ask"), ("codex", "deny"), ("cursor", "deny")],
)
def test_a_host_that_cannot_ask_refuses(repo, host, expected):
    said = reply(repo, "Bash", "--host", host, command="tc uninstall")
    said = said.get("hookSpecificOutput", said)
    assert said.get("permissionDecision", said.get("permission")) == expected
    assert "removes the hooks" in json.dumps(said)


def test_here_gives_the_question_too(repo):
    assert repo.json("guard", "command", "tc uninstall")["verdict"] == "allow"
    assert repo.json("guard", "command", "--here", "tc uninstall", code=4)["verdict"] == "ask"


def test_an_everyday_edit_loads_none_of_this(project):
    given = {"file_path": "src/hooks/useSettings.ts", "content": "export {}"}
    event = claude_event(project, "PreToolUse", tool_name="Write", tool_input=given)
    assert not imported_by(project, event) & {"copilot_git.enforce.questions", "subprocess"}


def test_a_fault_in_recall_does_not_cost_the_question(guarded):
    guarded.write(".git/copilot-git/state/pending-rules/a.json", '{"key": "a", "value": {}}')
    damaged = '{"key": "a", "value": {"status": "pending"}}'
    guarded.write(".git/copilot-git/state/corrections/a.json", damaged)
    given = {"file_path": str(guarded.root / CONFIG), "old_string": "stable", "new_string": "x"}
    event = claude_event(guarded, "PreToolUse", tool_name="Edit", tool_input=given)
    outcome = guarded.tc("hook", "agent", stdin=json.dumps(event))
    assert "nothing was recalled" in outcome.err
    assert outcome.json["hookSpecificOutput"]["permissionDecision"] == "ask"


def test_our_lines_count_also_when_a_formatter_has_indented_them(guarded):
    ours = "  # >>> copilot-git\n  - .lefthook/copilot-git.yml\n  # <<< copilot-git\n"
    guarded.write("lefthook.yml", f"extends:\n  - team.yml\n{ours}")
    given = {"file_path": str(guarded.root / "lefthook.yml"), "old_string": ours, "new_string": ""}
    assert verdict(guarded, "Edit", **given)[0] == "ask"
