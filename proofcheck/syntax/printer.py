"""What the text and LaTeX printers share: brackets, signs, chains and the limit on size."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import ClassVar

from flint import fmpq

from proofcheck.kernel.terms import COMPARISONS, Term, node, num

from .layout import as_decimal, as_written, is_negative
from .written import conjuncts, joined

MAX_PRINTED_PARTS = 50_000
_MAX_LEADING_ZEROS = 3
_DIRECTIONS = {"<": 1, "<=": 1, ">": -1, ">=": -1, "=": 0}


class Level(IntEnum):
    """How tightly a printed term holds together."""

    SUM = 0
    SIGNED = 1
    OPEN = 2  # would swallow a factor set beside it, as a/b and a sum over k do
    PRODUCT = 3
    POWER = 4
    ATOM = 5


Printed = tuple[str, Level]


class Printer(ABC):
    signs: ClassVar[Mapping[str, str]]  # the comparisons, "and", "+", "-", "," and "…"

    def __init__(self) -> None:
        self.parts_left = MAX_PRINTED_PARTS

    @abstractmethod
    def bracket(self, inside: str) -> str: ...

    @abstractmethod
    def fraction(self, p: str, q: str) -> Printed: ...

    @abstractmethod
    def scientific(self, mantissa: str, exponent: int) -> Printed: ...

    @abstractmethod
    def compound(self, term: Term) -> Printed:
        """Whatever is not a number, a sum, a negation or a comparison."""

    def digits(self, digits: str) -> str:
        return digits

    def show(self, term: Term, at_least: Level = Level.SUM) -> str:
        shown, level = self.printed(term)
        return shown if level >= at_least else self.bracket(shown)

    def each(self, terms: Iterable[Term], show: Callable[[Term], str] | None = None) -> list[str]:
        shown: list[str] = []
        for term in terms:
            if self.parts_left <= 0:
                return [*shown, self.signs["…"]]
            shown.append((show or self.show)(term))
        return shown

    def listed(self, terms: Iterable[Term]) -> str:
        return self.signs[","].join(self.each(terms))

    def printed(self, term: Term) -> Printed:
        self.parts_left -= 1
        if self.parts_left < 0:
            return self.signs["…"], Level.ATOM
        if term.op in ("add", "mul") and len(term.args) < 2:
            return self.printed(joined(term.op, term.args))
        if is_negative(term):
            return "-" + self.show(_negated(term), Level.OPEN), Level.SIGNED
        if term.op == "num":
            return self._number(term.value)
        if term.op == "add":
            first = self.show(term.args[0])
            return "".join([first, *self.each(term.args[1:], self._addend)]), Level.SUM
        if term.op == "and" or term.op in COMPARISONS:
            return self._chains(conjuncts(term)), Level.SUM
        return self.compound(term)

    def order(self, term: Term, big_o: str) -> str:
        """O(f - g, r) reads f = g + O(r)."""
        left, remainder = term.args[0], big_o + self.bracket(self.show(term.args[1]))
        if left.op == "add" and len(left.args) == 2 and left.args[1].op == "neg":
            f, g = self.show(left.args[0]), self.show(left.args[1].args[0])
            return f"{f}{self.signs['=']}{g}{self.signs['+']}{remainder}"
        return self.show(left) + self.signs["="] + remainder

    def body(self, definition: Term) -> str:
        return self.show(as_written(definition.args[0]))

    def _addend(self, term: Term) -> str:
        if is_negative(term):
            return self.signs["-"] + self.show(_negated(term), Level.OPEN)
        return self.signs["+"] + self.show(term, Level.OPEN)

    def _number(self, value: fmpq) -> Printed:
        self.parts_left -= value.height_bits() // 64
        if value.q == 1:
            return self.digits(str(value.p)), Level.ATOM
        if (decimal := as_decimal(value)) is None:
            return self.fraction(self.digits(str(value.p)), self.digits(str(value.q)))
        digits, places = decimal
        if places - len(digits) > _MAX_LEADING_ZEROS:
            mantissa = f"{digits[0]}.{digits[1:]}".rstrip(".")
            return self.scientific(self.digits(mantissa), len(digits) - places - 1)
        digits = digits.rjust(places + 1, "0")
        return self.digits(f"{digits[:-places]}.{digits[-places:]}"), Level.ATOM

    def _chains(self, relations: list[Term]) -> str:
        shown: list[str] = []
        end: Term | None = None
        direction = 0
        for relation in relations:
            step = _DIRECTIONS.get(relation.op)
            if step is None or relation.args[0] is not end or step * direction < 0:
                is_comparison = relation.op in COMPARISONS
                shown.append(self.show(relation.args[0] if is_comparison else relation))
                direction = 0
            if relation.op in COMPARISONS:
                shown[-1] += self.signs[relation.op] + self.show(relation.args[1])
            end, direction = None if step is None else relation.args[1], step or direction
        return self.signs["and"].join(shown)


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else num(-term.value)


def repeated_derivative(term: Term) -> tuple[Term, Term, int]:
    """diff(diff(f, x), x) as f, x and 2."""
    x, order = term.args[1], 0
    while term.op == "diff" and term.args[1] is x:
        term, order = term.args[0], order + 1
    return term, x, order


def head(definition: Term) -> Term:
    """The left side of a definition: a call on its own parameters."""
    return node("call", definition, *definition.args[1:])
