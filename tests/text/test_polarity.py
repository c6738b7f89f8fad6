import pytest

from copilot_git.text.polarity import contrast, negations, sides


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Never push, and avoid rebasing", ["Never", "avoid"]),
        ("Don’t, dont, won't, cannot", ["Don’t", "dont", "won't", "cannot"]),
        ("pnpm rather than npm, tabs over spaces", ["rather than", "over"]),
        ("over-engineer it, then start over", []),
        ("Note that it returns None", []),
    ],
)
def test_negations(text, found):
    assert [text[span] for span in negations(text)] == found


@pytest.mark.parametrize(
    ("rule", "wanted", "unwanted"),
    [
        ("Use tabs instead of spaces", "use tabs", "spaces"),
        ("Don't mock, use fakes", "use fakes", "mock"),
        ("**Never** rebase", "", "rebase"),
        ("It didn't work", "it didnt work", ""),
        ("Stop guessing", "", "guessing"),
        ("Deploy without downtime", "deploy", "downtime"),
        ("Never merge without tests", "tests", "merge"),
        ("Use tabs because make does not take spaces", "use tabs", ""),
    ],
)
def test_sides(rule, wanted, unwanted):
    assert sides(rule) == (wanted.split(), unwanted.split())


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("Instead of os.path, use Path", "Path", "os.path"),
        ("It isn't port 80, it's port 8080.", "port 8080", "port 80"),
        ("Stop using var", "", "var"),
        ("The build is green", "", ""),
    ],
)
def test_contrast(text, wanted, unwanted):
    assert contrast(text) == (wanted, unwanted)


def test_a_comma_in_a_blanked_part_ends_nothing():
    assert contrast("Use `f(a, b)`, not g", plain="Use _________, not g") == ("`f(a, b)`", "g")
