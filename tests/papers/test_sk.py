"""The bundled SK papers pass, and each of their lemmas fails once it is altered."""

import json
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest

from proofcheck.claims.loader import bundled_papers

SHARP = {
    "i": 4,
    "ii": 4,
    "iii": 1,
    "iv": 0.5,
    "v": 1.027170597595,
    "vi": 2,
    "vii": 0.649282503628,
    "viii": 1,
}

# The claim that must break, its module, the text there, and what replaces the text.
ALTERATIONS = [
    ("overview/with-fields", "overview", "(1 - J_bar * x * y) / den", "(1 + J_bar * x * y) / den"),
    ("fact-1.2/eq-7-25", "fact_1_2", "energy + sum(", "energy - sum("),
    ("proposition-1.4/eq-2", "proposition_1_4", "-b * energy", "-b * energy / 2"),
    ("theorem-1.5/eq-29", "theorem_1_5", "energy + B +", "energy - B +"),
    ("corollary-1.6/eq-6/deviation", "corollary_1_6", "> sqrt(2n)", "> sqrt(3n)"),
    ("fact-2.2/affine", "fact_2_2", "(at_plus - at_minus) / 2", "(at_plus + at_minus) / 2"),
    ("lemma-2.3/means", "lemma_2_3", "(X0 + J_bar * y)", "(X0 - J_bar * y)"),
    ("lemma-2.4/mean", "lemma_2_4", "sigma_Y**2 * x", "sigma_Y * x"),
    ("lemma-2.5/printed-constant", "lemma_2_5", "4 * J_bar**2", "399 * J_bar**2 / 100"),
    ("lemma-2.6/remainder", "lemma_2_6", "(x * y - X0 * Y0)", "(x * y + X0 * Y0)"),
    ("lemma-2.9/tail", "lemma_2_9", "exp(-(z**2))", "exp(-2 * z**2)"),
    ("lemma-2.10/eq-20/exponent", "lemma_2_10", "3600)", "3601)"),
    ("claim-2.12/truncation", "claim_2_12", '"pi*delta^3/6"', '"pi*delta^3/5"'),
    ("lemma-2.14/covariance", "lemma_2_14", "(n - 2) * (i == k)", "(n - 1) * (i == k)"),
    ("constants/printed/eq-21", "constants", '"0.69317"', '"0.69318"'),
    ("constants/printed/eq-34", "constants", '">=", "0.66662222"', '">=", "0.66662223"'),
    ("constants/printed/eq-35", "constants", '"0.0001098"', '"0.0001099"'),
    ("constants/printed/eq-36", "constants", "0.00699758", "0.00699759"),
    ("constants/printed/eq-37", "constants", "0.00010986", "0.00010987"),
    ("constants/printed/eq-39", "constants", "0.000110109", "0.000110119"),
    ("theorem-3.1/lambda-0.001/sharp", "theorem_3_1", '"1.81e-6"', '"1.80e-6"'),
    ("lemma-3.2/repaired", "lemma_3_2", "three.D) - B_3", "three.D) + B_3"),
    ("claim-3.3/three-spins", "claim_3_3", "(2 - s) * X_bar[1]", "(2 + s) * X_bar[1]"),
    ("limit-matrix/sum-of-squares", "limit_matrix", "(d - 2s^2)", "(d - s^2)"),
    ("lemma-4.1/entry-12", "local_form", "2 * s - 1) / 2", "2 * s + 1) / 2"),
    ("section-5/eq-68", "section_5", "(s**2 - 1) * scale", "(s**2 + 1) * scale"),
    ("lemma-5.1/moments", "lemma_5_1", "for a in range(3)", "for a in range(3, 4)"),
    ("lemma-5.2/i", "lemma_5_2", "1 - 2 * J_bar", "1 + 2 * J_bar"),
    ("lemma-5.2/ii", "lemma_5_2", "1, remainder=J_bar,", "1, remainder=J_bar**2,"),
    ("lemma-5.2/iii", "lemma_5_2", "+ 2 * X0 * Y0", "+ 3 * X0 * Y0"),
    ("lemma-5.2/iv", "lemma_5_2", "phi_Y]],\n    0,", "phi_Y]],\n    J_bar / 1000,"),
    ("lemma-5.2/v", "lemma_5_2", "phi_Y], 1,", "phi_Y], 2,"),
    ("lemma-5.2/vi", "lemma_5_2", "(s + 1) ** 2", "(s**2 + 1)"),
    ("lemma-5.2/vii", "lemma_5_2", "(s - 1) * Y0 * sigma_X", "(s - 1) * Y0 * sigma_Y"),
    ("lemma-5.2/viii", "lemma_5_2", "(s - 1) ** 2", "(s - 1) ** 3"),
    ("experiments/two-spins", "experiments", "(x + s * X_bar)", "(x - s * X_bar)"),
]


def checked(*arguments):
    command = [sys.executable, "-m", "proofcheck", "check", "--json", *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    assert ran.stdout, ran.stderr
    return json.loads(ran.stdout)


def by_id(entries, paper="sk"):
    return {entry["id"]: entry for entry in entries if entry["paper"] == paper}


def altered_copy(folder):
    shutil.copytree(bundled_papers()["sk"], folder)
    for _, module, old, new in ALTERATIONS:
        path = folder / f"{module}.py"
        source = path.read_text(encoding="utf-8")
        assert source.count(old) == 1, (module, old)
        path.write_text(source.replace(old, new), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def audit():
    return checked("sk", "sk-multilevel")


@pytest.fixture(scope="module")
def altered(tmp_path_factory):
    copy = altered_copy(tmp_path_factory.mktemp("altered") / "sk")
    return by_id(checked(copy, *(f"--only={id}" for id, *_ in ALTERATIONS))["claims"])


def test_every_claim_is_as_stated_and_as_locked(audit):
    assert [claim["id"] for claim in audit["claims"] if not claim["ok"]] == []
    assert (audit["lock_changes"], audit["ok"]) == ([], True)


def test_the_constants_of_lemma_5_2_are_within_five_percent_of_sharp(audit):
    claims = by_id(audit["claims"])
    for item, sharp in SHARP.items():
        assert sharp <= Fraction(claims[f"lemma-5.2/{item}"]["constant"]) <= 1.05 * sharp


def test_the_main_theorem_has_assumptions_and_the_local_inequality_none(audit):
    lemmas = by_id(audit["lemmas"])
    assert lemmas["theorem-3.1"]["assumes"] == []
    assert {"theorem-2.11/cited", "theorem-1.5/limit"} <= set(lemmas["theorem-1.5"]["assumes"])
    assert not lemmas["theorem-1.5"]["rests_on_refuted"]


def test_the_larger_epsilon_is_only_assumed(audit):
    conclusion = by_id(audit["claims"], "sk-multilevel")["conclusion/larger-epsilon"]
    assert conclusion["verdict"] == "assumed"
    assert "argument/step-4" in conclusion["assumes"]


@pytest.mark.parametrize("id", [id for id, *_ in ALTERATIONS])
def test_an_altered_claim_is_refuted(altered, id):
    expected = "failed" if id.startswith("experiments/") else "refuted"
    assert (altered[id]["verdict"], altered[id]["ok"]) == (expected, False)


@pytest.mark.parametrize(
    ("setting", "broken"),
    [
        ("epsilon=5.4e-5", set()),
        ("epsilon=6e-5", {"eq-37", "eq-38"}),
        ("delta_prime=0.1332", {"eq-21"}),
        ("delta_prime=0.99", {"order"}),
        ("d=0.88", {"eq-26"}),
    ],
)
def test_other_parameters_name_what_breaks(proofcheck_command, setting, broken):
    ran = proofcheck_command("check", "sk", "--json", "--only", "constants", "--set", setting)
    failing = {id.partition("/")[2] for id, verdict in ran.verdicts.items() if verdict != "proved"}
    assert (failing, ran.status) == (broken, int(bool(broken)))


def test_sixteen_levels_allow_no_larger_epsilon(proofcheck_command):
    options = "--json", "--only=conditions/small-fields", "--set=epsilon=1.69e-4"
    ran = proofcheck_command("check", "sk-multilevel", *options)
    assert ran.verdicts == {"conditions/small-fields": "refuted"}


def test_tuning_nearly_reaches_the_best_epsilon(proofcheck_command):
    ran = proofcheck_command("tune", "sk", "--maximize", "epsilon", "--json", "--timeout", 600)
    assert 5.4e-5 <= Fraction(ran.json["parameters"]["epsilon"]) <= 5.494e-5
