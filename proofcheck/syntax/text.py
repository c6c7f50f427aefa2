"""Terms as claim text, which reads back to an equivalent term."""

from collections.abc import Mapping
from typing import ClassVar

from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import COMPARISONS, Term, node

from .layout import as_written, readable
from .printer import Level, Printed, Printer, head, repeated_derivative


def text(term: Term) -> str:
    return _Text().show(readable(term))


def relations_text(relations: tuple[Term, ...]) -> str:
    """Claims or hypotheses joined by 'and', in the order in which they were written."""
    return _Text().show(as_written(node("and", *relations)))


def statement_text(statement: Statement, definitions: bool = False) -> str:
    shown = relations_text(statement.claims)
    if statement.given:
        shown += f", given {relations_text(statement.given)}"
    if statement.fixed:
        shown += f", for fixed {', '.join(statement.fixed)}"
    if definitions and statement.definitions:
        shown += f", where {'; '.join(map(text, statement.definitions))}"
    return shown


def point_text(point: Mapping[str, Term]) -> str:
    return ", ".join(f"{name} = {text(value)}" for name, value in sorted(point.items()))


class _Text(Printer):
    signs: ClassVar = {
        "…": "…",
        ",": ", ",
        **{sign: f" {sign} " for sign in (*COMPARISONS, "and", "+", "-")},
    }

    def bracket(self, inside: str) -> str:
        return f"({inside})"

    def fraction(self, p: str, q: str) -> Printed:
        return f"{p}/{q}", Level.PRODUCT

    def scientific(self, mantissa: str, exponent: int) -> Printed:
        return f"{mantissa}e{exponent}", Level.ATOM

    def compound(self, term: Term) -> Printed:
        args = term.args
        match term.op:
            case "mul":
                factors = self.each(args, lambda factor: self.show(factor, Level.PRODUCT))
                return "*".join(factors), Level.PRODUCT
            case "div":
                above, below = self.show(args[0], Level.PRODUCT), self.show(args[1], Level.POWER)
                return f"{above}/{below}", Level.PRODUCT
            case "pow":
                base, exponent = (self.show(arg, Level.ATOM) for arg in args)
                exponent = "(1)" if exponent == "1" else exponent  # x^1/2 would be refused
                return f"{'(e)' if base == 'e' else base}^{exponent}", Level.POWER
        return self._closed(term), Level.ATOM

    def _closed(self, term: Term) -> str:
        args = term.args
        match term.op:
            case "var" | "pi":
                return term.name or "pi"
            case "call":
                opening, closing = "[]" if args[0].op == "operator" else "()"
                return args[0].name + (opening + self.listed(args[1:]) + closing) * (len(args) > 1)
            case "define" | "operator":
                return f"{self.show(head(term))} = {self.body(term)}"
            case "sum" if args[2].op == "set":
                return f"sum({self.show(args[0])}, {self.show(node('in', *args[1:]))})"
            case "sum":
                return f"sum({self.listed((*args[:2], *args[2].args))})"
            case "subs":
                values = (node("=", *pair) for pair in zip(args[1::2], args[2::2], strict=True))
                return f"subs({self.listed((args[0], *values))})" if args[1:] else self._case(args)
            case "diff":
                body, x, order = repeated_derivative(term)
                return f"diff({self.listed((body, x))}{f', {order}' * (order > 1)})"
            case "cases":
                cases = [self._case((args[i + 1], args[i])) for i in range(0, len(args) - 1, 2)]
                return f"piecewise({', '.join(cases + self.each(args[2 * len(cases) :]))})"
            case "uncovered":
                return "piecewise(no case applies)"
            case "set":
                return f"{{{self.listed(args)}}}"
            case "range":
                return f"{{{self.show(args[0])}, ..., {self.show(args[1])}}}"
            case "matrix" | "row":
                return f"[{self.listed(args)}]"
            case "in":
                return " in ".join(self.each(args))
            case "integer":
                return f"{self.listed(args)} in integers"
            case "large":
                return f"{self.listed(args)} large"
            case "O":
                return self.order(term, "O")
        return f"{term.op}({self.listed(args)})"

    def _case(self, parts: tuple[Term, ...]) -> str:
        return self.bracket(self.listed(parts))
