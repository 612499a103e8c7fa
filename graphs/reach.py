"""A rule table bound to a graph."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain

from ci_logic.graphs import reach_kernel
from ci_logic.graphs.conditions import REJECT
from ci_logic.graphs.engine import CHILDREN, NEIGHBOURS, PARENTS, SPOUSES, Engine
from ci_logic.graphs.errors import InputError, LimitError, shown, unknown_name
from ci_logic.graphs.nodes import NO_NODES, Node, Nodes
from ci_logic.graphs.reach_kernel import THESE
from ci_logic.graphs.rule_tables import RuleTable, at_line, parse_rule_table
from ci_logic.graphs.structure import Structure

MAX_REACH_CELLS = 150_000_000

_CELLS_A_TEST = 4


class Reach:
    """Everything about running one table on one graph that does not depend on the sets."""

    def __init__(self, graph: Structure, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"the rule table {shown(text)} is not text; for a file, pass path.read_text()")
        table = parse_rule_table(text)
        self._nodes = graph.nodes
        self._size = size = len(graph)
        self._no_sets: dict[str, Nodes] = dict.fromkeys(table.sets, NO_NODES)
        states = range(table.state_count)
        scratch = (len(table.sets) + 1) * size, len(states) * size, 2 * len(states) * size + 2
        if sum(scratch) > MAX_REACH_CELLS:
            raise LimitError(
                f"this rule table needs {sum(scratch):,} cells of memory on this graph, past the limit of "
                f"{MAX_REACH_CELLS:,}; use fewer colours or sets"
            )
        first_move, moves = _moves(table, _kinds_in_use(graph, table))
        tests = [
            (test.subject, test.set_number * size, _address(test.if_member), _address(test.otherwise))
            for test in table.tests
        ]
        origins = list(chain.from_iterable(sorted(table.starts)))
        outputs = [state in table.outputs for state in states]
        sections = origins, outputs, first_move, moves, list(chain.from_iterable(tests)), *scratch
        self._engine = Engine(graph.numbered, reach_kernel, sections)

    def run(self, sets: Mapping[str, Nodes]) -> set[Node]:
        """The nodes reached. A set that the table declares and `sets` lacks is empty."""
        groups = {**self._no_sets, **sets}
        if len(groups) > len(self._no_sets):
            raise unknown_name("set", next(name for name in sets if name not in self._no_sets), self._no_sets)
        numbers = self._engine.run(self._size, groups.values()) or [THESE]
        nodes = self._nodes
        if numbers.pop() == THESE:
            return {nodes[number] for number in numbers}
        reached = self._everything.copy()
        reached.difference_update([nodes[number] for number in numbers])
        return reached

    @cached_property
    def _everything(self) -> set[Node]:
        """Copying a set is several times quicker than building one."""
        return set(self._nodes).copy()


def _kinds_in_use(graph: Structure, table: RuleTable) -> set[int]:
    """The kinds of relative that the graph has. Ignoring one that the table lacks would answer for another graph."""
    declared = set(chain.from_iterable(table.edges.values()))
    in_use = set()
    for name, symbols, kinds in (
        ("directed", "--> <--", {CHILDREN, PARENTS}),
        ("bidirected", "<->", {SPOUSES}),
        ("undirected", "---", {NEIGHBOURS}),
    ):
        if getattr(graph, name):
            if not kinds <= declared:
                cause = f"the graph has {name} edges, which EDGES does not declare; add '{symbols}' to it"
                raise InputError(at_line(table.edges_line, cause))
            in_use |= kinds
    return in_use


def _moves(table: RuleTable, kinds_in_use: set[int]) -> tuple[list[int], list[int]]:
    """Where each state's moves start, and the moves: a kind of relative, the next state and the first test."""
    first_move, moves = [0], list[int]()
    for state in range(table.state_count):
        for next_state, test in sorted(table.moves.get(state, {}).items()):
            for kind in table.relatives(next_state):
                if test != REJECT and kind in kinds_in_use:
                    moves += kind, next_state, _address(test)
        first_move.append(len(moves))
    return first_move, moves


def _address(test: int) -> int:
    return test if test < 0 else _CELLS_A_TEST * test
