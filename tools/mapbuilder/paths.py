"""The cheapest path through a graph, for roads between hexes and rivers between corners."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

Node = TypeVar("Node")


class Graph(Generic[Node]):
    """Edges run both ways."""

    def __init__(self, costs: Mapping[tuple[Node, Node], float]) -> None:
        self._edges: defaultdict[Node, dict[Node, float]] = defaultdict(dict)
        for (a, b), cost in costs.items():
            self.join(a, b, cost)

    def join(self, a: Node, b: Node, cost: float) -> None:
        self._edges[a][b] = self._edges[b][a] = cost

    def cheapest(
        self, start: Node, end: Node, allowed: Callable[[Node], bool] = lambda _: True
    ) -> list[Node]:
        """The nodes from start to end, or none. Ties go to the lowest nodes."""
        queue: list[tuple[float, list[Node]]] = [(0.0, [start])]
        seen: set[Node] = set()
        while queue:
            spent, path = heapq.heappop(queue)
            here = path[-1]
            if here == end:
                return path
            if here not in seen and allowed(here):
                seen.add(here)
                for there, cost in self._edges[here].items():
                    heapq.heappush(queue, (round(spent + cost, 9), [*path, there]))
        return []
