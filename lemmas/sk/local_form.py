"""The quadratic form of Theorem 3.1, its matrix A, and the limit A_0 that the paper prints."""

from sympy import Matrix, symbols

from proofcheck import define, operator, subs

from .two_spins import (
    L_X,
    L_Y,
    X0,
    Y0,
    E,
    F,
    J,
    M,
    X_bar,
    Y_bar,
    alpha,
    beta,
    gamma,
    phi_X,
    phi_Y,
    s,
    sigma_X,
    sigma_Y,
)

d, lam = symbols("d lambda")
VECTOR = [alpha, beta, gamma]

Form = operator(
    "Form",
    E[L_X[F] * L_Y[F]]
    + J * E[M * L_X[F] * L_Y[F]]
    + (lam * J) ** 2 / 2 * E[L_X[F] ** 2 + L_Y[F] ** 2]
    + d * J**2 / 2 * E[X_bar**2 * L_X[F] ** 2 + Y_bar**2 * L_Y[F] ** 2],
    F,
)

EXCHANGE = {X0: Y0, Y0: X0}


def symmetric(name, a11, a12, a13, a33):
    """A named 3 x 3 matrix whose entries 22 and 23 are 11 and 13 with the spins exchanged."""
    given = {"11": a11, "12": a12, "13": a13, "33": a33}
    entry = {ij: define(f"{name}_{ij}", value) for ij, value in given.items()}
    entry["22"] = define(f"{name}_22", subs(entry["11"], EXCHANGE))
    entry["23"] = define(f"{name}_23", subs(entry["13"], EXCHANGE))
    return Matrix(3, 3, lambda i, j: entry[f"{min(i, j) + 1}{max(i, j) + 1}"])


def quadratic(matrix, vector=VECTOR):
    return sum(matrix[i, j] * vector[i] * vector[j] for i in range(3) for j in range(3))


def squared_length(vector=VECTOR):
    return sum(v**2 for v in vector)


def polarized(g, h):
    return (Form[g + h] - Form[g - h]) / 4


A = symmetric(
    "A",
    a11=Form[phi_X],
    a12=polarized(phi_X, phi_Y),
    a13=polarized(phi_X, phi_X * phi_Y),
    a33=Form[phi_X * phi_Y],
)
A0 = symmetric(
    "A_0",
    a11="(lambda^2 + d*X_bar_0^2)/2",
    a12=-X0 * Y0 * sigma_X * sigma_Y * (s**2 + 2 * s - 1) / 2,
    a13=-X0 * sigma_Y * (1 - s) / 2,
    a33=1,
)
# A = diag(J, J, 1) (A_0 + Err) diag(J, J, 1).
Err = symmetric(
    "Err",
    a11=A[0, 0] / J**2 - A0[0, 0],
    a12=A[0, 1] / J**2 - A0[0, 1],
    a13=A[0, 2] / J - A0[0, 2],
    a33=A[2, 2] - A0[2, 2],
)
SCALED = [J * alpha, J * beta, gamma]
