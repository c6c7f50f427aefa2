import json
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck.audit.recheck import _grounds
from proofcheck.kernel.certificate import Certificate, Verdict


@pytest.fixture
def certificates(check_paper, tmp_path):
    source = """
        h = define("h", "x*(1-x)", "x")
        lemma.claim("true", "h(x) <= 1/4", given="0 <= x <= 1")
        lemma.claim("false", "h(x) <= 1/5", given="0 <= x <= 1")
        lemma.assumed("cited", "A theorem.", "y > 7", given="y > 8")
        lemma.table("t", "k < b", [(1, 2), (2, 3)], columns=["k", "b"])
        lemma.constant("50% é", "sqrt(2)")
    """
    check_paper(source, "--certificates", tmp_path / "out")
    return tmp_path / "out"


def test_it_prints_what_it_accepted_and_imports_no_prover(certificates):
    command = [sys.executable, "-X", "importtime", "-m", "proofcheck", "recheck", certificates]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    for shown in ("h(x) <= 1/4, given 0 <= x <= 1", "where h(x) = ", "y > 7", "Accepted 6 of 6"):
        assert shown in ran.stdout
    assert "proofcheck.kernel.judge" in ran.stderr
    assert not any(name in ran.stderr for name in ("provers", "sympy", "numpy", "claims.loader"))


def test_altered_certificates_are_rejected(certificates, proofcheck_command):
    true = certificates / "paper/lemma-1/true.json"
    original = true.read_text()
    alterations = (
        json.dumps({**json.loads(original), "verdict": "refuted"}),
        original.replace('"1/4"', '"1/5"').replace('["num","4"]', '["num","5"]'),
        original[:-20],
        "",
    )
    for altered in alterations:
        assert altered != original
        true.write_text(altered)
        ran = proofcheck_command("recheck", certificates)
        assert (ran.status, "Accepted 5 of 6" in ran.out) == (1, True)
    true.write_bytes(b"\xef\xbb\xbf" + original.replace("\n", "\r\n").encode())
    assert proofcheck_command("recheck", true).status == 0


def test_a_missing_premise_is_rejected(certificates, proofcheck_command):
    true = certificates / "paper/lemma-1/true.json"
    content = json.loads(true.read_text())
    true.write_text(json.dumps({**content, "premises": [content["statement"]]}))
    ran = proofcheck_command("recheck", certificates)
    assert (ran.status, "premise" in ran.out) == (1, True)


def test_premises_are_traced_to_the_ground():
    files = {
        "top": ("proved", ["middle"]),
        "middle": ("proved", ["cited"]),
        "cited": ("assumed", []),
        "false": ("refuted", []),
        "on-false": ("proved", ["false"]),
        "hen": ("proved", ["egg"]),
        "egg": ("proved", ["hen"]),
    }
    judged = {
        Path(name): {"digest": name, "premises": used, "certificate": Certificate(None, Verdict(v))}
        for name, (v, used) in files.items()
    }
    grounds = {str(file): assumes for file, assumes in _grounds(judged).items()}
    assert grounds == {"top": ("cited",), "middle": ("cited",), "cited": (), "false": ()}


def test_nothing_to_recheck_is_bad_input(tmp_path, proofcheck_command):
    assert proofcheck_command("recheck", tmp_path).status == 2
    assert proofcheck_command("recheck", tmp_path / "absent.json").status == 2
