"""The `draw` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from ci_logic.cli.console import YES, Json, say, say_json
from ci_logic.graphs.errors import InputError, shown

if TYPE_CHECKING:
    from ci_logic.graphs.picture import Picture


def draw(
    file: Annotated[
        str, typer.Argument(help="A graph or network file, a certificate (.json) or a derivation (.ci).")
    ],
    statement: Annotated[
        str | None, typer.Argument(help='Mark "X _||_ Y | Z" on the graph, with an open path if it fails.')
    ] = None,
    separator: Annotated[
        bool, typer.Option("--separator", help="Show a minimal separator of X and Y that holds Z.")
    ] = False,
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="Save as .dot, .svg, .png or .pdf, not print DOT.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Draw a graph, with an open path or a separator marked, or draw a proof."""
    from ci_logic.graphs.formats.reading import suffix_of

    if suffix_of(file) not in (".json", ".ci"):
        picture = _graph_picture(file, statement, separator)
    elif statement or separator:
        raise InputError(f"{file} is drawn as a proof; a statement and --separator need a graph")
    else:
        from ci_logic.graphs.picture import Picture
        from ci_logic.proof_picture import proof_dot_from_file

        picture = Picture(proof_dot_from_file(file))
    if output is not None:
        picture.save(output)
    if as_json:
        say_json({"dot": picture.dot, "output": output})
    elif output is None:
        say(picture.dot.rstrip())
    return YES


def _graph_picture(file: str, statement: str | None, separator: bool) -> Picture:
    from ci_logic.graphs import drawing
    from ci_logic.loading import read_graph

    graph = read_graph(file)
    if statement is None:
        if separator:
            raise InputError('--separator needs a statement that names the two sides, such as "X _||_ Y"')
        return drawing.draw(graph)
    from ci_logic.notation.parser import parse
    from ci_logic.statements import Statement

    query = parse(statement, variables=graph.nodes)
    if not isinstance(query, Statement):
        raise InputError(f'{shown(statement)} cannot be drawn; expected one statement like "X _||_ Y | Z"')
    return drawing.draw(graph, set(query.left), set(query.right), set(query.given), separator=separator)
