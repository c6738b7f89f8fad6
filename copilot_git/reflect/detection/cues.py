"""A cue: one way of wording a signal, with its weight."""

from collections.abc import Callable
from typing import NamedTuple

from copilot_git.reflect.detection.clauses import Clause

CORRECTION, RULE, PREFERENCE, APPROVAL = "correction", "rule", "preference", "approval"
EXPLICIT, NEGATION, REPLACEMENT, CLARIFICATION = "explicit", "negation", "replacement", "clarifying"


class Cue(NamedTuple):
    """Holds for a clause that passes `test`, in a sentence that has none of the `unless` phrases.

    For a correction after a "but", only its own clause is searched for those: "thanks, but you
    forgot the test" still counts. A cue that `opens` is ignored once an earlier sentence has made a
    request or asked a question: in "Add a flag. Don't use argparse" nothing is corrected.
    """

    id: str
    type: str
    weight: float
    test: Callable[[Clause], bool]
    unless: str = ""
    opens: bool = False
    in_questions: bool = False

    @property
    def kind(self) -> str:
        return self.type if self.type in (RULE, PREFERENCE, APPROVAL) else CORRECTION

    def holds(self, clause: Clause) -> bool:
        if not self.test(clause):
            return False
        turns = self.kind == CORRECTION and clause.lead.has("but")
        return not (clause.words if turns else clause.sentence).has(self.unless)
