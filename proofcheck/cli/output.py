"""Prints. Whatever an author wrote reaches the terminal as text, never as markup or codes."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import typer

_COLOURS = {
    **dict.fromkeys(("proved", "tested"), "green"),
    **dict.fromkeys(("refuted", "undefined", "failed", "rejected"), "red"),
    **dict.fromkeys(("unknown", "moved", "missing", "stale", "erratum"), "yellow"),
    "assumed": "blue",
}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PATIENCE = 0.5  # seconds before a progress bar appears


def _inert(line: str) -> str:
    joined = re.sub(r"[\t\r\n]\s*", " ", line)
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], joined).rstrip()


def _coloured(line: str) -> str:
    word, gap, rest = line.partition("  ")
    return f"{typer.style(word, fg=_COLOURS[word])}{gap}{rest}" if word in _COLOURS else line


def show(lines: Iterable[str]) -> None:
    typer.echo("\n".join(_coloured(_inert(line)) for line in lines))


def show_json(data: Any) -> None:
    typer.echo(json.dumps(data, indent=2))


def complain(message: str) -> None:
    typer.echo("\n".join(map(_inert, message.split("\n"))), err=True)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of the jobs done and their total. Only long runs at a terminal see it."""
    started = time.monotonic()
    bars: list[Any] = []

    def advance(done: int, total: int) -> None:
        if not bars and sys.stderr.isatty() and time.monotonic() - started > _PATIENCE:
            bars.append(cleanup.enter_context(_new_bar()))
            bars[0].add_task(description)
        for bar in bars:
            bar.update(bar.task_ids[0], completed=done, total=total)
            if done % (1 + total // 200) == 0:
                bar.refresh()

    with ExitStack() as cleanup:
        yield advance


def _new_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No thread refreshes it: a worker forked while that thread held a lock would never get it.
    return Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
