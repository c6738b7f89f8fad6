"""Tell a live value from a placeholder, a reference or ordinary words."""

import re
from functools import cache
from itertools import pairwise

from copilot_git.guard.formats import DOCUMENTED_EXAMPLES

# A value is judged by this much of its start, which keeps scans linear.
_JUDGED_LENGTH = 256
# Each letter, and the letters that commonly follow it in English words and in program names.
_FOLLOWERS = (
    "a:bcdfgiklmnprstuvwxy b:aeijlorsuy c:acehiklmorstu d:adegilorstuy e:abcdefgiklmnopqrstvwxy"
    " f:aefilorstu g:aeghilnorsu h:aeiortu i:abcdefgklmnoprstvxz j:eosu k:aeins l:acdeilopstuy"
    " m:abdeimopsuy n:acdefgiklnopstuvy o:abcdefgiklmnoprstuvwx p:aehiloprstuy q:u"
    " r:acdefgiklmnoprstuvy s:acehiklopstuwy t:acdefhilmnoprstuy u:abcdefgilmnprst v:aeio"
    " w:aehinors x:ceipt y:enpst z:ae"
)
_SAMPLE_MARKS = (
    "example",
    "sample",
    "dummy",
    "placeholder",
    "redacted",
    "changeme",
    "notreal",
    "replace",
    "xxxxx",
    "00000000",
    "deadbeef",
    "0123456789",
    "_123456789",
    "0102030405",
    "your_api",
    "***",
    "...",
    "…",
    "•••",
)
_STAND_IN_WORDS = (
    "your|my|the|a|an|some|this|insert|enter|put|add|paste|replace|change|with|me|it|goes|here|not"
    "|new|old|real|actual|user(?:name)?|db|database|app|api|access|auth|oauth|basic|personal|proxy"
    "|pass(?:word|wd|phrase)?|pwd?|secret|token|key|pat|credentials?|value|string|strong|secure"
    "|example|sample|dummy|fake|mock|test(?:ing)?|placeholder|redacted|hidden|masked|removed|todo"
    "|tbd|none|null|foo|bar|baz|encoded|github|gitlab|x|p"
)
_STOCK_WORDS = (
    f"{_STAND_IN_WORDS}|admin|root|guest|postgres(?:ql)?|mysql|redis|mongo|rabbit(?:mq)?|minio"
    "|dev|local|demo|default|super|very|valid|invalid|wrong|correct|another|other|temp|abc|xyz|tiger"
)
_PLACEHOLDER_WORD = r"(?:^|[_.:/-])(?:your[a-z]*|[a-z]*here|insert|fake|mock|xxx+)(?:$|[_.:/-])"
# Words with a capital, in any language: no generator writes that.
_LABEL = r"[A-Z][a-z]{2,}+(?:[-_./'][A-Za-z][a-z]++|[A-Z][a-z]{4,}+)*+[.:!?]?"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
_REFERENCE = (
    r"\\?\$(?:[{(]|[A-Z_][A-Z0-9_]*(?![a-z0-9])\b(?:$|[/:.$-])|[a-z_]+\d?$|env:|\d$)"
    r"|[#%]?\{+[\w .:()\[\]'\"|-]*(?:\}|$)|<[\w .:/|-]*>|<%|&(?:lt|#x3C);|\[[\w .:-]*\]"
    r"|%\w+%$|%(?:\(\w+\))?[svdq]$|__\w+__$|@\w+@$|'? ?[+.] ?\$?[a-z]\w+ ?[+.]"
    r"|(?:op|vault|ref\+\w+|secret(?:ref)?|env|file|arn|ssm|projects)[:/]"
)
# Short names joined by punctuation, such as `rc2_ctx.h:40`: not words, but not random either.
_JOINED_NAMES = r"[\W_]*+(?:(?>[a-z]{1,14}\d{0,4}[a-z]?|\d{1,8}[a-z]{0,3})(?:[\W_]++|$)){2,}"
_PUBLIC = (
    r"pk[_.]|phc_|pub[_-]|sb_publishable_|age1|ssh-|AAAA[BCE]\dN|0x[0-9a-fA-F]{40}$|data:"
    r"|(?:sha|md|blake)\d+\w?[-:=$]|\$(?:2[abxy]?|[156y]|argon2\w*|apr1|scrypt|pbkdf2[\w-]*)\$"
    r"|scrypt:|ENC[\[(]|encrypted:|LS0tLS1CRUdJTi|[\w+.-]{1,20}://|~?\.{0,2}/[a-z._-]{2,}/"
    r"|[A-Z]:\\|\d{4}-\d\d-\d\d|[\w.+-]+@[a-z0-9-]+(?:\.[a-z]{2,})+$|[v^~<>=]*\d+\.\d+(?:\.\d|@sha|$)"
    r"|MFkwEwYH|MIIBIjAN|MIICIjAN|MIGfMA0G|MCowBQYD|(?i:argon2|pbkdf2|(?:sha|aes)-?\d{3})"
    r"|.{0,40}?(?:\(\?[:=!]|\\\.[a-z]{2}|\[(?:a-z|A-Z|0-9)|\{\d+,\d*\}|\\(?:f[BIR\[]|[xuU][0-9a-f]{2}|[sdw][*+]))"
)


def is_reference(value: str) -> bool:
    """A variable, a template field or a pointer into a secret store."""
    if re.match(_REFERENCE, value) or re.search(r"\$\{\w+[}:]|\{\{ ?[\w.]+ ?\}\}", value):
        return True
    return bool(re.fullmatch(r"\$[A-Za-z_][\w.]*", value)) and reads_as_words(value)


def is_placeholder(value: str) -> bool:
    """Words that stand for a secret: `your-password-here`, `DB_PASSWORD`, `****`."""
    lowered = value.lower()
    if len(set(lowered)) == 1 or not lowered.strip("x*.•…_-#?") or _has_sample_mark(value):
        return True
    if value.isupper() and "_" in value and value.isidentifier() and reads_as_words(value):
        return True
    is_instruction = lowered.startswith(("your", "insert")) or lowered.endswith("here")
    if (is_instruction and reads_as_words(value)) or _is_branded_placeholder(value):
        return True
    return len(value) <= 60 and bool(re.fullmatch(f"(?:(?:{_STAND_IN_WORDS})[_.-]?)+", lowered))


def _is_branded_placeholder(value: str) -> bool:
    """Between a vendor's prefix and suffix, as in `xoxb-your-bot-token` or `your-key-us21`."""
    if len(value) > 80 or not re.search(_PLACEHOLDER_WORD, value.lower()):
        return False
    return not any(len(part) > 6 and is_random(part) for part in re.split(r"[_.:/-]", value))


def is_encoded_placeholder(value: str) -> bool:
    """`test-api-key` in base64, as a Kubernetes manifest would hold it."""
    if len(value) % 4 or not re.fullmatch(r"[A-Za-z0-9]{8,80}={0,2}", value):
        return False
    import binascii

    plain = binascii.a2b_base64(value).strip()
    return plain.isascii() and len(plain) > 3 and is_placeholder(plain.decode())


def is_label(value: str) -> bool:
    """What a form shows beside a field, such as `Salasana` or `Admin-Kennwort`."""
    return re.fullmatch(_LABEL, value) is not None


def is_stock_password(value: str) -> bool:
    """What tutorials and test set-ups use: `postgres`, `password123`, `SecurePass1!`."""
    pattern = rf"(?:(?:{_STOCK_WORDS})[_.@-]?)*(?:\d{{0,4}}|123456\d{{0,4}})[!@#$]{{0,3}}"
    plain = value.lower().replace("p@ss", "pass").replace("w0rd", "word").replace("@word", "word")
    return len(value) <= 60 and bool(re.fullmatch(pattern, plain))


def is_sample(value: str) -> bool:
    """The shape of a credential, but from a manual, or filled with `xxxxx` or `abcdef123456`."""
    if _has_sample_mark(value) or any(example in value for example in DOCUMENTED_EXAMPLES):
        return True
    # Put the letters before the digits, so that `a1b2c3` is seen as the sequence `abc123`.
    characters = sorted(filter(str.isalnum, value[:_JUDGED_LENGTH].lower()), key=str.isdigit)
    codes = [ord(character) for character in characters]
    counted = sum(0 <= second - first <= 1 for first, second in pairwise(codes))
    return len(codes) >= 12 and (counted >= 0.72 * len(codes) or len(set(codes)) <= 4)


def is_public(value: str) -> bool:
    """A public key, a digest, ciphertext, an address, a path, a date, a version or a regex."""
    return re.match(_PUBLIC, value) is not None


def is_random(value: str) -> bool:
    """Printable ASCII that a generator could have made and that a person would not have."""
    value = value[:_JUDGED_LENGTH]
    letters = sum(map(str.isalpha, value))
    if not value.isascii() or letters < 2 or sum(map(str.isalnum, value)) < 0.5 * len(value):
        return False
    if value in (value.lower(), value.upper()) and re.fullmatch(_JOINED_NAMES, value.lower()):
        return False
    return len(set(value)) >= min(0.5 * len(value), 9) and not reads_as_words(value)


def is_scrambled(value: str) -> bool:
    """Changes between capitals, small letters and digits as often as base64 does."""
    value = value[:_JUDGED_LENGTH]
    pieces = len(re.findall(_PIECE, value))
    return pieces >= 5 and len(value) < 2.6 * pieces


def count_in_words(value: str) -> int:
    """How many of the value's letters belong to words."""
    pieces = re.findall(_PIECE, value[:_JUDGED_LENGTH])
    return sum(len(piece) for piece in pieces if _is_word(piece.lower()))


def reads_as_words(value: str) -> bool:
    """Whether most of the value is words, however they are joined: `maxRetry_count2`."""
    value = value[:_JUDGED_LENGTH]
    pieces = re.findall(_PIECE, value)
    in_words = count_in_words(value)
    # Count against the value each letter outside a word, and 1 for each run of digits.
    other = sum(1 if piece.isdigit() else len(piece) for piece in pieces) - in_words
    digits = sum(len(piece) for piece in pieces if piece.isdigit())
    return in_words >= 1.7 * other and in_words > digits


def _has_sample_mark(value: str) -> bool:
    lowered = value.lower()
    return any(mark in lowered for mark in _SAMPLE_MARKS)


def _is_word(piece: str) -> bool:
    if len(piece) < 3 or not piece.isalpha():
        return False
    common = _common_pairs()
    rare = sum(first + second not in common for first, second in pairwise(piece))
    return rare <= (2 if 8 <= len(piece) < 18 else len(piece) // 6)


@cache
def _common_pairs() -> frozenset[str]:
    return frozenset(row[0] + follower for row in _FOLLOWERS.split() for follower in row[2:])
