import math
import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from proofcheck.audit.papers import audit_papers
from proofcheck.audit.sketches import sketch
from proofcheck.claims.loader import load_paper
from proofcheck.errors import InputError
from proofcheck.render.report.document import macros_tex, report_tex
from proofcheck.render.report.pdf import build_pdf

needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and poppler"
)


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "every.py"
    shutil.copy(Path(__file__).with_name("every_kind.py.txt"), path)
    paper = load_paper(path)
    (audit,) = audit_papers([paper], update_constants=True, timeout=300, for_report=True)
    return replace(audit, lock_changes=()), sketch(paper, audit)


def compiled(folder, source):
    """The text of each page, and TeX's log."""
    (folder / "a.tex").write_text(source, encoding="ascii")
    pdf, log = build_pdf(folder / "a.tex")
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    return [" ".join(page.split()) for page in text.split("\f")], log


@needs_tex
def test_the_pdf_fits_its_pages_and_shows_text_as_text(checked, tmp_path):
    pages, log = compiled(tmp_path, report_tex(*checked))
    assert not re.findall("Overfull.*|Missing character.*|LaTeX Warning.*", log)
    parts = ["did not pass", "survives", "second coefficient", "Hoeffding"]
    assert re.findall("|".join(parts), pages[0]) == parts
    everything = " ".join(pages)
    for shown in (r"100% of a_b \input{/nowhere} [red]", "[/red] & #1", "[U+4E2D]"):
        assert shown in everything
    assert everything.count("Subject") == 1


def test_it_holds_each_kind_of_evidence(checked):
    source = " ".join(re.sub(r"\\penalty\d+|\\mayturn\{\}", "", report_tex(*checked)).split())
    for shown in (
        r"\mathbb{E}[ x ] = \tanh(h)",
        r"the coefficient of ${x}^{2}$ is $-\frac{1}{2}$, and not $-\frac{1}{3}$",
        r"$\frac{x}{x}$ has no value",
        r"\textcolor{bad}{$1.098$} $\to$ {\boldmath\bfseries $1.099$}",
        r"Throughout, $0 < x < 1$.",
        r"For $u, v \in [0, 1)$:",
        r"\big\vert_{u \mapsto v, v \mapsto u}",
        "the first value is $1$ and the second value is about",
        "& Arb & $0.110027864438",
        "& mpmath & $0.110027864438",
        "all conditions hold",
        "in every row, for $",
        r"$ & $\ge 1.00 \cdot 10^{-6}$",
        r"\texttt{lemma-1/shift.json}",
    ):
        assert shown in source
    assert source.count(r"\begin{axis}[remainder") == 3


def test_it_does_not_depend_on_times_or_paths(checked):
    audit, sketches = checked
    slower = [
        replace(lemma, claims=tuple(replace(claim, seconds=99.0) for claim in lemma.claims))
        for lemma in audit.lemmas
    ]
    elsewhere = replace(audit, path=Path("other", audit.path.name), lemmas=tuple(slower))
    assert report_tex(elsewhere, sketches) == report_tex(audit, sketches)


def test_the_drawn_remainders_stay_under_their_bounds_and_come_close(checked):
    for drawn in checked[1].slices["lemma-1"]:
        ratios = [error / bound for error, bound in zip(drawn.error, drawn.bound) if bound]  # noqa: B905
        assert 0.9 < max(ratios) <= 1


def test_the_drawn_region_is_where_the_conditions_hold(checked):
    (region,) = checked[1].regions
    ((xs, ys),) = region.outlines
    assert all(-1e-3 < y < x + 1e-3 and x * x + y * y < 0.901 for x, y in zip(xs, ys, strict=True))
    assert (max(xs), max(ys)) == pytest.approx((0.9**0.5, 0.45**0.5), abs=0.01)


def test_the_region_survives_a_point_where_the_sides_meet(write_paper):
    source = """
        c, top = parameter("c", "0.33", search=("0.1", 1)), parameter("top", 1, search=("0.9", 2))
        lemma.claim("c", "(1+d) log(1+d) - d >= c d^2", given="0 <= d <= top", role="condition")
    """
    paper = load_paper(write_paper(source))
    (region,) = sketch(paper, audit_papers([paper], timeout=300)[0]).regions
    ((cs, tops),) = region.edges["lemma-1/c"]
    assert cs == pytest.approx([((1 + d) * math.log(1 + d) - d) / d**2 for d in tops], abs=1e-3)


@needs_tex
def test_macros_round_to_the_safe_side(checked, tmp_path):
    def manuscript(body):
        macros = macros_tex(checked[0])
        return rf"\documentclass{{article}}{macros}\begin{{document}}{body}\end{{document}}"

    asked = r"\RoundedDown{ln 2}{4} ; \RoundedUp[every]{ln 2}{4} ; \RoundedUp{lemma-1/exp}{1} ;"
    down, up, constant, _ = compiled(tmp_path, manuscript(asked))[0][0].split(";")
    assert [*map(Fraction, (down, up, constant))] == [*map(Fraction, ("0.6931", "0.6932", "0.8"))]
    with pytest.raises(InputError, match=r"No such constant.*lemma-1/exp"):
        compiled(tmp_path, manuscript(r"\RoundedDown{lemma-1/exp}{1}"))


def test_the_command_writes_certificates_that_replay_and_prunes_old_ones(
    write_paper, proofcheck_command, tmp_path
):
    out = tmp_path / "out"
    for name in ("old", "new"):
        paper = write_paper(f'lemma.claim("{name}", "1 < 2")')
        assert proofcheck_command("report", paper, "--out", out).status == 0
        (out / "paper-certificates/notes.txt").write_text("mine")
    files = {path.name for path in out.rglob("*.*") if path.is_file()}
    assert files == {"paper.tex", "paper-macros.tex", "new.json", "notes.txt"}
    assert "Accepted 1 of 1" in proofcheck_command("recheck", out).out


def test_without_pdflatex_it_says_what_to_install(
    write_paper, proofcheck_command, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    paper = write_paper('lemma.claim("c", "1 < 2")')
    ran = proofcheck_command("report", paper, "--pdf", "--out", tmp_path)
    assert (ran.status, "apt install" in ran.err) == (2, True)
    assert (tmp_path / "paper.tex").exists()


def test_the_referee_is_told_what_names_mean(write_paper):
    source = r"""
        Paper("T", notation={"p_star": r"p^\ast"})
        c = parameter("c", "0.7")
        lemma.claim("h", "entropy(p) <= c", given="0.1 <= p <= 0.2", role="condition")
        lemma.constant("p_star", "log(2)")
    """
    paper = load_paper(write_paper(source))
    (audit,) = audit_papers([paper], update_constants=True, timeout=300, for_report=True)
    claims, tables = report_tex(audit, sketch(paper, audit)).split("Constants and margins")
    assert "nats" in claims and re.search(r"Here \$c.*0\.7\$", claims)
    assert r"p^\ast" in tables and re.search(r", for \$0\.1.*\\le p", tables)
