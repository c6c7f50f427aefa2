"""`proofcheck sample`. Numerical libraries are imported only once a command runs."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from proofcheck.errors import InputError

if TYPE_CHECKING:
    from proofcheck.sampling import GraphRun, IsingRun

app = typer.Typer(help="Sample spin glasses and random graphs.", no_args_is_help=True)

LABELS = {
    "energy": "energy per spin",
    "magnetisation": "magnetisation",
    "squared_field": "squared local field",
    "edge_density": "edge density",
}


def number(text: str) -> float:
    from proofcheck.sampling.inputs import exact_number

    try:
        return float(exact_number("it", text))
    except (InputError, OverflowError) as error:
        raise typer.BadParameter(str(error)) from None


def number_option(description: str) -> Any:
    return typer.Option(parser=number, metavar="NUMBER", help=description)


Sweeps = Annotated[int, typer.Option(help="Sweeps of each chain, burn-in included.")]
Chains = Annotated[int, typer.Option(help="Independent chains.")]
Seed = Annotated[int, typer.Option(help="One seed gives one result, on any number of threads.")]
Threads = Annotated[int | None, typer.Option(help="By default, one for each processor.")]
BurnIn = Annotated[
    int | None, typer.Option(help="Sweeps left out of the estimates. By default, a fifth.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Out = Annotated[Path | None, typer.Option(metavar="FILE.npz", help="Save the samples.")]


@contextmanager
def saved_arrays(path: Path | None) -> Iterator[dict[str, Any]]:
    """Collect arrays, and replace `path` with them in one step. A bad path fails before the run."""
    import numpy as np

    arrays: dict[str, Any] = {}
    if path is None:
        yield arrays
        return
    if path.suffix.lower() != ".npz" or path.is_dir():
        raise InputError(f"--out must name a file that ends in .npz, but is {path}")
    try:
        target = path.expanduser().resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".proofcheck-") as folder:
            yield arrays
            draft = Path(folder, "samples.npz")
            np.savez(draft, **arrays)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Sampling", total=1)
        yield lambda done: bar.update(task, completed=done)


def numbers_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: numbers_as_text(item) for key, item in value.items()}
    return value if value is None or isinstance(value, bool) else str(value)


def summarise(
    settings: dict[str, Any], run: "IsingRun | GraphRun", exact: dict[str, float], as_json: bool
) -> None:
    from rich.console import Console
    from rich.table import Table

    settings = settings | vars(run.schedule)
    if as_json:
        estimates = {name: vars(estimate) for name, estimate in run.estimates.items()}
        summary = settings | {"estimates": estimates, "exact": exact or None}
        typer.echo(json.dumps(numbers_as_text(summary), indent=2))
        return

    labels = LABELS | {"motif_density": f"{settings.get('motif')} density"}
    doubtful = [name for name, found in run.estimates.items() if found.error and not found.reliable]
    table = Table("", box=None, pad_edge=False)
    for heading in ("mean", "error", "autocorrelation time", *(["exact"] if exact else [])):
        table.add_column(heading, justify="right")
    for name, estimate in run.estimates.items():
        time = estimate.autocorrelation_time
        table.add_row(
            labels[name],
            f"{estimate.mean:.6g}",
            f"± {estimate.error:.2g}" + ("?" if name in doubtful else ""),
            "never moved" if time is None else f"{time:.3g} sweeps",
            *([f"{exact[name]:.6g}"] if exact else []),
        )
    typer.echo(
        ", ".join(f"{name} = {value}" for name, value in settings.items() if value is not None)
    )
    Console().print("", table)
    if "spectral_gap" in exact:
        typer.echo(f"\nSpectral gap: {exact['spectral_gap']:.8f}")
    if doubtful:
        typer.echo("\n? The chains are too short for this error to be trusted. Raise --sweeps.")


@app.command()
def sk(
    n: Annotated[int, typer.Option("--n", "-n", help="Number of spins.")] = 256,
    beta: Annotated[float, number_option("Couplings have variance beta²/n.")] = 0.5,
    field: Annotated[float, number_option("External field on every spin.")] = 0.0,
    sweeps: Sweeps = 10_000,
    chains: Chains = 4,
    seed: Seed = 0,
    threads: Threads = None,
    burn_in: BurnIn = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Add the exact means and spectral gap (n ≤ 20).")
    ] = False,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Glauber dynamics for the Sherrington–Kirkpatrick model."""
    from proofcheck.sampling import gibbs_measure, glauber, sk_couplings, spectral_gap
    from proofcheck.sampling.chains import Schedule
    from proofcheck.sampling.exact import require_few_spins

    # Refuse before drawing J, which is slow for large n.
    Schedule.checked(sweeps, chains, burn_in)
    if exact:
        require_few_spins(n)
    with saved_arrays(out) as arrays, progress_bar() as progress:
        J = sk_couplings(n, beta, seed=seed)
        answers = {}
        if exact:
            answers = gibbs_measure(J, field).means | {"spectral_gap": spectral_gap(J, field)}
        run = glauber(
            J,
            field,
            sweeps=sweeps,
            chains=chains,
            seed=seed,
            threads=threads,
            burn_in=burn_in,
            progress=progress,
        )
        arrays.update(run.traces, J=J, h=field, states=run.states, **vars(run.schedule))
        arrays.update(
            snapshots=run.snapshots,
            local_fields=run.local_fields,
            snapshot_every=run.snapshot_every,
        )
    settings = {"model": "sk", "n": n, "beta": beta, "field": field, "seed": seed}
    summarise(settings, run, answers, as_json)


@app.command()
def ergm(
    n: Annotated[int, typer.Option("--n", "-n", "-N", help="Number of vertices.")] = 64,
    motif: Annotated[str, typer.Option(help="triangle or two-star.")] = "triangle",
    zeta1: Annotated[float, number_option("Weight of the edge density.")] = 0.0,
    zeta2: Annotated[float, number_option("Weight of the motif's density.")] = 0.25,
    density: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="Hold the edge density near this.")
    ] = None,
    window: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="How far it may stray from --density.")
    ] = None,
    sweeps: Sweeps = 2_000,
    chains: Chains = 4,
    seed: Seed = 0,
    threads: Threads = None,
    burn_in: BurnIn = None,
    exact: Annotated[bool, typer.Option("--exact", help="Add the exact means (n ≤ 7).")] = False,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Edge-flip Glauber dynamics for an exponential random graph."""
    from proofcheck.sampling import GraphModel, enumerate_graphs, graph_glauber

    model = GraphModel(n, zeta1, zeta2, motif, density, window)
    with saved_arrays(out) as arrays, progress_bar() as progress:
        answers = enumerate_graphs(model) if exact else {}
        run = graph_glauber(
            model,
            sweeps=sweeps,
            chains=chains,
            seed=seed,
            threads=threads,
            burn_in=burn_in,
            progress=progress,
        )
        arrays.update(run.traces, graphs=run.graphs, **vars(run.schedule))
    settings = {"model": "ergm", "n": n, "motif": motif, "zeta1": zeta1, "zeta2": zeta2}
    summarise(
        settings | {"density": density, "window": window, "seed": seed}, run, answers, as_json
    )
