"""What a person or another tool wrote is read as it was meant, or `lint` names it."""

import pytest

NOTE = ".copilot/memories/note.md"
TASK = ".copilot/tasks/chore.md"


def warnings(project):
    return [(each["line"], each["message"]) for each in project.json("lint")["warnings"]]


@pytest.mark.parametrize(
    "written",
    [
        "#hooks #money",
        "#hooks, #money  # two of them",
        "hooks #money",
        "[#hooks, #money]",
        "\n  - #hooks\n  - #money",
        "\n  - hooks\n  - #money",
    ],
)
def test_hashtags_are_tags_and_can_be_changed(project, written):
    project.write(NOTE, f"---\ntags: {written}\ntype: lesson\n---\nRetry\n")
    assert project.json("memory", "get", "note")["tags"] == ["hooks", "money"]
    assert warnings(project) == []
    changed = project.json("memory", "update", "note", "--tag", "money", "--tag", "tax")
    assert (changed["tags"], changed["type"]) == (["money", "tax"], "lesson")


def test_a_hash_before_a_word_is_part_of_a_title(project):
    project.write(TASK, "---\ntitle: Post in #general channel\n---\n")
    assert project.json("task", "get", "chore")["title"] == "Post in #general channel"
    assert project.json("task", "update", "chore", "--title", "Post")["title"] == "Post"
    assert project.read(TASK) == "---\ntitle: Post\n---\n"


def test_blocked_by_makes_a_task_wait(project):
    first = project.task()
    project.write(TASK, f"---\ntitle: Waits\nblocked_by: [{first}]\n---\n")
    assert [each["id"] for each in project.json("task", "list", "--ready")] == [first]


@pytest.mark.parametrize(
    "text",
    [
        "---\n\nNever deploy on Friday: it breaks.\n\n---\n\nOther",
        "---\nNever deploy on Friday\n---\nOther",
        "---\n\n# Rules\n\nSee https://example.com/rules\n\n---",
    ],
)
def test_prose_between_two_rules_is_text_and_survives_an_edit(project, text):
    project.write(NOTE, text + "\n")
    assert project.json("memory", "get", "note")["content"] == text
    assert project.json("memory", "update", "note", "--tag", "ops")["content"] == text


@pytest.mark.parametrize(
    ("path", "keys", "line", "said"),
    [
        (TASK, "title: Use # for comments", 2, "is a comment"),
        (TASK, "title: A\ndepends_on: #12", 3, "is a comment"),
        (NOTE, "cites:\n  - a.py\n  - notes #2.md", 4, "is a comment"),
        (TASK, "title: A\nstate: done", 3, "is it 'status'?"),
        (TASK, "title: A\ndone: true", 3, "is it 'status'?"),
        (TASK, "title: A\nrequires: other", 3, "is it 'depends_on'?"),
        (TASK, "depends_on:\ndepend_on: other", 3, "is it 'depends_on'?"),
        (TASK, "depends_on:\nblocked_by: other", 3, "not read beside 'depends_on'"),
        (TASK, "agent:\nassignee: bo", 3, "not read beside 'agent'"),
        (TASK, "title: A\ndescription: Two coats", 3, "below the frontmatter"),
        (TASK, "title: Paint status: done", 2, "part of the title"),
        (TASK, "title: A\n---\n**Status:** done", 4, "a status in the text"),
        (NOTE, "\nWarning: never deploy on Friday\n", 3, "read as frontmatter"),
        (TASK, "id: a\ncreated: 2026-01-01\nSteps:\n- sand\n- paint", 4, "read as frontmatter"),
        (TASK, "title: A\n\n## status: done", 4, "read as frontmatter"),
        (TASK, "title: A\nagent: “me”", 3, "curly quotes"),
        (NOTE, "tags:\n  -a\n  -b", 2, "read as one"),
        (NOTE, "tags:\n- a\n - b", 2, "read as one"),
        (NOTE, "# Deploys", 2, "read as frontmatter"),
        (NOTE, "type: lesson\n---\n\n---\ntags: [a]", 5, "read as text"),
        (NOTE, "type: lesson\n---\nOne\r\nTwo\u200b\U000e0041", 5, "2 invisible characters"),
    ],
)
def test_what_is_not_read_is_named(project, path, keys, line, said):
    project.write(path, f"---\n{keys}\n---\n")
    assert [(at, said in message) for at, message in warnings(project)] == [(line, True)]


def test_comments_and_unknown_keys_are_not_named(project):
    keys = "# Ask Bo\ntitle: A  # for now\nstatus: done #finally\nagent: # nobody\nestimate: 3"
    project.write(TASK, f"---\n{keys}\n---\nIt works 👩\u200d💻\r\n")
    assert warnings(project) == []


def test_invisible_text_in_a_skill_is_named(project):
    project.write(".copilot/skills/paint/SKILL.md", "Stir.\n\U000e0041\n")
    assert "SKILL.md:2: 1 invisible character" in project.tc("lint").err


@pytest.mark.parametrize(
    "path", ["tasks/chore.md.txt", "tasks/chore", "memory/note.md", "task/chore.md", "note.md"]
)
def test_a_file_that_no_command_reads_is_named(project, path):
    project.write(f".copilot/{path}", "Text\n")
    project.write(".copilot/memories/pictures/shed.png", "")
    (warning,) = project.json("lint")["warnings"]
    assert f".copilot/{path}".startswith(warning["path"])


@pytest.mark.parametrize(
    ("keys", "type"),
    [
        ("title: Tea\ntype: note\npermalink: kitchen/tea", "note"),
        ('type:\n  - "[[Parks]]"\n  - "[[Shrines]]"', "[[Parks]], [[Shrines]]"),
        ("type: []\ncreated: {{date}}", "context"),
        ("confidence: high\nsource: a book\nmetadata: none", "context"),
    ],
)
def test_a_foreign_note_is_read_and_committed_and_only_lint_warns(project, keys, type):
    project.write(NOTE, f"---\n{keys}\n---\nSteep it.\n")
    listed = project.tc("memory", "list", "--json")
    assert ([each["type"] for each in listed.json], listed.err) == ([type], "")
    assert "Steep it." in project.tc("resume", "--budget", "600").out
    assert warnings(project)
    assert project.json("commit")["paths"] == [NOTE]


def test_an_empty_note_is_skipped_with_a_warning(project):
    project.write(NOTE, "")
    assert project.json("memory", "list") == []
    assert "empty" in project.tc("commit").err


def test_two_folders_can_each_hold_a_note_of_one_name(project):
    project.write(".copilot/memories/api/setup.md", "API on 8080\n")
    assert project.json("memory", "get", "api/setup")["id"] == "setup"
    project.write(".copilot/memories/web/setup.md", "Web on 3000\n")
    assert [each["id"] for each in project.json("memory", "list")] == ["web/setup", "api/setup"]
    assert "api/setup, web/setup" in project.tc("memory", "get", "setup", code=None).err
    assert project.json("memory", "update", "api/setup", "--tag", "port")["id"] == "api/setup"
    project.tc("commit")
    assert {each["path"] for each in project.json("history", "web/setup")} == {
        ".copilot/memories/web/setup.md"
    }
    (project.root / ".copilot/memories/web/setup.md").unlink()
    project.tc("restore", "web/setup", "--from", "HEAD")
    newer = ("--type", "context", "--content", "Moved to 4000", "--supersedes", "web/setup")
    project.tc("memory", "store", *newer)
    brief = project.tc("resume", "--budget", "600").out
    assert ("8080" in brief, "3000" in brief) == (True, False)
    assert project.json("lint") == {"problems": [], "warnings": []}


def test_notes_of_one_name_survive_an_export(project, tmp_path):
    other = project.clone("other")
    for folder in ("api", "web"):
        project.write(f".copilot/memories/{folder}/setup.md", f"The {folder} part\n")
    other.write("all.jsonl", project.tc("export").out)
    for _ in range(2):
        other.tc("import", "all.jsonl")
        assert other.json("memory", "list") == project.json("memory", "list")
