"""Merges an extension into an agent's instructions, one `##` section at a time."""

from collections.abc import Callable, Sequence

from copilot_git.markdown.fences import with_fences_closed
from copilot_git.markdown.sections import Section, split_sections
from copilot_git.store.fields import fold

_MERGED_LEVEL = range(2, 3)


def merge_sections(
    base: str,
    addition: str,
    *,
    override: Sequence[str] = (),
    preserve: Sequence[str] = (),
    warn: Callable[[str], None],
) -> str:
    """A section named in `override` replaces the base's, and one in `preserve` leaves it alone.

    Any other is appended to the base's section with its heading, or else added at the end.
    """
    opening, *sections = split_sections(base, _MERGED_LEVEL)
    introduction, *added = split_sections(with_fences_closed(addition), _MERGED_LEVEL)
    places = {_key(section.title): at for at, section in enumerate(sections)}
    kept = set(map(_key, preserve)) & places.keys()
    to_replace = set(map(_key, override))
    for title in override:
        if _key(title) not in {_key(section.title) for section in added}:
            warn(f"overrideSections names '{title}', but the file has no `## {title}`; add one")
        elif _key(title) not in places:
            known = ", ".join(section.title for section in sections)
            warn(f"the agent has no section '{title}' to replace, so it is added; it has {known}")
    for section in added:
        key = _key(section.title)
        if key in kept:
            warn(f"'{section.title}' is in preserveSections, so the file's text for it is not used")
        elif key not in places:
            sections.append(section)
        elif key in to_replace:
            sections[places[key]] = section
            # A second section with this heading adds to the first.
            to_replace.remove(key)
        else:
            sections[places[key]] = _joined(sections[places[key]], section.body)
    # The agent keeps its own title.
    untitled = "\n".join(part.body for part in split_sections(introduction.body, range(1, 2)))
    return "\n\n".join(
        filter(None, (each.text for each in (_joined(opening, untitled), *sections)))
    )


def has_section(text: str, title: str) -> bool:
    return any(_key(each.title) == _key(title) for each in split_sections(text, _MERGED_LEVEL))


def _joined(section: Section, more: str) -> Section:
    return section._replace(body=section.body.rstrip() + "\n\n" + more.strip("\n"))


def _key(title: str) -> str:
    """The same whatever the case, emphasis or punctuation, though `C#` is not `C++`."""
    return fold(title.lstrip("# ").replace("#", "sharp").replace("+", "plus")) or title
