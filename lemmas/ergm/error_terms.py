"""The error terms of Theorems 2.1 and 3.1, written once as formulas in the norms.

Every edge has the same first-order bounds b and β. Second-order bounds are near or far.
"""

from sympy import log, sqrt, symbols

from proofcheck import define, operator, subs

from .index_pairs import F, by_overlap, over_edges, over_pairs
from .notation import SIZES, B, N, delta, epsilon, n

a, b, c_near, c_far = symbols("a b c_near c_far")
alpha, beta, gamma_near, gamma_far = symbols("alpha beta gamma_near gamma_far")
log_D_f, log_D_h, C0 = symbols("log_D_f log_D_h C_0")
c_ij = define("c_ij", by_overlap(c_near, c_far))
gamma_ij = define("gamma_ij", by_overlap(gamma_near, gamma_far))

# (2.4) and (2.5), for a function whose norms of order 0, 1 and 2 are A0, A1 and A2.
A0, A1, A2, log_D = symbols("A_0 A_1 A_2 D")
complexity = operator(
    "complexity", sqrt(n * over_edges[A1**2]) * epsilon / 4 + 3 * n * epsilon + log_D, A1, log_D
)
smoothness = operator(
    "smoothness",
    4 * sqrt(over_edges[A0 * A2 + A1**2] + over_pairs[A0 * A2**2 + A1**2 * A2 + 4 * A1 * A2] / 4)
    + sqrt(over_edges[A1**2]) * sqrt(over_edges[A2**2]) / 4
    + 3 * over_edges[A2]
    + log(2),
    A0,
    A1,
    A2,
)

# (3.3) to (3.7). Theorem 3.1 applies Theorem 2.1 to a function with the norms l, m and n_ij.
K = define("K", log(2) + 2 * a / n)
l = define("l", a + n * K)  # noqa: E741  (the paper's name)
m = define("m", b + 2 * K * beta / delta)
n_ij = define("n_ij", c_ij + 2 * K * gamma_ij / delta + 6 * K * beta**2 / (n * delta**2))
grid = define("grid", 12 * K * sqrt(over_edges[beta**2] / n) / (delta * epsilon))
printed_complexity = define("complexity_printed", complexity(m, log(grid) + log_D_f + log_D_h))
repaired_complexity = define(
    "complexity_repaired", complexity(m, log(1 + grid) + log_D_f + log_D_h)
)
constrained_smoothness = smoothness(l, m, n_ij)

# (3.9) to (3.11).
delta_0 = define("delta_0", sqrt(6) / n * sqrt(over_edges[alpha * gamma_ij + beta**2]))
epsilon_0 = define("epsilon_0", 2 * sqrt(6 / n))
eta_0 = define("eta_0", sqrt(6) / n * sqrt(over_edges[a * c_ij + b**2]))

# (4.3) to (4.8), with one constant C0 for them all. The bounds on h are those on f at B = 1.
log_net = define("net", C0 * B**4 * N / epsilon**4 * log(C0 * B / epsilon), B, epsilon)
NETS = {log_D_f: log_net(B, epsilon / 3), log_D_h: log_net(1, delta * epsilon / (6 * K))}
NORMS = {
    a: C0 * B * N**2,
    b: C0 * B,
    c_near: C0 * B / N,
    c_far: C0 * B / N**2,
    alpha: C0 * N**2,
    beta: C0,
    gamma_near: C0 / N,
    gamma_far: C0 / N**2,
}
on_graphs = operator("on_graphs", subs(F, NORMS), F)
graph_complexity = define("complexity_nets", subs(repaired_complexity, NETS))
GRAPHS = [*SIZES, (C0, ">=", 2)]

# What ψ and the supremum can differ by, whatever ε is: both lie between −a and a + n log 2.
trivial_error = on_graphs[2 * a + n * log(2)] / N**2
