"""The classes of words that several cues use, in the notation of `text.phrases`."""

from copilot_git.text.word_lists import NEGATIONS

# Said before a clause, and no part of it: "ok, so use tabs".
FILLER = """please, also, and, but, so, oh, ok, okay, btw, just, hey, ugh, hm, hmm, hmmm, yeah, yes,
    yep, sorry, well, argh, eh|ehh|meh, sigh, seriously, fyi, important, reminder, nb,
    one more thing, by the way, dude, oops, honestly, then, ah, plus, anyway, god"""
PROTEST = "wait, um|umm|uh|uhh|er|erm, whoa|woah, careful, hold|hang on, ugh|argh, ffs, come on"
REFUSAL = "no|noo|nooo|nope|nah|naw"

NEGATION = "|".join((*NEGATIONS, "nothing", "nobody", "none", "neither"))
AUXILIARY = "is|are|am|was|were|has|have|had|does|do|did|can|will|would|could|should|must|may|might"
DETERMINER = "the|a|an|this|that|these|those|my|our|your|their|some|both"
PRONOUN = "i|we|you|it|they|he|she|there"
POINTER = "that|those|these|this"
OBLIGATION = """must, should, shall, have|has to, need|needs to, is|are to, ought to,
    is|are supposed|required|expected|meant to"""

# An instruction with one of these is not meant to last: "skip the tests for now".
FOR_NOW = """yet, for now, right now, this time, today, tonight, tomorrow, this once, later,
    for the moment, until, till, for|on this one, this week|morning|afternoon, for this run"""
# These mark a bug report, which is about the program and not the agent: "no, it still crashes".
SYMPTOM = """fails|failed|failing, crash|crashes|crashed|crashing, happens|happened|happening,
    occurs, hangs, throws, times|timing out, reproduce|reproduces|reproducing, freezes, bug, broken,
    is|are down, shows up, appears, getting, seeing, same error|problem|issue|thing|result,
    since yesterday|we|the|last, investigate, find|figure out, look into, have|take a look, debug,
    any idea|ideas"""
HEDGE = """maybe, might, perhaps, not sure, no idea, probably, someday, eventually, whether,
    in theory, i wonder|guess|suppose"""
PRAISE = "perfect|great|excellent|brilliant|awesome|beautiful|lovely|nice|fantastic"
SATISFIED = f"""{PRAISE}, fine, ok, okay, good, works, worked, makes sense, thanks|thank|thx, love,
    fixed it, helps, helped"""
# The user corrects themselves: "my bad, wrong file".
OWN_FAULT = """my bad|mistake|fault|typo, i was wrong, you are|were right,
    i forgot|misread|messed|pasted|sent|broke|mixed, i gave you, wrong of me,
    wrong window|chat|tab|thread|terminal|channel"""
# Words for how work is done. They tell "I like short functions" from "I like Fridays".
CRAFT = """test, tests, testing, name, names, named, naming, variable, variables, function,
    functions, method, methods, class, classes, comment, comments, docstring, docstrings, commit,
    commits, pr, prs, diff, diffs, branch, branches, import, imports, export, exports, type, types,
    typed, typing, hints, annotations, tabs, spaces, indent, indentation, quotes, semicolons,
    commas, braces, brackets, line, lines, style, styles, format, formatting, spelling, answer,
    answers, reply, replies, response, responses, explanation, explanations, summary, summaries,
    recap, recaps, bullet, bullets, emoji, emojis, prose, docs, documentation, code, loop, loops,
    ternary, ternaries, returns, exception, exceptions, mock, mocks, mocking, fixture, fixtures,
    asserts, assertions, callbacks, promises, async, lambdas, comprehensions, enums, interfaces,
    component, components, hooks, module, modules, files, helpers, abstraction, abstractions,
    inheritance, composition, dependency, dependencies, libraries, logs, logging, constants,
    globals, camelcase, snake_case, kebab-case, f-strings, one-liners, nested, nesting, verbose,
    concise, terse, explicit, functional, immutable, migration, migrations, query, queries, sql,
    orm, orms, css, regex, regexes, endpoint, endpoints, script, scripts, config, rebase, rebasing,
    squash, abbreviations, headings, secrets, timestamps, jargon, arguments, parameters, syntax,
    examples, changes, api, apis, plan, messages, readable, readability, boilerplate, errors,
    commentary, preamble, apologies, filler, fluff, caveats"""
WRONG = """wrong, incorrect, inaccurate, mistaken, backward|backwards, a mistake, outdated, false,
    out of date, overkill, overengineered|over-engineered|overcomplicated, unnecessary, inverted,
    the opposite, way|far| too complicated|complex|verbose|clever|much|many|long|broad|vague,
    other way around|round, reversed, swapped"""
FAULT = f"""{WRONG}, deprecated, obsolete, removed in, misleading, redundant, invalid, unsafe,
    insecure, unrelated, irrelevant, pointless, useless, unreadable, hack|hacky, off by, is|are off,
    out of scope, old, breaks|broke, will|would|to break|leak|deadlock|overwrite|lose|fail|hide,
    leaks|defeats|duplicates|ignores|violates|misses|hides|swallows|mutates|clobbers|skips|drops,
    missing, typo, made up, twice, a bad, a regression, bad idea|practice, dangerous, a no-go,
    breaking, a workaround|band-aid|smell, than it needs|has to, than necessary|needed,
    the whole table|file"""
# Denials that only answer or report, and do not judge the work: "no problem", "not loading".
HARMLESS = """not work|working|help|matter|load|loading|urgent|important|bad|sure|yet|possible|me,
    not a| big| problem|issue|deal|priority|blocker|concern|worry, not fix|change it|anything,
    no problem|worries|rush|idea|luck|hurry, not your fault, not seem|ring, not happen|happening,
    not my|mine, to me, not block"""

# Groups for a cue's `unless`: a sentence with one of these phrases teaches nothing.
UNSURE = f"{HEDGE}, {OWN_FAULT}"
PASSING = f"{UNSURE}, {FOR_NOW}"
REPORTING = f"{PASSING}, {SYMPTOM}"
PLEASED = f"{PRAISE}, thanks|thank|thx, love, good catch|call|job|idea|point|work, is fine|good"
