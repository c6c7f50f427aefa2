"""Phrases that state something, to terms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from proofcheck.kernel.terms import ZERO, Term, node

from .names import PROPERTIES
from .tokens import MAX_LENGTH, Phrase
from .written import conjunction, joined, matrix

if TYPE_CHECKING:
    from .expressions import Expressions

_DIRECTIONS = {"<": "up", "<=": "up", ">": "down", ">=": "down"}


def relation(read: Expressions, phrase: Phrase) -> Term:
    if phrase.type == "items":
        read.refuse_decimal_comma(phrase)
        return conjunction(relation(read, item) for item in _spread(read, phrase))
    if phrase.type == "chain":
        return _chain(read, phrase.children)
    if phrase.type == "call" and phrase.children[0].text in PROPERTIES:
        return _property(read, *phrase.children)
    if phrase.type == "group" and phrase.children[0].text in ("(", "braces"):
        read.items(phrase)
        return relation(read, phrase.children[1])
    read.number(phrase)
    raise read.source.error("expected a comparison, such as a <= b", phrase.end)


def _spread(read: Expressions, phrase: Phrase) -> Iterator[Phrase]:
    """The relations of a list, where x, y > 0 stands for x > 0 and y > 0."""
    parts = phrase.children
    names: list[Phrase] = []
    last: Phrase | None = None  # the chain that the names follow
    for item, separator in zip(parts[::2], [*parts[1::2], None], strict=True):
        goes_on = separator is not None and separator.type == "COMMA"
        if item.type == "NAME" and goes_on:
            names.append(item)
            if len(names) * len(read.source.text) > 4 * MAX_LENGTH:
                raise read.source.error("too many names share one relation", item)
            continue
        if item.type == "NAME" and last:
            yield from (_with_side(last, -1, name) for name in (*names, item))
        elif item.type == "chain" and item.children[0].type == "NAME":
            if last and _continues(last, item):
                _refuse_shared_bounds(read, last, names, item)
            yield from (_with_side(item, 0, name) for name in names)
            yield item
        else:
            yield from (*names, item)
        is_open = goes_on and item.type == "chain" and item.children[-1].type == "NAME"
        names, last = [], item if is_open and item.children[-2].text in _DIRECTIONS else None


def _with_side(chain: Phrase, end: int, side: Phrase) -> Phrase:
    children = list(chain.children)
    children[end] = side
    return replace(chain, children=children)


def _continues(left: Phrase, right: Phrase) -> bool:
    if left.children[-1].text == right.children[0].text:
        return False
    return _DIRECTIONS[left.children[-2].text] == _DIRECTIONS.get(right.children[1].text)


def _refuse_shared_bounds(
    read: Expressions, left: Phrase, names: list[Phrase], right: Phrase
) -> None:
    quote = read.source.quote
    lower, upper = quote(left, left.children[-2]), quote(right.children[1], right)
    between = (left.children[-1], *names[:3], right.children[0])
    each = " and ".join(f"{lower} {quote(name)} {upper}" for name in between)
    apart = f"{quote(left)} and {quote(between[1], right)}"
    raise read.source.ambiguity(quote(left, right), each, apart, left)


def _chain(read: Expressions, parts: list[Phrase]) -> Term:
    first, *rest = parts
    if any(part.type == "LARGE" or part.means("RELATION", "->") for part in rest):
        if [part.text for part in rest] not in (["large"], ["->", "∞"]):
            problem = "write N large, or N -> inf, by itself; for x -> 0, a range like 0 < x <= 1"
            raise read.source.error(problem, rest[0])
        read.variable(first)
        return node("large", read.number(first))  # nothing binds it, so a definition shows
    signs = rest[::2]
    for sign, following in pairwise(signs):
        if sign.text in ("in", "⪰") or following.text == "⪰" or sign.text == following.text == "!=":
            raise read.source.error("these cannot form a chain; join them with 'and'", following)
    if {"up", "down"} <= {_DIRECTIONS.get(sign.text) for sign in signs}:
        raise read.source.error("a chain runs one way; join its parts with 'and'", signs[-1])
    if signs[0].text == "⪰":
        if read.number(rest[1]) is not ZERO:
            raise read.source.error("only a matrix ⪰ 0 can be read", rest[1])
        return node("psd", _matrix(read, first))
    # Each side is read once. An infinite end says nothing, as in 0 < x < inf.
    if signs[1:] and _is_beyond(first, _DIRECTIONS.get(signs[0].text), "up"):
        parts, signs = parts[2:], signs[1:]
    if signs[1:] and _is_beyond(parts[-1], _DIRECTIONS.get(signs[-1].text), "down"):
        parts, signs = parts[:-2], signs[:-1]
    sides = [read.number(side) for side in parts[:-1:2]]
    links = [node(sign.text, *pair) for sign, pair in zip(signs, pairwise(sides), strict=False)]
    return conjunction([*links, _link(read, sides[-1], signs[-1].text, parts[-1])])


def infinity(phrase: Phrase) -> str:
    """The sign of an infinite end, or nothing for a finite one."""
    if phrase.type == "signed" and phrase.children[1].means("NAME", "∞"):
        return phrase.children[0].text
    return "+" if phrase.means("NAME", "∞") else ""


def _is_beyond(end: Phrase, direction: str | None, from_below: str) -> bool:
    return direction is not None and infinity(end) == ("-" if direction == from_below else "+")


def _link(read: Expressions, left: Term, sign: str, right: Phrase) -> Term:
    if sign == "in":
        return _membership(read, left, right)
    parts = right.children if right.type == "sum" else [right]
    orders = [part for part in parts if part.type == "call" and part.children[0].text == "O"]
    if sign != "=" or len(orders) != 1 or read.vocabulary.lookup("O"):
        return node(sign, left, read.number(right))
    main = [
        read.signed(parts[i - 1], parts[i]) if i else read.number(parts[0])
        for i in range(0, len(parts), 2)
        if parts[i] is not orders[0]
    ]
    difference = node("add", left, node("neg", joined("add", main))) if main else left
    return node("O", difference, read.number(orders[0].children[1]))


def _membership(read: Expressions, x: Term, domain: Phrase) -> Term:
    if domain.means("NAME", "integers", "Integers", "Z", "ZZ"):
        return node("integer", x)
    if domain.means("NAME", "reals", "Reals", "R", "RR") and x.op == "var":
        return node("and")
    if domain.means("NAME", "naturals", "Naturals", "N", "NN"):
        one, other = (f"n in integers and n >= {first}" for first in (0, 1))
        raise read.source.ambiguity(f"n in {read.source.quote(domain)}", one, other, domain)
    if domain.type != "group" or domain.children[0].text not in ("(", "["):
        return node("in", x, finite_set(read, domain))
    opening, inside, closing = domain.children
    ends = read.items(domain, closing=")]")
    if len(ends) != 2:
        read.refuse_decimal_comma(inside)
        raise read.source.error("an interval has two ends, as in [0, 1)", domain)
    bounds = []
    if infinity(ends[0]) != "-":
        bounds.append(node("<" if opening.text == "(" else "<=", read.number(ends[0]), x))
    if infinity(ends[1]) != "+":
        bounds.append(node("<" if closing.text == ")" else "<=", x, read.number(ends[1])))
    if not bounds and x.op != "var":  # to drop it would pass over whether it has a value
        raise read.source.error("only a variable can range over all the reals", domain)
    return conjunction(bounds)


def finite_set(read: Expressions, phrase: Phrase) -> Term:
    if phrase.type != "group" or phrase.children[0].text != "{":
        problem = "expected a range such as [0, 1), a set such as {-1, 1}, or integers"
        raise read.source.error(problem, phrase)
    items = read.items(phrase)
    if len(items) == 3 and items[1].means("NAME", "…"):
        return node("range", read.number(items[0]), read.number(items[2]))
    members: list[Term] = []
    for item in items:
        if item.type == "signed" and item.children[0].text == "±":
            value = read.number(item.children[1])
            members += [node("neg", value), value]
        else:
            members.append(read.number(item))
    return node("set", *members)


def _property(read: Expressions, name: Phrase, arguments: Phrase) -> Term:
    items = read.items(arguments)
    if name.text == "psd":
        return node("psd", _matrix(read, arguments.children[1]))
    if len(items) != 2:
        raise read.source.error(f"write {name.text}(f, x)", name)
    x = read.variable(items[1])
    return node(name.text, read.binding([x.name]).number(items[0]), x)


def _matrix(read: Expressions, phrase: Phrase) -> Term:
    if phrase.type == "NAME" and (named := read.number(phrase)).op == "matrix":
        return named
    rows = read.items(phrase) if _is_list(phrase) else []
    entries = [read.items(row) if _is_list(row) else [] for row in rows]
    if not rows or any(len(row) != len(rows) for row in entries):
        raise read.source.error("expected a square matrix, such as [[a, b], [b, c]]", phrase)
    return matrix(map(read.number, row) for row in entries)


def _is_list(phrase: Phrase) -> bool:
    return phrase.type == "group" and phrase.children[0].text == "["
