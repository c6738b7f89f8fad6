"""Find and mask the secrets in a text: tokens, private keys, passwords in URLs, named values."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from copilot_git.guard.assignments import find_named_secrets
from copilot_git.guard.findings import CREDENTIAL_URL, SECRET_DETECTION, Secret
from copilot_git.guard.formats import FORMATS, UNPREFIXED_FORMATS
from copilot_git.guard.settings import TeamRule
from copilot_git.guard.values import (
    is_placeholder,
    is_random,
    is_reference,
    is_sample,
    is_stock_password,
    reads_as_words,
)

_MARKER_START = "[REDACTED:"
_MARKER = r"\[REDACTED:[\w.-]+\]"
_ADVICE = "Keep it in an environment variable or a secret store, and rotate it if it was shared."
# Every format, with its prefix, is an unbroken word of at least this length.
_LONG_WORD = r"[\w+/=.:$~-]{16,}"
_SPELLED_OUT = "YOUR|FAKE|TEST|MOCK|ACCESS|SECRET|KEYID|KEYHERE|INVALID|PACIFIC"
_PREFIXES = [(prefix, kind) for kind, row in FORMATS.items() for prefix in row[0].split()]
_MESSAGE = "Found a password in a URL. Put a variable in its place, such as ${DB_PASSWORD}."
# People paste passwords unescaped, so one may hold "@", "#", "?" or "/"; a user name may be an
# email address. The last "@" of the authority is the one before the host.
_URL = (
    r":(?://|\\/\\/)(?P<user>[^\s:/?#\"'`<>\[\]]{0,128}+|<[\w -]{1,40}>|\[REDACTED:[\w.-]{1,60}\]):"
    r"(?P<password>[^\s/\"`]{1,512}|(?!\d{1,5}[/?#])[^\s@\"'`,;]{1,128}+)"
    r"@(?P<host>[\w.%-]{1,255}+|(?=[\[$<{/(]))"
)
_ORACLE = r"jdbc:oracle:\w+:(?P<user>\w{1,128})/(?P<password>[^\s@\"]{1,128})@(?P<host>[\w.-]*)"
# Go's MySQL driver has no scheme.
_GO_DSN = (
    r"(?<![\w%$:/-])(?P<user>[\w.-]{1,64}+):(?P<password>[^\s\"'`]{1,128}?)"
    r"@(?:(?:tcp[46]?|unix)\((?P<host>[\w.-]{0,255})|/\w{1,64}\?\w+=)"
)
# Git hosts take a token in place of the user name. Sentry's key there is meant to be public.
_TOKEN_AS_USER = r"https?://([A-Za-z0-9]{40,256})(?::(?:x-oauth-basic)?)?@(?![\w.-]{0,60}sentry)"
# A port, or a variable for one, and then the rest of the line up to an email address.
_PORT_THEN_MORE = r"(?:\d{1,5}|\$\w+|[$%]?[{(<]\w+[})>]s?)(?:[/?#,;)'|\]>]|\\[n/])"
_SAMPLE_HOST = r"[^.]*|127\.0\.0\.1|0\.0\.0\.0|(?:.*\.)?(?:example(?:\.\w+)?|test|local(?:host)?)"
_SAMPLE_PASSWORD = r"[a-z]{1,3}|[a-z_-]{0,16}(?:pass(?:word)?|secret|root|insecure|test|dev)"
_FORMS = (
    (("://", ":\\/"), _URL),
    (("jdbc:oracle:",), _ORACLE),
    (("@tcp", "@unix(", "?parseTime=", "?charset="), _GO_DSN),
)
_PRIVATE_KEY_MESSAGE = (
    "Found a private key. Keep it outside the repository, and replace it if it was shared."
)
_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?"
# What can stand between two lines of a key: punctuation, escapes and the armour's own headers.
_GAP = (
    r"(?:\\+[nrt]|<br ?/?>|&#\w{2,3};|\b[bu](?=[\"'])|[^A-Za-z0-9-]|-(?!--)"
    r"|(?:Proc-Type|DEK-Info|Version|Comment|Charset): ?[^\n\\]{0,100}){0,200}+"
)
_LINE = r"[A-Za-z0-9+/=]"
_ARMOURED = (
    rf"----[- ]BEGIN {_LABEL}[- ]----(?P<body>(?:{_GAP}{_LINE}{{16,}}+)++)"
    rf"(?:(?:{_GAP}{_LINE}++){{0,3}}{_GAP}----[- ]END {_LABEL}[- ]----|{_GAP}{_LINE}{{2,14}}=)?"
)
_PUTTY = rf"Private-Lines: \d+(?P<body>(?:\s+{_LINE}{{4,}}+(?!-))++)"
_JSON_WEB_KEY = r"\"(?:d|p|q|dp|dq|qi|k)\\?\": ?\\?\"([\w-]{40,})"
# "-----BEGIN" in base64, as kubeconfig files and Kubernetes secrets hold it.
_ENCODED_START = "LS0tLS1CRUdJTi"
_SHORTEST_KEY = 40


def find_secrets(text: str, team_rules: Sequence[TeamRule]) -> list[Secret]:
    """Every secret, in the order of the text. One rule reports a stretch of text once."""
    by_format = _without_overlaps([*_find_private_keys(text), *_find_tokens(text)])
    in_urls = list(_find_url_passwords(text))
    by_name = _without_overlaps(find_named_secrets(text))
    for known in (by_format, in_urls):
        by_name = list(_outside(by_name, sorted((secret.start, secret.end) for secret in known)))
    found = sorted([*by_format, *in_urls, *by_name, *_team_matches(text, team_rules)])
    if found and _MARKER_START in text:
        return list(_outside(found, [match.span() for match in re.finditer(_MARKER, text)]))
    return found


def replace_secrets(text: str, secrets: Iterable[Secret]) -> str:
    """Put a marker in place of each secret; those that overlap share one."""
    parts = []
    position = 0
    for secret in secrets:
        if secret.start >= position:
            parts += [text[position : secret.start], f"{_MARKER_START}{secret.kind}]"]
        position = max(position, secret.end)
    return "".join([*parts, text[position:]])


def _team_matches(text: str, rules: Sequence[TeamRule]) -> Iterator[Secret]:
    for rule in rules:
        group = rule.pattern.groupindex.get("secret", 0)
        for match in rule.pattern.finditer(text):
            if match[group]:
                yield Secret(*match.span(group), rule.id, rule.id, rule.message)


def _without_overlaps(secrets: Iterable[Secret]) -> list[Secret]:
    kept: list[Secret] = []
    for secret in sorted(secrets, key=lambda secret: (secret.start, -secret.end)):
        if not kept or secret.start >= kept[-1].end:
            kept.append(secret)
        elif secret.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=secret.end)
    return kept


def _outside(secrets: Iterable[Secret], spans: Sequence[tuple[int, int]]) -> Iterator[Secret]:
    """The secrets that touch none of the spans, which are in order and apart."""
    ends = [end for _, end in spans]
    for secret in secrets:
        index = bisect_right(ends, secret.start)
        if index == len(spans) or spans[index][0] >= secret.end:
            yield secret


def _find_tokens(text: str) -> Iterator[Secret]:
    """Vendors' tokens, webhook addresses and JWTs."""
    # Looking for so many prefixes in the long words alone is several times faster.
    words = re.findall(_LONG_WORD, text, re.ASCII)
    if not words:
        return
    joined = " ".join(words)
    for prefix, kind in _PREFIXES:
        if prefix in joined:
            yield from _after_prefix(text, prefix, kind)
    joined = " ".join(word for word in words if len(word) > 35)
    for kind, (mark, pattern) in UNPREFIXED_FORMATS.items():
        if mark in joined and _compile(pattern).search(joined):
            for match in _compile(pattern).finditer(text):
                if _starts_word(text, match.start()) and _looks_real(match[0]):
                    yield _secret(*match.span(), kind)


def _after_prefix(text: str, prefix: str, kind: str) -> Iterator[Secret]:
    start = text.find(prefix)
    while start >= 0:
        resume = start + len(prefix)
        may_start = not prefix[0].isalnum() or _starts_word(text, start)
        if may_start and (match := _compile(FORMATS[kind][1]).match(text, resume)):
            resume = match.end()
            span = match.span("secret") if match.lastgroup else (start, resume)
            body = match["secret"] if match.lastgroup else match[0]
            if _looks_real(body) and not _is_inside_blob(text, start, prefix):
                yield _secret(*span, kind)
        start = text.find(prefix, resume)


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})(?![A-Za-z0-9])", re.ASCII)


def _starts_word(text: str, start: int) -> bool:
    before = text[max(start - 3, 0) : start]
    if not (before[-1:].isalnum() and before[-1].isascii()):
        return True
    return before.endswith(("\\n", "\\r", "\\t")) or before.startswith("%")


def _is_inside_blob(text: str, start: int, prefix: str) -> bool:
    """A prefix of plain letters turns up by chance in any long base64, such as an inline image."""
    if not prefix.isalnum() or not text.endswith(("+", "/"), 0, start):
        return False
    before = text[max(start - 40, 0) : start]
    return before.replace("+", "").replace("/", "").isalnum()


def _looks_real(body: str) -> bool:
    if is_sample(body):
        return False
    # About 1 in 70 random upper-case keys passes `reads_as_words`. So such a key counts as a
    # placeholder only if it holds a word like YOUR or FAKE.
    if body.isalnum() and body.isupper():
        return not re.search(_SPELLED_OUT, body)
    return not reads_as_words(body)


def _secret(start: int, end: int, kind: str) -> Secret:
    return Secret(start, end, SECRET_DETECTION, kind, f"Found a credential ({kind}). {_ADVICE}")


def _find_url_passwords(text: str) -> Iterator[Secret]:
    """The password alone, so that a masked URL still says where it leads."""
    if "@" not in text:
        return
    for marks, pattern in _FORMS:
        if any(mark in text for mark in marks):
            for match in re.finditer(pattern, text):
                if _is_password(match["password"], match["user"], match["host"] or ""):
                    yield Secret(*match.span("password"), CREDENTIAL_URL, "url-password", _MESSAGE)
    if "://" in text:
        for match in re.finditer(_TOKEN_AS_USER, text):
            if is_random(match[1]) and not is_sample(match[1]):
                yield Secret(*match.span(1), CREDENTIAL_URL, "url-password", _MESSAGE)


def _is_password(password: str, user: str, host: str) -> bool:
    if is_reference(password) or is_placeholder(password.replace("%20", "_")) or password == user:
        return False
    is_host = "." in user or user == "localhost" or re.fullmatch(r"\d+\?\w+=.*", password)
    if is_host and re.match(_PORT_THEN_MORE, password):
        return False
    if "/" in password and re.match(r"[$<{%*]|[a-z]{3,}/", password):
        return False
    # `docker://image:tag@sha256:…` pins an image, and `file://C:/…` starts with a drive.
    if host in ("sha256", "sha512") or (len(user) == 1 and password[0] in "/\\"):
        return False
    is_stock = password == password.lower() and is_stock_password(password)
    is_stock = is_stock or bool(re.fullmatch(_SAMPLE_PASSWORD, password))
    return not (is_stock and re.fullmatch(_SAMPLE_HOST, host))


def _find_private_keys(text: str) -> Iterator[Secret]:
    """Each key from its header to its footer. A header with no key under it is not one."""
    for mark, pattern in (("PRIVATE KEY", _ARMOURED), ("Private-Lines: ", _PUTTY)):
        if mark in text:
            for match in re.finditer(pattern, text):
                if _is_key(match["body"], elided=text.startswith(("...", "…"), match.end("body"))):
                    yield _private_key(*match.span())
    if _ENCODED_START in text:
        for match in re.finditer(f"{_ENCODED_START}{_LINE}{{100,}}", text):
            if _encodes_private_key(match[0]):
                yield _private_key(*match.span())
    if '"kty' in text:
        yield from (_private_key(*match.span(1)) for match in re.finditer(_JSON_WEB_KEY, text))


def _is_key(body: str, elided: bool) -> bool:
    material = "".join(re.findall(f"{_LINE}{{16,}}", body[:2000]))
    # Docs often show a key's first line, which is nearly the same in every key, and then "...". So
    # a key that ends in dots must be longer to count.
    shortest = 3 * _SHORTEST_KEY if elided else _SHORTEST_KEY
    return len(material) >= shortest and len(set(material)) >= 12 and not reads_as_words(material)


def _encodes_private_key(encoded: str) -> bool:
    import binascii

    return b"PRIVATE KEY" in binascii.a2b_base64(encoded[:60].replace("=", "A"))


def _private_key(start: int, end: int) -> Secret:
    return Secret(start, end, SECRET_DETECTION, "private-key", _PRIVATE_KEY_MESSAGE)
