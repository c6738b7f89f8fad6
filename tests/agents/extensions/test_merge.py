import pytest

from copilot_git.agents.extensions.merge import merge_sections
from copilot_git.markdown.sections import split_sections

BASE = (
    "# Agent\n\nIntro.\n\n## Workflow\nOld steps.\n\n### Detail\nOld detail.\n\n## Routing\nTo qa."
)


def merged(addition, base=BASE, **keys):
    warnings = []
    return merge_sections(base, addition, warn=warnings.append, **keys), warnings


def titles(text):
    return [section.title for section in split_sections(text, range(2, 3))[1:]]


@pytest.mark.parametrize("name", ["Workflow", "## workflow", "**Workflow:**"])
def test_a_named_section_replaces_the_base_s_in_its_place(name):
    expected = "# Agent\n\nIntro.\n\n## WORKFLOW\nNew.\n\n## Routing\nTo qa."
    assert merged("## WORKFLOW ##\nNew.\n", override=[name]) == (expected, [])


def test_a_section_that_is_not_named_adds_to_the_base_s():
    assert merged("## Routing\n\nTo legal.") == (f"{BASE}\n\nTo legal.", [])


def test_a_new_section_is_added_and_an_introduction_joins_the_base_s():
    text, _ = merged("# Our changes\nWe sell hats.\n\n## Checklist\n- Brim")
    assert text == BASE.replace("Intro.", "Intro.\n\nWe sell hats.") + "\n\n## Checklist\n- Brim"


def test_preserving_wins_over_overriding_and_says_so():
    text, [warning] = merged("## Routing\nNowhere.", override=["Routing"], preserve=["routing"])
    assert text == BASE
    assert "preserveSections" in warning


def test_a_name_that_matches_nothing_is_reported_and_removes_nothing():
    text, warnings = merged("## Steps\nNew.", override=["Workflow", "Steps"])
    assert text == f"{BASE}\n\n## Steps\nNew."
    assert "no `## Workflow`" in warnings[0]
    assert "it has Workflow, Routing" in warnings[1]


@pytest.mark.parametrize(
    "hidden",
    [
        "```md\n## Routing\nSample\n```",
        "~~~\n```\n## Routing\n~~~",
        "````\n```\n## Routing\n```\n````",
        "- item\n  ```\n  ## Routing\n  ```",
        "<!--\n## Routing\n-->",
        "    ## Routing",
        "> ## Routing",
    ],
)
def test_a_heading_in_code_a_comment_or_a_quotation_is_not_a_section(hidden):
    text, _ = merged(f"## Template\n{hidden}", override=["Routing"])
    assert text == f"{BASE}\n\n## Template\n{hidden}"
    base = f"## Workflow\n{hidden}\n\n## Routing\nTo qa."
    assert merged("## Routing\nNew", base, override=["Routing"])[0] == base.replace("To qa.", "New")


@pytest.mark.parametrize("fence", ["```", "~~~~"])
def test_a_fence_left_open_does_not_swallow_later_sections(fence):
    text, _ = merged(f"## Workflow\n{fence}sh\nmake", override=["Workflow"])
    assert titles(text) == ["Workflow", "Routing"]


def test_a_repeated_heading_loses_neither_part():
    text, _ = merged("## Routing\nOne.\n## Routing\nTwo.", override=["Routing"])
    assert text.endswith("## Routing\nOne.\n\nTwo.")


def test_headings_that_differ_only_in_a_symbol_stay_apart():
    assert titles(merged("## C#\nb\n## C++\nc", "## C\na")[0]) == ["C", "C#", "C++"]
