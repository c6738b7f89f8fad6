"""A quick check of a script's words, to skip parsing scripts that no rule could match."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

from copilot_git.guard.file_names import classify
from copilot_git.guard.shell.site import Read

USUAL_ENV_FILES = [".env", ".env.local"]

_ALONE = """
    rm rmdir unlink shred srm rimraf trash trash-put del rd remove-item mv rsync truncate
    ri erase robocopy
    chmod chown chgrp setfacl dd mkfs mke2fs mkswap mkdosfs mkntfs newfs wipefs blkdiscard
    sgdisk sfdisk parted diskutil cryptsetup hdparm nvme badblocks mdadm lvremove vgremove
    pvremove zfs zpool btrfs format-volume clear-disk crontab userdel deluser
    drop dropdb dropdatabase drop_all drop_database dropcollection dropalldata truncatetable
    delete deletemany delete_many delete_all destroy_all destroy purge
    flushall flushdb flush
    rmtree rmsync rmdirsync removesync emptydirsync rm_rf rm_r remove_tree remove_dir
    remove_entry remove_entry_secure filter-branch filter-repo git-filter-repo bfg hookspath
    db-reset db-drop db-wipe reset-db drop-db wipe-db nuke-db reset_db drop_db
    pg_dropcluster del-cli --drop truncate_all delete_vhost grm unlinksync flush_all sqlflush
    pg_resetwal ddrescue lvreduce pvcreate chattr --remove-files --unregister aws-nuke cloud-nuke
    shutdown reboot poweroff halt killall5 decommission terminate unregistervm destroy-all
    delete_table delete_bucket delete_db_instance terminate_instances updatemany
    stop-computer restart-computer remove-azresourcegroup drop-database down-to
"""
SQL_CLIENTS = """
    psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql cqlsh
    clickhouse clickhouse-client cockroach snowsql snow trino presto beeline hive spark-sql bq
    turso wrangler influx dbshell cypher-shell mysqlsh invoke-sqlcmd
"""
# Clouds, hosts, stores and hypervisors whose commands name a resource and then what to do to it.
PLATFORMS = """
    doctl hcloud linode-cli linode vultr-cli vultr scw exo civo upctl oci ibmcloud aliyun yc
    openstack eksctl kops rosa clusterctl heroku dokku fly flyctl vercel netlify railway
    render koyeb firebase supabase neon neonctl pscale turso wrangler upstash atlas ccloud avn
    databricks confluent rpk nats pulsar-admin rabbitmqadmin influx couchbase-cli temporal ceph
    velero argocd copilot cf eb azd sentry-cli auth0
"""
TASK_RUNNERS = "make just task npm pnpm yarn bun composer nx turbo invoke mise"
# One of the programs and one of the words must both be present.
_TOGETHER = {
    "git": "--hard -f --force --force-with-lease --mirror --delete --prune -d --discard-changes"
    " clean checkout restore clear expire prune update-ref read-tree --no-verify --no-verif"
    " --no-veri husky husky_skip_hooks lefthook lefthook_exclude skip overcommit_disable deinit",
    "hg svn": "revert -c --clean",
    "gh": "--force",
    "pre-commit lefthook husky tc copilot-git flux istioctl linkerd": "uninstall",
    PLATFORMS: "remove reset down disable",
    TASK_RUNNERS: "reset wipe nuke fresh",
    "db database migrate migration migrations": "reset wipe nuke fresh refresh",
    "op doppler infisical bws pass gopass": "remove",
    "mc": "--remove",
    "talosctl ufw": "reset",
    "kill": "-1",
    "iptables ip6tables": "-f --flush",
    "apt apt-get dnf yum pacman": "libc6 glibc coreutils systemd sudo openssh-server",
    "os deno": "remove",
    "open": "w wb",
    "format": "c d",
    "sync": "force --delete blob",
    "ef": "0",
    "pg_restore": "--clean -c",
    "drizzle-kit mikro-orm atlas drush": "--force fresh clean sql-drop",
    "kubectl oc k": "drain scale",
    "virsh": "undefine",
    "restic": "forget",
    "gem": "yank",
    "hdfs hadoop": "-skiptrash",
    "az": "complete",
    SQL_CLIENTS + " execute exec query executescript": "update",
    "mongo mongosh": "remove",
    "redis-cli valkey-cli": "xargs",
    "terraform tofu terragrunt tf": "-destroy --destroy -force force-unlock",
    "helm": "uninstall un",
    "kubeadm prisma supabase heroku rails rake mix artisan doctrine rabbitmqctl": "reset"
    " --force-reset --accept-data-loss fresh refresh wipe load replant force_reset purge_queue",
    "docker podman nerdctl docker-compose podman-compose": "prune down remove reset leave",
    "aws gsutil mc s3cmd rclone azcopy": "rb sync remove close-account",
    "manage django-admin": "reset_db reset_schema zero",
    "alembic flask": "base",
    "flyway liquibase mvn mvnw gradle gradlew": "flyway flywayclean dropall drop-all",
    "knex sequelize sequelize-cli migrate": "--all -all all",
    "goose sqlx diesel wp dbmate migrate": "reset empty",
    "npm pnpm yarn": "unpublish",
    "vercel pulumi serverless sls sst": "remove down",
    "vault": "disable",
    "etcdctl": "--prefix",
}
_PREFIXES = (
    "delete-",
    "--delete",
    "-delete",
    "-xdelete",
    "terminate-",
    "purge-",
    "-purge",
    "schedule-key-",
    "newfs_",
)
_SYSTEM_PATHS = (
    *("/dev/" + name for name in ("sd", "hd", "vd", "xvd", "nvme", "mmcblk", "md", "mapper")),
    "/dev/disk",
    "/dev/rdisk",
    "/dev/dm-",
    "/dev/root",
    "/etc/",
    ".git/",
    ".bashrc",
    ".zshrc",
    ".profile",
    "_profile",
    ".gitconfig",
    "authorized_keys",
)

# As `_TOGETHER`, for commands that print a secret.
_PRINTING = {
    "auth": "token --show-token -t print-access-token print-identity-token",
    "credential": "fill",
    "secret secrets": "access show get download",
    "az": "get-access-token keys credential list-keys show-connection-string",
    "aws": "get-secret-value --with-decryption get-login-password get-session-token configure"
    " create-access-key assume-role get-authorization-token",
    "kubectl oc k": "--raw token whoami",
    "vault bw keyring": "get print read",
    "pass gopass rails ansible-vault secret-tool": "show view lookup",
    "sops": "-d --decrypt decrypt",
    "gpg": "--export-secret-keys --export-secret-key",
    "pulumi": "--show-secrets",
    "doppler infisical heroku": "secrets credentials",
    "netlify": "list",
    "inspect": "env",
    "declare typeset": "-p",
    "op": "read --reveal",
    "security": "-w -g",
    "heroku compose docker-compose podman-compose": "config convert",
    "railway": "variables",
    "terraform tofu": "output pull",
    "dotenvx": "get",
    "npm pnpm yarn": "_authtoken _auth",
    "cat strings print console": "environ getenv",
}
_LISTS_VARIABLES = ("set", "export", "export -p", "declare", "declare -p", "declare -x")
_SECRET_ENDINGS = ("key", "token", "secret", "password", "passwd", "_pass", "_pat", "_pwd")
_LOGIN_ENDINGS = ("_url", "_uri", "_string")
_RUNNERS = "sh bash zsh dash ksh source . python node tsx bun ruby perl php pwsh powershell"
_BEFORE_A_PROGRAM = ("", "sudo", "time", "nohup", "env", "if", "then", "do", "run", "exec")
# Nearly every program has a word such as "delete", so one counts only if it also has one of these.
_PROGRAM_ENDINGS = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".pl")
_PROGRAM_ACTS = (
    *("rmtree", "rmSync", "rmdirSync", "removeSync", "emptyDirSync", "rm_r", "rimraf", ".rm("),
    *("unlink", "os.remove", "system(", "subprocess", "child_process", "flushall", "flushdb"),
    *("DROP ", "drop table", "drop_", "dropD", "TRUNCATE", "DELETE FROM", "delete from", "UPDATE "),
    *("deleteMany", "delete_", "destroy_all", "all().delete", "terminate_", ".env'", '.env"'),
)
# These are long, everyday, and the same in every project.
_LAUNCHERS = ("gradlew", "mvnw", "configure", "manage.py", "artisan", "activate", "nvm.sh")

# A copy, a reversed patch, `git show REV:FILE > FILE`, an emptied file.
_REPLACES_A_FILE = (
    r"\b(?:cp|Copy-Item) |(?:apply|patch) (?:\S+ ){0,4}(?:-R|--reverse)\b"
    r"|(?:show|cat-file) [^\n>]{1,200} > "
    r"|(?:^|[\n;&:]|''|\"\"|true|null|echo|-n) ?>[^>&]"
)

_TRIGGERS = frozenset(_ALONE.split())
_PUNCTUATION = ";&|<>(){}[]`,=$"
_QUOTES = "'\"\\"
_SPLIT_WORDS = str.maketrans(dict.fromkeys(_PUNCTUATION + _QUOTES + "/.:@", " "))
_SPLIT_PATHS = str.maketrans(dict.fromkeys(_PUNCTUATION + "'\"@:*", " "))
_SPLIT_COMMANDS = str.maketrans(dict.fromkeys(";&|()`<>", "\n") | dict.fromkeys("'\"", " "))
_MAX_FILES = 20
_MAX_COMMANDS = 2000
_UNQUOTE = str.maketrans("", "", _QUOTES)


@lru_cache(maxsize=1)
def may_destroy(script: str) -> bool:
    text = script.lower()
    # A quote may end a word or sit inside one, and so may an escaped line end.
    spellings = {text.replace("\\n", " "), text.replace("\\\n", "").translate(_UNQUOTE)}
    words = set(" ".join(spellings).translate(_SPLIT_WORDS).split())
    packed = "".join(text.split())
    return (
        not words.isdisjoint(_TRIGGERS)
        or any(word.startswith(_PREFIXES) for word in words)
        or any(path in text for path in _SYSTEM_PATHS)
        or ("(){" in packed and "&}" in packed.replace(";", ""))
        or ("git" in words and _has_risky_git_shorthand(text, words))
        or _has_pair(words, _TOGETHER)
    )


def may_lose(script: str) -> bool:
    """Also true of what no rule refuses, but may replace uncommitted work."""
    return may_destroy(script) or re.search(_REPLACES_A_FILE, script) is not None


def _has_pair(words: set[str], pairs: dict[str, str]) -> bool:
    return any(
        not words.isdisjoint(programs.split()) and not words.isdisjoint(verbs.split())
        for programs, verbs in pairs.items()
    )


def may_print_secret(script: str) -> bool:
    text = script.lower()
    words = set(text.translate(_SPLIT_WORDS).split())
    if "printenv" in words or "log(process.env" in text or _has_pair(words, _PRINTING):
        return True
    prints = "$env:" in text or not words.isdisjoint(
        ("echo", "printf", "write-output", "write-host")
    )
    if prints and "$" in text:
        named = (part[:90].removeprefix("env:").translate(_SPLIT_WORDS) for part in text.split("$"))
        endings = _SECRET_ENDINGS + _LOGIN_ENDINGS
        if ".env" in text or any(
            name.endswith(endings) for part in named for name in part.split()[:1]
        ):
            return True
    if words.isdisjoint(("env", "set", "export", "declare")):
        return False
    return any(
        each[-1] in ("env", "env:", "/usr/bin/env") or " ".join(each) in _LISTS_VARIABLES
        for each in _sentences(text)
    )


def _sentences(script: str) -> list[list[str]]:
    """The words between one operator and the next: roughly, each command."""
    lines = script.replace(" 2>", "\n").translate(_SPLIT_COMMANDS).split("\n")
    return [words for line in lines if (words := line.split())]


def with_local_scripts(script: str, read: Read | None) -> str:
    """The script and the files that it seems to run, as one text to look for triggers in."""
    return "\n".join([script, *local_scripts(script, read).values()]) if read else script


def local_scripts(script: str, read: Read) -> dict[str, str]:
    """The text of each file that the script seems to run, and of those that they run."""
    found: dict[str, str] = {}
    pending = [script]
    for caller in pending:
        for path in _run_files(caller):
            if path in found or len(found) == _MAX_FILES or not is_read_when_run(path):
                continue
            text = read(path) or ""
            if not path.endswith(_PROGRAM_ENDINGS):
                pending.append(text)
            elif not any(act in text for act in _PROGRAM_ACTS):
                continue
            if text:
                found[path] = text
    return found


def _run_files(script: str) -> Iterator[str]:
    runners, folder = _RUNNERS.split(), ""
    is_piped = "| sh" in script or "| bash" in script
    for words in _sentences(script.replace(".\\", "./"))[:_MAX_COMMANDS]:
        if words[0] == "cd" and len(words) > 1:
            folder = posixpath.join(folder, words[1])[:1024]
        is_run = words[0] not in ("cat", "git", "ls", "grep", "echo", "chmod")
        for before, word in pairwise(["", *(word for word in words if word[0] != "-")]):
            runner = before.rpartition("/")[2]
            follows_runner = runner in runners or runner.startswith("python")
            starts = before in _BEFORE_A_PROGRAM or "=" in before or before.rstrip("sm").isdigit()
            is_program = starts and ("/" in word or word.endswith((".py", ".sh")))
            is_input = word.endswith(".sql") or (word.endswith(".sh") and is_piped)
            if is_input or (is_run and (follows_runner or is_program)):
                paths = (word, posixpath.join(folder, word))
                yield from dict.fromkeys(map(posixpath.normpath, paths))


def is_read_when_run(path: str) -> bool:
    """False for what is installed, and for a sensitive file, whose values stay unknown."""
    if classify(path):
        return False
    is_installed = path.startswith(("/usr/", "/bin/", "/opt/", "/etc/", "/dev/", "~/."))
    is_vendored = "node_modules/" in path or "venv/" in path or "vendor/" in path
    return not (is_installed or is_vendored or posixpath.basename(path) in _LAUNCHERS)


def _has_risky_git_shorthand(text: str, words: set[str]) -> bool:
    letters = "".join(word for word in words if word[0] == "-" and word[1:2] != "-")
    if "push" in words and (":" in text or "+" in text or "d" in letters):
        return True
    return "f" in letters or ("commit" in words and "n" in letters)


def may_touch(script: str, wanted: Callable[[str], bool]) -> bool:
    spellings = dict.fromkeys((script, script.translate(_UNQUOTE)))
    words = " ".join(spellings).translate(_SPLIT_PATHS).split()
    folders = list(dict.fromkeys(b for a, b in pairwise(words) if a in ("cd", "pushd")))[:8]
    prefixes = ["", *(folder.rstrip("/") + "/" for folder in folders)]
    names = {name for word in set(words) for name in (word, word.rstrip(".")) if name}
    if "*" in script:
        names.update(name for word in set(script.split()) for name in glob_examples(word))
    return any(wanted(prefix + name) for name in names for prefix in prefixes)


def may_search_env_file(script: str, read: Read | None) -> bool:
    """Whether a search through folders may be for a word of the environment file here."""
    if not (read and "grep " in script and re.search(r" (?:-[a-zA-Z]*[rR]|--recursive)", script)):
        return False
    held = " ".join(read(name) or "" for name in USUAL_ENV_FILES).lower()
    return any(word in held for word in re.findall(r"\w{3,}", script.lower()))


def glob_examples(pattern: str) -> list[str]:
    """Names that stand for what a glob such as `.env*` or `~/.ssh/*` is likely to match."""
    folder, slash, name = pattern.rpartition("/")
    if "*" not in name:
        return [pattern]
    from fnmatch import fnmatchcase

    usual = {
        ".ssh": ["id_rsa", "id_ed25519"],
        ".aws": ["credentials"],
        ".kube": ["config"],
    }.get(folder.rpartition("/")[2], USUAL_ENV_FILES if name[0] == "." else [])
    matches = [each for each in usual if len(name) < 50 and fnmatchcase(each, name)]
    return [folder + slash + matches[0]] if matches else [pattern.rstrip("*") or pattern]
