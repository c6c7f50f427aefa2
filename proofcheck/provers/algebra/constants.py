"""Goals about numbers: more precision, and exact arguments where no precision is enough."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.arithmetic import add, div, mul, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import apply
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, ZERO, subterms
from proofcheck.kernel.tidy import at

from ..core import probes
from ..core.search import Search
from ..core.shapes import radical_parts
from .logarithms import by_related_logarithms

_PRECISIONS = (512, 4096, 16384)


def by_precision(search: Search, goal: Goal) -> Step | None:
    if goal.fact.term.free and all(fact.term.free for fact in goal.given):
        return None
    slow = probes.has_integral(goal.fact.term)
    for bits in _PRECISIONS[: 1 if slow else 3 - bool(goal.free)]:
        if region(goal.given, bits).proves(goal.fact):
            return Step("enclosure", (bits,))
    return None


def by_false_hypothesis(search: Search, goal: Goal) -> Step | None:
    """A hypothesis says that a number is not zero, and it is."""
    for term, kind in goal.given:
        doubtful = kind in (">", "!=") and not term.free and not region().proves(Fact(term, kind))
        if doubtful and probes.vanishes(probes.value(term, {})):
            identity = partial(search.by, rule="identity")
            if proof := search.by(goal, "have", Fact(term, "="), then=[identity, search.solve]):
                return proof
    return None


def by_exact_zero(search: Search, goal: Goal) -> Step | None:
    """A number that looks like zero: through its conjugate, its sine, or the equation of a root."""
    term, kind = goal.fact
    if kind not in (">=", "="):
        return None
    parts = list(subterms(term))
    for root in (part for part in parts if part.op == "root"):
        if Fact(at(root.args[0], {root.args[1].name: root}), "=") not in goal.given:
            return search.by(goal, "solves", root)
    if term.free or not probes.vanishes(probes.value(term, {})):
        return None
    if kind == ">=":
        return search.having(goal, [Fact(term, "=")], search.solve)
    if proof := by_related_logarithms(search, goal):
        return proof
    if any(part.op in ("atan", "asin", "acos") for part in parts) and term.op != "sin":
        return search.by(goal, "monotone", "asin", apply("sin", term), ZERO)
    form = normal_form(term, region(goal.given))
    for a, b, root, _ in radical_parts(form.spell(form.value.top)):
        conjugate = sub(a, mul(b, root))
        if probes.sign(probes.value(conjugate, {})):
            norm = mul(add(a, mul(b, root)), conjugate)
            rest = div(ONE, mul(conjugate, form.spell(form.value.bottom)))
            return search.by(goal, "product", norm, rest)
    return None
