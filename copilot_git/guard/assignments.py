"""Find secrets with no format of their own, by their name or by a place that holds one by custom.

A row is `(mark, pattern)`. Both are for lower-cased text, and the pattern is compiled only for a
text that holds the mark. Its one group is the secret. Bounded repeats keep scans linear.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from copilot_git.guard.findings import SECRET_DETECTION, Secret
from copilot_git.guard.names import Holds, what_name_holds
from copilot_git.guard.values import (
    count_in_words,
    is_encoded_placeholder,
    is_label,
    is_placeholder,
    is_public,
    is_random,
    is_reference,
    is_sample,
    is_scrambled,
    is_stock_password,
)

_MESSAGE = (
    "Found a {} written out beside its name. "
    "Keep it in an environment variable or a secret store, and rotate it if it was shared."
)
_KEYWORDS = (
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "auth",
    "cred",
    "bearer",
    "sig=",
    "_pw",
    "_pat",
    "psk",
    "_cookie",
)

_CLOSE = r"(?:[ ]\([\w ]{1,20}\)|\\*[\"'`]|\*\*|[\])]){0,3}"
_ASSIGN = (
    r"(?::[ ]?&?[A-Za-z][\w.|\[\] ]{0,30}?[ ]=|[ ]string[ ]=|\[\][ ]?="  # a declared type
    r"|[ \t]{0,40}(?:=>|[:?]=|=(?!=)|:(?!:)|：|\|\||\?\?|\|))\*{0,2}"
    # The value alone on the next line, indented or in a code block.
    r"(?:[ ]?[>|]?-?(?:\r?\n){1,2}(?:```\w{0,9}\r?\n|[ \t])(?=[ \t]*+\S++[ \t]*+(?:\r?\n|\Z)))?"
    r"|(?:,?\s{1,40}|,)[\"']?value[\"']?[ ]?[:=]"  # name: NAME, value: ...
    r"|>(?=[^<\s]{1,512}</)|(?:(?<=[\"']),|\(|[ ]or)(?=[ ]?[\"'])"
)
_PROSE = (
    r"(?:[ ](?:for|of|on)(?:[ ][\w.'@-]{1,30}){1,4}?)?"
    r"(?:[ ](?:is|was|(?<!pass )(?:to|as)|be)(?:[ ]now|[ ][a-z]{3,10}[ ]to)?:?|:)[ ]"
)
_VALUE = (
    r"[ \t]{0,40}(?:[bru@]?(?P<quote>\\?[\"'`“‘]|\*\*))?(?:(?P<scheme>Bearer|Basic|[Tt]oken|Bot) )?"
    r"(?P<value>(?(quote)(?:(?!(?P=quote))[^\s”’]){8,4096}+|[!#-&(-_a-~]{8,4096}+))"
)
_NAMED_VALUE = (
    rf"(?P<name>[\w-]{{0,60}}+){_CLOSE}(?:(?P<assign>{_ASSIGN})|(?P<prose>{_PROSE})|[ \t]){_VALUE}"
)
# A call, a subscript, an attribute or a generic type, where a value is not in quotes.
_CODE = (
    r"(?:\w{1,12}=>)?[&*!(\[{@$.\\+-]{0,3}"
    r"([A-Za-z_]\w*+(?:(?:[?!]?\.|::|->|\\)[A-Za-z_]\w*+)*+)(?:([(\[<,]).*|[)\]}]*)"
)
_SECRETS_VARIABLE = (
    r"[A-Za-z_.]{1,60}(?:[a-z.](?:Password|Secret|Token|Key)|_(?:password|secret|token))"
)
# A boolean, or a one-letter variable and an operator.
_MINIFIED = r"![01][,;)}]|[(!]{0,3}[\w$]{1,2}(?:\.\w+)*(?:&&|\|\||[!=]==)"
_ALGORITHM_CALL = r"(?i)(?:hmac|hkdf|sha|md5|aes|rsa|ecd|keccak|blake|base\d\d|[bs]crypt)[\w-]*\("
# Only the end of a longer bare value is searched again, or a line of keywords would take minutes.
_LONG_VALUE = 256
_REMEMBERED = 256
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_WORD = r"[\"']?([^\s\"'`]{6,200})"
_STRING = r"[\"']([^\s\"']{6,200})[\"']"
_OPTIONS = r"(?:[^\n|;&]{0,200}? )?"
_USER = r"(?:[\"'][^\s\"']{1,80}[\"']|\w{1,40}), ?"

PASSWORD_IDIOMS = (
    ("curl ", rf"curl [^\n]{{0,300}}?(?<= )(?:-u ?|--user[ =])[\"']?[^\s:]{{1,80}}:{_WORD}"),
    ("mysql", rf"mysql\w{{0,6}} {_OPTIONS}-p{_WORD}"),
    ("mongo", rf"mongo(?:sh|dump|restore|export|import)? {_OPTIONS}-p {_WORD}"),
    ("sqlcmd ", rf"sqlcmd {_OPTIONS}-p ?{_WORD}"),
    ("redis-cli ", rf"redis-cli {_OPTIONS}-a {_WORD}"),
    ("ldap", rf"ldap(?:search|add|modify|whoami) {_OPTIONS}-w {_WORD}"),
    ("sshpass ", rf"sshpass -p ?{_WORD}"),
    ("login ", rf"(?:docker|podman|az|oc|registry) login {_OPTIONS}-p {_WORD}"),
    ("--password-stdin", rf"echo (?:-n )?{_WORD}[\"']? ?\|[^\n]{{0,200}}?--password-stdin"),
    ("chpasswd", rf"echo [\"']?\w{{1,32}}:{_WORD}[\"']? ?\| ?(?:sudo )?chpasswd"),
    ("htpasswd -", rf"htpasswd -\w{{0,3}}b\w{{0,3}} (?:[^\s|;&>]{{1,200}} ){{1,2}}{_WORD}"),
    (" pass:", rf"-pass(?:in|out|word)? pass:{_WORD}"),
    ("storepass ", rf"storepass {_WORD}"),
    ("identified ", rf"identified (?:with \w{{1,40}} )?by {_STRING}"),
    ("auth=", rf"auth=\({_USER}{_STRING}\)"),
    ("basicauth(", rf"basicauth\({_USER}{_STRING}\)"),
    (".login(", rf"\.login\({_USER}{_STRING}\)"),
    ("getconnection(", rf"getconnection\([^\s,]{{1,200}}, ?{_USER}{_STRING}\)"),
    (
        'variable "',
        rf"variable \"\w{{0,40}}password\" \{{[^{{}}]{{0,200}}?default +=[ ]{_STRING}",
    ),
    # A line of .pgpass.
    (":5432:", r":5432:[\w*-]{1,63}:[\w-]{1,63}:(\S{6,200})"),
)

_COOKIE = r"=([\w%+/.=:-]{20,4096}+)"
TOKEN_IDIOMS = (
    # A session id is a credential in a cookie. Elsewhere it is mostly just an id.
    (
        "cookie",
        r"cookie[\"']?[:= ][^\n]{0,400}?(?:sess(?:ion)?[_-]?(?:id)?|\bsid|_sid)" + _COOKIE,
    ),
    ("phpsessid=", f"phpsessid{_COOKIE}"),
    ("jsessionid=", f"jsessionid{_COOKIE}"),
    ("connect.sid=", rf"connect\.sid{_COOKIE}"),
    ("secret set ", rf"secret set \w{{1,80}} {_OPTIONS}(?:-b|--body)[ =]{_WORD}"),
    ("azurewebsites.net/", r"azurewebsites\.net/\S{0,200}?[?&]code=([\w%/=-]{40,200})"),
)

SHORT_PASSWORDS = (
    ("passw", r"passw(?:or)?d[\"']? ?[:=] ?[\"']?([^\s\"'`]{6,7})(?![^\s\"'`])"),
    ("_pass=", r"_pass=[\"']?([^\s\"'`]{6,7})(?![^\s\"'`])"),
)


def find_named_secrets(text: str) -> Iterator[Secret]:
    """Values in settings, code, headers, flags and sentences such as "the password is …"."""
    # Offsets must match `text`, and lower() lengthens some letters ("İ"), so go through ASCII.
    lowered = text.encode("ascii", "replace").lower().decode("ascii")
    for keyword in _KEYWORDS:
        yield from _after_keyword(text, lowered, keyword)
    for rows, is_secret, kind in (
        (PASSWORD_IDIOMS, lambda value: _is_password(value, is_literal=True), "password"),
        (SHORT_PASSWORDS, _is_short_password, "password"),
        (TOKEN_IDIOMS, lambda value: len(value) >= 16 and is_random(value), "secret"),
    ):
        for pattern in (pattern for mark, pattern in rows if mark in lowered):
            for start, end in (match.span(1) for match in re.finditer(pattern, lowered)):
                if is_secret(text[start:end]) and not _is_stand_in(text[start:end]):
                    yield _secret(start, end, kind)


def _after_keyword(text: str, lowered: str, keyword: str) -> Iterator[Secret]:
    start = lowered.find(keyword)
    while start >= 0:
        resume = start + len(keyword)
        if match := re.compile(_NAMED_VALUE, re.ASCII).match(text, start):
            resume = max(resume, match.end("name"))
            value = match["value"] if match["quote"] else _bare_value(match)
            if secret := _judge(match, value):
                resume = secret.end
                yield secret
            elif len(value) > _LONG_VALUE and not match["quote"]:
                resume = match.start("value") + len(value) - _LONG_VALUE
        start = lowered.find(keyword, resume)


def _judge(match: re.Match[str], value: str) -> Secret | None:
    if len(value) < 8 or (value.isalpha() and value[1:].islower() and len(value) < 16):
        return None
    before = match.string[max(match.start() - 60, 0) : match.start()]
    holds = what_name_holds(before, match["name"], match["assign"] or "?")
    if holds is Holds.NOTHING or _is_stand_in(value) or _is_expression(match, value, holds):
        return None
    if holds is Holds.MAYBE_PASSWORD:
        if not (match["quote"] in ("'", '"') and match["assign"]) and not _is_unlike_a_name(value):
            return None
        holds = Holds.PASSWORD
    # A signature that grants access is a SHA-256 at least. Shorter ones are in ordinary links.
    if match["name"] == "sig" and len(value) < 40:
        return None
    is_literal = bool(match["quote"]) or match["name"].isupper()
    if match["scheme"] == "Basic":
        found = _is_basic_credential(value)
    elif match["assign"] or match["prose"]:
        found = _is_secret(value, holds, is_literal)
    elif is_literal or match["name"].lower() == "bearer" or re.search(r"\s--[\w-]*$", before):
        found = _is_secret(value, holds, is_literal=False)
    else:
        found = _is_secret_in_sentence(value, holds)
    start = match.start("value")
    kind = "password" if holds is Holds.PASSWORD else "secret"
    return _secret(start, start + len(value), kind) if found else None


def _bare_value(match: re.Match[str]) -> str:
    """An unquoted value, without the sentence, query or connection string that follows it."""
    value = match["value"]
    # A table's cell ends at the next bar, and so does an alternative in a regular expression.
    if "|" in (match["assign"] or ""):
        value = value.partition("|")[0]
    if end := re.search(
        r"[&;,][A-Za-z_-]{2,30}=|,\w{2,30}:|</|\\[nr]|(?<=.)&(?:[lg]t|quot|amp|#\d+);", value
    ):
        value = value[: end.start()]
    return value.rstrip(".,;:)]}\\|")


# A log or a dump repeats its values, and judging one takes far longer than finding it.
@lru_cache(_REMEMBERED)
def _is_stand_in(value: str) -> bool:
    tests = (is_reference, is_placeholder, is_sample, is_public, is_label, is_encoded_placeholder)
    return any(test(value) for test in tests)


def _is_expression(match: re.Match[str], value: str, holds: Holds) -> bool:
    """Code, a formula, an option or the first word of a sentence, where a value could stand."""
    if re.match(_ALGORITHM_CALL, value):
        return True
    if holds in (Holds.TOKEN, Holds.MAYBE_KEY) and _is_formula(value):
        return True
    if not match["quote"]:
        # Dots straight after a value say that the rest was left out.
        if holds is not Holds.PASSWORD and len(value) < 40 and match["value"].endswith("..."):
            return True
        if not match["name"].isupper() and re.match(_MINIFIED, value):
            return True
        is_syntax = not match["assign"] and re.match(r"-[A-Za-z][)`]|[)\]}]", value)
        return bool(is_syntax or re.fullmatch(_SECRETS_VARIABLE, value)) or _is_code(value)
    if match.string.startswith(match["quote"], match.end()):
        return False
    # The quote may have closed a string, as in `"Bearer "+user.token`, or opened a sentence.
    return (value[0] in "+." and _is_code(value)) or not re.search(r"[\d!@#$%^&*]|.[A-Z]", value)


def _is_formula(value: str) -> bool:
    """Such as `sign(secret+nonce)*2`. Tokens hold no brackets, though passwords may."""
    if not re.search(r"\w\(|\w[*^]\w|\|\|", value) or is_scrambled(value):
        return False
    return count_in_words(value) >= 0.4 * sum(map(str.isalpha, value))


def _is_unlike_a_name(value: str) -> bool:
    """Neither a test, a file nor a product, such as `TestHTTP2`, `a1.test.ts` or `Chrome131`."""
    if re.search(r"/|::|\.[a-z]{2}|^[Tt]est|^(?:[0-9a-f]{7,12}|[0-9a-f]{40})$", value):
        return False
    has_symbol = re.search(r"[@$%^&*]|!.", value)
    return bool(has_symbol) or (is_scrambled(value) and not re.search(r"\w[_.-]\w+[_.-]", value))


def _is_code(value: str) -> bool:
    if value.isalnum() or not (match := re.fullmatch(_CODE, value)):
        return False
    # With a method call or a long chain, a word or two is proof enough.
    is_method_call = match[2] == "(" and not match[1].isidentifier()
    if is_method_call and re.search(r"[a-z]{4}|[a-z]\.[a-z]{2}", match[1]):
        return True
    if match[1].count(".") >= 2 and count_in_words(match[1]) >= 0.4 * len(match[1]):
        return True
    return all(
        re.fullmatch(r"_*[A-Za-z][a-z]{0,11}\d{0,3}|[A-Z]{2,8}", name) or not is_random(name)
        for name in re.findall(r"\w+", match[1])
    )


def _is_secret(value: str, holds: Holds, is_literal: bool) -> bool:
    if holds is Holds.PASSWORD:
        return _is_password(value, is_literal)
    if re.fullmatch(_UUID, value.lower()):
        return holds is Holds.KEY
    # Digests and most ids are written in one case.
    if holds is Holds.MAYBE_KEY and value in (value.lower(), value.upper()):
        return False
    shortest = 20 if holds is Holds.MAYBE_KEY else 12 if holds is Holds.KEY else 16
    return len(value) >= shortest and is_random(value)


def _is_secret_in_sentence(value: str, holds: Holds) -> bool:
    """With only a space after the name, the value could as well be a commit or an id."""
    if re.fullmatch(f"[0-9a-f]{{7,12}}|[0-9a-f]{{40}}|{_UUID}", value) or not is_random(value):
        return False
    is_long_enough = holds is Holds.PASSWORD or len(value) >= 20
    return is_long_enough and _is_secret(value, holds, is_literal=False)


@lru_cache(_REMEMBERED)
def _is_password(value: str, is_literal: bool) -> bool:
    """Random, or words dressed up with digits and capitals or symbols, as people choose them."""
    if len(value) < 8 or is_stock_password(value) or not value.isascii():
        return False
    has_digit = any(map(str.isdigit, value))
    if is_random(value):
        return has_digit or len(value) >= 12 or not value.replace("_", "").isalpha()
    has_symbol = any(symbol in value for symbol in "!@#$%^&*")
    is_dressed_up = has_symbol or (value.isalnum() and (is_literal or value.istitle()))
    return has_digit and is_dressed_up and any(map(str.isalpha, value))


def _is_short_password(value: str) -> bool:
    """Needs letters, digits, and mixed case or a symbol, so that `sha256` does not count."""
    if is_stock_password(value) or not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9!@#$%^&*]*", value):
        return False
    is_mixed = value not in (value.lower(), value.upper(), value.capitalize())
    has_letters_and_digits = bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))
    return has_letters_and_digits and (is_mixed or not value.isalnum())


def _is_basic_credential(value: str) -> bool:
    import binascii

    try:
        user, _, password = binascii.a2b_base64(value).decode("ascii").partition(":")
    except ValueError:
        return is_random(value)
    password = password or user
    return not (_is_stand_in(password) or is_stock_password(password))


def _secret(start: int, end: int, kind: str) -> Secret:
    return Secret(start, end, SECRET_DETECTION, kind, _MESSAGE.format(kind))
