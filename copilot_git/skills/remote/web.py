"""A bounded HTTP GET that follows no redirect."""

import urllib.error
import urllib.request
from http.client import HTTPException
from urllib.parse import urlsplit

from copilot_git import __version__
from copilot_git.skills.remote.source import SourceFailed


class BadStatus(SourceFailed):
    """The reply's body is left out: a server could echo the key in it."""

    def __init__(self, status: int, retry_after: str) -> None:
        super().__init__(f"it answered {status}")
        self.status = status
        self.retry_after = retry_after if retry_after.isdecimal() else ""


def is_loopback(url: str) -> bool:
    try:
        return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    except ValueError:
        return False


def download(url: str, max_bytes: int, timeout: float, key: str = "") -> bytes:
    headers = {"User-Agent": f"copilot-git/{__version__}"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    try:
        request = urllib.request.Request(url, headers=headers)
        with _opener(url).open(request, timeout=timeout) as reply:
            data: bytes = reply.read(max_bytes + 1)
            missing = reply.length
    except urllib.error.HTTPError as error:
        error.close()
        raise BadStatus(error.code, error.headers.get("Retry-After", "")) from None
    except OSError as error:
        cause = getattr(error, "reason", error)
        raise SourceFailed(f"it cannot be reached ({cause}); check the network") from None
    except (HTTPException, ValueError):
        raise SourceFailed("it does not speak HTTP; check its address") from None
    if len(data) > max_bytes:
        raise SourceFailed(f"its reply is over {max_bytes >> 20} MB, and was not read")
    if missing:
        raise SourceFailed("its reply was cut short; try again")
    return data


def _opener(url: str) -> urllib.request.OpenerDirector:
    """Without the handlers for redirects, files and FTP that `urlopen` has."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler({} if is_loopback(url) else None),
        urllib.request.HTTPSHandler() if url.startswith("https:") else urllib.request.HTTPHandler(),
        urllib.request.UnknownHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
    ):
        opener.add_handler(handler)
    return opener
