"""The command that checks a distribution, a network or a sample against a graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from ci_logic.cli.console import NO, UNKNOWN, YES, Json, show
from ci_logic.graphs.errors import InputError

if TYPE_CHECKING:
    from ci_logic.semantics.formats.columns import Columns
    from ci_logic.semantics.network import Network

_STATUS = {
    "holds": YES,
    "violated": NO,
    "unknown": UNKNOWN,
    "not rejected": YES,
    "rejected": NO,
    "untested": UNKNOWN,
}


def markov(
    graph_file: Annotated[str, typer.Argument(metavar="GRAPH", help="A graph or network file.")],
    model_file: Annotated[
        str,
        typer.Argument(
            metavar="DISTRIBUTION_OR_NETWORK",
            help="A network file; a CSV with a probability or count column; or a CSV of observations.",
        ),
    ],
    faithful: Annotated[
        bool, typer.Option("--faithful", help="Also require that no other independence holds.")
    ] = False,
    data: Annotated[
        bool, typer.Option("--data", help="Test the CSV as a sample, even if it has a count column.")
    ] = False,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The CSV's column of probabilities or counts.")
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(help="For a table of rounded numbers: the relative error to allow.")
    ] = None,
    alpha: Annotated[float, typer.Option(help="For a sample: the chance of any false alarm.")] = 0.05,
    missing: Annotated[
        str, typer.Option(metavar="refuse|drop|keep", help="For a sample: what to do with missing values.")
    ] = "refuse",
    memory: Annotated[
        int | None,
        typer.Option(min=0, metavar="MIB", help="For a network: the memory that inference may use."),
    ] = None,
    as_json: Json = False,
) -> int:
    """Check that a distribution or network is Markov to a graph, or test the graph on observations."""
    from ci_logic.loading import read_graph
    from ci_logic.markov import check_data, check_faithfulness, check_markov
    from ci_logic.semantics.formats.columns import Columns
    from ci_logic.semantics.formats.tabular import holds_observations, read_distribution
    from ci_logic.semantics.numbers import MAX_TABLE_BYTES

    graph, content = read_graph(graph_file), _read(model_file)
    if not isinstance(content, Columns):
        if data or column is not None or tolerance is not None:
            raise InputError(f"{model_file}: --data, --column and --tolerance are for CSV, not for a network")
    elif data or (column is None and holds_observations(content, graph.nodes)):
        if faithful or tolerance is not None:
            raise InputError(f"{model_file}: --faithful and --tolerance are for tables, not for a sample")
        tests = check_data(content, graph, alpha=alpha, missing=missing, column=column)
        show(tests, as_json)
        return _STATUS[tests.status]
    model: object = content
    if isinstance(content, Columns):
        weights = content.weight_column(column, graph.nodes)
        model = read_distribution(content, column=weights, tolerance=tolerance)
    if faithful:
        comparison = check_faithfulness(model, graph)
        show(comparison, as_json)
        return YES if comparison.ok else NO
    report = check_markov(model, graph, memory=MAX_TABLE_BYTES if memory is None else memory << 20)
    show(report, as_json)
    return _STATUS[report.status]


def _read(path: str) -> Network | Columns:
    from ci_logic.graphs.formats.delimited import parse_sheet
    from ci_logic.graphs.formats.reading import read_document
    from ci_logic.semantics.formats.columns import columns_of_sheet
    from ci_logic.semantics.formats.reading import network_draft
    from ci_logic.semantics.formats.tables import network_of

    document = read_document(path)
    if draft := network_draft(document, path):
        return network_of(draft)
    if not isinstance(document, str):
        raise InputError(f"{path}: this XML is not a network; expected XMLBIF or XDSL, or a CSV file")
    return columns_of_sheet(parse_sheet(document, path))
