import json

import pytest

from copilot_git.reflect.extraction.detectors import find_patterns
from copilot_git.reflect.extraction.documents import Document
from copilot_git.reflect.extraction.drafts import draft
from tests.projects import SHARED_DATA, needs_shared_data
from tests.reflect.extraction.planted import PLANTED


def documents(texts, kind="wp"):
    return [
        Document(kind, text + str(n), text + str(n), "Notes", text) for n, text in enumerate(texts)
    ]


def drafts(texts, kind="wp"):
    return list(map(draft, find_patterns(documents(texts, kind))))


@pytest.mark.parametrize("word", PLANTED)
def test_three_sayings_make_one_pattern_and_two_make_none(word):
    (found,) = drafts(PLANTED[word])
    assert word in found.description.lower()
    assert {each.text for each in found.examples} == set(PLANTED[word])
    assert drafts(PLANTED[word][:2]) == []


def test_each_kind_is_told_apart():
    words = ("transaction", "commit", "src/billing", "idempoten")
    found = [drafts(PLANTED[word])[0] for word in words]
    assert [each.kind for each in found] == ["practice", "workflow", "file", "keyword"]
    assert found[2].trigger_files == ["src/billing/**/*.ts"]


def test_a_prohibition_is_not_named_as_its_opposite():
    assert drafts(PLANTED["personal"])[0].name.startswith("never-log")


@pytest.mark.parametrize(
    "texts",
    [
        ["\n".join(PLANTED["transaction"])],
        ["Use pnpm, not yarn.", "Use pnpm, not yarn.", "Use yarn, not pnpm."],
        ["Always squash merges.", "Always squash merges.", "Never squash merges."],
        ["- [x] Run the linter before merging"] * 4,
        ["```\nAlways wrap migrations in a transaction.\n```"] * 3,
        ["<!-- Always describe your change here. -->"] * 3,
        ["Always read the contributing guide first."] * 30,
        ["Implementation complete, tests pass.", "All tests pass now.", "Fixed it, so tests pass."],
    ],
)
def test_repeats_opposites_templates_and_generic_words_are_no_pattern(texts):
    assert drafts(texts) == []


def test_files_that_change_together_are_a_pattern():
    subjects = ("Let people keep a wishlist", "Track coupons", "Remember the last login")
    commits = [
        Document("commit", title, title, title, "", files=(f"db/migrations/{n}.sql", "db.lock"))
        for n, title in enumerate(subjects)
    ]
    assert [each.globs for each in find_patterns(commits)] == [
        ("db/migrations/**/*.sql", "db.lock")
    ]


@needs_shared_data
def test_regression_on_the_planted_patterns_that_set_the_weights():
    """They lead among real tasks, and the tasks' template is not suggested."""
    lines = (SHARED_DATA / "backlog" / "corpus.jsonl").read_text("utf-8").splitlines()
    rows = map(json.loads, lines)
    tasks = [Document("task", r["id"], r["id"].split(".")[0], r["title"], r["text"]) for r in rows]
    planted = [*documents(PLANTED["transaction"], "task"), *documents(PLANTED["idempoten"])]
    found = find_patterns([*planted, *tasks])
    for word in ("transaction", "idempoten"):
        assert any(word in each.subject for each in found[:5])
    assert not [each for each in found if "passes when" in each.subject]
    assert len(found) < 12
    assert len([each for each in found if "check" in each.terms]) == 1


def test_a_description_names_each_topic_once():
    (found,) = drafts(["Always validate request bodies with zod schemas."] * 3)
    assert found.description.endswith("involves validate request bodies, zod schemas.")
