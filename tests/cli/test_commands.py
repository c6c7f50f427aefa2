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
        (["(1 + sqrt(2))*(sqrt(2) - 1) > 2"], 1, "left side  = 1\n"),
        (["2 < e < 3"], 1, "Euler's number is exp(1)"),
        (["increasing(-x, x)"], 1, "second value = "),
        (["psd([[1, 2], [2, 1]])"], 1, "quadratic form = -"),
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


def test_bound_gives_one_value_for_a_constant(proofcheck_command):
    out = proofcheck_command("bound", "root(h(x) = 2, x, 1, 2)", "--let", "h(x) = x^2").out
    assert "where h(x) = x^2\n  value in [1.41421356237309" in out


def test_a_convexity_fails_by_its_chord():
    found = proofcheck.prove("convex(-x^2, x)")
    a, b, c = (Fraction(value) for value in found.witness.values())
    chord = -a * a + (b - a) * (a * a - c * c) / (c - a)
    sides = found.counterexample.left, found.counterexample.right
    assert [Fraction(str(side.value.lo)) for side in sides] == [-b * b, chord]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_macros_come_from_a_manuscript(proofcheck_command, tmp_path, encoding):
    manuscript = r"""% Poincaré
        \newcommand{\abs}[1]{%
          \left|#1\right|}
        \providecommand{\abs}[1]{#1}
        \begin{document} an open { brace
    """
    (file := tmp_path / "a.tex").write_text(manuscript, encoding=encoding, newline="\r\n")
    ran = proofcheck_command("prove", r"x^2 \le 1", "--given", r"\abs{x} \le 1", "--macros", file)
    assert (ran.status, "given abs(x) <= 1" in ran.out) == (0, True)


def test_check_prints_each_definition_once(write_paper, proofcheck_command):
    path = write_paper('for k in "12": lemma.claim(k, f"c < {k}", let="c = 1/2")')
    assert proofcheck_command("check", path).out.count("where c = 1/2") == 1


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
