"""Whether two statements cannot both hold.

They must differ in exactly one thing (yes or no, a value, a name or an order) and otherwise be
about the same. Two differences are two subjects: "tabs in Go" and "spaces in Python".
"""

from collections.abc import Iterable, Sequence
from functools import cache

from copilot_git.text.quantities import NUMBER, VERSION
from copilot_git.text.statements import (
    CONDITION,
    OBJECT,
    PLACE,
    PURPOSE,
    SUBJECT,
    Statement,
    Term,
)
from copilot_git.text.vocabulary import BOUND, LANGUAGE, NAME, SCOPE, TOOL, WORD, stem_of

# Whatever follows "the branch is" or "is called" is a name, though it looks like any word.
_NAMING = "branch name called mode format prefix region default owner strategy backend provider"


def opposed(ours: Sequence[Statement], theirs: Sequence[Statement]) -> tuple[str, str] | None:
    """The first sentence of each text that the other rules out."""
    for one in ours:
        for other in theirs:
            if (
                2 * len(one.keys & other.keys) >= max(min(len(one.keys), len(other.keys)), 1)
                and _Pair(one, other).is_opposed()
                # A rule with its exception, "tabs in Go, spaces elsewhere", agrees with each half.
                and not any(_Pair(each, other).agrees() for each in ours if each is not one)
                and not any(_Pair(one, each).agrees() for each in theirs if each is not other)
            ):
                return one.sentence, other.sentence
    return _rival_successors(ours, theirs)


def differ_in_scope(ours: Sequence[Statement], theirs: Sequence[Statement]) -> bool:
    """Whether one is about staging, say, and the other about production."""
    return bool(ours and theirs) and _Pair(ours[0], theirs[0]).differs_in_scope()


def say_the_same(ours: Sequence[Statement], theirs: Sequence[Statement]) -> bool:
    """Apart from synonyms, and words that add nothing."""
    return [_texts(each.terms) for each in ours] == [_texts(each.terms) for each in theirs] != []


def _rival_successors(
    ours: Sequence[Statement], theirs: Sequence[Statement]
) -> tuple[str, str] | None:
    """Two replacements for the same thing: "luxon, not Date" and "temporal, not Date"."""
    if any([each.is_negated for each in side] != [False, True] for side in (ours, theirs)):
        return None
    (new, old), (other_new, other_old) = (
        [_texts(s.terms) for s in each] for each in (ours, theirs)
    )
    is_short = len(new - old) == len(other_new - old) == 1
    is_rival = old == other_old and is_short and new != other_new
    return (ours[0].sentence, theirs[0].sentence) if is_rival else None


class _Pair:
    def __init__(self, one: Statement, other: Statement) -> None:
        self.sides = one, other
        self.cues = one.cues | other.cues
        ours, theirs = _values(one.terms), _values(other.terms)
        self.differing = {
            family
            for family in ours.keys() & theirs.keys()
            if not any(_is_same(family, a, b) for a in ours[family] for b in theirs[family])
        }
        self.shared = _texts(self._plain(one)) & _texts(self._plain(other))
        self.shared |= _texts(one.topic) & _texts(self._plain(other))
        self.shared |= _texts(other.topic) & _texts(self._plain(one))
        tools = {each.family for each in (*one.terms, *other.terms) if each.part == TOOL}
        implied = {word for family in tools for word in _stems(family)}
        # What each says and the other does not.
        self.extras = [
            [each for each in self._plain(side) if each.text not in self.shared | implied]
            for side in self.sides
        ]

    def agrees(self) -> bool:
        one, other = self.sides
        is_same = one.is_negated == other.is_negated and not self.differing
        is_near = not one.keys.isdisjoint(other.keys) and not all(self.extras)
        return is_same and is_near and not self._is_narrower()

    def is_opposed(self) -> bool:
        one, other = self.sides
        if self.differs_in_scope() or self._differs_in_topic():
            return False
        if one.is_negated != other.is_negated:
            return not self.differing and not self._is_reversed() and self._denies()
        if self._is_reversed():
            return not self.differing and not any(self.extras)
        if one.is_negated or len(self.differing) > 1 or self._is_exception():
            return False
        return self._sets_another_value() if self.differing else self._gives_another_name()

    def differs_in_scope(self) -> bool:
        ours, theirs = (_values(side.topic) | _values(side.terms) for side in self.sides)
        scopes = (family for family in ours.keys() & theirs.keys() if family.startswith(SCOPE))
        return any(ours[family].isdisjoint(theirs[family]) for family in scopes)

    def _plain(self, side: Statement) -> list[Term]:
        return [
            each
            for each in side.terms
            if each.family not in self.differing and each.part not in (NUMBER, BOUND)
        ]

    def _is_narrower(self) -> bool:
        return any(len(extra) > len(self.shared) for extra in self.extras)

    def _differs_in_topic(self) -> bool:
        """ "The timeout is 5 seconds" is about whatever its text began with."""
        one, other = self.sides
        if len(self.shared) > 2 or not (one.topic or other.topic):
            return False
        ours, theirs = (_keys(side.topic or side.terms) for side in self.sides)
        is_about_a_tool = any(each.part == TOOL and each.text in self.shared for each in one.terms)
        return ours.isdisjoint(theirs) and not is_about_a_tool

    def _is_reversed(self) -> bool:
        ours, theirs = (side.order for side in self.sides)
        if not ours or not theirs:
            return False
        is_same = ours[0] & theirs[0] and ours[1] & theirs[1]
        is_reversed = (ours[0] & theirs[1] and ours[1] & theirs[0]) or (
            ours[0] == theirs[1] or ours[1] == theirs[0]
        )
        return bool(is_reversed and not is_same)

    def _is_exception(self) -> bool:
        """Whether just one has a condition, and the other does not say "always"."""
        return any(
            "all" not in other.cues and any(map(_narrows, extra))
            for extra, other in zip(self.extras, reversed(self.sides), strict=True)
        )

    def _denies(self) -> bool:
        at = self.sides[1].is_negated
        denial, claim = self.sides[at], self.sides[not at]
        denied, claimed = self.extras[at], self.extras[not at]
        if not self.shared or any(each.role == CONDITION for each in (*denied, *claimed)):
            return False
        if any(each.part == TOOL and each.text not in self.shared for each in denial.terms):
            return False
        if denied:
            # "Never log request bodies" leaves "log requests" alone.
            is_aside = all(each.role != SUBJECT and not _narrows(each) for each in denied)
            if claimed:
                return is_aside and len(self.shared) > 2 and self._has_one_subject()
            if "all" in claim.cues and all(each.role in (PLACE, PURPOSE) for each in denied):
                return True
            return is_aside and len(self.shared) > 2 * len(denied)
        if len(self.shared) > 1:
            return len(claimed) <= len(self.shared) + 1
        if not claimed:
            return ("all" in denial.cues) <= (claim.terms[0].part != LANGUAGE)
        # "Never use npm" meets "install with npm", but not "npm audit is noisy".
        (term, *_) = [each for each in claim.terms if each.text in self.shared] or claim.terms
        is_chosen = not claim.cues.isdisjoint(("use", "prefer")) and term.role == OBJECT
        is_alone = all(each.role != term.role for each in claimed)
        return len(claimed) < 4 and is_alone and (is_chosen or term.part == TOOL)

    def _sets_another_value(self) -> bool:
        (family,) = self.differing
        one, other = (next(t for t in side.terms if t.family == family) for side in self.sides)
        roles = {one.role, other.role}
        if one.part == BOUND or CONDITION in roles:
            return False
        if one.part != NUMBER:
            is_additive = not self.cues.isdisjoint(("also", "may")) and "only" not in self.cues
            if is_additive or roles == {SUBJECT} or PURPOSE in roles:
                return False
        if one.part == LANGUAGE and not all(map(_chooses_language, self.sides, (one, other))):
            return False
        if not self.shared:
            if not any(self.extras):
                return one.part != NUMBER
            return one.part == TOOL and not all(self.extras) and max(map(len, self.extras)) < 3
        return self._has_one_subject()

    def _has_one_subject(self) -> bool:
        fewer, more = sorted(map(len, self.extras))
        if not fewer:
            return more <= len(self.shared) + 1
        ours, theirs = map(self._slots, self.sides, self.extras)
        return ours.isdisjoint(theirs) and fewer + more <= len(self.shared) + 1

    def _slots(self, side: Statement, extras: list[Term]) -> set[str]:
        """Where its own words stand. Two words in one slot tell two things apart."""
        slots = {PURPOSE if each.role == PLACE else each.role for each in extras} - {OBJECT}
        texts = ["", *(each.text for each in side.terms), ""]
        for at, term in enumerate(side.terms):
            if term in extras:
                slots |= {f"after {texts[at]}", f"before {texts[at + 2]}"}
        return slots

    def _gives_another_name(self) -> bool:
        """As in "billing is owned by Atlas" and "billing is owned by Nova"."""
        if not self.shared or not self.cues.isdisjoint(("also", "may", "have")):
            return False
        if not all(0 < len(extra) <= 2 for extra in self.extras):
            return False
        ours, theirs = self.extras
        if all(any(each.family for each in extra) for extra in self.extras):
            return False
        if ours[0].role == theirs[0].role == PLACE and ours[0].after != theirs[0].after:
            return ours[0].part == theirs[0].part == NAME and all(
                "put" in s.cues for s in self.sides
            )
        return all(map(self._is_answer, self.sides, self.extras))

    def _is_answer(self, side: Statement, extras: list[Term]) -> bool:
        roles = {each.role for each in extras}
        if len(roles) > 1 or not roles <= {OBJECT, PLACE}:
            return False
        is_named = any(each.part != WORD for each in extras)
        is_last = side.terms[-1] == extras[-1]
        others = [each for each in side.terms if each not in extras]
        if roles == {PLACE}:
            if any(each.after == extras[0].after and each.part != NAME for each in others):
                return False
            if is_named:
                return not side.cues.isdisjoint(("put", "be"))
            return is_last and "be" in side.cues and ("put" in side.cues or len(self.shared) > 1)
        if not self.shared.isdisjoint(_stems(_NAMING)) and "be" in side.cues and is_last:
            return is_named or (len(extras) == 1 and "the" in side.cues)
        if any(each.role == OBJECT for each in others) and not side.cues >= {"be", "the"}:
            return False
        if side.cues.isdisjoint(("use", "prefer")):
            return is_named and not side.cues.isdisjoint(("be", ":"))
        return is_named and any(each.after in ("for", "as", "to") for each in others)


def _narrows(term: Term) -> bool:
    return term.role == CONDITION or (term.part == SCOPE and term.text != stem_of("production"))


def _chooses_language(side: Statement, language: Term) -> bool:
    """ "Written in Go" does, and "use tabs in Go" does not."""
    return "put" in side.cues or language.role == OBJECT


def _is_same(family: str, one: str, other: str) -> bool:
    """Version 3.11.4 is a version 3.11."""
    shorter, longer = sorted((one, other), key=len)
    return one == other or (family == VERSION and longer.startswith(f"{shorter}."))


def _values(terms: Iterable[Term]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for term in terms:
        if term.family:
            found.setdefault(term.family, set()).add(term.text)
    return found


def _texts(terms: Iterable[Term]) -> set[str]:
    return {each.text for each in terms}


def _keys(terms: Iterable[Term]) -> set[str]:
    return {each.family if each.part == TOOL else each.text for each in terms}


@cache
def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem_of, words.split()))
