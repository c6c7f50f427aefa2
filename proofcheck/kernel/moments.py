"""Gaussian means in closed form: those of sums of c * z^k * exp(a*z)."""

from .arithmetic import add, mul, power, square
from .errors import Rejected
from .functions import exp
from .normal import require_equal
from .region import region
from .terms import HALF, ONE, ZERO, Term, num

Monomials = tuple[tuple[Term, int, Term], ...]  # (c, k, a)
MAX_MOMENT = 64


def closed_mean(mean: Term, monomials: Monomials) -> Term:
    """The value of a mean whose body is the sum of the monomials, wherever all have values."""
    body, z = mean.args
    if any(z.name in c.free | a.free or not 0 <= k <= MAX_MOMENT for c, k, a in monomials):
        raise Rejected("not a monomial in the Gaussian variable")
    spelled = (mul(c, power(z, num(k)), exp(mul(a, z))) for c, k, a in monomials)
    require_equal(body, add(*spelled), region())  # a hypothesis about z is about another z
    return add(*(mul(c, _moment(k, a), exp(mul(HALF, square(a)))) for c, k, a in monomials))


def _moment(k: int, a: Term) -> Term:
    """E (Z + a)^k, by Gaussian integration by parts. The factor exp(a*z) shifts Z by a."""
    before, current = ZERO, ONE
    for j in range(k):
        before, current = current, add(mul(a, current), mul(num(j), before))
    return current
