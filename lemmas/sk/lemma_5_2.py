"""Lemma 5.2, which is also Lemma 4.2: eight expectations, expanded in the coupling."""

from proofcheck import Lemma

from . import lemma_2_3
from .two_spins import (
    R_X,
    R_Y,
    SHIFT,
    SMALL_COUPLING,
    X0,
    Y0,
    E,
    J_bar,
    M,
    phi_X,
    phi_Y,
    s,
    sigma_X,
    sigma_Y,
)

lemma = Lemma(
    "Lemma 5.2",
    "Taylor expansions (also stated as Lemma 4.2)",
    uses=[lemma_2_3.lemma],
    note="Each item is proved from the definitions, without Lemmas 2.6 and 5.1. The paper asks "
    "only for s ≤ 1, but the constants of (vi) to (viii) grow with −s. Condition (26) gives s ≥ 0.",
)
lemma.expansion(
    "i",
    [E[phi_X**2], E[phi_Y**2]],
    1 - 2 * J_bar * X0 * Y0,
    remainder=J_bar**2,
    given=SMALL_COUPLING,
)
lemma.expansion("ii", [E[R_X**2], E[R_Y**2]], 1, remainder=J_bar, given=SMALL_COUPLING)
lemma.expansion(
    "iii",
    E[R_X * R_Y],
    -sigma_X * sigma_Y * J_bar + 2 * X0 * Y0 * sigma_X * sigma_Y * J_bar**2,
    remainder=J_bar**3,
    given=SMALL_COUPLING,
)
lemma.expansion(
    "iv",
    [E[R_X * R_Y * phi_X], E[R_X * R_Y * phi_Y]],
    0,
    remainder=J_bar**2,
    given=SMALL_COUPLING,
)
lemma.expansion("v", E[R_X * R_Y * phi_X * phi_Y], 1, remainder=J_bar**2, given=SMALL_COUPLING)
lemma.expansion(
    "vi",
    E[M * R_X * R_Y],
    sigma_X * sigma_Y - (s + 1) ** 2 * X0 * Y0 * sigma_X * sigma_Y * J_bar,
    remainder=J_bar**2,
    given=[*SMALL_COUPLING, SHIFT],
)
lemma.expansion(
    "vii",
    [E[M * R_X * R_Y * phi_X], E[M * R_X * R_Y * phi_Y]],
    [(s - 1) * X0 * sigma_Y, (s - 1) * Y0 * sigma_X],
    remainder=J_bar,
    given=[*SMALL_COUPLING, SHIFT],
)
lemma.expansion(
    "viii",
    E[M * R_X * R_Y * phi_X * phi_Y],
    (s - 1) ** 2 * X0 * Y0,
    remainder=J_bar,
    given=[*SMALL_COUPLING, SHIFT],
)
