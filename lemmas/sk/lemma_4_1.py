"""Lemma 4.1: the matrix of the form is A_0, up to a scaling and an error of order J."""

from sympy import Abs, Matrix, Rational, symbols

from proofcheck import Lemma, between, subs, use

from . import lemma_2_3
from .local_form import A0, EXCHANGE, SCALED, A, Err, Form, d, lam, quadratic, squared_length
from .two_spins import (
    ANY_COUPLING,
    L_X,
    L_Y,
    R_X,
    R_Y,
    SHIFT,
    SMALL_COUPLING,
    SPINS,
    X0,
    E,
    J,
    J_bar,
    M,
    X_bar,
    alpha,
    beta,
    f,
    gamma,
    phi_X,
    phi_Y,
    s,
    sigma_Y,
)

DOMAIN = [*SMALL_COUPLING, (J_bar, "!=", 0), SHIFT, between(0, d, 1)]
C = 5

lemma = Lemma(
    "Lemma 4.1",
    "The matrix of the local inequality",
    uses=[lemma_2_3.lemma],
    note=f"‖E‖ ≤ {C}(1 + λ²)|J| for 0 < |J| ≤ 1/2, all fields, and d and s in [0, 1]. The claims "
    "have J̄ in place of J, which is stronger. They are proved from the definitions, without "
    "Lemma 4.2.",
)
tanh_is_smaller = lemma.inequality("coupling", Abs(J_bar), "<=", Abs(J), given=ANY_COUPLING[0])
lemma.identity(
    "eq-42-45",
    [L_X[f], L_Y[f]],
    [(alpha + gamma * phi_Y) * R_X, (beta + gamma * phi_X) * R_Y],
    given=[*SPINS, *ANY_COUPLING],
)
lemma.identity("eq-40", Form[f], quadratic(A), given=ANY_COUPLING)
factorization = lemma.identity(
    "factorization",
    Form[f],
    quadratic(A0, SCALED) + J_bar * quadratic(Err / J_bar, SCALED),
    given=DOMAIN,
)

# Each entry of Err is at most bound * weight * |J_bar|. Only the entry 12 is free of lambda.
bound = Matrix(
    [[2, 1, Rational(3, 2)], [1, 2, Rational(3, 2)], [Rational(3, 2), Rational(3, 2), 2]]
)
weight = Matrix(3, 3, lambda i, j: 1 if {i, j} == {0, 1} else 1 + lam**2)
ratio = Matrix(3, 3, lambda i, j: Err[i, j] / (weight[i, j] * J_bar))
entry = {
    (i, j): lemma.inequality(
        f"entry-{i + 1}{j + 1}", Abs(ratio[i, j]), "<=", bound[i, j], given=DOMAIN
    )
    for i, j in [(0, 0), (0, 1), (0, 2), (2, 2)]
}


def norm_at_most_C(matrix):
    size = C * (1 + lam**2) * squared_length()
    return -size, "<=", quadratic(matrix), "<=", size


e = Matrix(3, 3, lambda i, j: symbols(f"e_{min(i, j) + 1}{max(i, j) + 1}"))
upper = [(i, j) for i in range(3) for j in range(i, 3)]
entries_to_norm = lemma.inequality(
    "entries-to-norm",
    *norm_at_most_C(e.multiply_elementwise(weight)),
    given=[(Abs(e[ij]), "<=", bound[ij]) for ij in upper],
)
norm = lemma.inequality(
    "norm",
    *norm_at_most_C(Err / J_bar),
    given=DOMAIN,
    hints=[
        *map(use, entry.values()),
        use(entry[0, 0], EXCHANGE),
        use(entry[0, 2], EXCHANGE),
        use(entries_to_norm, {e[ij]: ratio[ij] for ij in upper}),
    ],
)

lemma.identity("eq-46", A[0, 0], J**2 / 2 * E[(lam**2 + d * X_bar**2) * R_X**2], given=ANY_COUPLING)
lemma.expansion("eq-46/moment", E[X_bar**2 * R_X**2], X0**2, remainder=J_bar, given=SMALL_COUPLING)
lemma.inequality("eq-48-49", E[R_X**2 * phi_Y**2], "<=", 1, given=SMALL_COUPLING)
lemma.big_o("eq-51-52", E[Abs(phi_Y) * R_X**2], 1, given=SMALL_COUPLING)
lemma.erratum(
    "The first line of (50) has J̄ for J. The difference is of order J³, so A₀ is not affected.",
    printed=lemma.identity(
        "eq-50/as-printed",
        A[0, 1],
        (E[R_X * R_Y] + J_bar * E[M * R_X * R_Y]) / 2,
        given=ANY_COUPLING,
    ),
    repaired=lemma.identity(
        "eq-50", A[0, 1], (E[R_X * R_Y] + J * E[M * R_X * R_Y]) / 2, given=ANY_COUPLING
    ),
    matters=False,
    extraction=True,
)
lemma.erratum(
    "The proof ends on twice the true leading term of A₁₃. The statement of the lemma is right.",
    printed=lemma.expansion(
        "entry-13/as-printed",
        subs(A[0, 2], {s: Rational(2, 3), d: Rational(8, 9), lam: 1}),
        J_bar * (Rational(2, 3) - 1) * X0 * sigma_Y,
        remainder=J_bar**2,
        given=SMALL_COUPLING,
    ),
    repaired=entry[0, 2],
    matters=False,
)
lemma.erratum(
    "The exact formula for A₁₃ lacks a factor 1/2 in both terms of order J², and has R_Y for R_X.",
    printed=lemma.identity(
        "formula-13/as-printed",
        A[0, 2],
        (E[R_X * R_Y * phi_X] + J * E[M * R_X * R_Y * phi_X]) / 2
        + (lam * J) ** 2 * E[phi_Y * R_Y**2]
        + d * J**2 * E[X_bar**2 * R_X**2 * phi_Y],
        given=ANY_COUPLING,
    ),
    repaired=lemma.identity(
        "formula-13",
        A[0, 2],
        (E[R_X * R_Y * phi_X] + J * E[M * R_X * R_Y * phi_X]) / 2
        + J**2 / 2 * E[(lam**2 + d * X_bar**2) * R_X**2 * phi_Y],
        given=ANY_COUPLING,
    ),
    matters=False,
)
