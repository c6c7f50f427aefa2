"""`prove` and `bound`: one question, answered in a worker so that the time limit is hard."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from proofcheck.claims.checks import seconds
from proofcheck.claims.reading import Options, Reading
from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.judge import failure
from proofcheck.syntax.reader import Latex, read_expression
from proofcheck.syntax.text import point_text, text

from .results import Range, Result
from .tasks import Fields, check_statement, result_of
from .workers import Job, Outcome, Pool

Read = Callable[[], tuple[Any, ...]]
DEFAULT_SECONDS = 10.0
MAX_DIGITS = 1000
_POOL = Pool(1)  # its worker stays, so later calls pay for no imports


def prove(
    claim: Any,
    given: Any = (),
    *,
    let: Any = (),
    fixed: Any = (),
    latex: bool = False,
    hints: Sequence[Any] = (),
    timeout: float = DEFAULT_SECONDS,
) -> Result:
    """Prove or refute a claim: text, or a relation such as `(lhs, "<=", rhs)` in sympy.

    Raises InputError if the claim cannot be read or its hypotheses contradict each other.
    """
    options: Options = {"given": given, "let": let, "fixed": fixed, "hints": hints}
    read = partial(_read_claim, claim, Reading(options, latex=latex))
    return result_of(_answer(_prove, read, [claim, given, let, fixed, hints], timeout), None)


def bound(
    expression: Any,
    given: Any = (),
    *,
    let: Any = (),
    latex: bool = False,
    digits: int = 8,
    timeout: float = DEFAULT_SECONDS,
) -> Range:
    """Enclose the infimum and the supremum of an expression where the hypotheses hold."""
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits is a whole number from 1 to {MAX_DIGITS}, not {digits!r}")
    read = partial(read_expression, expression, given=given, let=let, latex=latex)
    outcome = _answer(partial(_bound, digits), read, [expression, given, let], timeout)
    return Range(**outcome.fields, reason=outcome.fault)


def _answer(task: Callable[..., Fields], read: Read, pieces: list[Any], timeout: float) -> Outcome:
    """Text is read under the time limit too. sympy objects are read here: not all can travel."""
    limit = seconds(timeout)
    source = read if _is_text(pieces) else partial(tuple, read())
    outcome = _POOL.run_one(Job(task, (source, limit), limit))
    if outcome.refusal:
        raise InputError(outcome.refusal)
    return outcome


def _is_text(piece: Any) -> bool:
    if isinstance(piece, list | tuple):
        return all(map(_is_text, piece))
    return isinstance(piece, str | Latex)


def _read_claim(claim: Any, reading: Reading) -> tuple[Any, ...]:
    if reading.premises():
        raise InputError("use(...) is for lemma modules, where its premise gets checked too")
    return reading.statement(claim), reading.hints()


def _prove(read: Read, timeout: float) -> Fields:
    deadline = time.monotonic() + timeout
    statement, hints = read()
    yield {"statement": statement}
    yield from check_statement(statement, deadline - time.monotonic(), hints)


def _bound(digits: int, read: Read, timeout: float) -> Fields:
    deadline = time.monotonic() + timeout
    from proofcheck.provers.bound import bound

    expression, given = read()
    yield {"expression": expression, "given": given}
    yield {"is_constant": not expand(expression).free}
    found = bound(expression, given, digits=digits, timeout=deadline - time.monotonic())
    if found.undefined:
        culprit, point = failure(found.undefined).culprit, found.undefined.point
        what = (
            "no case applies"
            if culprit is None or culprit.op == "uncovered"
            else f"{text(culprit)} has no value"
        )
        where = f" at {point_text(point)}: exclude that with a hypothesis" if point else ""
        raise InputError(what + where)
    yield {name: getattr(found, name) for name in ("inf", "sup", "complete", "certificates")}
