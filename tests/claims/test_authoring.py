import subprocess
import sys

import pytest

import proofcheck
from proofcheck import InputError, evaluate, load_paper
from proofcheck.syntax.text import statement_text


def stated(path, name):
    return statement_text(load_paper(path)[f"lemma-1/{name}"].statement)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, proofcheck; print({'flint', 'sympy', 'lark', 'typer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_public_names_are_not_hidden_by_modules():
    assert all(callable(getattr(proofcheck, name)) for name in proofcheck.__all__)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('identity("c", ["a", "b"], ["u", "v"])', "a = u and b = v"),
        ('identity("c", ["a", "b"], 0)', "a = 0 and b = 0"),
        ('inequality("c", 0, "<=", "x", "<", 1)', "0 <= x < 1"),
        ('big_o("c", "k*n", "n", fixed="k")', "k*n = O(n), for fixed k"),
        ('expansion("c", "sin(x)", "x", remainder="x^2")', "sin(x) = x + O(x^2)"),
        ('expansion("c", "sin(x)", "x", remainder="x^3")', "sin(x) = x + O(abs(x^3))"),
    ],
)
def test_claims_are_read_as_written(write_paper, source, expected):
    assert stated(write_paper(f"lemma.{source}"), "c") == expected


def test_assumptions_of_symbols_become_hypotheses(write_paper):
    path = write_paper("""
        from sympy import Symbol
        p = Symbol("p", positive=True)
        lemma.expansion("c", p**2, 0, remainder=p**2)
    """)
    assert "given" in stated(path, "c")


def test_text_sees_definitions_but_not_other_variables(write_paper):
    path = write_paper("""
        eps, n = parameter("epsilon", "0.1"), 3
        h = define("h", "x^2", "x")
        lemma.claim("c", "h(epsilon) < n")
    """)
    assert load_paper(path)["lemma-1/c"].statement.variables == ("n",)


def test_text_in_a_definition_sees_earlier_ones(write_paper):
    path = write_paper("""
        eps = parameter("epsilon", "0.1")
        c = define("c", "2epsilon")
        E = operator("E", "sum(c*F, y in {-1, 1})", "F")
        lemma.claim("c", "E[y] < x")
    """)
    assert load_paper(path)["lemma-1/c"].statement.variables == ("x",)


def test_text_in_the_sympy_vocabulary_sees_definitions(check_paper):
    ran = check_paper("""
        eps, f = parameter("epsilon", "0.1"), define("f", "x^2")
        lemma.identity("slope", diff("f", "x"), 0)
        lemma.claim("small", "x < 1", given=between(0, "x", "epsilon"))
        lemma.identity("case", piecewise((1, "epsilon < 1"), 2), 1)
    """)
    assert ran.verdicts == {"slope": "refuted", "small": "proved", "case": "proved"}


def test_assumptions_pass_through_a_typed_definition(write_paper):
    path = write_paper("""
        from sympy import Symbol
        q = define("q", Symbol("p", positive=True) + 1)
        r = define("r", "q + 1")
        lemma.claim("c", "r > 2")
    """)
    assert stated(path, "c") == "r > 2, given p > 0"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('lemma.claim("c", "x > 0", givne="x > 1")', "did you mean given"),
        ('lemma.claim("c", 1 < 2)', "before it could be checked"),
        ('lemma.identity("c", 0.1, 1)', "not exact"),
        ('lemma.identity("c", [1, 2], [1])', "equally long"),
        ('lemma.identity("c", [], [])', "not empty"),
        ('lemma.claim("c", "1 < 2"); lemma.claim("c", "1 < 3")', "already has a claim"),
        ('Lemma("lemma 1")', "is taken"),
        ('lemma.claim("../c", "1 < 2")', "cannot be the name"),
        ('lemma.claim("c", "1 < 2", role="figures")', "role is"),
        ('lemma.claim("c", "1 < 2", timeout=0)', "timeout"),
        ('lemma.claim("c", "1 < 2", uses=["lemma-2"])', "uses takes claims"),
        ('lemma.claim("c", "1 < 2", hints=[use(lemma.assumed("a", "Prose."))])', "formal"),
        ('lemma.constant("c", "2*x")', "depends on x"),
        ('lemma.expansion("c", "x", 0, remainder="x*y")', "variable="),
        ('lemma.table("c", "k < b", [(1, 2), (3,)], columns=["k", "b"])', "row 2"),
        ('lemma.table("c", "k < 5", [(1, 2)], columns=["k", "b"])', "printed=b"),
        ('lemma.table("c", "k = b", [{"k": 1, "b": "1/3"}], rounding="up")', "must be a decimal"),
        ('lemma.table("c", "k = b", [{"k": 1, "b": -exact("1.0")}], rounding="up")', "a decimal"),
        ('lemma.table("c", "k = b", [(5, 1, 1)], columns=["k", "k", "b"])', "one name"),
        ('g, f = define("g", "f + 1"), define("f", 1); lemma.claim("c", "g = 2")', "before it is"),
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("def f(:", "syntax"),
        ("from . import neighbour", "name the folder"),
        ("load_paper(__file__)", "needs itself"),
    ],
)
def test_a_mistake_names_its_cause_and_its_line(write_paper, source, message):
    with pytest.raises(InputError, match=rf"(?s)paper\.py, line 3: .*{message}"):
        load_paper(write_paper(source))


def test_a_folder_is_loaded_in_the_order_of_the_paper(tmp_path):
    labels = {"a": "Overview", "b": "Lemma A.1", "c": "Claim 2.12", "d": "Lemma 2.4"}
    for module, label in labels.items():
        (tmp_path / f"{module}.py").write_text(
            "from proofcheck import Lemma\nfrom .shared import CLAIM\n"
            f"lemma = Lemma({label!r})\nlemma.claim('c', CLAIM)\n"
        )
    (tmp_path / "shared.py").write_text("\ufeffCLAIM = '1 < 2'\r\n", encoding="utf-8")
    (tmp_path / "test_other.py").write_text("1 / 0")
    paper = load_paper(tmp_path)
    ids = [lemma.id for lemma in paper.lemmas]
    assert ids == ["lemma-2.4", "claim-2.12", "lemma-a.1", "overview"]
    assert paper.d.lemma is paper["lemma-2.4"]
    assert load_paper(str(tmp_path)) is paper
    assert not (tmp_path / "__pycache__").exists()


def test_a_claim_cannot_be_added_to_another_paper(write_paper):
    other = write_paper('lemma.claim("c", "1 < 2")')
    path = write_paper(f'load_paper({str(other)!r})["lemma-1"].claim("mine", "2 < 1")')
    with pytest.raises(InputError, match="already loaded"):
        load_paper(path)


def test_a_paper_without_claims_is_refused(write_paper, tmp_path):
    with pytest.raises(InputError, match="states no claims"):
        load_paper(write_paper(""))
    with pytest.raises(InputError, match="neither a path nor a bundled paper"):
        load_paper(tmp_path / "absent")


def test_evaluate_survives_cancellation():
    assert evaluate("exp(x) - 1", {"x": "1e-60"}) == pytest.approx(1e-60, rel=1e-14, abs=0)


@pytest.mark.parametrize("expression", ["x/x", "log(x)", "sqrt(x - 1)", "x + y"])
def test_evaluate_refuses_what_has_no_value(expression):
    with pytest.raises(InputError, match="value"):
        evaluate(expression, {"x": 0})
