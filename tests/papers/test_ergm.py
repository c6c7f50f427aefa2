"""The audit of the paper on constrained exponential random graphs."""

import shutil

import pytest

from proofcheck import load_paper
from proofcheck.provers.decide import decide

SOURCE = load_paper("ergm").path


def test_the_paper_checks_and_its_certificates_replay(proofcheck_command, tmp_path):
    ran = proofcheck_command("check", "ergm", "--json", "--certificates", tmp_path)
    assert ran.status == 0
    claims = ran.claims
    assert "unknown" not in ran.verdicts.values()
    for id in ("theorem-4.2/as-printed", "remark-1/as-printed"):
        assert (claims[id]["verdict"], claims[id]["assumes"]) == ("refuted", ["clique/one-term"])
    assert claims["theorem-3.1-upper/as-printed"]["verdict"] == "refuted"
    assert claims["enumeration/psi"]["verdict"] == "tested"
    assert claims["remark-2/convergence"]["rests_on_refuted"] == ["theorem-4.2/as-printed"]
    assert not any(c["rests_on_refuted"] for id, c in claims.items() if "theorem-4.1/" in id)
    assert proofcheck_command("recheck", tmp_path).status == 0


@pytest.fixture
def changed(tmp_path):
    """The paper with one piece of one module replaced."""

    def load(module, old, new):
        file = shutil.copytree(SOURCE, tmp_path / "ergm") / f"{module}.py"
        text = file.read_text(encoding="utf-8")
        assert text.count(old) == 1
        file.write_text(text.replace(old, new), encoding="utf-8")
        return load_paper(file.parent)

    return load


@pytest.mark.parametrize(
    ("id", "module", "old", "new"),
    [
        ("theorem-2.1/entropy", "notation", "xlogx(x) + xlogx", "2 * xlogx(x) + xlogx"),
        ("eq-2.7/mean/repaired", "section_2", "folded, 1 / N,", "folded, 1 / N**2,"),
        ("index-pairs/total", "index_pairs", "2 * n * (N - 2)", "2 * n * (N + 2)"),
        ("theorem-2.2/lower", "error_terms", "c_near: C0 * B / N,", "c_near: C0 * B,"),
        ("theorem-2.2/complexity", "theorem_2_2", "(B**3 * log(N) / N)", "(B**3 / N)"),
        ("eq-3.12/joins", "cutoff", "15(x + 1)^4", "14(x + 1)^4"),
        ("eq-3.12/bounds", "cutoff", "Rational(15, 8)", "Rational(14, 8)"),
        ("theorem-3.1-upper/eq-3.17", "error_terms", "log(2) + 2 * a", "log(2) - 2 * a"),
        ("theorem-3.1-lower/eq-3.39", "error_terms", "2 * sqrt(6 / n", "2 * sqrt(5 / n"),
        ("eq-4.3/eq-4.5/repaired", "graph_norms", "(Abs(zeta) * s)", "(-Abs(zeta) * s)"),
        ("theorem-4.1/eq-4.15", "error_terms", "(n * delta**2)", "(n * delta**3)"),
        ("theorem-4.1/eq-4.17", "theorem_4_1", "between(n**-QUARTER,", "between(n**-HALF,"),
        ("theorem-4.1/eq-4.21", "theorem_4_1", "N ** (3 * HALF) / delta", "N / delta"),
        ("theorem-4.1/kappa/above-8", "notation", '(kappa, ">", 8)', '(kappa, ">", 7)'),
        ("clique/fits", "clique", '(N, ">=", 106)', '(N, ">=", 60)'),
        ("theorem-4.2/gap", "theorem_4_2", 'gap="0.074"', 'gap="0.075"'),
        ("theorem-4.2/concave", "theorem_4_2", "Rational(9, 16)", "Rational(10, 16)"),
        ("remark-1/gap", "remarks", 'gap="0.0677"', 'gap="0.069"'),
        ("remark-2/growth/repaired", "remarks", '(kappa, "<=", 12)', '(kappa, "<=", 13)'),
        ("remark-2/rate/repaired", "remarks", '(kappa, "<=", 13)', '(kappa, "<=", 14)'),
    ],
)
def test_a_changed_formula_is_refuted(changed, id, module, old, new):
    claim = changed(module, old, new)[id]
    assert decide(claim.statement, timeout=120, hints=claim.hints).verdict == "refuted"


@pytest.mark.parametrize(
    ("id", "module", "old", "new"),
    [
        ("enumeration/psi", "enumeration", "0.13275677040342", "0.13275677040442"),
        ("eq-2.7/norms/small-N", "section_2", "terms), 2 * m)", "terms), m)"),
        ("index-pairs/small-N", "index_pairs", "(N - 3) / 2", "(N - 3) / 4"),
        ("clique/densities", "clique", "k * (k - 1) ** 2", "k**2 * (k - 1)"),
    ],
)
def test_a_changed_enumeration_fails(changed, id, module, old, new):
    assert not all(found.agrees for found in changed(module, old, new)[id].function())
