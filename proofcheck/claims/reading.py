"""Reads the arguments of one claim, as text or sympy, into kernel terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypedDict

from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, node
from proofcheck.provers.hints import Hint, Split, Substitute, Use
from proofcheck.syntax.reader import read_expression, read_statement

from .checks import listed, nearest
from .claim import Claim, Role
from .draft import current_draft
from .hints import SplitHint, SubstituteHint, UseHint

if TYPE_CHECKING:
    from .lemma import Lemma


class Options(TypedDict, total=False):
    """The keywords that every kind of claim takes."""

    given: Any
    let: Any
    fixed: Any
    note: str
    hints: Sequence[SplitHint | SubstituteHint | UseHint]
    uses: Sequence[Claim | Lemma]
    role: Role
    timeout: float


class Reading:
    def __init__(self, options: Options, latex: bool = False) -> None:
        for keyword in options.keys() - Options.__annotations__:
            raise InputError(
                f"unknown keyword {keyword}{nearest(keyword, Options.__annotations__)}"
            )
        self.options = options
        scope = {name: parameter.symbol for name, parameter in current_draft().parameters.items()}
        self._context = {"let": options.get("let", ()), "latex": latex, "scope": scope}

    def statement(self, claim: Any) -> Statement:
        given, fixed = self.options.get("given", ()), self.options.get("fixed", ())
        return read_statement(claim, given=given, fixed=fixed, **self._context)

    def expression(self, expression: Any) -> Term:
        return read_expression(expression, **self._context)

    def expressions(self, expressions: Sequence[Any]) -> tuple[list[Term], Statement]:
        """Their terms, and a statement that holds the hypotheses, their symbols' included."""
        domain = self.statement([(expression, "=", 0) for expression in expressions])
        return [self.expression(expression) for expression in expressions], domain

    def number(self, expression: Any) -> Term:
        term = self.expression(expression)
        if free := expand(term).free:
            raise InputError(f"expected a number, but {expression} depends on {min(free)}")
        return term

    def name(self, variable: Any) -> str:
        term = self.expression(variable)
        if term.op != "var":
            raise InputError(f"expected the name of a variable, not {variable}")
        return term.name

    def semidefinite(self, matrix: Any) -> Statement:
        rows = [listed(row) for row in listed(getattr(matrix, "tolist", lambda: matrix)())]
        if not rows or any(len(row) != len(rows) for row in rows):
            raise InputError("psd needs a square matrix: a sympy Matrix or a list of rows")
        entries, domain = self.expressions([entry for row in rows for entry in row])
        starts = range(0, len(entries), len(rows))
        square = node("matrix", *(node("row", *entries[i : i + len(rows)]) for i in starts))
        return replace(domain, claims=(node("psd", square),))

    def hints(self) -> tuple[Hint, ...]:
        return tuple(map(self._hint, listed(self.options.get("hints", ()))))

    def premises(self) -> tuple[Claim, ...]:
        hints = listed(self.options.get("hints", ()))
        return tuple(hint.claim for hint in hints if isinstance(hint, UseHint))

    def _hint(self, hint: Any) -> Hint:
        match hint:
            case SplitHint(left, right):
                return Split(self.expression(left), self.expression(right))
            case SubstituteHint(variable, value):
                return Substitute(self.name(variable), self.expression(value))
            case UseHint(Claim(statement=Statement() as premise) as claim, values):
                terms = {self.name(x): self.expression(value) for x, value in values.items()}
                for name in terms.keys() - premise.variables:
                    raise InputError(f"{claim.id} has no variable {name}")
                return Use(premise, tuple(terms.items()))
        raise InputError(f"a hint is split(...), substitute(...) or use(...), not {hint!r}")


def side_by_side(*arguments: Any) -> list[tuple[Any, ...]]:
    """Pair up lists, or the entries of matrices. A single expression goes with every entry."""
    shapes = {argument.shape for argument in arguments if getattr(argument, "is_Matrix", False)}
    columns = [list(a) if getattr(a, "is_Matrix", False) else a for a in arguments]
    lengths = {len(column) for column in columns if isinstance(column, list | tuple)} or {1}
    if len(lengths) > 1 or len(shapes) > 1 or 0 in lengths:
        sizes = " and ".join(map(str, sorted(shapes if len(shapes) > 1 else lengths)))
        raise InputError(f"the sides must be equally long, and not empty: their sizes are {sizes}")
    (length,) = lengths
    full = [c if isinstance(c, list | tuple) else [c] * length for c in columns]
    return list(zip(*full, strict=True))
