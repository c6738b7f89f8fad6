import re

import frontmatter
import pytest

from copilot_git.markdown.fences import marked_lines
from tests.projects import CHECKOUT

COMMANDS = sorted((CHECKOUT / "templates/commands").glob("*.md"))
ARGUMENTS = re.compile(r"\$(ARGUMENTS|\d)")
NOT_DECLARED = (
    # The host should ask: these merge, overwrite or reach beyond the project.
    *("tc orchestrate merge", "tc orchestrate start --commit", "tc import", "tc task update"),
    *("tc knowledge init --global", "copilot-git install --global", "git pull"),
    # These are only mentioned to the user.
    *("tc watch", "tc reflect on", "tc reflect undo"),
    # Claude Code runs these unasked.
    *("git log", "git show"),
)


def example(file, language):
    return re.search(rf"(?s)```{language}\n(.*?)```", (CHECKOUT / file).read_text("utf-8"))[1]


@pytest.mark.parametrize("file", COMMANDS, ids=lambda file: file.stem)
def test_a_command_has_a_description_and_keeps_arguments_out_of_code(file):
    command = frontmatter.load(file)
    assert command["description"]
    # Otherwise the host lists it to the model, in every conversation.
    assert command["disable-model-invocation"]
    assert bool(ARGUMENTS.search(command.content)) == ("argument-hint" in command)
    for line, is_prose in marked_lines(command.content):
        code = re.findall(r"`[^`]+`", line) if is_prose else [line]
        assert not any(map(ARGUMENTS.search, code)), line


def test_the_example_plans_are_accepted(project):
    prompt = example("templates/commands/orchestrate.md", "sh")
    project.tc("orchestrate", "generate", stdin="".join(prompt.splitlines()[1:-1]))
    plan = example("docs/tasks.md", "json").replace("Stream-", "Other-")
    project.tc("orchestrate", "generate", stdin=plan)
    assert len(project.json("stream", "list")) == 4


def is_declared(line, command):
    rules = re.findall(r"Bash\((.*?)\)", command.get("allowed-tools", ""))
    return any(
        f"{line} ".startswith(f"{rule[:-2]} ") if rule.endswith(":*") else line == rule
        for rule in rules
    )


@pytest.mark.parametrize("file", COMMANDS, ids=lambda file: file.stem)
def test_a_command_declares_what_it_runs_but_for_what_the_user_must_approve(file):
    command = frontmatter.load(file)
    lines = re.findall(r"(?m)(?:`|^)((?:tc|copilot-git|git) [^`\n]+)", command.content)
    assert command["allowed-tools"]
    left = [each for each in lines if not is_declared(each, command)]
    assert [each for each in left if not each.startswith(NOT_DECLARED)] == []
