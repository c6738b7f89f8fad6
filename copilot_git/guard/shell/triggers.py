"""A quick check of a script's words, to skip parsing scripts that no rule could match."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

_ALONE = """
    rm rmdir unlink shred srm rimraf trash trash-put del rd remove-item mv rsync truncate
    chmod chown chgrp setfacl dd mkfs mke2fs mkswap mkdosfs mkntfs newfs wipefs blkdiscard
    sgdisk sfdisk parted diskutil cryptsetup hdparm nvme badblocks mdadm lvremove vgremove
    pvremove zfs zpool btrfs format-volume clear-disk crontab userdel deluser
    drop dropdb dropdatabase drop_all drop_database dropcollection dropalldata truncatetable
    delete deletemany delete_many delete_all destroy_all destroy purge
    flushall flushdb flush
    rmtree rmsync rmdirsync removesync emptydirsync rm_rf rm_r remove_tree remove_dir
    remove_entry remove_entry_secure filter-branch filter-repo git-filter-repo bfg hookspath
    pg_dropcluster del-cli --drop truncate_all delete_vhost grm unlinksync flush_all sqlflush
    pg_resetwal ddrescue lvreduce pvcreate chattr --remove-files --unregister aws-nuke cloud-nuke
    shutdown reboot poweroff halt killall5 decommission terminate unregistervm destroy-all
    delete_table delete_bucket delete_db_instance terminate_instances updatemany
"""
SQL_CLIENTS = """
    psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql cqlsh
    clickhouse clickhouse-client cockroach snowsql snow trino presto beeline hive spark-sql bq
    turso wrangler influx dbshell cypher-shell mysqlsh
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
    TASK_RUNNERS: "reset wipe nuke fresh db-reset db-drop db-wipe reset-db drop-db wipe-db nuke-db",
    "talosctl ufw": "reset",
    "kill": "-1",
    "iptables ip6tables": "-f --flush",
    "apt apt-get dnf yum pacman": "libc6 glibc coreutils systemd sudo openssh-server",
    "os deno": "remove",
    "open": "w wb",
    "format": "c d",
    "sync": "force --delete",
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
    "knex sequelize sequelize-cli": "--all all",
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

_TRIGGERS = frozenset(_ALONE.split())
_PUNCTUATION = ";&|<>(){}[]`,=$"
_QUOTES = "'\"\\"
_SPLIT_WORDS = str.maketrans(dict.fromkeys(_PUNCTUATION + _QUOTES + "/.:@", " "))
_SPLIT_PATHS = str.maketrans(dict.fromkeys(_PUNCTUATION + "'\"@:*", " "))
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
        or any(
            not words.isdisjoint(programs.split()) and not words.isdisjoint(verbs.split())
            for programs, verbs in _TOGETHER.items()
        )
    )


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
    }.get(folder.rpartition("/")[2], [".env", ".env.local"] if name[0] == "." else [])
    matches = [each for each in usual if len(name) < 50 and fnmatchcase(each, name)]
    return [folder + slash + matches[0]] if matches else [pattern.rstrip("*") or pattern]
