import pytest

from proofcheck.audit.results import overlap
from proofcheck.audit.second_opinion import second_opinion
from proofcheck.kernel.expand import expand
from proofcheck.kernel.functions import FUNCTIONS, PIECEWISE, arity
from proofcheck.kernel.region import enclose
from proofcheck.kernel.terms import node
from proofcheck.kernel.tidy import tidy
from proofcheck.syntax.reader import read_term


def assert_agrees_to_fifty_digits(term):
    theirs, ours = second_opinion(expand(term)).enclosure, enclose(tidy(expand(term)), 400)
    assert overlap(theirs, ours)
    assert theirs.hi - theirs.lo <= abs(theirs.hi) / 10**49


@pytest.mark.parametrize("name", [*FUNCTIONS, *PIECEWISE])
def test_every_function_of_the_kernel(name):
    args = [read_term("7/3" if name == "acosh" else "2/3"), read_term("1/7")]
    assert_agrees_to_fifty_digits(node(name, *args[: arity(name)]))


@pytest.mark.parametrize(
    "source",
    [
        "exp(2^-40) - 1",
        "log(1 + 2^-40)",
        "(-2)^3 + 2^pi + 0^(1/2)",
        "piecewise((1, pi < 3), 2)",
        "subs(diff(tanh(x), x), x = 1/3)",
        "root(cos(x) = x, x, 0, 1)",
    ],
)
def test_formulas(source):
    assert_agrees_to_fifty_digits(read_term(source))


def test_it_admits_what_it_cannot_tell():
    assert second_opinion(expand(read_term("1/sin(pi)"))).enclosure is None
