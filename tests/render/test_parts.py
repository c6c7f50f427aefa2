import random
from itertools import combinations

import pytest
from flint import fmpq

from proofcheck.claims.experiment import Comparison
from proofcheck.kernel.intervals import Interval
from proofcheck.render.glossary import Glossary
from proofcheck.render.report.domains import standing_hypotheses
from proofcheck.render.report.formulas import enclosure
from proofcheck.render.report.graph import layout
from proofcheck.render.report.plots import coordinates, measured
from proofcheck.render.report.prose import prose
from proofcheck.syntax.reader import read_statement
from proofcheck.syntax.text import text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"50% \input{file}", r"50\% \textbackslash{}input\{file\}"),
        ("Erdős", r"Erd\H{o}s"),
        ("a bound on δ′²", r"a bound on $\delta^{\prime 2}$"),
        ("R_X and my_file", r"${R_{X}}$ and my\_file"),
        ("n^(2/3) or ^", r"$n^{\text{2/3}}$ or \textasciicircum{}"),
    ],
)
def test_prose(typed, shown):
    assert prose(typed, {"R_X": "R_{X}"}) == shown


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("y^2 >= 0", ["x > 0"]),
        ("x^2 >= 0", []),
        ("c^2 >= 0 where c = x", []),
        ("y > 0 for y > x > 1", []),
    ],
)
def test_a_hypothesis_stands_for_a_lemma_only_if_no_claim_would_change(other, expected):
    claims = [*(f"{k}*x > 0 for x > 0" for k in (2, 3, 4)), other]
    assert [*map(text, standing_hypotheses([*map(read_statement, claims)]))] == expected


def test_a_definition_is_printed_again_after_another_took_its_symbol():
    one, other = read_statement("E_1 < E_2 where E_1 = 1; E_2 = 2").definitions
    glossary = Glossary(symbol=lambda name: "E")
    printed = [glossary.unprinted([definition]) for definition in (one, one, other, one)]
    assert printed == [[one], [], [other], [one]]


def test_an_enclosure_is_rounded_outward():
    assert enclosure(Interval(fmpq(12345, 10**5), fmpq(12451, 10**5)), 4) == "0.12^{46}_{34}"


def test_the_last_bits_of_a_float_never_show():
    x, y = [0, 0.25, 0.5, 1], [0, 0.12345, 1 / 3, 1]
    for noise in (1e-15, -1e-15):
        assert coordinates(x, [value + noise for value in y]) == coordinates(x, y)
        assert measured(noise, Comparison("", noise, "=", 0, 1e-9)) == "0"
    assert coordinates(x, [0, 0.126, 1 / 3, 1]) != coordinates(x, y)


def test_in_the_graph_arrows_point_down_and_no_nodes_overlap():
    rng = random.Random(0)
    uses = {f"n{k}": [f"n{rng.randrange(k)}" for _ in range(k and k % 3)] for k in range(60)}
    found = layout(uses)
    assert all(found.nodes[a][1] > found.nodes[b][1] and a in uses[b] for a, _, b in found.edges)
    for (x, y), (other_x, other_y) in combinations(found.nodes.values(), 2):
        assert y != other_y or abs(x - other_x) > 2


def test_the_graph_leaves_out_arrows_that_others_imply():
    edges = layout({"a": [], "b": ["a"], "c": ["a", "b"]}).edges
    assert [(a, b) for a, _, b in edges] == [("a", "b"), ("b", "c")]
