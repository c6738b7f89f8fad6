"""Corrections that say what is right: "no, use pnpm", "actually, the port is 8080"."""

from copilot_git.reflect.detection import vocabulary as v
from copilot_git.reflect.detection.clauses import (
    Clause,
    is_order,
    is_progressive,
    is_prohibition,
    is_statement,
)
from copilot_git.reflect.detection.cues import CLARIFICATION, EXPLICIT, NEGATION, REPLACEMENT, Cue
from copilot_git.text.words import Words

_NO_ALTERNATIVE = """sure|yet|really|now|urgent|bad|only|much|at|too|so|very|great|ideal|me|mine,
    necessarily|always|today|tomorrow|you|yours|working|found|perfect|certain|important|critical,
    sorry|gonna|going|exactly|quite|needed|necessary, that i|it,
    a big|problem|priority|blocker|huge, to mention, in a hurry|rush"""
# After "no", these answer the agent's question and correct nothing: "no, go ahead".
_ANSWER = f"""i, thanks|thank|thx|ty|nothing|none|nobody|same|continue|proceed|skip|leave|never,
    no need|idea|rush|problem|worries|error|errors|luck|change|changes, go ahead|on|for, carry on,
    not yet|really|now|today|at|sure|for|needed|necessary|right|much|this, not that i, keep going,
    let's|let, all good, do not worry|bother, that|this|it is all|it|enough|everything,
    we| have|did|can not, we can, we do not need|have, you can, {v.HARMLESS}"""
# These correct, though they start like an answer: "no, I meant the other one".
_OWN_WISH = "i want|wanted|meant|said|asked|told|need, let's use|keep|stick"


def _is_labelled(clause: Clause) -> bool:
    """As in "Correction: the port is 8080"."""
    label = "a|one| small|quick|minor|slight| correction, to correct you, let me| to| clarify"
    return clause.is_first and clause.words.are(label) and bool(clause.next)


def _refuses(clause: Clause) -> bool:
    """As in "no, use the staging key". "No, thanks" and "no, go ahead" only answer a question."""
    words = clause.words
    if not clause.lead.has(v.REFUSAL) or not clause.is_first or len(words) + len(clause.next) < 2:
        return False
    reports = words.opens("it does|did|has|was not, there is|are|was|were no|nothing")
    answers = words.opens(_ANSWER) or words.has(v.HARMLESS) or (reports and not clause.next)
    return not answers or words.opens(_OWN_WISH)


def _reminds(clause: Clause) -> bool:
    """As in "I told you to use tabs", "I didn't ask for a refactor"."""
    words = clause.words
    said = words.after("i have|had| only| said|mentioned|explained|specified")
    of_own = said.opens("that| i|we, hi|hello|yes|so, to the|my|him|her|them")
    return (
        words.has("""i have|had| only| told|asked you, i only| asked for, i only wanted|needed,
            i did not ask|say|tell|want|request, i never asked|said|told|wanted, nobody asked|told,
            no one asked|told, as|like i said|mentioned|explained, not what i, what i wanted was,
            for the last|second|third time, we agreed,
            my instruction|instructions|request was|were""")
        or words.opens("i would not|have use|used|do|done|put|written|write|add|call")
        or (words.has("i have|had| only| said") and not of_own)
        or (words.opens("i wanted|needed") and clause.sentence.has("you|not|only|just"))
    ) and not (words.has("what i asked|wanted|said") and not words.has("not|was|opposite"))


def _is_alternative(words: Words) -> bool:
    """Whether what follows a "not" is a thing turned down: "not npm", but not "not sure"."""
    return bool(words) and not words.opens(_NO_ALTERNATIVE) and not is_progressive(words)


def _says_what_to_use(clause: Clause) -> bool:
    """As in "use pnpm instead of npm", "instead of a loop, call map"."""
    chosen = clause.words.after("use, stick with|to, go with")
    asks = bool(chosen) and clause.words.opens(
        "let's|you|we| should|must|need|have| to| use|stick|go"
    )
    against = chosen.has("instead, rather than") or _is_alternative(
        chosen.after("not") or clause.next.past("not")
    )
    follows = clause.previous.opens("instead of, rather than") and not clause.is_first
    return (asks and against) or (follows and is_order(clause.words))


def _contrasts(clause: Clause) -> bool:
    """As in "tabs, not spaces". In "add a link, not a button" it is part of a new request."""
    words, previous = clause.words, clause.previous
    if _is_alternative(words.past("not")) and not clause.is_first and not clause.lead.has("but"):
        asks = previous.opens("i, add|create|build|show|list|find|give|explain|generate|write|draw")
        reports = previous.has("shows|displays|prints, i get|need a|an")
        return not (asks or reports) or (previous.opens(_OWN_WISH) and not reports)
    told = words.past("it|that|this is, we use, it|that should be") or words.after("is called")
    return _is_alternative(words.after("and not")) or (
        0 < len(told.before("not")) <= 3 and _is_alternative(told.after("not"))
    )


def _denies_and_restates(clause: Clause) -> bool:
    """As in "not X but Y", "it isn't X, it's Y", "the branch is X, there is no Y"."""
    words, then = clause.words, clause.next
    denied = words.past("it|that|this is not, not, use not") or words.after("is|are not")
    if _is_alternative(denied) and not words.has(v.HARMLESS):
        restated = then.past("it|they|that is|are")
        if words.opens("not"):
            return clause.is_first and bool(then) and not then.opens("i|we|can|could|please")
        return bool(restated) and not is_progressive(restated) and not clause.sentence.has("just")
    if words.has("do|does not") and not words.has(v.HARMLESS) and not words.opens("i|do"):
        return then.opens("it is, we use, use, they are") or (
            then.opens("it|they") and not then.has(v.NEGATION) and words.opens(f"{v.POINTER}|we")
        )
    denies = then.opens("there is|are no, it|they does|do not, it never") or then.has(
        "does not exist"
    )
    concedes = then.has(f"{v.HARMLESS}, though|yet|however") or words.has(v.NEGATION)
    return denies and clause.is_first and is_statement(words) and not concedes


def _overrules(clause: Clause) -> bool:
    """As in "you should close the file", "you don't need a lock", "we can't use eval"."""
    words = clause.words
    owed = words.past("you should, you need|have to")
    return (
        (words.opens("you do not need|want") and not words.has("worry|wait|ask|my|run"))
        or (words.opens("you can not") and not words.has("see|find|log"))
        or words.opens("we can not use|do|assume|rely|add|change|drop|break|have|remove|afford")
        or (bool(owed) and not owed.opens("see|find|know|have|get|now|log, be able|fine|good|all"))
    )


def _says_actually(clause: Clause) -> bool:
    """As in "actually, the ids are strings", "it's called user_id"."""
    words = clause.words
    if clause.lead.has("actually, in fact"):
        return not (words.opens(_ANSWER) or clause.next.opens("let's|can|could")) and (
            words.opens("use") or is_prohibition(words) or is_statement(words)
        )
    sure = clause.sentence.has("is|are|we|it actually") or clause.sentence.ends("actually")
    named = words.has("is|are called|named|spelled") and not is_order(clause.next)
    named &= clause.is_first and (bool(clause.next) or words.opens("it"))
    return (sure or named) and is_statement(words) and not words.has("pretty|quite|kind|cool|than")


def _says_how_it_should_be(clause: Clause) -> bool:
    """As in "it should be a POST", "that belongs in utils", but not "that should be fine"."""
    words = clause.words
    ought = f"{v.OBLIGATION}, was|were supposed to"
    subject, rest = words.before(f"{ought}, belong|belongs"), words.after(ought)
    fine = """be fine|ok|okay|enough|easy|quick|done|ready|good|working|possible|simple|able|safe,
        be all|it|there|up|fixed|straightforward|green|back|live|pretty|too,
        be a quick|small|simple, work|take|pass|do|help|fix|wait, have replied|finished|arrived"""
    pointed = subject.are("it|they") or (subject.opens("that|those|these") and len(subject) <= 3)
    if subject.are("we|you"):
        return rest.opens("not") and not rest.has("have|need|worry")
    is_meant = pointed or subject.are("this") or words.opens("should be|have|not")
    is_meant |= words.has("belong|belongs in|at|on|under|inside, is|was|are|were supposed to")
    return not rest.opens(fine) and (
        is_meant or (rest.opens("be|have") and rest.has("instead, rather than"))
    )


def _sets_straight(clause: Clause) -> bool:
    """A fact that the agent missed: "wait, that table is shared", "we no longer use Redis"."""
    words, then = clause.words, clause.next
    if not clause.is_first or not is_statement(words):
        return False
    if clause.lead.has(v.PROTEST):
        return not (words.has("i|my|now") or is_progressive(words.after("is|are")))
    left = words.has("we have| moved|switched|migrated|dropped|replaced|stopped|renamed|removed")
    if (left and not words.has("and|since")) or words.has("we no longer, there is|are already"):
        return True
    exists = clause.sentence.has("already") and then.opens("use|reuse|call|import|no")
    follows = then.has(v.FAULT) or (then.has(v.NEGATION) and not then.has(v.HARMLESS))
    concludes = clause.sentence.has("so") and follows and not then.opens("i")
    ours = words.opens(
        "we are on|using, we use|target|support|run, this project|repo|codebase|app|service"
    )
    compared = then.opens("that|those|you|your, this is") and not then.opens(
        "you can|will|may|might"
    )
    names = words.opens("that is the|our|a|an") and not words.has("last|first|plan|idea|one")
    restates = names and then.opens("the|we|use|ours|it, i want|wanted|need")
    needless = then.opens("no need to|for") and words.opens("we have, there is")
    return exists or concludes or needless or restates or (ours and (follows or compared))


def _clarifies(clause: Clause) -> bool:
    """As in "I meant the other file", "I was talking about staging"."""
    meant = clause.words.after("i meant, i did not mean, i mean")
    return (bool(meant) and not meant.opens("to") and not clause.words.opens("i mean")) or (
        clause.words.opens("what i mean is, i was|am referring|talking to|about")
    )


RESTATEMENTS = (
    Cue("explicit-correction", EXPLICIT, 0.95, _is_labelled),
    Cue("no-wrong", NEGATION, 0.90, _refuses, f"{v.REPORTING}, {v.SATISFIED}, still", opens=True),
    Cue("i-said", CLARIFICATION, 0.90, _reminds, f"{v.OWN_FAULT}, forget|ignore|scratch what"),
    Cue("actually-instead", REPLACEMENT, 0.85, _says_actually, f"{v.REPORTING}, {v.SATISFIED}, my"),
    Cue("use-x-not-y", REPLACEMENT, 0.90, _says_what_to_use, v.FOR_NOW),
    Cue("x-not-y", REPLACEMENT, 0.90, _contrasts, v.REPORTING),
    Cue("not-x-but-y", REPLACEMENT, 0.90, _denies_and_restates, f"{v.UNSURE}, {v.SYMPTOM}"),
    Cue("you-should", REPLACEMENT, 0.85, _overrules, f"{v.PLEASED}, {v.PASSING}", opens=True),
    Cue("should-be", REPLACEMENT, 0.85, _says_how_it_should_be, v.PASSING, opens=True),
    Cue("in-fact", CLARIFICATION, 0.80, _sets_straight, f"{v.REPORTING}, {v.PLEASED}", opens=True),
    Cue("what-i-meant", CLARIFICATION, 0.80, _clarifies),
)
