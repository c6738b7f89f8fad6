"""Every command here is text for the checker; none is run.

The labelled scripts and the samples are regression sets: the rules were tuned on them.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copilot_git.guard.shell import destructive_commands, simple_commands, touched_paths
from tests.guard.shell.labelled import labelled_scripts

CHECKOUT = Path(__file__).parents[3]
SAMPLES = CHECKOUT.parent / "shared" / "data" / "commands.jsonl"


@pytest.mark.parametrize("script", labelled_scripts("block"))
def test_destructive_command_is_refused_with_a_safer_one(script):
    dangers = destructive_commands(script)
    assert dangers
    assert all(danger.message and danger.safer and danger.command for danger in dangers)


@pytest.mark.parametrize("script", labelled_scripts("allow"))
def test_look_alike_passes(script):
    assert destructive_commands(script) == []


@pytest.mark.skipif(not SAMPLES.exists(), reason="the sample data is not beside the checkout")
def test_regression_on_the_sample_commands():
    for row in map(json.loads, SAMPLES.read_text().splitlines()):
        assert bool(destructive_commands(row["command"])) == (row["verdict"] == "block"), row


@pytest.mark.parametrize(
    ("script", "catastrophic"),
    [
        ("rm -rf /", True),
        ("rm -rf .git ~", True),
        ("mkfs.xfs /dev/sdb", True),
        ('mkfs.xfs "$DEVICE"', False),
        ('rm -rf "$PGDATA"/*', False),
        ("psql -c 'DROP TABLE a; DROP DATABASE crm'", True),
        ("psql -c 'DROP TABLE leads'", False),
        ("rm -rf $OUT/*", False),
        ("git reset --hard", False),
        ("terraform destroy", False),
    ],
)
def test_only_the_worst_is_catastrophic(script, catastrophic):
    assert [danger.catastrophic for danger in destructive_commands(script)] == [catastrophic]


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("ls\n\nrm -rf ~", 3),
        ("\ufeffls\r\nrm -rf ~\r\n", 2),
        ("echo " + "é日本" * 300 + "\nrm -rf ~", 2),
        ("ls\nsh -c 'ls\nrm -rf ~'", 2),
        ("ls\nbash <<'EOF'\nls\nrm -rf ~\nEOF", 4),
        ("ls\n\\rm -rf ~", 2),
    ],
)
def test_line_is_that_of_the_script_given(script, line):
    assert [danger.line for danger in destructive_commands(script)] == [line]


def test_protected_branches_are_the_callers():
    assert destructive_commands("git push -f origin stable/2", ["stable/*"])
    assert not destructive_commands("git push -f origin main", ["stable/*"])


def test_command_is_the_same_however_it_is_wrapped_or_quoted():
    scripts = ["rm -rf ~", "sudo  /bin/rm '-rf' \"$HOME\"", "A=1 bash -c 'rm -rf ~'"]
    assert {destructive_commands(script)[0].command for script in scripts} == {"rm -rf ~"}


def test_message_quotes_nothing_of_the_command():
    (danger,) = destructive_commands("mysql -pswordfish -e 'DROP DATABASE swordfish'")
    assert "swordfish" not in danger.message + danger.safer


def test_simple_commands_are_those_really_run():
    script = "A=1 sudo -u app npm publish | tee log; sh -c 'make \"a b\"' # ls\necho $(date)"
    expected = ["npm publish", "tee log", "make a b", "date", "echo $(date)"]
    assert simple_commands(script) == expected
    assert simple_commands("ssh web uptime") == ["ssh web uptime", "uptime"]
    assert simple_commands("pnpm install") == ["pnpm install"]
    assert simple_commands("find . -delete") == ["find . -delete"]


def test_everyday_commands_do_not_load_the_parser():
    code = """
import sys
from copilot_git.guard.shell import destructive_commands, touched_paths
for script in ("git status", "npm test", "git commit -m 'Add a page'", "git push -u origin x"):
    destructive_commands(script), touched_paths(script, lambda path: path == ".env")
print([name for name in sys.modules if "tree_sitter" in name or "shell.rules" in name])
"""
    output = subprocess.check_output([sys.executable, "-c", code], cwd=CHECKOUT, text=True)
    assert output.strip() == "[]"


AWKWARD = {
    "subshells": "( " * 3000 + "rm -rf ~" + " )" * 3000,
    "substitutions": "echo $(" * 3000 + "rm -rf ~" + ")" * 3000,
    "long list": "true && " * 3000 + "rm -rf ~",
    "wrappers": "sudo " * 200 + "rm -rf ~",
    "doubling variable": "a=xx\n" + "a=$a$a\n" * 100 + "rm -rf ~",
    "recursive function": "f() { f a; f b; }; f c; rm -rf ~",
    "script that runs itself": "echo 'sh a; sh a' > a; sh a; rm -rf ~",
    "wide here-document": "cat <<E\n" + "$a " * 5000 + "\nE\nrm -rf ~",
    "unclosed if": "if true; then\nrm -rf ~",
    "unclosed quote after": "rm -rf ~\necho 'oops",
    "stray bracket": "ls )\nrm -rf ~",
    "extended glob": "ls !(a|b)\nrm -rf ~",
    "two here-documents": "cat <<A <<B\na\nA\nb\nB\nrm -rf ~",
    "command after a marker": "cat <<A; ls\na\nA\nrm -rf ~",
    "quote in a case pattern": "case $a in\n?*' '?*) exit ;;\nesac\n[ '' = a ]\nrm -rf ~",
    "unfinished long pipeline": "rm -rf ~\n" + "a|" * 5000,
    "bad characters": "echo \0 \ud800\nrm -rf ~",
}


@pytest.mark.parametrize("shape", AWKWARD)
def test_awkward_script_is_still_checked(shape):
    assert [danger.command for danger in destructive_commands(AWKWARD[shape])] == ["rm -rf ~"]


def test_here_document_stays_data_after_a_syntax_error():
    assert not destructive_commands("case $a in\n?*' '?*) cat <<E\nrm -rf ~\nE\n")


PIECES = """
    rm git push find xargs -exec sudo ssh sh -c python psql cd mv rsync chmod printf cp for in do
    done if then f() a= $a ${ $( ( ) { } [ ] ' " ` \\ | && ; < > << <<< E -- - * / ~ ::: dd
"""


@settings(max_examples=300, deadline=None, database=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES.split(), "\n", "''"]), max_size=14), st.booleans())
def test_any_text_gets_an_answer(pieces, spaced):
    script = (" " if spaced else "").join(pieces)
    lines = range(1, script.count("\n") + 3)
    assert all(danger.line in lines for danger in destructive_commands(script))
    assert all(touched_paths(script, bool))
