"""The cheapest path through a graph, for roads between hexes and rivers between corners."""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

Node = TypeVar("Node")


def cheapest(costs: Mapping[tuple[Node, Node], float], start: Node, end: Node) -> list[Node]:
    """The nodes from start to end, or none. Edges run both ways; ties go to the lowest nodes."""
    edges: defaultdict[Node, list[tuple[Node, float]]] = defaultdict(list)
    for (a, b), cost in costs.items():
        edges[a].append((b, cost))
        edges[b].append((a, cost))
    queue: list[tuple[float, list[Node]]] = [(0.0, [start])]
    seen: set[Node] = set()
    while queue:
        spent, path = heapq.heappop(queue)
        here = path[-1]
        if here == end:
            return path
        if here not in seen:
            seen.add(here)
            for there, cost in edges[here]:
                heapq.heappush(queue, (round(spent + cost, 9), [*path, there]))
    return []
