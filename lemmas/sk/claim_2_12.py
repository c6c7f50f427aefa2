"""Claim 2.12: the supremum of the comparison process."""

from sympy import Min, pi, symbols

from proofcheck import Lemma, between, define, exact

a, b, beta, delta, g, g_1, g_2, rho, t, z = symbols("a b beta delta g g_1 g_2 rho t z")
POSITIVE = [(beta, ">", 0), (rho, ">", 0)]
SHARE = between(0, delta, 1, strict=True)

W = define("W", pi * beta * rho * delta**3 / (beta + rho))
needed = W / exact("6.1")

lemma = Lemma("Claim 2.12", "The comparison process")
lemma.erratum(
    "The claim gains W/120, which is too little for Lemma 2.10 and for the constant c. Its proof "
    "gives W/6, up to o(1), and that is what the paper goes on to use.",
    printed=lemma.inequality(
        "as-printed",
        W / 120,
        ">",
        needed,
        given=[*POSITIVE, SHARE],
        note="The claim itself is true for large n. What is refuted is that it is enough.",
    ),
    repaired=lemma.inequality("repaired", W / 6, ">", needed, given=[*POSITIVE, SHARE]),
)
lemma.identity("eq-18/square", 2 * beta * g * z, beta * (z**2 + g**2) - beta * (g - z) ** 2)
lemma.inequality(
    "eq-18",
    *(beta * a**2 + rho * b**2, ">=", beta * rho * (a + b) ** 2 / (beta + rho)),
    given=POSITIVE,
)
lemma.erratum(
    "After (18), the sum of the smallest squares of g is at most its sum over S, not equal to it.",
    printed=lemma.identity("smallest/as-printed", Min(g_1**2, g_2**2), g_1**2),
    repaired=lemma.inequality("smallest", Min(g_1**2, g_2**2), "<=", g_1**2),
    matters=False,
)
lemma.identity(
    "truncation",
    *("delta*t^2 - 4t^3/(3sqrt(2pi))", "pi*delta^3/6"),
    given=[SHARE, "t = sqrt(pi/2)*delta"],
)
lemma.erratum(
    "The bound πδ³/6 on the smallest squares treats δn as a whole number. At n = 1 their sum is "
    "empty. With ⌊δn⌋/n for δ the bound holds, and 6.1 absorbs the loss once δn ≥ 200.",
    printed=lemma.inequality(
        "order-statistics/as-printed", 0, ">=", pi * delta**3 / 6, given=SHARE
    ),
    repaired=lemma.inequality(
        "order-statistics",
        *((t - 1) ** 3 / 6, ">", t**3 / exact("6.1")),
        given=(t, ">=", 200),
        note="Here t is δn, and ⌊t⌋ > t − 1.",
    ),
    matters=False,
)
lemma.assumed(
    "proof",
    "By (18) and a truncation of the Gaussian, the expected supremum is at most 2β − W/6 + o(1).",
)
