"""The two remarks after Theorem 4.2."""

from sympy import Rational, log

from proofcheck import Lemma, define

from . import clique, theorem_4_1, theorem_4_2
from .clique import claimed_error
from .notation import FIFTH, KAPPA, SIZES, B, N, eta, kappa

stars = Lemma("Theorem 4.2, first remark", "Stars", id="remark-1", uses=[theorem_4_1.lemma])
stars.erratum(
    "The remark that Theorem 4.2 holds for stars with any parameters is false. With the 2-star and "
    "ζ = (0, 5), the same clique beats the claimed limit by more than 0.0677.",
    printed=clique.as_printed(stars, "star", 5, 2, clique.star_density, gap="0.0677"),
    repaired=stars.assumed(
        "repaired",
        "For stars, (4.24) holds for large N if no parameter after the first is positive: by "
        "Jensen's inequality a constant graphon has the fewest stars, and the most entropy, of "
        "all with its edge density.",
    ),
)

rates = Lemma("Theorem 4.2, second remark", "Growth and rate", id="remark-2")
rates.assumed(
    "convergence",
    "For the triangle, ψ tends to the supremum in (4.24). The remark takes this from Theorem 4.2.",
    uses=[theorem_4_2.printed],
)

allowed = define("B_max", N ** ((kappa - 8) / (8 * kappa)) / log(N) ** Rational(1, 8))
rates.erratum(
    "The remark overlooks the last term of (4.24). For κ > 12, B can grow more slowly than the "
    "remark allows while the error bound tends to infinity. Up to κ = 12 the bound does tend to 0, "
    "so the most that B is allowed is the power 1/24 of N.",
    printed=rates.big_o(
        "growth/as-printed",
        claimed_error(B),
        1,
        given=[*SIZES, KAPPA, (B, "<=", allowed / log(N))],
        fixed=kappa,
    ),
    repaired=rates.big_o(
        "growth/repaired",
        claimed_error(B),
        eta ** (8 * FIFTH),
        given=[
            *SIZES,
            KAPPA,
            (kappa, "<=", 12),
            (eta, ">", 0),
            (eta, "<=", 1),
            (B, "<=", eta * allowed),
        ],
    ),
)
rates.big_o(
    "growth/best",
    B,
    N ** Rational(1, 24),
    given=[*SIZES, KAPPA, (claimed_error(B), "<=", 1)],
    note="No κ allows a higher power.",
)

printed_rate = N ** ((8 - kappa) / (5 * kappa)) * log(N) ** FIFTH
rates.erratum(
    "For the same reason the rate for fixed ζ follows only up to κ = 13. So the best rate is the "
    "power −1/13 of N, up to a logarithm.",
    printed=rates.big_o(
        "rate/as-printed", claimed_error(B), printed_rate, given=[*SIZES, KAPPA], fixed=[B, kappa]
    ),
    repaired=rates.big_o(
        "rate/repaired",
        claimed_error(B),
        printed_rate,
        given=[*SIZES, KAPPA, (kappa, "<=", 13)],
        fixed=B,
    ),
)
rates.big_o(
    "rate/best",
    N ** Rational(-1, 13),
    claimed_error(B),
    given=[*SIZES, KAPPA],
    note="No κ gives a better power.",
)
