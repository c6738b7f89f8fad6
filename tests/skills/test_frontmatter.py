import codecs

import pytest

from copilot_git.markdown.page import split
from copilot_git.skills.frontmatter import read_skill


def read(header):
    return read_skill(split(f"---\n{header}\n---\nBody.\n".encode()), "folder")


@pytest.mark.parametrize(
    "header",
    [
        'trigger_files: ["*.py", "docs/**"]',
        "trigger-paths:\n  - '*.py'\n  - docs/**",
        "trigger-paths:\n  - *.py  # unquoted\n  - docs/**",
        "triggerPaths: [*.py, docs/**]",
        "paths: *.py, docs/**",
        "metadata:\n  globs: ['*.py', 'docs/**']",
        "metadata:\n  trigger-paths: '*.py, docs/**'",
        "triggers:\n  files: ['*.py', 'docs/**']",
    ],
)
def test_each_spelling_of_file_triggers_is_read(header):
    skill = read(header)
    assert (skill.trigger_paths, skill.trigger_keywords) == (("*.py", "docs/**"), ())


@pytest.mark.parametrize(
    "header",
    [
        "trigger_keywords: [ci/cd, pull request]",
        "trigger-keywords: ci/cd, pull request",
        "triggers:\n  - ci/cd\n  - pull request",
        "metadata:\n  triggers: ci/cd, pull request\n  related-skills:",
        "triggers:\n  keywords: [ci/cd, pull request]",
    ],
)
def test_each_spelling_of_word_triggers_is_read(header):
    assert read(header).trigger_keywords == ("ci/cd", "pull request")


@pytest.mark.parametrize(
    "header",
    [
        "allowed-tools: Read Bash(git add:*)",
        "allowed_tools: [Read, 'Bash(git add:*)']",
        "tools: Read, Bash(git add:*)",
    ],
)
def test_each_spelling_of_tools_is_read(header):
    assert read(header).tools == ("Read", "Bash(git add:*)")


@pytest.mark.parametrize(
    ("written", "description"),
    [
        ("Use when: it rains", "Use when: it rains"),
        ("Wrapped by\n  a formatter", "Wrapped by a formatter"),
        ("Wrapped, and\n  Then: a colon", "Wrapped, and Then: a colon"),
        (">-\n  Folded\n  text", "Folded text"),
        ("|\n  Two\n  lines", "Two lines"),
        ("@State を使う", "@State を使う"),
        ("`tool` does it", "`tool` does it"),
    ],
)
def test_a_description_is_one_line_however_it_was_written(written, description):
    assert read(f"description: {written}\nversion: 1.10").description == description


def test_other_keys_are_read():
    skill = read("skill_name: old\nversion: 1.10\nwhen_to_use: On Mondays, mostly\ntags: [a, b]")
    assert (skill.name, skill.version, skill.tags) == ("old", "1.10", ("a", "b"))
    assert skill.when_to_use == ("On Mondays, mostly",)
    assert read("paths: '*.{ts,tsx}, a'").trigger_paths == ("*.{ts,tsx}", "a")


def test_without_frontmatter_the_folder_and_first_paragraph_stand_in():
    skill = read_skill(split(b"# Title\n\n```\ncode\n```\n\nChecks the\nsite.\n\nMore."), "folder")
    assert (skill.name, skill.description) == ("folder", "Checks the site.")


@pytest.mark.parametrize("mark, codec", [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16")])
def test_a_file_saved_on_windows_is_read(mark, codec):
    text = "---\r\nname: café\r\ntrigger-paths:\r\n  - *.py\r\n---\r\nBody\r\n"
    skill = read_skill(split(mark + text.encode(codec)), "folder")
    assert (skill.name, skill.trigger_paths) == ("café", ("*.py",))
