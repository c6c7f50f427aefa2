"""What holds along a path, for all large whole values of its parameter."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from .arithmetic import sub
from .asymptotics import Asymptotics
from .certificate import TIME
from .errors import Rejected
from .goals import Fact, Goal, integrality
from .normal import canonical
from .region import region
from .terms import ZERO, Term, num

_ORDERS = (1, 3, 8)
_LATE = region((integrality(TIME), Fact(sub(TIME, num(10**9)), ">=")))
_SIGNS = {">=": (0, 1), ">": (1,), "=": (0,), "!=": (-1, 1)}
_T = TypeVar("_T")


def _first_answer(question: Callable[[Asymptotics, Term], _T], term: Term) -> _T | None:
    """Ask with ever longer expansions, and with the normal form in case terms cancel exactly.

    Every answer is sound, so the first will do. A path may skip any early times, so the normal
    form may assume that the time is late.
    """
    if term.free <= {TIME.name}:
        for order in _ORDERS:
            for exact in (False, True):
                with suppress(Rejected):
                    expansions = Asymptotics(TIME.name, _LATE, order)
                    return question(expansions, canonical(term, _LATE) if exact else term)
    return None


@lru_cache(maxsize=4096)
def limit(term: Term) -> Term | int | None:
    """The limit; 1 or -1 if it is infinite; None if it is not seen."""
    return _first_answer(Asymptotics.limit, term)


@lru_cache(maxsize=4096)
def _is_true(fact: Fact) -> bool:
    if fact.kind == "vanishes":
        return limit(fact.term) is ZERO
    if fact.kind not in _SIGNS:
        return False
    return _LATE.proves(fact) or _first_answer(Asymptotics.sign, fact.term) in _SIGNS[fact.kind]


def holds_eventually(goal: Goal) -> bool:
    """True only if, from some point on, a hypothesis is false or the fact is true."""
    return any(_is_true(fact.opposite()) for fact in goal.given) or _is_true(goal.fact)
