"""Passes what a remote source sent through the guard."""

import re
from dataclasses import replace

from copilot_git.guard.findings import DESTRUCTIVE_COMMAND
from copilot_git.guard.scanner import ALLOW_COMMENTS
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import split_text
from copilot_git.skills.frontmatter import read_skill
from copilot_git.skills.remote.source import RemoteSkill, SourceFailed
from copilot_git.skills.roots import SKILL_FILE
from copilot_git.skills.skill import Skill, skill_from
from copilot_git.store.secrets import masked
from copilot_git.store.store import Store


def screened(store: Store, fetched: RemoteSkill) -> tuple[Skill, str]:
    """The skill and its body, with secrets masked.

    Raises SourceFailed if it is another skill than was listed, or has a command that is blocked.
    """
    guard = store.settings.guard
    # Disable `guard:allow` comments, or a remote skill could exempt its own lines.
    text = re.sub("|".join(map(re.escape, ALLOW_COMMENTS)), "[ignored]", fetched.text)
    try:
        page = split_text(text)
        skill = read_skill(page, fetched.name)
    except Unreadable as error:
        raise SourceFailed(f"its '{fetched.name}' cannot be read: {error}") from None
    if skill.name.casefold() != fetched.name.casefold():
        raise SourceFailed(f"the file listed as '{fetched.name}' has another name; ask its author")
    if not page.body.strip():
        raise SourceFailed(f"its '{fetched.name}' is empty; ask its author")
    for finding in guard.scan_file(SKILL_FILE, text.encode()).findings:
        place = f"'{fetched.name}', line {finding.line}: {finding.message}"
        if finding.rule == DESTRUCTIVE_COMMAND and finding.action == "block":
            remedy = f'if it is harmless: tc guard allow {finding.fingerprint} --reason "..."'
            raise SourceFailed(f"the guard refused {place} [{finding.rule}]; {remedy}")
        store.warn(f"{fetched.source}: {place} [{finding.rule}]")
    skill = replace(
        skill,
        description=fetched.description or skill.description,
        source=fetched.source,
        author=fetched.author or skill.author,
        version=skill.version or fetched.version,
    )
    return skill_from(masked(guard, SKILL_FILE, vars(skill))), guard.mask(page.body, SKILL_FILE)
