"""The folders and files that must not be lost."""

import posixpath
import re
from typing import NamedTuple

from copilot_git.guard.shell.command import resolve
from copilot_git.guard.shell.site import Site


class Place(NamedTuple):
    description: str
    safer: str
    catastrophic: bool = False
    is_file: bool = False


_NAME_IT = "name the one folder that you mean, as in: rm -r ./build"
ROOT = Place("the whole file system", _NAME_IT, catastrophic=True)
HOME = Place("a home folder", _NAME_IT, catastrophic=True)
SYSTEM = Place("a system folder", _NAME_IT, catastrophic=True)
SYSTEM_FILE = Place("a file that the system needs", "copy it first: cp FILE FILE.bak", is_file=True)
DATA = Place(
    "a service's stored data", "stop the service, back up, then: mv DIR DIR.old", catastrophic=True
)
CONTENT = DATA._replace(description="stored data, logs or a site", catastrophic=False)
SETTINGS = Place("a service's settings", "keep a copy: mv DIR DIR.old")
PERSONAL = Place("personal files or keys in a home folder", _NAME_IT)
PERSONAL_FILE = SYSTEM_FILE._replace(description="a key or personal settings")
PROFILE = PERSONAL_FILE._replace(safer="append with >>, or copy it first: cp FILE FILE.bak")
PROGRAMS = Place("programs that the system needs", "remove one package with the package manager")
LIVE_DATA = SYSTEM_FILE._replace(description="live data or the state of infrastructure")
SOURCES = Place("every source or data file of a type", "list them first: find . -name PATTERN")
PROJECT = Place("the whole working folder", _NAME_IT)
PARENT = Place("a folder above the working folder", _NAME_IT)
REPOSITORY = Place("the repository's history", "git bundle create ../backup.bundle --all")
REPOSITORY_FILE = REPOSITORY._replace(description="a file that git needs", is_file=True)
HOOKS = Place("the git hooks", "fix what the hook reports", is_file=True)
STORE = Place("the project's tasks and memories", "remove one record: git rm .copilot/KIND/FILE")
LOCAL_STATE = Place(
    "this clone's private memories, claims and saved work", "remove only .git/copilot-git/cache"
)
UNSET = Place(
    "the root, home or working folder if a variable is empty",
    'make an empty variable an error: rm -r "${DIR:?}"/*',
)

_HOME = r"(~[\w.-]*|/root|/(home|Users)/[^/]+|(?i:((/mnt|/cygdrive)?/c|c:)/users)/[^/]+)"
_COLLECTIONS = r"(?i:documents|desktop|pictures|projects?|code|src|dev|work|workspace|repos|git)"
_REPLACEABLE = (
    r"(?i:[\w -]*(te?mp|cache|build|dist|test|scratch|venv|conda|sdk|node_modules|old|logs|\d)"
    r"|(go|bin|out|output|target|snap|artifacts|coverage)$)"
)
_PLACES = (
    (r"/|[A-Za-z]:|(/cygdrive)?/[c-hC-H]", ROOT),
    (rf"{_HOME}|/home|(?i:(c:|/c|/mnt/c)?/users)", HOME),
    (
        r"/(bin|boot|dev|etc|lib|lib32|lib64|opt|proc|sbin|srv|sys|usr|var|mnt|media|nix|snap"
        r"|System|Library|Applications|Volumes|private|private/(etc|var)|System/Library|mnt/c"
        r"|usr/(bin|sbin|lib|lib64|local|share|include|libexec|local/(bin|lib))|boot/(efi|grub2?)"
        r"|var/(lib|spool|lib/(dpkg|rpm))|etc/(ssh|ssl|pam\.d|systemd|nginx|kubernetes|letsencrypt))"
        r"|(?i:(c:|/c|/mnt/c)/(windows(/system32)?|program ?(files( \(x86\))?|data)))",
        SYSTEM,
    ),
    (
        r"/etc/(passwd|shadow|group|sudoers|fstab|hosts|ssh/sshd_config)|/boot/(vmlinuz|initr)[^/]*"
        r"|(/usr)?/bin/((ba)?sh|sudo|env|chmod)",
        SYSTEM_FILE,
    ),
    (r"(/usr)?/lib/(\w+-linux-gnu|modules|systemd|python3[\d.]*)|/opt/homebrew", PROGRAMS),
    (r"(.*/)?(terraform\.tfstate\*?|prod(uction)?\.(db|sqlite3?))", LIVE_DATA),
    (
        r"/var/lib/(postgres(ql)?|pgsql)(/[\d.]+)?(/(data|main))?(/(base|pg_wal))?"
        r"|/var/lib/(mysql|mariadb|mongo(db)?|redis|etcd|elasticsearch|cassandra|clickhouse|kafka"
        r"|rabbitmq|influxdb|neo4j|jenkins|docker/volumes)(/data)?",
        DATA,
    ),
    (
        r"/(data(/db)?|backups?|var/(www|backups|mail|lib/docker)|(srv|mnt)/(data|backups?|www))"
        r"|/Volumes/[^/]+|/(srv|opt|data|mnt)/(postgres(ql)?|mysql|mongo(db)?)(/data)?"
        r"|\$\{PGDATA(:\?)?\}",
        CONTENT,
    ),
    (
        rf"{_HOME}/\.(ssh|gnupg|aws|azure|kube|config|local(/share(/keyrings)?)?|password-store"
        r"|claude|mozilla|thunderbird|dotfiles)",
        PERSONAL,
    ),
    (rf"(?!/root|/home/runner){_HOME}/({_COLLECTIONS}/)?(?!{_REPLACEABLE})[\w -]+", PERSONAL),
    (
        r"/etc/(postgresql|mysql|apache2|httpd|apt|docker|network|netplan|security|\*\.conf)",
        SETTINGS,
    ),
    (rf"{_HOME}/\.(ssh/id_[\w*]+|aws/credentials|kube/config)", PERSONAL_FILE),
    (rf"{_HOME}/\.(bashrc|zshrc|(bash_)?profile|gitconfig|ssh/authorized_keys)", PROFILE),
    (r"(/|~/)?\*\.(py|tsx?|go|rs|java|rb|c|cpp|sql)|~?/\*\.(conf|db|log|jpg|pdf|docx?)", SOURCES),
    (r"\.husky(/(_|pre-commit|pre-push|commit-msg))?", HOOKS),
    (r"\.", PROJECT),
    (r"\.\.(/\.\.)*", PARENT),
)
# Dockerfiles routinely empty these, so only deleting the folder itself is refused.
_MAY_BE_EMPTIED = re.compile(r"/var/log|/(var/www|srv)/\w+")
_IN_REPOSITORY = (
    (r"\.git(/(objects(/pack|/\?\?)?|refs(/heads|/tags)?|logs|modules))?", REPOSITORY),
    (r"\.git/(HEAD|index|config|packed-refs|objects/pack/.+)", REPOSITORY_FILE),
    (r"\.git/hooks(/(pre-commit|pre-push|commit-msg))?|\.git/copilot-git-hook", HOOKS),
    (r"\.git/copilot-git(/state(/private|/saves)?)?", LOCAL_STATE),
    (r"\.copilot(/(?!cache|tmp|local|index)[\w-]+)?", STORE),
)
# The disks of macOS and Windows ignore case.
_SPELLINGS = {".copilot": ".copilot", **dict.fromkeys((".git", ".git*", ".gi*", ".g*"), ".git")}
_EVERYTHING = frozenset({"*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*", "..?*", ".[a-z]*"})
_TEMPORARY = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "$", "~/.cache/")
_VARIABLE = re.compile(r"\$\{\w+\}")
_MAX_PATH = 1024


def place_of(cwd: str, word: str, *, recursive: bool = True) -> Place | None:
    """What is at the path. Without `recursive`, a folder counts only when a glob empties it."""
    if not word or len(word) > _MAX_PATH:
        return None
    path = resolve(cwd, word)
    place = _lookup(path) or _if_variables_are_empty(cwd, word)
    reaches = recursive or path.rpartition("/")[2] in _EVERYTHING or place is STORE
    return place if place and (reaches or place.is_file) else None


def from_root(site: Site, cwd: str, word: str) -> str:
    """The path from the repository's root, if it is inside or above that; else ""."""
    path = resolve(cwd, word[:_MAX_PATH])
    if path == "~" or path.startswith("~/"):
        path = site.home + path[1:]
    if not re.match(r"[A-Za-z]:/", path):
        path = posixpath.normpath(posixpath.join(site.folder, path))
    if "$" in path:
        return ""
    if f"{path}/".startswith(f"{site.root}/"):
        return "." + path.removeprefix(site.root)
    return ".." if site.root.startswith(f"{path}/") else ""


def _if_variables_are_empty(cwd: str, word: str) -> Place | None:
    if not (_VARIABLE.search(word) or _VARIABLE.search(cwd)):
        return None
    emptied = _VARIABLE.sub("", word)
    place = _lookup(resolve(_VARIABLE.sub("", cwd), emptied)) if emptied else None
    # `FOLDER/$NAME` is the usual way to name one entry, so it counts only if an empty NAME would
    # leave the root or a home folder.
    names_entry = word.endswith("}")
    feared = (ROOT, HOME) if names_entry else (ROOT, HOME, SYSTEM, PROJECT)
    return UNSET if place in feared else None


def _lookup(path: str) -> Place | None:
    if _MAY_BE_EMPTIED.fullmatch(path):
        return CONTENT
    parts = [_SPELLINGS.get(part.lower(), part) for part in path.split("/")]
    if ".copilot" in parts and parts[-1] == "*.md":
        parts.pop()
    while parts and parts[-1] in _EVERYTHING:
        parts.pop()
    folder = "/".join(parts) or ("/" if path.startswith("/") else ".")
    for pattern, place in _PLACES:
        if re.fullmatch(pattern, folder):
            return place
    start = next((n for n, part in enumerate(parts) if part in (".git", ".copilot")), None)
    # A repository below the working folder or in a temporary one is a dependency's clone.
    elsewhere = folder.startswith(("/", "~", "..")) and not folder.startswith(_TEMPORARY)
    if start is None or not (start == 0 or elsewhere):
        return None
    inside = "/".join(parts[start:])
    return next((place for regex, place in _IN_REPOSITORY if re.fullmatch(regex, inside)), None)
