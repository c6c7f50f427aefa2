"""Claim 3.3: the second moment of w."""

from proofcheck import Lemma

from . import fact_2_2, three_spins
from .fact_2_2 import ONE_SPIN, E, f, mean
from .three_spins import COUPLINGS, FOR_THREE_SPINS, L, X_bar, any_function, w
from .two_spins import s, x

Lf = f - E[f]
second_moment = E[((x + s * mean) * Lf) ** 2]

lemma = Lemma("Claim 3.3", "The second moment of w", uses=[fact_2_2.lemma])
lemma.erratum(
    "The last line in the proof of Claim 3.3 has the spin where its conditional mean belongs.",
    printed=lemma.identity(
        "conditional/as-printed", second_moment, E[(1 - s * (2 - s) * x**2) * Lf**2], given=ONE_SPIN
    ),
    repaired=lemma.identity(
        "conditional",
        second_moment,
        E[(1 - s * (2 - s) * mean**2) * Lf**2],
        given=ONE_SPIN,
        note="This is the claim given all other spins, for any n.",
    ),
    matters=False,
    extraction=True,
)
g = any_function("g", (2, 3))
lemma.identity(
    "three-spins",
    three_spins.E[g * w[1] ** 2],
    three_spins.E[g * (1 - s * (2 - s) * X_bar[1] ** 2) * L[1][three_spins.f] ** 2],
    given=COUPLINGS,
    note=f"{FOR_THREE_SPINS} Here g is any function of the other spins.",
)
lemma.assumed("proof", "For every n, the claim is the mean of its conditional form.")
