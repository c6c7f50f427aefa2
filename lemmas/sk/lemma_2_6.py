"""Lemma 2.6, for a general F: its values and derivatives at the four states are variables."""

from itertools import product

from sympy import Abs, symbols

from proofcheck import Lemma, define, diff, exact, subs, use

from . import lemma_2_5
from .two_spins import E_0, SMALL_COUPLING, X0, Y0, E, J_bar, x, y

C, t, t_star = symbols("C t J_bar_star")


def any_function(name):
    """Its value at (x, y) = (1, -1) is the variable name_pm, and so on."""
    signs = {"p": "+", "m": "-"}
    states = product(signs, signs)
    values = (f"{name}_{a}{b}*(1 {signs[a]} x)(1 {signs[b]} y)" for a, b in states)
    return define(name, f"({' + '.join(values)})/4")


# F and its derivative at 0, and its second derivative at the point that Taylor's theorem gives.
F_0, F_dot, F_ddot = map(any_function, ("F_0", "F_dot", "F_ddot"))
taylor = F_0 + J_bar * F_dot + J_bar**2 / 2 * F_ddot
first_order = E_0[F_0] + J_bar * (E_0[F_dot] + E_0[(x * y - X0 * Y0) * F_0])
norms = [E_0[Abs(part)] for part in (F_0, F_dot, F_ddot)]

lemma = Lemma(
    "Lemma 2.6",
    "The master lemma",
    uses=[lemma_2_5.lemma],
    note="F is written in the form (15), repaired. That every twice differentiable F has this "
    "form is Taylor's theorem.",
)

square = t**2
linear_part = subs(square + J_bar * diff(square, t), {t: 0})
curvature = subs(diff(square, t, 2), {t: t_star})
lemma.erratum(
    "The remainder in (15) lacks its factor 1/2, as F = J̄² shows. Only the constant changes.",
    printed=lemma.identity(
        "eq-15/as-printed", J_bar**2, linear_part + J_bar**2 * curvature, given=SMALL_COUPLING[0]
    ),
    repaired=lemma.identity(
        "eq-15", J_bar**2, linear_part + J_bar**2 / 2 * curvature, given=SMALL_COUPLING[0]
    ),
    matters=False,
)
weighted = 4 * norms[0] + 4 * norms[1] + exact("1.5") * norms[2]
remainder = lemma.inequality(
    "remainder", Abs(E[taylor] - first_order), "<=", J_bar**2 * weighted, given=SMALL_COUPLING
)
lemma.inequality(
    "eq-17",
    *(Abs(E[taylor] - first_order), "<=", exact("9.5") * C * J_bar**2),
    given=[*SMALL_COUPLING, *((norm, "<=", C) for norm in norms)],
    hints=[use(remainder)],
)
