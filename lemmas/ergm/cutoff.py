"""(3.12) to (3.14): the smooth cut-off that stands in for the constraint."""

from sympy import Abs, Rational, sqrt, symbols

from proofcheck import Lemma, between, define, diff, subs, use

from .notation import HALF, delta, t, x

K = symbols("K")
g = define("g", "10(x + 1)^3 - 15(x + 1)^4 + 6(x + 1)^5 - 1", x)
g1, g2 = diff(g(x), x), diff(g(x), x, 2)
L1, L2 = define("L_1", Rational(15, 8)), define("L_2", "10/sqrt(3)")
RAMP = between(-1, x, 0)

lemma = Lemma(
    "Equations 3.12 to 3.14",
    "The cut-off",
    id="eq-3.12",
    note="The polynomial is meant for −1 ≤ x ≤ 0 only. Outside, g is constant.",
)
lemma.identity(
    "joins",
    [subs(f, {x: end}) for end in (-1, 0) for f in (g(x), g1, g2)],
    [-1, 0, 0, 0, 0, 0],
    note="So g is twice continuously differentiable on the whole line.",
)
lemma.identity("slope", g1, 30 * x**2 * (x + 1) ** 2)
bounds = lemma.claim(
    "bounds", [(Abs(g(x)), "<=", 1), (Abs(g1), "<=", L1), (Abs(g2), "<=", L2)], given=RAMP
)
lemma.identity("sharp", [subs(g1, {x: -HALF}), subs(g2, {x: -HALF - sqrt(3) / 6})], [L1, L2])
lemma.claim("printed-bounds", [(L1, "<=", 2), (L2, "<=", 6)])

psi = define("psi", K * g((t - x) / delta))
lemma.claim(
    "eq-3.14",
    [
        (Abs(psi), "<=", K),
        (Abs(diff(psi, x)), "<=", 2 * K / delta),
        (Abs(diff(psi, x, 2)), "<=", 6 * K / delta**2),
    ],
    given=[(K, ">", 0), (delta, ">", 0), between(t, x, t + delta)],
    hints=[use(bounds, {x: (t - x) / delta})],
    note="ψ is even, and constant where |x| is not between t and t + δ.",
)
