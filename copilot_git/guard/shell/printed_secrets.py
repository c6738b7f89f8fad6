"""Commands whose output is a secret, when that output would reach the conversation."""

import re
from collections.abc import Iterator, Sequence

from copilot_git.guard.names import Holds, what_name_holds
from copilot_git.guard.shell import pipes
from copilot_git.guard.shell.command import Command
from copilot_git.guard.shell.rules import only_previews
from copilot_git.guard.shell.rules.harm import Harm
from copilot_git.guard.shell.rules.tools import Use, by_program, harm_among
from copilot_git.guard.shell.site import Read
from copilot_git.guard.shell.walk import commands_in

_VARIABLE = Harm("secret", "prints a secret variable", 'test that it is set: [ -n "$NAME" ]')
_ENVIRONMENT = Harm(
    "secret", "prints the environment, with its secrets", "list the names: env | cut -d= -f1"
)
_TOKEN = Harm(
    "secret", "prints a token or a stored secret", "use it unseen: NAME=$(THIS COMMAND) PROGRAM"
)
_SETTINGS = Harm("secret", "prints settings with their secrets", "pipe it to grep for one setting")
_COMPOSED = _SETTINGS._replace(safer="add --quiet to validate, or --no-interpolate to read it")

_NO_VALUES = (
    r"-q|--(quiet|no-interpolate|services|volumes|profiles|images|networks|hash.*|output.*)|-o"
)
# A new row also needs its words in triggers.py.
_USES = by_program(
    Use(_TOKEN, "gh glab", "auth token"),
    Use(_TOKEN, "gh glab", "auth status", needs="-t|--show-token"),
    Use(_TOKEN, "git", "credential fill"),
    Use(_TOKEN, "gcloud", needs=r"auth print-(access|identity)-token"),
    Use(_TOKEN, "gcloud", "secrets versions access", unless="--out-file.*"),
    Use(_TOKEN, "az", "account get-access-token", unless="--query=(?!accessToken).*"),
    Use(_TOKEN, "az", "keyvault secret show", unless="--query=(?!value).*"),
    Use(_TOKEN, "aws", "secretsmanager get-secret-value", unless="--query=(?!Secret).*"),
    Use(_TOKEN, "aws", r"ssm get-parameters?(-by-path)?", needs="--with-decryption"),
    Use(_TOKEN, "aws", "ecr|sts|configure get-login-password|get-session-token|export-credentials"),
    Use(_TOKEN, "aws", r"configure get \S*(secret_access_key|session_token)"),
    Use(_TOKEN, "kubectl oc", r"get secrets?(/\S+)?", needs=r"(-o|--output)=?(yaml|json|go-t).*"),
    Use(_TOKEN, "kubectl oc", "config view", needs="--raw"),
    Use(_TOKEN, "vault", "kv get"),
    Use(_TOKEN, "vault", "print token"),
    Use(_TOKEN, "op", "read", unless="-o|--out-file.*"),
    Use(_TOKEN, "op", "item get", needs="--reveal"),
    Use(_TOKEN, "bw", "get password|item"),
    Use(_TOKEN, "security", r"find-(generic|internet)-password", needs="-[wg]"),
    Use(_TOKEN, "heroku", "auth:token"),
    Use(_TOKEN, "fly flyctl", "auth token"),
    Use(_TOKEN, "doppler infisical", "secrets get|download"),
    Use(_SETTINGS, "heroku", "config"),
    Use(_SETTINGS, "railway", "variables", unless="--set.*|set|delete"),
    Use(_COMPOSED, "docker podman", "compose config|convert", unless=_NO_VALUES),
    Use(_COMPOSED, "docker-compose podman-compose", "config", unless=_NO_VALUES),
)
_SECRET_NAME = r"(?:\w*_)?(?:\w*(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)|\w+_(?:PASS|PAT|PWD))"
_ADDRESS_WITH_LOGIN = r"\w*(?:(?:DATABASE|DB|POSTGRES|MYSQL|MONGO\w*)_UR[IL]|CONNECTION_STRING)"
_SECRET_SEARCH = r"(?i)key|token|secret|pass|auth|cred|api|aws|database|postgres|openai|anthropic"


def printed_secrets(script: str, read: Read | None) -> Iterator[tuple[Command, Harm]]:
    # The other rules take `${NAME:-default}` for its default, but it prints the value if it can.
    commands = commands_in(re.sub(r"\$\{(\w+):?-[^{}\n]{0,80}\}", r"${\1}", script), read)
    is_loaded = False
    for command in commands:
        harm = _harm_of(command)
        if harm and _is_shown(commands, command, harm, is_loaded):
            yield command, harm
        loads = command.name in ("source", ".") or command.is_captured
        is_loaded = is_loaded or (loads and any(".env" in arg for arg in command.args))


def _harm_of(command: Command) -> Harm | None:
    name, operands = command.name, command.operands()
    if only_previews(command):
        return None
    if name == "printenv" and operands:
        return _VARIABLE if any(map(_holds_secret, operands)) else None
    if name in ("env", "printenv") or command.text in ("set", "Get-ChildItem env:"):
        return _ENVIRONMENT
    if name in pipes.PRINTERS and "-v" not in command.args:
        variables = re.findall(r"\$\{(\w{1,80})(?::\?)?\}", command.text)
        return _VARIABLE if any(map(_holds_secret, variables)) else None
    return harm_among(_USES, command)


def _holds_secret(name: str) -> bool:
    if re.fullmatch(_ADDRESS_WITH_LOGIN, name[:80]):
        return True
    holds = what_name_holds("", name, "=") if re.fullmatch(_SECRET_NAME, name[:80]) else None
    return holds in (Holds.PASSWORD, Holds.KEY, Holds.TOKEN)


def _is_shown(commands: Sequence[Command], source: Command, harm: Harm, is_loaded: bool) -> bool:
    stage, *later = pipes.stages(commands, source)
    for stage in later:
        if stage.name not in pipes.FILTERS or _narrows(stage, harm, is_loaded):
            return False
    if pipes.output_file(stage):
        return False
    if not stage.is_captured:
        return True
    if source.name in pipes.PRINTERS:
        return False
    return any(
        user.name in pipes.PRINTERS and _is_shown(commands, user, _VARIABLE, is_loaded)
        for user in pipes.users_of(commands, " ".join([source.name, *source.args[:2]]))
    )


def _narrows(stage: Command, harm: Harm, is_loaded: bool) -> bool:
    """Whether a filter is there to keep the secret out."""
    if pipes.drops_values(stage) or (stage.name == "head" and stage.has("-c")):
        return True
    if stage.name in ("jq", "yq"):
        return not re.fullmatch(r"(?i)\.?|.*(secret|token|pass|env).*|\.data", _subject(stage))
    if stage.name in pipes.SEARCHERS and harm not in (_VARIABLE, _TOKEN):
        return not (is_loaded or stage.has("-v") or re.search(_SECRET_SEARCH, _subject(stage)))
    return stage.name in ("cut", "sed", "awk") and harm is not _ENVIRONMENT


def _subject(stage: Command) -> str:
    return " ".join(stage.operands(("-A", "-B", "-C")))
