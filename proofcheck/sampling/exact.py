"""Small systems, summed over all their states in float64."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from proofcheck.errors import InputError

from . import inputs
from .compiled import apply_generator
from .graphs import GraphModel
from .inputs import Floats

MOST_SPINS = 20
MOST_VERTICES = 7
GAP_TOLERANCE = 1e-8
MOST_LANCZOS_STEPS = 5000


def dot(left: Floats, right: Floats) -> float:
    # Not BLAS, whose threads stall on a busy machine.
    return float(np.einsum("i,i", left, right))


def normalised(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - log_weights.max())
    return weights / float(weights.sum())


def on_all_states(coefficients: Floats) -> Floats:
    """coefficients · x for every x. In state k, spin i is +1 if bit i of k is set."""
    values = np.zeros(1)
    for coefficient in coefficients:
        values = np.concatenate([values - coefficient, values + coefficient])
    return values


def require_few_spins(n: int) -> None:
    if n > MOST_SPINS:
        raise InputError(f"exact answers need at most {MOST_SPINS} spins, but there are {n}")


def small_model(J: ArrayLike, h: ArrayLike | None) -> tuple[Floats, Floats]:
    J, h = inputs.ising_model(J, h)
    require_few_spins(len(h))
    return J, h


@dataclass(frozen=True)
class GibbsMeasure:
    """Probabilities of all 2ⁿ states, and the means of what `glauber` records."""

    probabilities: Floats
    means: dict[str, float]

    @property
    def states(self) -> NDArray[np.int8]:
        """Row k is the state whose spin i is +1 if bit i of k is set."""
        n = len(self.probabilities).bit_length() - 1
        return np.stack([on_all_states(axis).astype(np.int8) for axis in np.eye(n)], axis=1)


def log_weights(J: Floats, h: Floats) -> Floats:
    values = np.zeros(1)
    for i in range(len(h)):
        field = on_all_states(J[i, :i]) + h[i]
        values = np.concatenate([values - field, values + field])
    return values


def gibbs_measure(J: ArrayLike, h: ArrayLike | None = None) -> GibbsMeasure:
    J, h = small_model(J, h)
    n = len(h)
    energies = -log_weights(J, h)
    probabilities = normalised(-energies)
    totals = {
        "energy": energies,
        "magnetisation": on_all_states(np.ones(n)),
        "squared_field": sum(((on_all_states(J[i]) + h[i]) ** 2 for i in range(n)), np.zeros(1)),
    }
    means = {name: dot(probabilities, total) / n for name, total in totals.items()}
    return GibbsMeasure(probabilities, means)


def lowest_eigenvalue(apply: Callable[[Floats], Floats], size: int) -> float:
    """Lanczos on a positive semidefinite operator, keeping three vectors.

    Lost orthogonality only repeats eigenvalues that have converged, so the lowest is safe.
    This is several times faster than ARPACK, which orthogonalises every vector.
    """
    from scipy.linalg import eigh_tridiagonal

    vector = np.random.default_rng(0).standard_normal(size)
    vector /= dot(vector, vector) ** 0.5
    previous, norm = np.zeros(size), 0.0
    diagonal: list[float] = []
    beside: list[float] = []
    for _ in range(MOST_LANCZOS_STEPS):
        image = apply(vector) - norm * previous
        diagonal.append(dot(image, vector))
        image -= diagonal[-1] * vector
        norm = dot(image, image) ** 0.5
        values, vectors = eigh_tridiagonal(diagonal, beside, select="i", select_range=(0, 0))
        if min(norm * abs(vectors[-1, 0]), values[0]) < GAP_TOLERANCE:
            return max(float(values[0]), 0.0)
        beside.append(norm)
        previous, vector = vector, image / norm
    raise InputError(
        f"the spectral gap is below {values[0]:.3g} but did not settle in "
        f"{MOST_LANCZOS_STEPS} Lanczos steps: the couplings are too strong"
    )


def spectral_gap(J: ArrayLike, h: ArrayLike | None = None) -> float:
    """The gap of L = Σ_i (1 − E[· | all spins but i]), to within 10⁻⁸.

    It is 1 for independent spins. One update of `glauber` is 1 − L/n.
    """
    J, h = small_model(J, h)
    n = len(h)
    # Conjugated by the root of the Gibbs measure, L is symmetric and that root is its null vector.
    root = np.sqrt(normalised(log_weights(J, h)))
    diagonal, rates = np.zeros(2**n), np.empty((n, 2 ** (n - 1)))
    for i in range(n):
        field = on_all_states(np.delete(J[i], i)) + h[i]
        decay = np.exp(-np.abs(field))
        rates[i] = decay / (1 + decay**2)  # 1 / (2 cosh), without overflow.
        mean = np.tanh(field).reshape(-1, 1, 2**i)
        diagonal += np.concatenate([1 + mean, 1 - mean], axis=1).ravel() / 2

    def apply(vector: Floats) -> Floats:
        image = np.empty_like(vector)
        apply_generator(diagonal, rates, vector, image)
        image += n * dot(root, vector) * root  # Lifts the null vector to the top of the spectrum.
        return image

    return lowest_eigenvalue(apply, 2**n)


@cache
def census(N: int, motif: str) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each count of edges and of motifs that occurs, and how many graphs have it."""
    bits = {pair: 1 << k for k, pair in enumerate(itertools.combinations(range(N), 2))}
    graphs = np.arange(1 << len(bits), dtype=np.uint32)
    motifs = np.zeros(len(graphs), np.uint8)
    for triple in itertools.combinations(range(N), 3):
        sides = [bits[pair] for pair in itertools.combinations(triple, 2)]
        for copy in itertools.combinations(sides, 3 if motif == "triangle" else 2):
            motifs += graphs & sum(copy) == sum(copy)
    tally = np.bincount(np.bitwise_count(graphs).astype(np.intp) * 256 + motifs)
    found = np.flatnonzero(tally)
    return found // 256, found % 256, tally[found]


def graph_classes(model: GraphModel) -> tuple[NDArray[Any], NDArray[Any], Floats]:
    """The census, with the logarithm of each class's total weight."""
    if model.N > MOST_VERTICES:
        raise InputError(
            f"exact answers need at most {MOST_VERTICES} vertices, but there are {model.N}"
        )
    edges, motifs, graphs = census(model.N, model.motif)
    log_masses = model.log_weight(edges, motifs) + np.log(graphs)
    return edges, motifs, np.where(np.isin(edges, model.edge_counts), log_masses, -np.inf)


def enumerate_graphs(model: GraphModel) -> dict[str, float]:
    """The means of what `graph_glauber` records, over all graphs."""
    edges, motifs, log_masses = graph_classes(model)
    law = normalised(log_masses)
    return {name: dot(law, values) for name, values in model.densities(edges, motifs).items()}


def normalisation_constant(model: GraphModel) -> float:
    """ψ: the logarithm of the total weight of the graphs that count, over N²."""
    return float(np.logaddexp.reduce(graph_classes(model)[2])) / model.N**2
