"""From whatever users write to statements and terms. Nothing is simplified on the way.

A piece is text, `latex(...)`, a kernel term, an exact Python number or a sympy expression.
A relation may also be a tuple of pieces: (a, "<", b, "<=", c), (lhs, "O", rhs), ("psd", matrix)
or ("convex", f, x). A scope maps names to definitions, or to pieces that the names stand for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.statement import SHAPES, Statement
from proofcheck.kernel.terms import ZERO, Term, node, subterms

from . import typed
from .clauses import Clause, clauses
from .constants import refuse_constants_as_variables
from .expressions import Expressions
from .names import PROPERTIES, RELATION_SIGNS, RELATIONS
from .text_tokens import text_tokens
from .tokens import Phrase, Source
from .vocabulary import Vocabulary
from .written import DEFINITIONS, conjunction, conjuncts, matrix, python_number

Scope = Mapping[str, object]
Macros = str | Mapping[str, str]


@dataclass(frozen=True)
class Latex:
    source: str
    macros: Macros = ""


def latex(source: str, macros: Macros = "") -> Latex:
    r"""A formula as the paper has it. `macros` is a preamble, or a map such as {r"\eps": ...}."""
    return Latex(source, macros)


def read_statement(
    claim: object,
    *,
    given: object = (),
    let: object = (),
    fixed: object = (),
    latex: bool = False,
    scope: Scope | None = None,
) -> Statement:
    if isinstance(claim, str | Latex):
        parts = clauses(_tokenized(claim, latex))
        claim, given = parts["claim"], [parts["given"], given]
        let, fixed = [let, parts["where"]], [parts["fixed"], fixed]
    reading = _Reading(latex, scope or {}, let)
    claims = reading.relations(claim)
    if not claims:
        raise InputError("there is no claim to check")
    hypotheses = reading.finish(claims, reading.relations(given))
    names = dict.fromkeys(name for piece in _pieces(fixed) for name in reading.names(piece))
    statement = Statement(claims, hypotheses, tuple(names))
    for name in names:
        if name not in statement.variables:
            known = ", ".join(statement.variables) or "none"
            why = ": it is defined" * (name in reading.meanings)
            raise InputError(f"the fixed name {name} is not among the variables ({known}){why}")
    return statement


def read_expression(
    expression: object,
    *,
    given: object = (),
    let: object = (),
    latex: bool = False,
    scope: Scope | None = None,
) -> tuple[Term, tuple[Term, ...]]:
    """A term with its hypotheses, among them the assumptions of its sympy symbols."""
    reading = _Reading(latex, scope or {}, let)
    term = reading.number(expression)
    return term, reading.finish((node("=", term, ZERO),), reading.relations(given))


def read_term(
    expression: object, *, let: object = (), latex: bool = False, scope: Scope | None = None
) -> Term:
    """A single term. The assumptions of sympy symbols are left out."""
    reading = _Reading(latex, scope or {}, let)
    term = reading.number(expression)
    reading.check()
    return term


def read_parts(
    piece: object, scope: Scope, *, is_relation: bool = False
) -> tuple[Term, frozenset[Any]]:
    """A term with the sympy symbols in it, for building larger terms."""
    reading = _Reading(False, scope, ())
    term = conjunction(reading.relations(piece)) if is_relation else reading.number(piece)
    reading.check()
    return term, frozenset(reading.symbols)


class _Reading:
    """The pieces of one statement, which share their names."""

    def __init__(self, is_latex: bool, scope: Scope, let: object) -> None:
        self.is_latex, self.scope = is_latex, scope
        self.meanings: dict[str, Term] = {}
        self.vocabulary = Vocabulary(self._lookup)
        self.ready_made: list[Term] = []
        self.symbols: set[Any] = set()
        for piece in _pieces(let):
            definition = self._term(piece, typed.read_definition)
            if definition.op == "call" and len(definition.args) == 1:
                definition = definition.args[0]
            if definition.op not in DEFINITIONS:
                raise InputError("a definition reads c = ... or h(x) = ...")
            self.meanings[definition.name] = definition

    def number(self, piece: object) -> Term:
        term = self._term(piece, typed.read_number)
        if term.op in RELATIONS:
            raise InputError("expected an expression, but found a relation")
        return node("call", term) if term.op in DEFINITIONS else term

    def relations(self, pieces: object) -> tuple[Term, ...]:
        return tuple(filter(conjuncts, map(self._relation, _pieces(pieces))))

    def names(self, piece: object) -> list[str]:
        if isinstance(piece, str | Latex | Clause):
            is_latex = self.is_latex and isinstance(piece, str) and ("\\" in piece or "{" in piece)
            clause = _tokenized(piece, is_latex)
            for token in clause.tokens:
                if token.type not in ("NAME", "COMMA"):
                    raise clause.source.error("expected the name of a variable", token)
            return [token.text for token in clause.tokens if token.type == "NAME"]
        if (term := self.number(piece)).op != "var":
            raise InputError("only a variable can be fixed")
        return [term.name]

    def check(self) -> None:
        self.vocabulary.check(self.ready_made)

    def finish(self, claims: tuple[Term, ...], given: tuple[Term, ...]) -> tuple[Term, ...]:
        """Check the whole, and return its hypotheses."""
        self.check()
        self._refuse_hidden_definitions(Statement(claims, given))
        refuse_constants_as_variables(Statement(claims, given))
        if not self.symbols:
            return given
        from .sympy_terms import assumptions

        assumed = assumptions(self.symbols)
        variables = Statement(claims, given).variables if assumed else ()
        return tuple(dict.fromkeys([*(h for x in variables for h in assumed.get(x, ())), *given]))

    def _refuse_hidden_definitions(self, statement: Statement) -> None:
        """A symbol, or text that came before the definition, leaves its name a free variable."""
        parts = subterms(*statement.claims, *statement.given)
        for name in (part.name for part in parts if part.op == "var"):
            if (name in self.meanings or name in self.scope) and name in statement.variables:
                raise InputError(
                    f"{name} is defined, but is a variable here: it is a sympy symbol, is "
                    "used before it is defined, or stands where only a variable can"
                )

    def _lookup(self, name: str) -> Term | None:
        if name not in self.meanings and name in self.scope:
            value = self.scope[name]
            is_typed = isinstance(value, str | Latex)
            self.meanings[name] = read_term(value) if is_typed else self._ready_made(value)
        return self.meanings.get(name)

    def _relation(self, piece: object) -> Term:
        if not isinstance(piece, tuple):
            term = self._term(piece, typed.read_relation)
            if term.op not in RELATIONS:
                raise InputError('expected a relation, such as (lhs, "<=", rhs)')
            return term
        match piece:
            case "psd", list() | tuple() as rows if all(isinstance(r, list | tuple) for r in rows):
                return node("psd", matrix(map(self.number, row) for row in rows))
            case "psd", entries:
                return node("psd", self.number(entries))
            case str(shape), body, x if shape in SHAPES:
                return node(shape, self.number(body), self.number(x))
        signs = piece[1::2]
        if len(piece) % 2 == 0 or not all(map(_is_sign, signs)):
            raise InputError('a relation alternates sides and signs, as in (a, "<", b, "<=", c)')
        sides = [self.number(side) for side in piece[::2]]
        ops = [RELATION_SIGNS.get(sign, "O") for sign in signs]
        return conjunction(map(node, ops, sides, sides[1:]))

    def _term(self, piece: object, read: Callable[[Expressions, list[Phrase]], Term]) -> Term:
        if not isinstance(piece, str | Latex | Clause):
            self.ready_made.append(self._ready_made(piece))
            return self.ready_made[-1]
        clause = _tokenized(piece, self.is_latex)
        return read(Expressions(clause.source, self.vocabulary), clause.tokens)

    def _ready_made(self, piece: object) -> Term:
        if isinstance(piece, Term):
            return piece
        if (number := python_number(piece)) is not None:
            return number
        is_sympy = any(str(kind.__module__).startswith("sympy.") for kind in type(piece).__mro__)
        if not is_sympy and not hasattr(piece, "_sympy_"):
            raise InputError(f"cannot read a {type(piece).__name__} as mathematics")
        from .sympy_terms import convert

        term, symbols = convert(piece)
        self.symbols |= symbols
        return term


def _tokenized(piece: str | Latex | Clause, is_latex: bool) -> Clause:
    if isinstance(piece, Clause):
        return piece
    if isinstance(piece, str) and not is_latex:
        source = Source(piece)
        return Clause(source, text_tokens(source))
    from .latex_tokens import latex_tokens

    formula = Latex(piece) if isinstance(piece, str) else piece
    source = Source(formula.source, is_latex=True)
    return Clause(source, latex_tokens(source, formula.macros))


def _is_sign(item: object) -> bool:
    return isinstance(item, str) and (item in RELATION_SIGNS or item == "O")


def _pieces(nested: object) -> Iterator[object]:
    """The items of nested lists. A tuple that spells a relation is one item."""
    if isinstance(nested, tuple) and len(nested) > 1:
        is_property = isinstance(nested[0], str) and nested[0] in PROPERTIES
        if is_property or _is_sign(nested[1]):
            yield nested
            return
    if isinstance(nested, list | tuple):
        for item in nested:
            yield from _pieces(item)
    else:
        yield nested
