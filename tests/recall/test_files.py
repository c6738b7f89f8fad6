import pytest

from copilot_git.recall.shell_files import files_shown
from tests.hooks.events import write_pattern
from tests.recall.notes import PERMALINK, note, recalled


def test_a_file_recalls_what_cites_it_with_its_stale_mark(known):
    (found,) = known.json("recall", "--file", "links.py", cwd="src")
    assert found == {
        "id": known.permalink,
        "type": "lesson",
        "content": PERMALINK,
        "reason": "cites src/links.py",
        "scope": "team",
        "stale": False,
        "path": found["path"],
    }
    assert PERMALINK in known.read(found["path"])
    known.write("src/links.py", "changed\n")
    assert known.json("recall", "--file", "src/links.py")[0]["stale"]
    assert recalled(known, "--file", "src/pay.py") == []


def test_the_most_specific_come_first_and_five_at_most(known):
    note(known, "all", "Type everything", "applies_to: ['*.py']")
    note(known, "anything", "Be brief", "applies_to: ['**']")
    note(known, "folder", "No prints", "cites: [src]")
    note(known, "name", "Slugs are made in links.py.")
    note(known, "path", "Read ./src/links.py:12 (and the tests) first.")
    note(known, "elsewhere", "See lib/links.py, and old_links.py.")
    expected = [known.permalink, "path", "name", "folder", "all"]
    assert recalled(known, "--file", "src/links.py") == expected


def test_a_bare_name_that_several_files_have_recalls_nothing(known):
    note(known, "name", "Refunds are in pay.py")
    known.write("lib/pay.py", "")
    known.commit_all()
    assert recalled(known, "--file", "src/pay.py") == []


@pytest.mark.parametrize("glob", [".github/**", ".github/*/*.{yml,yaml}", "**/workflows/*", "ci.*"])
def test_a_glob_applies_to_a_file_that_does_not_exist_yet(project, glob):
    note(project, "pin", "Pin each action", f"applies_to: ['{glob}']")
    assert recalled(project, "--file", ".github/workflows/ci.yml") == ["pin"]


@pytest.mark.parametrize("target", ["lib/links.py", "lib/slugs.py"])
def test_a_moved_file_keeps_its_memories(known, target):
    (known.root / "lib").mkdir()
    known.git("mv", "src/links.py", target)
    assert recalled(known, "--file", target) == [known.permalink]


def test_a_copy_of_a_cited_file_has_none(known):
    known.write("lib/links.py", known.read("src/links.py"))
    assert recalled(known, "--file", "lib/links.py") == []


def test_a_superseded_or_deleted_memory_is_gone_at_once(known):
    assert recalled(known, "--file", "src/links.py") == [known.permalink]
    note(known, "newer", "Links may change now", f"supersedes: [{known.permalink}]")
    assert recalled(known, "--file", "src/links.py") == []


def test_personal_memories_and_patterns_are_recalled_with_their_scope(known):
    for scope in ("--private", "--global"):
        stored = ("memory", "store", "--type", "lesson", "--content", f"Mind it {scope}", scope)
        known.tc(*stored, "--cite", "src/pay.py")
    write_pattern(known, "round", "project", "Round once, in src/pay.py")
    found = known.json("recall", "--file", "src/pay.py")
    assert {(each["scope"], each["type"]) for each in found} == {
        ("private", "lesson"),
        ("global", "lesson"),
        ("team", "pattern"),
    }


def test_a_folder_or_an_outside_path_is_refused_with_the_next_step(known):
    assert "tc memory list --for src" in known.tc("recall", "--file", "src", code=4).err
    assert "not in the work tree" in known.tc("recall", "--file", "../x.py", code=4).err
    assert "--file" in known.tc("recall", code=2).err


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("cat a.py", "a.py"),
        ("sed -n '10,20p' src/b.py | head -5", "src/b.py"),
        ("cd src && nl -ba b.py; tail -n 3 ../a.py", "src/b.py a.py"),
        ("bash -lc 'LC_ALL=C head -20 a.py'", "a.py"),
        ("cat src/*.py 2>/dev/null", "src/b.py"),
        ("cat > a.py <<'EOF'\ncat src/b.py\nEOF", "a.py"),
        ('grep -n pay "src/b.py"', "src/b.py"),
        ("python a.py", ""),
        ("echo cat a.py", ""),
        ("cat missing.py src 'unclosed", ""),
    ],
)
def test_the_files_that_a_command_shows(repo, command, files):
    repo.write("a.py", "")
    repo.write("src/b.py", "")
    shown = [each.resolve() for each, _ in files_shown(command, repo.root)]
    assert shown == [repo.root / each for each in files.split()]
