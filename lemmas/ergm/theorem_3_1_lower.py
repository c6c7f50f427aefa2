"""Theorem 3.1, the lower bound: three events that each fail with probability at most 1/6."""

from itertools import product
from math import prod
from random import Random

from sympy import Abs, log, sqrt, symbols, tanh

from proofcheck import (
    Comparison,
    Lemma,
    between,
    define,
    exact,
    operator,
    root,
    subs,
    use,
)

from .error_terms import (
    a,
    alpha,
    b,
    beta,
    c_ij,
    c_near,
    delta_0,
    epsilon_0,
    eta_0,
    gamma_ij,
    gamma_near,
)
from .index_pairs import F, over_edges
from .notation import HALF, I, N, n

y, Y, u, p, q = symbols("y Y u p q")
INSIDE = between(0, y, 1, strict=True)
NORMS = [
    (N, ">=", 2),
    *((norm, ">", 0) for norm in (b, beta)),
    *((norm, ">=", 0) for norm in (a, alpha, c_near, gamma_near)),
]
SEED = 1

E = operator("E", y * subs(F, {Y: 1}) + (1 - y) * subs(F, {Y: 0}), F)
G = define("G", Y * log(y) + (1 - Y) * log(1 - y))
variance = define("V", y * (1 - y) * log(y / (1 - y)) ** 2, y)


def second_moments():
    """The coefficients are positive, so each norm is a value at x = 1."""
    random, shares = Random(SEED), []
    for _ in range(300):
        exponents = [0] * 4 + [*range(1, random.randint(2, 4))]
        terms = [(random.random(), random.choices(exponents, k=3)) for _ in range(3)]
        means = [random.random() for _ in range(3)]

        def h(point, terms=terms):
            return sum(w * prod(map(pow, point, powers)) for w, powers in terms)

        moment = sum(
            prod(p if bit else 1 - p for bit, p in zip(bits, means, strict=True))
            * (h(bits) - h(means)) ** 2
            for bits in product((0, 1), repeat=3)
        )
        bound = sum(
            h((1, 1, 1)) * sum(w * k[i] * (k[i] - 1) for w, k in terms)
            + sum(w * k[i] for w, k in terms) ** 2
            for i in range(3)
        )
        shares.append(moment / bound if bound else 0)
    yield Comparison("largest second moment, as a share of its bound", max(shares), "<=", 1)


lemma = Lemma(
    "Theorem 3.1 (lower bound)",
    "The constrained normalisation constant from below",
    id="theorem-3.1-lower",
)
lemma.assumed(
    "argument",
    "(3.31) to (3.34) and (3.40) to (3.43) bound the second moments of h(Y) − h(y) and "
    "f(Y) − f(y). Chebyshev's inequality and a union bound then give (3.8).",
)
lemma.experiment(
    "eq-3.34/small-n",
    "Enumeration: the bound on the second moment holds for 300 random polynomials in three "
    f"variables (seed {SEED}).",
    second_moments,
)
lemma.erratum(
    "(3.28) uses a function g(x, y) that the paper never defines.",
    printed=lemma.assumed("eq-3.28/as-printed", "g(x, y) is undefined; g of (3.12) is another."),
    repaired=lemma.identity(
        "eq-3.36",
        E[G],
        I(y),
        given=INSIDE,
        note="g(Y, y) is the sum of G over the coordinates: the logarithm of the probability of Y.",
    ),
    matters=False,
)
lemma.identity("eq-3.37", E[G**2] - E[G] ** 2, variance(y), given=INSIDE)

root_log = lemma.inequality("eq-3.38/each", Abs(sqrt(y) * log(y)), "<=", 1, given=INSIDE)
middle = "(abs(sqrt(y) log(y)) + abs(sqrt(1 - y) log(1 - y)))^2"
general = lemma.inequality(
    "eq-3.38/general",
    y * (1 - y) * (p - q) ** 2,
    "<=",
    (sqrt(y) * p + sqrt(1 - y) * q) ** 2,
    given=[INSIDE, (p, ">=", 0), (q, ">=", 0)],
)
lemma.inequality(
    "eq-3.38/left",
    variance(y),
    "<=",
    middle,
    given=INSIDE,
    hints=[use(general, {p: -log(y), q: -log(1 - y)})],
)
lemma.inequality(
    "eq-3.38/right", middle, "<=", 4, given=INSIDE, hints=[use(root_log), use(root_log, {y: 1 - y})]
)
lemma.inequality(
    "eq-3.38/sharp",
    variance(y),
    "<=",
    exact("0.4393"),
    given=INSIDE,
    note="The paper's 4 is generous: the variance peaks at the next constant.",
)
peak = define("u_0", root(u * tanh(u), 1, u, 1, 2))
lemma.constant("largest-variance", variance((1 + tanh(peak)) / 2))

tails = {
    "eq-3.35": over_edges[alpha * gamma_ij + beta**2] / (delta_0 * n) ** 2,
    "eq-3.39": over_edges[4] / (epsilon_0 * n) ** 2,
    "eq-3.44": over_edges[a * c_ij + b**2] / (eta_0 * n) ** 2,
}
for name, tail in tails.items():
    lemma.identity(name, tail, exact("1/6"), given=NORMS)
lemma.identity("eq-3.45", 1 - sum(tails.values()), HALF, given=NORMS)
