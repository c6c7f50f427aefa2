"""(53) to (70): the steps by which the paper reaches Lemma 5.2, each checked on its own."""

from sympy import Abs

from proofcheck import Lemma, diff

from . import lemma_2_3
from .two_spins import (
    E_0,
    FIELDS,
    R_X,
    R_Y,
    SHIFT,
    SMALL_COUPLING,
    SPINS,
    X0,
    Y0,
    J_bar,
    M,
    phi_X,
    phi_Y,
    s,
    sigma_X,
    sigma_Y,
    uncoupled,
    x,
    y,
)

POINTWISE = [*SPINS, *SMALL_COUPLING]
m_X, m_Y = x + s * X0, y + s * Y0
centred = x * y - X0 * Y0

lemma = Lemma(
    "Section 5",
    "The steps (53) to (70)",
    uses=[lemma_2_3.lemma],
    note="Where a display has a form for X and one for Y, the first is checked.",
)
lemma.identity("eq-53", E_0[x * phi_X], sigma_X, given=FIELDS)
lemma.identity("eq-54", E_0[x * phi_X**2], -X0, given=FIELDS)

below = 1 + J_bar * X0 * y
closed_forms = {
    "eq-55": (R_X, phi_X * (1 - J_bar * x * y) / below),
    "eq-56": (diff(R_X, J_bar), -phi_X * y * (x + X0) / below**2),
    "eq-57": (diff(R_X, J_bar, 2), phi_X * 2 * X0 * (x + X0) / below**3),
}
for name, (expression, closed_form) in closed_forms.items():
    lemma.identity(name, expression, closed_form, given=POINTWISE)
    lemma.big_o(f"{name}/bound", closed_form, Abs(phi_X), given=POINTWISE)

lemma.expansion("eq-58", R_X, phi_X - J_bar * sigma_X * y, remainder=J_bar**2, given=POINTWISE)
M_slope = m_X * s * sigma_Y**2 * x + m_Y * s * sigma_X**2 * y
lemma.expansion(
    "eq-59", M, m_X * m_Y + J_bar * M_slope, remainder=J_bar**2, given=[*POINTWISE, SHIFT]
)
lemma.big_o("eq-60", diff(M, J_bar), 1, given=[*POINTWISE, SHIFT])
lemma.big_o("eq-61", diff(M, J_bar, 2), 1, given=[*POINTWISE, SHIFT])
lemma.expansion(
    "pointwise-ii",
    R_X**2,
    phi_X**2 - 2 * J_bar * sigma_X * phi_X * y,
    remainder=J_bar**2,
    given=POINTWISE,
)

product_slope = -(phi_X * sigma_Y * x + phi_Y * sigma_X * y)
for name, place, factor in [
    ("pointwise-iv", "in the proof of item (iv)", phi_X),
    ("eq-64", "(64)", phi_X * phi_Y),
]:
    expansion = R_X * R_Y * factor, (phi_X * phi_Y + J_bar * product_slope) * factor
    lemma.erratum(
        f"The remainder of the expansion {place} is not uniform in the fields. It is bounded by J̄² "
        "times the leading term, whose mean is at most 1, and only that mean is used.",
        printed=lemma.expansion(
            f"{name}/as-printed", *expansion, remainder=J_bar**2, given=POINTWISE
        ),
        repaired=lemma.expansion(
            name,
            *expansion,
            remainder=J_bar**2 * phi_X * phi_Y * factor,
            variable=J_bar,
            given=POINTWISE,
        ),
    )


def first_coefficient(F):
    """Of the mean of F, by Lemma 2.6."""
    return E_0[uncoupled(diff(F, J_bar))] + E_0[centred * uncoupled(F)]


F = M * R_X * R_Y
scale = sigma_X * sigma_Y * X0 * Y0
lemma.identity("eq-63", first_coefficient(R_X * R_Y * phi_X), 0, given=FIELDS)
lemma.identity("eq-65", first_coefficient(R_X * R_Y * phi_X * phi_Y), 0, given=FIELDS)
lemma.identity("eq-66", E_0[uncoupled(F)], sigma_X * sigma_Y, given=FIELDS)
slope = E_0[uncoupled(diff(F, J_bar))]
lemma.erratum(
    "In the first line of (67), φ(X)φ(Y) multiplies only the first two terms. The result is right.",
    printed=lemma.identity(
        "eq-67/as-printed",
        slope,
        E_0[phi_X * phi_Y * (M_slope + m_X * m_Y * product_slope)],
        given=FIELDS,
    ),
    repaired=lemma.inequality(
        "eq-67",
        *(slope, "=", E_0[phi_X * phi_Y * M_slope + m_X * m_Y * product_slope]),
        *("=", -2 * (s**2 + s) * scale),
        given=FIELDS,
    ),
    matters=False,
    extraction=True,
)
lemma.identity("eq-68", E_0[centred * uncoupled(F)], (s**2 - 1) * scale, given=FIELDS)
lemma.identity("eq-69", E_0[uncoupled(F * phi_X)], (s - 1) * X0 * sigma_Y, given=FIELDS)
lemma.identity("eq-70", E_0[uncoupled(F * phi_X * phi_Y)], (s - 1) ** 2 * X0 * Y0, given=FIELDS)
