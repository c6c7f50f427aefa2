"""The jobs that workers run. Each yields its verdict first, and the details after it."""

import time
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from proofcheck.claims.claim import Expansion
from proofcheck.claims.evaluate import close_enclosure
from proofcheck.claims.experiment import Comparison, Finding
from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Verdict
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import expand
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, node, num
from proofcheck.kernel.tidy import tidy
from proofcheck.provers.core.hints import Hint
from proofcheck.syntax.text import text

from . import evidence
from .decimals import outward
from .results import Result
from .workers import Outcome

Fields = Iterator[dict[str, Any]]
CONSTANT_DIGITS = (30, 12)  # the second is for what is too costly to prove to the first
_RESULT_FIELDS = frozenset(field.name for field in fields(Result))


def result_of(outcome: Outcome, statement: Statement | None) -> Result:
    """What a job came to, however it ended."""
    if "verdict" in outcome.fields:
        found = {key: outcome.fields[key] for key in _RESULT_FIELDS & outcome.fields.keys()}
        return Result(**{"statement": statement, **found})
    return Result(
        Verdict.UNKNOWN,
        outcome.fields.get("statement", statement),
        reason=outcome.refusal or outcome.fault,
        advice="allow more time, or split the claim" if outcome.timed_out else "",
        bad_input=bool(outcome.refusal),
    )


def decided(
    statement: Statement,
    timeout: float,
    hints: tuple[Hint, ...] = (),
    constant: Term | None = None,
) -> dict[str, Any]:
    from proofcheck.provers.decide import decide

    decision = decide(statement, timeout=timeout, hints=hints, constant=constant)
    certificate, stuck = decision.certificate, decision.stuck
    if certificate is None:
        why = {"reason": stuck.reason, "near": stuck.near, "advice": stuck.advice} if stuck else {}
        if stuck and stuck.doubtful and stuck.doubtful.op != "uncovered":
            why["reason"] = f"{stuck.reason}: {text(stuck.doubtful)} may lack a value or derivative"
        return {"verdict": Verdict.UNKNOWN, **why}
    return {"verdict": certificate.verdict, "certificate": certificate, "methods": decision.methods}


def check_statement(
    statement: Statement,
    timeout: float,
    hints: tuple[Hint, ...] = (),
    constant: Term | None = None,
    expansions: tuple[Expansion, ...] = (),
    margins_over_domain: bool = False,
) -> Fields:
    yield (found := decided(statement, timeout, hints, constant))
    if found["verdict"] == Verdict.PROVED:
        if margins := tuple(evidence.margins(statement, margins_over_domain)):
            yield {"margins": margins}
    elif "certificate" in found:
        yield {"counterexample": evidence.counterexample(found["certificate"])}
    if expansions:
        yield {"series": tuple(evidence.series(expansion, statement) for expansion in expansions)}


def enclose_constant(expression: Term, timeout: float) -> Fields:
    """The verdict is on `lower <= expression <= upper`, so the enclosure has a certificate."""
    from .second_opinion import second_opinion

    deadline = time.monotonic() + timeout
    value = _tentative_value(expression)
    if value is None:
        yield from _without_enclosure(expression, timeout)
        return
    room = 1000 * (value.hi - value.lo)  # so that the proof does not hang on the last bit
    for digits in CONSTANT_DIGITS:
        enclosure = outward(Interval(value.lo - room, value.hi + room), digits)
        lower, upper = num(enclosure.lo), num(enclosure.hi)
        chain = node("and", node("<=", lower, expression), node("<=", expression, upper))
        statement = Statement((chain,))
        found = decided(statement, (deadline - time.monotonic()) / 2)
        if found["verdict"] != Verdict.UNKNOWN:
            break
    yield {**found, "statement": statement}
    if found["verdict"] == Verdict.PROVED:
        yield {"enclosure": enclosure}
        yield {"second_opinion": second_opinion(expand(expression))}
    elif "certificate" in found:
        yield {"counterexample": evidence.counterexample(found["certificate"])}


def _tentative_value(expression: Term) -> Interval | None:
    try:
        value = close_enclosure(tidy(expand(expression)))
    except Rejected:
        return None
    return value if value.bounded else None


def _without_enclosure(expression: Term, timeout: float) -> Fields:
    """Find out why: most likely it is undefined, or a root's bracket is wrong."""
    statement = Statement((node("=", expression, expression),))
    found = decided(statement, timeout)
    if found["verdict"] == Verdict.UNDEFINED:
        yield {**found, "statement": statement}
        yield {"counterexample": evidence.counterexample(found["certificate"])}
    else:
        yield {"verdict": Verdict.UNKNOWN, "reason": "Arb found no finite enclosure"}


def run_experiment(paper: Path, id: str) -> Fields:
    from proofcheck.claims.loader import describe_error, load_paper

    try:
        returned = load_paper(paper).claims[id].function()  # type: ignore[misc]
        findings = (returned,) if isinstance(returned, Finding) else tuple(returned or ())
    except (Exception, SystemExit) as error:
        raise InputError(describe_error(error, paper)) from None
    comparisons = [finding for finding in findings if isinstance(finding, Comparison)]
    if not comparisons or not all(isinstance(finding, Finding) for finding in findings):
        raise InputError("an experiment yields at least one Comparison, and any Plots or Pictures")
    agrees = all(comparison.agrees for comparison in comparisons)
    yield {"verdict": Verdict.TESTED if agrees else Verdict.FAILED, "findings": findings}
