"""Searches with regular expressions that a stranger may have written, in bounded time.

`re` has no time limit, and a signal reaches neither a thread nor Windows. So this file is also the
script of a child process, which ends itself when one search takes too long.
"""

import marshal
import os
import re
import sys

# Where a match may start.
ANYWHERE, AT_A_WORD, AT_THE_START = range(3)

_SECONDS, _CHARACTERS_A_SECOND = 1, 2_000_000
_FINISHED = -1

# A regular expression, and its texts, each with where a match may start.
Search = tuple[str, list[tuple[str, int]]]


def search_all(searches: list[Search], most_stalls: int) -> list[tuple[list[int], bool]]:
    """For each, the places of the texts that match, and whether it got through all of them.

    After `most_stalls` have taken too long, the rest are not tried.
    """
    import subprocess

    hits: list[list[int]] = [[] for _ in searches]
    finished, start = set[int](), 0
    while start < len(searches) and most_stalls:
        command, given = [sys.executable, "-I", "-S", __file__], marshal.dumps(searches[start:])
        output = subprocess.run(command, input=given, capture_output=True).stdout
        for place in map(int, output.split()):
            if place == _FINISHED:
                finished.add(start)
                start += 1
            else:
                hits[start].append(place)
        start, most_stalls = start + 1, most_stalls - 1
    return [(each, number in finished) for number, each in enumerate(hits)]


def _matches(pattern: re.Pattern[str], text: str, where: int) -> bool:
    if where == AT_THE_START:
        return pattern.match(text) is not None
    found = pattern.search(text)
    # So that `npm` is not found in `pnpm`.
    while found and where == AT_A_WORD and (at := found.start()) and at < len(text):
        if not text[at - 1 : at + 1].isalnum():
            break
        found = pattern.search(text, at + 1)
    return found is not None


def _answer(searches: list[Search]) -> None:
    import faulthandler

    for regex, texts in searches:
        seconds = _SECONDS + sum(len(text) for text, _ in texts) / _CHARACTERS_A_SECOND
        faulthandler.dump_traceback_later(seconds, exit=True)
        pattern = re.compile(regex)
        for place, (text, where) in enumerate(texts):
            if _matches(pattern, text, where):
                os.write(1, b"%d\n" % place)
        os.write(1, b"%d\n" % _FINISHED)


if __name__ == "__main__":
    _answer(marshal.loads(sys.stdin.buffer.read()))
