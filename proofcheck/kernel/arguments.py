"""What a rule may be handed. A certificate can hold anything, so nothing is taken on trust."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature
from types import UnionType
from typing import Any, get_args, get_origin

from flint import fmpq

from .conditions import INSIDE
from .errors import Rejected
from .goals import SIGNS, Fact
from .terms import Term, memoized, var
from .tidy import tidy

Rule = Callable[..., Any]


def cleaned(argument: Any) -> Any:
    """Rules see only tidy terms, plain comparisons and names that a goal may have."""
    if isinstance(argument, Fact):
        if argument.kind not in SIGNS:
            raise Rejected("a fact must be a comparison")
        return Fact(admitted(argument.term), argument.kind)
    if isinstance(argument, tuple):
        return tuple(map(cleaned, argument))
    if isinstance(argument, str):
        return admitted(var(argument)).name
    return admitted(argument) if isinstance(argument, Term) else argument


def admitted(term: Term) -> Term:
    """The tidy term for which a term of a certificate stands."""
    if _has_reserved_name(term):
        raise Rejected("a variable has a name that the kernel keeps for itself")
    return tidy(term)


@memoized
def _has_reserved_name(term: Term) -> bool:
    return INSIDE in term.name or any(map(_has_reserved_name, term.args))


def fit(rule: Rule, args: Sequence[Any]) -> bool:
    """Whether the arguments have the types that the rule declares after its goal."""
    types, repeats = _declared(rule)
    return all(map(_has_type, args, [*types, *types[-1:] * (len(args) if repeats else 0)]))


@cache
def _declared(rule: Rule) -> tuple[list[Any], bool]:
    _, *parameters = signature(rule, eval_str=True).parameters.values()
    return [p.annotation for p in parameters], any(p.kind is p.VAR_POSITIONAL for p in parameters)


def _has_type(value: Any, declared: Any) -> bool:
    if (origin := get_origin(declared)) is None:
        return declared is Any or isinstance(value, (fmpq, int) if declared is fmpq else declared)
    options = get_args(declared)
    if origin is UnionType:
        return any(_has_type(value, option) for option in options)
    if type(value) is not tuple:
        return False
    types = options[:1] * len(value) if options[-1] is ... else options
    return len(types) == len(value) and all(map(_has_type, value, types))
