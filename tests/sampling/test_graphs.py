import itertools
from fractions import Fraction

import numpy as np
import pytest

from proofcheck.errors import InputError
from proofcheck.sampling import GraphModel, enumerate_graphs, graph_glauber

PAIRS = np.triu_indices(4, 1)
MODELS = [
    GraphModel(4, -0.3, 0.8, "triangle"),
    GraphModel(4, 0.4, -0.5, "two-star"),
    GraphModel(4, 0.1, 1.0, "triangle", "3/8", "1/8"),
    GraphModel(4, -0.2, 0.6, "two-star", 0.45, 0.1),
]


def graph_numbered(number):
    graph = np.zeros((4, 4), int)
    graph[PAIRS] = number >> np.arange(6) & 1
    return graph + graph.T


def densities(graph, motif):
    graph, N = graph.astype(float), len(graph)
    pattern = "ij,jk,ki->" if motif == "triangle" else "ij,jk,k->"
    last = graph if motif == "triangle" else np.ones(N)
    return graph.sum() / N**2, np.einsum(pattern, graph, graph, last, optimize=True) / N**3


def weights(model):
    edge, motif = np.array([densities(graph_numbered(k), model.motif) for k in range(64)]).T
    inside = model.window is None or (
        abs(edge - float(Fraction(model.density))) <= float(Fraction(model.window))
    )
    return inside * np.exp(16 * (model.zeta1 * edge + model.zeta2 * motif))


def sample(model, **options):
    graphs = graph_glauber(model, chains=100_000, seed=1, **options).graphs
    return graphs[:, *PAIRS] @ (1 << np.arange(6))


@pytest.mark.parametrize("model", MODELS)
def test_one_sweep_has_the_exact_transition_law(model, fit, heat_bath):
    law = np.linalg.matrix_power(heat_bath(weights(model)), 6)[11]
    assert fit(sample(model, sweeps=1, start=graph_numbered(11)), law) > 1e-3


@pytest.mark.parametrize("model", MODELS)
def test_long_chains_have_the_stationary_law(model, fit):
    assert fit(sample(model, sweeps=40), weights(model) / weights(model).sum()) > 1e-3


def test_a_biased_sampler_fails_both_laws(monkeypatch, fit, heat_bath):
    model, honest = MODELS[0], GraphModel.log_weight
    monkeypatch.setattr(GraphModel, "log_weight", lambda *counts: honest(*counts) + 0.04)
    law = np.linalg.matrix_power(heat_bath(weights(model)), 6)[11]
    assert fit(sample(model, sweeps=1, start=graph_numbered(11)), law) < 1e-6
    assert fit(sample(model, sweeps=40), weights(model) / weights(model).sum()) < 1e-6


@pytest.mark.parametrize("model", MODELS)
def test_enumeration_follows_the_definition(model):
    values = np.array([densities(graph_numbered(k), model.motif) for k in range(64)])
    expected = np.average(values, axis=0, weights=weights(model))
    assert list(enumerate_graphs(model).values()) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("N", "motif"), list(itertools.product([2, 63, 64, 65, 300], ["triangle", "two-star"]))
)
def test_running_counts_match_the_final_graph(N, motif):
    run = graph_glauber(GraphModel(N, -0.2, 0.3, motif), sweeps=3, chains=2, seed=1)
    for chain, graph in enumerate(run.graphs):
        assert np.array_equal(graph, graph.T)
        assert not graph.diagonal().any()
        last = [trace[chain, -1] for trace in run.traces.values()]
        assert last == pytest.approx(densities(graph, motif), rel=1e-12)


def test_a_window_is_closed_and_its_decimals_are_exact():
    assert GraphModel(5, density=0.5, window=0.1).edge_counts == range(5, 8)
    assert GraphModel(10, density=0.7, window=0.1).edge_counts == range(30, 41)


def test_a_seed_fixes_the_result_on_any_number_of_threads():
    model = GraphModel(20, 0, 1, density=0.3, window=0.02)
    one, three = (graph_glauber(model, sweeps=9, chains=5, seed=1, threads=t) for t in (1, 3))
    assert np.array_equal(one.graphs, three.graphs)
    assert len(np.unique(one.graphs, axis=0)) == 5


def test_an_interrupt_stops_an_endless_run():
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graph_glauber(GraphModel(30), sweeps=10**13, seed=1, progress=interrupt)


@pytest.mark.parametrize(
    ("model", "start", "message"),
    [
        ({"N": 5, "density": 0.5, "window": 0.01}, None, "no graph on 5 vertices"),
        ({"N": 4, "density": 0.5, "window": 0.01}, None, "exactly 4 edges.*cannot move"),
        ({"N": 4, "density": 0.5}, None, "together"),
        ({"N": 4, "density": 0.5, "window": -1}, None, "negative"),
        ({"N": 4, "density": "half", "window": 1}, None, "density must be a number"),
        ({"N": 4, "density": "1e999999999", "window": 1}, None, "exponent"),
        ({"N": 4, "zeta2": np.nan}, None, "zeta2 = nan"),
        ({"N": 4, "motif": "square"}, None, "triangle or two-star"),
        ({"N": 1}, None, "at least 2"),
        ({"N": 10**7}, None, "GB of memory"),
        ({"N": 10**15}, None, "GB of memory"),
        ({"N": 4}, np.tri(4, k=-1), "symmetric"),
        ({"N": 4}, 2 * graph_numbered(1), "zeros and ones"),
        ({"N": 4, "density": 0.5, "window": 0.2}, graph_numbered(0), "allows 3 to 5"),
    ],
)
def test_bad_input_is_named(model, start, message):
    with pytest.raises(InputError, match=message):
        graph_glauber(GraphModel(**model), sweeps=1, seed=1, start=start)
