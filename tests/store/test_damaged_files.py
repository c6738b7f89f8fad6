"""A damaged file is named, kept from the agent, and refused at commit."""

import pytest

from tests.projects import Project

MEMORY = ".copilot/memories/deploy.md"
SKILL = ".copilot/skills/deploy/SKILL.md"
EXAMPLE = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"
CODE = "Deploy with:\n\n```sh\nmake deploy ENV={}\n```\n"
TASK = ".copilot/tasks/TASK-k7f3qa-shed.md"
KEYS = "id: TASK-k7f3qa\n\ntitle: Paint the shed\n\nstatus: completed\n"
RULE = "_" * 70


def conflicted(project, path, text, command="merge"):
    def commit(value):
        project.write(path, text.format(value))
        project.commit_all()

    commit("a")
    project.git("switch", "-qc", "topic")
    commit("b")
    project.git("switch", "-q", "-")
    commit("c")
    project.git(command, "topic", code=1)


def problems(project, code=4):
    return [(each["path"], each["line"]) for each in project.json("lint", code=code)["problems"]]


@pytest.mark.parametrize(
    ("text", "command", "style", "line"),
    [
        (CODE, "merge", "merge", 4),
        (CODE.replace("```", "~~~").replace("\n", "\r\n"), "rebase", "diff3", 4),
        (f"---\nquotes_conflict: true\n---\n{EXAMPLE}\nUse {{}}\n", "cherry-pick", "merge", 10),
    ],
)
def test_a_real_conflict_is_one_wherever_it_stands(project, text, command, style, line):
    project.git("config", "merge.conflictStyle", style)
    conflicted(project, MEMORY, text, command)
    assert problems(project) == [(MEMORY, line)]
    assert "<<<<<<<" not in project.tc("resume", "--budget", "600").out
    project.git("add", "-A")
    assert "conflict markers" in project.tc("hook", "pre-commit", code=4).err


def test_a_conflict_that_was_committed_is_known_in_a_fresh_clone(project):
    conflicted(project, MEMORY, CODE)
    project.commit_all()
    assert problems(project.clone("other")) == [(MEMORY, 4)]


def test_a_conflict_in_a_skill_is_named_and_not_served(project):
    conflicted(project, SKILL, "---\nname: deploy\ndescription: Deploys\n---\n" + CODE)
    assert problems(project) == [(SKILL, 8)]
    assert "conflict markers" in project.tc("skill", "get", "deploy", code=None).err
    project.git("add", "-A")
    project.tc("hook", "pre-commit", code=4)


def test_a_conflict_in_a_knowledge_document_is_not_served(project, home):
    project.tc("knowledge", "init")
    (root,) = [each.parent for each in project.root.parent.rglob("knowledge-manifest.json")]
    Project(root).write("deploy.md", f"Deploy\n\n{EXAMPLE}")
    assert "deploy.md:3: git conflict" in project.tc("knowledge", "get", "deploy", code=4).err


def test_an_example_of_a_conflict_is_read_and_committed(project):
    project.write(MEMORY, "Resolved:\n```\na\n```\n")
    project.commit_all()
    project.write(MEMORY, f"Resolved:\n```\na\n```\nBefore:\n```\n{EXAMPLE}```\n")
    assert EXAMPLE in project.json("memory", "get", "deploy")["content"]
    assert "quotes_conflict" in project.tc("lint").err
    project.tc("commit")


def test_an_example_that_a_command_stores_is_marked_as_one(project):
    project.write(MEMORY, "Look:\n```\na\n```\n")
    project.commit_all()
    project.tc("memory", "update", "deploy", "--content", f"Look:\n```\n{EXAMPLE}```")
    assert project.json("lint") == {"problems": [], "warnings": []}


DAMAGED = {
    "mdformat": f"{RULE}\n\n{KEYS}\n## created: 2026-01-01T00:00:00Z\n",
    "mdformat, dense keys": f"{RULE}\n\n## id: TASK-k7f3qa title: Paint status: completed\n",
    "stars for a fence": f"***\n\n{KEYS}-----------------\n",
    "escaped fences": f"\\---\n{KEYS}\\---\n",
    "typed above": f"oops\n---\n{KEYS}---\n",
    "in a code fence": f"```yaml\n---\n{KEYS}---\n```\n",
    "a second block stacked on": f"---\npermalink: shed\n---\n\n---\n{KEYS}---\n",
    "keys joined": "---\nid: TASK-k7f3qa title: Paint status: completed\n---\n",
    "frontmatter dropped": "Two coats of green.\n",
    "zeros after a crash": "\0" * 200,
    "an LFS pointer": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
    "only the first marker left": f"---\n{KEYS}---\n<<<<<<< HEAD\nGreen\n",
    "only the last markers left": f"---\n{KEYS}---\nGreen\n=======\nRed\n>>>>>>> topic\n",
    "a conflict, formatted": f"---\n{KEYS}---\n# <<<<<<< HEAD Green\n\nRed\n\n> > > > > > > b\n",
    "empty": "",
}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *((TASK, text) for text in DAMAGED.values()),
        (".copilot/tasks/shed.md", f"{RULE}\n\n## title: Paint status: completed\n"),
        (".copilot/tasks/shed.md", "# Shed\n---\nstatus: completed\n---\n"),
    ],
    ids=[*DAMAGED, "mdformat, no id", "a heading above, no id"],
)
def test_a_wrecked_record_is_no_new_task(project, path, text):
    project.write(path, text)
    assert project.json("task", "list") == []
    assert f"{path}:" in project.tc("commit", code=4).err


@pytest.mark.parametrize(
    "text",
    [
        "___\n\nA rule, then prose\n",
        "Set:\n\n```yaml\n---\nid: setup\ntype: web\n```\n",
        "A\n=======",
    ],
)
def test_a_plain_note_is_not_taken_for_a_wreck(project, text):
    project.write(".copilot/memories/MEM-server-setup.md", text)
    assert project.json("lint") == {"problems": [], "warnings": []}
