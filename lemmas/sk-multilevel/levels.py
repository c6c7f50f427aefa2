"""The sixteen levels, and the conditions that the argument needs of them."""

from itertools import pairwise

from sympy import Rational, log, symbols

from proofcheck import KL, Lemma, between, define, load_paper, parameter, subs

constants = load_paper("sk").constants
K, X, beta, d, s = constants.K, constants.X, constants.beta, constants.d, constants.s

epsilon = parameter("epsilon", "1.68e-4", search=("1e-6", "1e-3"))
least_beta = Rational(1, 2) - epsilon
NEAR_HALF = between(least_beta, beta, Rational(1, 2) + epsilon)

u, delta_prime, D = COLUMNS = symbols("u delta_prime_k D")
LEVELS = [
    ("0.111", "0.32541", "0.029626"),
    ("0.154", "0.28171", "0.021816"),
    ("0.190", "0.24939", "0.016908"),
    ("0.223", "0.22249", "0.013348"),
    ("0.254", "0.19926", "0.010639"),
    ("0.284", "0.17844", "0.008490"),
    ("0.313", "0.15972", "0.006775"),
    ("0.342", "0.14229", "0.005359"),
    ("0.372", "0.12552", "0.004159"),
    ("0.402", "0.10996", "0.003184"),
    ("0.434", "0.09464", "0.002354"),
    ("0.467", "0.08016", "0.001686"),
    ("0.502", "0.06622", "0.001149"),
    ("0.542", "0.05203", "0.000708"),
    ("0.587", "0.03821", "0.000382"),
    ("0.647", "0.02329", "0.000141"),
]
shares, quantiles, penalties = zip(*LEVELS, strict=True)

h = define("h", "beta*D/(beta + D)", D)
m = define("m", "pi*u^3/6", u)
bands = zip(penalties, pairwise(["0", *shares]), strict=True)
c = define("c", " + ".join(f"h({penalty})*(m({b}) - m({a}))" for penalty, (a, b) in bands))
threshold = define("theta_k", "tanh(beta*Phi_inv((1 + delta_prime_k)/2))")
coefficient = define("kappa", (c - D) * (1 - s * (2 - s) * X**2) + K * X**2, D)


def increasing(*terms):
    return [(a, "<", b) for a, b in pairwise(terms)]


lemma = Lemma("Section 3", "The numeric conditions", id="conditions")
lemma.constant("c", subs(c, {beta: least_beta}))
lemma.claim("order/shares", increasing(0, *shares, 1))
lemma.claim("order/thresholds", increasing(0, *reversed(quantiles)))
lemma.claim("order/penalties", increasing(0, *reversed(penalties)))
lemma.claim("eq-26", constants.CONDITION_26, role="condition")
lemma.table(
    "entropy",
    [(delta_prime, "<", 1 - u), (KL(1 - u, delta_prime), ">", log(2))],
    [level[:2] for level in LEVELS],
    columns=COLUMNS[:2],
    role="condition",
)
lemma.inequality(
    "small-fields",
    *(coefficient(0), ">", 2 * epsilon),
    given=[NEAR_HALF, between(0, X, 1)],
    role="condition",
)
lemma.table(
    "large-fields",
    (coefficient(D), ">", 2 * epsilon),
    [level[1:] for level in LEVELS],
    columns=COLUMNS[1:],
    given=[NEAR_HALF, between(threshold, X, 1)],
    role="condition",
)
