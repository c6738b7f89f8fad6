"""Finds the texts that share the most terms with another, without visiting each of them.

A term's holders are the bits of one integer, and the counts of shared terms are added up in binary,
one integer for each digit. So a term that every text holds costs no more than a rare one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

# A term with no more holders than this counts twice.
_RARE = 8


class Overlaps:
    def __init__(self, texts: Sequence[Collection[str]]) -> None:
        """Each text is given as its distinct terms."""
        self._order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, at in enumerate(self._order):
            for term in texts[at]:
                self._holders[term].append(place)
        self._sets: dict[str, int] = {}

    def closest(self, terms: Iterable[str], most: int) -> list[int]:
        """Their indexes, the closest first, and among equals the shortest."""
        digits, sharing = [0], 0
        for term in terms:
            if term in self._holders:
                carry, at = self._set(term), int(len(self._holders[term]) <= _RARE)
                sharing |= carry
                while carry:
                    if at == len(digits):
                        digits.append(0)
                    digits[at], carry = digits[at] ^ carry, digits[at] & carry
                    at += 1
        return [self._order[place] for place in islice(_highest(sharing, digits), most)]

    def _set(self, term: str) -> int:
        holders = self._holders[term]
        if len(holders) <= _RARE:  # most terms are, and keeping them would take too much memory
            return sum(1 << place for place in holders)
        if term not in self._sets:
            bits = bytearray(holders[-1] // 8 + 1)
            for place in holders:
                bits[place // 8] |= 1 << place % 8
            self._sets[term] = int.from_bytes(bits, "little")
        return self._sets[term]


def _highest(among: int, digits: list[int]) -> Iterator[int]:
    if among and digits:
        higher = among & digits[-1]
        yield from _highest(higher, digits[:-1])
        yield from _highest(among ^ higher, digits[:-1])
        return
    while among:
        rest = among & (among - 1)
        yield (among ^ rest).bit_length() - 1
        among = rest
