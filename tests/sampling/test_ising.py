import itertools
import math
import signal
import threading
from fractions import Fraction

import numpy as np
import pytest

from proofcheck.errors import InputError
from proofcheck.sampling import gibbs_measure, glauber, ising, sk_couplings
from proofcheck.sampling.rounding import round_model

J4 = sk_couplings(4, 1.0, seed=3)
H4 = np.array([0.3, -0.2, 0.0, 0.5])
STATES = np.array(list(itertools.product((-1, 1), repeat=4)))[:, ::-1]
WEIGHTS = np.exp([x @ J4 @ x / 2 + H4 @ x for x in STATES])


def numbered(states):
    return (states > 0) @ (1 << np.arange(states.shape[-1]))


def one_sweep_from(start):
    return numbered(glauber(J4, H4, sweeps=1, chains=200_000, seed=1, start=STATES[start]).states)


def stationary_samples():
    return numbered(glauber(J4, H4, sweeps=60, chains=100_000, seed=2, snapshots=0).states)


@pytest.mark.parametrize("start", [0, 6, 13])
def test_one_sweep_has_the_exact_transition_law(start, fit, heat_bath):
    law = np.linalg.matrix_power(heat_bath(WEIGHTS), 4)[start]
    assert fit(one_sweep_from(start), law) > 1e-3


def test_long_chains_have_the_gibbs_law(fit):
    assert fit(stationary_samples(), WEIGHTS / WEIGHTS.sum()) > 1e-3


def test_a_biased_sampler_fails_both_laws(monkeypatch, fit, heat_bath):
    def biased(J, h):
        model = round_model(J, h)
        shifted = model.limits.astype(float) + 0.06 / model.unit * (abs(model.limits) < 2**30)
        return model._replace(limits=shifted.astype(np.int32))

    monkeypatch.setattr(ising, "round_model", biased)
    assert fit(one_sweep_from(6), np.linalg.matrix_power(heat_bath(WEIGHTS), 4)[6]) < 1e-6
    monkeypatch.setattr(ising, "round_model", lambda J, h: round_model(1.05 * J, h))
    assert fit(stationary_samples(), WEIGHTS / WEIGHTS.sum()) < 1e-6


def splitmix(state):
    while True:
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


def plain_chain(J, h, key, sweeps):
    n, x, draws = len(h), np.ones(len(h)), splitmix(int(key))
    for _ in range(sweeps):
        for _ in range(n):
            i, u = next(draws) * n >> 64, ((next(draws) >> 12) + 0.5) / 2**52
            if u > (1 + math.tanh(x[i] * (J[i] @ x + h[i]))) / 2:
                x[i] = -x[i]
        yield x.copy()


@pytest.mark.parametrize(
    ("n", "beta", "outlier", "clamp"),
    [
        (1, 0.5, 0, 0),
        (65, 0.5, 0, 0),
        (700, 0.5, 0, 0),
        (128, 3.0, 0, 0),
        (50, 1e-200, 0, 0),
        (100, 0.5, 300, 0),
        (100, 0.5, 1e9, 0),
        (100, 0.5, 0, -1e20),
    ],
)
def test_rounding_never_changes_a_step_of_the_float64_chain(n, beta, outlier, clamp):
    J, h = sk_couplings(n, beta, seed=n), np.linspace(-0.3, 0.4, n)
    J[0, -1] = J[-1, 0] = J[0, -1] + outlier
    h[n // 2] += clamp
    run = glauber(J, h, sweeps=60, seed=5, start=np.ones(n))
    x = np.array(list(plain_chain(J, h, run.schedule.keys(5)[0], 60)))
    assert np.array_equal(run.snapshots[0], x)
    assert np.array_equal(run.states[0], x[-1])

    assert run.rounding < 2e-3
    close = {"abs": run.rounding + 1e-12, "rel": 1e-6}
    assert run.local_fields[0] == pytest.approx(x @ J + h, **close)
    energy = -((x @ J / 2 + h) * x).mean(axis=1)
    assert run.traces["energy"][0] == pytest.approx(energy, **close)
    assert run.traces["magnetisation"][0] == pytest.approx(x.mean(axis=1))


def test_estimates_cover_the_exact_means():
    J = sk_couplings(10, 0.8, seed=1)
    run = glauber(J, 0.2, sweeps=50_000, chains=2, seed=1)
    for name, exact in gibbs_measure(J, 0.2).means.items():
        found = run.estimates[name]
        assert found.reliable
        assert abs(found.mean - exact) < 4 * found.error < 0.05


def test_a_seed_fixes_the_result_on_any_number_of_threads():
    J = sk_couplings(40, 0.5, seed=1)
    one, *others = (glauber(J, sweeps=50, chains=7, seed=9, threads=t) for t in (1, 2, 3, 50))
    for other in others:
        assert np.array_equal(one.snapshots, other.snapshots)
        assert one.estimates == other.estimates
    assert len(np.unique(one.states, axis=0)) == 7
    assert not np.array_equal(one.states, glauber(J, sweeps=50, chains=7, seed=10).states)


def test_long_runs_are_thinned_without_changing_the_chain(monkeypatch):
    full = glauber(J4, sweeps=103, chains=2, seed=1)
    monkeypatch.setattr("proofcheck.sampling.chains.MOST_RECORDS", 20)
    thin = glauber(J4, sweeps=103, chains=2, seed=1, snapshots=0)
    assert np.array_equal(thin.traces["energy"], full.traces["energy"][:, 9::10])
    assert np.array_equal(thin.states, full.states)


def test_ctrl_c_stops_an_endless_run():
    def press_ctrl_c(done):
        if 0 < done < 1:
            signal.raise_signal(signal.SIGINT)

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        glauber(J4, sweeps=10**13, chains=2, seed=1, progress=press_ctrl_c)
    assert threading.active_count() == threads


def test_every_spelling_of_a_matrix_gives_one_result():
    J = np.array([[0, 0.5, -1], [0.5, 0, 0.25], [-1, 0.25, 0]])
    frozen, nearly = J.copy(), J.copy()
    frozen.flags.writeable = False
    nearly[0, 1] = np.nextafter(0.5, 1)
    fractions = [[Fraction(entry) for entry in row] for row in J]
    expected = glauber(J, sweeps=20, chains=9, seed=1).states
    for spelling in (J.tolist(), J.astype(np.float32), J.T, frozen, nearly, fractions):
        assert np.array_equal(glauber(spelling, sweeps=2e1, chains=9, seed=1).states, expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"J": [[0, 1], [2, 0]]}, r"symmetric, but J\[0, 1\] = 1.0 and J\[1, 0\] = 2.0"),
        ({"J": np.eye(40, k=39)}, r"symmetric, but J\[0, 39\]"),
        ({"J": [[0, 1], [1, 3]]}, r"zero diagonal, but J\[1, 1\] = 3"),
        ({"J": [[0, math.nan], [1, 0]]}, r"finite.*J\[0, 1\] = nan"),
        ({"J": [[0, 1j], [1j, 0]]}, "real numbers"),
        ({"J": [[0, 1], [1]]}, "real numbers"),
        ({"J": [0, 1]}, "square"),
        ({"J": np.zeros((0, 0))}, "at least one row"),
        ({"J": np.broadcast_to(0.0, (10**7, 10**7))}, "GB of memory"),
        ({"h": [1, 2]}, "4 numbers"),
        ({"h": [0, 0, math.inf, 0]}, r"h\[2\] = inf"),
        ({"sweeps": 0}, "sweeps"),
        ({"sweeps": 2.5}, "sweeps"),
        ({"chains": 10**13}, "GB of memory"),
        ({"threads": 0}, "threads"),
        ({"seed": -1}, "seed"),
        ({"seed": None}, "seed"),
        ({"burn_in": 10}, "burn-in must be at most 9"),
        ({"start": [1, 0, 1, 1]}, "holds 0"),
        ({"start": [1, 1]}, "shape"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        glauber(**{"J": J4, "sweeps": 10, "seed": 1} | change)


def test_a_container_limits_the_memory(tmp_path, monkeypatch):
    limit = tmp_path / "memory.max"
    limit.write_text("1000000\n")
    monkeypatch.setattr("proofcheck.sampling.inputs.CONTAINER_LIMIT", limit)
    with pytest.raises(InputError, match=r"0\.01 GB of memory, and this machine has 0\.001 GB"):
        sk_couplings(1000, 0.5, seed=1)
