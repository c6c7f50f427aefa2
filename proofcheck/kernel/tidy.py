"""Tidy terms, the only ones that rules see.

They use num, var, pi, add, mul, pow, the primitive and piecewise functions, the binders, and
if(g, a, b), which is a where g >= 0 and b elsewhere.
"""

from collections.abc import Mapping
from functools import reduce

from .arithmetic import add, div, mul, neg, power
from .errors import Rejected
from .functions import FUNCTIONS, PIECEWISE, apply, arity
from .terms import BINDERS, ONE, PI, ZERO, Term, memoized, node, substitute


@memoized
def tidy(term: Term) -> Term:
    """A term with the same value wherever the expanded `term` has one."""
    op = term.op
    if op in ("num", "var") or term is PI:
        return term
    if op == "provided":
        return tidy(term.args[0])
    if op == "uncovered":
        return ZERO
    if op == "if" and (covered := _only_branch(term)) is not None:
        return tidy(covered)
    if op == "add" and (tail := _gaussian_tail(*term.args)) is not None:
        return tail
    result = rebuild(op, *map(tidy, term.args))
    if op == "root" and result.free:
        raise Rejected("a root must be a constant")
    return result


def _gaussian_tail(*addends: Term) -> Term | None:
    """1 - Phi(u) and 1 - erf(u) as one erfc, so that far out no digits cancel."""
    if len(addends) != 2 or addends[0] is not ONE or addends[1].op != "neg":
        return None
    (whole,) = addends[1].args
    if whole.op not in ("Phi", "erf") or len(whole.args) != 1:
        return None
    u = tidy(whole.args[0])
    return apply("Phi", neg(u)) if whole.op == "Phi" else apply("erfc", u)


def _only_branch(term: Term) -> Term | None:
    _, chosen, other = term.args
    return chosen if other.op == "uncovered" else other if chosen.op == "uncovered" else None


def rebuild(op: str, *args: Term) -> Term:
    """The tidy term with this operator and these tidy arguments."""
    if op in _ARITHMETIC:
        return _ARITHMETIC[op](*args)  # type: ignore[operator,no-any-return]
    if op == "if":
        guard, chosen, other = args
        if guard.op == "num":
            return chosen if guard.value >= 0 else other
        return chosen if chosen is other else node(op, *args)
    if op in ("min", "max"):
        return reduce(lambda a, b: apply(op, a, b), args)
    if (op in FUNCTIONS or op in PIECEWISE) and len(args) == arity(op):
        return apply(op, *args)
    if op in BINDERS and len(args) == (2 if op == "expect" else 4) and args[1].op == "var":
        return ZERO if op != "root" and args[0] is ZERO else node(op, *args)
    raise Rejected(f"{op} is not an operation on numbers")


def at(term: Term, values: Mapping[str, Term]) -> Term:
    """The tidy result of giving values to variables."""
    return tidy(substitute(term, values))


_ARITHMETIC = {"add": add, "mul": mul, "pow": power, "neg": neg, "div": div}
