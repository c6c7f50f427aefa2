"""Sanity checks by sampling: small graphs, and where Theorem 4.2 stops holding.

Numerical libraries are imported inside the experiments, so that loading the paper stays quick.
"""

import math

from proofcheck import Comparison, Curve, Lemma, Picture, Plot

SEED = 1
STANDARD_ERRORS = 4


def small_graphs():
    from proofcheck.sampling import GraphModel, enumerate_graphs, graph_glauber

    sizes = [5, 6, 7]
    settings = {
        "triangle, free": (-0.5, 0.5, "triangle"),
        "triangle, in a window": (0, 2, "triangle", "1/2", "1/10"),
        "2-star, free": (-0.5, 0.5, "two-star"),
        "2-star, in a window": (0, 2, "two-star", "1/2", "1/10"),
    }
    curves = []
    for setting, parameters in settings.items():
        deviations = []
        for N in sizes:
            model = GraphModel(N, *parameters)
            run = graph_glauber(model, sweeps=30_000, chains=2, seed=SEED)
            exact = enumerate_graphs(model)
            for name, found in run.estimates.items():
                label = f"{name.replace('_', ' ')}: {setting}, N = {N}"
                yield Comparison(label, found.mean, "=", exact[name], STANDARD_ERRORS * found.error)
            motif = run.estimates["motif_density"]
            deviations.append((motif.mean - exact["motif_density"]) / motif.error)
        curves.append(Curve(setting, sizes, deviations, style="points"))
    yield Plot("Sampled less enumerated motif density.", "N", "standard errors", curves)


def predicted_triangle_density(zeta2, lowest, highest):
    """p³ at the maximiser of ζ₂p³ − I(p)/2 on the window, as Theorem 4.2 has it."""

    def score(p):
        return zeta2 * p**3 - (p * math.log(p) + (1 - p) * math.log(1 - p)) / 2

    return max((lowest + (highest - lowest) * step / 1000 for step in range(1001)), key=score) ** 3


def dense_block():
    import numpy as np

    from proofcheck.sampling import GraphModel, graph_glauber

    N, density, window = 96, 0.5, 0.01
    weights = [step / 4 for step in range(11)]
    sampled, errors, predicted = [], [], []
    for zeta2 in weights:
        model = GraphModel(N, 0, zeta2, "triangle", density, window)
        run = graph_glauber(model, sweeps=1000, chains=2, seed=SEED, burn_in=500)
        triangles = run.estimates["motif_density"]
        constant = predicted_triangle_density(zeta2, density - window, density + window)
        if zeta2 <= 1:
            yield Comparison(
                f"triangle density at ζ₂ = {zeta2}", triangles.mean, "=", constant, 2 / N
            )
        if zeta2 >= 2:
            label = f"excess of the triangle density over the prediction at ζ₂ = {zeta2}"
            yield Comparison(label, triangles.mean - constant, ">=", 0.15)
        if zeta2 == 2:
            graph = run.graphs[0]
        sampled.append(triangles.mean)
        errors.append(triangles.error)
        predicted.append(constant)
    yield Plot(
        f"Triangle density with the edge density held within 1/100 of 1/2, at N = {N}.",
        "ζ₂",
        "triangle density",
        [
            Curve("sampled", weights, sampled, errors, style="points"),
            Curve("Theorem 4.2", weights, predicted),
            Curve("one clique", weights, [(density + window) ** 1.5] * len(weights)),
        ],
    )
    order = np.argsort(-graph.sum(axis=1), kind="stable")
    yield Picture(
        "A graph sampled at ζ₂ = 2, with its vertices in order of degree.",
        graph[np.ix_(order, order)].tolist(),
    )


lemma = Lemma("Experiments", "Sanity checks by sampling")
lemma.experiment(
    "small-graphs",
    "On 5, 6 and 7 vertices, sampled densities of edges, triangles and 2-stars are within "
    f"{STANDARD_ERRORS} standard errors of their means over all graphs (seed {SEED}): at "
    "ζ = (−1/2, 1/2), and at ζ = (0, 2) with the edge density within 1/10 of 1/2.",
    small_graphs,
)
lemma.experiment(
    "dense-block",
    f"At N = 96, with edge density within 1/100 of 1/2 (seed {SEED}), the triangle density is "
    "within 2/N of the value that Theorem 4.2 predicts while ζ₂ ≤ 1. From ζ₂ = 2 on it exceeds "
    "that value by at least 0.15, because the edges gather in one dense block.",
    dense_block,
)
