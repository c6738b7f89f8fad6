"""Corrections that say what is wrong.

Most need both a word that points at the agent's work ("that", "your fix") and a fault or a denial.
"That is wrong" is a correction, while "the total is wrong" is a bug report.
"""

from copilot_git.reflect.detection import vocabulary as v
from copilot_git.reflect.detection.clauses import (
    Clause,
    has_s,
    is_order,
    is_past,
    is_progressive,
    is_prohibition,
    is_statement,
)
from copilot_git.reflect.detection.cues import CLARIFICATION, NEGATION, Cue
from copilot_git.text.words import Words

_SLIP = """forgot|forgotten|missed|broke|broken|ignored|misread|misunderstood|misspelled|misspelt,
    skipped|overlooked|omitted|confused|swapped|hardcoded|hard-coded|invented|hallucinated|assumed,
    overwrote|clobbered|duplicated|reintroduced|messed|screwed|overcomplicated|mixed,
    misinterpreted"""
_POINTING = f"""that|those|these, half|most|none of that,
    this {v.AUXILIARY}|breaks|change|approach|solution|code|diff|fix|version"""
_INSTEAD = "use|pick|choose|try|switch|go|keep|stick|prefer|move, do not"
_UNDO = "delete|remove|drop|revert|undo|scrap|rewrite|redo|simplify it|them|that|those"
# Before "you", these make it no accusation: "if you broke it", "glad you changed it".
_SUPPOSED = "if|when|whenever|unless|once|after|before|whether|how|glad|case|until|anything"


def _gives_a_verdict(clause: Clause) -> bool:
    """As in "that's wrong", "not like that", "close, but the limit is 10"."""
    words = clause.words
    said = words.past("that|this|it is|was all|plain|, you|those|these|they are|were all|")
    right = "right|correct|true|accurate|it|what|how|where, the right|way|one|point"
    alone = """not like that|this, not that way|one, not there|quite|exactly, not quite right|it,
        not those|these"""
    partly = "close|almost|nearly|not, half|partly|almost|mostly right, sort|kind of"
    return (
        said.opens(v.WRONG)
        or said.past("not quite|exactly|").opens(right)
        or words.opens("is| not correct|right|true, that does not look|seem|sound right")
        or (words.opens("wrong|incorrect, the| other way") and len(words) <= 3)
        or words.are(alone)
        or (words.are(partly) and clause.is_first and is_statement(clause.next))
        or (words.ends("is|are wrong|incorrect") and clause.next.opens("it|they|use|should"))
        or (words.opens("not that|this") and len(words) == 3 and bool(clause.next))
        or words.opens("not quite|exactly| what i, bad idea")
    )


def _reproaches(clause: Clause) -> bool:
    """As in "didn't I say tabs?" and "why did you delete it? Put it back".

    "Why did you …" alone may be curiosity, so it needs an "again" or an objection after it.
    """
    words, then = clause.words, clause.next
    if words.has("did not i say|tell|ask, how many times do|have|must i, who told|asked you") or (
        words.opens("did you") and clause.sentence.has("you even")
    ):
        return True
    if is_progressive(words.after("can|could|would|will you stop|quit")):
        return True
    if not words.opens("why on| earth| did|would|are|do|have you, why is there"):
        return words.opens("can|could|would|will you not")
    objects = then.opens("we|that|it|there, i said|told|only|did|never|asked") or is_order(then)
    curious = then.has("curious|wondering|understand|learn|explain|interested|fine|good")
    return clause.sentence.has("keep|still|again") or (
        (objects or is_prohibition(then)) and not curious
    )


def _blames(clause: Clause) -> bool:
    """As in "you forgot the import". Even "you renamed it" counts, but not "you fixed it"."""
    words = clause.words
    if words.before("you").has(_SUPPOSED):
        return False
    anywhere = words.after("you seem|appear| to| have|had|")
    if anywhere.opens(_SLIP) or words.has(
        """you should not, you were not| supposed|meant, you keep|kept,
        you always forget|miss, you are not| supposed|meant|listening|following|allowed"""
    ):
        return True
    if clause.next.opens("can|could you, reuse|now"):
        return False
    done, doing = words.past("you should|could| have|had| only|"), words.past("you are|were")
    kindly = """mentioned|asked|suggested|offered|nailed|saved|fixed|helped|said|proposed|listed,
        got it|this|that, did a|well|great, found, recommended|described|talked|showed|wanted"""
    omitted = words.past("you did|have not, you never")
    return (
        ((is_past(done) or done.opens("put|set|read|split|cut")) and not done.opens(kindly))
        or (words.opens("you") and words.has(v.FAULT))
        or (bool(omitted) and not omitted.opens("have|need|know|mention"))
        or (is_progressive(doing) and not doing.opens("doing great|fine|well, going, amazing"))
        or (doing.opens("not") and is_progressive(doing.past("not")))
    )


def _is_agents_work(words: Words) -> bool:
    """As in "your patch" and "the helper you added"."""
    made = words.after("you have|")
    if words.opens("your"):
        return not words.opens("your call|choice|turn|guess|time|opinion")
    is_object = words.has("what you") or 0 < len(words.before("you")) <= 4
    return is_object and (is_past(made) or made.opens("put|set"))


def _finds_fault(clause: Clause) -> bool:
    """The work and a word for a fault, as in "your patch breaks the build", "that is a hack"."""
    words = clause.words
    if words.has(v.HARMLESS) and not words.has("will|would not"):
        return False
    faulty = words.has(f"{v.FAULT}, {v.NEGATION}")
    if _is_agents_work(words) and not words.before("you").has(_SUPPOSED):
        if is_order(words):
            return words.opens("revert|undo") or clause.next.has(f"{v.FAULT}, {v.NEGATION}")
        return faulty or clause.next.has(v.FAULT) or clause.sentence.has("just|only|still")
    pointed = words.opens(_POINTING)
    # "It" could be anything, so it counts only after an order: "drop the lock, it's not needed".
    pointed |= words.opens("it|they") and is_order(clause.previous) and words.has("not needed")
    return (pointed and faulty and not words.has("is|was too slow")) or words.has(
        "defeats the point|purpose, is a hack, is overkill, no such, is|are the old name|way|one"
    )


def _remarks_on_it(clause: Clause) -> bool:
    """As in "that runs on every request": a remark on the work, with no word for a fault.

    Faults are too many to list, so any remark counts unless it has a pleased or neutral word.
    """
    words, then = clause.words, clause.next
    neutral = f"""{v.SATISFIED}, {v.HARMLESS}, i|me|my|mine, was|were|would|should|could|might|did,
        better|cleaner|clearer|nicer|faster|simpler|right|correct|true|fair|cool|neat|clever|it,
        helpful|useful|clear|reasonable|plenty|enough|all|everything|done|ready|easy|quick|solid,
        weird|odd|strange|interesting|funny|surprising|annoying|unfortunate|confusing|new|expected,
        a lot|shame|pity|relief|start, the last|first|plan|idea|one|goal|spirit|way|point|problem,
        what|why|how|where, sounds|looks|seems|explains|depends|reminds|means|leaves|covers|passes,
        up to, slow|huge|flaky, from|for, is in|on"""
    is_work = _is_agents_work(words) and not (is_order(words) or words.opens("your|now"))
    is_bare = words.opens(f"{v.POINTER} {v.AUXILIARY}|only") or any(map(has_s, words[1:2]))
    is_pointed = words.opens(_POINTING) and (is_bare or is_statement(words))
    asks = then.opens("can|could|let's|then|now|how|what|why|please, find out, i")
    if is_pointed and then.opens(f"{_UNDO}, we need|want, the real|actual"):
        return True
    if words.opens("this is a|an|the") or (is_order(then) and not then.opens(_INSTEAD)):
        return False
    # "That library is huge" could be small talk. It counts if "use another" or the like follows.
    is_pointed &= (is_bare and not words.opens("those|these")) or then.opens(_INSTEAD)
    return (is_work or is_pointed) and not asks and not words.has(neutral)


def _objects(clause: Clause) -> bool:
    """A complaint that does not mention the work: "too many comments", "enough with the mocks"."""
    words = clause.words
    needless = words.opens("no need for|to") and (words.has("here|there") or bool(clause.next))
    return clause.is_first and (
        words.opens("enough with, way|far| too many|much|long|verbose|complicated, no more")
        or (needless and not words.has("rush|hurry|worry|wait|apologise|apologize"))
        or (clause.lead.has("again") and len(words) > 1 and not words.opens("i, no rush|problem"))
        or (len(words) == 1 and words[0].startswith("s/"))
    )


def _forbids(clause: Clause) -> bool:
    """As in "don't use mocks", "stop adding comments", "leave the config alone"."""
    words = clause.words
    if is_progressive(words.past("stop|quit")) or words.opens("do not use"):
        return True
    alone = words.opens("leave") and words.has("alone, as it is|was, untouched")
    if not alone and not (words.opens("do not") and is_prohibition(words)):
        return False
    # In "add a flag, don't touch the docs" it only limits the request.
    return clause.is_first or not (is_order(clause.previous) or clause.previous.opens("i|can"))


def _takes_back(clause: Clause) -> bool:
    """As in "undo that", "put it back", "make it the way it was"."""
    words = clause.words
    undone = words.past("undo|revert|unstage|scrap")
    return (
        undone.opens("that|this|it|those|your|what, the last change|edit, the| changes|edits")
        or (words.opens("undo the") and not words.has("migration|commit|merge|deploy"))
        or words.opens("put|change|roll|switch|set|bring|move it|that|them|those back")
        or (is_order(words) and words.has("like|as|how it was, the way it was"))
        or words.opens("take it|that|them|those out, go back to the|what|how")
    )


FAULTS = (
    Cue("thats-incorrect", NEGATION, 0.90, _gives_a_verdict, v.OWN_FAULT),
    Cue("told-before", CLARIFICATION, 0.90, _reproaches, in_questions=True),
    Cue("you-erred", NEGATION, 0.85, _blames, f"{v.PLEASED}, {v.OWN_FAULT}"),
    Cue("dont-use", NEGATION, 0.85, _forbids, f"{v.FOR_NOW}, anything just", opens=True),
    Cue("undo-that", NEGATION, 0.85, _takes_back, v.OWN_FAULT),
    Cue("faulty", NEGATION, 0.80, _finds_fault, f"{v.UNSURE}, {v.PLEASED}, either, same error"),
    Cue("remark", NEGATION, 0.80, _remarks_on_it, f"{v.REPORTING}, {v.PLEASED}", opens=True),
    Cue("objection", NEGATION, 0.80, _objects, f"{v.REPORTING}, {v.SATISFIED}", opens=True),
)
