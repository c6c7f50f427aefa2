"""Gathers the commands, and turns errors into messages."""

import gc
import io
import signal
import sys
from typing import Annotated

import typer

from proofcheck.audit.exits import Exit
from proofcheck.errors import InputError

from . import papers, questions, sample
from .output import complain, show

_INTERRUPTED = 128 + signal.SIGINT
_MINUS_SIGNS = {"ignore_unknown_options": True}  # a claim may start with one

app = typer.Typer(
    help="Prove or refute the computational steps of a paper.",
    epilog="Exit status: 0 all as stated, 1 something is wrong, 2 bad input, 3 undecided.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(papers.init)
app.command()(papers.check)
app.command()(papers.report)
app.command(context_settings=_MINUS_SIGNS)(questions.prove)
app.command(context_settings=_MINUS_SIGNS)(questions.bound)
app.command()(papers.recheck)
app.command()(papers.tune)
app.add_typer(sample.app, name="sample")


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        show([f"proofcheck {version('proofcheck')}"])
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(50_000)  # terms have no cycles, so frequent collections only cost time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Unwinding stops the workers and removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="proofcheck")
    except (InputError, OSError) as error:
        complain(f"error: {error}")
        sys.exit(Exit.BAD_INPUT)
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:
            complain("interrupted")
        raise
