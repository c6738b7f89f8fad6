import shutil

import pytest

from copilot_git.store.store import Store
from tests.projects import SHARED_DATA, needs_shared_data
from tests.skills.files import own_skill
from tests.skills.labelled import OWN_SETS, answers, score


@pytest.fixture(params=["with the model", "without"])
def shop(request, project):
    if request.param == "with the model":
        request.getfixturevalue("model_installed")
    triggers = "trigger_files: ['*.test.tsx']\ntrigger_keywords: [react, testing]\n"
    own_skill(project, "react-testing", "Testing React components.", "Query by role.", triggers)
    body = "Verify the signature of each webhook. Stripe retries, so keep handlers idempotent."
    own_skill(project, "payments", "Take card payments, refunds and subscriptions.", body)
    own_skill(project, "ruby-style", "Idioms of Ruby.", header="trigger-paths: ['*.rb']\n")
    return project


def hits(project, *options):
    return {hit["skillName"]: hit for hit in project.json("skill", "evaluate", *options)}


def test_files_and_text_each_count_and_together_count_more(shop):
    text, file = ("--text", "a React question"), ("--file", "src/Button.test.tsx")
    by_text, by_file, both = (hits(shop, *o)["react-testing"] for o in (text, file, text + file))
    assert both["confidence"] > max(by_text["confidence"], by_file["confidence"])
    assert (both["level"], both["path"]) == ("high", ".copilot/skills/react-testing/SKILL.md")
    assert "src/Button.test.tsx matches *.test.tsx; keywords: react" in both["reason"]
    assert list(both)[:5] == ["skillName", "confidence", "level", "path", "reason"]


def test_text_alone_reaches_high_for_a_skill_without_triggers(shop):
    hit = hits(shop, "--text", "refund a card payment", "--file", "main.go")["payments"]
    assert hit["level"] == "high" and "refund" in hit["reason"]


def test_the_body_counts(shop):
    assert next(iter(hits(shop, "--text", "the Stripe webhook signature is wrong"))) == "payments"


@pytest.mark.parametrize("text", ["", "what is it", "how tall is Everest", "thanks!", "?!", "猫"])
def test_nothing_is_returned_when_nothing_applies(shop, text):
    assert hits(shop, "--text", text) == {}


def test_a_files_extension_alone_is_low_when_the_text_is_about_something_else(shop):
    assert hits(shop, "--file", "a.rb")["ruby-style"]["level"] == "medium"
    assert hits(shop, "--file", "a.rb", "--text", "print it")["ruby-style"]["level"] == "low"
    assert "react-testing" not in hits(shop, "--file", "src/react/Button.tsx")


def test_recent_activity_raises_a_match_but_makes_none(shop):
    plain = hits(shop, "--file", "a.rb")["ruby-style"]["confidence"]
    found = hits(shop, "--file", "a.rb", "--recent-activity", "ruby", "--recent-activity", "react")
    assert found["ruby-style"]["confidence"] == round(plain * 1.2, 2)
    assert "recent activity: ruby" in found["ruby-style"]["reason"]
    assert "react-testing" not in found


def test_threshold_and_limit(shop):
    files = ("--file", "a.rb", "--file", "a.test.tsx")
    assert list(hits(shop, *files))[:3] == ["react-testing", "test-design", "ruby-style"]
    assert list(hits(shop, *files, "--limit", 1)) == ["react-testing"]
    assert list(hits(shop, *files, "--threshold", 0.7)) == ["react-testing", "test-design"]
    shop.tc("skill", "evaluate", *files, "--threshold", 70, code=4)
    shop.tc("skill", "evaluate", code=2)


def test_a_file_is_found_by_any_form_of_its_path(project):
    own_skill(project, "manual", header="paths: /docs/*.md\n")
    file = project.write("docs/a.md", "")
    for path, cwd in ((file, "."), ("a.md", "docs"), ("docs\\a.md", "."), ("./docs/b.md", ".")):
        found = project.json("skill", "evaluate", "--file", path, cwd=cwd)
        assert found[0]["skillName"] == "manual"


def test_a_skill_for_people_to_invoke_is_not_offered(project):
    own_skill(project, "launch", "Launch the rocket.", header="disable-model-invocation: true\n")
    assert "launch" not in hits(project, "--text", "launch the rocket")
    assert project.json("skill", "get", "launch")["name"] == "launch"


@needs_shared_data
def test_the_ranking_of_published_skills_does_not_regress(project, model_installed):
    """A regression test: the weights were fitted on the first of these sets."""
    shutil.copytree(SHARED_DATA / "skills", project.root / ".claude/skills")
    with Store.open(project.root) as store:
        for file in (SHARED_DATA / "skill-queries.jsonl", OWN_SETS / "held-out.jsonl"):
            result = score(answers(store, file))
            assert result.top_three >= 0.9 and result.none_at_medium >= 0.75, file


def test_a_topic_alone_finds_the_skill_so_named_though_every_body_has_the_word(project):
    for number in range(20):
        own_skill(project, f"tool-{number}", body="Keep a log.")
    own_skill(project, "logging-rules", "What to record.", "Log little.")
    assert list(hits(project, "--text", "logging", "--threshold", 0.4)) == ["logging-rules"]


def test_a_test_file_finds_the_bundled_skill_for_tests(project):
    given = ("--file", "src/Button.test.tsx", "--text", "Help with React testing")
    assert next(iter(hits(project, *given, "--threshold", 0.5))) == "test-design"


def test_a_reason_has_only_words_that_the_skill_holds(project):
    own_skill(project, "toolbox", "Small utilities.", "Keep normalization in one utility.")
    reason = hits(project, "--text", "normalize_path in utils.py", "--threshold", 0)["toolbox"]
    assert reason["reason"] == "its text has: utility, normalization"
