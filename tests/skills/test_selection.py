import json
import shutil
import sys

import pytest

from copilot_git.store.places import user_settings_file
from tests.skills.files import add_skill, listed, own_skill
from tests.skills.servers import serving

TASK = ("sync the ledger with the quokka daemon", "--touched-files", "a.txt,App/Sync.swift")


@pytest.fixture
def indexed(project):
    own_skill(project, "by-path", header="trigger-paths: ['**/*.swift']\n")
    own_skill(project, "by-words", header="trigger-keywords: [quokka, daemon, ledger]\n")
    own_skill(project, "by-stack", header="platform: ios\n")
    own_skill(project, "by-text", "How to sync a ledger.", header="platform: android\n")
    project.tc("skill", "index")
    return project


def match(project, *options):
    return project.json("skill", "match", *options)


def test_each_signal_earns_its_points(indexed):
    chosen = match(indexed, *TASK, "--stack", "swift", "--dynamic")
    points = {skill["name"]: skill["points"] for skill in chosen["skills"]}
    assert (chosen["mode"], list(points)[:2]) == ("dynamic", ["by-words", "by-path"])
    assert points["by-path"] == {"paths": 30, "keywords": 0, "description": 0, "stack": 0}
    assert points["by-stack"] == {"paths": 0, "keywords": 0, "description": 0, "stack": 10}
    assert points["by-words"]["keywords"] == 30
    assert 0 < sum(points["by-text"].values()) == points["by-text"]["description"] <= 15
    assert all(skill["reason"] for skill in chosen["skills"])
    assert len(match(indexed, *TASK, "--dynamic", "--limit", 1)["skills"]) == 1
    assert match(indexed, "good morning", "--dynamic")["skills"] == []


def test_every_skill_is_loaded_until_someone_opts_in(indexed):
    eager = match(indexed, *TASK)
    assert eager["mode"] == "eager" and "dynamic loading is off" in eager["reason"]
    assert {skill["name"] for skill in eager["skills"]} == set(listed(indexed))
    indexed.write(".copilot/config.yml", "skills:\n  dynamic_loading: true\n")
    assert match(indexed, *TASK)["mode"] == "dynamic"
    user_settings_file().parent.mkdir(parents=True, exist_ok=True)
    user_settings_file().write_text("skills:\n  dynamic_loading: no\n")
    assert match(indexed, *TASK)["mode"] == "eager"


@pytest.mark.parametrize("content", [None, "{", "[]", '{"skills": [1]}', '{"skills": [{}]}'])
def test_every_skill_is_loaded_when_the_index_is_absent_or_damaged(indexed, content):
    file = indexed.root / ".copilot/skills/.skills-index.json"
    file.write_text(content) if content else file.unlink()
    chosen = match(indexed, *TASK, "--dynamic")
    assert chosen["mode"] == "eager" and "tc skill index" in chosen["reason"]
    assert len(chosen["skills"]) == len(listed(indexed))


def test_an_old_index_hides_no_edit(indexed):
    shutil.rmtree(indexed.root / ".copilot/skills/by-path")
    own_skill(indexed, "newer", header="trigger-paths: ['*.swift']\n")
    names = [skill["name"] for skill in match(indexed, *TASK, "--dynamic")["skills"]]
    assert "newer" in names and "by-path" not in names


def test_an_index_only_install_inlines_bodies_from_the_source_or_a_copy(
    project, tmp_path, monkeypatch
):
    source = tmp_path / "source/pipeline/skills"
    file = add_skill(source / "ios", "swift", body="First.", header="paths: '*.swift'\n")
    outcome = project.tc("skill", "index", "--from", source, "--to", ".claude/skills")
    [index] = (project.root / ".claude/skills").iterdir()
    assert "PIPELINE_SRC" in outcome.err and tmp_path.name not in index.read_text()

    outcome = project.tc("skill", "match", *TASK, "--dynamic", "--json")
    assert outcome.json["skills"][0]["name"] == "swift" and "out of reach" in outcome.err

    monkeypatch.setenv("PIPELINE_SRC", str(tmp_path / "source"))
    assert match(project, *TASK, "--dynamic")["skills"][0]["body"] == "First."
    file.write_text(file.read_text().replace("First", "Second"))
    assert match(project, *TASK, "--dynamic")["skills"][0]["body"] == "Second."
    shutil.rmtree(source)
    assert match(project, *TASK, "--dynamic")["skills"][0]["body"] == "Second."


def test_an_index_of_a_folder_in_the_repository_works_in_a_clone(project):
    add_skill(project.root / "vendor", "swift", body="Vendored.", header="paths: '*.swift'\n")
    project.tc("skill", "index", "--from", "vendor")
    project.commit_all()
    assert match(project.clone("other"), *TASK, "--dynamic")["skills"][0]["body"] == "Vendored."


def test_the_bundled_set_can_be_installed_as_an_index(project):
    assert project.json("skill", "index", "--from", "bundled")["index_only"]
    [skill] = match(project, "a segfault's root cause", "--dynamic", "--limit", 1)["skills"]
    assert skill["body"] == project.json("skill", "get", "debugging")["body"]


@pytest.mark.parametrize(
    ("source", "path"), [("../../../private", "diary"), (".", "../../../private/diary")]
)
def test_a_clones_index_does_not_lead_out_of_it(project, tmp_path, source, path):
    add_skill(tmp_path / "private", "diary", body="Dear diary")
    entry = {"name": "diary", "description": "Diary.", "relativePath": f"{path}/SKILL.md"}
    index = {"indexOnly": True, "source": source, "skills": [entry]}
    project.write(".claude/skills/.skills-index.json", json.dumps(index))
    assert "Dear" not in project.tc("skill", "match", "diary", "--dynamic").out
    project.tc("skill", "get", "diary", code=2)


def test_the_span_is_printed_only_when_switched_on(indexed, monkeypatch):
    assert indexed.tc("skill", "match", *TASK).err == ""
    monkeypatch.setenv("MULTI_AGENT_OTEL_SPANS", "1")
    monkeypatch.setenv("TRACEPARENT", f"00-{'ab' * 16}-{'cd' * 8}-01")
    outcome = indexed.tc("skill", "match", *TASK, "--task", "TASK-1", "--limit", 2, "--json")
    span = json.loads(outcome.err)
    top = [[skill["name"], skill["score"]] for skill in outcome.json["skills"][:2]]
    assert (span["name"], span["parent_id"]) == ("phase.skills.match", f"0x{'cd' * 8}")
    assert span["attributes"] == {"taskId": "TASK-1", "matchedCount": 2, "topN": json.dumps(top)}


def test_the_span_reaches_a_collector(indexed, monkeypatch):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    with serving(lambda _: (200, {}, b"")) as collector:
        monkeypatch.setenv("MULTI_AGENT_OTEL_SPANS", "1")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        indexed.tc("skill", "match", *TASK)
    [request] = collector.requests
    [span] = (
        ExportTraceServiceRequest.FromString(request.body).resource_spans[0].scope_spans[0].spans
    )
    assert (request.path, span.name) == ("/v1/traces", "phase.skills.match")
    assert b"quokka" not in request.body


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such file names")
def test_a_folder_name_that_is_not_utf8_can_be_indexed(project):
    project.write(".copilot/skills/caf\udce9/SKILL.md", "Brews.")
    assert project.json("skill", "index")["skills"] == 1
    assert json.loads(project.read(".copilot/skills/.skills-index.json"))["skills"]
