"""Decides, for each extension, whether it is applied, and why not."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from copilot_git.agents.extensions.candidates import Candidate, candidates
from copilot_git.agents.extensions.extension import (
    REQUIRED,
    Contents,
    Injection,
    WantedSkill,
    find_injections,
    read_contents,
)
from copilot_git.bundled import bundled
from copilot_git.errors import Invalid, NotFound
from copilot_git.knowledge.documents import documents_in
from copilot_git.knowledge.manifest import (
    FAIL,
    OVERRIDE,
    USE_BASE,
    USE_BASE_WITH_WARNING,
    agent_name,
)
from copilot_git.knowledge.paths import EXTENSIONS_FOLDER, confined
from copilot_git.knowledge.repositories import KnowledgeRepository
from copilot_git.markdown.encoding import Unreadable
from copilot_git.results import DETAIL, CamelCase
from copilot_git.skills.includes import expand_includes
from copilot_git.skills.roots import shown_path
from copilot_git.store.store import Store

APPLIED, FELL_BACK, FAILED, INACTIVE = "applied", "fell_back", "failed", "inactive"


@dataclass(frozen=True)
class Extension(CamelCase):
    """`reason` says why its status is not `applied`."""

    agent: str
    type: str
    source: str
    description: str
    required_skills: list[str]
    missing_skills: list[str]
    fallback: str
    status: str
    reason: str | None
    path: str
    content: str = field(metadata=DETAIL)


class Resolved(NamedTuple):
    extension: Extension
    contents: Contents
    injections: list[Injection]
    file: Path
    repository: KnowledgeRepository

    def instructions(self, store: Store) -> str:
        """It may `@include` a skill, a file beside it, or a document of its repository."""
        if "@include" not in self.contents.body:
            return self.contents.body
        roots = list(documents_in(store, self.repository).values())
        if self.file.is_relative_to(folder := self.repository.root / EXTENSIONS_FOLDER):
            roots.append(folder)
        return expand_includes(store, self.contents.body, self.file, roots=roots)


def list_extensions(store: Store, *, include_inactive: bool = False) -> list[Extension]:
    """The one in force for each agent; inactive ones are those that it hides, or not declared."""
    listed = (each for each in candidates(store) if include_inactive or not each.passed_over)
    return [_resolve(store, candidate).extension for candidate in listed]


def get_extension(store: Store, agent: str) -> Extension:
    if found := _for_agent(store, agent_name(agent)):
        return found.extension
    raise NotFound(f"'{agent}' has no extension in force; see `tc extension list --all`")


def extension_to_apply(store: Store, agent: str) -> Resolved | None:
    """None if the base agent is to be used. Raises Invalid if the extension forbids that."""
    found = _for_agent(store, agent)
    if not found or found.extension.status == APPLIED:
        return found
    extension = found.extension
    if extension.status == FAILED:
        raise Invalid(f"{agent} cannot run without its extension: {extension.reason}")
    # Silence is for a missing skill. A file that cannot be read is always worth a word.
    if extension.fallback != USE_BASE or not found.contents.text:
        store.warn(f"using the base {agent}: {extension.reason}")
    return None


def _for_agent(store: Store, agent: str) -> Resolved | None:
    own = [each for each in candidates(store) if each.declared.agent == agent]
    chosen = next((each for each in own if not each.passed_over), None)
    for other in own:
        # That the project hides a global extension is the rule, and no surprise.
        if other.passed_over and (not chosen or other.repository == chosen.repository):
            store.warn(f"{_shown(store, other)} is not applied: {other.passed_over}")
    return _resolve(store, chosen) if chosen else None


def _resolve(store: Store, candidate: Candidate) -> Resolved:
    repository, declared, passed_over = candidate
    path = _shown(store, candidate)
    file, contents, reason = _read(store, candidate, path)
    wanted = (*contents.skills, *(WantedSkill(name, REQUIRED) for name in declared.required_skills))
    injections = find_injections(store, repository, wanted)
    required = [each for each in injections if each.wanted.priority == REQUIRED]
    missing = [each.wanted.name for each in required if not each.skill]
    if missing and not reason:
        reason = (
            f"{path} requires skills that are not on this machine ({', '.join(missing)}); "
            "add them to the knowledge repository's skills/ folder"
        )
    fallback = declared.fallback or contents.fallback or USE_BASE_WITH_WARNING
    status = APPLIED if not reason else FAILED if fallback == FAIL else FELL_BACK
    extension = Extension(
        agent=declared.agent,
        type=declared.type,
        source=repository.tier,
        description=store.settings.guard.mask(declared.description) or contents.description,
        required_skills=[each.wanted.name for each in required],
        missing_skills=missing,
        fallback=fallback,
        status=INACTIVE if passed_over else status,
        reason=passed_over or reason,
        path=path,
        content=contents.text,
    )
    return Resolved(extension, contents, injections, file, repository)


def _read(store: Store, candidate: Candidate, path: str) -> tuple[Path, Contents, str | None]:
    """The file, what it holds, and what keeps that from being applied."""
    root, declared = candidate.repository.root, candidate.declared
    try:
        file = confined(root, declared.file, declared=True)
        contents = read_contents(store, file, declared.type)
    except Unreadable as error:
        return root, Contents(), f"{path}:{error.line}: {error.cause}"
    except Invalid as error:
        return root, Contents(), f"{root}: {error}"
    for key, said in (("type", contents.type), ("agent", contents.extends)):
        if said and said != (taken := getattr(declared, key)):
            store.warn(f"{path} gives its {key} as {said}, but is used as {taken}; make them agree")
    has_base = (bundled("templates") / "agents" / f"{declared.agent}.md").is_file()
    if not has_base and declared.type != OVERRIDE:
        advice = "use a name from `tc agent list`, or make it an override to add an agent"
        return file, contents, f"{path} extends {declared.agent}, which is no agent; {advice}"
    return file, contents, None


def _shown(store: Store, candidate: Candidate) -> str:
    return shown_path(store, str(candidate.repository.root / candidate.declared.file))
