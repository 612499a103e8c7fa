"""The independences that a graph implies among its observed nodes."""

from collections.abc import Iterator
from itertools import islice

from ci_logic.graphs.graph import Graph
from ci_logic.graphs.markov import Triple
from ci_logic.graphs.progress import activity


def implied_triples(graph: Graph, one_per_pair: bool) -> Iterator[Triple]:
    """Each pair of nodes that are neither latent nor selected, with its minimal separators or the first of them."""
    numbered, moral = graph.numbered, graph.moral
    selected = sorted(numbered.numbers(list(graph.selected)))
    observed = sorted(moral.observed.difference(selected))
    alone = [numbered.names((node,)) for node in range(len(graph))]
    with activity("Separating each pair", len(observed)) as progress:
        for position, x in enumerate(observed):
            adjacent = {
                *numbered.parents[x],
                *numbered.children[x],
                *numbered.spouses[x],
                *numbered.neighbours[x],
            }
            for y in observed[position + 1 :]:
                if y not in adjacent:
                    separators = moral.minimal_separators([x], [y], selected, moral.observed)
                    for separator in islice(separators, 1 if one_per_pair else None):
                        yield alone[x], alone[y], numbered.names([*separator, *selected])
            progress.done += 1
