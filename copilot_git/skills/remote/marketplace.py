"""The SkillsMP marketplace: its API lists skills, and GitHub's raw-file host serves them."""

import json
import re
import urllib.error
import urllib.request
from collections.abc import Iterator
from http.client import HTTPException
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from copilot_git import __version__
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.skills.remote.source import MAX_SKILL_BYTES, RemoteSkill, SourceFailed, within
from copilot_git.skills.roots import SKILL_FILE
from copilot_git.skills.skill import MARKETPLACE

API_URL = "https://skillsmp.com/api/v1"
RAW_URL = "https://raw.githubusercontent.com"

_PAGE_SIZE, _MAX_PAGES, _MAX_CANDIDATES = 100, 5, 3
_MAX_PAGE_BYTES = 5 * 1024 * 1024
_GITHUB_FOLDER = re.compile(
    r"https://(?:www\.)?github\.com/([\w.-]+/[\w.-]+)(?:/(?:tree|blob)/([^?#]+?))?/?(?:[?#].*)?"
)


class BadStatus(SourceFailed):
    """The reply's body is left out: a server could echo the key in it."""

    def __init__(self, status: int, retry_after: str) -> None:
        super().__init__(f"it answered {status}")
        self.status = status
        self.retry_after = retry_after if retry_after.isdecimal() else ""


class Marketplace:
    name = MARKETPLACE

    def __init__(self, key: str, api_url: str, raw_url: str, timeout: float) -> None:
        self.address = api_url.rstrip("/")
        self._key = key
        self._raw_url = raw_url.rstrip("/")
        self._timeout = timeout

    def search(self, query: str, limit: int) -> list[RemoteSkill]:
        rows = self._rows(query, min(limit, _PAGE_SIZE))
        return within(self._timeout, lambda: [_listed(row) for row in islice(rows, limit)])

    def fetch(self, name: str) -> RemoteSkill | None:
        return within(self._timeout, lambda: self._fetch(name))

    def _fetch(self, name: str) -> RemoteSkill | None:
        """Of several with that name, the most starred whose file can still be had."""
        rows = self._rows(name, _PAGE_SIZE)
        exact = (row for row in rows if row["name"].casefold() == name.casefold())
        failure = None
        for row in islice(exact, _MAX_CANDIDATES):
            try:
                return _listed(row, self._file(_text(row, "githubUrl")))
            except SourceFailed as error:
                failure = error
        if failure:
            raise failure
        return None

    def _rows(self, query: str, page_size: int) -> Iterator[dict[str, Any]]:
        for number in range(1, _MAX_PAGES + 1):
            rows, has_next = self._page(query, number, page_size)
            yield from (row for row in rows if isinstance(row, dict) and _text(row, "name"))
            if not rows or not has_next:
                return

    def _page(self, query: str, number: int, size: int) -> tuple[list[Any], bool]:
        if not re.fullmatch(r"[!-~]+", self._key):
            raise SourceFailed("SKILLSMP_API_KEY holds a space or a strange character; set it anew")
        if not self.address.startswith("https://") and not _is_loopback(self.address):
            raise SourceFailed("the key is not sent unencrypted; give SKILLSMP_URL as https://")
        parameters = {"q": query, "page": number, "limit": size, "sortBy": "stars"}
        url = f"{self.address}/skills/search?{urlencode(parameters, errors='replace')}"
        try:
            reply = json.loads(download(url, _MAX_PAGE_BYTES, self._timeout, self._key))
            rows, paging = reply["data"]["skills"], reply["data"].get("pagination") or {}
            if reply.get("success") is False or not isinstance(rows, list):
                raise TypeError
            return rows, paging.get("hasNext") is True
        except BadStatus as error:
            raise SourceFailed(_explained(error)) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise SourceFailed("its reply is not a list of skills; try again later") from None

    def _file(self, github_url: str) -> str:
        found = _GITHUB_FOLDER.fullmatch(github_url)
        parts = unquote(f"{found[1]}/{found[2] or 'HEAD'}").split("/") if found else [""]
        if {"", ".", ".."} & set(parts):
            raise SourceFailed("the skill's address is not a folder on GitHub; ask its author")
        if parts[-1].lower() != SKILL_FILE.lower():
            parts.append(SKILL_FILE)
        url = f"{self._raw_url}/{quote('/'.join(parts), errors='replace')}"
        try:
            return decode(download(url, MAX_SKILL_BYTES, self._timeout))[0]
        except BadStatus as error:
            cause = f"{urlsplit(url).hostname} answered {error.status} for the skill's file"
            raise SourceFailed(f"{cause}; it may have moved") from None
        except Unreadable:
            raise SourceFailed("the skill's file is not text; ask its author") from None


def _explained(error: BadStatus) -> str:
    if error.status in (401, 403):
        return f"it refused the key ({error.status}); check SKILLSMP_API_KEY"
    if error.status == 429:
        wait = f"in {error.retry_after} s" if error.retry_after else "later"
        return f"its rate limit or quota is used up (429); try again {wait}"
    if 300 <= error.status < 400:
        return f"it redirected ({error.status}), which the key never follows; check SKILLSMP_URL"
    return f"it answered {error.status}; try again later"


def _text(row: dict[str, Any], key: str) -> str:
    value = row.get(key)
    return " ".join(value.encode(errors="replace").decode().split()) if type(value) is str else ""


def _listed(row: dict[str, Any], text: str = "") -> RemoteSkill:
    name, description, author = (_text(row, key) for key in ("name", "description", "author"))
    return RemoteSkill(name, description, MARKETPLACE, author, text=text)


def _is_loopback(url: str) -> bool:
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
        urllib.request.ProxyHandler({} if _is_loopback(url) else None),
        urllib.request.HTTPSHandler() if url.startswith("https:") else urllib.request.HTTPHandler(),
        urllib.request.UnknownHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
    ):
        opener.add_handler(handler)
    return opener
