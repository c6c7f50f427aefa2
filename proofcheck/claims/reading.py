"""Reads the arguments of one claim, as text or sympy, into kernel terms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term
from proofcheck.provers.core.hints import Hint, Split, Substitute, Use
from proofcheck.syntax.reader import read_statement, read_term

from .checks import listed, nearest
from .claim import Claim, Role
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
    def __init__(
        self, options: Options, scope: Mapping[str, Any] | None = None, latex: bool = False
    ) -> None:
        for keyword in options.keys() - Options.__annotations__:
            raise InputError(
                f"unknown keyword {keyword}{nearest(keyword, Options.__annotations__)}"
            )
        self.options = options
        self._context: dict[str, Any] = {
            "let": options.get("let", ()),
            "latex": latex,
            "scope": scope,
        }

    def statement(self, claim: Any) -> Statement:
        given, fixed = self.options.get("given", ()), self.options.get("fixed", ())
        statement = read_statement(claim, given=given, fixed=fixed, **self._context)
        statement.definitions  # noqa: B018  (refuses a name with two meanings, at its own line)
        return statement

    def expression(self, expression: Any) -> Term:
        return read_term(expression, **self._context)

    def expressions(self, expressions: Sequence[Any]) -> tuple[list[Term], Statement]:
        """Their terms, and a statement that holds the hypotheses, their symbols' included."""
        domain = self.statement([(expression, "=", 0) for expression in expressions])
        return [equation.args[0] for equation in domain.claims], domain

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
