import pytest

from copilot_git.reflect.corrections.capture import detect_correction
from tests.projects import SHARED_DATA, needs_shared_data
from tests.reflect.labelled import detections_by_label


@pytest.mark.parametrize(
    ("message", "rule"),
    [
        ("No, use pnpm, not npm.", "Use pnpm, not npm."),
        ("From now on, write dates as ISO 8601", "write dates as ISO 8601"),
        ("That broke the build. Never edit generated files.", "Never edit generated files."),
        ("I prefer early returns", "I prefer early returns"),
        (
            "can you note in the guide that we should always pin versions?",
            "We should always pin versions",
        ),
    ],
)
def test_a_standing_rule_is_lasting(message, rule):
    found = detect_correction(message)
    assert (found.lasting, found.corrections[0].rule) == (True, rule)


@pytest.mark.parametrize(
    "message",
    [
        "leave it alone",
        "No, don't do that",
        "Never do that again",
        "No, use the other one",
        "No, use a map instead of the loop",
        "Always skip the slow tests for now",
        "Maybe we should always squash",
        "Should we always squash?",
        "Fix every test",
        "Perfect, exactly what I wanted",
    ],
)
def test_words_that_need_their_context_are_not(message):
    assert not detect_correction(message).lasting


@needs_shared_data
def test_regression_on_the_real_messages_that_the_rules_were_fitted_to():
    found = detections_by_label(SHARED_DATA / "messages/messages.jsonl")
    rules, others = found["rule"], found["none"] + found["correction"]
    assert sum(each.lasting for each in rules) >= len(rules) / 5
    assert sum(each.lasting for each in others) <= len(others) / 100
