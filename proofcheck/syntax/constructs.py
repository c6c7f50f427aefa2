"""diff, sum, root and the other forms whose arguments are not all numbers."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from proofcheck.kernel.terms import COMPARISONS, Term, node

from .relations import finite_set, infinity, relation
from .tokens import Phrase
from .written import MAX_ORDER, conjuncts, differentiated

if TYPE_CHECKING:
    from .expressions import Expressions

_USAGE = {
    "diff": "diff(f, x) or diff(f, x, n)",
    "root": "root(lhs = rhs, x, lo, hi)",
    "integral": "integral(f, x, a, b)",
    "expect": "expect(f, Z)",
    "sum": "sum(f, k, first, last) or sum(f, x in {a, b})",
    "subs": "subs(f, x, a) or subs(f, x = a, y = b)",
    "piecewise": "piecewise((value, condition), ..., otherwise)",
}


def construct(read: Expressions, name: Phrase, items: list[Phrase]) -> Term:
    body, *rest = items
    match name.text, len(rest):
        case "diff", 1 | 2:
            x = read.variable(rest[0])
            order = _order(read, rest[1]) if rest[1:] else 1
            return differentiated(read.binding([x.name]).number(body), x, order)
        case "integral", 3 if any(map(infinity, rest[1:])):
            problem = "the ends of an integral must be finite; expect(f, Z) is a Gaussian mean"
            raise read.source.error(problem, name)
        case ("integral", 3) | ("expect", 1):
            x = read.variable(rest[0])
            return node(
                name.text, read.binding([x.name]).number(body), x, *map(read.number, rest[1:])
            )
        case "root", 3:
            x = read.variable(rest[0])
            equation = relation(read.binding([x.name]), body)
            if equation.op == "=":
                return node("root", equation, x, *map(read.number, rest[1:]))
        case "sum", 3:
            return _sum(read, name, body, rest[0], node("range", *map(read.number, rest[1:])))
        case "sum", 1 if _is_link(rest[0], "in"):
            index, _, values = rest[0].children
            return _sum(read, name, body, index, finite_set(read, values))
        case "subs", count if count and all(_is_link(item, "=") for item in rest):
            return _subs(read, body, [side for item in rest for side in item.children[::2]])
        case "subs", count if count and count % 2 == 0:
            return _subs(read, body, rest)
        case "piecewise", _:
            otherwise = [] if _is_case(items[-1]) else [items.pop()]
            if items and all(map(_is_case, items)):
                cases = [part for item in items for part in _case(read, item)]
                return node("cases", *cases, *map(read.number, otherwise))
    raise read.source.error(f"write {_USAGE[name.text]}", name)


def _is_link(phrase: Phrase, sign: str) -> bool:
    return phrase.type == "chain" and len(phrase.children) == 3 and phrase.children[1].text == sign


def _order(read: Expressions, phrase: Phrase) -> int:
    order = read.number(phrase)
    if order.op != "num" or order.value.q != 1 or not 0 <= order.value <= MAX_ORDER:
        raise read.source.error(f"the order must be a whole number up to {MAX_ORDER}", phrase)
    return int(order.value)


def _sum(read: Expressions, name: Phrase, body: Phrase, index: Phrase, values: Term) -> Term:
    k = read.variable(index)
    if name.style == "unbracketed":
        read.vocabulary.summed.add(k.name)
    inside = replace(read.binding([k.name]), indices=read.indices | {k.name})
    return node("sum", inside.number(body), k, values)


def _subs(read: Expressions, body: Phrase, pairs: list[Phrase]) -> Term:
    variables = [read.variable(x) for x in pairs[::2]]
    values = zip(variables, map(read.number, pairs[1::2]), strict=True)
    inner = read.binding(x.name for x in variables).number(body)
    return node("subs", inner, *(part for pair in values for part in pair))


def _is_case(phrase: Phrase) -> bool:
    is_round = phrase.type == "group" and phrase.children[0].text == "("
    return is_round and phrase.children[1].type == "items"


def _case(read: Expressions, group: Phrase) -> tuple[Term, Term]:
    value, *conditions = read.items(group)
    if len(conditions) == 1:
        condition = relation(read, conditions[0])
        if (parts := conjuncts(condition)) and all(part.op in COMPARISONS for part in parts):
            return condition, read.number(value)
    raise read.source.error("a case is a value and a comparison, as in (x^2, x < 0)", group)
