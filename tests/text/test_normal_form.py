import pytest

from copilot_git.text.normal_form import is_same_wording

SAME = [
    ("Never deploy on Friday.", "  never  DEPLOY, on\nfriday!!! "),
    ("Don't use multi-row inserts", "dont use multi row inserts…"),
    ("Don’t run `npm ci`", '- **Don\'t** run "npm ci"?'),
    ("Retry 5 times.", "retry — 5 - times"),
    ("Re-run Node.js jobs, e.g. on CI/CD", "rerun nodejs jobs eg on cicd"),
    ("Wait for it", "wait...for it"),
    ("Use C++ (not C)", "use c++; not c."),
    ("先迁移，再部署。", "先迁移再部署"),
    ("Café ＡＢＣ", "cafe\u0301 abc"),
]
DIFFERENT = [
    ("Write it in C++", "Write it in C"),
    ("Write it in C#", "Write it in C"),
    ("Alert when x > 5", "Alert when x < 5"),
    ("Alert when x >= 5", "Alert when x > 5"),
    ("Alert when x != 5", "Alert when x = 5"),
    ("Wait 1.5 seconds", "Wait 15 seconds"),
    ("Wait 1.5 seconds", "Wait 1-5 seconds"),
    ("Wait .5 seconds", "Wait 5 seconds"),
    ("The offset is -5", "The offset is 5"),
    ("The fee is 5%", "The fee is $5"),
    ("Use x - 1", "Use x + 1"),
    ("Use X", "Do not use X"),
    ("Check !ready", "Check ready"),
    ("Import ../a", "Import ./a"),
    ("Ignore *.log", "Ignore .log"),
    ("Use (a + b) * c", "Use a + b * c"),
    ("A calls B", "B calls A"),
    ("It is now here", "It is nowhere"),
    ("Caching ✅", "Caching ❌"),
    ("कम", "काम"),
    ("???", "!!!"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_case_spacing_and_punctuation_do_not_count(one, other):
    assert is_same_wording(one, other)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_symbols_numbers_and_order_do(one, other):
    assert not is_same_wording(one, other)
