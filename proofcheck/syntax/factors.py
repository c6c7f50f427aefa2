"""Products, quotients and phrases side by side, where most of what has two readings lies."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from proofcheck.kernel.terms import ONE, Term, node

from .tokens import Phrase
from .written import joined

if TYPE_CHECKING:
    from .expressions import Expressions

ROUND = ("(", "[", "{")  # the brackets that may hold a function's arguments
_INVERSES = {"Phi": "Phi_inv", "erf": "erfinv"}


class Factors:
    def __init__(self, read: Expressions) -> None:
        self.read, self.source = read, read.source

    def product(self, parts: list[Phrase]) -> Term:
        quote = self.source.quote
        factors = self.factors(_in_row(parts[0]))
        for before, sign, operand in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            if sign.text == "*":
                factors += self.factors(_in_row(operand))
                continue
            whole = quote(before, operand)
            if len(row := _in_row(_unsigned(before))) > 1 and self._is_open_ended(*row[-2:]):
                head, argument = quote(row[-2]), quote(row[-1])
                one = f"{head}({argument})/{quote(operand)}"
                raise self.source.ambiguity(whole, one, f"{head}({quote(row[-1], operand)})", sign)
            if self._may_divide_exponent(row[-1], sign):
                base, _, exponent = map(quote, row[-1].children)
                one, other = f"({base}^{exponent})/", f"{base}^({exponent}/{quote(operand)})"
                raise self.source.ambiguity(whole, one + quote(operand), other, sign)
            row = _in_row(_unsigned(operand))
            first, following = self._factor(row, 0)
            if following < len(row):
                one = f"({quote(before, row[following - 1])})*{quote(row[following], row[-1])}"
                raise self.source.ambiguity(whole, one, f"{quote(before)}/({quote(operand)})", sign)
            if operand.type == "signed":
                first = self.read.with_sign(operand.children[0], first)
            factors = [node("div", joined("mul", factors), first)]
        return joined("mul", factors)

    def _may_divide_exponent(self, power: Phrase, slash: Phrase) -> bool:
        """As in x^1/2 and e^-x/2. Whoever writes ** expects Python's order."""
        if power.type != "power" or power.end != slash.start:
            return False
        _, caret, exponent = power.children
        is_odd = exponent.type == "signed" or exponent.means("NUMBER", "1")
        return is_odd and self.source.quote(caret) == "^"

    def factors(self, row: list[Phrase]) -> list[Term]:
        factors, i = [], 0
        while i < len(row):
            if i:
                self._check_neighbours(row[i - 1], row[i])
            if row[i].type == "power" and i + 1 < len(row) and _is_round(row[i + 1]):
                base_of(row[i]).may_be_function = True
            factor, i = self._factor(row, i)
            factors.append(factor)
        return factors

    def _head(self, phrase: Phrase) -> Phrase | None:
        """The function in `sin` or `sin^2`, which waits for its argument."""
        name = phrase.children[0] if phrase.type == "power" else phrase
        return name if name.type == "NAME" and self.read.is_function(name.text) else None

    def _is_open_ended(self, head: Phrase, argument: Phrase) -> bool:
        return self._head(head) is not None and not _is_round(argument)

    def _factor(self, row: list[Phrase], i: int) -> tuple[Term, int]:
        """The factor that starts at row[i], and where the next one starts."""
        last = i
        while last + 1 < len(row) and self._head(row[last]):
            last += 1
        if last == i:
            return self.read.number(row[i]), i + 1
        quote, head, argument = self.source.quote, row[last - 1], row[last]
        f, x = quote(head), quote(argument)
        if _is_round(argument):
            values = [self.read.number(item) for item in self.read.items(argument)]
        elif _is_round(base_of(argument)):
            one, other = f"({f}{quote(base_of(argument))})^…", f"{f}({x})"
            raise self.source.ambiguity(quote(head, argument), one, other, head)
        elif last + 1 < len(row) and not _is_application(row[last + 1], self._head(row[last + 1])):
            rest = quote(row[last + 1])
            one, other = f"{f}({x})*{rest}", f"{f}({x}*{rest})"
            raise self.source.ambiguity(quote(head, row[last + 1]), one, other, head)
        else:
            values = [self.read.number(argument)]
        for head in reversed(row[i:last]):
            values = [self._apply_head(head, values)]
        return values[0], last + 1

    def _apply_head(self, head: Phrase, values: list[Term]) -> Term:
        name = base_of(head)
        if head is name:
            return self.read.apply(name, values)
        exponent = self.read.number(head.children[2])
        if exponent is node("neg", ONE) and name.text in _INVERSES:
            return self.read.apply(replace(name, text=_INVERSES[name.text]), values)
        if exponent.op == "neg":
            f = name.text
            raise self.source.ambiguity(self.source.quote(head), f"1/{f}", f"{f}'s inverse", head)
        return node("pow", self.read.apply(name, values), exponent)

    def _check_neighbours(self, left: Phrase, right: Phrase) -> None:
        """Refuse two factors side by side that may not be meant as a product."""
        a, b = self.source.quote(left), self.source.quote(right)
        whole, product = self.source.quote(left, right), f"{a}*{b}"
        if base_of(right).type == "NUMBER" and (right.type == "NUMBER" or a[-1:].isdigit()):
            raise self.source.error(f"an operator is missing before {b}", right)
        is_fraction = right.type == "group" and right.children[0].text == "frac"
        if left.type == "NUMBER" and is_fraction:
            if all(item.type == "NUMBER" for item in self.read.items(right)):
                raise self.source.ambiguity(whole, product, f"{a} + {b}", right)
        elif _is_round(base_of(right)):
            name = base_of(left)
            is_lone = base_of(right).children[1].type in ("NAME", "NUMBER", "items")
            is_constant = name.text == "pi" or (name.text == "e" and name is not left)
            if is_lone and name.type == "NAME" and not is_constant:
                self.read.refuse_decimal_comma(base_of(right).children[1])
                raise self.read.unknown_function(name)
        elif left.type == "power" and left.end == right.start:
            base, exponent = left.children[::2]
            if _unsigned(exponent).type in ("NUMBER", "NAME"):
                raised = f"{self.source.quote(base)}^({self.source.quote(exponent)}*{b})"
                raise self.source.ambiguity(whole, product, raised, right)


def _in_row(phrase: Phrase) -> list[Phrase]:
    return phrase.children if phrase.type == "row" else [phrase]


def _unsigned(phrase: Phrase) -> Phrase:
    return phrase.children[1] if phrase.type == "signed" else phrase


def base_of(phrase: Phrase) -> Phrase:
    return phrase.children[0] if phrase.type in ("power", "factorial") else phrase


def _is_round(phrase: Phrase) -> bool:
    return phrase.type == "group" and phrase.children[0].text in ROUND


def _is_application(phrase: Phrase, head: Phrase | None) -> bool:
    """Whether a new function starts here, which ends the argument in sin x cos x."""
    name = base_of(phrase).children[0] if base_of(phrase).type == "call" else head
    return name is not None and name.text not in ("sqrt", "binomial")
