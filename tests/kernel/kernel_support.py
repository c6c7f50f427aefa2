"""Goals and certificates from text, with a prover just strong enough for what a rule leaves.

A rule that forgot a side condition would leave fewer goals. So a test does not hand the kernel a
fixed tree, which would be refused for its shape alone: it proves whatever the rule leaves. For a
false statement it also asks that something left is false, not merely too hard for that prover.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

from mpmath import mp
from reference import DIGITS, NoValue, Unsure, holds

from proofcheck.kernel.certificate import Certificate, Step, Verdict
from proofcheck.kernel.conditions import INSIDE
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import expand
from proofcheck.kernel.goals import SIGNS, Goal
from proofcheck.kernel.judge import judge, obligations
from proofcheck.kernel.rules import check, subgoals
from proofcheck.kernel.terms import substitute, var
from proofcheck.syntax.reader import read_statement, read_term

GRID = [Fraction(k) for k in (0, 1, -1, 2, -2, "1/2", "-1/2", "3/2", "3/4", "1/10", 3, 5, 30)]


def term(text):
    return expand(read_term(text))


def fact(text):
    return read_statement(text).parts[0].fact


def goal(text):
    statement = read_statement(text)
    return Goal(statement.facts, statement.parts[0].fact)


def easy_proof(goal):
    for step in (Step("enclosure"), Step("identity"), Step("bernstein", ((), (-1,)))):
        with suppress(Rejected):
            check(goal, step)
            return step
    raise Rejected("no single step proves the goal")


def follows(target, rule, *args):
    """Whether the rule, with an easy proof of each goal that it leaves, proves the target."""
    target = goal(target) if isinstance(target, str) else target
    try:
        check(target, Step(rule, args, tuple(map(easy_proof, subgoals(target, rule, args)))))
    except Rejected:
        return False
    return True


def has_false_goal(leave):
    """Whether the call is rejected, or leaves a goal that mpmath finds false on the grid."""
    try:
        goals = leave()
    except Rejected:
        return True
    assert not any(INSIDE in name for goal in goals for name in goal.free)
    return any(map(_is_false, goals))


def _is_false(goal):
    with suppress(Rejected):
        return not easy_proof(goal)
    if goal.fact.kind not in SIGNS:
        return True
    for values in product(GRID, repeat=len(goal.free)):
        point = dict(zip(sorted(goal.free), values, strict=True))
        with mp.workdps(DIGITS), suppress(NoValue, Unsure):
            if all(holds(fact, point) for fact in goal.given) and not holds(goal.fact, point):
                return True
    return False


def draft(claim, verdict, point="", choices=None, constant=None, threshold=None):
    """A certificate without steps. The point reads "x=1; y=T", where T runs along a path."""
    statement = read_statement(claim) if isinstance(claim, str) else claim
    pairs = (pair.split("=") for pair in point.split(";") if pair)
    in_order = range(len(statement.hypotheses)) if verdict == "proved" else [0]
    return Certificate(
        statement,
        Verdict(verdict),
        {x.strip(): substitute(term(value), {"T": var("τ")}) for x, value in pairs},
        choices=tuple(in_order if choices is None else choices),
        constant=constant and term(constant),
        threshold=threshold and term(threshold),
    )


def accepted(certificate):
    """Whether the judge accepts the draft with an easy proof of each obligation."""
    try:
        judge(replace(certificate, steps=tuple(map(easy_proof, obligations(certificate)))))
    except Rejected:
        return False
    return True
