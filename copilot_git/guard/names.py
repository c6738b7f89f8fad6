"""Judge what a name such as `stripeApiKey`, `DB_PASS` or "the access token" says it holds."""

import re
from enum import Enum
from functools import lru_cache

from copilot_git.guard.values import is_scrambled


class Holds(Enum):
    """What a name suggests, strongest first. A weaker hint needs a more random value to count."""

    PASSWORD = 1
    KEY = 2
    TOKEN = 3
    MAYBE_PASSWORD = 4
    MAYBE_KEY = 5
    NOTHING = 6


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "passwort")
_PASSWORD_WORDS = _words("pass pwd pw dbpass pgpass smtppass requirepass masterauth psk")
_TOKEN_WORDS = _words("auth authorization bearer credential credentials cred creds sig pat cookie")
_SECRET_KEYS = _words(
    "api access secret private priv signing encryption encrypt master auth app application client"
    " license licence admin service account session consumer subscription shared hmac jwt aes"
    " deploy write webhook role storage crypto sdk server"
)
# A key or a token that identifies something, or that is meant to be seen.
_OPEN_QUALIFIERS = _words(
    "public pub publishable anon site primary foreign partition sort row cache idempotency object"
    " s3 host gpg pgp ssh lookup hash map unique dedup dedupe routing project issue message index"
    " page next continuation pagination sync cursor csrf xsrf verify verification cancellation"
    " magic hashed encrypted example sample fake dummy mock invalid expired instrumentation"
    " authenticity sealed"
)
# `token_url` or `secret_name` says something about a secret and does not hold one.
_DESCRIPTIONS = _words(
    "id ids name names env var variable url uri endpoint path file filename dir hash hashed digest"
    " sha md checksum fingerprint thumbprint ref arn type kind format prefix suffix pattern regex"
    " re length len size count limit field header label hint prompt message error version chars"
    " charset characters alphabet address policy method algorithm salt template example encrypted"
    " uuid guid commit etag rule rules provider class at date time expiry mode domain"
)
# "Email/Password:" names a way to sign in more often than it gives a login.
_SIGN_IN_METHOD = r"(?i)(?:mail|user|name|login|phone)(?: ?[/+&] ?| and )$"
_LOOKUPS = _words("get find fetch load read has delete remove revoke build make create generate")
_VARIANTS = _words("value base b hex str string raw prod production live dev staging stage old new")


@lru_cache(256)
def what_name_holds(before: str, rest: str, after: str) -> Holds:
    """Judge the name that a keyword stands in; `rest` is the name from that keyword on.

    `before` is the text that leads up to the keyword, and `after` what joins the name to its value.
    """
    start = len(before.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."))
    name = before[start:] + rest
    # git's `user.signingkey` holds the id of a public key.
    if name.endswith("signingkey") or "publickey" in name.lower():
        return Holds.NOTHING
    # A keyword turns up by chance in base64, and a badge's token is meant to be seen.
    if (len(name) >= 20 and is_scrambled(name)) or before.endswith(".svg?"):
        return Holds.NOTHING
    words = _split(name)
    # What `get_api_key("…")` is given says which key, and is not the key.
    if after == "(" and _LOOKUPS.intersection(_split(name.rpartition(".")[2])[:1]):
        return Holds.NOTHING
    if words == ["password"] and "=" not in after and re.search(_SIGN_IN_METHOD, before):
        return Holds.MAYBE_PASSWORD
    in_sentence = before.endswith(" ") and before[-2:-1].isalpha()
    # Alone, these are ordinary words: "the first pass", "fix auth".
    if words[:1] == ["pass"] or (in_sentence and words == ["auth"]):
        return _pass_holds(name, words, after, in_sentence)
    if in_sentence:
        words = _split(before[-20:].rstrip().rpartition(" ")[2])[-1:] + words
    while len(words) > 1 and (words[-1] in _VARIANTS or words[-1].isdigit()):
        words.pop()
    for index in reversed(range(len(words))):
        word = words[index]
        holds = _word_holds(word, words[index - 1] if index else "", name)
        if holds is not Holds.NOTHING:
            if index == len(words) - 1:
                return holds
            return Holds.TOKEN if name.isupper() else Holds.MAYBE_KEY
        if word in _DESCRIPTIONS or word.endswith("key"):
            break
    return Holds.NOTHING


def _pass_holds(name: str, words: list[str], after: str, in_sentence: bool) -> Holds:
    sign = after.lstrip("\"' ")[:1]
    if name.isupper():
        # A test report says `PASS name`, `PASS: name` or `PASS_COUNT=…`.
        is_setting = (sign == "=" or len(words) > 1) and words[-1] not in _DESCRIPTIONS
        return Holds.PASSWORD if is_setting else Holds.MAYBE_PASSWORD
    if in_sentence or len(words) > 1 or sign not in ":=":
        return Holds.MAYBE_KEY
    return Holds.MAYBE_PASSWORD if name == "Pass" and sign == ":" else Holds.PASSWORD


def _split(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[sS]3|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def _word_holds(word: str, qualifier: str, name: str) -> Holds:
    if word.endswith(_PASSWORD_ENDINGS) or word in _PASSWORD_WORDS:
        return Holds.NOTHING if qualifier in ("hashed", "encrypted") else Holds.PASSWORD
    if word.endswith("secret"):
        return Holds.KEY
    if word.endswith("key"):
        qualifier = word.removesuffix("key") or qualifier
        if qualifier in _SECRET_KEYS:
            return Holds.KEY
        if qualifier in _OPEN_QUALIFIERS or word != "key":
            return Holds.NOTHING
        return Holds.TOKEN if name.isupper() and qualifier else Holds.MAYBE_KEY
    if word.endswith("token") and (word.removesuffix("token") or qualifier) in ("api", "auth"):
        return Holds.KEY
    if word.endswith("token") or word in _TOKEN_WORDS:
        return Holds.NOTHING if qualifier in _OPEN_QUALIFIERS else Holds.TOKEN
    return Holds.NOTHING
