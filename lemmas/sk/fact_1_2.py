"""Fact 1.2, and the identities (1), (7) and (25) that go with it."""

from proofcheck import Lemma

from .three_spins import COUPLINGS, FOR_THREE_SPINS, ORDERED_PAIRS, E, L, energy, f, generator

lemma = Lemma("Fact 1.2", "From curvature to the spectral gap")
lemma.identity("eq-1", E[f * generator[f]], energy, given=COUPLINGS, note=FOR_THREE_SPINS)
lemma.identity(
    "eq-7-25",
    E[generator[f] ** 2],
    energy + sum(E[L[i][f] * L[j][f]] for i, j in ORDERED_PAIRS),
    given=COUPLINGS,
    note=FOR_THREE_SPINS,
)
lemma.assumed(
    "proof",
    "(1) and (25) hold for every n. If ⟨L f, L f⟩ ≥ ε⟨L f, f⟩ for all f, then the spectral gap of "
    "the dynamics is at least ε/n.",
)

POSITIVE = "k, epsilon > 0"
lemma.erratum(
    "The last term in the proof has lost its factor ε.",
    printed=lemma.identity(
        "last-term/as-printed", "epsilon*k*(g/sqrt(k))^2", "g^2", given=POSITIVE
    ),
    repaired=lemma.identity(
        "last-term",
        *("epsilon*k*(g/sqrt(k))^2", "epsilon*g^2"),
        given=POSITIVE,
        note="For an eigenfunction g of eigenvalue k, the proof takes f = g/√k.",
    ),
    matters=False,
)
