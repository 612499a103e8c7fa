"""The moral graph, in which separation is plain vertex separation, and its minimal separators."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property

from ci_logic.graphs.numbering import Numbered


class MoralGraph:
    """The moral graph of every anterior set at once, in linear space.

    Marrying the parents of a node takes quadratically many edges. Instead, node v has a family vertex
    `size + v`, linked to v, its parents and the families of its spouses. No family is ever in a separator.
    """

    def __init__(self, graph: Numbered, latent: Iterable[int]) -> None:
        size = len(graph.nodes)
        self._graph = graph
        self.observed = frozenset(range(size)).difference(latent)
        families = list(range(size, 2 * size))
        family = families.__getitem__
        self.links = [
            (*graph.neighbours[v], *map(family, graph.children[v]))
            + ((family(v),) if graph.parents[v] or graph.spouses[v] else ())
            for v in range(size)
        ]
        self.links += [(v, *graph.parents[v], *map(family, graph.spouses[v])) for v in range(size)]

    def region(self, sides: Iterable[int], given: Iterable[int] = ()) -> set[int]:
        """What matters to a query: its anterior nodes, less the given ones, and all their families."""
        size = len(self._graph.nodes)
        vertices = self._graph.anterior([*sides, *given])
        vertices.update([size + v for v in vertices])
        vertices.difference_update(given)
        return vertices

    def border(self, sources: Iterable[int], walls: Container[int], region: set[int]) -> set[int]:
        """The walls that a flood from the sources touches. The sources themselves never count."""
        links = self.links
        queue = list(sources)
        seen = set(queue)
        touched = set()
        for vertex in queue:
            for other in links[vertex]:
                if other not in seen and other in region:
                    seen.add(other)
                    if other in walls:
                        touched.add(other)
                    else:
                        queue.append(other)
        return touched

    def blanket(self, nodes: list[int]) -> set[int]:
        """The least set of observed nodes that separates `nodes` from the other observed nodes."""
        region = self._observed_region
        if not region.issuperset(nodes):
            region = region | self.region(nodes)
        return self.border(nodes, self.observed, region)

    def minimal_separators(
        self, x: list[int], y: list[int], given: list[int], allowed: Iterable[int]
    ) -> Iterator[set[int]]:
        """Every minimal set of allowed nodes that separates x from y once `given` is added.

        Starts from the one nearest to x. Each successor moves one member to x's side and pins the members
        tried before it, so that none is found twice and no branch is barren (Takata, 2010). Between two
        results there are at most two floods for each member of a separator.
        """
        region = self.region(x + y, given)
        walls = region.intersection(allowed)
        walls.difference_update(x)
        walls.update(y)
        beside_x = self.border(x, walls, region)
        if not beside_x.isdisjoint(y):
            return
        beside: dict[int, set[int]] = {}
        pending: list[tuple[set[int], set[int]]] = [(self.border(y, beside_x, region), set())]
        while pending:
            separator, pinned = pending.pop()
            yield separator
            for node in sorted(separator - pinned):
                if node not in beside:
                    beside[node] = self.border((node,), walls, region)
                if beside[node].isdisjoint(y):
                    successor = self.border(y, separator | beside[node], region)
                    if pinned <= successor:
                        pending.append((successor, pinned))
                pinned = pinned | {node}

    @cached_property
    def _observed_region(self) -> set[int]:
        return self.region(self.observed)
