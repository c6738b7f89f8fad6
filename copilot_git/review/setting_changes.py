"""What changed in `config.yml`, setting by setting, and whether the guard now lets more pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.guard.settings import ACTIONS, read_settings
from copilot_git.review.secrets import Masker
from copilot_git.store.settings import Settings


@dataclass(frozen=True)
class SettingChange:
    """An item that joined or left a list is a change of its own, with None on the other side."""

    key: str
    before: Any
    after: Any
    weakens_guard: bool


def setting_changes(before: Settings, after: Settings, mask: Masker) -> list[SettingChange]:
    """Those that weaken the guard come first."""
    old, new = _in_effect(before), _in_effect(after)
    # A new store: report only the guard settings that differ from the defaults.
    if not before.values:
        new = {"guard": new.get("guard")}
    changes = [
        SettingChange(
            mask.text(key), mask.value(key, was), mask.value(key, now), _weakens(key, was, now)
        )
        for key, was, now in _differences("", old, new)
    ]
    return sorted(changes, key=lambda each: (not each.weakens_guard, each.key[:5] != "guard"))


def _in_effect(settings: Settings) -> dict[str, Any]:
    """With the guard's defaults filled in, since setting a key replaces its default."""
    try:
        written = settings.section("guard")
        guard = read_settings(written)
    except Invalid:
        return settings.values
    effective = {
        "actions": dict(guard.actions),
        "protected_branches": list(guard.protected_branches),
        "max_file_mb": round(guard.max_file_bytes / 2**20, 6),
    }
    return {**settings.values, "guard": {**written, **effective}}


def _differences(key: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    if old == new:
        return
    if isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        for name in old | new:
            yield from _differences(f"{key}.{name}".lstrip("."), old.get(name), new.get(name))
    elif isinstance(old, list | None) and isinstance(new, list | None):
        old, new = old or [], new or []
        yield from ((key, item, None) for item in old if item not in new)
        yield from ((key, None, item) for item in new if item not in old)
    # An action that appears or disappears with its rule is already reported under guard.rules.
    elif not (key.startswith("guard.actions.") and None in (old, new)):
        yield key, old, new


def _weakens(key: str, old: Any, new: Any) -> bool:
    if key.startswith("guard.actions.") and old in ACTIONS and new in ACTIONS:
        return ACTIONS.index(new) > ACTIONS.index(old)
    if key == "guard.max_file_mb" and isinstance(old, float) and isinstance(new, float):
        return new < old
    if key == "guard.allow":
        return new is not None
    return key in ("guard.rules", "guard.protected_branches") and new is None
