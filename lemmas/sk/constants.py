"""The numbers in the proof of Theorem 1.5, for every beta within epsilon of 1/2.

The conditions are what the proof needs of any parameters. The figures are its printed decimals.
"""

from sympy import Max, Rational, log, pi, symbols, tanh

from proofcheck import KL, Lemma, Phi_inv, between, define, exact, parameter, subs

from .limit_matrix import condition_26

epsilon = parameter("epsilon", "5e-5", search=("1e-6", "1e-3"))
s = parameter("s", "2/3", search=("0.1", "1"))
d = parameter("d", "8/9", search=("0.1", "1"))
delta = parameter("delta", "0.642", search=("0.5", "0.99"))
delta_prime = parameter("delta_prime", "0.13319", search=("0.001", "0.49"))
rho = parameter("rho", "0.004693", search=("1e-4", "0.1"))

beta, X = symbols("beta abs_X_i")
least_beta = Rational(1, 2) - epsilon
NEAR_HALF = between(least_beta, beta, Rational(1, 2) + epsilon)
CONDITION_26 = condition_26(d, s)

K = define("K", "2s*(2 - s)*beta - d*beta^2")
c = define("c", "pi*beta*rho/(6.1(beta + rho))*(1 - delta)^3")
delta_bar = define("delta_bar", "tanh(beta*Phi_inv((1 + delta_prime)/2))")

# The coefficient of (L_i f)^2 in (33), at a site whose field is small, and at any other.
small_field = c + (K - c * s * (2 - s)) * X**2
large_field = (c - rho) + (K - s * (2 - s) * (c - rho)) * X**2
SMALL_FIELD = [NEAR_HALF, between(0, X, delta_bar)]
LARGE_FIELD = [NEAR_HALF, between(delta_bar, X, 1)]

lemma = Lemma("Section 3", "The constants of Theorem 1.5", id="constants")
lemma.constant("KL", KL(delta, delta_prime))
lemma.constant("c", subs(c, {beta: least_beta}))
lemma.constant("delta_bar_squared", subs(delta_bar**2, {beta: least_beta}))

lemma.inequality("order", 0, "<", delta_prime, "<", delta, "<", 1, role="condition")
lemma.inequality("eq-21", KL(delta, delta_prime), ">", log(2), role="condition")
lemma.claim("eq-26", CONDITION_26, role="condition")
lemma.inequality("rho", rho, ">", c, ">", 0, given=NEAR_HALF, role="condition")
lemma.inequality("eq-37", small_field, ">", 2 * epsilon, given=SMALL_FIELD, role="condition")
lemma.inequality("eq-38", large_field, ">", 2 * epsilon, given=LARGE_FIELD, role="condition")

target = 2 * epsilon + exact("9e-6")
least_c = (
    pi * exact("0.49995") * rho * exact("0.358") ** 3 / (exact("6.1") * (exact("0.49995") + rho))
)
line = -exact("0.00458314") + exact("0.67069612") * X**2


def figure(name, *chain, **options):
    return lemma.inequality(f"printed/{name}", *chain, role="figure", **options)


figure("eq-21", KL(delta, delta_prime), ">", "0.69317", ">", log(2))
lemma.identity("printed/eq-26", Max(-(s**2 + 2 * s - 1), 2 * s**2), d, role="figure")
figure("eq-34", K, ">=", "0.66662222", given=NEAR_HALF, note="Equality holds at β = 1/2 − ε.")
lemma.erratum(
    "The second inequality of (35) is an equality at β = 1/2 − ε.",
    printed=figure("eq-35/strict", c, ">", least_c, given=NEAR_HALF),
    repaired=figure("eq-35", c, ">=", least_c, ">", "0.0001098", ">", target, given=NEAR_HALF),
    matters=False,
)
least_threshold = tanh(exact("0.49995") * Phi_inv("0.566595")) ** 2
figure("eq-36", delta_bar**2, ">=", least_threshold, ">", "0.00699758", given=NEAR_HALF)
figure(
    "eq-37",
    *(small_field, ">=", c + (exact("0.66662222") - Rational(8, 9) * rho) * X**2, ">=", c),
    *(">=", "0.00010986", ">", target),
    given=[NEAR_HALF, between(0, X, 1)],
)
lemma.identity(
    "printed/eq-38",
    large_field,
    (c - rho) * (1 - Rational(8, 9) * X**2) + K * X**2,
    given=NEAR_HALF,
    role="figure",
)
figure(
    "eq-39",
    *(large_field, ">=", line, ">", "0.000110109", ">", target),
    given=LARGE_FIELD,
    note="The printed slope is slightly above the true one at β = 1/2 − ε. The printed "
    "intercept makes up for it.",
)
