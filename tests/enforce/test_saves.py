"""File operations stand in for each command."""

import os
import shutil
import time

import pytest

from copilot_git.enforce.saves import MOST_BYTES
from tests.enforce.calls import decision, reply, verdict
from tests.hooks.clones import CONFIG, needs_unix
from tests.projects import Project, made_up_aws_key

EDIT = b"\xef\xbb\xbfedited\r\n\xff\0 with no final newline"
COMMITTED = "# src/app.py\n"
SAVES = ".git/copilot-git/state/saves"


def listed(project):
    return project.json("guard", "undo", "--list")


def saved_by(project, command, **options):
    shutil.rmtree(project.root / SAVES, ignore_errors=True)
    assert decision(project, command, **options) == "pass"
    return sorted(path for save in listed(project) for path in save["files"])


def files_in(folder):
    files = (
        file for file in folder.rglob("*") if file.is_file() and "copilot-git" not in file.parts
    )
    return {file: (file.read_bytes(), file.stat().st_mode) for file in files}


@pytest.fixture
def discarded(shop):
    shop.write("src/app.py", EDIT)
    assert decision(shop, "git restore src/app.py") == "pass"
    shop.write("src/app.py", COMMITTED)
    return shop


def test_a_restored_file_comes_back_byte_for_byte(discarded):
    assert discarded.json("guard", "undo", cwd="docs")["restored"] == ["src/app.py"]
    assert (discarded.root / "src/app.py").read_bytes() == EDIT
    assert [each["restored"] for each in listed(discarded)] == [True]
    assert "--list" in discarded.tc("guard", "undo", code=2).err


@pytest.mark.parametrize(
    "command",
    [
        "git -C lib restore src/app.py",
        "cd lib/src && git checkout -- app.py",
        "git submodule update --force",
        "git submodule deinit -f lib",
    ],
)
def test_work_in_a_submodule_is_saved_and_comes_back(shop, command):
    origin = shop.clone("lib")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", str(origin.root), "lib")
    shop.commit_all()
    shop.write("lib/src/app.py", EDIT)
    assert saved_by(shop, command) == ["lib/src/app.py"]
    shop.write("lib/src/app.py", COMMITTED)
    assert shop.json("guard", "undo")["restored"] == ["lib/src/app.py"]
    assert (shop.root / "lib/src/app.py").read_bytes() == EDIT


def test_a_mirror_has_the_work_in_its_target_saved(shop):
    shop.write("site/docs/draft.md", EDIT)
    shop.write("site/plan.md", EDIT)
    assert saved_by(shop, "rsync -a --delete docs/ site/") == ["site/docs/draft.md", "site/plan.md"]
    assert saved_by(shop, "rsync -a --delete docs site") == ["site/docs/draft.md"]
    assert saved_by(shop, "rsync -an --delete docs/ site/") == []
    assert saved_by(shop, "rsync -a docs/ site/") == []


def test_the_list_says_which_saves_are_another_worktrees(discarded):
    assert "worktree" not in discarded.tc("guard", "undo", "--list").out
    assert "(worktree " in discarded.worktree("side").tc("guard", "undo", "--list").out


def test_a_removed_folder_comes_back_and_git_is_not_touched(shop):
    shop.write("notes/a b/é [1].md", EDIT)
    shop.write("notes/run.sh", "true\n").chmod(0o755)
    shop.write("notes/empty", "")
    notes, git_files = files_in(shop.root / "notes"), files_in(shop.root / ".git")
    shop.write("notes/cache.pyc", "ignored")
    said = reply(shop, "Bash", command="rm -rf notes")["hookSpecificOutput"]
    assert f"tc guard undo {listed(shop)[0]['id']}" in said["additionalContext"]
    shutil.rmtree(shop.root / "notes")
    shop.tc("guard", "undo")
    assert files_in(shop.root / "notes") == notes
    assert files_in(shop.root / ".git") == git_files


def test_each_command_saves_what_is_in_its_reach(shop):
    edited, new, deep = "src/app.py", "src/new.txt", "src/[id]/page.py"
    for path in (edited, new, deep, "docs/guide.md"):
        shop.write(path, "work\n")
    expected = {
        "git checkout src/app.py": [edited],
        "git checkout HEAD -- src/cart.py src/app.py": [edited],
        "git show HEAD:src/app.py > src/app.py": [edited],
        "git show HEAD:src/app.py > /tmp/app.py": [],
        "git rm -f src/app.py": [edited],
        "git clean -f src/new.txt": [new],
        "rm -rf src": [deep, edited, new],
        f"make; rm -r {shop.root.as_posix()}/src/": [deep, edited, new],
        "rm src/*": [edited, new],
        "cd src && rm *.txt": [new],
        "rm -r 'src/[id]'": [deep],
        "find src -name '*.py' -delete": [deep, edited],
        """python -c 'import shutil; shutil.rmtree("docs")'""": ["docs/guide.md"],
        'git restore "$FILE"': ["docs/guide.md", edited],
        "rm -rf build src/cart.py src/app.pyc": [],
        "git restore --staged src/app.py; rm --help src; git clean -n": [],
    }
    assert {command: saved_by(shop, command) for command in expected} == expected


def test_a_file_that_is_written_over_is_saved(shop):
    edited = ["src/app.py"]
    shop.write("src/app.py", EDIT)
    shop.write("docs/app.py", "another\n")
    shop.git("add", "docs")
    shop.git("commit", "-qm", "Another")
    expected = {
        "cp src/cart.py src/app.py": edited,
        "cp docs/app.py src": edited,
        "mv docs/app.py src/": edited,
        "git mv -f src/cart.py src/app.py": edited,
        ": > src/app.py": edited,
        "cat /dev/null > src/app.py": edited,
        "git diff | git apply -R": edited,
        "git diff | patch -p1 -R": edited,
        """python -c 'from pathlib import Path; Path("src/app.py").unlink()'""": edited,
        "del /f /q src\\app.py": edited,
        "Remove-Item src/cart.py,src/app.py": edited,
        "cp -n src/cart.py src/app.py": [],
        "cp src/app.py src/copy.py": [],
        "cp docs/guide.md src": [],
        "echo >> src/app.py": [],
        "git apply -R --check fix.patch": [],
    }
    assert {command: saved_by(shop, command) for command in expected} == expected


def test_an_ignored_file_is_saved_if_no_build_makes_it_again(shop):
    shop.write(".git/info/exclude", ".env\n")
    for path in ("local.db", "build/index.db", "docs/.env", "src/cart.pyc"):
        shop.write(path, "PORT=1\n")
    assert saved_by(shop, "rm local.db") == ["local.db"]
    assert saved_by(shop, "rm -r docs") == ["docs/.env"]
    assert saved_by(shop, "rm -r build src/cart.pyc") == []
    os.truncate(shop.root / "local.db", MOST_BYTES + 1)
    assert saved_by(shop, "rm local.db") == []


def test_a_tool_that_deletes_a_file_saves_it(shop):
    shop.write("plan.md", EDIT)
    patch = "*** Begin Patch\n*** Delete File: plan.md\n*** End Patch\n"
    assert verdict(shop, "apply_patch", command=patch)[0] == "pass"
    assert listed(shop)[0]["files"] == ["plan.md"]


def test_newer_edits_are_replaced_only_when_asked_and_are_saved_then(discarded):
    discarded.write("src/app.py", "newer\n")
    assert "--force" in discarded.tc("guard", "undo", code=3).out
    discarded.commit_all()
    assert discarded.json("guard", "undo", code=3)["kept"] == ["src/app.py"]
    assert discarded.read("src/app.py") == "newer\n"
    newer = discarded.json("guard", "undo", "--force")["newer_save"]
    assert (discarded.root / "src/app.py").read_bytes() == EDIT
    discarded.tc("guard", "undo", newer)
    assert discarded.read("src/app.py") == "newer\n"


def test_the_version_of_another_commit_or_line_end_is_no_newer_edit(shop):
    shop.write(".gitattributes", "*.py text eol=crlf\n")
    shop.write("src/app.py", "second\r\n")
    shop.commit_all()
    shop.write("src/app.py", EDIT)
    assert decision(shop, "git checkout HEAD~1 -- src/app.py") == "pass"
    shop.write("src/app.py", COMMITTED.replace("\n", "\r\n"))
    shop.tc("guard", "undo")
    assert (shop.root / "src/app.py").read_bytes() == EDIT


def test_saves_are_put_back_newest_first_and_a_repeat_adds_none(discarded):
    plan = discarded.write("plan.md", "plan\n")
    for _ in range(2):
        assert decision(discarded, "rm plan.md") == "pass"
    plan.unlink()
    assert [each["command"] for each in listed(discarded)] == [
        "rm plan.md",
        "git restore src/app.py",
    ]
    assert "rm plan.md" in discarded.tc("guard", "undo", "--list").out
    discarded.worktree("side").tc("guard", "undo", code=2)
    undone = [discarded.json("guard", "undo")["restored"] for _ in range(2)]
    assert undone == [["plan.md"], ["src/app.py"]]


def test_a_repository_inside_the_folder_keeps_its_commits(shop):
    shop.git("init", "-q", "trial/inner")
    inner = Project(shop.root / "trial/inner")
    inner.write("a.txt", "a\n")
    inner.commit_all("Only here")
    shop.git("clone", "-q", ".", "trial/copy")
    before = files_in(inner.root)
    assert not [path for path in saved_by(shop, "rm -rf trial") if "copy" in path]
    (shop.root / "trial").rename(shop.root.parent / "trial")
    shop.tc("guard", "undo")
    assert files_in(inner.root) == before
    assert (
        "Only here" in inner.git("log", "--oneline")
        and inner.git("rev-parse", "--git-dir") == ".git"
    )


@needs_unix
def test_a_link_is_saved_as_a_link_and_never_written_through(shop, home):
    shop.write("notes/a.md", "a\n")
    (shop.root / "notes/home").symlink_to(home)
    assert saved_by(shop, "rm -rf notes") == ["notes/a.md", "notes/home"]
    shutil.rmtree(shop.root / "notes")
    (shop.root / "notes").symlink_to(home)
    assert "in the way" in shop.tc("guard", "undo", "--force", code=3).out
    assert not (home / "a.md").exists()
    (shop.root / "notes").unlink()
    shop.tc("guard", "undo")
    assert (shop.root / "notes/home").readlink() == home


def test_work_that_cannot_be_saved_is_not_given_up(shop):
    os.truncate(shop.write("data/rows.csv", ""), MOST_BYTES + 2**20)
    decided, reason = verdict(shop, command="rm -r data")
    assert (decided, "data/rows.csv" in reason, "51.0 MB" in reason) == ("deny", True, True)
    assert decision(shop, "find data -empty -delete") == "pass"
    [finding] = shop.json("guard", "command", "--here", "rm -r data", code=4)["findings"]
    shop.tc("guard", "allow", finding["fingerprint"], "--reason", "It can be fetched again")
    assert decision(shop, "rm -r data") == "pass"
    shop.write(SAVES, "a file where the folder belongs")
    shop.write("plan.md", "plan\n")
    assert "cannot be saved" in verdict(shop, command="rm plan.md")[1]


def test_a_discard_that_only_warns_is_saved_and_a_refused_one_is_not(shop):
    shop.write("src/app.py", EDIT)
    assert decision(shop, "rm src/app.py; git push --force") == "deny"
    assert listed(shop) == []
    shop.write(CONFIG, "guard:\n  actions:\n    destructive-command: warn\n")
    assert saved_by(shop, "git reset --hard") == [CONFIG, "src/app.py"]
    shop.worktree("side").write("new.txt", "new\n")
    assert saved_by(shop, "git worktree remove --force ../side") == []


def test_a_secret_in_the_command_is_not_listed(shop):
    shop.write(CONFIG, "guard:\n  actions:\n    secret-detection: warn\n")
    shop.write("plan.md", "plan\n")
    key = made_up_aws_key()
    assert saved_by(shop, f"rm plan.md {key}") == ["plan.md"]
    assert key not in listed(shop)[0]["command"]


def test_a_save_is_kept_for_thirty_days(discarded):
    [file] = (discarded.root / SAVES).iterdir()
    for days, count in ((29, 1), (31, 0)):
        os.utime(file, (time.time() - days * 86400,) * 2)
        assert len(listed(discarded)) == count
    assert not file.exists()


def test_a_damaged_save_changes_nothing(discarded):
    [file] = (discarded.root / SAVES).iterdir()
    file.write_bytes(file.read_bytes().replace(b"edited", b"EDITED"))
    assert "damaged" in discarded.tc("guard", "undo", code=1).err
    assert discarded.read("src/app.py") == COMMITTED
