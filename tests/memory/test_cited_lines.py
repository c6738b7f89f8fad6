import pytest

from tests.memory.notes import CODE, listed, store
from tests.projects import made_up_aws_key

REFUND = "def refund(order):\n    check_balance(order)\n    return -order.total\n"
FILE = f"import os\n\n{REFUND}\n{CODE}"


@pytest.fixture
def cited(project):
    project.write("src/pay.py", FILE)
    project.commit_all()
    return store(project, "Refunds are negative", "--cite", "src/pay.py:3-5")["id"]


def places(project, memory):
    found = project.json("memory", "get", memory)["cites"]
    return [(each["path"], each.get("lines"), each["state"]) for each in found]


def stale(project):
    return [each["id"] for each in project.json("memory", "list") if each["stale"]]


def test_lines_hold_while_their_text_is_in_the_file(project, cited):
    respaced = "def refund( order ):\r\n\r\n\tcheck_balance(\r\n\t\torder)\r\n\treturn -order.total"
    for text, lines in [
        (FILE + "MORE = 1\n", "3-5"),
        ("# One\n# Two\n" + FILE, "5-7"),
        (CODE + REFUND, "41-43"),
        ("\ufeff" + respaced, "1-5"),
        ("class Till:\n    " + REFUND.replace("\n", "\n    ") + "def other(): ...\n", "2-4"),
    ]:
        project.write("src/pay.py", text)
        assert places(project, cited) == [("src/pay.py", lines, "current")]
    assert "src/pay.py:2-4" in project.tc("memory", "get", cited).out


def test_old_numbers_are_never_shown_as_todays(project, cited):
    project.write("src/pay.py", CODE)
    (shown,) = project.json("memory", "list")[0]["cites"]
    assert shown == {"path": "src/pay.py", "state": "changed", "formerLines": "3-5"}
    for command in (
        ("memory", "get", cited),
        ("memory", "review"),
        ("diff",),
        ("why", "src/pay.py"),
    ):
        assert "src/pay.py (formerly 3-5)" in project.tc(*command).out


def test_any_change_to_the_lines_marks_the_memory(project, cited):
    for old, new in [
        ("-order.total", "order.total"),
        ("order.total", "order.total_due"),
        ("def refund", "async def refund"),
        ("order.total\n", "order.total\n\n    log(order)\n"),
        (REFUND, ""),
    ]:
        project.write("src/pay.py", FILE.replace(old, new))
        assert stale(project) == [cited], new


def test_stale_lines_have_todays_numbers_in_lists_briefs_and_recall(project, cited):
    project.tc("memory", "update", cited, "--pin")
    project.write("src/pay.py", "# One\n# Two\n" + FILE.replace("-order.total", "order.total"))
    assert project.json("memory", "list")[0]["cites"][0]["lines"] == "5-7"
    for command in ("recall --file src/pay.py", "resume --budget 1000", "memory review"):
        assert "src/pay.py:5-7" in project.tc(*command.split()).out


@pytest.mark.parametrize("committed", [False, True])
def test_lines_are_followed_to_another_file(project, cited, committed):
    project.write("src/pay.py", CODE)
    project.write("docs/pay.md", REFUND)
    assert stale(project) == [cited]
    project.write("lib/re fund.py", f"import sys\n{REFUND}")
    if committed:
        project.git("rm", "-qf", "src/pay.py")
        project.commit_all()
    assert places(project, cited) == [("lib/re fund.py", "2-4", "current")]
    assert listed(project, "--for", "lib/re fund.py:3") == [cited]
    path = project.json("memory", "confirm", cited)["path"]
    assert "src/pay.py" not in project.read(path)


def test_many_lines_are_followed_at_once(project):
    project.write("a.py", "".join(f"LIMIT_{number} = {number}\n" for number in range(60)))
    cites = [word for number in range(60) for word in ("--cite", f"a.py:{number + 1}")]
    memory = store(project, "Limits are per tenant", *cites)["id"]
    project.write("b.py", project.read("a.py"))
    project.write("a.py", "import b\n")
    assert places(project, memory) == [("b.py", str(n + 1), "current") for n in range(60)]


def test_a_copy_that_was_there_already_is_no_move(project, cited):
    project.write("twin.py", REFUND)
    later = store(project, "The balance is checked first", "--cite", "src/pay.py:3-5")["id"]
    project.write("src/pay.py", CODE)
    assert stale(project) == [later]
    project.write("twice.py", REFUND * 2)
    warned = project.tc("memory", "store", "Twice", "--cite", "twice.py:4-6").err
    assert "twice.py:1-3 has the same text" in warned


def test_get_shows_the_change_and_confirm_cites_what_the_lines_became(project, cited):
    grown = REFUND.replace("-order.total", "-order.paid") + "    log(order)\n"
    project.write("src/pay.py", f"{CODE}{grown}\nLAST = 1\n")
    shown = project.tc("memory", "get", cited).out
    assert "src/pay.py:41-44 changed" in shown and "charge_" not in shown
    assert "-    return -order.total\n  +    return -order.paid\n  +    log(order)\n" in shown
    project.tc("memory", "confirm", cited)
    project.write("src/pay.py", grown)
    assert places(project, cited) == [("src/pay.py", "1-4", "current")]


def test_the_old_text_is_found_in_history_when_the_cited_blob_was_never_committed(project, cited):
    project.write("src/pay.py", "# Draft\n" + FILE)
    memory = store(project, "The balance is checked first", "--cite", "src/pay.py:5")["id"]
    project.write("src/pay.py", FILE.replace("check_balance", "check_funds"))
    project.commit_all()
    (now,) = project.json("memory", "get", memory)["cites"]
    assert (now["lines"], now["diff"]) == (
        "4",
        "-    check_balance(order)\n+    check_funds(order)",
    )


def test_confirm_says_so_when_it_cannot_tell_where_the_lines_are(project, cited):
    project.write("src/pay.py", CODE)
    assert "now cites the whole file" in project.tc("memory", "confirm", cited).err
    assert places(project, cited) == [("src/pay.py", None, "current")]


def test_no_secret_reaches_a_memory_or_its_diff(project):
    key = made_up_aws_key()
    project.write(".gitignore", "local.cfg\n")
    project.write("local.cfg", "colour = ultramarine\n")
    project.write("keys.py", f'ID = "{key}"\n')
    project.commit_all()
    made = store(project, "Set per machine", "--cite", "keys.py:1", "--cite", "local.cfg")
    project.tc("memory", "update", made["id"], "--cite", "keys.py:1", "--cite", "local.cfg:1")
    project.git("hash-object", "-w", "local.cfg")
    project.write("keys.py", f'ID = "{key}" + "x"\n')
    project.write("local.cfg", "colour = vermilion\n")
    seen = project.read(made["path"]) + project.tc("memory", "get", made["id"]).out
    assert "keys.py:1, since" in seen
    assert not [word for word in (key, "ultramarine", "vermilion") if word in seen]


def test_a_repeat_adds_its_lines_and_a_whole_file_replaces_them(project, cited):
    project.write("src/pay.py", "\n" + FILE)
    store(project, "Refunds are negative", "--cite", "src/pay.py#L2")
    assert [lines for _, lines, _ in places(project, cited)] == ["4-6", "2"]
    store(project, "Refunds are negative", "--cite", "src/pay.py")
    assert places(project, cited) == [("src/pay.py", None, "current")]


def test_lines_written_by_hand_hold_while_the_file_exists_until_confirmed(project, cited):
    project.write(".copilot/memories/hand.md", "---\ncites: src/pay.py:3-5\n---\nFact")
    assert places(project, "hand") == [("src/pay.py", "3-5", "current")]
    project.tc("memory", "confirm", "hand")
    project.write("src/pay.py", CODE)
    assert set(stale(project)) == {cited, "hand"}


def test_lines_outside_a_sparse_checkout_are_read_from_git(project, cited):
    project.write("src/pay.py", "\n" + FILE)
    project.commit_all()
    project.git("sparse-checkout", "set", ".copilot")
    assert places(project, cited) == [("src/pay.py", "4-6", "current")]


def test_what_cannot_be_cited_is_refused_with_its_cause(project, cited):
    project.write("logo.png", b"\x89PNG\0\n")
    with (project.root / "dump.sql").open("wb") as file:
        file.truncate(2**26)
    for given, code, cause in [
        ("src/pay.py:0", 4, "counting from 1"),
        ("src/pay.py:9-4", 4, "names no lines"),
        ("src/pay.py:40-99", 4, "the file has 46 lines"),
        ("src/pay.py:2", 4, "nothing is written there"),
        ("src/nope.py:2", 2, "no such file"),
        ("src:2", 4, "not an ordinary"),
        ("logo.png:1", 4, "has no lines"),
        ("dump.sql", 4, "over 10 MB"),
        ("dump.sql:1", 4, "over 10 MB"),
    ]:
        assert cause in project.tc("memory", "store", "x", "--cite", given, code=code).err
    assert listed(project) == [cited]


def test_a_cited_file_that_outgrows_the_limit_is_stale_and_can_be_confirmed(project, cited):
    with (project.root / "src/pay.py").open("ab") as file:
        file.truncate(2**26)
    assert stale(project) == [cited]
    assert "over 10 MB" in project.tc("memory", "confirm", cited).err
    assert stale(project) == []


def test_lines_are_sought_by_a_word_that_few_files_have(project):
    for number in range(201):
        project.write(f"lib/{number}.py", "check_balance(order)\n")
    project.write("pay.py", REFUND)
    made = store(project, "Refunds are negative", "--cite", "pay.py:1-3")
    assert " refund\n" in project.read(made["path"])
