"""The sizes, and the functions of one density, that every section uses."""

from sympy import Rational, log, symbols

from proofcheck import between, define, xlogx

N, B, x, t, delta, epsilon, kappa, eta = symbols("N B x t delta epsilon kappa eta")
HALF, FIFTH = Rational(1, 2), Rational(1, 5)

n = define("n", N * (N - 1) / 2)
I = define("I", xlogx(x) + xlogx(1 - x), x)  # noqa: E741  (the paper's name)

SIZES = [(N, ">=", 3), (B, ">=", 1)]
DENSITY = between(0, x, 1)
KAPPA = (kappa, ">", 8)
SMALL_EPSILON = [(epsilon, ">", 0), (epsilon, "<=", 1)]

# For κ > 8, N to this power tends to 0, and more slowly than the error in Theorem 4.1.
decay = define("theta", "(8 - kappa)/(10 kappa)")

# The main term of the error in Theorem 2.2. Section 4 multiplies it by a power of 1/δ or of N.
R = define("R", B ** (8 * FIFTH) * N**-FIFTH * log(N) ** FIFTH * (1 + log(B) / log(N)))
