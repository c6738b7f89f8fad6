"""Whether a person's raw words can serve as a rule: they must be general, and stand alone.

This errs towards no. What it passes over is left for a model or a person to word.
"""

import re
from collections.abc import Collection

from copilot_git.reflect.detection import vocabulary as v
from copilot_git.reflect.detection.clauses import Clause, clauses_of, is_order, is_prohibition
from copilot_git.reflect.detection.cues import PREFERENCE, RULE, Cue
from copilot_git.reflect.detection.prose import Sentence
from copilot_git.text.words import Words, words_of

_FEWEST_WORDS, _MOST_WORDS, _SHORT = 3, 32, 14

_THE_PROJECT = "this repo|repository|project|codebase|team|monorepo"
_HENCEFORTH = "from now|here on, going|moving forward, in the| future, next time, as a rule"
_THAT_POINTS_AT_NOTHING = "make|be sure that, ensure|remember|note|mind that"
# Words that point at something in the conversation, or at the present moment.
_POINTING = f"""this|these|those|now|again|above|below|same|both|still|option|former|latter,
    current|currently|remaining|earlier|previous, the other|others|rest|one|ones, that one, as well,
    step|phase|line 1|2|3|4|5, {v.FOR_NOW}"""
_PRONOUNS = "it|its|them|they|their|that|there|here|ones"
_URGES = """we|you should|must|shall, make|be sure that| to|you|we, remember to,
    i want|need|expect you to, i would like you to"""
_ALWAYS = "always, never, do not ever, only ever"
_EVERY_TIME = """whenever|wherever|everywhere, every|each|any time, by default, at all times,
    where|when possible, before committing|pushing|merging, before you commit|push|merge"""
# After "each" or "any", these make an order one about how to work, and not about one job.
_RECURRING_WORK = """commit|commits|pr|prs|pull|push|merge|change|changes|edit|task|release|review,
    new|public|logging|test|function|endpoint|migration|reply|answer|response"""
# These are done once, however much they cover ("fix every test"), or describe the product.
_ONE_JOB = """fix|remove|delete|rename|replace|move|find|list|review|look|search|go|revert|undo,
    convert|migrate|change|analyze|analyse|compare|print|show|display|send|notify|trigger|return"""
# What leads up to a rule inside a longer sentence: "add to the guide that we should always …".
_INNER_RULE = r"(?:\bthat| [-–—]|;|\blet'?s) (?=(?:we|you) (?:should|must)\b|make sure\b)"
_BINDING = f"{v.OBLIGATION}, {v.NEGATION}, always|only|every|each, convention|policy|standard|rule"


def lasting_part(sentence: Sentence, said: Words, cues: Collection[Cue]) -> Sentence | None:
    """The sentence, or the end of it, if that is a lasting rule.

    `said` are its words with any preamble, such as "From now on,". `cues` hold in it.
    """
    if said.has(f"{v.UNSURE}, i think"):
        return None
    if not sentence.asks and _is_lasting(sentence, said, cues):
        return sentence
    inner = re.search(_INNER_RULE, sentence.plain, re.IGNORECASE)
    if not inner or said.has(v.FOR_NOW) or (sentence.asks and not said.has("can|could you")):
        return None
    start = inner.end()
    part = Sentence(sentence.text[start:].rstrip("?"), sentence.plain[start:].rstrip("?"))
    words = words_of(part.plain)
    return part if words.has(f"{_ALWAYS}, {_EVERY_TIME}") and _is_lasting(part, words, ()) else None


def _is_lasting(sentence: Sentence, said: Words, cues: Collection[Cue]) -> bool:
    if not _stands_alone(sentence):
        return False
    clauses = clauses_of([sentence])
    return bool(clauses) and _is_general(clauses[0], said, cues)


def _stands_alone(sentence: Sentence) -> bool:
    words = words_of(sentence.plain)
    if not _FEWEST_WORDS <= len(words) <= _MOST_WORDS or sentence.plain.endswith(":"):
        return False
    harmless = f"{_THE_PROJECT}, {_HENCEFORTH}, {_THAT_POINTS_AT_NOTHING}, instead of"
    while words.has(harmless):
        words = Words((*words.before(harmless), *words.after(harmless)))
    if words.has(f"{_POINTING}, instead") or words.ends(v.DETERMINER) or "#" in sentence.plain:
        return False
    # Further on, a pronoun has something in the sentence itself to stand for.
    return not Words(words[:5]).has(_PRONOUNS) and not words.ends("that|here|there")


def _is_general(first: Clause, said: Words, cues: Collection[Cue]) -> bool:
    whole, kinds = first.sentence, {cue.kind for cue in cues}
    main = first.next if first.words.are(_HENCEFORTH) else first.words
    main = main.past(_HENCEFORTH) or main
    urged = main.past(_URGES)
    act = urged or main
    if PREFERENCE in kinds and _names_kinds(whole) and not main.has("want|would like"):
        return whole.has(f"{v.CRAFT}, over|than") or main.opens("i prefer")
    if not (urged or is_order(act.past(_ALWAYS) or act) or is_prohibition(act)):
        is_report = whole.has(f"i|my|me|can|let's, no need, {v.SYMPTOM}")
        is_plain = len(whole) <= _SHORT or whole.has(f"{v.OBLIGATION}, always|never")
        return RULE in kinds and whole.has(_BINDING) and is_plain and not is_report
    if act.opens(_ALWAYS) or said.opens(_HENCEFORTH) or said.ends("from now on, going forward"):
        return True
    if act.opens(_ONE_JOB) or main.opens("remember"):
        return False
    if whole.has(_EVERY_TIME) or Words(act.after("each|every|any")[:2]).has(_RECURRING_WORK):
        return True
    if len(whole) > _SHORT:
        return False
    # "Use pnpm, not npm", "don't add comments", "we should be using strong types".
    is_choice = bool(cues) and act.opens("use, do not use, stop using")
    is_habit = (bool(urged) or is_prohibition(act)) and act.has(v.CRAFT)
    return RULE in kinds or ((is_choice or is_habit) and _names_kinds(whole))


def _names_kinds(words: Words) -> bool:
    """As "tabs" and "pnpm" do. "The helper" and "a map" are things of the task at hand."""
    pointers = "the|a|an|our|your|some|it|that|them|one"
    return not words.has(pointers) and not any(map(str.isdigit, words))
