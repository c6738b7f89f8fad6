"""Turns a sentence into tokens, each with the part that it plays in a statement."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from copilot_git.text import alternatives
from copilot_git.text.phrases import Phrases, phrases
from copilot_git.text.quantities import NUMBER, VERSION, quantity_at
from copilot_git.text.stems import base_stem
from copilot_git.text.word_lists import NEGATIONS, STOP_WORDS
from copilot_git.text.words import spelled_out

WORD, NAME = "word", "name"
TOOL, VALUE, SCOPE, LANGUAGE, BOUND = "tool", "value", "scope", "language", "bound"

# The words that give a statement its shape, by their part.
_SHAPING = {
    "not": f"""{", ".join(NEGATIONS)}, avoid~, no longer, nobody, none, nothing, neither, without,
        stay|keep away from, steer clear of, refrain from, stop|stopped using|writing|adding, non,
        get|got rid of, move|moved|migrated|switched away|off from|, forbid|forbids|forbidden,
        ban|banned, prohibit~, disallow~, discourage~, deprecated, disable~, off, false,
        skip|skips|skipped, exclude~, omit|omits|omitted, dropped, removed, retired, abandoned,
        ditched, optional, unnecessary, reject~, refuse~, deny|denies|denied, blocked, ignore~,
        strip|strips|stripped, remove, hate, dislike, out of scope|bounds, off limits,
        anti pattern, frowned upon, not any longer, prevent|prevents|prevented, bypass~, illegal,
        scrapped, sunset, phased out, bad idea|practice, obsolete, hidden, hide, outlawed,
        gone, stay|stays|kept|left out of""",
    "instead": "instead of, rather than, as opposed to, in place of",
    "successor": "in favor|favour of",
    "change": "switch~, move~, migrate|migrated, upgrade~, downgrade~, changed, bump~, went",
    "replace": "replace~, swap|swapped",
    "prefer": "prefer|prefers|preferred, favor|favour, chose|choose|chosen, pick~",
    "be": "is, are, be, been, being, stay~, remain~, become~, =, equals, default|defaults to",
    "must": "must, should, shall, will, has|have to, need~, require~, mandatory, ought, do, does",
    "may": "can, may, allow~, permit|permits|permitted, ok|okay, fine, acceptable, feel free",
    "use": """use~, go|goes with, adopt~, standardise~, standardize~, stick to|with,
        rely|relies on, reach for, opt|opted for, follow~, target~, set|sets, encourage~,
        recommend~, welcome, enable~, true, turn~, want~""",
    "put": """store~, keep~, kept, live~, go|goes, belong~, put|puts, host~, located, save|saved,
        based, come|comes, manage~, handle|handled, write|writes|written|writing, built, done,
        run|runs|running, listen~, served, happen~, taken, place|placed, powered, implemented,
        made, rewrote|rewritten, reside~, sit|sits, loaded, driven, scheduled, defined, applied,
        persist~, print|prints|printed, passed, held, leave, pulled, fetched, sourced""",
    "have": """has, have, get|gets, add~, include~, contain~, make|makes, take|takes, hit|hits,
        touch, appear~, perform~, give|gives, hold|holds, provide~, got, last, occur~, exist~,
        let|lets, carry|carries, create|creates|created, cost|costs""",
    "also": "also, as well, support~, depend|depends on, accept~, either",
    "all": "always, all, every, everything, everywhere, any, anything, each, anywhere, ever, even",
    "only": "only, exclusively, solely",
    "if": "if, unless, except, until, in case, as long as",
    "when": "when, whenever, while, during, for, within, inside, outside, across, between",
    "at": """in, on, at, to, into, onto, from, with, by, via, through, as, against, over, of, under,
        below""",
    "before": "before, prior to, ahead of",
    "after": "after",
    "because": """because, since, so, otherwise, which, as it|they|this|that, due to, to avoid,
        to prevent, in order to, or else, e.g, such as, for example""",
    "default": "by default, normally",
    "past": "we|it|they used to, tried, previously, formerly, originally, fixed the|a, considered",
    "break": ";, but, whereas, however, then",
    ",": ",",
    ":": ":",
    "and": "and",
    "we": "we, i, you, please",
    "the": "the, our",
    "": """now, currently, still, just, really, here, anymore, any more, these days, from now on,
        going forward, new, project, codebase, code, team, sure, ensure, remember, note,
        decision, decided, agreed, lesson, rule, policy, convention, important, careful, try,
        like, directly, again, yet, actually, simply, generally, usually, enough, instead, way,
        thing~, today, per, or, out, up, it, value~, size, length, level, entry|entries, tool~,
        library, version~, standard, approach, completely, entirely, strongly, at all, both,
        very, last week|month|quarter|year|sprint, necessary, real, plain, period, duration,
        number, count, statement~, straight, fully, properly, whole, entire, own, same, actual,
        recently, lately, nowadays, officially, exactly, about, around, roughly, first, kind,
        able, possible, better, best, good, up to date, from here on, for now, in general,
        in this repo""",
}
# "Unsafe" is "not safe".
_DENIED = r"un(?!der|i[ft])(\w{2,}(?:ed|able)|safe|wanted|welcome)"
_OPPOSITES = {
    "insensitive": "sensitive",
    "immutable": "edit",
    "untouched": "edit",
    "incompatible": "compatible",
    "insecure": "secure",
    "invisible": "visible",
    "dangerous": "safe",
    "gitignored": "commit",
    "invalid": "valid",
    "inactive": "active",
    "inaccessible": "accessible",
    "inconsistent": "consistent",
    "indirectly": "directly",
    "irreversible": "reversible",
    "nondeterministic": "deterministic",
}
_SHAPES = (
    ("address", r"\w+://\S+"),
    ("region", r"[a-z]{2}-[a-z]+-\d"),
    ("ordinal", r"\d+(?:st|nd|rd|th)"),
)
_TAKING_A_NUMBER = (
    "port return respond status exit retry timeout size length width level count limit"
)
_TOKEN = (
    r"(?<![\w-])--?[a-zA-Z][\w-]*|[$€£.~/@#]*\w+(?:(?:['./+#:@-]+|(?<=\d),(?=\d{3}))\w+)*[+#%/]*"
    r"|[,;:=]"
)


class Token(NamedTuple):
    """Tokens of one `family` exclude each other, as two ports or two package managers do."""

    part: str
    text: str
    family: str = ""


def tokens_of(sentence: str) -> list[Token]:
    written = list(_written(sentence))
    words = [each.lower() for each in written]
    found: list[Token] = []
    at = 0
    while at < len(words):
        token, length = _known(written, words, at)
        if length < 2 and (amount := quantity_at(words[at : at + 4])):
            is_version = amount.measure == NUMBER and at and _has_versions(found, words[at - 1])
            token = Token(NUMBER, amount.amount, VERSION if is_version else amount.measure)
            length = amount.length
            if token.family == NUMBER and length == 1 and _is_label(found, words[at:]):
                token = Token(WORD, token.text)
        if words[at] == "too":
            token = Token("also" if at + 1 == len(words) else "", "too")
        if token and token.text in ("under", "below"):
            is_bound = quantity_at(words[at + 1 : at + 5] or [""])
            token = Token(BOUND, "at most", BOUND) if is_bound else token
        if token and token.part in ("put", "use") and words[at - 1 : at] in (["the"], ["every"]):
            token = Token(WORD, stem_of(words[at]))  # "the store", "every save"
        if token:
            found.append(token)
        elif denied := _denied(words[at]):
            found += [Token("not", "un"), *tokens_of(denied)]
        elif shape := next((name for name, form in _SHAPES if re.fullmatch(form, words[at])), None):
            found.append(Token(VALUE, words[at].rstrip("/"), shape))
        elif words[at] not in STOP_WORDS or written[at] == "US":
            found.append(Token(NAME if _is_name(written, at) else WORD, stem_of(words[at])))
        at += length or 1
    return found


@lru_cache(maxsize=50_000)
def stem_of(word: str) -> str:
    """Cut short, so that "verify" meets "verification"."""
    return re.sub(r"(?<=....)i$", "", base_stem(word))[:8] if word.isalpha() else word.rstrip("/")


def _denied(word: str) -> str | None:
    found = word.startswith("un") and re.fullmatch(_DENIED, word)
    return _OPPOSITES.get(word) or (found[1] if found else None)


def _is_name(written: list[str], at: int) -> bool:
    """The first word has a capital anyway, so there "Atlas is the …" or "Atlas owns …" tells."""
    word = written[at]
    if not word.isalpha() or word[not at :] != word[not at :].lower():
        return True
    if at:
        return written[at - 1] == "=" and at + 1 == len(written)
    return written[1:3] in (["is", "the"], ["is", "our"]) or written[1:2] in (["owns"], ["leads"])


def _written(sentence: str) -> Iterator[str]:
    plain = re.sub(r"\s[—–-]+\s|—", "; ", sentence.replace("’", "'"))
    for word in re.findall(_TOKEN, re.sub(r"\blocalhost:(?=\d)", "port ", plain)):
        if word.isalpha() and not word.endswith(("nt", "not")):
            yield word
        elif len(spelled := spelled_out(word.lower())) > 1:
            yield from spelled
        elif re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", word):
            yield from word.lower().split("_")
        elif re.fullmatch(r"(?:[A-Za-z]+|\d+)(?:-[A-Za-z]+)+", word) and not _is_whole(word, plain):
            yield from word.split("-")
        else:
            yield word.removesuffix("'s")


def _is_whole(word: str, sentence: str) -> bool:
    """Whether its hyphens join a name, as in `deploy-bot`, and not two words."""
    naming = r"(?:`|called|named|(?:name|account|bucket|queue|branch|prefix|cluster) is) ?$"
    return re.search(naming, sentence.partition(word)[0][-20:]) is not None


def _known(written: list[str], words: list[str], at: int) -> tuple[Token | None, int]:
    table, capitalised = _tables()
    if written[at] in capitalised and (at or written[at].isupper()):
        token, length = capitalised[written[at]], 1
    elif length := table.length_at(words, at):
        token = table.values[tuple(words[at : at + length])]
    else:
        return None, 0
    # Stemmed here, since stemming the whole table would slow every start.
    is_content = token.family or token.part == WORD
    return (Token(token.part, stem_of(token.text), token.family) if is_content else token), length


def _has_versions(found: list[Token], word: str) -> bool:
    before = found[:-1] if word == "is" else found
    is_product = before and before[-1].part in (TOOL, LANGUAGE, SCOPE) and before[-1].text != "ci"
    is_named = any(each.text == "version" for each in found[-4:])
    return bool(is_product) or is_named or word in ("node", "ie", "explorer")


def _is_label(before: list[Token], words: list[str]) -> bool:
    """The number in "worker 2 sends mail" says which one, and sets nothing."""
    if words == ["one"]:
        return True
    if not before or before[-1].part not in (WORD, NAME, "") or not words[0].isdigit():
        return False
    is_counted = len(before) > 1 and len(words) > 1 and words[1].endswith("s")
    return not is_counted and before[-1].text not in map(stem_of, _TAKING_A_NUMBER.split())


@cache
def _tables() -> tuple[Phrases[Token], dict[str, Token]]:
    table: dict[tuple[str, ...], Token] = {}
    capitalised: dict[str, Token] = {}
    for part, written in _SHAPING.items():
        for phrase in [(",",)] if part == "," else phrases(written).values:
            table[phrase] = Token(part, " ".join(phrase))
    rows = [
        (WORD, "", alternatives.SYNONYMS),
        *((VALUE, f"value {n}", row) for n, row in enumerate(alternatives.VALUES)),
        *((TOOL, job, row) for job, row in alternatives.TOOLS.items()),
        *((SCOPE, f"scope {n}", row) for n, row in enumerate(alternatives.SCOPES)),
        (LANGUAGE, LANGUAGE, alternatives.LANGUAGES),
        (BOUND, BOUND, alternatives.BOUNDS),
    ]
    for part, family, row in rows:
        for thing in row.split(","):
            spellings = thing.strip().split("=")
            token = Token(part, spellings[0].rstrip("~").lower(), family)
            capitalised |= {each: token for each in spellings if not each.islower()}
            table |= dict.fromkeys(phrases(",".join(filter(str.islower, spellings))).values, token)
    return Phrases(table), capitalised
