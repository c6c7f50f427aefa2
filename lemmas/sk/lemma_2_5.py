"""Lemma 2.5: the density against the uncoupled measure."""

from sympy import Abs

from proofcheck import Lemma

from . import lemma_2_3
from .two_spins import SMALL_COUPLING, SPINS, X0, Y0, J_bar, mu, mu_0, x, y

linear = 1 + J_bar * (x * y - X0 * Y0)
DOMAIN = [*SPINS, *SMALL_COUPLING]

lemma = Lemma("Lemma 2.5", "The density to first order", uses=[lemma_2_3.lemma])
lemma.identity("density", mu / mu_0, (1 + J_bar * x * y) / (1 + J_bar * X0 * Y0), given=DOMAIN)
lemma.expansion("first-order", mu / mu_0, linear, remainder=J_bar**2, given=DOMAIN)
lemma.inequality("printed-constant", Abs(mu / mu_0 - linear), "<=", 4 * J_bar**2, given=DOMAIN)
