import pytest

from copilot_git.patterns.pattern import LearnedPattern, learned_patterns
from copilot_git.patterns.section import raised_version, with_patterns
from copilot_git.store.kinds import PATTERN
from copilot_git.store.store import Store
from tests.skills.files import own_skill

RULE = LearnedPattern("Quote every path", 0.9, ("user-correction:2026-03-02",))


def learn(project, target, text, confidence, *grounds):
    with Store.open(project.root) as store, store.batch() as batch:
        values = {"target": target, "confidence": confidence, "grounds": list(grounds)}
        batch.create(PATTERN, values, text)


def test_a_clone_gets_the_skill_with_its_patterns_by_level(project):
    own_skill(project, "shell", header="version: 2.1.0\n")
    learn(project, "skill:shell", "Short flags may be liked", 0.55, "observation:1-session")
    learn(project, "skill:Shell", "Quote every\npath", 0.9, "user-correction:2026-03-02", "x")
    learn(project, "skill:shell", "Prefer printf", 0.75)
    learn(project, "agent:shell", "Not this one", 0.9)
    project.commit_all()
    skill = project.clone("other").json("skill", "get", "shell")
    assert skill["version"] == "2.1.3"
    assert skill["body"] == (
        "Do it well.\n\n## LEARNED PATTERNS\n\n"
        "### High Confidence [conf:0.90]\n"
        "- Quote every path [ground:user-correction:2026-03-02] [ground:x]\n\n"
        "### Medium Confidence [conf:0.75]\n- Prefer printf\n\n"
        "### Low Confidence [conf:0.55]\n- Short flags may be liked [ground:observation:1-session]"
    )


def test_a_pattern_written_by_hand_is_a_rule_of_the_project(project):
    project.write(".copilot/patterns/tabs.md", "---\ntitle: Use tabs\n---\nMake needs them.\n")
    with Store.open(project.root) as store:
        assert learned_patterns(store, "agent:me") == []
        section = with_patterns("", learned_patterns(store, "project"))
        assert section.endswith("0.90]\n- Use tabs: Make needs them.")


def test_a_section_in_the_file_is_merged_and_nothing_is_counted_twice():
    body = "Top\n\n## Learned Patterns\nA note.\n\n### High Confidence\n- Older\n\n## End\nBottom"
    once = with_patterns(body, [RULE])
    assert once == (
        "Top\n\n## LEARNED PATTERNS\nA note.\n\n### High Confidence [conf:0.90]\n"
        f"- Older\n{RULE.line}\n\n## End\nBottom"
    )
    assert with_patterns(once, [RULE]) == once
    assert raised_version("1.0.1", once, [RULE]) == "1.0.1"


def test_a_section_shown_in_a_code_block_is_only_an_example():
    body = "```\n## LEARNED PATTERNS\n- Example\n```"
    assert with_patterns(body, [RULE]).startswith(f"{body}\n\n## LEARNED PATTERNS")


@pytest.mark.parametrize(
    ("version", "raised"),
    [("", "1.0.1"), ("1.4", "1.4.1"), ("v2.0.9-rc1", "v2.0.10-rc1"), ("spring", "spring+1")],
)
def test_any_version_can_be_raised(version, raised):
    assert raised_version(version, "", [RULE]) == raised
