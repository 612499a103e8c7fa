"""`ci-logic check`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ci_logic.cli.console import BAD_INPUT, NO, UNKNOWN, YES, Json, complain, harmless, say, say_json
from ci_logic.cli.options import AxiomSet, Form, Format, Variables, proof_in
from ci_logic.graphs.errors import InputError
from ci_logic.progress_display import status_line

# Stand-ins for colour codes, which are put in only after users' own control characters are escaped.
_GREEN, _RED, _PLAIN = "\ufdd0", "\ufdd1", "\ufdd2"
_CODES = {ord(_GREEN): "\x1b[32m", ord(_RED): "\x1b[1;31m", ord(_PLAIN): "\x1b[0m"}


def check(
    derivations: Annotated[list[Path], typer.Argument(help="Files of numbered lines, each with its reason.")],
    axioms: AxiomSet = None,
    variables: Variables = None,
    timeout: Annotated[float, typer.Option(help="Seconds for each search about one line.")] = 10,
    form: Format = Form.text,
    as_json: Json = False,
) -> int:
    """Check written derivations line by line, and say what would repair them.

    A line looks like: 3. A _||_ D | B, C  by weak union 2
    """
    from ci_logic.derivations.grading import check as graded

    statuses, data = set(), []
    for path in derivations:
        try:
            report = graded(path, axioms or (), timeout=timeout, variables=variables)
        except InputError as error:
            complain(f"error: {error}")
            statuses.add(BAD_INPUT)
            data.append({"source": str(path), "ok": False, "error": str(error)})
            continue
        statuses.add(YES if report.ok else UNKNOWN if report.undecided else NO)
        if as_json:
            data.append(report.to_dict())
        elif form != Form.text:
            say(proof_in(report.proof, form))
        elif sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
            lines = report.lines(lambda text, good: f"{_GREEN if good else _RED}{text}{_PLAIN}")
            status_line.write(harmless("\n".join(lines)).translate(_CODES) + "\n")
        else:
            say(report)
    if as_json:
        say_json(data[0] if len(derivations) == 1 else data)
    return next(status for status in (BAD_INPUT, NO, UNKNOWN, YES) if status in statuses)
