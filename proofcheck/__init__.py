"""Prove or refute the computational steps of a paper.

Each public name is imported when it is first used, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .audit.single import bound, prove
    from .claims.authoring import (
        KL,
        Phi,
        Phi_inv,
        between,
        define,
        diff,
        entropy,
        exact,
        expect,
        integer,
        integral,
        large,
        member,
        operator,
        piecewise,
        root,
        subs,
        total,
        xlogx,
    )
    from .claims.claim import Claim
    from .claims.evaluate import evaluate
    from .claims.experiment import Comparison, Curve, Picture, Plot
    from .claims.hints import split, substitute, use
    from .claims.lemma import Lemma
    from .claims.loader import load_paper
    from .claims.paper import Paper
    from .claims.parameters import parameter
    from .errors import InputError
    from .kernel.certificate import Verdict
    from .syntax.reader import latex

__all__ = [
    "KL",
    "Claim",
    "Comparison",
    "Curve",
    "InputError",
    "Lemma",
    "Paper",
    "Phi",
    "Phi_inv",
    "Picture",
    "Plot",
    "Verdict",
    "between",
    "bound",
    "define",
    "diff",
    "entropy",
    "evaluate",
    "exact",
    "expect",
    "integer",
    "integral",
    "large",
    "latex",
    "load_paper",
    "member",
    "operator",
    "parameter",
    "piecewise",
    "prove",
    "root",
    "split",
    "subs",
    "substitute",
    "total",
    "use",
    "xlogx",
]

# Whatever is not listed here is part of the sympy vocabulary.
_HOMES = {
    "bound": "audit.single",
    "prove": "audit.single",
    "evaluate": "claims.evaluate",
    "Comparison": "claims.experiment",
    "Curve": "claims.experiment",
    "Picture": "claims.experiment",
    "Plot": "claims.experiment",
    "Claim": "claims.claim",
    "split": "claims.hints",
    "substitute": "claims.hints",
    "use": "claims.hints",
    "Lemma": "claims.lemma",
    "load_paper": "claims.loader",
    "Paper": "claims.paper",
    "parameter": "claims.parameters",
    "InputError": "errors",
    "Verdict": "kernel.certificate",
    "latex": "syntax.reader",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'proofcheck' has no attribute {name!r}")
    home = import_module(f"proofcheck.{_HOMES.get(name, 'claims.authoring')}")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
