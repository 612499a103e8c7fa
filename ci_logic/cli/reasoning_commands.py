"""`ci-logic derive`, `implies`, `closure` and `verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ci_logic.cli.console import NO, UNKNOWN, YES, Json, say, say_json, show
from ci_logic.cli.options import AxiomSet, Form, Format, Variables, proof_in

if TYPE_CHECKING:
    from ci_logic.verdicts import Verdict

Goal = Annotated[str, typer.Argument(help="A statement such as 'A _||_ B | C'. It may use 'not' and 'or'.")]
Assume = Annotated[
    list[str] | None,
    typer.Option(
        "-a", "--assume", metavar="PREMISE", help="A statement, 'not A _||_ B' or 'S = f(X)'. Repeat it."
    ),
]
PremiseFile = Annotated[
    Path | None, typer.Option("--premises", metavar="FILE", help="Premises, one on each line.")
]
GraphFile = Annotated[
    Path | None, typer.Option("--graph", metavar="FILE", help="Assume this graph's Markov condition.")
]
Timeout = Annotated[float, typer.Option(help="Seconds until the answer is 'unknown'.")]

_LISTING_SECONDS = 5
_STATUS = {"proved": YES, "not derivable": NO, "refuted": NO, "unknown": UNKNOWN}


def _question(
    assume: list[str] | None, premises: Path | None, graph: Path | None, variables: str | None
) -> dict[str, Any]:
    """The premises, and the variables that were declared."""
    assuming: list[Any] = list(assume or ())
    if graph:
        from ci_logic.loading import read_graph

        assuming.append(read_graph(graph))
    if premises:
        from ci_logic.derivations.reading import read_premises

        nodes = assuming[-1].nodes if graph else None
        lines, declared = read_premises(premises, variables, nodes)
        return {"assuming": assuming + lines, "variables": declared}
    return {"assuming": assuming, "variables": variables}


def _report(verdict: "Verdict", form: Form, as_json: bool) -> int:
    if as_json or form == Form.text:
        show(verdict, as_json)
    else:
        say(proof_in(verdict.proof, form) if verdict.proof and form != Form.unicode else verdict.to_unicode())
    return _STATUS[verdict.status]


def derive(
    goal: Goal,
    assume: Assume = None,
    premises: PremiseFile = None,
    graph: GraphFile = None,
    axioms: AxiomSet = None,
    variables: Variables = None,
    timeout: Timeout = 120,
    form: Format = Form.text,
    as_json: Json = False,
) -> int:
    """Derive a goal by the axioms, or show that they cannot reach it.

    Example: ci-logic derive 'A _||_ B' -a 'A _||_ B | C' -a 'A _||_ C'
    """
    from ci_logic import reasoning

    question = _question(assume, premises, graph, variables)
    return _report(reasoning.derive(goal, axioms=axioms or (), timeout=timeout, **question), form, as_json)


def implies(
    goal: Goal,
    assume: Assume = None,
    premises: PremiseFile = None,
    graph: GraphFile = None,
    over: Annotated[str, typer.Option(metavar="CLASS", help="discrete, positive or gaussian.")] = "discrete",
    variables: Variables = None,
    timeout: Timeout = 120,
    form: Format = Form.text,
    as_json: Json = False,
) -> int:
    """Prove that a claim is true, or refute it by an exact distribution.

    Example: ci-logic implies 'A _||_ B, C' -a 'A _||_ B' -a 'A _||_ C'
    """
    from ci_logic import reasoning

    question = _question(assume, premises, graph, variables)
    return _report(reasoning.implies(goal, over=over, timeout=timeout, **question), form, as_json)


def closure(
    statements: Annotated[list[str] | None, typer.Argument(help="Premises, the same as with -a.")] = None,
    assume: Assume = None,
    premises: PremiseFile = None,
    graph: GraphFile = None,
    axioms: AxiomSet = None,
    variables: Variables = None,
    elementary: Annotated[
        bool, typer.Option("--elementary", help="List every statement i _||_ j | K.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Only count the elementary statements.")] = False,
    timeout: Annotated[float | None, typer.Option(help="Seconds until it stops unfinished.")] = None,
    as_json: Json = False,
) -> int:
    """List all that follows from the premises, as its maximal statements."""
    from ci_logic import closures
    from ci_logic.graphs.errors import InputError, LimitError
    from ci_logic.notation.printer import among, write

    if not (statements or assume or premises or graph):
        raise InputError("no premises; give -a 'A _||_ B | C', --premises FILE or --graph FILE")
    question = _question([*(statements or ()), *(assume or ())], premises, graph, variables)
    try:
        model = closures.closure(
            question["assuming"], axioms or (), timeout=timeout, variables=question["variables"]
        )
    except closures.Unfinished as limit:
        say_json({"status": "unknown", "limit": str(limit)}) if as_json else say(f"unknown: {limit}")
        return UNKNOWN
    kind, remark = "elementary" if elementary else "maximal", ""
    try:
        listed = () if count else model if elementary else model.maximal(timeout=_LISTING_SECONDS)
    except LimitError:
        listed, count, remark = (), True, "the maximal statements are too many to list; --elementary streams"
    if as_json:
        say_json(
            model.to_dict() | {"listed": None if count else kind, "statements": list(map(write, listed))}
        )
        return YES
    say(f"# {model.summary()}")
    if remark or not count:
        say(f"# {remark or f'its {kind} statements:'}")
    style = among(model.variables)
    for statement in listed:
        say(write(statement, style))
    return YES


def verify(
    certificate: Annotated[Path, typer.Argument(help="What derive or implies printed with --json.")],
    as_json: Json = False,
) -> int:
    """Recheck a saved certificate without any search.

    Exit status 0 means that its evidence is right, whatever its verdict; 1 that it is rejected.
    """
    from ci_logic.certificates import checked_verdict
    from ci_logic.kernel.claims import Rejected
    from ci_logic.notation.printer import write

    try:
        verdict = checked_verdict(certificate)
    except Rejected as fault:
        say_json({"ok": False, "error": str(fault)}) if as_json else say(f"rejected: {fault}")
        return NO
    known = verdict.status != "unknown"
    if as_json:
        say_json({"ok": known or None, "status": verdict.status, "goal": write(verdict.goal)})
    else:
        say("verified" if known else "there is no evidence to verify")
        say("\n".join(verdict.question_lines()))
    return YES if known else UNKNOWN
