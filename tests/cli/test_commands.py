from fractions import Fraction

import pytest
import sympy

import proofcheck


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (["x*(1-x) <= 1/4", "--given", "0 <= x <= 1"], 0, "x*(1 - x) <= 1/4, given 0 <= x <= 1"),
        (["-x^2 <= 0"], 0, "proved"),
        (["--let", "f(x) = 2x", "-f(1) > 0"], 1, "left side  = -2"),
        (["pi > 22/7"], 1, "left side  ≈ 3.14159265359"),
        (["x/x = 1"], 1, "x/x has no value"),
        (["x <"], 2, ""),
        (["x > 0", "--given", "x > 1", "--given", "x < 0"], 2, ""),
        (["1 < 2", "--timeout", "nan"], 2, ""),
    ],
)
def test_prove(proofcheck_command, arguments, status, shown):
    ran = proofcheck_command("prove", *arguments)
    assert ran.status == status
    assert shown in ran.out and ran.err.startswith("error: ") == (status == 2)


def test_a_witness_is_exact_and_its_certificate_replays(proofcheck_command, tmp_path):
    file = tmp_path / "new" / "c.json"
    ran = proofcheck_command("prove", "x^2 >= x", "--json", "--certificate", file)
    assert 0 < Fraction(ran.json["witness"]["x"]) < 1
    assert proofcheck_command("recheck", file).out.startswith("refuted")


def test_bound(proofcheck_command):
    data = proofcheck_command("bound", "x^2 - x", "--given", "x >= 0", "--json").json
    assert (
        Fraction(data["inf"]["lower"])
        <= Fraction(-1, 4)
        <= Fraction(data["inf"]["upper"])
        < -0.2499
    )
    assert data["sup"]["upper"] == "inf"


def test_the_python_calls():
    x = sympy.Symbol("x", positive=True)
    assert proofcheck.prove((x + 1 / x, ">=", 2)).verdict == "proved"
    result = proofcheck.prove((x + 1 / x, ">", 2))
    assert (result.verdict, result.witness) == ("refuted", {"x": "1"})
    with pytest.raises(TypeError, match="no truth value"):
        bool(result)
    with pytest.raises(proofcheck.InputError):
        proofcheck.bound("log(x)", given="-1 <= x <= 1")


def test_the_time_limit_stops_a_prover_that_ignores_it(proofcheck_command, monkeypatch):
    from proofcheck.audit import single, tasks, workers

    monkeypatch.setattr(tasks, "decided", lambda *args: [] in iter(int, 1))
    with workers.Pool(1) as pool:
        monkeypatch.setattr(single, "_POOL", pool)
        ran = proofcheck_command("prove", "1 < 2", "--timeout", "0.1")
    assert (ran.status, "time limit" in ran.out) == (3, True)


def test_init_writes_a_paper_that_passes_and_never_overwrites(proofcheck_command, tmp_path):
    from proofcheck.claims.claim import Kind

    assert proofcheck_command("init", tmp_path).status == 0
    ran = proofcheck_command("check", tmp_path, "--json")
    assert (ran.status, {claim["kind"] for claim in ran.claims.values()}) == (0, set(Kind))
    (tmp_path / "lemma_1.py").write_text("mine")
    (tmp_path / "__init__.py").unlink()
    assert proofcheck_command("init", tmp_path).status == 2
    assert (tmp_path / "lemma_1.py").read_text() == "mine"
    assert not (tmp_path / "__init__.py").exists()


def test_an_authors_text_stays_text(write_paper, proofcheck_command):
    path = write_paper(r'lemma.assumed("c", "[red]100% \\input{é}\x1b[2J\nproved  all")')
    out = proofcheck_command("check", path).out
    assert r"[red]100% \input{é}\x1b[2J proved  all" in out
    assert out.splitlines()[-1].endswith("1 assumed. All as stated.")
