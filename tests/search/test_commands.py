"""Search and the model, through the command line."""

import os
import shutil

import pytest

from copilot_git.store.places import user_settings_file
from tests.benchmarks.search_quality import read_rows
from tests.memory.notes import ids, store
from tests.projects import CHECKOUT, SHARED_DATA, needs_shared_data


@pytest.fixture(params=["keywords", "fused"])
def searchable(request, project):
    if request.param == "fused":
        request.getfixturevalue("model_installed")
    return project


def name_model(name):
    user_settings_file().parent.mkdir(parents=True, exist_ok=True)
    user_settings_file().write_text(f"model: {name}\n")


def work_product(project, task, title, content):
    options = ("--task", task, "--type", "design", "--title", title, "--content", content)
    return project.json("wp", "store", *options)["id"]


def test_every_kind_is_found_and_filters_narrow_it(searchable):
    project = searchable
    project.tc("initiative", "start", "--name", "Webhook delivery")
    project.tc("prd", "create", "--title", "Webhooks")
    task = project.task("Retry webhooks")
    project.tc("task", "note", task, "The webhook timed out")
    design = work_product(project, task, "Design", "Filler. " * 3000 + "Sign each webhook.")
    lesson = store(project, "Webhooks arrive twice", "--tag", "Ops")["id"]
    project.write(".copilot/patterns/p.md", "Test webhooks with a fake clock")

    def found(*options):
        return project.json("search", "webhook", *options)

    kinds = {"initiative", "prd", "task", "event", "wp", "memory", "pattern"}
    assert {hit["kind"] for hit in found()} == kinds
    assert set(ids(found("--kind", "tasks", "--kind", "wp"))) == {task, design}
    assert ids(found("--tag", "ops")) == ids(found("--type", "lesson")) == [lesson]
    assert ids(found("--status", "pending")) == [task]
    assert len(found("--limit", 2)) == 2
    (hit,) = found("--type", "design")
    assert hit["snippet"].endswith("Sign each [webhook].")
    assert hit.keys() >= {"id", "kind", "title", "score", "snippet", "path"}
    assert ids(project.json("search", task.lower()))[0] == task
    project.tc("search", "x", "--kind", "rumour", code=4)


def test_any_text_is_a_query_and_nonsense_finds_nothing(searchable):
    texts = {"数据": "我们的数据库在上海", "C++": "The renderer is C++", "a-b": "Run the a-b test"}
    made = {query: store(searchable, text)["id"] for query, text in texts.items()}
    for query, memory in made.items():
        assert ids(searchable.json("memory", "search", query))[0] == memory
    for query in ("", '"(*', "xqzvt plorkk"):
        assert searchable.json("search", query) == []


def test_edits_by_hand_and_by_git_are_found_at_once(project):
    project.write(".copilot/memories/db.md", "Orders live in PostgreSQL")
    project.commit_all()
    assert ids(project.json("search", "postgresql")) == ["db"]
    project.write(".copilot/memories/db.md", "Orders live in CockroachX")
    assert project.json("search", "postgresql") == []
    project.git("restore", ".")
    assert ids(project.json("search", "postgresql")) == ["db"]


def test_deleting_or_damaging_the_cache_changes_no_answer(searchable):
    for text in ("Retry webhooks", "Webhooks are signed", "Retries need jitter"):
        store(searchable, text)
        expected = searchable.json("search", "retry webhooks")
    cache = searchable.root / ".git/copilot-git/cache"
    for file in filter(os.path.isfile, cache.rglob("*")):
        file.write_bytes(b"damaged" * 50)
    assert searchable.json("search", "retry webhooks") == expected
    shutil.rmtree(cache)
    assert searchable.json("search", "retry webhooks") == expected


def test_searches_during_eight_writers_never_fail(project, model_installed):
    first = store(project, "Webhooks arrive twice")["id"]
    command = ("memory", "store", "--type", "lesson", "--content")
    writers = [project.start(*command, f"Webhook fact {number}") for number in range(8)]
    while any(writer.poll() is None for writer in writers):
        assert ids(project.json("search", "webhooks arrive twice"))[0] == first
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 8
    assert len(project.json("search", "webhook")) == 9


def test_keywords_only_is_said_once(project):
    assert project.tc("search", "a").err.count("keywords only") == 1
    assert project.tc("search", "a").err == ""
    assert not project.json("model", "status")["installed"]


def test_settings_name_a_model_folder(project, model):
    memory = store(project, "The physician prescribed medicine")["id"]
    assert project.json("search", "doctor") == []
    name_model(model.path)
    assert project.json("model", "status")["path"] == str(model.path)
    assert str(model.path) in project.tc("init", "--no-hooks").out
    found = project.tc("search", "doctor", "--json")
    assert (ids(found.json), found.err) == ([memory], "")


def test_team_settings_cannot_name_a_model(project, model):
    project.write(".copilot/config.yml", f"format: 1\nmodel: {model.path}\n")
    assert not project.json("model", "status")["installed"]


def test_failed_fetch_fails_the_command_and_only_warns_init(repo):
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    for command, code in ((("model", "fetch"), 1), (("init", "--no-hooks"), 0)):
        process = repo.start(*command, env=offline)
        assert "tc model fetch" in process.communicate()[1]
        assert process.returncode == code
    assert repo.json("task", "list") == []


def test_short_record_with_the_exact_word_beats_long_ones_with_its_stem(searchable):
    filler = " ".join(f"step{number}" for number in range(200))
    for number in range(12):
        text = f"---\ntitle: Job {number}\n---\nIt is idempotent. {filler} Keep it idempotent."
        searchable.write(f".copilot/tasks/t{number}.md", text)
    made = work_product(searchable, "t0", "Design", "Send idempotency keys")
    assert ids(searchable.json("search", "idempotency"))[0] == made


@needs_shared_data
def test_regression_on_reworded_questions_among_real_tasks(project, model_installed):
    """The weights were tuned on both sets."""
    project.tc("import", SHARED_DATA / "backlog/corpus.jsonl")
    rows = read_rows(CHECKOUT / "tests/search/data/paraphrase-2/paraphrase.jsonl")
    for number, row in enumerate(rows):
        project.write(f".copilot/memories/m{number}.md", row["memory"])
    answered = sum(
        f"m{number}" in ids(project.json("memory", "search", row["query"], "--limit", 5))
        for number, row in enumerate(rows)
    )
    assert answered >= 0.7 * len(rows)
    made = work_product(project, project.task(), "Design", "Use idempotency keys")
    assert made in ids(project.json("search", "idempotency", "--limit", 3))
