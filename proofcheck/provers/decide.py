"""Deciding a statement: look for a counterexample and a proof in turn, ever harder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.conditions import goals_for
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.judge import judge
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term

from .core import probes
from .core.hints import Hint, Use
from .core.search import OutOfTime, Search
from .proofs import proof
from .refutations import counterexample
from .strategy import new_search

MAX_EFFORT = 7
_NO_METHOD = "no method applies"
_METHODS = {
    "identity": "exact algebra",
    "product": "exact algebra",
    "total": "exact algebra",
    "bernstein": "Bernstein coefficients",
    "subdivide": "Taylor forms",
    "slope": "derivative signs",
    "monotone": "monotone functions",
    "lemma": "change of variable",
    "premise": "earlier claims",
    "bracket": "known bounds",
    "moments": "Gaussian moments",
    "isolate": "root isolation",
}


class Stuck(NamedTuple):
    reason: str
    near: dict[str, float]
    advice: str
    doubtful: Term | None  # a part that was not shown to have a value


class Decision(NamedTuple):
    verdict: Verdict
    certificate: Certificate | None = None
    stuck: Stuck | None = None

    @property
    def methods(self) -> tuple[str, ...]:
        if self.certificate is None:
            return ()
        if self.verdict != Verdict.PROVED:
            return ("asymptotics along a path" if self.certificate.is_path else "exact evaluation",)
        rules = {step.rule for proof in self.certificate.steps for step in proof.walk()}
        names = tuple(dict.fromkeys(name for rule, name in _METHODS.items() if rule in rules))
        is_identity = all(part.relation.op == "=" for part in self.certificate.statement.parts)
        return names or ("exact algebra" if is_identity else "interval arithmetic",)


def decide(
    statement: Statement,
    *,
    timeout: float,
    hints: Sequence[Hint] = (),
    constant: Term | None = None,
) -> Decision:
    """`constant` is one to try first for an O(...)."""
    search = new_search(timeout)
    try:
        for certificate in filter(None, _attempts(search, statement, hints, constant)):
            try:
                accept(certificate, statement, hints)
            except Rejected:  # a prover's mistake costs a verdict, and nothing more
                continue
            return Decision(certificate.verdict, certificate)
        reason = _NO_METHOD
    except OutOfTime:
        reason = f"not decided in {round(timeout, 1):g} s"
    except InputError:
        raise
    except Rejected as obstacle:
        reason = str(obstacle)
    return Decision(Verdict.UNKNOWN, stuck=_stuck(search, statement, reason))


def accept(certificate: Certificate, statement: Statement, hints: Sequence[Hint] = ()) -> None:
    """The judge vouches for a certificate's own statement and premises, which a prover chose."""
    offered = {hint.premise for hint in hints if isinstance(hint, Use)}
    if certificate.statement != statement or certificate.verdict == Verdict.ASSUMED:
        raise Rejected("the certificate does not decide this statement")
    if not offered.issuperset(certificate.premises):
        raise Rejected("the certificate has a premise that no hint gave")
    judge(certificate)


def _attempts(
    search: Search, statement: Statement, hints: Sequence[Hint], constant: Term | None
) -> Iterator[Certificate | None]:
    if statement.has_constant or statement.large:
        from .growth.orders import order_attempts

        yield from order_attempts(search, statement, hints, constant)
        return
    yield search.briefly(partial(proof, search, statement, hints))
    yield counterexample(search, statement, thorough=False)
    for search.effort in range(MAX_EFFORT):
        yield proof(search, statement, hints)
        yield counterexample(search, statement, thorough=True)


def _stuck(search: Search, statement: Statement, reason: str) -> Stuck:
    names = set(statement.variables)
    stalls = (stall.point for stall in reversed(search.stalls) if names <= set(stall.point))
    inside = (point for point in stalls if probes.satisfies(statement.facts, point))
    near = {x: float(value) for x, value in next(inside, {}).items() if x in names}
    failed = (
        condition.culprit
        for condition in statement.conditions
        if any(map(search.has_failed, goals_for(statement.facts, [condition], frozenset(names))))
    )
    if doubtful := next(failed, None):
        advice = "exclude the points where it has none, or bound its variables"
    elif not names:
        advice = "state bounds in place of an exact value"
    else:
        advice = "bound the variables, leave some room in a tight bound, or give a hint"
    more_time = "allow more time; " if reason != _NO_METHOD else ""
    return Stuck(reason, near, more_time + advice, doubtful)
