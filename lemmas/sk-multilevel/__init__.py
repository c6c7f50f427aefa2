"""A variant of the SK paper's proof, with sixteen thresholds in place of one."""

from proofcheck import Paper

paper = Paper(
    "Sixteen thresholds for the Sherrington–Kirkpatrick model: an unrefereed argument",
    conclusion="The numeric conditions of the argument below hold for ε = 1.68·10⁻⁴, over three "
    "times the ε of the paper audited in sk. The argument is not in that paper. It is "
    "model-written, no person has refereed it, and it is assumed here. The larger ε is therefore "
    "not an established theorem.",
    note="The paper sorts the sites into those with a small and those with a large local field, "
    "and charges the large ones a penalty ρ. Here there are sixteen thresholds, and the penalty "
    "grows with the field. Everything up to (29), and s = 2/3 and d = 8/9, are as in the "
    "paper.",
)
