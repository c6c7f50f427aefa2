"""Zeros that rest on a multiplicative relation, such as 1 - g = g^2 for the golden ratio."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpq

from proofcheck.kernel.arithmetic import mul, power, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term, fresh, num

from ..core import probes
from ..core.numbers import integer_relation
from ..core.search import Search
from ..core.shapes import open_subterms, replaced

_MAX_LOGARITHMS = 8


def by_related_logarithms(search: Search, goal: Goal) -> Step | None:
    """Write each logarithm in terms of independent ones, whose arguments become variables."""
    term = canonical(goal.fact.term, region(goal.given))
    logs = [part for part in open_subterms(term) if part.op == "log"]
    if not 1 < len(logs) <= _MAX_LOGARITHMS:
        return None
    general, changes = Goal((), goal.fact), {}
    independent: list[Term] = []
    values: dict[str, Term] = {}
    for part in sorted(logs, key=lambda part: (part.args[0].op != "num", abs(float(_value(part))))):
        name = fresh("a", goal.free | set(values))
        values[name.name], changes[part] = part.args[0], log(name)
        general = general.assuming(Fact(name, ">"))
        if (exponents := _exponents(part, independent)) is None:
            independent.append(part)
        else:
            bases = (changes[other].args[0] for other in independent)
            related = mul(*(power(b, num(k)) for b, k in zip(bases, exponents, strict=True)))
            general = general.assuming(Fact(sub(name, related), "="))
    if len(independent) == len(logs):
        return None
    return search.generalizing(goal, general.showing(replaced(term, changes), "="), values)


def _value(term: Term) -> arb:
    return probes.value(term, {})


def _exponents(part: Term, independent: Sequence[Term]) -> list[fmpq] | None:
    own, *others = integer_relation([_value(term) for term in (part, *independent)], 1e-60)
    small = own and max(map(abs, (own, *others))) < 100
    return [fmpq(-k, own) for k in others] if independent and small else None
