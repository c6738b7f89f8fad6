"""Cues for a standing rule: an instruction, with words such as "always" or "from now on"."""

from copilot_git.reflect.detection import vocabulary as v
from copilot_git.reflect.detection.clauses import (
    Clause,
    has_s,
    is_of_a_kind,
    is_order,
    is_past,
    is_progressive,
    is_prohibition,
    is_statement,
)
from copilot_git.reflect.detection.cues import RULE, Cue
from copilot_git.text.words import Words

_ASKING = """make|be sure that| to|you|we, remember|ensure|try to|you|we, we|you should|must|,
    i want|need|expect you to, i would like you to, can|could|would|will you"""
_HERE = """in|for|on|across|throughout this|our repo|repository|project|codebase|team|company|shop,
    in|for|on|across|throughout this|our monorepo|org|stack, around here, across|throughout the,
    the whole repo|project|codebase, project-wide|repo-wide"""
_HENCEFORTH = """from now|here|today on|onwards, from this point, starting now|today, henceforth,
    for future reference, going|moving forward, in|for the| future, next time, as a general| rule,
    for the rest of,
    in|for|on every|all|any future| task|tasks|session|sessions|conversation|conversations"""
_ABSOLUTE = """under no|any circumstances, at all times, without exception, no exceptions, period,
    nowhere else, unless i say|ask|tell, unless told|asked, by default, no matter what,
    non-negotiable, is|are off-limits|forbidden|banned|mandatory|prohibited|read-only|append-only,
    off limits, not allowed, it|that|this a habit|rule, the habit of,
    goes|applies|holds for|to every|all, when in doubt"""
# After "when you", these name one occasion: "when you are done", "when you get a chance".
_ONCE = """done|finish|finished|ready|free|can|like|want|start|continue|begin|go,
    a|the chance|moment|time|minute|sec, at it, have time, need more|anything"""
_RECURRING = """whenever, every|each|any time, anytime,
    before|after|with|on|for|in every|each|any commit|push|pr|change|merge|edit|task|release"""
_PLACED = "go|goes|live|lives|belong|belongs|stay|stays in|into|under|next|through|to|at|on|behind"


def _instructs(words: Words) -> bool:
    """An order or a ban, however politely put: "make sure you run the tests"."""
    words = words.past(_ASKING) or words
    return is_order(words.past("always|only") or words) or is_prohibition(words)


def _says_always(clause: Clause) -> bool:
    """As in "always run the linter", "you must never push to main"."""
    words = clause.words
    asked = words.past(_ASKING) or words
    ordered = asked.past("always, never ever|, only ever, do not ever")
    ours = words.past("our|the|my team always|never")
    joined = words.after("and always|never")
    obliged = words.after("must|should|shall|to always|never")
    wishes = obliged.opens("happen|have") or words.has("option|setting|way|able")
    return (
        is_order(ordered)
        or (bool(ours) and has_s(ours[0]))
        or (is_order(words) and is_order(joined))
        or (bool(obliged) and not wishes and not clause.next.opens("it|i|somehow"))
        or _is_always_so(words)
        or (ordered.opens("in|on|to|from|with|via|the|a|an|by") and words.opens("never"))
        or (words.are("always|ever|never") and bool(clause.previous or clause.next.opens("ever")))
    )


def _is_always_so(words: Words) -> bool:
    """A rule put as a fact: "migrations are never edited by hand"."""
    subject = words.before("are|is| always|never")
    is_placed = is_past(words.after("are|is never")) and words.has("by hand, manually|directly")
    is_placed |= words.has("always|never go|goes|live|lives|belong|belongs|has|have")
    return is_of_a_kind(subject) and (is_placed or subject.has(v.CRAFT))


def _asks_for_always(clause: Clause) -> bool:
    """As in "could you always run the tests first?", which is a rule and no question."""
    asked = clause.words.past("can|could|would|will you")
    return bool(asked) and (
        (asked.past(_ASKING) or asked).opens("always|never") or clause.sentence.has(_HENCEFORTH)
    )


def _looks_ahead(clause: Clause) -> bool:
    """As in "from now on, use tabs", "ask me first next time"."""
    words = clause.words
    return (words.opens(_HENCEFORTH) and not words.has("forward with, next time i|the|it")) or (
        words.has(_HENCEFORTH) and (_instructs(words) or words.has("from now on"))
    )


def _asks_to_remember(clause: Clause) -> bool:
    """As in "remember that we deploy on Mondays", "keep in mind that ids are strings"."""
    words = clause.words
    label = "remember this|that|, note to self, for the record, one thing to remember|note|know"
    saved = words.has("this|that to|in your| memory|claude.md|agents.md") and is_order(words)
    told = words.past("remember that|, do not forget that|, note that")
    return (
        ((words.are(label) or saved) and bool(clause.next))
        or words.opens("keep|bear in mind, make| a| note for later|next|the|future")
        or (told.opens("to") and told.has("every|each|whenever|before|after|always"))
        or told.opens("we|our, this repo|project")
        or (words.has("remember|forget that") and is_statement(told) and not told.has("we|i|you"))
        or (words.opens("remember that") and told.opens("the|all|every"))
    )


def _names_a_rule(clause: Clause) -> bool:
    """As in "house rule: no default exports", "our convention is snake_case"."""
    words = clause.words
    rule = "rule|rules|convention|conventions|policy|standard|guideline|practice|instruction"
    if not words.has(f"{rule}|style"):  # saves spelling out the thousands of phrases below
        return False
    whose = (
        "a|one|new|the|our|my|team|house|project|ground|hard|general|golden|standing|repo|another"
    )
    named = words.past(f"{whose}| {whose}| {rule} of| thumb| here|, house|code style")
    is_label = words.opens(f"{whose}| {whose}| {rule}, house|code style") and (
        (bool(clause.next) and (not named or named.are(_HERE)))
        or named.opens("is to|that|no|one|simple")
    )
    ours = "our|team|house|company convention|conventions|policy|standard|rule|style"
    return (
        is_label
        or words.has(f"{ours} is|here|to, by convention")
        or words.ends(ours)
        or (words.opens("we have a") and words.has("policy|convention|rule"))
    )


def _recurs(clause: Clause) -> bool:
    """As in "whenever you add a route, update the docs", "run lint before every commit"."""
    words = clause.words
    if _instructs(words):
        before = words.after("before you|")
        at_each = before.opens("commit|committing|push|pushing|merge|merging, open|opening a")
        return (
            (words.has(_RECURRING) and not words.opens("print|show|send|log|notify|scan|trigger"))
            or (at_each and not before.has("this|it|the"))
            or (words.opens("ask, check with") and bool(before))
        )
    occasion = words.past(f"{_RECURRING}, when|if|before|after")
    is_yours = occasion.opens("you") and not occasion.has(_ONCE)
    if words.opens("if"):
        is_yours &= occasion.has("ever|add|change|touch|modify|edit|unsure|sure|doubt|stuck|new")
    is_any = is_yours or is_progressive(occasion) or occasion.opens("every|each|any|a|an")
    is_any |= words.opens(_RECURRING) and not words.has("i")
    return is_any and (_instructs(clause.next) or occasion.has("make sure"))


def _binds_a_kind(clause: Clause) -> bool:
    """A duty for all things of one kind: "every table needs a key", "secrets go in the vault"."""
    words = clause.words
    binding = (
        f"{v.OBLIGATION}, {_PLACED}, need|needs|get|gets|require|requires a|an|its|their|tests"
    )
    subject, rest = words.before(binding), words.after(binding)
    if rest.opens("be able, see|get|appear|show|display, have been, pass"):
        return False
    patterned = words.before("follow|follows|use|uses, start|end with, are named|written|prefixed")
    # The subject must be about how work is done: "results should be sorted" asks for a feature.
    is_of_work = subject.has(f"all|every|each|any|new|no, {v.CRAFT}") or words.has(
        f"must, {_PLACED}"
    )
    described = words.after("are") if words.opens("all") else Words()
    return (
        (is_of_a_kind(subject) and is_of_work)
        or (words.opens("all|every|each") and words.before("need|needs").has(v.CRAFT))
        or (is_of_a_kind(patterned) and patterned.has(v.CRAFT))
        or ((is_past(described) or described.opens("in")) and is_of_a_kind(words.before("are")))
        or (bool(subject) and rest.has("for every|each"))
    )


def _admits_no_exception(clause: Clause) -> bool:
    """As in "use UTC everywhere", "the vendor folder is off limits", "only use pnpm"."""
    words = clause.words
    if words.has(_ABSOLUTE) and not (words.ends("by default") and is_statement(words)):
        return (
            is_statement(words)
            or _instructs(words)
            or _instructs(clause.next)
            or not (clause.is_first and not words.opens("let's"))
        )
    ensured, expected = words.past("make sure that|, ensure that|"), words.past("i expect|want")
    is_ban = words.opens("no") and not words.has(
        f"{v.AUXILIARY}, needed|problem|changes|errors|need"
    )
    everywhere = "everywhere|throughout, for|in all|every|any|everything"
    return (
        words.opens("only use, default to")
        or (words.opens("use|stick|treat|keep|write|follow") and words.has(everywhere))
        or (ensured.opens("every|each|any, all new") and ensured.has(v.CRAFT))
        or (expected.opens("every|each|all") and expected.has("to"))
        or (words.opens("you must") and not words.opens("you must be|have"))
        or (words.opens("nothing") and words.has("without|unless"))
        or (is_ban and words.has("to|on main|master, in production|commit|committed, allowed"))
    )


def _is_the_house_way(clause: Clause) -> bool:
    """As in "we don't use mocks", "in this repo we squash commits"."""
    words, sentence = clause.words, clause.sentence
    ours = words.past("we do not, we only|never|always")
    if ours.opens("use|allow|do|commit|write|merge|put|mock|push|deploy|store|ship|log|squash"):
        return True
    habit = words.past("we")
    # In "we use Redis, add a cache" the habit is only background to the request.
    stands_alone = not (clause.previous or clause.next) or clause.next.opens("do not")
    is_habit = is_order(habit) and habit.has(f"{v.CRAFT}, use|merge|deploy|release")
    if is_habit and not habit.has("it|that") and (stands_alone or words.has("here|everywhere")):
        return True
    said = clause.next if words.are(_HERE) else words.past(_HERE) or words
    asks = said.opens("i|there|can|add|find|list|create|search|rename|replace|update|fix|remove")
    is_general = said.opens("we|use|no|always|never|only") or not is_order(said)
    return words.has(_HERE) and is_general and not asks and not sentence.has("we have|had|need|are")


# With these, a sentence about the future is a plan: "in the future we may add SSO".
_PLANS = f"{v.HEDGE}, we|i will|may|could|plan, we|i want to, so that|we|it"

RULES = (
    Cue("never-always", RULE, 0.80, _says_always, v.HEDGE),
    Cue("please-always", RULE, 0.80, _asks_for_always, in_questions=True),
    Cue("from-now-on", RULE, 0.80, _looks_ahead, _PLANS),
    Cue("remember", RULE, 0.80, _asks_to_remember, v.FOR_NOW),
    Cue("stated-rule", RULE, 0.80, _names_a_rule),
    Cue("whenever", RULE, 0.80, _recurs, v.FOR_NOW),
    Cue("all-must", RULE, 0.80, _binds_a_kind, f"{v.REPORTING}, now, this ticket", opens=True),
    Cue("no-exceptions", RULE, 0.80, _admits_no_exception, v.REPORTING),
    Cue("house-way", RULE, 0.80, _is_the_house_way, v.REPORTING),
)
