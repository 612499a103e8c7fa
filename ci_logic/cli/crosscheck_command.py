"""`ci-logic crosscheck` and `sweep`."""

import signal
from pathlib import Path
from typing import Annotated, Any

import typer

from ci_logic.cli.console import NO, YES, Json, say, say_json, show


def crosscheck(
    model: Annotated[Path, typer.Argument(help="A graph file, or a network file such as BIF.")],
    seed: Annotated[int, typer.Option(help="For the samples and the random distribution.")] = 0,
    samples: Annotated[int, typer.Option(help="Pairs of nodes to try in a large graph.")] = 100,
    exhaustive_to: Annotated[int, typer.Option(help="Compare every statement up to this many nodes.")] = 20,
    as_json: Json = False,
) -> int:
    """Check that the axioms, graph separation and a distribution agree on one model."""
    from ci_logic.loading import read_model
    from ci_logic.testing.cross_checking import cross_check

    report = cross_check(read_model(model), seed=seed, samples=samples, exhaustive_to=exhaustive_to)
    show(report, as_json)
    return YES if report.ok else NO


def sweep(
    family: Annotated[str, typer.Argument(help="dags, admgs, undirected, numbered-dags or numbered-admgs.")],
    nodes: Annotated[int, typer.Argument(help="The number of nodes.")],
    workers: Annotated[int, typer.Option(min=1, help="Processes to use.")] = 1,
    as_json: Json = False,
) -> int:
    """Cross-check every graph of one kind and size."""
    from concurrent.futures import ProcessPoolExecutor
    from contextlib import nullcontext
    from multiprocessing import get_context

    from ci_logic.graphs.errors import InputError
    from ci_logic.testing import sweeps
    from ci_logic.testing.cross_checking import cross_check
    from ci_logic.testing.cross_report import MOST_LISTED

    if family.lower() == "models":
        raise InputError("only graphs can be cross-checked; sweep over models from Python")
    totals = dict.fromkeys(["graphs", "statements", "unfaithful", "disagreeing"], 0)
    failures: list[Any] = []
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _ignore_interrupts) if workers > 1 else None
    with pool or nullcontext():
        for graph, report in sweeps.sweep(cross_check, family, nodes, executor=pool):
            for key, count in zip(
                totals, (1, report.checked, bool(report.unfaithful), not report.ok), strict=True
            ):
                totals[key] += count
            if not report.ok and len(failures) < MOST_LISTED:
                failures.append((graph, report))
    if as_json:
        listed = [{"graph": repr(graph), **report.to_dict()} for graph, report in failures]
        say_json({"ok": not failures, **totals, "failures": listed})
    else:
        for graph, report in failures:
            say(f"{graph!r}\n{report}")
        summary = "{graphs:,} graphs, {statements:,} statements compared, {disagreeing:,} disagreements; "
        say((summary + "{unfaithful:,} random distributions were unfaithful").format(**totals))
    return NO if failures else YES


def _ignore_interrupts() -> None:
    """Ctrl-C reaches the workers too, and only the parent should answer it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
