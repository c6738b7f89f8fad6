import os

import pytest

from tests.memory.notes import CODE, listed, store


@pytest.fixture
def cited(code):
    return store(code, "Amounts are in cents", "--cite", "src/pay.py")["id"]


def files(project, memory):
    found = project.json("memory", "get", memory)
    assert found["stale"] == any(each["state"] != "current" for each in found["cites"])
    return [(each["path"], each["state"]) for each in found["cites"]]


def test_citation_is_the_path_and_the_blob_that_git_has(code):
    made = store(code, "Amounts are in cents", "--cite", "pay.py", cwd="src")
    blob = code.git("rev-parse", "HEAD:src/pay.py")
    assert f"src/pay.py@{blob}" in code.read(made["path"])


def test_changed_file_marks_the_memory_wherever_it_is_recalled(code):
    code.tc("initiative", "start", "--name", "Billing")
    memory = store(code, "Amounts are in cents", "--cite", "src/pay.py")["id"]
    commands = [
        *(f"memory get {memory}", "memory list", "memory search cents", "search cents"),
        *("resume --mode full", "resume --budget 500", "initiative get --mode full"),
    ]

    def marked():
        return [each for each in commands if "stale" in code.tc(*each.split()).out]

    assert marked() == []
    code.write("src/pay.py", CODE + "# more\n")
    assert marked() == commands
    assert code.json("search", "cents")[0]["stale"]
    assert code.json("initiative", "get", "--mode", "full")["stale"] == ["Amounts are in cents"]
    assert not code.json("memory", "confirm", memory)["stale"]
    assert marked() == []


def test_deleted_file_marks_the_memory_until_it_is_confirmed(code, cited):
    code.write("twin.py", CODE)
    code.commit_all()
    (code.root / "src/pay.py").unlink()
    assert files(code, cited) == [("src/pay.py", "gone")]
    code.commit_all()
    assert files(code, cited) == [("src/pay.py", "gone")]
    assert "no longer cites" in code.tc("memory", "confirm", cited).err
    assert files(code, cited) == []


@pytest.mark.parametrize("stage", ["moved", "staged", "committed"])
@pytest.mark.parametrize("edit", ["", "# more\n"])
def test_rename_is_followed(code, cited, stage, edit):
    (code.root / "src/pay.py").unlink()
    code.write("lib/bïll ing.py", CODE + edit)
    code.write("lib/other.py", "unrelated\n")
    if stage != "moved":
        code.git("add", "-A")
    if stage == "committed":
        code.commit_all()
    assert files(code, cited) == [("lib/bïll ing.py", "changed" if edit else "current")]
    assert (
        listed(code, "--for", "lib/bïll ing.py") == listed(code, "--for", "src/pay.py") == [cited]
    )
    confirmed = code.json("memory", "confirm", cited)
    assert confirmed["cites"] == [{"path": "lib/bïll ing.py", "state": "current"}]


def test_chain_of_renames_is_followed_here_and_in_clones(code, cited):
    for old, new in (("src/pay.py", "a.py"), ("a.py", "b.py")):
        code.git("mv", old, new)
        code.commit_all()
    code.git("clone", "-q", "--depth", 1, code.root.as_uri(), code.root.parent / "shallow")
    for clone in (code, code.clone("copy"), type(code)(code.root.parent / "shallow")):
        assert files(clone, cited) == [("b.py", "current")]
    (code.root / "b.py").rename(code.root / "c.py")
    assert files(code, cited) == [("c.py", "current")]


def test_rename_before_the_first_commit_is_followed(repo):
    repo.tc("init", "--no-model", "--no-hooks")
    repo.write("a.py", CODE)
    memory = store(repo, "Amounts are in cents", "--cite", "a.py")["id"]
    (repo.root / "a.py").rename(repo.root / "b.py")
    assert files(repo, memory) == [("b.py", "current")]
    repo.commit_all()
    assert files(repo, memory) == [("b.py", "current")]


def test_line_ends_change_no_answer(code, cited):
    code.write("dos.bat", "echo a\r\necho b\r\n")
    code.commit_all()
    code.git("clone", "-q", "-c", "core.autocrlf=true", ".", code.root.parent / "windows")
    windows = type(code)(code.root.parent / "windows")
    assert "\r\n" in windows.read("src/pay.py")
    assert files(windows, cited) == [("src/pay.py", "current")]
    made = store(windows, "Both are generated", "--cite", "src/pay.py", "--cite", "dos.bat")
    for path in ("src/pay.py", "dos.bat"):
        assert code.git("rev-parse", f"HEAD:{path}") in windows.read(made["path"])
    windows.commit_all()
    code.git("pull", "-q", windows.root)
    assert not code.json("memory", "get", made["id"])["stale"]


def test_filtered_and_sparse_files_are_current(code):
    code.write(".gitattributes", "*.txt ident\n")
    code.write("docs/id.txt", "$Id$\n")
    memory = store(code, "Versions are stamped", "--cite", "docs/id.txt")["id"]
    code.commit_all()
    clone = code.clone("copy")
    assert clone.read("docs/id.txt") != "$Id$\n"
    assert files(clone, memory) == [("docs/id.txt", "current")]
    clone.git("sparse-checkout", "set", ".copilot")
    assert not (clone.root / "docs").exists()
    assert files(clone, memory) == [("docs/id.txt", "current")]


def test_no_citation_leads_outside_the_repository(code):
    outside = code.write("../outside.txt", "private\n")
    blob = code.git("hash-object", outside)
    paths = ["../outside.txt", str(outside), ".git/HEAD"]
    if os.name != "nt":
        (code.root / "link").symlink_to(outside)
        (code.root / "up").symlink_to(code.root.parent)
        paths += ["link", "up/outside.txt"]
    for path in paths:
        code.tc("memory", "store", "--type", "file", "--content", "x", "--cite", path, code=4)
        code.write(".copilot/memories/hand.md", f"---\ncites:\n  - {path}@{blob}\n---\nFact")
        assert [state for _, state in files(code, "hand")] == ["gone"]


def test_an_ignored_file_warns(code):
    command = ("memory", "store", "--type", "file", "--content", "x", "--cite")
    code.write(".gitignore", "*.log\n")
    code.write("run.log", "a\n")
    assert "git ignores run.log" in code.tc(*command, "run.log").err


def test_path_written_by_hand_holds_while_the_file_exists(code):
    code.write(".copilot/memories/hand.md", "---\ncites: ./src/pay.py\n---\nFact")
    code.write("src/pay.py", "rewritten\n")
    assert files(code, "hand") == [("src/pay.py", "current")]
    code.tc("memory", "confirm", "hand")
    code.write("src/pay.py", "again\n")
    assert files(code, "hand") == [("src/pay.py", "changed")]


def test_list_for_a_path_gives_what_cites_or_names_it(code, cited):
    named = store(code, "Never reformat src/pay.py.")["id"]
    store(code, "See src/pay.pyi and old/src/pay.py")
    assert listed(code, "--for", "src/pay.py") == [named, cited]
    assert cited in listed(code, "--for", "src/")
    assert listed(code, "--for", "sr") == []
