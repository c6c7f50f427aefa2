"""An audit of a paper on Glauber dynamics for the Sherrington-Kirkpatrick model."""

from proofcheck import Paper

paper = Paper(
    "Audit: a rank-1-perturbed trickledown theorem and the Sherrington–Kirkpatrick model",
    conclusion="The main theorem survives. Lemmas 4.1 and 5.2, the sum of squares and the decimals "
    "of (34) to (39) are right, and each error has a local repair. Theorem 3.1 is proved outright, "
    "with an explicit threshold that the paper does not give. Theorem 1.5 is not: it also rests on "
    "cited theorems and on steps in prose.",
    note="The audit was made from an extraction of the paper's text, which lacks the title, the "
    "authors and some of the prose. The title above is a description. Several of the paper's "
    "cross-references are stale, so numbers here are those printed beside each display.",
    notation={
        "E": r"\mathbb{E}[#1]",
        "E_0": r"\mathbb{E}_0[#1]",
        "E_given_x": r"\mathbb{E}[#1 \mid x]",
        "E_given_y": r"\mathbb{E}[#1 \mid y]",
        "phi_X": r"\varphi(X)",
        "phi_Y": r"\varphi(Y)",
        "sigma_X": r"\sigma_{X_0}",
        "sigma_Y": r"\sigma_{Y_0}",
        "E_mu": r"\mathbb{E}[#1]",
        "E_1": r"\mathbb{E}[#1]",
        "E_cal_n": r"\mathcal{E}(f)",
        "D_cal_n": r"\mathcal{D}(f)",
        "J_bar_star": r"\bar{J}^*",
        "Cov": r"\operatorname{Cov}(#1, #2)",
        "norm_J": r"\lVert J\rVert",
        "f_plus": "h(1)",
        "f_minus": "h(-1)",
        "Form": r"\mathcal{Q}(#1)",
        "Squares": r"\mathcal{S}",
        "L0_X": r"L^0_X[#1]",
        "L0_Y": r"L^0_Y[#1]",
        **{f"Err_{ij}": f"E_{{{ij}}}" for ij in (11, 12, 13, 22, 23, 33)},
        **{f"A_0_{ij}": f"(A_0)_{{{ij}}}" for ij in (11, 12, 13, 22, 23, 33)},
        "abs_X_i": r"\lvert\bar{X}_i\rvert",
    },
    regions=[("delta", "delta_prime"), ("epsilon", "rho")],
    timeout=120,  # the slowest claim needs a few seconds, but a machine may be busy
)
