"""Suggested skills. They are local state until one is approved, which writes its SKILL.md."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from copilot_git.errors import AmbiguousId, Conflict, NotFound
from copilot_git.markdown.page import split_text
from copilot_git.reflect.extraction.detectors import find_patterns, find_standing_rules
from copilot_git.reflect.extraction.documents import Document, read_documents
from copilot_git.reflect.extraction.drafts import (
    APPROVED,
    PENDING,
    REJECTED,
    Example,
    Pattern,
    Suggestion,
    draft,
    skill_text,
)
from copilot_git.reflect.extraction.vocabulary import terms_of
from copilot_git.skills.discovery import discover
from copilot_git.skills.roots import SKILL_FILE
from copilot_git.skills.skill import PROJECT
from copilot_git.store.kinds import MEMORY, SKILLS_FOLDER, TASK, WORK_PRODUCT
from copilot_git.store.local import Collection
from copilot_git.store.store import Store

_ANNOUNCED_CONFIDENCE = 0.75
_MOST_ANNOUNCED = 2
_MOST_PENDING = 50
# How many documents of each kind are read, and how much of each.
_NEWEST, _CHARACTERS = 1500, 20_000
_STATE, _LAST_READ = "skill-extraction", "last-read"


@dataclass(frozen=True)
class SuggestedSkill(Suggestion):
    """`content` is the whole SKILL.md, which approving writes at `path`."""

    path: str = ""
    content: str = ""


def extract_skills(store: Store, *, limit: int | None = None) -> list[Suggestion]:
    """The pending suggestions, surest first. Writes nothing in the work tree."""
    stamp = _stamp(store)
    patterns = find_patterns(read_documents(store, _NEWEST, _CHARACTERS))
    with store.local.lock():
        current = _reconciled(store, patterns)[:_MOST_PENDING]
        for old in _stored(store):
            if old.status == PENDING and all(old.id != each.id for each in current):
                _forget(store, old)
        for each in current:
            _keep(store, each)
        store.local.collection(_STATE).put(_LAST_READ, stamp)
    return current[:limit]


def list_suggestions(
    store: Store, *, status: str | None = PENDING, limit: int | None = None
) -> list[Suggestion]:
    """Extracts first, if the records or commits have changed since. None is any status."""
    if status in (PENDING, None) and store.local.collection(_STATE).get(_LAST_READ) != _stamp(
        store
    ):
        extract_skills(store)
    stored = _stored(store)
    return [each for each in stored if status in (each.status, None)][:limit]


def suggest_standing_rules(store: Store, documents: Sequence[Document]) -> list[Suggestion]:
    """Keeps and returns the new suggestions that are sure enough to announce."""
    rules = find_standing_rules(documents)
    sure = [each for each in rules if each.confidence >= _ANNOUNCED_CONFIDENCE]
    if not sure:
        return []
    with store.local.lock():
        known = {each.id for each in _stored(store)}
        new = [each for each in _reconciled(store, sure) if each.id not in known][:_MOST_ANNOUNCED]
        for each in new:
            _keep(store, each)
    return new


def preview_suggestion(store: Store, reference: str | None = None) -> SuggestedSkill:
    """Without a reference, this and the next two functions take the surest pending suggestion."""
    from copilot_git.skills.new_skill import skill_page

    found = _find(store, reference)
    triggers = {"trigger-keywords": found.trigger_keywords, "trigger-paths": found.trigger_files}
    page = skill_page(found.name, found.description, split_text(skill_text(found)), triggers)
    return SuggestedSkill(**vars(found), path=_path(found), content=page.text)


def approve_suggestion(
    store: Store,
    reference: str | None = None,
    *,
    name: str | None = None,
    description: str | None = None,
    content: str | None = None,
) -> SuggestedSkill:
    """`content` is an edited SKILL.md, or its body. No existing skill is overwritten."""
    from copilot_git.skills.frontmatter import read_skill
    from copilot_git.skills.save import save_skill

    with store.local.lock():
        found = _find(store, reference)
        edited = read_skill(split_text(content or ""), found.name)
        found = replace(
            found,
            name=name or edited.name,
            description=description or _own_description(content) or found.description,
            trigger_keywords=list(edited.trigger_keywords or found.trigger_keywords),
            trigger_files=list(edited.trigger_paths or found.trigger_files),
            status=APPROVED,
            reason=None,
        )
        try:
            save_skill(
                store,
                found.name,
                skill_text(found) if content is None else content,
                description=found.description,
                keywords=found.trigger_keywords,
                paths=found.trigger_files,
            )
        except Conflict:
            raise Conflict(f"{_path(found)} exists already; edit it, or give --name") from None
        written = (store.tree.read(_path(found)) or b"").decode(errors="replace")
        _keep(store, found)
    return SuggestedSkill(**vars(found), path=_path(found), content=written)


def reject_suggestion(
    store: Store, reference: str | None = None, *, reason: str | None = None
) -> Suggestion:
    """Its pattern is not suggested again in this clone, in any wording."""
    with store.local.lock():
        found = _find(store, reference)
        if found.status == APPROVED and store.tree.locate(_path(found)).exists():
            raise Conflict(f"{found.id} is approved already; delete {_path(found)} first")
        masked = reason and store.settings.guard.mask(reason, _path(found))
        found = replace(found, status=REJECTED, reason=masked or found.reason)
        _keep(store, found)
    return found


def _stored(store: Store) -> list[Suggestion]:
    """Surest first."""
    found = []
    for value in _collection(store).items().values():
        # Skip one that another release stored with other keys; the next extraction remakes it.
        with contextlib.suppress(TypeError, KeyError):
            examples = [Example(**each) for each in value["examples"]]
            found.append(Suggestion(**value | {"examples": examples}))
    return _by_confidence(found)


def _by_confidence(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    return sorted(suggestions, key=lambda each: (-each.confidence, each.name))


def _keep(store: Store, suggestion: Suggestion) -> None:
    _collection(store).put(suggestion.id.lower(), asdict(suggestion))


def _forget(store: Store, suggestion: Suggestion) -> None:
    _collection(store).remove(suggestion.id.lower())


def _stamp(store: Store) -> str:
    stamp = store.records.catalog.stamp(MEMORY, WORK_PRODUCT, TASK)
    return " ".join([stamp, store.repository.find_commit("HEAD") or ""])


def _reconciled(store: Store, patterns: Sequence[Pattern]) -> list[Suggestion]:
    """Drafts of the patterns that are not decided yet. One that was pending keeps its id."""
    known, skills = _stored(store), discover(store)
    # A teammate's decisions are in their own clone, but a skill that they approved is in ours.
    taught = [
        terms_of(" ".join([each.description, *each.trigger_keywords, *each.trigger_paths]))
        for each in skills
        if each.source == PROJECT
    ]
    names = {each.name for each in skills}
    drafts: dict[str, Suggestion] = {}
    for found in patterns:
        made = draft(found)
        same = [each for each in known if each.id == made.id or _is_same(found, each)]
        if any(each.status != PENDING for each in same) or any(found.terms <= t for t in taught):
            continue
        made = replace(made, id=next((e.id for e in same if e.id not in drafts), made.id))
        if made.name in names:
            made = replace(made, name=f"{made.name}-{made.id[-6:]}")
        names.add(made.name)
        drafts.setdefault(made.id, made)
    return _by_confidence(drafts.values())


def _is_same(found: Pattern, known: Suggestion) -> bool:
    """New evidence can reword a pattern, so it is known by most of its examples or terms."""
    texts = {each.text for each in found.evidence}
    cited = sum(each.text in texts for each in known.examples)
    shared = len(found.terms.intersection(known.terms))
    return 2 * cited > len(known.examples) or 3 * shared > 2 * max(
        len(found.terms), len(known.terms)
    )


def _own_description(content: str | None) -> str | None:
    from copilot_git.skills.frontmatter import frontmatter_of

    written = frontmatter_of(split_text(content or "")).get("description")
    return written if isinstance(written, str) else None


def _find(store: Store, reference: str | None) -> Suggestion:
    known = _stored(store)
    if reference is None:
        if surest := next((each for each in known if each.status == PENDING), None):
            return surest
        raise NotFound("no suggestion is pending; run `tc skill extract`")
    wanted = reference.strip().lower()
    start = f"sug-{wanted.removeprefix('sug-')}"
    matches = [each for each in known if each.name == wanted] or [
        each for each in known if wanted and each.id.lower().startswith(start)
    ]
    if len(matches) > 1:
        named = ", ".join(each.id for each in matches)
        raise AmbiguousId(f"'{reference}' matches {named}; give the whole id")
    if not matches:
        raise NotFound(f"Suggestion '{reference}' not found; see `tc skill suggestions`")
    return matches[0]


def _path(suggestion: Suggestion) -> str:
    return f"{SKILLS_FOLDER}/{suggestion.name}/{SKILL_FILE}"


def _collection(store: Store) -> Collection:
    return store.local.collection("skill-suggestions")
