"""Tell a sensitive file by its name, and by its content where the name leaves doubt."""

import re
from typing import NamedTuple

from copilot_git.guard.names import Holds, what_name_holds
from copilot_git.guard.secrets import find_secrets
from copilot_git.guard.values import is_placeholder, is_random, is_reference, is_stock_password


class FileKind(NamedTuple):
    """A kind of sensitive file. The patterns are searched for in a lower-case POSIX path."""

    description: str
    marks: tuple[str, ...]
    pattern: str
    # Content that shows a file of this name to be harmless, provided that it holds no secret.
    harmless: str = ""


_PUBLIC_MATERIAL = r"\A\s*\Z|\APK\x03\x04|-----BEGIN (?!.*PRIVATE)|\A(?:ssh|ecdsa)-"
# Empty, encrypted, a template, a script, a CI workflow, a schema or a Kubernetes object.
_NO_PLAIN_VALUES = (
    r"\A[\s{}]*\Z|ENC\[|\$ANSIBLE_VAULT|\{\{|\$\{|<%=|\A#!|\njobs:|\"\$schema\""
    r"|kind\"?: \"?(?:SealedSecret|ExternalSecret|ServiceAccount)"
)
_HOME = r"(?:/~\w*|/\$\{?home\}?|/%userprofile%|^/root|(?:^|:)/(?:home|users)/[^/]+)"
_TOOL_SETTINGS = r"/(?:\.npmrc|\.yarnrc\.yml|\.pypirc|\.docker/config\.json|\.m2/settings\.xml)$"

ENV_FILE = FileKind(
    "an environment file",
    ("env", ".dev.vars"),
    r"/(?:\.env(?:[._-][^/]*|~)?|\.dev\.vars|[^/]+(?<!process)(?<!meta)(?<!/go)\.env)$",
)
_KINDS = (
    ENV_FILE,
    FileKind(
        "an SSH private key",
        ("id_", "ssh", "_rsa", "_ed25519", ".ppk"),
        r"/(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|ssh_host_\w+_key|[\w-]+_(?:rsa|ed25519)|[^/]+\.ppk"
        r"|\.ssh/(?!config|known_hosts|authorized_|allowed_signers|environment|rc$)[^/.]+)$",
        harmless=r"\A#!",
    ),
    FileKind(
        "a private key",
        (".pem", ".key", ".p8", ".der", ".asc", ".gpg", ".gnupg"),
        r"(?:\.key|\.p8|(?:key|priv|secret|secring)[^/]*\.(?:pem|der|asc|gpg)(?<!keyring\.gpg)"
        r"|/(?!ca\b|[^/]*(?:cert|crt|chain|bundle|csr|crl|dhparam|root|[._-]ca\b))[^/]+\.pem"
        r"|/\.gnupg/private-keys-v1\.d/.+)$",
        harmless=_PUBLIC_MATERIAL,
    ),
    FileKind(
        "a keystore",
        (".p12", ".pfx", "ks", "keystore", ".kdb", ".keychain", ".keytab", ".pkcs12"),
        r"(?<!truststore)(?<!/debug)\.(?:p12|pfx|pkcs12|jks|jceks|bks|keystore|kdbx?|keychain(?:-db)?|keytab)$",
    ),
    FileKind(
        "a kubeconfig",
        ("kube",),
        r"/(?:\.kube/config[^/]*|(?:[^/]*[._-])?kubeconfig(?:[._-][^/]*)?|kubernetes/admin\.conf)$",
        harmless=r"\{\{|\$\{|<%=|\A#!",
    ),
    FileKind(
        "a credentials file",
        (
            "netrc",
            "pass",
            ".cnf",
            ".s3cfg",
            "credentials",
            ".vault",
            ".boto",
            ".docker",
            "shadow",
            "hosts.yml",
            "auth.json",
            "token",
            "/sso/",
            "npmrc",
            "yarnrc",
            "pypirc",
            "/.m2/",
        ),
        r"/(?:[._]netrc|\.pgpass|pgpass\.conf|\.my(?:login)?\.cnf|\.htpasswd|\.password|\.s3cfg"
        r"|\.git-credentials|\.vault[_-](?:token|pass\w*)(?:\.txt)?|\.boto|\.dockercfg|etc/g?shadow"
        r"|\.(?:aws|gem|cargo)/credentials(?:\.toml)?|gh/hosts\.yml|\.codex/auth\.json"
        r"|credentials\.tfrc\.json|gcloud/(?:credentials|access_tokens)\.db"
        r"|\.azure/(?:accesstokens|msal_token_cache)\.json|\.aws/sso/cache/[^/]+)$"
        rf"|{_HOME}{_TOOL_SETTINGS}",
    ),
    FileKind(
        "a credentials file",
        ("credential", "secret", "account", "adminsdk"),
        r"/(?:\.?(?:credentials?|secrets?)|(?:[^/]*[._-]credentials|\.?credentials?|\.?secrets?"
        r"|secrets[._-](?:prod\w*|dev\w*|staging|local))\.(?:json|ya?ml|toml|ini|csv|txt|properties)"
        r"|(?:client_secret|[^/]*service[_-]?account|[^/]*firebase-adminsdk)[^/]*\.json"
        r"|secrets?(?:\.auto)?\.tfvars)$",
        harmless=_NO_PLAIN_VALUES,
    ),
    FileKind("a Terraform state file", (".tfstate",), r"\.tfstate(?:\.backup)?$"),
)
_SHAREABLE = (
    r"(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults|schema|pub|public|pubkey"
    r"|publickey|enc|encrypted|sops|vault$|age$)s?(?:[._-]|$)"
    r"|\.(?:md|rst|html|py|[cm]?[jt]sx?|go|rs|rb|java|php|c|h|j2)$"
)
# Frameworks expect these in git. `.env.test.local` is one person's own.
_SHARED_ENV_FILE = r"[/._-](?:test(?:s|ing)?|dev(?:elopment)?|ci|e2e)(?:\.env)?$"
# So does Docker Compose with `mysql.env`, unless the name says that it is for live use.
_SERVICE_ENV_FILE = r"/(?![^/]*(?:secret|prod|local|priv|stag|live|cred|key|token))\w[^/]*\.env$"
_ENV_LINE = r"(?m)^[ \t]*+(?:export +)?([\w.-]++)[ \t]*+=[ \t]*+[\"']?([^\s\"']*+)"
# Bundlers put these variables into the page, for all to read.
_BROWSER_PREFIXES = ("VITE_", "VUE_APP_", "REACT_APP_", "NEXT_PUBLIC_", "EXPO_PUBLIC_", "PUBLIC_")
_MADE_UP = r"(?i)test|dev|local|secret|pass|key|token|change"
_CREDENTIAL_LINE = r"(?i)(?:_auth|authtoken|password|\"auth)\"?[ \t]*[=:>][ \t]*[\"']?([^\s\"'<]+)"


def classify(path: str) -> FileKind | None:
    """The kind of sensitive file that a path names, if any."""
    path = _normal(path)
    for kind in _KINDS:
        if any(mark in path for mark in kind.marks) and re.search(kind.pattern, path):
            return None if re.search(_SHAREABLE, path.rpartition("/")[2]) else kind
    return None


def is_env_file(path: str) -> bool:
    return classify(path) is ENV_FILE


def describe_sensitive(path: str, text: str, holds_secret: bool) -> str:
    """What makes this file sensitive, given its content, or "" if nothing does."""
    if re.search(_TOOL_SETTINGS, _normal(path)):
        values = re.findall(_CREDENTIAL_LINE, text)
        has_login = any(not is_reference(value) and not is_placeholder(value) for value in values)
        return "a credentials file" if has_login else ""
    kind = classify(path)
    if kind is ENV_FILE and not holds_secret and _is_shared_env_file(path, text):
        return ""
    if kind is None or (kind.harmless and not holds_secret and re.search(kind.harmless, text)):
        return ""
    return kind.description


def _is_shared_env_file(path: str, text: str) -> bool:
    """Settings that are meant for git, with no value that may be live."""
    settings = re.findall(_ENV_LINE, text)
    if re.search(_SHARED_ENV_FILE, _normal(path)):
        # A short word, such as the project's name, is the usual password for a test database.
        return not any(len(value) >= 8 and _may_be_live(name, value) for name, value in settings)
    words = [line.split()[0] for line in text.splitlines() if line.strip()]
    is_public = all(word.startswith(("#", *_BROWSER_PREFIXES)) for word in words)
    if not (words and (is_public or re.search(_SERVICE_ENV_FILE, _normal(path)))):
        return False
    return not any(_may_be_live(name, value) for name, value in settings)


def live_names(text: str) -> set[str]:
    """The variables of an environment file that may hold a secret."""
    settings = re.findall(_ENV_LINE, text)
    return {
        name for name, value in settings if _may_be_live(name, value) or find_secrets(value, ())
    }


def _may_be_live(name: str, value: str) -> bool:
    """Stricter than the search for secrets: here plain words and unnamed values count too."""
    if not value or is_reference(value) or is_placeholder(value):
        return False
    if what_name_holds("", name, "=") in (Holds.PASSWORD, Holds.KEY):
        return not (re.search(_MADE_UP, value) or is_stock_password(value))
    is_opaque = len(value) >= 24 and value.isalnum() and is_random(value)
    return is_opaque and not re.search("PUBLI|SITE|_ID$|HASH|SHA", name)


def _normal(path: str) -> str:
    # No name is longer than this, and the patterns look at a path's end.
    return "/" + path[-1024:].replace("\\", "/").lower().lstrip("/")
