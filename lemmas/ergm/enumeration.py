"""The normalisation constants (1.3) and (1.4), summed over every graph on a few vertices."""

from proofcheck import Comparison, Lemma

# Model-labelled values from a separate enumeration: (N, ζ₁, ζ₂) gives ψ free and constrained.
REFERENCE = {
    (5, -0.5, 0.5): (0.13275677040342, 0.06609450133625),
    (6, -0.5, 0.5): (0.13899414210563, 0.07499660199830),
    (7, -0.5, 0.5): (0.14345603184720, 0.10371834864697),
    (5, 0, 2): (0.96030590923533, 0.52400234593244),
    (6, 0, 2): (1.1112520964275, 0.61084958041438),
    (7, 0, 2): (1.2245713320162, 0.65972449723229),
}


def normalisation_constants():
    from proofcheck.sampling import GraphModel, normalisation_constant

    for (N, *zeta), (free, constrained) in REFERENCE.items():
        for name, window, value in (
            ("ψ", (), free),
            ("constrained ψ", ("1/2", "1/10"), constrained),
        ):
            found = normalisation_constant(GraphModel(N, *zeta, "triangle", *window))
            label = f"{name} at N = {N}, ζ = ({zeta[0]}, {zeta[1]})"
            yield Comparison(label, found, "=", value, 1e-13)


lemma = Lemma("Enumeration", "The normalisation constants for small N")
lemma.experiment(
    "psi",
    "Enumeration in floating point: for the edge–triangle model on 5, 6 and 7 vertices, free and "
    "with the edge density within 1/10 of 1/2, ψ matches model-labelled reference values to 10⁻¹³.",
    normalisation_constants,
)
