"""The lists of words that several features share. One that needs more words extends a list."""

_BAREST_TEXT = """
a an and are at be do for from i in is it its me my of on our should that the this to we with would
you your
"""
_OTHER_STOP_TEXT = """
about am any as been being but by can could did does had has have he her him his how if into or ours
shall she so than their them then there these they those us was were what when where which who whom
whose why will
"""
# The stop words that even a short rule can lose. It needs the others: "never use `any`".
BAREST_WORDS = frozenset(_BAREST_TEXT.split())
# Articles, pronouns, auxiliaries and prepositions, which say nothing of a text's subject.
# The search index leaves them out, so a change here needs a new version of the index.
STOP_WORDS = BAREST_WORDS.union(_OTHER_STOP_TEXT.split())

# "Don't" and the like are not listed: `words.spelled_out` makes a "not" of them.
NEGATIONS = ("not", "no", "never")

# They make a sentence a rule, whatever it is about: "please always make sure to use …".
RULE_WORDS = "always ever instead just like make must please prefer sure use"

# They have a meaning, but turn up in any request, so they do not tell one subject from another.
EVERYDAY_WORDS = """
above add after again against all almost already also always another anything anyone around ask
away back bad because before below best better between big bit both bring call can't change check
code come create current day didn't different doesn't don't done down during each else end enough
even ever every everything example few file find fine first fix folder following get give go good
got great help here hey hi just keep kind know last later least leave less let like line list
little long look lot make many may maybe mean might more most move much must name need never new
next no not nothing now off ok okay old once one only open other out over own part people place
please project put quick rather read really right run said same say see seem set show since small
some someone something start still stop such sure take tell thank thing think though three through
time today too try turn two under until up update use user very via want way week well whether
while whole without won't work write year yes yet
app index lib main src
"""
