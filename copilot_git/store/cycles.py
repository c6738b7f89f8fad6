"""Finds cycles in links, without recursion, since a chain may be thousands long."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence


def route(start: str, goal: str, following: Callable[[str], Iterable[str]]) -> list[str] | None:
    """The shortest way from `start` to `goal`, both included."""
    came_from: dict[str, str | None] = {start: None}
    waiting = deque([start])
    while waiting and goal not in came_from:
        node = waiting.popleft()
        for successor in following(node):
            if successor not in came_from:
                came_from[successor] = node
                waiting.append(successor)
    if goal not in came_from:
        return None
    way = [goal]
    while (previous := came_from[way[-1]]) is not None:
        way.append(previous)
    return way[::-1]


def cycles(graph: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """Cycles with no node in common, each like [a, b, a]. Empty only if the graph has no cycle."""
    from graphlib import CycleError, TopologicalSorter

    remaining, found = dict(graph), []
    while True:
        try:
            TopologicalSorter(remaining).prepare()
        except CycleError as error:
            found.append(error.args[1][::-1])
            for node in found[-1]:
                remaining.pop(node, None)
        else:
            return found
