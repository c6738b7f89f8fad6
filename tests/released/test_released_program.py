"""A team upgrades one person at a time, so the released program must work on today's store."""

import re
from pathlib import Path

import pytest

from tests.format_1.test_frozen_store import files_in, without_new_keys
from tests.released.todays_store import write_store

FOLDERS = {
    *("initiatives", "checkpoints", "prds", "streams", "tasks", "work-products", "log"),
    *("memories", "inbox", "patterns", "skills", "sessions"),
}
LISTS = {
    "task list --all": "task get",
    "prd list": "prd get",
    "stream list": "stream get",
    "wp list --all": "wp get",
    "memory list --all": "memory get",
    "initiative list": None,
    "memory inbox": None,
    "log --limit 1000": None,
}


@pytest.fixture
def written(released, project):
    write_store(project)
    assert {path.split("/")[0] for path in files_in(project.root / ".copilot")} >= FOLDERS
    return project


def reading_commands(project):
    commands = [*LISTS, "progress", "db stats"]
    for listing, getter in LISTS.items():
        listed = project.json(*listing.split())
        assert listed, listing
        commands += [f"{getter} {each['id']}" for each in listed if getter]
    return commands


def assert_todays_answers(answers, project, commands):
    for command in commands:
        today = project.json(*command.split())
        assert answers[command] == without_new_keys(today, answers[command]), command


def test_it_reads_and_lints_the_store_and_gives_todays_answers(released, written):
    written.commit_all()
    # A clone has no cache, so each program has to parse the files itself.
    theirs, ours = written.clone("theirs"), written.clone("ours")
    commands = reading_commands(ours)
    others = ("lint", "resume", "protocol status", "skill get webhooks", "export")

    answers, warnings = released.answers(theirs, *commands, *others)

    assert warnings == ""
    assert answers["lint"] == {"problems": [], "warnings": []}
    assert_todays_answers(answers, ours, commands)
    assert "Lunch" in answers["resume"]["text"]
    assert answers["protocol status"]["state"] == ours.json("protocol", "status")["state"]
    assert "Never sleep in a retry test" in answers["skill get webhooks"]["body"]
    assert len(answers["export"]) == len(ours.json("export"))


def test_both_programs_can_share_a_clones_claims_cache_and_index(released, written):
    commands = reading_commands(written)
    assert written.json("search", "PostgreSQL")[0]["title"] == "Outbox"

    answers, _ = released.answers(written, *commands, "search PostgreSQL")

    assert any(task["claimed_by"] == "me" for task in answers["task list --all"])
    assert_todays_answers(answers, written, commands)
    assert answers["search PostgreSQL"][0]["title"] == "Outbox"
    assert written.json("search", "PostgreSQL")[0]["title"] == "Outbox"


def test_it_commits_the_store_and_its_edits_keep_every_key(released, written):
    before = files_in(written.root / ".copilot")
    released.answers(written, "commit")
    assert written.git("status", "--porcelain") == ""
    assert files_in(written.root / ".copilot") == before

    teammate = written.clone("teammate")
    edits = [f"task update {each['id']} --title Edited" for each in written.json("task", "list")]
    edits += [
        f"memory update {each['id']} --title Edited" for each in written.json("memory", "list")
    ]
    _, warnings = released.answers(teammate, *edits)
    assert warnings == ""
    removed = re.findall(r"^-(?!-- )(\w*)", teammate.git("diff", "--unified=0"), re.MULTILINE)
    assert removed == ["title"] * len(edits)
    assert teammate.json("lint") == {"problems": [], "warnings": []}


def test_its_pre_commit_hook_passes_the_store_and_stops_a_broken_record(
    released, written, monkeypatch
):
    installed = released.run(written, "-m", "copilot_git", "guard", "install")
    assert installed.returncode == 0, installed.stderr
    broken = written.write(".copilot/tasks/broken.md", "---\ntitle: Broken\nstatus: odd\n---\n")
    written.git("add", "-A")
    with monkeypatch.context() as patch:
        # Python then names the file of each module that the hook loads.
        patch.setenv("PYTHONVERBOSE", "1")
        said = written.git("commit", "-m", "Plan the retries", code=1)
    assert ".copilot/tasks/broken.md:3" in said
    loaded = re.findall(
        r"^# code object from '?(.*[\\/]copilot_git[\\/].*?)'?$", said, re.MULTILINE
    )
    assert loaded
    assert [each for each in loaded if not Path(each).is_relative_to(released.package)] == []

    broken.unlink()
    written.commit_all("Plan the retries")
    assert written.git("status", "--porcelain") == ""


def test_cited_lines_stay_sound_when_it_confirms_or_cites_anew(released, project):
    project.write("pay.py", "RETRIES = 3\nTIMEOUT = 10\n")
    project.write("other.py", "RETRIES = 4\n")
    kept, changed, moved = (
        project.json("memory", "store", text, "--cite", f"pay.py:{line}")["id"]
        for text, line in (("Ten seconds", 2), ("Three tries", 1), ("Retries are few", 1))
    )

    def states():
        cited = (project.json("memory", "get", each)["cites"] for each in (kept, changed, moved))
        return [(each["path"], each.get("lines"), each["state"]) for (each,) in cited]

    project.write("pay.py", "\nRETRIES = 5\nTIMEOUT = 10\n")
    confirming = (f"memory confirm {each}" for each in (kept, changed))
    released.answers(project, *confirming, f"memory update {moved} --cite other.py")
    assert states() == [
        ("pay.py", "3", "current"),
        ("pay.py", None, "current"),
        ("other.py", None, "current"),
    ]
    project.write("pay.py", "RETRIES = 7\nTIMEOUT = 10\n")
    assert [state for _, _, state in states()] == ["current", "changed", "current"]
