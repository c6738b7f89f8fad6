"""Cues for a preference ("I like short functions") and for an approval ("I like that")."""

from copilot_git.reflect.detection import vocabulary as v
from copilot_git.reflect.detection.clauses import Clause, is_of_a_kind, is_order, is_past
from copilot_git.reflect.detection.cues import APPROVAL, PREFERENCE, Cue
from copilot_git.text.words import Words

_WHO = "i|we|team"
_HABITUALLY = "usually|generally|normally|typically|mostly|personally|always|strongly|much|do"
# After "I like", these point at the present work: "I like your approach".
_AT_HAND = "that|this|it|how|what|where|your|the|these|those|you"
_CHATTER = """apologies|apology|commentary|preamble|preambles|pleasantries|recap|recaps|fluff,
    filler|chatter|explanation|explanations|summary|summaries|disclaimers|flattery|emoji|emojis,
    caveats"""


def _prefers(clause: Clause) -> bool:
    """As in "I prefer tabs", "we'd rather squash"."""
    words = clause.words
    # "I prefer the second option" picks among what was offered, and holds only this once.
    if words.has("first|second|third|last|other|that|this option|one, option a|b|1|2, the former"):
        return False
    return words.opens("prefer|favor|favour|preferably") or words.has(
        f"""{_WHO} would| {_HABITUALLY}| prefer|prefers|favor|favors|favour|favours,
        i|we would much| rather, {_WHO} lean|leans toward|towards, i|we tend to,
        i am partial|allergic to, believer in, i am happier with, if it is|were up to me,
        my|our|personal personal|own| preference|preferred|taste, is|are preferred, pet peeve"""
    )


def _likes(clause: Clause) -> bool:
    """As in "I like small commits", "I hate nested ternaries". "I like that" is an approval."""
    words = clause.words
    feeling = "like|likes|love|loves|enjoy|appreciate|value"
    aversion = "hate|hates|dislike|dislikes|detest"
    disliked = words.after(
        f"""{_WHO} {_HABITUALLY}| {aversion}, can not stand, i|we do not like|love,
        i do not care for, not a big|huge| fan of, not too|very| keen|fond on|of"""
    ) or words.past(aversion)
    liked = words.after(
        f"""{_WHO} {_HABITUALLY}| {feeling}, a big|huge| fan of, more comfortable,
        it bugs|annoys|irritates|bothers|helps me|, drive|drives me"""
    )
    taste = disliked or liked
    if taste.opens("it| better| when|if"):
        return taste.has(f"you, {v.CRAFT}")
    if liked.opens("to keep|have|write|use|see|put"):
        return True
    if liked.opens(_AT_HAND) and not disliked:
        return False
    is_of_work = clause.sentence.has(v.CRAFT) or (words.has("not") and is_of_a_kind(taste))
    return bool(taste) and (is_of_work or words.has("keen|fond, better|rather than"))


def _has_a_way(clause: Clause) -> bool:
    """As in "I usually write the test first", "I find early returns cleaner"."""
    words, sentence = clause.words, clause.sentence
    habit = words.past("i|we usually|generally|normally|typically|mostly|always")
    judged = (
        "easier|harder|hard|confusing|cleaner|clearer|nicer|readable|noisy|annoying|ugly|better"
    )
    wish = words.past("i want, i would like, i do not want")
    wished = words.past(
        "i would appreciate|love|like it| if, it would be nice|great|good|better if"
    )
    is_general = wish.opens("my|all|your|fewer|less|shorter") or wish.has("all|every|only|kept")
    is_general |= words.has("not") or clause.lead.has("general|generally")
    return (
        habit.opens("write|use|put|name|keep|avoid|want|like|stick|split|group, go with|for")
        or (words.opens("i find") and words.has(v.CRAFT))
        or (sentence.has("i find, for|to me, imo|imho, in my opinion|view") and words.has(judged))
        or (sentence.has("personally|ideally") and words.has(f"{v.CRAFT}, i would go|use|keep"))
        or (words.opens("i am") and words.has("person|guy|gal") and len(words) < 12)
        or (words.has("my style|taste, how i like|work, i am used to") and sentence.has(v.CRAFT))
        or (
            wish.has(v.CRAFT)
            and (is_general or is_of_a_kind(wish.before("to be, in|that|without")))
        )
        or words.opens("i do not need|want you to")
        or (wished.opens("you") and is_past(Words(wished[1:])))
    )


def _asks_for_a_style(clause: Clause) -> bool:
    """As in "keep answers short", "fewer comments", "skip the recap"."""
    words, sentence = clause.words, clause.sentence
    brief = "short|shorter|brief|small|smaller|concise|terse|minimal|simple|focused|light|lean"
    kept = words.past("try| to| keep, can|could you keep")
    less = words.past("fewer|less|shorter|smaller, go easy on, cut down on, ease up on")
    polite = sentence.has("please|thanks, for me, any day, every time, always")
    avoided = words.past("try| to| avoid")
    return (
        (kept.has(f"{v.CRAFT}, things") and kept.has(f"{brief}, to a minimum, to one, under"))
        or less.has(v.CRAFT)
        or words.opens("be more|less| concise|brief|terse|verbose|direct|chatty|wordy|blunt|formal")
        or words.past("skip|drop|cut|lose the|, spare me the|, no need for, no more|").opens(
            _CHATTER
        )
        or (not is_order(words) and 1 < len(words) <= 4 and words.ends(v.CRAFT) and polite)
        or words.opens("too chatty|wordy|formal")
        or (0 < len(words.before("over")) <= 3 and len(words) <= 8 and polite)
        or (bool(avoided) and not avoided.has("this|that|the"))
        or (is_order(words) and words.has("where|wherever|whenever|when possible"))
    )


def _approves(clause: Clause) -> bool:
    """As in "perfect", "that's exactly right", "good call"."""
    words = clause.words
    praise = f"{v.PRAISE}|exactly|perfectly|lgtm, spot on, much better|cleaner, well done"
    said = words.past("that|this|it is|was|looks|works, looks|works")
    liked = words.past("i| love|like")
    return (
        (said or words).are(f"{praise}, exactly right, {v.PRAISE} thanks")
        or said.opens("right|correct, the way, what i wanted|had|was")
        or (liked.opens("it|this|that|how|what, the way") and not liked.has("when"))
        or words.opens("keep doing, keep it up, exactly like that|this")
        or words.has(
            f"""{v.PRAISE}|good|right approach|call|job|work|catch|solution|choice|refactor,
            nailed it, exactly|precisely what|how i, looks good|great|right, what i had in mind,
            i was after"""
        )
        or clause.sentence.has("just what|how i")
    )


# With these, a preference is about the day and not the work: "I'd rather wait".
_NOT_OF_WORK = f"{v.FOR_NOW}, wait|now|lunch|coffee|meeting|first|next, not to say, call it"

PREFERENCES = (
    Cue("i-prefer", PREFERENCE, 0.75, _prefers, _NOT_OF_WORK),
    Cue("i-like", PREFERENCE, 0.75, _likes, f"{v.FOR_NOW}, {v.SYMPTOM}"),
    Cue("my-way", PREFERENCE, 0.75, _has_a_way, f"{v.FOR_NOW}, {v.SYMPTOM}"),
    Cue("style-cue", PREFERENCE, 0.75, _asks_for_a_style, v.FOR_NOW, in_questions=True),
    Cue("approval", APPROVAL, 0.75, _approves, f"but|however|except|not, oh great, {v.SYMPTOM}"),
)
