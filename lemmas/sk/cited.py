"""What the paper takes from the literature."""

from proofcheck import Lemma


def cited(label, title, prose):
    lemma = Lemma(label, title)
    lemma.assumed("cited", prose)
    return lemma


mixing = cited(
    "Theorem 1.1",
    "From the gap to the mixing time",
    "A Poincaré inequality with constant ε gives the mixing time O(n log(1/min μ)/ε).",
)
trace = cited(
    "Lemma 2.1",
    "A trace inequality",
    "If C ⪰ 0, then Tr(A C) is at most Tr(C) times the largest eigenvalue of A.",
)
operator_norm = cited("Proposition 2.7", "The norm of J", "‖J‖ tends to 2β in probability.")
row_norms = cited(
    "Lemma 2.8",
    "The rows of J",
    "The squared norm of a row of J tends to β². The paper proves this for one row, and (28) "
    "needs it for all rows at once, which a χ² tail bound gives.",
)
sudakov_fernique = cited(
    "Theorem 2.11",
    "Sudakov–Fernique",
    "Of two centred Gaussian processes, shifted by the same deterministic function, the one with "
    "the smaller increments has the smaller expected supremum.",
)
borell_tis = cited(
    "Theorem 2.13",
    "Borell–TIS",
    "The supremum of a Gaussian process with variances at most σ² exceeds its mean by t with "
    "probability at most exp(−t²/(8σ²)).",
)
