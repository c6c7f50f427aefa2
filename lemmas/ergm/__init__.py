from proofcheck import Paper

paper = Paper(
    "Large deviations and exact asymptotics for constrained exponential random graphs",
    note="The findings concern the text that we were given; we found no later version. Equation "
    "numbers are the paper's. Angle brackets put a formula's norms at their bounds (4.3) to (4.8).",
    conclusion="Theorem 4.2 is false as printed: one clique beats the limit that it claims. The "
    "remark on stars falls with it. The upper bound of Theorem 3.1 is false too, but a small "
    "repair saves it, and Theorem 4.1 survives.",
    notation={
        "on_graphs": r"\left\langle #1 \right\rangle",
        "over_edges": r"\sum_{i} \left( #1 \right)",
        "over_pairs": r"\sum_{i,j} \left( #1 \right)",
        "E": r"\mathbb{E}[#1]",
        "phi": r"\varphi",
        "b": "b_i",
        "beta": r"\beta_i",
        "m": "m_i",
        "c_ij": "c_{ij}",
        "gamma_ij": r"\gamma_{ij}",
        "n_ij": "n_{ij}",
        "log_D_f": r"\log|\mathcal{D}_f|",
        "log_D_h": r"\log|\mathcal{D}_h|",
    },
)
