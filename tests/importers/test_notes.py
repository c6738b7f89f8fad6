import re
from pathlib import Path

import pytest

from copilot_git.importers.readers.note_formats import format_of
from copilot_git.importers.readers.note_text import Note, parts_of, read_note
from tests.importers.sources import assert_commits, counts, store_files

FILLER = "Plain words fill this section. " * 40


def memories(project, *options):
    listed = project.json("memory", "list", "--limit", 100, *options)
    return {each["title"]: each for each in listed}


def skipped(report):
    return {Path(each["place"]).name for each in report["skipped"]}


def test_each_tools_folder_is_found_and_every_file_is_accounted_for(project):
    files = {
        ".cursor/rules/api.mdc": "---\nglobs: *.py\nalwaysApply: false\n---\n# Cursor\nA",
        ".github/instructions/ui.instructions.md": "---\napplyTo: web/**\n---\n# Copilot\nB",
        ".claude/rules/deep/sql.md": "---\npaths:\n  - db/**\n---\n# Claude\nC",
        "memory-bank/techContext.md": "# Cline\nD",
        ".serena/memories/team/code_style.md": "E",
        "docs/adr/0001-queue.md": "# Queue\nDate: 2024-03-05\n\n## Status\nAccepted",
    }
    others = ("docs/adr/template.md", "docs/adr/0001.png", ".cursor/rules/empty.mdc")
    for path, text in (files | dict.fromkeys(others, "")).items():
        project.write(path, text)
    report = project.json("import")
    assert (counts(report), skipped(report)) == ((6, 0, 3), {Path(e).name for e in others})
    found = memories(project)
    assert {title: each["type"] for title, each in found.items()} == {
        **dict.fromkeys(("Cursor", "Copilot", "Claude"), "lesson"),
        **dict.fromkeys(("Cline", "code style"), "context"),
        "Queue": "decision",
    }
    assert {each["cites"][0]["path"] for each in found.values()} == set(files)
    assert found["Queue"]["createdAt"].startswith("2024-03-05")
    assert_commits(project)
    assert counts(project.json("import", "docs")) == (0, 1, 2)
    assert counts(project.json("import", ".claude/rules/deep/sql.md")) == (0, 1, 0)


@pytest.mark.parametrize(
    ("header", "globs"),
    [
        ("globs: *.ts, src/**/*.{js,jsx}", ["*.ts", "src/**/*.{js,jsx}"]),
        ('globs: "a/*.py,b/*.py"', ["a/*.py", "b/*.py"]),
        ("globs: ['*.md', \"docs/**\"] # prose", ["*.md", "docs/**"]),
        ("globs: [*.c, *.h]", ["*.c", "*.h"]),
        ("globs: [\n  'a/**',\n  'b/**'\n]", ["a/**", "b/**"]),
        ("globs: {app,lib}/**", ["{app,lib}/**"]),
        ("globs: ", []),
        ("globs: []", []),
        ("applyTo: '**.cs, **'", ["**/*.cs", "**"]),
        (
            "paths:\r\n  - **/*.go\r\n  # old\r\n  - '!vendor/**'\r\n- x/*.[ch]",
            ["**/*.go", "x/*.[ch]"],
        ),
    ],
)
def test_globs_are_read_as_the_tools_accept_them(tmp_path, header, globs):
    file = tmp_path / "rule.mdc"
    file.write_bytes(f"---\ndescription: When: always\n{header}\nalwaysApply: no\n---\nA".encode())
    note = read_note(file, format_of(file.name))
    assert (note.globs, note.title, note.columns) == (globs, "When: always", {"alwaysApply": "no"})
    assert bool(note.doubts) == ("!" in header)


def test_an_imported_rule_is_recalled_for_the_files_that_its_glob_matches(project):
    project.write(".cursor/rules/sql.mdc", "---\nglobs: db/**/*.{sql,ddl}\n---\nName each index")
    project.write("web/.cursor/rules/ui.mdc", "---\nglobs: *.tsx\n---\nExport by name")
    project.tc("import")
    project.tc("import", "web/.cursor/rules")
    for path, rules in {
        "db/new/1.sql": ["Name each index"],
        "web/src/App.tsx": ["Export by name"],
        "docs/App.tsx": [],
    }.items():
        project.write(path, "")
        said = project.tc("recall", "--file", path).out
        assert re.findall("Name each index|Export by name", said) == rules


def test_a_memory_goes_stale_with_its_source_and_is_never_added_twice(project):
    project.write("notes/ports.md", "Staging uses 8081\r\n")
    project.write("notes/keys.md", "Keys rotate monthly")
    project.tc("import", "notes")
    project.commit_all()
    project.git("mv", "notes/keys.md", "notes/rotation.md")
    project.write("notes/ports.md", "Staging uses 9091")
    report = project.json("import", "../notes", cwd="notes")
    assert (counts(report), len(report["warnings"])) == ((0, 2, 0), 1)
    found = memories(project)
    assert (found["ports"]["stale"], found["keys"]["stale"]) == (True, False)
    project.tc("memory", "delete", found["ports"]["id"])
    assert counts(project.json("import", "notes")) == (0, 1, 1)
    project.tc("import", "notes", "--with-deleted")
    assert memories(project)["ports"]["content"] == "Staging uses 9091"


def test_a_long_note_is_split_at_its_headings_and_loses_no_line():
    body = (
        f"# Guide\nWhy.\n## Build\n{FILLER}\n```sh\n## no heading\n```\n## Deploy\n### Staging\n"
        f"{FILLER}\n### Live\n{FILLER}\n### Live\n{FILLER}\n## Never on Fridays"
    )
    parts = parts_of(Note("Guide", body, {}, [], []), 2500)
    live = "Guide: Deploy: Live"
    assert [e.title for e in parts] == [
        "Guide",
        "Guide: Build",
        "Guide: Deploy: Staging",
        live,
        live,
    ]
    assert len({each.name for each in parts}) == len(parts)
    assert " ".join(each.text for each in parts).split() == body.split()
    assert [each.text for each in parts_of(Note("Guide", body, {}, [], []), 10_000)] == [body]


def test_a_note_that_grows_long_repeats_nothing(project):
    text = f"# Guide\n## One\n{FILLER}\n"
    project.tc("import", project.write("guide.md", text))
    project.tc("import", project.write("guide.md", f"{text}## Two\n{FILLER * 2}"))
    assert set(memories(project)) == {"Guide", "Guide: Two"}


def test_a_section_that_is_added_later_comes_in_alone(project):
    text = f"# Guide\n## One\n{FILLER}\n## Two\n{FILLER}\n## Three\n{FILLER}\n"
    project.tc("import", project.write("guide.md", text))
    report = project.json("import", project.write("guide.md", f"{text}## Four\nNew"))
    assert (counts(report), report["warnings"]) == ((1, 3, 0), [])
    report = project.json(
        "import", project.write("guide.md", text.replace("\n", "\n## Zero\nA\n", 1))
    )
    assert counts(report) == (1, 3, 0)
    assert len(memories(project)) == 5


DECISIONS = {
    "0001-a": "# A\n## Status\n\nSuperceded by [2. B](0002-b.md)\n## Context\nText",
    "0002-b": "---\nstatus: superseded by ADR-0003\n---\n# B\nText",
    "0003-c": "# C\n* Status: accepted\n* Superseded by: -\n",
    "0004-d": "# D\n**Status:** Accepted",
    "0005-e": "# E\nStatus\n------\nAccepted\n\nSupersedes 4\n",
    "0006-f": "# F\n## Status\nPartly superseded by [E](0005-e.md)",
    "0007-g": "# G\n| Status | Deprecated |",
    "0008-h": "---\nstatus: Superseded\n---\n# H\nText",
    "0009-i": "---\nstatus: rejected\n---\n# I\nText",
    "0010-j": "# J\nStatus: proposed\n\nSupersedes ADR-0003",
    "0012-l": "# L\n## Status\nAccepted\n\nReplaced the cron job.\n## Options\n"
    "- Superseded by Python 3\n- Superseded by [Vite](https://example.com)",
    "0011-k": "# K\nStatus: accepted\n```\nStatus: superseded by 3\n```",
}


def test_a_superseded_decision_stays_superseded(project):
    for name, text in DECISIONS.items():
        project.write(f"doc/adr/{name}.md", text)
    report = project.json("import")
    assert skipped(report) == set()
    ended = ["No longer in force: G", "No longer in force: H"]
    assert set(memories(project)) == {*"CEFKL", "Rejected: I", "Proposed: J", *ended}
    every = memories(project, "--all")
    successors = [every[new]["id"] for new in (*"BCE", *ended)]
    assert [every[old]["supersededBy"] for old in "ABDGH"] == successors
    assert counts(project.json("import"))[0] == 0
    assert_commits(project)


def test_a_decision_that_is_superseded_after_its_import_leaves_recall(project):
    project.write("adr/1-old.md", "# Old\nStatus: accepted")
    project.write("adr/2-other.md", "# Other\nStatus: accepted")
    project.tc("import")
    project.write("adr/1-old.md", "# Old\nStatus: superseded by 3")
    project.tc("import", project.write("adr/3-new.md", "# New\nStatus: accepted"))
    assert set(memories(project)) == {"Other", "New"}
    project.write("adr/2-other.md", "# Other\nStatus: superseded by 3")
    project.write("adr/0-first.md", "# First\nStatus: superseded by 3")
    done = project.tc("import")
    assert "0-first.md: skipped: it is superseded" in done.err
    project.tc(*re.search(r"`tc (memory update .*?)`", done.err)[1].split())
    assert set(memories(project)) == {"New"}
    project.write("adr/3-new.md", "# New\nStatus: deprecated")
    project.tc("import", "adr/3-new.md")
    assert set(memories(project)) == {"No longer in force: New"}


def test_claude_codes_own_memory_arrives_as_private(project, home):
    folder = home / ".claude/projects" / re.sub(r"\W|_", "-", str(project.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("# Index\n- [Tone](tone.md): how to answer\n")
    (folder / "tone.md").write_text("---\nname: Tone\nmetadata:\n  type: feedback\n---\nBe brief")
    before = store_files(project)
    assert project.json("import", "--dry-run")["private"] == 1
    assert memories(project) == {}
    report = project.json("import")
    assert (counts(report), skipped(report)) == ((1, 0, 1), {"MEMORY.md"})
    assert store_files(project) == before
    tone = memories(project)["Tone"]
    assert (tone["type"], tone["scope"]) == ("lesson", "private")
    assert counts(project.json("import", folder)) == (0, 1, 1)


def test_notes_from_elsewhere_name_no_path_of_this_machine(project, tmp_path):
    vault = tmp_path / "vault"
    for name, text in {
        "a.md": "---\ntitle: Owner\ntype: person\ntags: [team]\nid: 7\n---\nBilling has one",
        "decisions/b.md": "# Queue\nUse one",
        "broken.md": "---\ntitle: A\ntitle: B\n---\n",
        "merged.md": "A\n" + "\n".join(mark * 7 for mark in "<=>"),
        ".trash/old.md": "Gone",
    }.items():
        (vault / name).parent.mkdir(parents=True, exist_ok=True)
        (vault / name).write_text(text)
    report = project.json("import", vault, code=4)
    assert (report["imported"], skipped(report)) == (2, {"broken.md:3", "merged.md:2", ".trash"})
    owner = memories(project)["Owner"]
    assert (owner["type"], owner["tags"], owner["cites"]) == ("person", ["team"], [])
    assert str(tmp_path) not in str(store_files(project))
    assert_commits(project)


def test_a_projects_own_files_lead_no_read_out_of_it(project, tmp_path):
    (tmp_path / "outside/tasks").mkdir(parents=True)
    (tmp_path / "outside/tasks/task-1 - Mine.md").write_text("Personal")
    project.write(".adr-dir", "../outside")
    project.write("backlog.config.yml", "backlog_directory: ../outside\n")
    (project.root / "memory-bank").symlink_to(tmp_path / "outside")
    project.tc("import", code=2)


def test_a_rule_that_is_linked_into_two_tools_folders_comes_in_once(project):
    rule = project.write("rules/sql.md", "---\nglobs: *.sql\n---\nName each index")
    for link in (".cursor/rules/sql.mdc", ".claude/rules/sql.md"):
        (project.root / link).parent.mkdir(parents=True)
        (project.root / link).symlink_to(rule)
    assert counts(project.json("import")) == (1, 1, 0)
    assert memories(project)["sql"]["cites"][0]["path"] == "rules/sql.md"


def test_a_folder_is_read_whole_and_a_project_names_the_notes_that_it_leaves(project):
    for path in ("memory-bank/.clinerules", "memory-bank/progress.md", "docs/guides/a.md"):
        project.write(path, f"About {path}")
    assert counts(project.json("import", "memory-bank")) == (2, 0, 0)
    report = project.json("import", ".")
    assert (counts(report), [e["place"] for e in report["warnings"]]) == ((0, 2, 0), ["docs"])


def test_a_boards_tasks_are_not_taken_for_notes(project):
    project.write("docs/plan/tasks/task-1 - Soup.md", "Boil")
    project.write("docs/guide.md", "Stir")
    assert "docs/plan`" in project.tc("import", "docs/plan/tasks", code=4).err
    report = project.json("import", "docs")
    assert (counts(report), skipped(report)) == ((1, 0, 1), {"task-1 - Soup.md"})


def test_init_says_what_it_found_and_what_else_to_change(repo):
    repo.write(".cursor/rules/a.mdc", "Use tabs")
    repo.write("docs/adr/README.txt", "No decisions yet")
    repo.write(".taskmaster/tasks/tasks.json", '{"tasks": [{"id": 1, "title": "A"}]}')
    repo.write("AGENTS.md", "We sell glass beads, and have a backlog.\nRun `task-master next`.\n")
    init = ("init", "--no-model", "--no-hooks")
    done = repo.tc(*init)
    assert re.findall(r"still name (.*?);", done.err) == ["Task Master (AGENTS.md:2)"]
    assert "claims.remote" not in done.out
    commands = re.findall(r"Found .*: tc (.*)", done.out)
    assert [repo.json(*each.split())["by_kind"] for each in commands] == [
        {"task": 1},
        {"memory": 1},
    ]
    assert [each["format"] for each in repo.json(*init)["found"]] == ["Task Master", "Cursor rules"]
    repo.git("remote", "add", "team", "../team.git")
    assert "claims.remote to team" in repo.tc(*init).out
    for remote in ("team", "../no/name"):
        repo.write(".copilot/config.yml", f"format: 1\nclaims:\n  remote: {remote}\n")
        assert "claims.remote" not in repo.tc(*init).out
