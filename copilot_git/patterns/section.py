"""Writes learned patterns into a skill or agent: their section, and a raised patch version."""

import re
from collections.abc import Sequence

from copilot_git.markdown.blocks import find_section
from copilot_git.patterns.pattern import LEVELS, LearnedPattern, plain_words, rule_key

HEADING = "## LEARNED PATTERNS"
FIRST_VERSION = "1.0.0"


def with_patterns(body: str, patterns: Sequence[LearnedPattern]) -> str:
    """The body with these in its section. What the section held already is kept, once."""
    if not patterns:
        return body
    section = find_section(body, HEADING)
    replaced = {rule_key(pattern.line) for pattern in patterns}
    groups: dict[str, list[str]] = {HEADING: [], **{_heading(level): [] for level in LEVELS}}
    current = HEADING
    for line in section.lines:
        if line.startswith("### "):
            levels = (key for key in LEVELS if plain_words(line).startswith(LEVELS[key] + " "))
            current = next(map(_heading, levels), line)
        elif rule_key(line) not in replaced:
            groups.setdefault(current, []).append(line)
    blocks = {heading: "\n".join(lines).strip("\n") for heading, lines in groups.items()}
    for line, level in {pattern.line: pattern.level for pattern in patterns}.items():
        blocks[_heading(level)] = f"{blocks[_heading(level)]}\n{line}".lstrip("\n")
    parts = [f"{key}\n{text}" for key, text in blocks.items() if text or key == HEADING]
    return section.replaced(*parts)


def without_pattern(body: str, pattern: LearnedPattern) -> str:
    """The body less this pattern's line, and less any heading that only that line was under."""
    section = find_section(body, HEADING)
    kept = [line for line in section.lines if rule_key(line) != rule_key(pattern.line)]
    if kept == section.lines:
        return body
    text = re.sub(r"(?m)^### .*\s*(?=^### |\Z)", "", "\n".join(kept)).strip("\n")
    return section.replaced(f"{HEADING}\n\n{text}" if text.strip() else "")


def raised_version(version: str, body: str, patterns: Sequence[LearnedPattern]) -> str:
    """One patch higher for each pattern that the body does not hold yet."""
    held = find_section(body, HEADING).lines
    count = len({rule_key(pattern.line) for pattern in patterns} - set(map(rule_key, held)))
    if not count:
        return version
    parts = re.fullmatch(r"(v?\d+)(?:\.(\d+))?(?:\.(\d{1,9}))?(.*)", version or FIRST_VERSION)
    if not parts:
        return f"{version}+{count}"
    return f"{parts[1]}.{parts[2] or 0}.{int(parts[3] or 0) + count}{parts[4]}"


def _heading(level: float) -> str:
    return f"### {LEVELS[level].title()} Confidence [conf:{level:.2f}]"
