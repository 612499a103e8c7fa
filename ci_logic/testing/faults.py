"""Testing someone else's function against this package, and shrinking the case that it gets wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from random import Random
from typing import Any

from ci_logic.graphs.errors import InputError, shown, unknown_name
from ci_logic.graphs.graph import Graph
from ci_logic.graphs.nodes import node_order
from ci_logic.graphs.paths import NoSeparator
from ci_logic.reasoning import derive
from ci_logic.statements import Statement
from ci_logic.testing.families import node_names

KINDS = ("separation", "separator", "entailment", "independence")


@dataclass(frozen=True, repr=False)
class Fault:
    """`function(*arguments)` gave `got`, which may be an exception, where `expected` is right."""

    arguments: tuple[Any, ...]
    expected: Any
    got: Any

    def __repr__(self) -> str:
        def text(value: Any) -> str:
            if isinstance(value, set | frozenset):
                return f"{{{', '.join(map(repr, sorted(value, key=node_order)))}}}"
            return (
                "; ".join(map(str, value))
                if isinstance(value, list)
                else str(value)
                if isinstance(value, Statement)
                else repr(value)
            )

        lines = [f"argument {place}: {text(value)}" for place, value in enumerate(self.arguments, 1)]
        return "\n".join([*lines, f"expected {text(self.expected)}, got {text(self.got)}"])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def find_fault(
    function: Callable[..., Any],
    kind: str,
    *,
    graphs: str = "dags",
    axioms: Any = "semigraphoid",
    size: int = 5,
    examples: int = 500,
    seed: int = 0,
) -> Fault | None:
    """A shrunk case on at most `size` variables that `function` gets wrong, or None if none was found.

    kind            function                            returns
    "separation"    f(graph, x, y, given), with sets    bool
    "separator"     f(graph, x, y), with two nodes      a minimal separator, or None if there is none
    "entailment"    f(premises, goal), with Statements  bool: do the `axioms` derive it?
    "independence"  f(distribution, x, y, given)        bool

    `graphs` is "dags", "admgs" or "undirected". It needs the extra `strategies`.

    >>> find_fault(lambda graph, x, y, given: graph.separated(x, y), "separation").arguments[0].nodes
    ('A', 'B', 'C')
    """
    from hypothesis import HealthCheck, Verbosity, find, settings
    from hypothesis.errors import NoSuchExample

    if not callable(function):
        raise InputError(f"{shown(function)} is not a function; pass the function itself, then its kind")
    if kind not in KINDS:
        raise unknown_name("kind of function", kind, KINDS)

    def fault(arguments: tuple[Any, ...]) -> Fault | None:
        expected = _expected(kind, arguments, axioms)
        try:
            got = function(
                *(
                    set(a) if isinstance(a, frozenset) else list(a) if isinstance(a, list) else a
                    for a in arguments
                )
            )
            right = (
                _is_minimal(arguments, got, expected)
                if kind == "separator"
                else got is not None and bool(got) == expected
            )
        except Exception as error:
            got, right = error, kind == "separator" and expected is None and isinstance(error, NoSeparator)
        return None if right else Fault(arguments, expected, got)

    quiet = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    try:
        return fault(
            find(
                _cases(kind, graphs, axioms, size),
                lambda a: bool(fault(a)),
                settings=quiet,
                random=Random(seed),
            )
        )
    except NoSuchExample:
        return None


def _expected(kind: str, arguments: tuple[Any, ...], axioms: Any) -> Any:
    subject, *query = arguments
    if kind == "entailment":
        return bool(derive(query[0], subject, axioms, timeout=None))
    if kind == "separator":
        return next(subject.minimal_separators(*query), None)
    return subject.separated(*query) if kind == "separation" else subject.independent(*query)


def _is_minimal(arguments: tuple[Graph, Any, Any], got: Any, expected: Any) -> bool:
    graph, x, y = arguments
    if got is None or expected is None:
        return got is expected
    return frozenset(got) in graph.minimal_separators(x, y)


def _cases(kind: str, graphs: str, axioms: Any, size: int) -> Any:
    from hypothesis import strategies as st

    from ci_logic import strategies

    families = {
        "dags": strategies.dags,
        "admgs": strategies.admgs,
        "undirected": strategies.undirected_graphs,
    }
    if graphs not in families:
        raise unknown_name("class of graphs", graphs, families)

    @st.composite
    def queries(draw: st.DrawFn) -> tuple[Any, ...]:
        subject = draw(
            strategies.distributions(2, size) if kind == "independence" else families[graphs](2, size)
        )
        x, y, given = draw(strategies.statements(subject, elementary=kind == "separator"))
        return (subject, *x, *y) if kind == "separator" else (subject, x, y, given)

    @st.composite
    def near_misses(draw: st.DrawFn) -> tuple[list[Statement], Statement]:
        """A derivable goal, often with one condition added or removed: where a loose rule shows."""
        proved = draw(strategies.proofs(size, axioms, max_depth=3))
        claims = [Statement(*claim) for claim in (*proved.premises, proved.goal)]
        for _ in range(draw(st.integers(0, 2))):
            place, name = draw(st.integers(0, len(claims) - 1)), draw(st.sampled_from(node_names(size)))
            x, y, given = claims[place]
            claims[place] = Statement(x, y, given ^ ({name} - x - y))
        return claims[:-1], claims[-1]

    if kind == "entailment":
        return (
            st.tuples(strategies.premise_sets(size, max_size=3), strategies.statements(size)) | near_misses()
        )
    return queries()
