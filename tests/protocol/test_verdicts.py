import pytest

from copilot_git.protocol.verdicts import stated_verdict


@pytest.mark.parametrize(
    "text",
    [
        "## Verdict\nfail",
        "## Verdict\r\n\r\n**FAILED**: two cases\r\n",
        "# Report\n### 4. Final verdict: Fail\nAll else passes.",
        "Verdict\n=======\n❌",
        "- **Verdict**: fail.",
        "**Verdict:** _fail_",
        "Verdict - blocked",
        "| Verdict | FAIL |",
        "## Verdict\n```text\nFAIL\n```",
        "## Verdict\n11 passed, 1 failed",
        "## Verdict\nPassed: 11, failed: 1",
        "## Verdict\nThe fix doesn’t work on shares.",
        "## Verdict\nDoes not pass",
        "## Verdict\nNot fixed, still fails",
        "## Verdict\nNo: the export still fails",
        "## Verdict\nPass/fail: fail",
        "## Verdict\n- Unit tests: pass\n- Browser tests: fail",
        "Verdict: request changes",
        "Verdict: block, for the whole diff",
        "Verdict: pass\n\n## Overall verdict\nfail",
    ],
)
def test_a_failure_is_read_however_it_is_written(text):
    assert stated_verdict(text) == "fail"


@pytest.mark.parametrize(
    "text",
    [
        "## Verdict\nPass. The test failed before.\n## Checks\nfail",
        "- **Verdict**: pass, though one old test fails as before\n- **Checks**: old: fail",
        "## Verdict\n✅ 12 passed, 0 failed",
        "## Verdict\nPassed: 12, failed: 0",
        "## Verdict\nNo failures; all pass",
        "## Verdict\nThe test fails without the fix and passes with it.",
        "## Verdict\nThe export no longer fails, and all tests pass",
        "## Verdict\nPASS\n- The old code failed on shares",
        "Verdict: approve, with no blocking findings",
    ],
)
def test_talk_of_failure_does_not_undo_a_pass(text):
    assert stated_verdict(text) == "pass"


@pytest.mark.parametrize(
    "text",
    [
        "The test fails.",
        "```\nVerdict: fail\n```",
        "## Verdict\n## Failing tests",
        "Verdict parsing fails on tables",
        "Verdict: not reproduced",
    ],
)
def test_other_text_is_no_verdict(text):
    assert stated_verdict(text) is None
