"""The judge: from a certificate's statement and verdict to the goals that its steps must prove."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

from flint.utils.flint_exceptions import FlintError

from proofcheck.errors import InputError

from .arguments import admitted
from .arithmetic import div, neg, sub
from .certificate import TIME, Certificate, Verdict
from .conditions import Condition, definedness, goals_for
from .errors import Rejected, TooLarge
from .functions import apply
from .goals import Fact, Goal
from .paths import holds_eventually, limit
from .rules import check
from .statement import CONSTANT, Part, Statement
from .terms import ONE, ZERO, Term, var
from .tidy import at

MAX_CASES = 4096
Point = Mapping[str, Term]


class Failure(NamedTuple):
    relation: Term | None  # the comparison that is false
    culprit: Term | None  # the subterm that has no value


def judge(certificate: Certificate) -> None:
    """Return only if the certificate establishes its verdict, given its premises."""
    try:
        goals = obligations(certificate)
        if len(goals) != len(certificate.steps):
            raise Rejected("the certificate does not have one proof for each obligation")
        for goal, proof in zip(goals, certificate.steps, strict=True):
            cited = {step.args[0] for step in proof.walk() if step.rule == "premise"}
            if not cited <= set(certificate.premises):
                raise Rejected("a step uses a premise that the certificate does not list")
            check(goal, proof)
    except TooLarge:
        raise
    except InputError as error:
        raise Rejected(str(error)) from None
    except (
        ArithmeticError,
        AttributeError,
        FlintError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise Rejected(f"a step is malformed ({type(error).__name__})") from None


def failure(certificate: Certificate) -> Failure:
    statement, choices = certificate.statement, certificate.choices
    if certificate.verdict == Verdict.REFUTED:
        return Failure(statement.parts[choices[0]].relation, None)
    failing = (
        group[k] for group, k in zip(_condition_groups(statement), choices, strict=True) if k >= 0
    )
    return Failure(None, next(failing).culprit)


def obligations(certificate: Certificate) -> list[Goal]:
    statement = certificate.statement
    if certificate.verdict == Verdict.ASSUMED:
        _ = statement.parts, statement.hypotheses, statement.variables  # it must be well formed
        return []
    point = {name: admitted(value) for name, value in certificate.point.items()}
    if not set(statement.variables) <= set(point):
        raise Rejected("the point leaves out a variable")
    if any(value.free - {TIME.name} for value in point.values()):
        raise Rejected("the point is not made of constants")
    goals = [g for value in point.values() for g in goals_for((), definedness(value), value.free)]
    if certificate.verdict == Verdict.PROVED and not certificate.is_path:
        bounds = _bounds(certificate)
        goals += in_domain(statement, point, bounds.threshold)
        goals += everywhere(statement, certificate.choices, *bounds)
    elif certificate.verdict == Verdict.REFUTED:
        goals += _refuting(statement, statement.parts[certificate.choices[0]], point)
    elif certificate.verdict == Verdict.UNDEFINED:
        goals += _undefined(statement, certificate.choices, point)
    else:
        raise Rejected(f"no certificate shows '{certificate.verdict}' in this way")
    if certificate.verdict != Verdict.PROVED and (certificate.is_path or statement.large):
        return _along_the_path(statement, point, goals)
    return list(dict.fromkeys(goals))


class _Bounds(NamedTuple):
    constant: Term
    threshold: Term


def _bounds(certificate: Certificate) -> _Bounds:
    statement = certificate.statement
    wanted = (statement.has_constant, bool(statement.large))
    if wanted != (certificate.constant is not None, certificate.threshold is not None):
        raise Rejected("the constant or the threshold is missing, or not called for")
    bounds = _Bounds(admitted(certificate.constant or ONE), admitted(certificate.threshold or ZERO))
    allowed = set(statement.fixed) & set(statement.variables) - set(statement.large)
    if not all(term.free <= allowed for term in bounds):
        raise Rejected("the constant and the threshold may depend only on fixed names")
    return bounds


def beyond(statement: Statement, threshold: Term | None) -> tuple[Fact, ...]:
    return tuple(Fact(sub(var(name), threshold), ">=") for name in statement.large if threshold)


def _hold(statement: Statement, conditions: tuple[Condition, ...], point: Point) -> list[Goal]:
    return goals_for((), conditions, frozenset(statement.variables), point)


def in_domain(statement: Statement, point: Point, threshold: Term | None = None) -> list[Goal]:
    """The hypotheses have values at the point, and are true."""
    goals = [g for h in statement.hypotheses for g in _hold(statement, h.conditions, point)]
    facts = (*statement.facts, *beyond(statement, threshold))
    return goals + [Goal((), fact.at(point)) for fact in facts]


def everywhere(
    statement: Statement, order: tuple[int, ...], constant: Term, threshold: Term
) -> list[Goal]:
    """Each hypothesis has a value where the earlier ones hold; then the claims have and hold."""
    if sorted(order) != list(range(len(statement.hypotheses))):
        raise Rejected("the order of the hypotheses is not a permutation")
    names = frozenset(statement.variables)
    given, goals = beyond(statement, threshold), []
    for hypothesis in (statement.hypotheses[k] for k in order):
        goals += goals_for(given, hypothesis.conditions, names)
        given = tuple(dict.fromkeys((*given, *hypothesis.facts)))
    goals += goals_for(given, statement.conditions, names)
    # The threshold must have a value without being assumed to.
    plain = tuple(fact for h in statement.hypotheses if not h.conditions for fact in h.facts)
    goals += goals_for(plain, definedness(threshold), names)
    goals += goals_for(given, definedness(constant), names)
    goals.append(Goal(given, Fact(constant, ">")))
    needed = [case for goal in goals for case in _cases(statement, goal)]
    return needed + claim_goals(statement, constant, threshold)


def claim_goals(statement: Statement, constant: Term, threshold: Term) -> list[Goal]:
    given = (*beyond(statement, threshold), *statement.facts)
    facts = ((part.fact.at({CONSTANT.name: constant}), part.extra) for part in statement.parts)
    goals = (Goal(given, fact).assuming(*extra) for fact, extra in facts)
    return [case for goal in goals for case in _cases(statement, goal)]


def _cases(statement: Statement, goal: Goal) -> Iterator[Goal]:
    """One goal for each choice of members, for those finite sets that the goal assumes."""
    sets = {
        name: values
        for name, values in statement.finite.items()
        if name in goal.fact.term.free and statement.membership(name) in goal.given
    }
    if prod(map(len, sets.values())) > MAX_CASES:
        raise TooLarge(f"the finite sets give more than {MAX_CASES} cases")
    for choice in product(*sets.values()):
        yield goal.at(dict(zip(sets, choice, strict=True))) if sets else goal


def _refuting(statement: Statement, part: Part, point: Point) -> list[Goal]:
    if not all(fact.term.free - {CONSTANT.name} <= set(point) for fact in (part.fact, *part.extra)):
        raise Rejected("the point leaves out a variable")
    goals = [Goal((), fact.at(point)) for fact in part.extra]
    for there in (point, *({**point, x: at(y, point)} for x, y in part.copies)):
        goals += in_domain(statement, there) + _hold(statement, statement.conditions, there)
    if part.relation.op != "O":
        return [*goals, Goal((), part.fact.at(point).opposite())]
    lhs, rhs = (at(side, point) for side in part.relation.args)
    if TIME.name in lhs.free | rhs.free:
        # The ratio is unbounded: lhs is not zero, and rhs/lhs tends to zero.
        return [*goals, Goal((), Fact(lhs, "!=")), Goal((), Fact(div(rhs, lhs), "vanishes"))]
    return [
        *goals,
        Goal((), Fact(neg(rhs), ">=")),
        Goal((), Fact(sub(apply("abs", lhs), rhs), ">")),
    ]


def _condition_groups(statement: Statement) -> list[tuple[Condition, ...]]:
    return [*(hypothesis.conditions for hypothesis in statement.hypotheses), statement.conditions]


def _undefined(statement: Statement, choices: tuple[int, ...], point: Point) -> list[Goal]:
    """No hypothesis is false at the point, and something has no value there."""
    if max(choices) < 0:
        raise Rejected("no condition is said to fail")
    goals = []
    facts = [*(hypothesis.facts for hypothesis in statement.hypotheses), None]
    for conditions, stated, k in zip(_condition_groups(statement), facts, choices, strict=True):
        if k >= 0:
            asked = conditions[k].goal.at(point)
            if not conditions[k].necessary:
                raise Rejected("the term may have a value although this condition fails")
            goals += _hold(statement, conditions[:k], point)  # these give its terms their values
            goals += [Goal((), fact) for fact in (*asked.given, asked.fact.opposite())]
        elif stated is not None:
            goals += _hold(statement, conditions, point)
            goals += [Goal((), fact.at(point)) for fact in stated]
    return goals


def _along_the_path(statement: Statement, point: Point, goals: list[Goal]) -> list[Goal]:
    """Settle, for all large TIME, the goals that depend on it. The others are left to the steps."""
    if any(point[name].free for name in statement.fixed if name in point):
        raise Rejected("a fixed name moves along the path")
    if any(limit(point[name]) != 1 for name in statement.large):
        raise Rejected("a large variable does not tend to infinity")
    moving = {g for g in goals if TIME.name in g.free or g.fact.kind == "vanishes"}
    if not all(holds_eventually(goal) for goal in goals if goal in moving):
        raise Rejected("a relation is not seen to hold along the path")
    return [goal for goal in dict.fromkeys(goals) if goal not in moving]
