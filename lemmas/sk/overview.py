"""The proof overview, (8) to (12). The proof of Theorem 1.5 rests on none of it."""

from sympy import Abs, Rational, symbols, tanh

from proofcheck import Lemma, between, define, operator, total, use

from . import lemma_2_3, theorem_3_1
from .theorem_3_1 import a, at_coupling, b, product, u, v
from .two_spins import (
    ANY_COUPLING,
    E_0,
    L_X,
    L_Y,
    SMALL_COUPLING,
    SPIN,
    SPINS,
    X0,
    Y0,
    E,
    F,
    J,
    J_bar,
    X_bar,
    Y_bar,
    beta,
    f,
    gamma,
    mu,
    mu_0,
    without_fields,
    x,
    y,
)

L0_X = operator("L0_X", F - total((1 + X0 * x) / 2 * F, x, SPIN), F)
L0_Y = operator("L0_Y", F - total((1 + Y0 * y) / 2 * F, y, SPIN), F)
COUPLING = ANY_COUPLING[0]

lemma = Lemma("Section 1", "The proof overview", id="overview", uses=[lemma_2_3.lemma])

cross = without_fields(E[L_X[f] * L_Y[f]])
shifted = without_fields(E[x * y * L_X[f] * L_Y[f]])
energy = without_fields(E[L_X[f] ** 2 + L_Y[f] ** 2])
lemma.identity(
    "eq-10-11",
    [without_fields(mu), without_fields(L_X[f])],
    [without_fields((1 + J_bar * x * y) * mu_0), without_fields((1 - J_bar * x * y) * L0_X[f])],
    given=[*SPINS, COUPLING],
)
lemma.identity(
    "eq-8/square", cross + J_bar * shifted, (1 - J_bar**2) ** 2 * gamma**2, given=COUPLING
)
positive = lemma.inequality("eq-8/positive", cross + J_bar * shifted, ">=", 0, given=COUPLING)
am_gm = lemma.inequality("eq-8/am-gm", -energy / 2, "<=", shifted, "<=", energy / 2, given=COUPLING)
cubic = lemma.inequality("eq-8/cubic", -(Abs(u) ** 3) / 3, "<=", u - tanh(u), "<=", Abs(u) ** 3 / 3)
lemma.inequality(
    "eq-8",
    *(cross, ">=", -J * shifted - Abs(J) ** 3 / 6 * energy),
    given=COUPLING,
    hints=[
        use(positive),
        use(am_gm),
        use(cubic, {u: J}),
        use(product, {u: J - J_bar, a: Abs(J) ** 3 / 3, v: shifted, b: energy / 2}),
    ],
)

top, epsilon = symbols("lambda_max epsilon")
BELOW_ONE = between(0, top, 1, strict=True)
lemma.erratum(
    "The right side of (9) is ε where 1 − ε belongs, for ε = 1 − λmax. The terms o(1) are left "
    "out here.",
    printed=lemma.inequality("eq-9/as-printed", top, "<=", 1 - top, given=BELOW_ONE),
    repaired=lemma.inequality(
        "eq-9", top, "<=", 1 - epsilon, given=[BELOW_ONE, (epsilon, "=", 1 - top)]
    ),
    matters=False,
)

denominator = (1 + J_bar * X0 * Y0) * (1 + J_bar * X0 * y) * (1 + J_bar * Y0 * x)
N = define("N", (1 + J_bar * x * y) * denominator)
lemma.identity(
    "with-fields",
    E[L_X[f] * L_Y[f]],
    E_0[(1 - J_bar**2) * (1 - J_bar * x * y) / denominator * L0_X[f] * L0_Y[f]],
    given=ANY_COUPLING,
)
lemma.erratum(
    "After multiplying by N, the overview factors an expectation whose factors are not "
    "independent. The value is a square all the same, and only its sign is used.",
    printed=lemma.identity(
        "factored/as-printed",
        E[N * L_X[f] * L_Y[f]],
        (1 - J_bar**2) ** 2 * E_0[L0_X[f]] * E_0[L0_Y[f]],
        given=ANY_COUPLING,
    ),
    repaired=lemma.identity(
        "factored", E[N * L_X[f] * L_Y[f]], (1 - J_bar**2) ** 2 * gamma**2, given=ANY_COUPLING
    ),
    matters=False,
)
rank_one = (x + X_bar) * (y + Y_bar)
to_first_order = {"remainder": J_bar**2, "given": [*SPINS, *SMALL_COUPLING]}
lemma.erratum(
    "The expansion of the multiplier N lacks the factor J̄ on its second term.",
    printed=lemma.expansion("multiplier/as-printed", N, 1 + rank_one, **to_first_order),
    repaired=lemma.expansion("multiplier", N, 1 + J_bar * rank_one, **to_first_order),
    matters=False,
    extraction=True,
)
lemma.erratum(
    "(12) is stated with no bound on J. At λ = 1/10 it holds up to J = 0.018, and fails at 0.0186.",
    printed=lemma.inequality("eq-12/J-0.0186", at_coupling("0.0186", Rational(1, 10)), ">=", 0),
    repaired=theorem_3_1.at_one_tenth,
    matters=False,
)
lemma.erratum(
    "(12) is stated with λ = o(1), and is false at λ = 0. The bound on J must shrink with λ, as "
    "it does in Theorem 3.1.",
    printed=lemma.inequality("eq-12/lambda-0", at_coupling("0.1", 0), ">=", 0),
    repaired=theorem_3_1.explicit_j,
    matters=False,
)

n = symbols("n")
LARGE_N = [(beta, ">", 0), (n, ">=", 2)]
lemma.erratum(
    "A Curie–Weiss model of norm 2β has the couplings 2β/n, not β/n. The norm is n − 1 times the "
    "coupling.",
    printed=lemma.big_o(
        "curie-weiss/as-printed", (n - 1) * beta / n - 2 * beta, beta / n, given=LARGE_N
    ),
    repaired=lemma.big_o("curie-weiss", (n - 1) * 2 * beta / n - 2 * beta, beta / n, given=LARGE_N),
    matters=False,
    extraction=True,
)
