"""Statements given to a database client."""

import re
from collections.abc import Iterator

from copilot_git.guard.shell.command import Command
from copilot_git.guard.shell.rules.harm import Harm
from copilot_git.guard.shell.triggers import SQL_CLIENTS

DROPS_DATABASE = Harm(
    "database",
    "deletes a whole database",
    "take a dump first (pg_dump, mysqldump, mongodump), and let a person drop it",
    catastrophic=True,
)
_DROPS_TABLE = Harm(
    "database", "deletes a table's data", "ALTER TABLE name RENAME TO name_old, in a migration"
)
_EVERY_ROW = Harm(
    "database", "deletes or overwrites every row", "add a WHERE clause, and try it with SELECT"
)
_EVERY_DOCUMENT = Harm(
    "database", "deletes a whole collection", "deleteMany({FILTER}), tried with countDocuments"
)
_FLUSHES = Harm("database", "deletes every key", "redis-cli DEL KEY", catastrophic=True)

# A name that marks data as disposable, such as `app_test` or `tmp`.
SCRATCH = (
    r"(?i:(?!\S*prod(uction)?(\b|_))"
    r"(\S{0,80}[_./:=-])?(test(s|ing|db)?|te?mp|scratch|ci|e2e|memory:)([_.\d-]\S*)?)"
)
_SQL_CLIENTS = frozenset(SQL_CLIENTS.split())
_SQL_TEXTS = re.compile(
    r"'[^']*+'?|(?<=[ (=])\"\w*+[ ;][^\"]*+\"?|--[^\n]*|/\*.*?(?:\*/|\Z)|\$\$.*?(?:\$\$|\Z)", re.S
)
_JS_TEXTS = re.compile(r"""'[^']*+'?|"[^"]*+"?|//[^\n]*""")
_ATTACHED = re.compile(
    r"^(--?[\w-]+=|-[A-Za-z]{0,3}?[ceqQ](?=(?i:drop|delete|truncate|update|alter)\s))"
)
_ALWAYS_TRUE = r"(?!.*\bwhere\b(?! (1|true|1 ?= ?1|id (is not null|>=? ?0))($| returning)))"
# What can stand before a statement without a semicolon, in a block, a batch or a common table.
_LEAD_IN = re.compile(
    r"^(do|begin|use|if|with) .{0,300}?\b(?=drop |delete from |truncate |update \S+ set )"
)
_ANONYMOUS_BLOCK = re.compile(r"\bdo\s+\$\$(.*?)(?:\$\$|\Z)", re.S)
_BUILT_AND_RUN = re.compile(r"\b(execute|select) (?:format\()?'(?:drop table|truncate) ")
_SUBQUERY = re.compile(r"\( ?select [^()]*+\)")
_STATEMENTS = (
    (r"drop (database|keyspace)\b", DROPS_DATABASE),
    (
        r"drop (schema|owned|tablespace)\b|drop user \S+ cascade",
        DROPS_DATABASE._replace(message="deletes a whole schema"),
    ),
    (r"drop (table|measurement)\b|truncate \S", _DROPS_TABLE),
    (r"alter table (if exists )?\S+ drop (column |partition |\S+( cascade)?$)", _DROPS_TABLE),
    (rf"delete (from \S|\S+$){_ALWAYS_TRUE}(?!.* (limit|using|join) )", _EVERY_ROW),
    (rf"update \S+ ((as )?\w+ )?set {_ALWAYS_TRUE}(?!.* limit )", _EVERY_ROW),
    (r"match \(\w+\) detach delete", _EVERY_ROW),
)
_DROPPED_NAME = re.compile(r"(?:drop \w+|truncate(?: table)?|delete from) (?:if exists )?([^ ,]+)$")


def harm_of(command: Command) -> Harm | None:
    name = command.name
    if name in ("mongo", "mongosh"):
        return _mongo(command)
    if name in ("redis-cli", "valkey-cli", "keydb-cli"):
        return _redis(command)
    if name in ("nc", "ncat", "netcat", "telnet"):
        return _FLUSHES if re.match(r"(?i)\s*flush(_?all|db)\b", command.stdin) else None
    if _takes_sql(command):
        return max(_sql(command), key=lambda harm: harm.catastrophic, default=None)
    return None


def _takes_sql(command: Command) -> bool:
    if command.name == "curl":  # ClickHouse's port
        return any(":8123" in arg for arg in command.args)
    if command.name in ("prisma", "supabase", "wp"):
        return "execute" in command.args or "query" in command.args
    consoles = ("dbshell", "pg:psql", "dbconsole")
    return command.name in _SQL_CLIENTS or any(word in command.args[:3] for word in consoles)


def _sql(command: Command) -> Iterator[Harm]:
    if ":memory:" in command.args:
        return
    for text in [*(_ATTACHED.sub("", arg) for arg in command.args), command.stdin]:
        statements = _statements(text.lower())
        if "rollback" in statements and "commit" not in statements:
            continue
        for statement in statements:
            dropped = _DROPPED_NAME.match(statement)
            if dropped and re.fullmatch(SCRATCH, dropped[1].strip('`"[]')):
                continue
            yield from (harm for pattern, harm in _STATEMENTS if re.match(pattern, statement))


def _statements(text: str) -> list[str]:
    """Each statement that is run, without its strings, comments and subqueries."""
    blocks = _ANONYMOUS_BLOCK.findall(text)
    built = [match[1] for match in _BUILT_AND_RUN.finditer(text)]
    runs_built = (blocks and "execute" in built) or (built and "\\gexec" in text)
    code = _SQL_TEXTS.sub(" ", ";\n".join([text, *blocks, "truncate all" if runs_built else ""]))
    code = re.sub(r"(?m)^[ \t]*+([\\.][a-z].*|go$)", ";", code)
    statements = (_SUBQUERY.sub("()", " ".join(each.split())) for each in code.split(";"))
    return [_LEAD_IN.sub("", statement) for statement in statements]


def _mongo(command: Command) -> Harm | None:
    texts = (_JS_TEXTS.sub("_", text) for text in [*command.args, command.stdin])
    code = "".join(";".join(texts).split())
    if ".dropDatabase(" in code:
        return DROPS_DATABASE
    empties = re.search(r"\.drop\(\)|\.(deleteMany|remove)\((\{\}[,)]|\))|\(\{\},\{\$unset", code)
    return _EVERY_DOCUMENT if empties else None


def _redis(command: Command) -> Harm | None:
    operands = command.operands(("-h", "-p", "-n", "-a", "-u", "-s", "--user", "--pass"))
    if "--cluster" in command.args:
        operands = operands[2:]
    lines = [operands, *(line.split() for line in command.stdin.splitlines())]
    flushes = any(words and words[0].lower() in ("flushall", "flushdb") for words in lines)
    deletes_all = " ".join(operands).lower() in ("del *", "unlink *")
    scripted = re.match(r"eval .*call\(.flush(all|db)", " ".join(operands).lower())
    return _FLUSHES if flushes or deletes_all or scripted else None
