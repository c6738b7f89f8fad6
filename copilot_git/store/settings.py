"""The team's settings in `.copilot/config.yml`, and the user's own."""

import contextlib
import json
import os
import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.errors import Invalid
from copilot_git.files import read_checked, write_checked
from copilot_git.git.repository import Repository
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.markdown.page import MAX_HEADER_BYTES
from copilot_git.store import fields, places
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.record import Problem
from copilot_git.store.sources import Source

if TYPE_CHECKING:
    from copilot_git.guard import Guard

FORMAT = 1
CONFIG_PATH = f"{STORE_FOLDER}/config.yml"
# The files of a store that has no records yet.
SETUP_PATHS = (CONFIG_PATH, f"{STORE_FOLDER}/.gitignore", f"{STORE_FOLDER}/.gitattributes")

# Each section of the team's settings, with the attribute that reads it.
_SECTIONS = {"skills": "dynamic_skill_loading", "claims": "lease_hours", "guard": "guard"}
_SECTIONS |= {"reflect": "frozen_paths", "recall": "_recall_triggers"}
_RECALL_TRIGGERS = ("on_prompt", "on_file", "on_failure")


class BadSettings(Invalid):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


class Settings:
    """Values as text, typed when asked for, so that an error can name the key and its line."""

    def __init__(self, path: str, values: dict[str, Any], lines: dict[str, int]) -> None:
        self.path = path
        self.values = values
        self._lines = lines

    def problem(self, key: str, message: str, severity: str = "error") -> Problem:
        return Problem(self.path, self._lines.get(key, 1), message, severity)

    def problems(self) -> Iterator[Problem]:
        """Checks every team setting, though a command reads only those that it needs."""
        for key in self.values.keys() - {"format", "project", *_SECTIONS}:
            yield self.problem(key, f"'{key}' is not a setting; check its spelling", "warning")
        for attribute in (*_SECTIONS.values(), "claims_remote"):
            try:
                getattr(self, attribute)
            except BadSettings as error:
                yield error.problem

    def section(self, key: str) -> dict[str, Any]:
        value = self.values.get(key) or {}
        if not isinstance(value, dict):
            raise BadSettings(self.problem(key, f"{key} must hold indented `key: value` lines"))
        return value

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if not isinstance(value, str | None):
            raise BadSettings(self.problem(key, f"{key} must be one line of text"))
        return value

    @property
    def lease_hours(self) -> float:
        value = self.section("claims").get("lease_hours") or "4"
        with contextlib.suppress(TypeError, ValueError):
            if 0 < float(value) <= 100_000:
                return float(value)
        raise BadSettings(self.problem("claims", "claims.lease_hours must be a number above 0"))

    @property
    def claims_remote(self) -> str | None:
        """Only a name: a cloned store must not choose where this clone connects to."""
        name = self.section("claims").get("remote") or None
        if name is None or (isinstance(name, str) and re.fullmatch(r"\w[\w.-]*", name)):
            return name
        message = "claims.remote must be a remote's name, such as origin, and not a URL or a path"
        raise BadSettings(self.problem("claims", message))

    @property
    def dynamic_skill_loading(self) -> bool:
        try:
            return fields.flag(self.section("skills").get("dynamic_loading") or "false")
        except ValueError as error:
            raise BadSettings(self.problem("skills", f"skills.dynamic_loading {error}")) from None

    def recalls(self, trigger: str) -> bool:
        """A bad value counts as on, since `lint` names it and a hook has nobody to ask."""
        with contextlib.suppress(BadSettings):
            return self._recall_triggers.get(trigger, True)
        return True

    @property
    def _recall_triggers(self) -> dict[str, bool]:
        triggers = {}
        for key, value in self.section("recall").items():
            try:
                if key not in _RECALL_TRIGGERS:
                    raise ValueError(f"is not a setting; use {', '.join(_RECALL_TRIGGERS)}")
                triggers[key] = fields.flag(value or "true")
            except ValueError as error:
                raise BadSettings(self.problem("recall", f"recall.{key} {error}")) from None
        return triggers

    @property
    def frozen_paths(self) -> list[str]:
        try:
            return fields.text_list(self.section("reflect").get("frozen") or [])
        except ValueError:
            message = "reflect.frozen must be a list of globs, each in quotes"
            raise BadSettings(self.problem("reflect", message)) from None

    @cached_property
    def guard(self) -> "Guard":
        from copilot_git.guard import Guard

        section = self.section("guard")
        try:
            return Guard(section)
        except Invalid as error:
            raise BadSettings(self.problem("guard", str(error))) from None


def store_holder(repository: Repository) -> Repository:
    """The repository whose store applies: a submodule with none uses its superproject's."""
    outer: Repository | None = repository
    while outer and not os.path.lexists(outer.root / CONFIG_PATH):
        outer = outer.superproject()
    return outer or repository


def team_settings(source: Source, cache_folder: Path | None = None) -> Settings:
    """The defaults if there is no `config.yml`. A store that a newer release wrote is refused."""
    try:
        data = source.read(CONFIG_PATH)
    except Unreadable as error:
        raise BadSettings(Problem(CONFIG_PATH, error.line, error.cause)) from None
    if data is None:
        return Settings(CONFIG_PATH, values={}, lines={})
    return parse_team_settings(data, cache_folder)


def parse_team_settings(data: bytes, cache_folder: Path | None = None) -> Settings:
    settings = _parse(CONFIG_PATH, data, cache_folder)
    version = settings.text("format") or str(FORMAT)
    if not version.isdecimal() or not int(version):
        raise BadSettings(settings.problem("format", f"format must be a number, such as {FORMAT}"))
    if int(version) > FORMAT:
        message = (
            f"this store has format {version}, which is newer than the format {FORMAT} "
            "that this copilot-git reads; upgrade copilot-git"
        )
        raise BadSettings(settings.problem("format", message))
    return settings


def user_settings(cache_folder: Path | None = None) -> Settings:
    """The only file that may name another model, a URL or a path outside the repository."""
    file = places.user_settings_file(cache_folder)
    if not file.is_file():
        return Settings(str(file), values={}, lines={})
    return _parse(str(file), file.read_bytes(), cache_folder)


def _parse(path: str, data: bytes, cache_folder: Path | None) -> Settings:
    """Keeps the result as JSON: importing the YAML parser would slow every command."""
    name = f"settings-{zlib.crc32(path.encode(errors='replace')):08x}"
    cached = cache_folder / name if cache_folder else None
    if cached and (parsed := read_checked(cached, stamp=data)):
        return Settings(path, *json.loads(parsed))
    from copilot_git.markdown.header import parse

    try:
        if len(data) > MAX_HEADER_BYTES:
            raise Unreadable(1, "the file is over 256 KB; shorten it")
        entries = parse(decode(data)[0])
    except Unreadable as error:
        raise BadSettings(Problem(path, error.line, error.cause)) from None
    values = {key.lower(): entry.value for key, entry in entries.items()}
    lines = {key.lower(): entry.line for key, entry in entries.items()}
    if cached:
        write_checked(cached, json.dumps([values, lines]).encode(), stamp=data)
    return Settings(path, values, lines)
