"""Theorem 4.2, which is false as printed, and what is left of it."""

from sympy import Rational, floor, symbols

from proofcheck import Lemma, between, define, diff, integer

from . import clique, theorem_4_1
from .clique import WIDTH, claimed_error, in_window, phi, zeta
from .notation import DENSITY, HALF, KAPPA, SIZES, B, I, N, kappa, t, x

c, p, r, rho, gap = symbols("c p r rho gap")

lemma = Lemma("Theorem 4.2", "The limit for non-negative parameters", uses=[theorem_4_1.lemma])
printed = clique.as_printed(lemma, "triangle", 2, 3, clique.triangle_density, gap="0.074")
repaired = lemma.erratum(
    "Theorem 4.2 is false. Take the triangle, ζ = (0, 2), e = 1/2 and t = 1/100. For every N ≥ 106 "
    "a single clique fits the constraint and puts ψ more than 0.074 above the claimed limit, while "
    "the claimed error tends to 0. The limit is right where the function in (4.24) has the same "
    "maximum on the window as its concave envelope. Theorem 4.1 is not affected.",
    printed=printed,
    repaired=lemma.assumed(
        "repaired",
        "Let φ be the function in (4.24), S its maximum on the window, and S* that of its concave "
        "envelope on [0, 1]. For large N, ψ lies between S and S*, up to the errors of (4.24): by "
        "Hölder's inequality a graphon g scores at most the mean of φ(g), and by Jensen's that is "
        "at most the envelope at its edge density. So (4.24) holds if φ is concave, or has a "
        "global maximum in the window.",
    ),
)
lemma.inequality(
    "concave",
    diff(phi(zeta, 3, x), x, 2),
    "<=",
    0,
    given=[between(0, zeta, Rational(9, 16)), between(0, x, 1, strict=True)],
    note="So for the triangle the printed limit is right, in every window, while ζ₂ ≤ 9/16.",
)

# A clique on a share c of the vertices has edge density c², triangle density c³ and no entropy.
lemma.erratum(
    "This is the step that fails. (4.29), (4.30) and (4.33) take the supremum over graphons to be "
    "at a constant. The cited result says so only without a constraint.",
    printed=lemma.inequality(
        "eq-4.29/as-printed",
        2 * c**3,
        "<=",
        phi(2, 3, HALF + WIDTH),
        given=[between(0, c, 1), in_window(c**2)],
    ),
    repaired=repaired,
)

# Two blocks of shares c and 1 − c, with densities p and q inside and r across; ρ in all.
q = define("q", (rho - c**2 * p - 2 * c * (1 - c) * r) / (1 - c) ** 2)
triangles = c**3 * p**3 + 3 * c * (1 - c) * r**2 * (c * p + (1 - c) * q) + (1 - c) ** 3 * q**3
score = define(
    "score", zeta * triangles - (c**2 * I(p) + 2 * c * (1 - c) * I(r) + (1 - c) ** 2 * I(q)) / 2
)
lemma.table(
    "two-blocks",
    (score - phi(zeta, 3, x), ">=", gap),
    columns=[zeta, t, c, p, r, rho, gap],
    rows=[
        ("4/3", "1e-4", "2/7", "1/9", "1/5", "1/2", "5.3e-4"),
        ("1.3252", "1e-7", "2/7", "0.111", "0.202", "1/2", "4.8e-6"),
        ("1.31", "1/100", "3/11", "2/17", "3/14", "0.50999", "5.2e-4"),
    ],
    given=between(HALF - t, x, HALF + t),
    note="Graphons with two blocks beat every constant in the window already at these smaller ζ₂.",
)

# The attainable edge density that is nearest to 1/2.
nearest = define("nearest", 2 * floor(N**2 / 4 + HALF) / N**2)
lemma.erratum(
    "The lower bound of (4.24) is stated for every N, but for e = 1/2, t = 1/100 and N = 3, 5 or 7 "
    "no graph fits the constraint, and ψ is −∞. It needs N to be large.",
    printed=lemma.inequality(
        "small-N/as-printed", *in_window(nearest), given=[integer(N), (N, ">=", 2)]
    ),
    repaired=lemma.inequality(
        "small-N/repaired", *in_window(nearest), given=[integer(N), (N, ">=", 10)]
    ),
    matters=False,
)

# What the empty diagonal takes from the triangle term of f/N², at constant x.
diagonal_loss = zeta * x**3 * (1 - (N - 1) * (N - 2) / N**2)
WEIGHTS = [*SIZES, DENSITY, between(0, zeta, B)]
lemma.erratum(
    "The O(1/N) of (4.31) and (4.32) grows with ζ. It is O(B/N), which (4.24) has room for.",
    printed=lemma.big_o("eq-4.31/as-printed", diagonal_loss, 1 / N, given=WEIGHTS),
    repaired=lemma.big_o("eq-4.31/repaired", diagonal_loss, B / N, given=WEIGHTS),
    matters=False,
)
lemma.big_o(
    "eq-4.24/error",
    theorem_4_1.final_rate + B * N ** (-1 / kappa) + B / N,
    claimed_error(B),
    given=[*SIZES, KAPPA],
    note="The error of (4.24) does cover those of Theorem 4.1, (4.31) and (4.33).",
)
lemma.erratum(
    "(4.24) and (4.27) to (4.33) end their sums at k, which elsewhere counts vertices.",
    printed=lemma.assumed("index/as-printed", "The last parameter has the index k."),
    repaired=lemma.assumed("index/repaired", "The last parameter has the index s."),
    matters=False,
)
