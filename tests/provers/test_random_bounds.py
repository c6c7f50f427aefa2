"""Random terms with bounds on either side of the sharp one, held against mpmath."""

from itertools import product
from random import Random

import mpmath
import numpy as np
import pytest
import scipy.optimize
import sympy

from proofcheck.provers.decide import decide
from proofcheck.syntax.reader import read_statement

# Each has a value everywhere, and none grows fast.
UNARY = ["sin({})", "tanh({})", "erf({})", "atan({})", "abs({})", "({})**2", "exp(-({})**2)"]
UNARY += ["log(1 + ({})**2)", "sqrt(2 + cos({}))", "1/(1 + ({})**2)"]
BINARY = ["({}) + ({})", "({}) - ({})", "({})*({})", "max({}, {})"]


def random_term(random, names, depth):
    if not depth:
        return f"{random.choice(names)}*{random.randint(1, 9)}/4 + {random.randint(-3, 3)}/3"
    shape = random.choice(random.choice([UNARY, BINARY]))
    return shape.format(*(random_term(random, names, depth - 1) for _ in range(shape.count("{}"))))


def lowest_point(function, dimension):
    grid = product(np.linspace(-2, 2, 201 if dimension == 1 else 25), repeat=dimension)
    start = min(grid, key=lambda point: function(*point))
    options = {"method": "Nelder-Mead", "bounds": [(-2, 2)] * dimension, "tol": 1e-12}
    return scipy.optimize.minimize(lambda point: function(*point), start, **options).x


@pytest.mark.parametrize("seed", range(40))
def test_a_nudged_bound_gets_no_wrong_verdict(seed):
    random = Random(seed)
    names = ["x", "y"][: 1 + seed % 2]
    term = random_term(random, names, 3)
    symbols = {name: sympy.Symbol(name, real=True) for name in names}
    expression = sympy.sympify(term, locals=symbols)
    quick, precise = (sympy.lambdify(symbols.values(), expression, m) for m in ("math", "mpmath"))
    given = [f"-2 <= {name} <= 2" for name in names]
    with mpmath.workdps(60):
        attained = precise(*map(mpmath.mpf, lowest_point(quick, len(names))))
        nudge = mpmath.mpf(10) ** -random.randint(2, 10)

        def decided(level):
            return decide(read_statement(f"{term} >= {level}", given=given), timeout=2)

        assert decided(attained + nudge).verdict != "proved"
        # The descent may have missed the minimum, so a counterexample is checked, not forbidden.
        verdict, certificate, _ = decided(attained - nudge)
        assert verdict != "undefined"
        if verdict == "refuted":
            point = [certificate.point[name].value for name in names]
            assert all(abs(value) <= 2 for value in point)
            assert precise(*(mpmath.mpf(int(v.p)) / int(v.q) for v in point)) < attained - nudge
