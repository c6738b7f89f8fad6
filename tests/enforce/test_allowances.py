import pytest
import yaml

from tests.hooks.clones import CONFIG
from tests.projects import made_up_aws_key

FINGERPRINT = "012345678e12"
REASON = "Revoked: see #12, it's [old]"
OTHER = "{fingerprint: aaaaaaaaaaaa}"


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(character in rest for character in part)


@pytest.mark.parametrize(
    "before",
    [
        "",
        "format: 1  # no line end",
        "guard:  # nothing yet\n\nproject: a\n",
        "# Top\r\nguard:\r\n    max_file_mb: 5 # small\r\n\r\n# Below\r\nproject: a\r\n",
        "guard:\n  allow:\n  max_file_mb: 5\n",
        "guard:\n  allow:\n  - path: a/  # why\n    reason: |\n      Two\n\n  max_file_mb: 5\n",
        f"guard:\n  allow: [{OTHER}]\n",
        f"guard: {{allow: [{OTHER}, ]}}\n",
        "guard: {allow: []}\n",
        "guard: {}\n",
    ],
)
def test_an_allowance_only_adds_bytes(project, before):
    project.write(CONFIG, before)
    project.tc("guard", "allow", FINGERPRINT, "--reason", REASON)
    after = project.read(CONFIG)
    assert is_subsequence(before, after)
    added = yaml.safe_load(after)["guard"]["allow"][-1]
    assert added == {"fingerprint": FINGERPRINT, "reason": REASON}
    assert ("\n" in after.replace("\r\n", "")) == ("\r\n" not in before)


def test_an_empty_list_becomes_a_block_and_the_encoding_stays(project):
    project.write(CONFIG, "guard:\n  allow: []  # none\n".encode("utf-16"))
    project.tc("guard", "allow", "a" * 12, "--reason", "Old")
    after = "guard:\n  allow:  # none\n    - fingerprint: aaaaaaaaaaaa\n      reason: Old\n"
    assert (project.root / CONFIG).read_bytes() == after.encode("utf-16")


def test_allowing_twice_adds_once(project):
    allow = ("guard", "allow", FINGERPRINT.upper(), "--reason", "Old")
    assert [project.json(*allow)["added"] for _ in range(2)] == [True, False]


def test_bad_input_changes_nothing_and_echoes_no_secret(project):
    key = made_up_aws_key()
    for fingerprint, reason in [(key, "Old"), (FINGERPRINT, "..."), (FINGERPRINT, key)]:
        assert key not in project.tc("guard", "allow", fingerprint, "--reason", reason, code=4).err
    assert project.git("status", "--short") == ""
