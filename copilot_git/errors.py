"""Expected failures, whose messages name the cause and the next step, and unexpected ones."""

import contextlib
import errno

from copilot_git.user_folders import user_folder

_REMEDIES = {
    errno.ENOSPC: "free some disk space and try again",
    errno.EROFS: "make it writable and try again",
    errno.EACCES: "check its permissions and try again",
    errno.EPERM: "check its permissions and try again",
}


class CopilotError(Exception):
    """Base of every expected failure; `code` is the command line's exit code."""

    code = 1


class NotFound(CopilotError):
    """Nothing has that id, name or path."""

    code = 2


class AmbiguousId(NotFound):
    """An id prefix matches several records."""


class Conflict(CopilotError):
    """Someone else holds it, or the repository is in the middle of something."""

    code = 3


class Invalid(CopilotError):
    """A value, file or setting is not acceptable."""

    code = 4


class Refused(Invalid):
    """The guard or `lint` stopped a write or a commit."""


class NoStore(CopilotError):
    """There is no repository here, or it has no `.copilot/` store."""

    code = 5


def explain(error: Exception) -> str:
    """The cause and the next step. A bug's traceback goes to a log, which the message names."""
    if isinstance(error, CopilotError):
        return str(error)
    if isinstance(error, OSError):
        remedy = _REMEDIES.get(error.errno or 0, "check it and try again")
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror or error}{place}; {remedy}"
    if isinstance(error, MemoryError):
        return "out of memory; split the input into smaller files and try again"
    return _report_bug(error)


def _report_bug(error: Exception) -> str:
    import traceback

    log = user_folder("log") / "crash.log"
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("".join(traceback.format_exception(error)), "utf-8", "backslashreplace")
    return f"a bug in copilot-git ({type(error).__name__}: {error}); please report it with {log}"
