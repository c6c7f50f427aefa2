"""Sanity checks by sampling: are the lemmas about the model that they mean to be about?

Numerical libraries are imported inside the experiments, so that loading the paper stays quick.
"""

import math
from statistics import NormalDist

from proofcheck import Comparison, Curve, Lemma, Plot, evaluate

from . import constants, lemma_5_2
from .two_spins import X0, Y0, J_bar

SEED = 1
STANDARD_ERRORS = 4


def exact_gap():
    import numpy as np

    from proofcheck.sampling import gibbs_measure, sk_couplings, spectral_gap

    betas = [step / 10 for step in range(11)]
    curves = []
    for n in (4, 8, 12, 16):
        unit = sk_couplings(n, 1, seed=SEED)
        gaps = {beta: spectral_gap(beta * unit) for beta in betas}
        curves.append(Curve(f"n = {n}", betas, list(gaps.values())))
        yield Comparison(f"gap at β = 0, n = {n}", gaps[0], "=", 1, 1e-7)

        spread = float(np.ptp(np.linalg.eigvalsh(0.2 * unit)))
        label = f"gap at β = 1/5, n = {n}, against 1 less the spread"
        yield Comparison(label, gaps[0.2], ">=", 1 - spread)

        J = 0.5 * unit
        measure, v = gibbs_measure(J), np.linalg.eigh(J)[1][:, -1]
        x, law = measure.states, measure.probabilities
        quotient = law @ (np.cosh(x @ J) ** -2 @ v**2) / (law @ (x @ v) ** 2)
        label = f"gap at β = 1/2, n = {n}, against the Rayleigh quotient of v·x"
        yield Comparison(label, gaps[0.5], "<=", float(quotient))
        yield Comparison(f"{label}, less a tenth", gaps[0.5], ">=", 0.9 * float(quotient))
    yield Plot("The exact spectral gap, for one draw of J at each n.", "β", "gap", curves)


def relaxation_time():
    import numpy as np

    from proofcheck.sampling import estimate, glauber, sk_couplings

    sizes, sweeps, chains = [16, 64, 256, 1024], 3000, 4
    times = {0.45: [], 0.5: [], 0.55: []}
    for n in sizes:
        unit = sk_couplings(n, 1, seed=SEED)
        v = np.linalg.eigh(unit)[1][:, -1]
        for beta, series in times.items():
            run = glauber(beta * unit, sweeps=sweeps, chains=chains, seed=SEED, snapshots=sweeps)
            mode = np.einsum("cti,i", run.snapshots[:, 200:], v)
            series.append(estimate(mode).autocorrelation_time)
            if n == sizes[-1]:
                label, limit = f"variance of v·x at β = {beta}, n = {n}", (1 - beta) ** -2
                yield Comparison(label, float(mode.var()), "=", limit, 0.15 * limit)
    for beta, series in times.items():
        label = f"autocorrelation time at β = {beta}: n = {sizes[-1]} over n = {sizes[-2]}"
        yield Comparison(label, series[-1] / series[-2], "<=", 1, 0.5)
    yield Plot(
        "The autocorrelation time of v·x, for one draw of J at each n.",
        "n",
        "sweeps",
        [Curve(f"β = {beta}", sizes, series) for beta, series in times.items()],
        log_x=True,
    )


def operator_norm():
    import numpy as np

    from proofcheck.sampling import sk_couplings

    beta, sizes = 0.5, [16, 32, 64, 128, 256, 512, 1024]
    spectra = [np.linalg.eigvalsh(sk_couplings(n, beta, seed=SEED)) for n in sizes]
    norms = [float(np.abs(spectrum).max()) for spectrum in spectra]
    for n, norm in zip(sizes[-3:], norms[-3:], strict=True):
        yield Comparison(f"‖J‖ at n = {n}", norm, "=", 2 * beta, 4 * beta * n ** (-2 / 3))
    yield Plot(
        "The operator norm of J at β = 1/2.",
        "n",
        "‖J‖",
        [
            Curve("one draw", sizes, norms, style="points"),
            Curve("2β", sizes, [2 * beta] * len(sizes)),
        ],
        log_x=True,
    )


def most_small_fields(J, threshold):
    """The largest share of fields within `threshold` that a greedy search over x finds."""
    import numpy as np

    x, best = np.ones(len(J)), 0.0
    fields, rested = J.sum(axis=1), np.zeros(len(J))
    for step in range(len(J)):
        flipped = fields - 2 * x[:, None] * J
        score = (1 / (1 + (flipped / threshold) ** 2)).sum(axis=1)
        i = np.argmax(score * (rested <= step))  # A spin rests after a flip, to leave local maxima.
        fields, x[i], rested[i] = flipped[i], -x[i], step + 10
        best = max(best, float(np.mean(np.abs(fields) <= threshold)))
    return best


def small_fields():
    import numpy as np
    from scipy.optimize import brentq
    from scipy.special import rel_entr

    from proofcheck.sampling import glauber, sk_couplings

    def least_delta(level):
        return brentq(
            lambda d: rel_entr([d, 1 - d], [level, 1 - level]).sum() - math.log(2), level, 1
        )

    delta, delta_prime = evaluate(constants.delta), evaluate(constants.delta_prime)
    beta, n, levels = 0.5, 256, [0.05, delta_prime, 0.2, 0.3, 0.4]
    J = sk_couplings(n, beta, seed=SEED)
    sampled = glauber(J, sweeps=2000, chains=4, seed=SEED).local_fields[:, 10:]
    uniform = glauber(0 * J, sweeps=1, chains=400, seed=SEED).states @ J
    cavity = NormalDist(beta**2, beta)
    shares = {"bound δ": [], "greedy search": [], "uniform x": [], "Gibbs measure": []}
    for level in levels:
        threshold = beta * NormalDist().inv_cdf((1 + level) / 2)
        bound = delta if level == delta_prime else least_delta(level)
        worst = most_small_fields(J, threshold)
        typical, gibbs = (float(np.mean(np.abs(H) <= threshold)) for H in (uniform, sampled))
        predicted = cavity.cdf(threshold) - cavity.cdf(-threshold)
        yield Comparison(f"share for uniform x, δ′ = {level}", typical, "=", level, 0.01)
        yield Comparison(f"share for sampled x, δ′ = {level}", gibbs, "=", predicted, 0.01)
        yield Comparison(f"largest share found, δ′ = {level}", worst, "<=", bound)
        for series, share in zip(shares.values(), (bound, worst, typical, gibbs), strict=True):
            series.append(share)
    yield Plot(
        "The share of local fields of size at most βQ(δ′), at β = 1/2 and n = 256.",
        "δ′",
        "share",
        [Curve(label, levels, series) for label, series in shares.items()],
    )


def two_spin_products(x, y, t, p, q, s):
    """The eight products of Lemma 5.2, from the local fields of the model that is sampled."""
    import numpy as np

    J, a, b = np.arctanh([t, p, q])
    X_bar, Y_bar = np.tanh(a + J * y), np.tanh(b + J * x)
    sigma_X, sigma_Y = 1 / np.cosh([a, b])
    f_X, f_Y = (x - p) / sigma_X, (y - q) / sigma_Y
    R_X, R_Y = (x - X_bar) / sigma_X, (y - Y_bar) / sigma_Y
    M = (x + s * X_bar) * (y + s * Y_bar)
    return {
        "i": f_X**2,
        "ii": R_X**2,
        "iii": R_X * R_Y,
        "iv": R_X * R_Y * f_X,
        "v": R_X * R_Y * f_X * f_Y,
        "vi": M * R_X * R_Y,
        "vii": M * R_X * R_Y * f_X,
        "viii": M * R_X * R_Y * f_X * f_Y,
    }


def two_spin_expectations():
    import numpy as np

    from proofcheck.sampling import glauber

    p, q, s, chains = 0.6, -0.4, 2 / 3, 100_000
    couplings = [-0.5, -0.25, 0.25, 0.5]
    curves = []
    for seed, t in enumerate(couplings, SEED):
        point = {J_bar: str(t), X0: str(p), Y0: str(q), "s": "2/3"}
        J, h = np.arctanh([[0, t], [t, 0]]), np.arctanh([p, q])
        spins = glauber(J, h, sweeps=30, chains=chains, seed=seed, snapshots=0).states
        deviations = []
        for part, values in two_spin_products(*spins.T, t, p, q, s).items():
            mean, error = float(values.mean()), float(values.std()) / math.sqrt(chains)
            predicted = evaluate(lemma_5_2.lemma.claims[part].expansions[0].expression, point)
            label = f"({part}) at tanh J = {t}"
            yield Comparison(label, mean, "=", predicted, STANDARD_ERRORS * error)
            deviations.append((mean - predicted) / error)
        curves.append(Curve(f"tanh J = {t}", range(1, 9), deviations, style="points"))
    yield Plot(
        "Sampled less predicted value of each expectation in Lemma 5.2.",
        "part of the lemma",
        "standard errors",
        curves,
    )


lemma = Lemma("Experiments", "Sanity checks by sampling")
lemma.experiment(
    "exact-gap",
    f"The spectral gap by Lanczos, for n up to 16 (seed {SEED}). It is 1 at β = 0, and at least "
    "1 less the spread of the spectrum of J at β = 1/5. At β = 1/2 it lies below the Rayleigh "
    "quotient of v·x, where v is the top eigenvector of J, by at most a tenth.",
    exact_gap,
)
lemma.experiment(
    "relaxation-time",
    "Near β = 1/2 the slow mode v·x, where v is the top eigenvector of J, relaxes in a number of "
    f"sweeps that changes little with n (seed {SEED}): from n = 256 to 1024 it gains at most 50%. "
    "Its variance is within 15% of the mean-field value 1/(1 − β)².",
    relaxation_time,
)
lemma.experiment(
    "operator-norm",
    f"‖J‖ is within 4β/n^(2/3) of 2β, at β = 1/2 and n = 256, 512 and 1024 (seed {SEED}).",
    operator_norm,
)
lemma.experiment(
    "small-fields",
    f"The share of local fields of size at most βQ(δ′), at n = 256 (seed {SEED}). To within 0.01 "
    "it is δ′ for uniform x, and that of N(β², β²) under the Gibbs measure. A greedy search finds "
    "no x for which it passes the δ of Lemma 2.14.",
    small_fields,
)
lemma.experiment(
    "two-spins",
    "The eight expectations of Lemma 5.2, at tanh a = 3/5, tanh b = −2/5, s = 2/3 and four "
    f"couplings, are within {STANDARD_ERRORS} standard errors of their means over 100,000 "
    f"independent chains (seeds from {SEED}).",
    two_spin_expectations,
)
