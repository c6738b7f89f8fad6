import json
import os
import re
import tracemalloc
from pathlib import Path

import pytest

from copilot_git.hooks.session_end import reflect_automatically
from copilot_git.hosts.turns import Typed
from copilot_git.reflect.transcript import read_turns
from copilot_git.store.store import Store
from tests.projects import SHARED_DATA, made_up_aws_key, needs_shared_data
from tests.reflect.conversations import (
    add_skill,
    launch,
    patterns,
    reflect,
    reply,
    skill,
    transcript,
    typed,
)

RULE = "Never use eval"
MIXED = (
    RULE,
    "I prefer early returns",
    reply("I wrapped both writes in a transaction."),
    "Perfect",
)


def seen(report, *keys):
    return [tuple(each[key] for key in keys) for each in report["proposals"]]


@needs_shared_data
def test_the_recorded_session_yields_its_one_correction(project):
    add_skill(project, "testing")
    report = reflect(project, SHARED_DATA / "claude-code/transcript.jsonl")
    assert seen(report, "text", "target") == [("Use tabs instead of spaces.", "skill:testing")]
    assert reflect(project, SHARED_DATA / "claude-code/transcript-subagent.jsonl")["messages"] == 0


def test_only_what_a_person_typed_counts(project):
    def queued(prompt, **keys):
        attachment = {"type": "queued_command", "prompt": prompt, **keys}
        return {"type": "attachment", "attachment": attachment}

    file = transcript(
        project,
        *(typed(RULE, **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        typed(RULE, origin={"kind": "task-notification"}),
        typed([{"type": "tool_result", "content": RULE}, {"type": "text", "text": RULE}]),
        f"<local-command-stdout>\n{RULE}</local-command-stdout>",
        f"<command-name>/compact</command-name><command-args>{RULE}</command-args>",
        {"type": "queue-operation", "content": RULE},
        {"type": "user", "message": 7},
        reply(RULE),
        queued(RULE, commandMode="task-notification"),
        queued("Always sign tags"),
        "<command-name>/fix</command-name><command-args>Never skip hooks</command-args>",
    )
    assert seen(reflect(project, file), "text") == [("Always sign tags",), ("Never skip hooks",)]


def test_a_large_transcript_is_streamed_up_to_a_cut_off_line(tmp_path):
    file, warnings = tmp_path / "large.jsonl", []
    output = json.dumps(typed([{"type": "tool_result", "content": "x" * 100_000}])) + "\n"
    with file.open("w") as opened:
        opened.writelines([output] * 500 + ["y" * 1_000_000] * 50)
        opened.write(f"\n{json.dumps(typed(RULE))}\n{output[:50]}")
    tracemalloc.start()
    turns = list(read_turns(file, warnings.append))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (turns, len(warnings)) == ([Typed(RULE, None)], 1)
    assert peak < 25_000_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_is_read_however_it_was_saved(project, encoding):
    file = transcript(project, RULE, "Always sign tags")
    file.write_text(file.read_text(), encoding, newline="\r\n")
    assert len(reflect(project, file)["proposals"]) == 2


def test_what_is_not_a_transcript_is_refused(project):
    project.tc("reflect", "session", "missing.jsonl", code=2)
    project.tc("reflect", "session", project.write("notes.md", RULE), code=4)


def test_the_projects_newest_conversation_is_the_default(project):
    project.tc("reflect", "session", code=2)
    folder = Path.home() / ".claude/projects" / re.sub(r"[\W_]", "-", str(project.root))
    folder.mkdir(parents=True)
    old, new = (transcript(project, each) for each in ("Always sign tags", RULE))
    os.utime(old.rename(folder / old.name), (1, 1))
    new.rename(folder / new.name)
    assert seen(project.json("reflect", "session"), "text") == [(RULE,)]
    assert seen(reflect(project, old.stem), "text") == [("Always sign tags",)]


def test_signals_go_to_the_skill_or_agent_in_use(project):
    add_skill(project)
    file = transcript(
        project,
        *(RULE, launch("Agent", subagent_type="qa"), "Never mock time"),
        *(launch("Skill", skill="review"), "Always read the tests"),
        *(["Carry on"] * 5),
        "Always sign tags",
    )
    targets = [("project",), ("agent:qa",), ("skill:review",), ("project",)]
    assert seen(reflect(project, file), "target") == targets


def test_nothing_is_applied_unasked(project):
    report = reflect(project, transcript(project, *MIXED, reply("Done."), "Great, thanks"))
    assert seen(report, "confidence", "status") == [(c, "pending") for c in (0.9, 0.55, 0.75)]
    assert "transaction" in report["proposals"][2]["diff"]
    assert project.git("status", "-s") == ""


def test_a_preference_seen_in_two_conversations_is_medium(project):
    for level in ("low", "medium"):
        file = transcript(project, "I prefer early returns", "I prefer early returns!")
        assert seen(reflect(project, file), "level") == [(level,)]


def test_accepting_commits_just_the_pattern_and_twice_changes_nothing(project):
    add_skill(project)
    project.task()
    project.write("staged.txt", "mine")
    project.git("add", "staged.txt")
    status, file = project.git("status", "-s"), transcript(project, RULE)
    (proposal,) = reflect(project, file, "--skill", "review", "--accept", "1")["proposals"]
    assert "-version: 2.1.0\n+version: 2.1.1" in proposal["diff"]
    assert project.git("show", "--name-only", "--format=").startswith(".copilot/patterns/")
    assert project.git("status", "-s") == status
    assert project.json("search", "eval")[0]["id"] == proposal["recordId"]
    for each in (project, clone := project.clone("mate")):
        again = reflect(each, file, "--skill", "review", "--accept", "1")
        assert (again["proposals"], again.get("commit")) == ([], None)
    assert f"- {RULE} [ground:user-correction:" in skill(clone)["body"]


def test_proposals_are_accepted_rejected_and_edited_by_number(project):
    file = transcript(project, *MIXED)
    reflect(project, file, "--reject", "2")
    project.tc("reflect", "session", file, "--accept", "1,9", code=2)
    project.tc("reflect", "session", file, "--accept", "1", "--reject", "1", code=4)
    assert patterns(project) == []
    reflect(project, file, "--edit", "1", "Parse input with ast.literal_eval")
    assert seen(reflect(project, file), "number") == [(3,)]
    later = reflect(project, transcript(project, "I prefer early returns", RULE))
    assert seen(later, "action") == [("evidence",)]
    assert "ast.literal_eval" in later["proposals"][0]["diff"]


def test_the_prompt_hook_and_the_transcript_find_one_correction(project):
    add_skill(project)
    file = transcript(project, launch("Skill", skill="review"), RULE)
    project.tc("correction", "detect", RULE, "--store", "--session", file.stem)
    reflect(project, file)
    (kept,) = project.json("correction", "list")["corrections"]
    assert kept["targetId"] == "review"


def test_secrets_are_masked_in_proposals(project):
    secret = made_up_aws_key()
    file = transcript(
        project,
        f"Never use {secret}",
        reply(f"I set the key {secret}."),
        "Perfect",
    )
    assert secret not in json.dumps(
        reflect(project, file, "--accept", "all", "--on-conflict", "keep-both")
    )
    assert len(patterns(project)) == 2
    assert secret not in project.git("log", "-p")


def test_reflect_on_applies_what_is_lasting_and_not_high(project):
    file = transcript(project, *MIXED)
    with Store.open(project.root) as store:
        assert reflect_automatically(store, file) is None
    project.tc("reflect", "on")
    reflect(project, file, "--dry-run")
    assert (patterns(project), project.json("correction", "stats")["total"]) == ([], 0)
    with Store.open(project.root) as store:
        statuses = [each.status for each in reflect_automatically(store, file).proposals]
    assert statuses == ["pending", "applied", "pending"]
    assert "+- I prefer early returns" in project.tc("reflect", "status").out
    assert not project.clone("mate").json("reflect", "status")["enabled"]
    project.tc("reflect", "undo")
    reflect(project, file)
    assert patterns(project) == []
    assert not project.json("reflect", "off")["enabled"]


def test_a_repository_cannot_turn_reflection_on(project):
    settings = project.read(".copilot/config.yml") + "reflect:\n  enabled: true\n"
    project.write(".copilot/config.yml", settings)
    reflect(project, transcript(project, *MIXED))
    assert patterns(project) == []


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_about_each_proposal(project):
    ours, theirs = os.openpty()
    file = transcript(project, *MIXED)
    process = project.start("reflect", "session", file, stdin=theirs, stdout=theirs)
    os.write(ours, b"e\nNever call eval\ny\nn\n\n")
    process.communicate(timeout=60)
    assert process.returncode == 0
    assert b"+- Never call eval" in os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    counts = project.json("correction", "stats")
    assert (counts["applied"], counts["rejected"], counts["pending"]) == (1, 1, 1)
