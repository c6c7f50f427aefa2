"""Lemma 2.4: the conditional means, to first order in the coupling."""

from sympy import Abs

from proofcheck import Lemma

from . import lemma_2_3
from .two_spins import SMALL_COUPLING, SPINS, X0, Y0, J_bar, X_bar, Y_bar, sigma_X, sigma_Y, x, y

linear_X = X0 + J_bar * sigma_X**2 * y
linear_Y = Y0 + J_bar * sigma_Y**2 * x
DOMAIN = [*SPINS, *SMALL_COUPLING]

lemma = Lemma("Lemma 2.4", "Conditional means to first order", uses=[lemma_2_3.lemma])
lemma.expansion("mean", [X_bar, Y_bar], [linear_X, linear_Y], remainder=J_bar**2, given=DOMAIN)
lemma.inequality("printed-constant", Abs(X_bar - linear_X), "<=", 2 * J_bar**2, given=DOMAIN)
