"""The destructive uses of disk, database, framework and infrastructure tools.

A new row also needs a word in triggers.py, or the script is never parsed.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from copilot_git.guard.shell.command import Command
from copilot_git.guard.shell.rules.databases import DROPS_DATABASE, SCRATCH
from copilot_git.guard.shell.rules.disks import DEVICE, ERASES_DISK
from copilot_git.guard.shell.rules.files import MIRRORS
from copilot_git.guard.shell.rules.git import (
    DELETES_REMOTE,
    DISCARDS,
    FORCES,
    REWRITES,
    SKIPS_HOOKS,
)
from copilot_git.guard.shell.rules.harm import Harm
from copilot_git.guard.shell.triggers import PLATFORMS, TASK_RUNNERS


class Use(NamedTuple):
    """Patterns match a whole argument, an `--option=value` pair or a `VARIABLE=value`."""

    harm: Harm
    programs: str
    # Patterns for the first operands, in order.
    words: str = ""
    # Patterns that must each match somewhere.
    needs: str = ""
    unless: str = ""


def _infrastructure(what: str, safer: str) -> Harm:
    return Harm("infrastructure", f"deletes {what}", safer)


# Provisioning scripts do this to disks that they know to be new.
_REUSES_DISK = ERASES_DISK._replace(catastrophic=False)
_RESETS = Harm("database", "empties the application's database", "run only the pending migrations")
_DATA = Harm("database", "deletes a data store's content", "take a snapshot, then delete by key")
_KUBERNETES = _infrastructure("cluster resources in bulk or their data", "add --dry-run=client")
_RELEASE = _infrastructure("a deployed release", "helm rollback, or add --dry-run")
_STACK = _infrastructure(
    "all of a stack's resources", "preview it: terraform plan -destroy, pulumi preview, cdk diff"
)
_OBJECTS = _infrastructure("a bucket or all of its objects", "list them, then delete by name")
_CLOUD = _infrastructure("cloud resources and their data", "describe it; let a person delete it")
_VOLUMES = _infrastructure("container volumes", "docker compose down, or docker image prune")
_CONTAINERS = _infrastructure("every container", "docker container prune")
_HOSTED = _infrastructure("a hosted application or its data", "scale it to zero instead")
_REPOSITORY = _infrastructure("a hosted repository", "gh repo archive")
_PACKAGE = _infrastructure("a published package", "npm deprecate")
_ACCOUNT = Harm(
    "files", "deletes a user's home folder", "lock the account: usermod -L NAME", catastrophic=True
)
_FORK_BOMB = Harm("system", "starts processes without end", "remove the function")
_CRONTAB = Harm("files", "deletes every scheduled job", "crontab -e")
_KEYS = Harm("files", "deletes a private key", "export it first: gpg --export-secret-keys")
_MACHINE = _infrastructure("a virtual machine and its disks", "stop it, or take a snapshot first")
_BACKUPS = _infrastructure("backups", "list what would go, with --dry-run")
_SECRETS = _infrastructure("stored secrets or keys for good", "disable or soft-delete them first")
_STATE = Harm("infrastructure", "overrides a stack's state or lock", "terraform state pull > FILE")
_STOPS = Harm("system", "stops the machine or all of its programs", "stop one process or service")
_FIREWALL = Harm("system", "deletes every firewall rule", "delete one rule by its number")
_ESSENTIAL = Harm("system", "removes what the system needs to run", "reinstall the package")

_IN_TESTS = r"(\w+_ENV|--env(ironment)?|-e)=test(ing)?"
_DOCKER = "docker podman nerdctl"
_TERRAFORM = "terraform tofu terragrunt"
_RECURSIVE = r"--recursive(=true)?|-[a-z]*[rR][a-z]*"
_DURABLE_KUBERNETES = (
    r"(\S+,)?(ns|namespaces?|pvc?|persistentvolume(claim)?s?|crds?|customresourcedefinitions?"
    r"|nodes?|sts|statefulsets?)([/,]\S+)?"
)
# A cloud's delete is refused unless what it deletes is small or easily made again.
_DURABLE_AWS = (
    r"terminate-(instances|environment)|schedule-key-deletion|purge-queue|close-account"
    r"|delete-(?!(object|item|parameter|alarms|alias|change-set|log-stream|key-pair)$"
    r"|\S*(message|tag|policy|rule|version|config))[\w-]+"
)
_MINOR_RESOURCES = (
    r"\S*(rules?|tags?|images|versions|revisions|configurations|appsettings|slot|lock|assignment)"
    r"|blob|jobs|ssh-keys|extension|config"
)
_RESOURCE = (
    r"(app|application|project|site|account|workspace|stack|cluster|nodegroup|server|instance"
    r"|droplet|linode|vm|volume|vol|disk|bucket|namespace|database|db|d1|postgres|pg|pool|topic"
    r"|stream|backup|zone|domain|org|space|environment|addon|kubernetes)s?"
)
_DELETE = r"(delete|destroy|remove|rm|terminate|purge|drop)"
_HTTP = "curl http https xh gh"
_HTTP_DELETE = r"(-X=?|--request=|--method=)?DELETE"
_SEARCH_INDEX = r"(\S*:92(00|43)|\$\{(ES|ELASTIC\w*|OPENSEARCH)_\w+(:\?)?\})/[^/]+/?"
_HOSTED_REPOSITORY = r"(\S*/)?repos/[^/]+/[^/]+"
_DATABASE_TASK = r"(db|database)[:-](reset|drop|wipe|nuke|fresh)|(reset|drop|wipe|nuke)[:-]db"
_ON_PRODUCTION = r"(?i:(\S*[=_./-])?(prod|production|live)([_./-]\S*)?)"

USES = (
    Use(
        ERASES_DISK,
        "mkfs mke2fs mkdosfs mkntfs newfs mkswap",
        needs=rf"{DEVICE}|/dev/(?!shm/)[\w-]+/[\w-]+",
        unless="-n",
    ),
    Use(ERASES_DISK, "format", "[A-Za-z]:"),
    Use(_REUSES_DISK, "pvcreate zpool", needs=f"-ff? {DEVICE}", unless="replace|attach|add"),
    Use(ERASES_DISK, "shred blkdiscard", needs=DEVICE),
    Use(ERASES_DISK, "wipefs", needs=r"-\w*[ao]\w*|--all|--offset.*", unless=r"-\w*n\w*|--no-act"),
    Use(ERASES_DISK, "sgdisk", needs=rf"{DEVICE} -[Zzod]|--(zap(-all)?|clear|delete.*)"),
    Use(ERASES_DISK, "sfdisk", needs=f"{DEVICE} --delete"),
    Use(ERASES_DISK, "parted", needs=rf"{DEVICE} (mklabel|mktable|rm)\b.*"),
    Use(ERASES_DISK, "diskutil", r"(?i:(secure)?erase\w*|(zero|random|partition)Disk|reformat)"),
    Use(ERASES_DISK, "diskutil", r"apfs (delete|erase)\w+"),
    Use(ERASES_DISK, "cryptsetup", "luksFormat|luksErase|erase", needs=DEVICE),
    Use(ERASES_DISK, "hdparm", needs="--security-erase.*"),
    Use(ERASES_DISK, "nvme", "format|sanitize|delete-ns"),
    Use(ERASES_DISK, "badblocks", needs=r"-[a-z]*w[a-z]*"),
    Use(ERASES_DISK, "mdadm", needs="--zero-superblock"),
    Use(_REUSES_DISK, "mdadm", needs=f"--create|-C {DEVICE}"),
    Use(_REUSES_DISK, "lvreduce", unless="-r|--resizefs|-t|--test"),
    Use(_DATA, "zfs", "rollback", needs="-[rR]f?"),
    Use(ERASES_DISK, "lvremove vgremove pvremove Format-Volume Clear-Disk", unless="-t|--test"),
    Use(ERASES_DISK, "zfs zpool", "destroy", unless=r"-\w*n\w*|.*@.*"),
    Use(ERASES_DISK, "btrfs", "subvolume delete"),
    Use(_ACCOUNT, "userdel deluser", needs="-f?rf?|--remove(-home|-all-files)?"),
    Use(_FORK_BOMB, "fork-bomb"),
    Use(_CRONTAB, "crontab", needs="-i?r|/dev/null"),
    Use(_KEYS, "gpg", needs="--delete-secret-(and-public-)?keys?"),
    Use(_STOPS, "shutdown reboot poweroff halt killall5", unless="-c|-k|/a|--show"),
    Use(_STOPS, "Stop-Computer Restart-Computer"),
    Use(_STOPS, "systemctl", "reboot|poweroff|halt"),
    Use(_STOPS, "kill", needs=r"-\w*-?=-1"),
    Use(_FIREWALL, "iptables ip6tables", needs="-F|--flush", unless=r"(-F|--flush)=[\w-]+"),
    Use(_FIREWALL, "ufw", "reset"),
    Use(
        _ESSENTIAL,
        "apt apt-get dnf yum pacman",
        needs=r"remove|purge|erase|-R\w* libc6|glibc|coreutils|systemd|sudo|openssh-server",
    ),
    # Version control
    Use(DISCARDS, "hg", "revert|update|up", needs="--all|-a|-C|--clean"),
    Use(DISCARDS, "hg", "purge", unless="-p|--print"),
    Use(DISCARDS, "svn", "revert", needs="-R|--recursive"),
    Use(FORCES, "gh", "repo sync", needs="--force"),
    Use(
        DELETES_REMOTE,
        _HTTP,
        needs=rf"{_HTTP_DELETE} {_HOSTED_REPOSITORY}/(git/refs/heads/ma(in|ster)|\S+/protection)",
    ),
    Use(SKIPS_HOOKS, "tc copilot-git", "guard uninstall"),
    Use(REWRITES, "git-filter-repo bfg", unless="--analyze"),
    Use(SKIPS_HOOKS, "pre-commit lefthook husky", "uninstall"),
    # Databases
    Use(DROPS_DATABASE, "dropdb", unless=SCRATCH),
    Use(DROPS_DATABASE, "pg_dropcluster"),
    Use(DROPS_DATABASE, "mysqladmin mariadb-admin", "drop", unless=SCRATCH),
    Use(_DATA, "mongorestore", needs="--drop"),
    Use(_DATA, "etcdctl", "del", needs="--prefix|--from-key /?"),
    Use(_DATA, "consul", "kv delete", needs="-recurse"),
    Use(_DATA, "kafka-topics", needs="--delete"),
    Use(_DATA, "rabbitmqctl", "reset|force_reset|purge_queue|delete_vhost"),
    Use(_DATA, "bq", "rm"),
    Use(_DATA, _HTTP, needs=f"{_HTTP_DELETE} {_SEARCH_INDEX}", unless=SCRATCH),
    Use(_DATA, "firebase", "firestore:delete", needs=f"--all-collections|{_RECURSIVE}"),
    Use(_DATA, "pg_restore", needs=r"--clean|-c -d|--dbname.*", unless=SCRATCH),
    Use(_DATA, "pg_resetwal", unless="-n"),
    Use(_DATA, "nodetool", "decommission"),
    Use(_DATA, "celery", "purge"),
    Use(_DATA, "hdfs hadoop", needs="-rm -[rR] -skipTrash", unless="/tmp/.*"),
    Use(_BACKUPS, "restic", "forget", needs="--keep-last=0|--unsafe-allow-remove-all"),
    Use(_BACKUPS, "borg", "delete", unless=".*::.+|-a|--glob-archives"),
    # Frameworks
    Use(
        _RESETS,
        "rails rake",
        needs=r"db:(drop(:all)?|reset|purge|truncate_all|migrate:reset|seed:replant)",
        unless=_IN_TESTS,
    ),
    Use(_RESETS, "rails rake", needs=r"db:schema:load RAILS_ENV=production|DISABLE_DATABASE\S+"),
    Use(_RESETS, TASK_RUNNERS, needs=_DATABASE_TASK, unless=f"{_IN_TESTS}|-n|install|add|view"),
    Use(_RESETS, "manage django-admin", "flush|reset_db|reset_schema"),
    Use(_RESETS, "manage django-admin", r"migrate \w+ zero"),
    Use(_RESETS, "artisan", "migrate:(fresh|reset|refresh)|db:wipe", unless=_IN_TESTS),
    Use(_RESETS, "console", "doctrine:(database|schema):drop", needs="--force", unless=_IN_TESTS),
    Use(_RESETS, "console", "doctrine:fixtures:load", unless=f"{_IN_TESTS}|--append"),
    Use(_RESETS, "mix", r"ecto\.(drop|reset)", unless=_IN_TESTS),
    Use(_RESETS, "prisma", "migrate reset", unless=_IN_TESTS),
    Use(_RESETS, "prisma", "db push", needs="--force-reset|--accept-data-loss", unless=_IN_TESTS),
    Use(_RESETS, "sequelize sequelize-cli", "db:drop|db:migrate:undo:all", unless=_IN_TESTS),
    Use(_RESETS, "typeorm mikro-orm", "schema:(drop|fresh)|migration:fresh", unless=_IN_TESTS),
    Use(_RESETS, "drizzle-kit", "push", needs="--force", unless=_IN_TESTS),
    Use(_RESETS, "atlas", "schema clean"),
    Use(_RESETS, "drush", "sql[:-]drop"),
    Use(_RESETS, "wp", "site empty"),
    Use(_RESETS, "knex", "migrate:rollback", needs="--all", unless=_IN_TESTS),
    Use(_RESETS, "alembic flask", needs="downgrade base"),
    Use(_RESETS, "flyway liquibase", "clean|drop-all|dropAll"),
    Use(_RESETS, "mvn mvnw gradle gradlew", needs="flyway:clean|flywayClean|liquibase:dropAll"),
    Use(_RESETS, "dotnet", "ef database drop"),
    Use(_RESETS, "dotnet", "ef database update 0"),
    Use(_RESETS, "Drop-Database"),
    Use(_RESETS, "goose", needs="down-to 0"),
    Use(_RESETS, "migrate", needs="down -all"),
    Use(_RESETS, "sqlx diesel wp", "database|db drop|reset"),
    Use(_RESETS, "dbmate migrate goose", "drop|reset"),
    # Clusters and stacks
    Use(_KUBERNETES, "kubectl oc", f"delete {_DURABLE_KUBERNETES}", unless=SCRATCH),
    Use(
        _KUBERNETES, "kubectl oc", "delete", needs="--all(-namespaces)?(=true)?|-A", unless=SCRATCH
    ),
    Use(
        _KUBERNETES,
        "kubectl oc",
        r"delete (deploy(ments?)?|all|svc|services?|secrets?|ingress)\b.*",
        needs=_ON_PRODUCTION,
    ),
    Use(_KUBERNETES, "kubectl oc", "delete", needs=rf"-[fk]=\S+ {_ON_PRODUCTION}"),
    Use(_KUBERNETES, "kubectl oc", r"delete \w+/\*"),
    Use(_KUBERNETES, "oc", "delete project"),
    Use(_KUBERNETES, "kubectl oc", "delete", needs="(-n|--namespace)=kube-system -l|--selector.*"),
    Use(_KUBERNETES, "kubectl oc", "drain", needs="--force --delete-(emptydir|local)-data"),
    Use(_KUBERNETES, "kubectl oc", "scale", needs=f"--replicas=0 --all|{_ON_PRODUCTION}"),
    Use(_KUBERNETES, "kubeadm talosctl", "reset"),
    Use(_KUBERNETES, "flux istioctl linkerd", "uninstall"),
    Use(_RELEASE, "nomad", needs="stop -purge"),
    Use(_RELEASE, "helm", "uninstall|delete|del|un", unless=SCRATCH),
    Use(_RELEASE, "helmfile", "destroy|delete"),
    Use(_STACK, f"{_TERRAFORM} pulumi cdk cdktf aws-cdk", "destroy", unless="--preview-only"),
    Use(_STACK, _TERRAFORM, "apply", needs="--?destroy(=true)?"),
    Use(_STACK, "terragrunt", needs="destroy(-all)?", unless="plan"),
    Use(_STACK, "azd", "down"),
    Use(_STACK, "eb", "terminate"),
    Use(_STACK, "az", "deployment", needs="create --mode=[Cc]omplete"),
    Use(_STATE, _TERRAFORM, "force-unlock"),
    Use(_STATE, _TERRAFORM, "state push", needs="--?force"),
    Use(_STACK, _TERRAFORM, "workspace delete", needs="--?force"),
    Use(_STACK, _TERRAFORM, "state rm", unless="-dry-run"),
    Use(_STACK, "pulumi", "down", unless="--preview-only"),
    Use(_STACK, "pulumi", "stack rm|remove", needs="--force|-f"),
    Use(_STACK, "serverless sls sst sam amplify", "remove|delete"),
    # Clouds
    Use(_OBJECTS, "aws", "s3 rb"),
    Use(
        _OBJECTS,
        "aws",
        "s3 rm",
        needs="--recursive",
        unless=r"--include.*|s3://\S+/(te?mp|cache|pr-|preview).*",
    ),
    Use(MIRRORS, "aws s3cmd s5cmd b2", needs="sync --delete(-removed)?"),
    Use(MIRRORS, "rclone", "sync", unless="-n|-i|--interactive|--backup-dir.*"),
    Use(MIRRORS, "gsutil", "rsync", needs="-[a-z]*d[a-z]*", unless="-[a-z]*n[a-z]*"),
    Use(MIRRORS, "gcloud", "storage rsync", needs="--delete-unmatched.*"),
    Use(MIRRORS, "azcopy az", needs="sync --delete-destination=true"),
    Use(MIRRORS, "az", "storage blob sync", unless="--delete-destination=false"),
    Use(MIRRORS, "mc", "mirror", needs="--remove", unless="--fake"),
    Use(MIRRORS, "lftp", needs=r".*\bmirror\b.*--delete.*", unless=".*--dry-run.*"),
    Use(MIRRORS, "robocopy", needs="(?i:/mir|/purge)", unless="/[lL]"),
    Use(_OBJECTS, "gsutil s3cmd mc", "rb"),
    Use(_OBJECTS, "gsutil s3cmd mc azcopy", "rm|del|remove", needs=rf"{_RECURSIVE}|gs://[^/]+/\*+"),
    Use(_OBJECTS, "gcloud", "storage rm", needs=_RECURSIVE),
    Use(_OBJECTS, "rclone", "purge|delete", unless="-n|--(min-age|include).*"),
    Use(_OBJECTS, "az", "storage blob delete-batch", unless="--pattern"),
    Use(_CLOUD, "aws", rf"[\w-]+ {_DURABLE_AWS}"),
    Use(_CLOUD, "gcloud az", needs="delete|purge", unless=f"{_MINOR_RESOURCES}|list|describe|help"),
    Use(_CLOUD, "Remove-AzResourceGroup"),
    Use(_SECRETS, "gcloud", needs="kms|secrets destroy"),
    Use(_CLOUD, "aws-nuke cloud-nuke", needs="--no-dry-run|aws"),
    # Virtual machines. One cluster of kind or minikube is made to be thrown away.
    Use(_MACHINE, "virsh", "undefine", needs="--remove-all-storage|--storage.*"),
    Use(_MACHINE, "VBoxManage vboxmanage", "unregistervm", needs="--delete(-all)?"),
    Use(_MACHINE, "qm pct lxc incus multipass colima vagrant", "destroy|delete", unless=SCRATCH),
    Use(_MACHINE, "minikube", "delete", needs="--all"),
    Use(_MACHINE, "wsl", needs="--unregister"),
    # Containers
    Use(_VOLUMES, _DOCKER, "volume prune"),
    Use(_VOLUMES, _DOCKER, "volume rm|remove", unless=SCRATCH),
    Use(_VOLUMES, _DOCKER, "system prune", needs="--volumes"),
    Use(_CONTAINERS, _DOCKER, needs=r"rm -\w*f\w*|--force \*"),
    Use(_CONTAINERS, "docker", "stack rm", needs=_ON_PRODUCTION),
    Use(_CONTAINERS, "docker", "swarm leave", needs="--force|-f"),
    Use(_VOLUMES, "podman", "system reset"),
    Use(_VOLUMES, _DOCKER, "compose down", needs="-v|--volumes", unless=SCRATCH),
    Use(_VOLUMES, "docker-compose podman-compose", "down", needs="-v|--volumes", unless=SCRATCH),
    # Hosted platforms
    Use(_HOSTED, "heroku fly flyctl vercel railway wrangler cf", f"{_DELETE}|pg:reset"),
    *(
        Use(_CLOUD, PLATFORMS, words, unless=f"{SCRATCH}|help")
        for group in ("", r"[\w-]+ ", r"[\w-]+ [\w-]+ ")
        for words in (f"{group}{_RESOURCE} {_DELETE}", f"{group}{_DELETE} {_RESOURCE}")
    ),
    Use(_CLOUD, PLATFORMS, f"{_RESOURCE}[:-]{_DELETE}|{_DELETE}-{_RESOURCE}", unless=SCRATCH),
    Use(_SECRETS, "vault", "secrets disable"),
    Use(_SECRETS, "vault", "delete"),
    Use(_SECRETS, "vault", "kv destroy"),
    Use(_SECRETS, "vault", "kv metadata delete"),
    Use(_SECRETS, "op doppler infisical bws", f"(vault|project|environment|config)s? {_DELETE}"),
    Use(_SECRETS, "op", f"item|document {_DELETE}", unless="--archive"),
    Use(_SECRETS, "doppler infisical bws", "secrets? delete"),
    Use(_SECRETS, "bw", "delete", needs="-p|--permanent"),
    Use(_SECRETS, "pass gopass", "rm|remove|delete", needs=_RECURSIVE),
    Use(_SECRETS, "security", "delete-keychain", unless=r"(?i:.*(build|te?mp|sign|ci).*)|\$.*"),
    Use(_REPOSITORY, "gh glab", "repo delete"),
    Use(_REPOSITORY, _HTTP, needs=f"{_HTTP_DELETE} {_HOSTED_REPOSITORY}/?"),
    Use(_PACKAGE, "npm pnpm yarn gem", "unpublish|yank"),
)
# Frameworks and a project's own tools spell a reset in much the same way.
_OF_ANY_PROGRAM = [
    Use(_RESETS, "any", f"{launched}{words}", unless=f"{_IN_TESTS}|{SCRATCH}|-n|install|add|view")
    for launched in ("", r"\S+ ")
    for words in (
        "db|database|migrate|migrations? reset|drop|wipe|nuke|fresh",
        f"{_DATABASE_TASK}|migrat(e|ions?):(fresh|reset|refresh)|(reset|drop)_db",
    )
]


_LAUNCHERS = re.compile(r"python[\d.]*|php|ruby|node")
_MAX_ARG = 300
# Programs whose arguments are words, files or patterns, and no subcommand.
_TAKE_TEXT = (
    r"echo|printf|[ef]?grep|rg|ag|git|gh|tc|copilot-git|man|cat|ls|mkdir|touch|cd|which"
    r"|\w*test|jest|mocha|rspec"
)


def by_program(*uses: Use) -> dict[str, list[Use]]:
    table: dict[str, list[Use]] = {}
    for use in uses:
        for program in use.programs.split():
            table.setdefault(program, []).append(use)
    return table


_BY_PROGRAM = by_program(*USES)


def harm_of(command: Command) -> Harm | None:
    if harm := harm_among(_BY_PROGRAM, command):
        return harm
    if re.fullmatch(_TAKE_TEXT, command.name) or {"test", "pytest"} & set(command.args[:2]):
        return None
    return harm_among({"any": _OF_ANY_PROGRAM}, command._replace(name="any"))


def harm_among(table: Mapping[str, Sequence[Use]], command: Command) -> Harm | None:
    if _LAUNCHERS.fullmatch(command.name):
        command = command.running(command.args)
    # mkfs.ext4, newfs_hfs, manage.py and kafka-topics.sh are listed by their stem.
    uses = table.get(re.sub(r"\..*|(?<=^newfs)_.*", "", command.name), [])
    if not uses or command.args[-1:] in (["help"], ["-h"]):
        return None
    args = [arg[:_MAX_ARG] for arg in command.args]
    facts = [
        *args,
        *(f"{option}={value}" for option, value in pairwise(args) if option.startswith("-")),
        *(f"{name}={value[:_MAX_ARG]}" for name, value in command.env.items()),
    ]
    for use in uses:
        if (
            _starts_with(args, use.words.split())
            and all(_any_matches(pattern, facts) for pattern in use.needs.split())
            and not (use.unless and _any_matches(use.unless, facts))
        ):
            return use.harm
    return None


def _any_matches(pattern: str, facts: list[str]) -> bool:
    return any(map(re.compile(pattern).fullmatch, facts))


def _starts_with(args: list[str], patterns: list[str]) -> bool:
    """Whether the operands begin with the patterns. A word after an option may be its value."""
    # How many patterns are matched, for each way to read the options so far.
    counts = {0}
    for before, arg in pairwise(["", *args]):
        if len(patterns) in counts or not counts:
            break
        if not arg.startswith("-"):
            skipped = counts if before.startswith("-") and "=" not in before else set()
            counts = skipped | {n + 1 for n in counts if re.fullmatch(patterns[n], arg)}
    return len(patterns) in counts
