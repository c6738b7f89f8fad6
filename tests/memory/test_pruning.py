import os
import subprocess
import sys

import pytest

from tests.memory.notes import ids, listed, store


def test_list_keeps_the_stale_or_the_old(code):
    code.write(".copilot/memories/dated.md", "---\ncreated: 2020-01-05\n---\nLogs rotate")
    code.write(".copilot/memories/undated.md", "Flags are in a table")
    code.git("add", "-A")
    code.git("commit", "-qm", "Notes", "--date=2021-03-04T12:00Z", "--author=Early <e@example.com>")
    cited = store(code, "Amounts are cents", "--cite", "src/pay.py")["id"]
    code.write("src/pay.py", "rewritten\n")
    assert listed(code, "--stale") == [cited]
    old = code.json("memory", "list", "--older-than", "6mo")
    assert {(each["id"], each["date"], each["author"]) for each in old} == {
        ("dated", "2020-01-05", "Early"),
        ("undated", "2021-03-04", "Early"),
    }
    assert listed(code, "--older-than", "2021-01-01") == ["dated"]
    assert "older-than" in code.tc("memory", "list", "--older-than", "ages", code=4).err
    code.git("add", "-A")
    code.git("commit", "-qm", "More", "--author=Late <l@example.com>")
    assert code.json("memory", "get", cited)["author"] == "Late"


def test_a_shallow_clone_does_not_guess_the_author(project):
    project.write(".copilot/memories/a.md", "Logs rotate")
    project.commit_all()
    project.git("commit", "-qm", "Later", "--allow-empty")
    folder = project.root.parent / "ci"
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(folder))
    assert "author" not in type(project)(folder).json("memory", "get", "a")


def test_many_ids_change_together_or_not_at_all(code):
    both = [store(code, text, "--cite", "src/pay.py")["id"] for text in ("Cents", "Retries")]
    code.write("src/pay.py", "rewritten\n")
    assert [each["stale"] for each in code.json("memory", "confirm", *both)] == [False, False]
    code.tc("memory", "delete", *both, "nope", code=2)
    assert ids(code.json("memory", "delete", *both, both[0])) == both
    assert listed(code) == []


def on_a_terminal(project, *answers):
    ours, theirs = os.openpty()
    os.write(ours, "".join(f"{each}\n" for each in answers).encode())
    command = [sys.executable, "-m", "copilot_git", "memory", "review"]
    subprocess.run(command, cwd=project.root, stdin=theirs, stdout=theirs, check=True, timeout=120)
    os.close(theirs)
    os.close(ours)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_walks_through_the_findings(code):
    texts = ("Always use npm", "Never use npm", "Use tabs", "Use spaces")
    stale = ("Refunds are slow", "Orders have lines", "Amounts are cents", "Taxes vary")
    for day, text in enumerate((*texts, *stale), 1):
        cites = f"cites: [src/pay.py@{'1' * 40}]\n" * (text in stale)
        code.write(
            f".copilot/memories/m{day}.md", f"---\ncreated: 2024-01-0{day}\n{cites}---\n{text}"
        )
    on_a_terminal(code, "c", "what?", "s", "2", "d", "s", "Amounts are mills", "c", "")
    left = {each["content"].strip(): each for each in code.json("memory", "list")}
    assert set(left) == {*texts, *stale[:2], "Amounts are mills"} - {"Never use npm"}
    assert left["Amounts are mills"]["cites"][0]["state"] == "current"
    review = code.json("memory", "review")
    assert (review["contradictions"], ids(review["stale"])) == ([], ["m5"])
