"""The argument, step by step. Its prose is assumed, and its algebra is checked."""

from itertools import permutations

from sympy import symbols

from proofcheck import Comparison, Lemma, evaluate, load_paper

from . import levels
from .levels import D, beta, h

sk = load_paper("sk")
g, z, D_1, D_2 = symbols("g z D_1 D_2")

checks = Lemma("Section 2", "Checks on step 4", id="step-4")
lemma = Lemma(
    "Section 1",
    "The argument, model-written and not refereed",
    id="argument",
    note="Take shares u₁ < … < u₁₆ and penalties D₁ > … > D₁₆ > 0, none of which depends on n. Put "
    "u₀ = 0, D₁₇ = 0 and ρₖ = Dₖ − Dₖ₊₁. Let Sₖ(z) be the sum of the ⌊uₖn⌋ smallest squares of z, "
    "and P(z) the sum of the ρₖSₖ(z). The paper has one level.",
)
lemma.assumed(
    "step-1",
    "Choose δ′ₖ < 1 − uₖ with KL(1 − uₖ, δ′ₖ) > ln 2, and put θₖ = tanh(βΦ⁻¹((1 + δ′ₖ)/2)). By "
    "Lemma 2.14 at each level, with high probability every state has more than uₖn sites whose "
    "conditional mean exceeds θₖ in size.",
    uses=[sk["lemma-2.14"]],
)
lemma.assumed(
    "step-2",
    "So Sₖ(w) is at most the sum of wᵢ² over those sites. As the θₖ decrease, P(w) is at most the "
    "sum of the wᵢ², each weighted by Dₖ for the first k whose threshold its site exceeds, or by "
    "0 if there is none.",
)
lemma.assumed(
    "step-3",
    "Theorems 2.11 and 2.13 allow any deterministic shift, so they apply with −P(z). As in (18), "
    "with high probability zᵀ(2βI − J)z + P(z) is, for unit z and up to o(1), at least the mean "
    "of the minimum of β‖g − z‖² + P(z), where g is Gaussian with covariance I/n.",
    uses=[sk["theorem-2.11"], sk["theorem-2.13"]],
)
lemma.assumed(
    "step-4",
    "Give the penalty Dₖ to the ranks between uₖ₋₁n and uₖn. Since the penalties decrease, P(z) "
    "is the least weighted sum of the zᵢ² over all orders of the sites. The minima over z and over "
    "orders commute. The first gives the weights h(D) = βD/(β + D) on the gᵢ². Since h increases, "
    "the second puts the largest weight on the smallest square.",
    uses=[checks],
)
lemma.assumed(
    "step-5",
    "That is the sum of (h(Dₖ) − h(Dₖ₊₁))Sₖ(g), with weights that are not negative. The proof of "
    "Claim 2.12 bounds the mean of Sₖ(g) below by m(uₖ) − o(1), where m(u) = πu³/6. So "
    "zᵀ(2βI − J)z ≥ (c − o(1))‖z‖² − P(z), where c is the sum of h(Dₖ)(m(uₖ) − m(uₖ₋₁)).",
    uses=[sk["claim-2.12"]],
)
lemma.assumed(
    "step-6",
    "Claim 3.3 holds for any function of the conditional mean X̄. So in (29) a site with penalty D "
    "has the coefficient κ(D) = (c − D)(1 − s(2 − s)X̄²) + K X̄². If each exceeds 2ε, the proof "
    "ends as in the paper: the strict inequalities pay for λ and the terms o(1).",
    uses=[sk["claim-3.3"]],
)
checks.inequality(
    "one-site",
    *(beta * (g - z) ** 2 + D * z**2, ">=", h(D) * g**2),
    given=[(beta, ">", 0), (D, ">=", 0)],
)
checks.inequality(
    "weights", h(D_1), ">=", h(D_2), given=[(beta, ">", 0), (D_1, ">=", D_2, ">=", 0)]
)


def minimum_by_search():
    import numpy as np

    penalties = np.array([2, 1, 1 / 2, 1 / 4, 0])
    weights = [evaluate(h(D), {beta: "1/2", D: str(penalty)}) for penalty in penalties]
    random = np.random.default_rng(1)
    for draw, g in enumerate(random.normal(size=(5, 5)), 1):
        best_for_an_order = g / (1 + 2 * np.array(list(permutations(penalties))))
        z = np.vstack([best_for_an_order, g * random.random((20_000, 5))])
        least = (((g - z) ** 2).sum(axis=1) / 2 + np.sort(z**2) @ penalties).min()
        yield Comparison(f"draw {draw}", float(least), "=", float(weights @ np.sort(g**2)), 1e-12)


checks.experiment(
    "minimum",
    "For n = 5, β = 1/2 and five seeded draws of g, the least value over all 120 orders and "
    "20,000 random z is the minimum that step 4 predicts.",
    minimum_by_search,
)

UP_TO_29 = ["fact-1.2", "proposition-2.7", "lemma-2.8", "lemma-2.9", "theorem-3.1", "lemma-3.2"]
UP_TO_29 += [f"theorem-1.5/{name}" for name in ("two-site", "eq-28", "eq-29")]

conclusion = Lemma("Section 4", "Theorem 1.5 with the larger ε, not established", id="conclusion")
conclusion.assumed(
    "larger-epsilon",
    "If the argument is right, and with the paper's own steps in prose up to (29), Theorem 1.5 "
    "holds for β < 1/2 + ε with this ε. Below 1/2 − ε, the paper's first case applies unchanged.",
    uses=[lemma, levels.lemma, *(sk[id] for id in UP_TO_29)],
)
