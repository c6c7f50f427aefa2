"""The proof overview, (8) to (12). The proof of Theorem 1.5 rests on none of it."""

from sympy import Abs, symbols

from proofcheck import Lemma, between, define, operator, use

from . import lemma_2_3, theorem_3_1
from .local_form import Form
from .theorem_3_1 import a, at_coupling, b, chosen, product, u, v
from .two_spins import (
    ANY_COUPLING,
    E_0,
    L_X,
    L_Y,
    NO_FIELDS,
    SMALL_COUPLING,
    SPINS,
    X0,
    Y0,
    E,
    J,
    J_bar,
    X_bar,
    Y_bar,
    energy,
    f,
    gamma,
    mu,
    mu_0,
    x,
    y,
)

L0_X = operator("L0_X", "F - sum((1 + X_bar_0*x)/2*F, x in {-1, 1})", "F")
L0_Y = operator("L0_Y", "F - sum((1 + Y_bar_0*y)/2*F, y in {-1, 1})", "F")
ZERO_FIELD = [ANY_COUPLING[0], *NO_FIELDS]

lemma = Lemma("Section 1", "The proof overview", id="overview", uses=[lemma_2_3.lemma])

cross, shifted = E[L_X[f] * L_Y[f]], E[x * y * L_X[f] * L_Y[f]]
lemma.identity(
    "eq-10-11",
    [mu, L_X[f]],
    [(1 + J_bar * x * y) * mu_0, (1 - J_bar * x * y) * L0_X[f]],
    given=[*SPINS, *ZERO_FIELD],
)
square = (1 - J_bar**2) ** 2 * gamma**2
lemma.identity("eq-8/square", cross + J_bar * shifted, square, given=ZERO_FIELD)
positive = lemma.inequality("eq-8/positive", cross + J_bar * shifted, ">=", 0, given=ZERO_FIELD)
am_gm = lemma.inequality(
    "eq-8/am-gm", -energy / 2, "<=", shifted, "<=", energy / 2, given=ZERO_FIELD
)
tanh_cubic = lemma.inequality("eq-8/tanh", "-|u|^3/3 <= u - tanh(u) <= |u|^3/3")
cubic = lemma.inequality(
    "eq-8/cubic",
    "-|J|^3/3 <= J - J_bar <= |J|^3/3",
    given=ZERO_FIELD[0],
    hints=[use(tanh_cubic, {u: J})],
)
lemma.inequality(
    "eq-8",
    *(cross, ">=", -J * shifted - Abs(J) ** 3 / 6 * energy),
    given=ZERO_FIELD,
    hints=[
        use(am_gm),
        use(positive),
        use(cubic),
        use(product, {u: J - J_bar, a: Abs(J) ** 3 / 3, v: shifted, b: energy / 2}),
    ],
)

top, epsilon = symbols("lambda_max epsilon")
BELOW_ONE = between(0, top, 1, strict=True)
lemma.erratum(
    "The right side of (9) is ε where 1 − ε belongs, for ε = 1 − lambda_max. The terms o(1) are "
    "left out here.",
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
    printed=lemma.inequality(
        "eq-12/J-0.0186", Form[f], ">=", 0, given=[*chosen("1/10"), *at_coupling("0.0186")]
    ),
    repaired=theorem_3_1.at_one_tenth,
    matters=False,
)
lemma.erratum(
    "(12) is stated with λ = o(1), and is false at λ = 0. The bound on J must shrink with λ, as "
    "it does in Theorem 3.1.",
    printed=lemma.inequality(
        "eq-12/lambda-0", Form[f], ">=", 0, given=[*chosen(0), *at_coupling("0.1")]
    ),
    repaired=theorem_3_1.explicit_j,
    matters=False,
)

in_the_limit = {"rhs": "beta/n", "given": ["beta > 0", "n >= 2"]}
lemma.erratum(
    "A Curie–Weiss model of norm 2β has the couplings 2β/n, not β/n. The norm is n − 1 times the "
    "coupling.",
    printed=lemma.big_o("curie-weiss/as-printed", "(n - 1)*(beta/n) - 2beta", **in_the_limit),
    repaired=lemma.big_o("curie-weiss", "(n - 1)*(2beta/n) - 2beta", **in_the_limit),
    matters=False,
    extraction=True,
)
