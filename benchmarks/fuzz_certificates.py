"""Fuzz the certificate reader and the judge with seeded mutations of valid certificates.

    python benchmarks/fuzz_certificates.py [--seconds 600] [--seed 0]

A mutant must be rejected or accepted, soon and without a crash. Many mutants are still right, so
the verdict of each accepted one is held against mpmath: at its witness, or at sampled points.
"""

import argparse
import json
import random
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from mpmath import mp
from reference import DIGITS, NoValue, Point, Unsure, exact, holds, plus, value

from proofcheck.kernel.certificate import TIME, Certificate, Verdict
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import conjuncts, expand
from proofcheck.kernel.files import loads
from proofcheck.kernel.functions import FUNCTIONS
from proofcheck.kernel.judge import beyond, judge
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.statement import CONSTANT, SHAPES, Statement
from proofcheck.kernel.terms import COMPARISONS, ONE, node, subterms
from proofcheck.kernel.tidy import tidy

SLOW_SECONDS = 5
SAMPLES = 60
ORIGINALS = Path(__file__).parents[1] / "tests" / "kernel" / "certificates"
_FAMILIES = [
    sorted(COMPARISONS),
    sorted(SHAPES),
    [*FUNCTIONS, "abs", "floor", "neg"],
    ["add", "mul", "div", "pow", "min", "max"],
    list(RULES),
    [*map(str, Verdict)],
    ["x", "y", "n", "t", "τ", "t inside", "the constant", "x'", "v1", ""],
]
_JUNK = [None, True, -1, 0, 1, 2, 10**30, 1.5, "", "1/0", "9" * 999, "\ud800", [], [[]], {}]
_JUNK += [{"term": 0}, {"number": "1/3"}, {"premise": 0}, {"term": 1, "is": "unique"}]


def _places(tree: Any) -> Iterator[tuple[Any, Any]]:
    """Every container in a JSON value, with each of its keys."""
    if isinstance(tree, dict | list):
        for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
            yield tree, key
            yield from _places(tree[key])


def _similar(old: Any, rng: random.Random) -> Any:
    """A value of the same sort, so that the mutant gets past the reader."""
    if isinstance(old, int):
        return rng.choice((old - 1, old + 1, rng.randrange(abs(old) + 2)))
    if isinstance(old, list) and old:
        k = rng.randrange(len(old))
        return rng.choice((old[:k] + old[k + 1 :], old[: k + 1] + old[k:], old[::-1], old[k]))
    if isinstance(old, str):
        with suppress(ValueError, ZeroDivisionError):
            x, nudge = Fraction(old), Fraction(rng.choice((-1, 1)), rng.choice((1, 2, 10, 10**9)))
            return str(rng.choice((-x, 0, 2 * x, x / 2, x + nudge, x + nudge)))
        return rng.choice(next((names for names in _FAMILIES if old in names), [old]))
    return old


def mutants(seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    originals = [path.read_text(encoding="utf-8") for path in sorted(ORIGINALS.glob("*.json"))]
    while True:
        fields = json.loads(rng.choice(originals))
        for _ in range(rng.choice((1, 1, 1, 2, 2, 4))):
            section = rng.choice(("terms", "terms", "terms", "statement", "steps", None))
            places = list(_places(fields.get(section))) or list(_places(fields))
            (tree, key), (other, other_key) = rng.choices(places, k=2)
            similar = _similar(tree[key], rng)
            new = rng.choices((similar, other[other_key], rng.choice(_JUNK)), (8, 1, 1))[0]
            tree[key] = json.loads(json.dumps(new))
        text = json.dumps(fields)
        cut = rng.randrange(len(text))
        yield text if rng.random() < 0.97 else text[:cut] + text[cut + rng.randint(1, 9) :]


def outcome(text: str) -> str:
    """Either "rejected" or the accepted verdict. Raises on a failure."""
    try:
        judge(certificate := loads(text))
    except Rejected:
        return "rejected"
    with mp.workdps(DIGITS), suppress(Unsure):
        if certificate.verdict == Verdict.PROVED:
            _confirm_proof(certificate)
        elif certificate.verdict != Verdict.ASSUMED:
            _confirm_witness(certificate)
    return str(certificate.verdict)


def _confirm_proof(certificate: Certificate) -> None:
    if all(_counterexample(premise, certificate) is None for premise in certificate.premises):
        found = _counterexample(certificate.statement, certificate)
        assert found is None, f"proved, but false at {found}"


def _evaluate(relations: tuple[Any, ...], point: Point) -> None:
    for relation in conjuncts(node("and", *relations)):
        for side in relation.args if relation.op in (*COMPARISONS, "O") else ():
            value(expand(side), point)


def _counterexample(statement: Statement, certificate: Certificate) -> Point | None:
    rng = random.Random(0)
    written = subterms(*statement.claims, *statement.given)
    anchors = [Fraction(0), *(exact(term.value) for term in written if term.op == "num")]
    nudges = [Fraction(k, d) for k in (-1, 0, 1) for d in (1, 3, 20, 10**10)] + [-7, 7, 1000]
    threshold = certificate.threshold and tidy(certificate.threshold)
    given = (*statement.facts, *beyond(statement, threshold))
    for part in statement.parts * (SAMPLES if statement.variables else 1):
        names = sorted(
            part.fact.term.free.union(statement.variables, *(y.free for _, y in part.copies))
        )
        point = {x: plus(rng.choice(anchors), rng.choice(nudges)) for x in names}
        inside = False
        try:
            inside = all(holds(fact, point) for fact in (*given, *part.extra))
            if inside:
                _evaluate((*statement.given, *statement.claims), point)
                point[CONSTANT.name] = value(tidy(certificate.constant or ONE), point)
                if not holds(part.fact, point):
                    return point
        except NoValue:
            if inside:
                return point
        except Unsure:
            continue
    return None


def _confirm_witness(certificate: Certificate) -> None:
    """A path is looked at far along, and an O(...) with the constant 2."""
    statement, late = certificate.statement, {TIME.name: Fraction(10**11)}
    point = {x: value(tidy(term), late) for x, term in certificate.point.items()}
    point[CONSTANT.name] = Fraction(2)
    try:
        _evaluate((*statement.given, *statement.claims), point)
    except NoValue:
        assert certificate.verdict == Verdict.UNDEFINED, "refuted where there is no value"
        return
    assert certificate.verdict == Verdict.REFUTED, "undefined where everything has a value"
    part = statement.parts[certificate.choices[0]]
    assert all(holds(fact, point) for fact in (*statement.facts, *part.extra)), "not in the domain"
    assert not holds(part.fact, point), "refuted where the claim holds"


class _TooSlow(BaseException):
    pass


def _too_slow(*_: object) -> None:
    raise _TooSlow(f"took more than {SLOW_SECONDS} s of processor time")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, _too_slow)
    counts: Counter[str] = Counter()
    deadline = time.monotonic() + options.seconds
    for text in mutants(options.seed):
        if time.monotonic() > deadline:
            break
        signal.setitimer(signal.ITIMER_PROF, SLOW_SECONDS)
        try:
            counts[outcome(text)] += 1
        except (Exception, _TooSlow) as error:
            counts["failed"] += 1
            print(f"{error!r:.300}\n{text}", flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{counts.total()} mutants: {dict(counts)}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
