"""Our samplers side by side with dwave-samplers, openjij and ergmx. See docs/sampling.md.

Prints Markdown tables, and exits with status 1 if a target is missed.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import argparse
import math
import sys
import time

import numpy as np

from proofcheck.sampling import GraphModel, glauber, graph_glauber, sk_couplings, spectral_gap

BETA = 0.5
ISING_TARGETS = {64: 2, 256: 2.5, 1024: 5, 4096: 5}
GRAPH_TARGETS = {64: 50, 256: 50}
THREAD_TARGET = 1.8
ZETA1, ZETA2 = -0.25, 0.25
SECONDS = 0.5
REPEATS = 3


def seconds(run, sweeps, clock):
    before = clock()
    run(sweeps)
    return clock() - before


def rates(runs, updates_per_sweep, clock=time.process_time):
    """Million updates a second for each run: best of several turns, less the time to set up."""
    lengths = []
    for run in runs:
        run(1)
        set_up, sweeps = seconds(run, 1, clock), 16
        while seconds(run, sweeps, clock) < 2 * set_up + SECONDS:
            sweeps *= 2
        lengths.append(sweeps)
    turns = [
        [
            (seconds(run, 1, clock), seconds(run, sweeps, clock))
            for run, sweeps in zip(runs, lengths, strict=True)
        ]
        for _ in range(REPEATS)
    ]
    short, long = np.min(turns, axis=0).T
    return (np.array(lengths) - 1) * updates_per_sweep / (long - short) / 1e6


def our_ising(J, chains=1, threads=1):
    return lambda sweeps: glauber(J, sweeps=sweeps, chains=chains, seed=1, threads=threads)


def dwave(J):
    import dimod
    from dwave.samplers import SimulatedAnnealingSampler

    model = dimod.BinaryQuadraticModel(np.zeros(len(J)), -np.triu(J), 0, "SPIN")
    return lambda sweeps: SimulatedAnnealingSampler().sample(
        model,
        beta_schedule_type="custom",
        beta_schedule=[1.0],
        num_sweeps_per_beta=sweeps,
        randomize_order=True,
        proposal_acceptance_criteria="Gibbs",
        seed=1,
    )


def openjij(J):
    from openjij import cxxjij

    interactions = np.pad(-J, (0, 1))
    interactions[-1, -1] = 1
    graph = cxxjij.graph.Dense(len(J))
    graph.set_interaction_matrix(interactions)
    system = cxxjij.system.make_classical_ising(graph.gen_spin(1), graph)
    return lambda sweeps: cxxjij.algorithm.Algorithm_SingleSpinFlip_run(system, 1, [(1.0, sweeps)])


def our_graphs(N):
    model = GraphModel(N, ZETA1, ZETA2)
    return lambda sweeps: graph_glauber(model, sweeps=sweeps, seed=1, threads=1)


def ergmx(N, **options):
    import ergmx
    import networkx

    start = networkx.gnp_random_graph(N, 0.5, seed=1)
    return lambda sweeps: ergmx.simulate(
        start,
        "edges + triangle",
        [2 * ZETA1, 6 * ZETA2 / N],
        burnin=0,
        interval=sweeps * math.comb(N, 2),
        output="stats",
        seed=1,
        **options,
    )


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(size, *figures):
    print(f"| {size} | " + " | ".join(f"{figure:.3g}" for figure in figures) + " |", flush=True)


def race(size, speeds, target):
    """Print a row whose last speed is held against the fastest of the others."""
    ratio = speeds[-1] / max(speeds[:-1])
    row(size, *speeds, ratio, target)
    return ratio >= target


def ising():
    table("n", "dwave-samplers", "openjij", "proofcheck", "times the faster peer", "target")
    for n, target in ISING_TARGETS.items():
        J = sk_couplings(n, BETA, seed=1)
        yield race(n, rates([dwave(J), openjij(J), our_ising(J)], n), target)


def graphs():
    table("N", "ergmx", "ergmx, no triadic moves", "proofcheck", "times the faster", "target")
    for N, target in GRAPH_TARGETS.items():
        runs = [ergmx(N), ergmx(N, triadic_weight=0), our_graphs(N)]
        yield race(N, rates(runs, math.comb(N, 2)), target)


def threads():
    table("n", "one thread", "two threads", "ratio", "target")
    for n in ISING_TARGETS:
        J = sk_couplings(n, BETA, seed=1)
        runs = [our_ising(J, chains=8, threads=count) for count in (1, 2)]
        yield race(n, rates(runs, 8 * n, time.perf_counter), THREAD_TARGET)


def gap():
    table("n", "seconds")
    spectral_gap(sk_couplings(4, BETA, seed=1))
    for n in (16, 20):
        row(n, seconds(spectral_gap, sk_couplings(n, BETA, seed=1), time.process_time))
    return []


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ising, graphs, threads, gap)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    met = [result for name in parser.parse_args().only or parts for result in parts[name]()]
    sys.exit(0 if all(met) else 1)
