"""Glauber dynamics for Ising models and random graphs, and exact answers for small systems."""

from .estimates import Estimate, estimate
from .exact import (
    GibbsMeasure,
    enumerate_graphs,
    gibbs_measure,
    normalisation_constant,
    spectral_gap,
)
from .graphs import GraphModel, GraphRun, graph_glauber
from .ising import IsingRun, glauber, sk_couplings

__all__ = [
    "Estimate",
    "GibbsMeasure",
    "GraphModel",
    "GraphRun",
    "IsingRun",
    "enumerate_graphs",
    "estimate",
    "gibbs_measure",
    "glauber",
    "graph_glauber",
    "normalisation_constant",
    "sk_couplings",
    "spectral_gap",
]
