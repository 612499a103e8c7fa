"""Small graphs in which a goal's sides are connected. Any graph is a model of every built-in axiom."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from ci_logic.graphs.graph import Graph
from ci_logic.graphs.nodes import node_order
from ci_logic.kernel.claims import Triple
from ci_logic.kernel.diagram import Diagram
from ci_logic.search.budget import Deadline

Arrow = tuple[Hashable, str, Hashable]  # "->", "<->" or "--"

_MOST_GRAPHS = 4000


def as_diagram(graph: Graph) -> Diagram:
    oriented = graph.oriented()
    return Diagram(oriented.topological_order(), oriented.directed, oriented.bidirected, oriented.undirected)


def diagram_of(arrows: Iterable[Arrow]) -> Diagram:
    """Raises `CycleError` on a directed cycle."""
    edges: dict[str, list[tuple[Hashable, Hashable]]] = {"->": [], "<->": [], "--": []}
    sorter: TopologicalSorter[Hashable] = TopologicalSorter()
    for a, kind, b in dict.fromkeys(arrows):
        edges[kind].append((a, b))
        sorter.add(a)
        sorter.add(b, *[a] * (kind == "->"))
    return Diagram(sorter.static_order(), *edges.values())


def open_part(graph: Diagram, statement: Triple) -> list[Arrow]:
    """The edges of an open path, and of a way down from each of its colliders to the conditioning set."""
    whole = Graph(graph.directed, graph.bidirected, graph.undirected, graph.nodes)
    path = whole.open_path(*(sorted(part, key=node_order) for part in statement))
    if path is None:
        return []
    steps = zip(path.nodes, path.arrows, path.nodes[1:], strict=False)
    arrows = [(b, "->", a) if kind == "<-" else (a, kind, b) for a, kind, b in steps]
    way_down: dict[Hashable, Hashable] = {}
    layer = sorted(statement.given, key=node_order)
    for node in layer:
        for parent in whole.parents(node):
            if parent not in way_down and parent not in statement.given:
                way_down[parent] = node
                layer.append(parent)
    for before, node, after in zip(path.arrows, path.nodes[1:], path.arrows[1:], strict=False):
        while before.endswith(">") and after.startswith("<") and node in way_down:
            arrows.append((node, "->", node := way_down.pop(node)))
    return arrows


def connecting_graphs(
    nodes: Sequence[Hashable], premises: Sequence[Triple], goals: Sequence[Triple], deadline: Deadline
) -> Iterator[Diagram]:
    """ADMGs that separate every premise and no goal, grown along open walks, those with few edges first.

    An added edge never brings a separation, so a walk is dropped once it breaks a premise.
    """
    fits: dict[frozenset[Arrow], Diagram | None] = {}

    def fitting(arrows: list[Arrow]) -> Diagram | None:
        if (key := frozenset(arrows)) not in fits:
            deadline.check()
            try:
                graph = diagram_of(arrows)
                fits[key] = graph if all(map(graph.separates, premises)) else None
            except CycleError:
                fits[key] = None
        return fits[key]

    def connect(arrows: list[Arrow], steps: int) -> Iterator[Diagram]:
        if graph := fitting(arrows):
            goal = next(filter(graph.separates, goals), None)
            if goal is None:
                yield graph
            else:
                for start in (node for node in nodes if node in goal.left):
                    yield from walk(arrows, goal, [(start, False)], steps)

    def walk(
        arrows: list[Arrow], goal: Triple, trail: list[tuple[Hashable, bool]], steps: int
    ) -> Iterator[Diagram]:
        node, came_by_head = trail[-1]
        if node in goal.right:
            yield from connect(arrows, longest)
            return
        for to in nodes:
            ways = [((node, "->", to), True)] if node not in goal.given else []
            if came_by_head == (node in goal.given):
                first, second = sorted([node, to], key=nodes.index)
                ways += [((to, "->", node), False), ((first, "<->", second), True)]
            for arrow, by_head in ways:
                useful = to != node and to not in goal.left and (to, by_head) not in trail
                in_reach = (steps > 1 or to in goal.right) and (by_head or to not in goal.given)
                if useful and in_reach and len(fits) < _MOST_GRAPHS and fitting([*arrows, arrow]):
                    yield from walk([*arrows, arrow], goal, [*trail, (to, by_head)], steps - 1)

    offered = set()
    for longest in range(1, min(2 * len(nodes), 10)):
        for graph in connect([], longest):
            if graph not in offered:
                offered.add(graph)
                yield graph
