import pytest

from copilot_git.patterns.comparison import contradicts, repeats
from copilot_git.reflect.corrections.capture import detect_correction
from tests.projects import SHARED_DATA, needs_shared_data
from tests.reflect.labelled import SETS, score


def found(message, **options):
    return detect_correction(message, **options).corrections[0]


@pytest.mark.parametrize(
    "file", [*SETS, pytest.param(SHARED_DATA / "corrections.jsonl", marks=needs_shared_data)]
)
def test_regression_on_model_written_messages(file):
    """The cues were made with such messages, so this says nothing of real ones."""
    result = score(file)
    assert min(result.precision, result.recall) >= 0.9, result.mistakes


@pytest.mark.parametrize(
    ("message", "old", "new"),
    [
        ("Actually, use async/await instead of callbacks", "callbacks", "async/await"),
        ("Use pnpm, not npm.", "npm", "pnpm"),
        ("Not tabs but spaces", "tabs", "spaces"),
        ("It's not port 80, it's port 8080", "port 80", "port 8080"),
        ("Instead of os.path, use pathlib", "os.path", "pathlib"),
        ("Don't use var, use const instead", "var", "const"),
        ("I said Python 3.11, not 3.9", "3.9", "Python 3.11"),
        ("I prefer tabs over spaces", "spaces", "tabs"),
        ("No, use `f(a, b)` rather than `g(a, b)`", "`g(a, b)`", "`f(a, b)`"),
        ("Correction: the port is 8080", "", "The port is 8080"),
    ],
)
def test_old_and_new_are_the_right_way_round(message, old, new):
    assert (found(message).original_content, found(message).corrected_content) == (old, new)


@pytest.mark.parametrize(
    ("message", "rule"),
    [
        ("No, that's wrong. Use tabs instead of spaces.", "Use tabs instead of spaces."),
        ("No. The limit is per tenant.", "The limit is per tenant."),
        ("Always pin v1.2, e.g. in CI. Now add a page.", "Always pin v1.2, e.g. in CI."),
        ("Never mock time. It hides races.", "Never mock time. It hides races."),
        ("From now on:\n- pin versions\n- sign tags\n- lint", "pin versions; sign tags; lint"),
        ("nope, npm is banned, use pnpm", "npm is banned, use pnpm"),
        ("Can you always sign commits?", "Always sign commits."),
        ("```\nnever do that\n```\nDon’t use eval", "Don't use eval"),
        ("No, that's wrong.", ""),
        ("ugh no. keep the old signature", "Keep the old signature"),
        ("Well-known URLs must never be cached", "Well-known URLs must never be cached"),
    ],
)
def test_the_whole_rule_is_captured_without_what_announces_it(message, rule):
    assert found(message).rule == rule


@pytest.mark.parametrize(
    ("message", "options", "confidence"),
    [
        ("Correction: the port is 8080", {}, 1),
        ("No, that's wrong.", {}, 0.95),
        ("Use fetch instead of axios", {}, 0.95),
        ("Actually, use async/await instead of callbacks", {}, 0.89),
        ("Never push to main", {}, 0.84),
        ("Never push to main", {"previous_output": "Pushed."}, 0.88),
        ("I prefer tabs over spaces", {}, 0.79),
        ("Never push to main. " + "Here is more. " * 40, {}, 0.72),
    ],
)
def test_confidence_follows_the_weights(message, options, confidence):
    detection = detect_correction(message, **options)
    assert detection.max_confidence == confidence
    assert detection.suggested_action == ("auto_capture" if confidence >= 0.85 else "prompt_user")


@pytest.mark.parametrize(
    "message",
    [
        "",
        "No problem",
        "<task-notification>\nNever use tabs.\n</task-notification>",
        "<system-reminder>\nAlways use tabs.\n</system-reminder>\nAdd a page",
        "/reflect --agent me",
        "/compact never drop the decisions",
    ],
)
def test_what_no_person_taught_is_not_detected(message):
    assert not detect_correction(message).detected


@pytest.mark.parametrize(
    "message",
    ["you didn't close it", "You didnt close it", "u did not close it", "You’ve not closed it"],
)
def test_a_contraction_reads_the_same_however_it_is_typed(message):
    assert found(message).matched_patterns == ["you-erred"]


def test_a_correction_below_the_threshold_is_ignored():
    detection = detect_correction("I prefer tabs", threshold=0.9)
    assert (detection.detected, detection.suggested_action) == (False, "ignore")


def test_a_rule_after_a_long_paste_is_found():
    message = "12:00:01 worker started\n" * 50_000 + "Never restart the worker by hand"
    assert found(message).rule == "Never restart the worker by hand"


@pytest.mark.parametrize(
    ("new", "old", "relation"),
    [
        ("use TABS, not spaces!", "Use tabs instead of spaces.", repeats),
        ("Don't push to main", "Never push to main", repeats),
        ("Use spaces instead of tabs", "Use tabs instead of spaces", contradicts),
        ("Always use mocks", "Never use mocks", contradicts),
        ("Indent with 2 spaces", "Indent with 4 spaces", contradicts),
        ("Use yarn, not npm", "Use pnpm, not npm", contradicts),
        ("Always use tabs for indentation", "Always use spaces for indentation", contradicts),
        ("Deploy before migrating", "Migrate before deploying", contradicts),
        ("Never log passwords or tokens", "Never log passwords", None),
        ("Always run lint before a commit", "Always run tests before a commit", None),
        ("Always push to a branch", "Never push to main", None),
        ("Use tabs in Makefiles", "Use tabs in Go", None),
        ("Never merge without tests", "Always write tests", None),
    ],
)
def test_rules_are_compared_by_what_they_ask_for(new, old, relation):
    holding = [each for each in (repeats, contradicts) if each(new, old)]
    assert holding == ([relation] if relation else [])
