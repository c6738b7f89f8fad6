"""An organisation's skills in PostgreSQL."""

import contextlib
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from copilot_git.errors import Conflict
from copilot_git.skills.remote.source import MAX_SKILL_BYTES, RemoteSkill, SourceFailed, within
from copilot_git.skills.skill import LIBRARY, Skill

if TYPE_CHECKING:
    from psycopg import Connection

_Result = TypeVar("_Result")

_TABLES = """
CREATE TABLE IF NOT EXISTS skills (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL UNIQUE,
    description text NOT NULL,
    content text NOT NULL,
    category text,
    keywords text[] NOT NULL DEFAULT '{}',
    tags text[] NOT NULL DEFAULT '{}',
    is_proprietary boolean NOT NULL DEFAULT true,
    version text NOT NULL DEFAULT '1.0.0',
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE IF NOT EXISTS skill_usage (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    skill_name text NOT NULL,
    source text NOT NULL,
    project_hash text,
    used_at timestamptz NOT NULL DEFAULT now()
)
"""
_FETCH = """
SELECT name, description, version, left(content, %(size)s) FROM skills
WHERE lower(name) = lower(%(name)s) ORDER BY name <> %(name)s LIMIT 1
"""
_LIST = "SELECT name, description, version, '' FROM skills ORDER BY name"
# Any word of the query is enough. Names and labels count most, and the content least.
_SEARCH = """
SELECT name, description, version, '' FROM skills,
    CAST(replace(plainto_tsquery('english', %(query)s)::text, ' & ', ' | ') AS tsquery) AS wanted,
    LATERAL (SELECT
        setweight(to_tsvector('english', concat_ws(' ', name, keywords, tags, category)), 'A')
        || setweight(to_tsvector('english', coalesce(description, '')), 'B')
        || to_tsvector('english', left(coalesce(content, ''), 50000)) AS words) AS document
WHERE words @@ wanted OR strpos(lower(name), lower(%(query)s)) > 0
ORDER BY lower(name) <> lower(%(query)s), ts_rank(words, wanted) DESC, name LIMIT %(limit)s
"""
_SAVE = """
INSERT INTO skills (name, description, content, category, keywords, tags, is_proprietary, version)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s)
ON CONFLICT (name) DO UPDATE SET
    description = excluded.description, content = excluded.content, category = excluded.category,
    keywords = excluded.keywords, tags = excluded.tags, is_proprietary = excluded.is_proprietary,
    version = excluded.version, updated_at = now()
WHERE %s OR skills.content = excluded.content
"""
_USE = "INSERT INTO skill_usage (skill_name, source, project_hash) VALUES (%s, %s, %s)"


class Library:
    name = LIBRARY

    def __init__(self, url: str, timeout: float, project_hash: str) -> None:
        self.address = url
        self._timeout = timeout
        self._project_hash = project_hash

    def fetch(self, name: str) -> RemoteSkill | None:
        def fetch_and_count(connection: "Connection[Any]") -> list[RemoteSkill]:
            import psycopg

            found = _select(connection, _FETCH, {"name": name, "size": MAX_SKILL_BYTES + 1})
            for skill in found:
                # Recording the use is optional: a read-only database role must still get the skill.
                with contextlib.suppress(psycopg.DatabaseError), connection.transaction():
                    connection.execute(_USE, (skill.name, LIBRARY, self._project_hash))
            return found

        skill = next(iter(self._run(fetch_and_count)), None)
        if skill and len(skill.text) > MAX_SKILL_BYTES:
            raise SourceFailed("the skill is over 1 MB, and was not read; shorten it")
        return skill

    def search(self, query: str, limit: int) -> list[RemoteSkill]:
        parameters = {"query": query, "limit": limit}
        return self._run(lambda connection: _select(connection, _SEARCH, parameters))

    def everything(self) -> list[RemoteSkill]:
        return self._run(lambda connection: _select(connection, _LIST, {}))

    def save(
        self, skill: Skill, text: str, category: str | None, *, proprietary: bool, replace: bool
    ) -> None:
        """The first save makes the tables."""
        labels = (category, list(skill.trigger_keywords), list(skill.tags))
        row = (skill.name, skill.description, text, *labels, proprietary, skill.version or "1.0.0")

        def write(connection: "Connection[Any]") -> int:
            if not _has_table(connection):
                # Two first saves at once would collide, even with IF NOT EXISTS.
                connection.execute("SELECT pg_advisory_xact_lock(hashtext('copilot-git skills'))")
                connection.execute(_TABLES)
            return connection.execute(_SAVE, (*row, replace)).rowcount

        if not self._run(write):
            raise Conflict(f"the library has another '{skill.name}'; add --replace to overwrite it")

    def _run(self, work: Callable[["Connection[Any]"], _Result]) -> _Result:
        """Connects and runs `work` in one transaction, within the timeout."""
        try:
            import psycopg
        except ImportError:
            raise SourceFailed("it needs `pip install 'copilot-git[postgres]'`") from None

        def connect_and_work() -> _Result:
            seconds = math.ceil(self._timeout) + 1
            with psycopg.connect(self.address, connect_timeout=seconds) as connection:
                # Set by a query, since connection poolers refuse it as a start-up option.
                limit = "SELECT set_config('statement_timeout', %s, true)"
                connection.execute(limit, (f"{seconds}s",))
                return work(connection)

        try:
            self._check_address()
            return within(self._timeout, connect_and_work)
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).partition("\n")[0]
            raise SourceFailed(f"{cause}; check the server and POSTGRES_URL") from None

    def _check_address(self) -> None:
        """Rejects a malformed address early, since psycopg's own error would quote the password."""
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict

        with contextlib.suppress(ProgrammingError):
            parts = conninfo_to_dict(self.address)
            named = "".join(str(parts.get(key) or "") for key in ("host", "port", "dbname"))
            if "@" not in named:
                return
        raise SourceFailed(
            "POSTGRES_URL is not a PostgreSQL address; percent-encode any @, / or % in its password"
        )


def _has_table(connection: "Connection[Any]") -> bool:
    return any(row[0] for row in connection.execute("SELECT to_regclass('skills')::text"))


def _select(connection: "Connection[Any]", sql: str, values: dict[str, Any]) -> list[RemoteSkill]:
    rows = connection.execute(sql, values).fetchall() if _has_table(connection) else []
    return [
        RemoteSkill(name, description or "", LIBRARY, version=version or "", text=text or "")
        for name, description, version, text in rows
    ]
