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
from copilot_git.text.vocabulary import BOUND, LANGUAGE, NAME, SCOPE, TOOL, VALUE, WORD, stem_of

# Whatever follows "the branch is" or "is called" is a name, though it looks like any word.
_NAMING = """branch name called mode format prefix region owner strategy backend provider account
    theme algorithm encoding locale timezone currency"""
# A text that alone has one of these tells of a mishap, and does not ask for it.
_MISHAPS = "break broke cause crash corrupt leak overwritten lost lose"
_HELD_BY_ONE = "owner lead maintain responsible"
_MEANS, _WHERE = ("with", "by", "via", "through"), ("in", "into", "from", "under")


def opposed(ours: Sequence[Statement], theirs: Sequence[Statement]) -> tuple[str, str] | None:
    """The first sentence of each text that the other rules out."""
    for one in ours:
        for other in theirs:
            if (
                _are_near(one, other)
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


def _are_near(one: Statement, other: Statement) -> bool:
    """A quick look, which rules out most pairs."""
    shared, total = len(one.keys & other.keys), len(one.keys) + len(other.keys)
    agree_in_no = one.is_negated and other.is_negated and not one.order
    return shared > 0 and total <= 4 * shared + 4 and not agree_in_no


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
        plain = [self._plain(side) for side in self.sides]
        said, other_said = map(_texts, plain)
        self.shared = said & (other_said | _texts(other.topic)) | other_said & _texts(one.topic)
        tools = {each.family for each in (*one.terms, *other.terms) if each.part == TOOL}
        implied = {word for family in tools for word in _stems(family)}
        # What each says and the other does not.
        self.unshared = [[t for t in side if t.text not in self.shared] for side in plain]
        # The same, less the words that naming a tool implies.
        self.extras = [[t for t in side if t.text not in implied] for side in self.unshared]

    def agrees(self) -> bool:
        one, other = self.sides
        fewer, more = sorted((_texts(one.terms), _texts(other.terms)), key=len)
        is_same = one.is_negated == other.is_negated and not self.differing
        return is_same and fewer <= more and len(more) <= 2 * len(fewer)

    def is_opposed(self) -> bool:
        one, other = self.sides
        if self.differs_in_scope() or self._differs_in_topic():
            return False
        if any(each.text in _stems(_MISHAPS) for side in self.extras for each in side):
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

    def _differs_in_topic(self) -> bool:
        """ "The timeout is 5 seconds" is about whatever its text began with."""
        one, other = self.sides
        if len(self.shared) > 2 or not (one.topic or other.topic):
            return False
        if one.is_negated != other.is_negated and len(self.shared) > any(self.unshared):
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
        has_purposes = all(any(t.role == PURPOSE for t in side.terms) for side in self.sides)

        def narrows(term: Term) -> bool:
            is_telling = term.part == NAME or (has_purposes and term.after == "for")
            # A time is stored in one way, and shown in another.
            return _narrows(term) or term.text == "show" or (term.role == PURPOSE and is_telling)

        return any(
            "all" not in other.cues and any(map(narrows, extra))
            for extra, other in zip(self.extras, reversed(self.sides), strict=True)
        )

    def _denies(self) -> bool:
        at = self.sides[1].is_negated
        denial, claim = self.sides[at], self.sides[not at]
        denied, claimed = self.unshared[at], self.unshared[not at]
        if not self.shared or any(each.role == CONDITION for each in (*denied, *claimed)):
            return False
        if any(each.part == TOOL for each in denied) or (claimed and "default" in denial.cues):
            return False
        if _has_another_subject(
            claim, claimed, is_ruled_out="never" in denial.cues or len(self.shared) > 2
        ):
            return False
        is_permitted = "may" in claim.cues and any(each.role == SUBJECT for each in claimed)
        if is_permitted and "never" not in denial.cues:
            return False  # "no deploys on Friday" and "hotfixes may go out on Friday"
        is_about_it = all(each.role == SUBJECT for each in claim.terms if each not in claimed)
        if is_about_it and any(each.role == OBJECT and each.part == WORD for each in claimed):
            return False  # "mocks are slow" does not ask for them
        if denied:
            # "Never log request bodies" leaves "log requests" alone.
            is_aside = not any(map(_narrows, denied)) and not _has_another_subject(
                denial, denied, is_ruled_out=len(self.shared) > 2
            )
            if claimed:
                return is_aside and len(self.shared) > 2 and self._has_one_subject(self.unshared)
            if "all" in claim.cues and all(each.role in (PLACE, PURPOSE) for each in denied):
                return True
            if denial.terms[0] in denied and denial.terms[0].role == OBJECT:
                return False  # "don't restyle it" is no "don't use it"
            is_where = all(each.role == PLACE for each in denied)
            return is_aside and len(self.shared) + is_where > 2 * len(denied)
        if len(self.shared) > 1:
            return len(claimed) <= len(self.shared) + 2
        if not claimed:
            return ("all" in denial.cues) <= (claim.terms[0].part != LANGUAGE)
        # "Never use npm" meets "install with npm", but not "npm audit is noisy".
        (term, *_) = [each for each in claim.terms if each.text in self.shared] or claim.terms
        is_chosen = not claim.cues.isdisjoint(("use", "prefer")) and term.role == OBJECT
        is_alone = all(each.role not in (term.role, SUBJECT) for each in claimed)
        return len(claimed) < 4 and is_alone and (is_chosen or term.part == TOOL)

    def _sets_another_value(self) -> bool:
        (family,) = self.differing
        one, other = (next(t for t in side.terms if t.family == family) for side in self.sides)
        roles = {one.role, other.role}
        if one.part == BOUND or CONDITION in roles:
            return False
        if one.part == NUMBER and all(map(_counts_its_own, self.sides, (one, other), self.extras)):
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
        return self._has_one_subject(self.extras, slack=3 if one.part == TOOL else 1)

    def _has_one_subject(self, extras: list[list[Term]], slack: int = 1) -> bool:
        """`slack` is by how many the words that they do not share may outnumber the others."""
        ours, theirs = map(self._slots, self.sides, extras)
        return ours.isdisjoint(theirs) and sum(map(len, extras)) <= len(self.shared) + slack

    def _slots(self, side: Statement, extras: list[Term]) -> set[str]:
        """Where its own words stand. Two words in one slot tell two things apart."""
        slots = {PURPOSE if each.role == PLACE else each.role for each in extras} - {OBJECT}
        texts = ["", *(each.text for each in side.terms), ""]
        for at, term in enumerate(side.terms):
            if term in extras:
                slots |= {f"{term.role} after {texts[at]}", f"before {texts[at + 2]}"}
        return slots

    def _gives_another_name(self) -> bool:
        """As in "billing is owned by Atlas" and "billing is owned by Nova"."""
        if not self.shared or not all(0 < len(extra) <= 2 for extra in self.extras):
            return False
        ours, theirs = self.extras
        is_one_slot = len({(each.role, _relation(each)) for each in (*ours, *theirs)}) == 1
        is_exclusive = all("only" in side.cues for side in self.sides)
        if is_exclusive and is_one_slot and len(self.shared) >= max(map(len, self.extras)):
            return True  # "only on tags" and "only on branches" cannot both hold
        if not self.cues.isdisjoint(("also", "may", "have")):
            return False
        # "In parallel" says how, and "in Docker" says where.
        if any(each.part in (VALUE, LANGUAGE) and each.after == "in" for each in (*ours, *theirs)):
            return False
        if all(any(each.family for each in extra) for extra in self.extras):
            return False
        if any(each.text.startswith("-") for each in (*ours, *theirs)):
            return False
        if not self.shared.isdisjoint(_stems(_HELD_BY_ONE)):
            return all(map(_is_holder, self.sides, self.extras))
        if is_one_slot and all(map(_is_home, self.sides, self.extras)):
            return True
        if all(map(_is_picked, self.sides, self.extras)) and len(self.shared) < 4:
            return True
        ways = {_way(side, extra) for side, extra in zip(self.sides, self.extras, strict=True)}
        # "Deploy with Helm" and "deploy to Heroku" answer two questions.
        if "" not in ways and ways not in ({"use"}, {"means", "place"}):
            return True
        if ways == {"means", "place"}:
            return all("put" in side.cues for side in self.sides)
        is_alike = ours[0].role == theirs[0].role or not self.shared.isdisjoint(_stems(_NAMING))
        return is_alike and all(map(self._is_answer, self.sides, self.extras))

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
            if extras[0].after == "as":
                return "put" in side.cues
            return is_last and "be" in side.cues and ("put" in side.cues or len(self.shared) > 1)
        if not self.shared.isdisjoint(_stems(_NAMING)) and "be" in side.cues and is_last:
            return is_named or (len(extras) == 1 and "the" in side.cues)
        if any(each.role == OBJECT for each in others) and not side.cues >= {"be", "the"}:
            return False
        if side.cues.isdisjoint(("use", "prefer")):
            return is_named and not side.cues.isdisjoint(("be", ":"))
        return is_named and any(each.after in ("for", "as", "to") for each in others)


def _has_another_subject(side: Statement, own: list[Term], *, is_ruled_out: bool = False) -> bool:
    """ "Password attempts" are not "passwords". "Old orders" are some, which "never" rules out."""
    rest = _texts(each for each in side.terms if each.role != SUBJECT)
    subject = [each for each in side.terms if each.role == SUBJECT and each.text not in rest]
    if all(each in own for each in subject):
        return side.is_negated and bool(subject)
    return subject[-1] in own or (not is_ruled_out and any(each in own for each in subject))


def _counts_its_own(side: Statement, number: Term, own: list[Term]) -> bool:
    """Four characters and 100 requests are not two values of one thing."""
    following = side.terms[side.terms.index(number) + 1 :]
    return number.family == NUMBER and bool(following) and following[0] in own


def _way(side: Statement, own: list[Term]) -> str:
    """How the statement brings in these words, if they are a name."""
    if any(each.part == WORD for each in own):
        return ""
    if own[0].role == PLACE:
        is_means = own[0].after in _MEANS
        return "means" if is_means else "place"
    return "use" if own[0].role == OBJECT and "use" in side.cues else ""


def _relation(term: Term) -> str:
    """The same for "in" and "from", and for "with" and "via"."""
    return "with" if term.after in _MEANS else "in" if term.after in _WHERE else term.after


def _is_holder(side: Statement, own: list[Term]) -> bool:
    """A name, or the words in "owned by X" or "X owns"."""
    if all(each.part == NAME for each in own) or all(each.after == "by" for each in own):
        return True
    opens = list(side.terms[: len(own)]) == own and own[0].role == OBJECT
    return opens and not _texts(side.terms[len(own) :][:1]).isdisjoint(_stems(_HELD_BY_ONE))


def _is_home(side: Statement, own: list[Term]) -> bool:
    """The place in "flags live in X", which says nothing else of them."""
    is_bare = all(each.role == SUBJECT for each in side.terms if each not in own)
    return is_bare and "put" in side.cues and own[0].after in _WHERE


def _is_picked(side: Statement, own: list[Term]) -> bool:
    """The one word in "use X for logging" or "logging is done with X"."""
    others = [each for each in side.terms if each not in own]
    if len(own) > 1 or not others:
        return False
    if own[0].role == PLACE:
        is_means = own[0].after in _MEANS and "put" in side.cues
        return is_means and all(each.role == SUBJECT for each in others)
    has_purpose = all(each.after in ("for", "as", "to") for each in others)
    return own[0].role == OBJECT and "use" in side.cues and has_purpose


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
