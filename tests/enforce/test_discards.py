import os

from tests.enforce.calls import decision, verdict
from tests.hooks.events import claude_event, imported_by
from tests.projects import Project

OF_EDITS = [
    *("git reset --hard", "git reset --hard HEAD", "git checkout .", "git checkout -- ."),
    *("git checkout HEAD -- src/", "git restore .", "git restore -SW :/", "git checkout -f"),
    *("git checkout -f main", "git switch --discard-changes main", "cd src; git rm -rf ."),
    *("git read-tree --reset -u HEAD", "git checkout-index -fa", "git restore '*.py'"),
    *("git -C src reset --hard", "cd src && git restore .", 'git restore "$PWD"/'),
    *("git status -sb; git fetch -q 2>&1 && git reset --hard", "bash -c 'git reset --hard'"),
]
OF_NEW_FILES = ["git clean -fd", "git clean -f", "git clean -fdx", "git clean -fd src"]


def decisions(project, commands):
    return {command: decision(project, command) for command in commands}


def all_get(project, commands, expected):
    assert decisions(project, commands) == dict.fromkeys(commands, expected)


def test_a_discard_that_loses_nothing_passes(shop):
    both = "git reset --hard && git clean -fd"
    by_path = f"cd {shop.root.as_posix()} && git reset --hard"
    all_get(shop, [*OF_EDITS, *OF_NEW_FILES, both, by_path, "git stash clear"], "pass")
    assert shop.json("guard", "undo", "--list") == []


def test_edits_are_in_the_reach_of_a_reset_and_not_of_a_clean(shop):
    shop.write("src/app.py", "edited\n")
    for command in OF_EDITS:
        decided, reason = verdict(shop, command=command)
        assert (decided, "src/app.py" in reason) == ("deny", True), command
    all_get(shop, [*OF_NEW_FILES, "git restore docs/", "cd docs; git checkout ."], "pass")


def test_new_files_are_in_the_reach_of_a_clean_and_not_of_a_reset(shop):
    shop.write("src/new.py", "new\n")
    all_get(shop, OF_NEW_FILES, "deny")
    all_get(shop, ["git reset --hard", "git checkout .", "git clean -fdX"], "pass")
    assert decision(shop, "git clean -fd", cwd="docs") == "pass"


def test_only_a_clean_of_folders_reaches_a_new_folder(shop):
    shop.write("notes/plan.md", "new\n")
    assert [decision(shop, f"git clean {flags}") for flags in ("-f", "-fd")] == ["pass", "deny"]
    assert decision(shop, "git clean -f", cwd="notes") == "deny"


def test_an_ignored_file_that_no_build_makes_is_work(shop):
    shop.write("local.db", "rows")
    decided, reason = verdict(shop, command="git clean -fdx")
    assert (decided, "local.db" in reason, "build/" in reason) == ("deny", True, False)
    assert decision(shop, "git clean -fdx -e local.db") == "pass"


def test_a_filter_that_only_prints_leaves_the_state_known(shop):
    all_get(shop, ["git status -s | sort | sed s/M// | awk '{print $1}'; git reset --hard"], "pass")
    writers = ["sed -i s/a/b/ src/app.py", "sort -o src/app.py list", "find . -fprint src/app.py"]
    writers += ["uniq list src/app.py", "sed -n 'w src/app.py' list", "find . -exec touch {} +"]
    all_get(shop, [f"{each}; git reset --hard" for each in writers], "deny")


def test_staged_work_outlives_a_restore_but_not_a_reset(shop):
    shop.write("src/app.py", "edited\n")
    shop.git("add", "-A")
    assert decision(shop, "git restore .") == "pass"
    all_get(shop, ["git reset --hard", "git checkout HEAD .", "git restore -s HEAD ."], "deny")


def test_deleted_files_may_be_brought_back(shop):
    (shop.root / "src/app.py").unlink()
    assert decision(shop, "git restore .") == "pass"
    assert "the deletion of src/app.py" in verdict(shop, command="git reset --hard")[1]


def test_commits_are_lost_unless_something_else_holds_them(shop):
    head = shop.git("rev-parse", "--short", "HEAD")
    commands = ["git reset --hard HEAD~1", "git checkout -f -B main HEAD~1"]
    for command in commands:
        assert f"1 commit that no other branch holds ({head})" in verdict(shop, command=command)[1]
    assert decision(shop, "git checkout -f HEAD~1") == "pass"
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    all_get(shop, commands, "pass")
    shop.git("checkout", "-q", "--detach")
    shop.commit_all("On no branch")
    assert decision(shop, "git checkout -f main") == "deny"


def test_a_revision_that_is_not_here_yet_may_hold_anything(shop):
    fetched = "git fetch && git reset --hard origin/next"
    all_get(shop, ["git reset --hard origin/next", "git checkout gone/"], "pass")
    assert decision(shop, fetched) == "deny"
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    all_get(shop, [fetched, "git checkout -f next"], "pass")
    shop.write("new.txt", "new\n")
    all_get(shop, [fetched, "git checkout -f next"], "deny")


def test_a_new_file_in_the_way_of_the_revision_is_lost(shop):
    shop.git("branch", "before")
    shop.git("mv", "docs/guide.md", "docs/manual.md")
    shop.commit_all()
    shop.write("docs/guide.md", "written again\n")
    assert "docs/guide.md" in verdict(shop, command="git checkout -f before")[1]


def test_a_stash_may_be_dropped_once_it_is_applied(shop):
    shop.write("src/app.py", "edited\n")
    shop.git("stash", "-q")
    assert "stash@{0} holds for src/app.py" in verdict(shop, command="git stash drop")[1]
    shop.git("stash", "apply", "-q")
    all_get(shop, ["git stash drop", "git stash drop stash@{0}", "git stash clear"], "pass")
    shop.write("new.txt", "new\n")
    shop.git("stash", "-qu")
    all_get(shop, ["git stash drop", "git stash drop 1", "git stash clear"], "deny")


def test_judging_a_stash_leaves_the_index_alone(shop):
    shop.write("src/app.py", "edited\n")
    shop.git("stash", "-q")
    shop.git("stash", "apply", "-q")
    os.utime(shop.root / "docs/guide.md", (1, 1))
    before = (shop.root / ".git/index").read_bytes()
    assert decision(shop, "git stash drop") == "pass"
    assert (shop.root / ".git/index").read_bytes() == before


def test_a_worktree_is_judged_by_its_own_files(shop):
    other = shop.worktree("side")
    assert decision(shop, "git worktree remove --force ../side") == "pass"
    other.write("new.txt", "new\n")
    assert "new.txt" in verdict(shop, command="git worktree remove --force ../side")[1]


def test_where_the_state_cannot_be_known_the_text_decides(shop, home):
    shop.clone("other")
    shop.git("init", "-q", "build/inner")
    before = [
        *("cd ../other &&", "cd build/inner &&", "cd nowhere;", 'cd "$DIR";', "ssh web"),
        *("docker exec web", "pdsh -w web", "GIT_DIR=../other/.git", "git submodule foreach"),
        *("echo x > src/app.py;", "make &&", "git stash pop &&", "git commit -m x &&"),
        *("git checkout side &&", "cd ..; cd shop; cd -;", "git fetch origin main:side;"),
    ]
    commands = [f"{words} git reset --hard" for words in before]
    commands += ["git -C ../other reset --hard", "git --work-tree=../other reset --hard"]
    commands += ["git reset --hard :/store", "git reset --hard $REV", "hg revert --all"]
    commands += ["trap 'git reset --hard' EXIT; make", "git clean -fd; make; git clean -fd"]
    all_get(shop, commands, "deny")
    assert decision(Project(home), "git reset --hard") == "deny"


def test_other_harm_stays_refused_in_a_clean_tree(shop):
    commands = ["git reset --hard; git push -f", "rm -rf .", "mv -t /tmp/x .git"]
    commands += ["mv --target-directory=/tmp/x .git", f"mv {shop.root.as_posix()}/.git /tmp"]
    all_get(shop, commands, "deny")


def test_the_command_line_judges_the_text_unless_told_here(shop):
    shop.tc("guard", "command", "git reset --hard", code=4)
    assert shop.json("guard", "command", "--here", "git reset --hard")["verdict"] == "allow"
    shop.write("src/app.py", "edited\n")
    assert "src/app.py" in shop.tc("guard", "command", "--here", "git reset --hard", code=4).out
    shop.tc("guard", "command", "--here", "git restore src/app.py")
    assert shop.json("guard", "undo", "--list") == []


def test_a_command_with_nothing_in_its_reach_starts_no_process(shop):
    shop.write("node_modules/left-pad/index.js", "")
    command = "git checkout -bfix; git checkout main; rm -rf node_modules /tmp/x gone.txt"
    event = claude_event(shop, "PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert "subprocess" not in imported_by(shop, event)
