"""Commands whose output is a secret, when that output would reach the conversation."""

import re
from collections.abc import Iterator, Sequence

from copilot_git.guard.file_names import live_names
from copilot_git.guard.names import Holds, what_name_holds
from copilot_git.guard.shell import pipes
from copilot_git.guard.shell.command import Command, resolve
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
    Use(_TOKEN, "az", "storage|cognitiveservices account keys list"),
    Use(_TOKEN, "az", "acr credential show"),
    Use(_TOKEN, "az", needs="list-keys|show-connection-string"),
    Use(_TOKEN, "aws", "iam|sts create-access-key|assume-role"),
    Use(_TOKEN, "aws", "ecr|codeartifact get-authorization-token"),
    Use(_TOKEN, "aws", "secretsmanager get-secret-value", unless="--query=(?!Secret).*"),
    Use(_TOKEN, "aws", r"ssm get-parameters?(-by-path)?", needs="--with-decryption"),
    Use(_TOKEN, "aws", "ecr|sts|configure get-login-password|get-session-token|export-credentials"),
    Use(_TOKEN, "aws", r"configure get \S*(secret_access_key|session_token)"),
    Use(_TOKEN, "kubectl oc", r"get secrets?(/\S+)?", needs=r"(-o|--output)=?(yaml|json|go-t).*"),
    Use(_TOKEN, "kubectl oc", "config view", needs="--raw"),
    Use(_TOKEN, "kubectl oc", "create token"),
    Use(_TOKEN, "oc", "whoami", needs="-t|--show-token"),
    Use(_TOKEN, "vault", "kv get"),
    Use(_TOKEN, "vault", r"read (secret|kv|\S+/creds)/\S+"),
    Use(_TOKEN, "pass gopass", "show", unless="-c|--clip"),
    Use(_TOKEN, "keyring secret-tool", "get|lookup"),
    Use(_TOKEN, "gpg", needs="--export-secret-keys?", unless="-o|--output.*"),
    Use(_SETTINGS, "sops", needs="-d|(--)?decrypt", unless="-i|--in-place|--output(=.*)?"),
    Use(_SETTINGS, "ansible-vault rails", "view|credentials:show"),
    Use(_SETTINGS, "pulumi", needs="--show-secrets"),
    Use(_SETTINGS, "terraform tofu", "state pull"),
    Use(_SETTINGS, "docker podman", needs=r"inspect .*\.Config\.Env.*"),
    Use(_TOKEN, "vault", "print token"),
    Use(_TOKEN, "op", "read", unless="-o|--out-file.*"),
    Use(_TOKEN, "op", "item get", needs="--reveal"),
    Use(_TOKEN, "bw", "get password|item"),
    Use(_TOKEN, "security", r"find-(generic|internet)-password", needs="-[wg]"),
    Use(_TOKEN, "npm pnpm yarn", r"config get \S*_auth\w*"),
    Use(_SETTINGS, "dotenvx", "get"),
    Use(_SETTINGS, "netlify", "env:list", needs="--plain|--json"),
    Use(_TOKEN, "heroku", "auth:token|pg:credentials:url"),
    Use(_TOKEN, "fly flyctl", "auth token"),
    Use(_TOKEN, "doppler infisical", "secrets", unless="set|delete|upload|notes|--only-names"),
    Use(_SETTINGS, "heroku", "config"),
    Use(_SETTINGS, "railway", "variables", unless="--set.*|set|delete"),
    Use(_COMPOSED, "docker podman", "compose config|convert", unless=_NO_VALUES),
    Use(_COMPOSED, "docker-compose podman-compose", "config", unless=_NO_VALUES),
)
_SECRET_NAME = r"(?:\w*_)?(?:\w*(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)|\w+_(?:PASS|PAT|PWD))"
_ADDRESS_WITH_LOGIN = r"\w*(?:(?:DATABASE|DB|POSTGRES|MYSQL|MONGO\w*)_UR[IL]|CONNECTION_STRING)"
_SECRET_SEARCH = r"(?i)key|token|secret|pass|auth|cred|api|aws|database|postgres|openai|anthropic"


# The other rules take `${NAME:-default}` for its default, and do not list `export` as a command.
_REWRITES = (
    (r"\$\{(\w+):?-[^{}\n]{0,80}\}", r"${\1}"),
    (r"\b(?:declare|typeset) -p (?=\w)", "printenv "),
    (r"(?m)(^|[;&] ?)(?:export|declare)(?: -[px])?(?= ?(?:[|;&]|$))", r"\1env"),
)
_PRINTED_BY_CODE = (
    r"(?:print|console\.log)\((?:dict\()?(?:os\.environ|os\.getenv|process\.env)"
    r"(?:\)|(?:\.get\(|[\[.(])[\"']?(\w+)[\"'\]]*\))"
)


def printed_secrets(script: str, read: Read | None) -> Iterator[tuple[Command, Harm]]:
    for pattern, replacement in _REWRITES:
        script = re.sub(pattern, replacement, script)
    commands = commands_in(script, read)
    is_loaded = False
    live: set[str] = set()
    for command in commands:
        harm = _harm_of(command, live)
        if harm and _is_shown(commands, command, harm, is_loaded):
            yield command, harm
        if command.name in ("source", ".") or command.is_captured or command.reader:
            for path in (resolve(command.cwd, arg) for arg in command.args if ".env" in arg):
                is_loaded = True
                live |= live_names((read and read(path)) or "")


def _harm_of(command: Command, live: set[str]) -> Harm | None:
    """`live` has the variables that an environment file has given a secret."""
    if only_previews(command):
        return None
    names = _printed_variables(command)
    if "" in names:
        return _ENVIRONMENT
    if any(name in live or _holds_secret(name) for name in names):
        return _VARIABLE
    return harm_among(_USES, command)


def _printed_variables(command: Command) -> list[str]:
    """Their names; "" stands for the whole environment."""
    name, operands = command.name, command.operands()
    if name == "printenv":
        return operands or [""]
    if name == "env" or command.text == "set":
        return [""]
    if name in ("Get-ChildItem", "ls"):
        return [each[4:].strip("*/") for each in operands if each.lower().startswith("env:")]
    # PowerShell prints a variable that stands alone, and bash names it in an error.
    if alone := re.fullmatch(r"\$\{(\w{1,80})(?::\?)?\}", command.text):
        return [alone[1]]
    if name in ("cat", "strings"):
        return ["" for each in operands if re.fullmatch(r"/proc/[^/]+/environ", each)]
    if name in pipes.PRINTERS and "-v" not in command.args:
        return re.findall(r"\$\{(\w{1,80})(?::\?)?\}", command.text)
    if name.startswith(("python", "node")):
        return re.findall(_PRINTED_BY_CODE, f"{command.text} {command.stdin}")
    if name in ("heroku", "terraform", "tofu") and operands[:1] in (["config:get"], ["output"]):
        return [each.upper() for each in operands[1:]]
    return []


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
