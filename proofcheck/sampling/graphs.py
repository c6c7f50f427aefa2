"""Edge-flip Glauber dynamics for the edge–triangle and edge–2-star models."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from proofcheck.errors import InputError

from . import inputs
from .chains import Meter, Progress, Schedule, aligned_zeros, generator
from .compiled import DRAWS, run_graphs
from .estimates import Estimate
from .inputs import Exact, Floats, exact_number

MOTIFS = ("triangle", "two-star")


@dataclass(frozen=True)
class GraphModel:
    """The law ∝ exp(N² (ζ₁ t(edge) + ζ₂ t(motif))) on graphs with N vertices.

    t is the homomorphism density. With `density` and `window`, only graphs that have
    |t(edge) − density| ≤ window count.
    """

    N: int
    zeta1: float = 0.0
    zeta2: float = 0.0
    motif: str = "triangle"
    density: Exact | None = None
    window: Exact | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "N", inputs.whole_number("N", self.N, 2))
        for name in ("zeta1", "zeta2"):
            object.__setattr__(self, name, inputs.finite(name, getattr(self, name)).item())
        if self.motif not in MOTIFS:
            raise InputError(f"motif must be {' or '.join(MOTIFS)}, but is {self.motif!r}")
        if (self.density is None) != (self.window is None):
            raise InputError("give density and window together, or neither")
        if not self.edge_counts:
            raise InputError(
                f"no graph on {self.N} vertices has an edge density within {self.window} of "
                f"{self.density}: the densities run from 0 to {Fraction(self.N - 1, self.N)} "
                f"in steps of {Fraction(2, self.N**2)}"
            )

    @property
    def pairs(self) -> int:
        return math.comb(self.N, 2)

    @cached_property
    def edge_counts(self) -> range:
        """The numbers of edges that the window allows."""
        if self.density is None or self.window is None:
            return range(self.pairs + 1)
        centre, radius = exact_number("density", self.density), exact_number("window", self.window)
        if radius < 0:
            raise InputError(f"window must not be negative, but is {self.window}")
        fewest = math.ceil((centre - radius) * self.N**2 / 2)
        most = math.floor((centre + radius) * self.N**2 / 2)
        return range(max(fewest, 0), min(most, self.pairs) + 1)

    def densities(self, edges: NDArray[Any], motifs: NDArray[Any]) -> dict[str, Floats]:
        """Homomorphism densities, from counts of edges and of triangles or two-edge paths."""
        # A 2-star also maps onto a single edge, in two ways.
        maps = 6.0 * motifs if self.motif == "triangle" else 2.0 * motifs + 2.0 * edges
        return {"edge_density": 2.0 * edges / self.N**2, "motif_density": maps / self.N**3}

    def log_weight(self, edges: NDArray[Any], motifs: NDArray[Any]) -> Floats:
        edge_density, motif_density = self.densities(edges, motifs).values()
        return self.N**2 * (self.zeta1 * edge_density + self.zeta2 * motif_density)


@dataclass(frozen=True)
class GraphRun:
    """The outcome of `graph_glauber`. `graphs` holds each chain's last adjacency matrix."""

    schedule: Schedule
    graphs: NDArray[np.bool_]
    traces: dict[str, Floats]

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return self.schedule.estimates(self.traces)


def random_graphs(model: GraphModel, chains: int, seed: int) -> NDArray[np.bool_]:
    """Lower triangles of uniform graphs, as near to half full as the window allows."""
    edges = min(max(model.pairs // 2, model.edge_counts[0]), model.edge_counts[-1])
    present = np.zeros((chains, model.pairs), bool)
    present[:, :edges] = True
    generator(seed, "start").permuted(present, axis=1, out=present)
    graphs = np.zeros((chains, model.N, model.N), bool)
    graphs[np.broadcast_to(np.tri(model.N, k=-1, dtype=bool), graphs.shape)] = present.ravel()
    return graphs


def copies_of_graph(model: GraphModel, chains: int, start: ArrayLike) -> NDArray[np.bool_]:
    graph = inputs.real_array("start", start)
    if graph.shape != (model.N, model.N) or not np.isin(graph, (0, 1)).all():
        raise InputError(f"start must be a {model.N} × {model.N} matrix of zeros and ones")
    edges = int(inputs.symmetric_hollow("start", graph.astype(float)).sum()) // 2
    if edges not in model.edge_counts:
        raise InputError(
            f"start has {edges} edges, but the window allows "
            f"{model.edge_counts[0]} to {model.edge_counts[-1]}"
        )
    return np.full((chains, model.N, model.N), graph, bool)


def graph_glauber(
    model: GraphModel,
    *,
    sweeps: int,
    chains: int = 1,
    seed: int,
    threads: int | None = None,
    start: ArrayLike | None = None,
    burn_in: int | None = None,
    progress: Progress | None = None,
) -> GraphRun:
    """Run independent chains for `sweeps` sweeps, each of N(N − 1)/2 updates.

    An update redraws a uniformly random pair from its law given all other pairs. The keyword
    arguments are those of `glauber`, and `start` is an adjacency matrix.
    """
    schedule = Schedule.checked(sweeps, chains, burn_in)
    chains, N = schedule.chains, model.N
    fewest, most = model.edge_counts[0], model.edge_counts[-1]
    if fewest == most:
        raise InputError(
            f"the window allows only graphs with exactly {most} edges, so the chain cannot move "
            f"one edge at a time: widen it until it holds two edge counts, "
            f"whose densities are {Fraction(2, N**2)} apart"
        )
    inputs.require_memory(
        chains * (2 * N * N + 8 + 32 * schedule.records) + N * N,
        f"{chains} chains of graphs on {N} vertices",
    )
    keys = schedule.keys(seed)
    if start is None:
        graphs = random_graphs(model, chains, seed)
    else:
        graphs = copies_of_graph(model, chains, start)
    log_odds = model.log_weight(np.ones(2 * N), np.arange(2 * N))
    chances = np.rint(2.0**52 * (1 + np.tanh(log_odds / 2))).astype(np.uint64)
    counts = np.empty((chains, 2, schedule.records), np.int64)

    def work(share: slice, meter: Meter) -> None:
        rows = aligned_zeros((N, math.ceil(N / 64)), np.uint64)
        run_graphs(
            (model.motif == "triangle", chances, fewest, most),
            (schedule.sweeps, schedule.every),
            keys[share],
            (graphs[share], counts[share]),
            (rows, aligned_zeros((N,), np.int64), aligned_zeros((DRAWS,), np.uint64)),
            meter,
        )

    schedule.run(work, threads, progress)
    return GraphRun(schedule, graphs, model.densities(counts[:, 0], counts[:, 1]))
