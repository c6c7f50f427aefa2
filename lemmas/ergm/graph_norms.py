"""(4.3) to (4.8): the norms of f and h for random graphs. Theorem 2.2 needs those of f too."""

from sympy import Abs, symbols

from proofcheck import Lemma

from . import index_pairs, section_2
from .notation import epsilon

zeta, s = symbols("zeta s")

lemma = Lemma(
    "Equations 4.3 to 4.8",
    "The norms of f and h",
    id="eq-4.3",
    uses=[section_2.densities, index_pairs.lemma],
)
lemma.assumed(
    "bounds",
    "Summing (2.8), (2.11) and (2.12) over the graphs H gives (4.3) to (4.8), with one constant "
    "C₀ ≥ 2 that depends on those graphs. Every error term grows with the norms, so it is largest "
    "at these bounds.",
)
PARAMETERS = [(epsilon, ">", 0), (s, ">=", 1), (zeta, "!=", 0)]
lemma.erratum(
    "(4.5) asks for a net of radius ε/(ζs), which is negative if ζ is. It means |ζ|.",
    printed=lemma.inequality("eq-4.5/as-printed", epsilon / (zeta * s), ">", 0, given=PARAMETERS),
    repaired=lemma.inequality(
        "eq-4.5/repaired", epsilon / (Abs(zeta) * s), ">", 0, given=PARAMETERS
    ),
    matters=False,
)
