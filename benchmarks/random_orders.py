"""Random big-O claims whose truth is worked out independently, by comparing exponents.

On x >= 2 and 1 <= y <= x^2, put y = x^s log(x)^u. Then every expression is of the order
x^p log(x)^q, with p piecewise linear in s and q in u. The grids are finer than their corners.
"""

from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

GIVEN = ["x >= 2", "1 <= y <= x^2"]
_STEPS = 120
_S, _U = np.meshgrid(np.arange(2 * _STEPS + 1), np.arange(-5 * _STEPS, 5 * _STEPS + 1, 5))
_INSIDE = ((_S > 0) | (_U >= 0)) & ((_S < 2 * _STEPS) | (_U <= 0))
_POWER_OVER_LOGARITHM = 2**20


class Expression(NamedTuple):
    text: str
    order: NDArray[Any]  # p and q in one number, at each point of the grid


def _monomial(random: Random) -> Expression:
    a, b, c = random.randint(-2, 2), random.randint(-1, 1), random.randint(-1, 1)
    x = random.choice(["x", "x", "(x - 1)", "(x + 3)"])
    logarithm = random.choice(["log(x)", "log(x)", "log(x*y)", "log(1 + x)"])
    text = f"{random.randint(1, 9)}*{x}^({a})*y^({b})*{logarithm}^({c})"
    order = (a * _STEPS + b * _S) * _POWER_OVER_LOGARITHM + c * _STEPS + b * _U
    return Expression(text, order[_INSIDE])


def _expression(random: Random, depth: int) -> Expression:
    if depth == 0 or random.random() < 0.2:
        return _monomial(random)
    (a, p), (b, q) = _expression(random, depth - 1), _expression(random, depth - 1)
    return random.choice(
        [
            Expression(f"({a} + {b})", np.maximum(p, q)),
            Expression(f"({a} + {b})", np.maximum(p, q)),
            Expression(f"max({a}, {b})", np.maximum(p, q)),
            Expression(f"min({a}, {b})", np.minimum(p, q)),
            Expression(f"sqrt({a}*{b})", (p + q) / 2),
        ]
    )


def random_claim(random: Random) -> tuple[str, bool]:
    """The text of a claim, and whether it is true. It is near the border between the two."""
    left, right = _expression(random, 2), _expression(random, 1)
    excess = (left.order - right.order).max() / _STEPS
    a = int(np.ceil(excess / _POWER_OVER_LOGARITHM - 0.001))
    c = random.randint(-1, 2)
    return (
        f"{left.text} = O({right.text}*x^({a})*log(x)^({c}))",
        bool(excess <= a * _POWER_OVER_LOGARITHM + c),
    )
