"""Choosing the command, and turning every way it can end into an exit status."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from ci_logic.cli.console import BAD_INPUT, complain
from ci_logic.graphs.errors import InputError
from ci_logic.progress_display import showing_progress

_MODULES = {
    "derive": "reasoning_commands",
    "implies": "reasoning_commands",
    "check": "check_command",
    "verify": "reasoning_commands",
    "closure": "reasoning_commands",
    "separated": "graph_commands",
    "separator": "graph_commands",
    "implied": "graph_commands",
    "markov": "markov_command",
    "crosscheck": "crosscheck_command",
    "sweep": "crosscheck_command",
    "draw": "draw_command",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ci-logic {version('ci-logic')}")
        raise typer.Exit


def _top(
    version: bool = typer.Option(
        False, "--version", callback=_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """Reason about conditional independence, with evidence for every answer.

    Statements look like "A _||_ B, C | D". Exit status: 0 yes, 1 no, 2 bad input, 3 unknown.
    """


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    statuses: list[int] = []
    app.callback(result_callback=lambda status, **_: statuses.append(status))(_top)
    for name in arguments[:1] if arguments and arguments[0] in _MODULES else _MODULES:
        app.command(name)(getattr(import_module(f"ci_logic.cli.{_MODULES[name]}"), name))
    try:
        with showing_progress():
            typer.main.get_command(app).main(list(arguments), prog_name="ci-logic")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):
            return _PIPE_CLOSED
        return statuses[0] if statuses else int(stop.code or 0)
    except InputError as error:
        complain(f"error: {error}")
    except MemoryError:
        complain("error: out of memory; give a smaller problem or more memory")
    return BAD_INPUT


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _PIPE_CLOSED
    if status == _PIPE_CLOSED:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python complains when it flushes at exit
    sys.exit(status)
