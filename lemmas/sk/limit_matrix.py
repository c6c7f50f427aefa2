"""The limit matrix A_0 is positive definite whenever (26) holds."""

from sympy import symbols

from proofcheck import Lemma, between, define, split, use

from .local_form import A0, d, lam, quadratic, squared_length
from .two_spins import FIELDS, SHIFT, X0, Y0, alpha, beta, s, sigma_X, sigma_Y


def condition_26(d, s):
    return [(d, "<=", 1), (s, "<=", 1), (d, ">=", -(s**2 + 2 * s - 1)), (d, ">=", 2 * s**2)]


CONDITION_26 = condition_26(d, s)
ADMISSIBLE = [*CONDITION_26, (lam, ">", 0)]

U = define("U", X0 * sigma_Y * alpha)
V = define("V", Y0 * sigma_X * beta)
G = define("G", "gamma - (1 - s)/2*(U + V)")
Squares = define(
    "Squares",
    "d*X_bar_0^2*Y_bar_0^2/2*(alpha^2 + beta^2) + (d + s^2 + 2s - 1)/4*(U - V)^2"
    " + (d - 2s^2)/4*(U + V)^2 + G^2",
)
ridge = lam**2 / 2 * (alpha**2 + beta**2)
c = define("c_0", "1/(2/lambda^2 + 1 + (1 - s)^2/lambda^2)")

lemma = Lemma("Section 4", "The limit matrix is positive definite", id="limit-matrix")
ranges = lemma.claim(
    "ranges",
    [(s, ">=", 0), (d, ">=", 0), (2 * s**2, "<=", 1)],
    given=CONDITION_26,
    hints=[split(s, -1), split(0, s)],
    note="So condition (26) keeps s in the range on which Lemmas 4.1 and 5.2 are proved.",
)
squares = lemma.identity("sum-of-squares", quadratic(A0), ridge + Squares, given=FIELDS)
eq_41 = lemma.inequality(
    "eq-41",
    quadratic(A0),
    ">=",
    ridge + G**2,
    given=[*FIELDS, *CONDITION_26],
    hints=[use(ranges), use(squares)],
)
g, u, v = symbols("g u v")
cauchy_schwarz = lemma.inequality(
    "cauchy-schwarz",
    ridge + g**2,
    ">=",
    c * squared_length([alpha, beta, g + (1 - s) * (u * alpha + v * beta) / 2]),
    given=[(lam, ">", 0), SHIFT, between(-1, u, 1), between(-1, v, 1)],
)
definite = lemma.inequality(
    "definite",
    quadratic(A0),
    ">=",
    c * squared_length(),
    given=[*FIELDS, *ADMISSIBLE],
    hints=[use(ranges), use(eq_41), use(cauchy_schwarz, {g: G, u: X0 * sigma_Y, v: Y0 * sigma_X})],
    note="That is, A₀ ⪰ c₀I.",
)
lemma.erratum(
    "A square is missing in the identity that is quoted for the sum of squares.",
    printed=lemma.identity(
        "split/as-printed", X0, X0**2 * Y0**2 + X0**2 * sigma_Y**2, given=FIELDS
    ),
    repaired=lemma.identity("split", X0**2, X0**2 * Y0**2 + X0**2 * sigma_Y**2, given=FIELDS),
    matters=False,
)
