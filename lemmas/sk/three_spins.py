"""The notation for n spins, written out for n = 3, with any couplings and any function f."""

from itertools import combinations, permutations
from math import prod

from sympy import Symbol

from proofcheck import between, define, member, operator, total

from .two_spins import SPIN, F, s

n = 3
SITES = range(1, n + 1)
PAIRS = list(combinations(SITES, 2))
ORDERED_PAIRS = list(permutations(SITES, 2))
FOR_THREE_SPINS = f"Exact for n = {n}."


def vector(name):
    return {i: Symbol(f"{name}_{i}") for i in SITES}


def symmetric(entries):
    return entries | {(j, i): entry for (i, j), entry in entries.items()}


def dot(u, v):
    return sum(u[i] * v[i] for i in SITES)


x = vector("x")
SPINS = [member(x[i], SPIN) for i in SITES]
J = symmetric({(i, j): Symbol(f"J_{i}{j}") for i, j in PAIRS})
H = {i: define(f"H_{i}", sum(J[i, j] * x[j] for j in SITES if j != i)) for i in SITES}
hamiltonian = define("H_cal", sum(J[i, j] * x[i] * x[j] for i, j in PAIRS))  # half of x'Jx

# By (14), exp(x'Jx/2) is proportional to this weight, with J_bar_ij = tanh J_ij.
J_bar = {(i, j): Symbol(f"J_bar_{i}{j}") for i, j in PAIRS}
COUPLINGS = [between(-1, t, 1, strict=True) for t in J_bar.values()]
weight = define("m", prod(1 + t * x[i] * x[j] for (i, j), t in J_bar.items()))

ALL = tuple(x.values())
E = operator("E_mu", total(weight * F, ALL, SPIN) / total(weight, ALL, SPIN), F)
P = {
    i: operator(f"P_{i}", total(weight * F, x[i], SPIN) / total(weight, x[i], SPIN), F)
    for i in SITES
}
L = {i: operator(f"L_{i}", F - P[i][F], F) for i in SITES}
generator = operator("L_cal", sum(L[i][F] for i in SITES), F)
X_bar = {i: define(f"X_bar_{i}", P[i][x[i]]) for i in SITES}


def any_function(name, sites):
    subsets = (subset for k in range(len(sites) + 1) for subset in combinations(sites, k))
    monomials = {"".join(map(str, S)) or "0": prod(x[i] for i in S) for S in subsets}
    return define(name, sum(Symbol(f"{name}_{S}") * chi for S, chi in monomials.items()))


f = any_function("f", SITES)
w = {i: define(f"w_{i}", (x[i] + s * X_bar[i]) * L[i][f]) for i in SITES}
energy = define("E_cal_3", sum(E[L[i][f] ** 2] for i in SITES))
D = define("D_cal_3", sum(E[X_bar[i] ** 2 * L[i][f] ** 2] for i in SITES))
