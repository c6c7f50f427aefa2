"""sympy expressions to written terms. An expression means what sympy holds."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import sympy
from flint import fmpq

from proofcheck.errors import InputError
from proofcheck.kernel.terms import MINUS_ONE, ONE, PI, TWO, ZERO, Term, node, num, subterms, var

from .layout import arranged_power, arranged_product, arranged_sum, over_one_denominator
from .names import ALIASES, FUNCTION_NAMES, GREEK, RELATION_SIGNS
from .text import text
from .text_tokens import text_tokens
from .tokens import Source
from .written import applied, boolean_error, conjunction, differentiated, float_error, matrix

_SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_BEYOND_HYPOTHESES = ("zero", "prime", "composite", "irrational", "noninteger", "infinite")


class Converted(NamedTuple):
    term: Term
    symbols: frozenset[Any] = frozenset()  # bound ones too


class Opaque(sympy.AtomicExpr):  # type: ignore[misc]
    """A kernel term inside a sympy expression, where sympy cannot simplify it."""

    is_commutative = True
    is_real = True
    is_number = False
    converted: Converted

    def __new__(cls, term: Term, symbols: frozenset[Any] = frozenset()) -> Any:
        self = super().__new__(cls)
        self.converted = Converted(term, symbols)
        return self

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self), tuple(self.converted)

    @property
    def term(self) -> Term:
        return self.converted.term

    @property
    def free_symbols(self) -> set[Any]:
        typed = self.term.free.difference(map(_name, self.converted.symbols))
        return set(self.converted.symbols).union(*map(_symbols_named, typed))

    def sort_key(self, order: object = None) -> tuple[Any, ...]:
        return self.class_key(), (1, (str(self.term.rank),)), sympy.S.One.sort_key(), sympy.S.One

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.term.rank, id(self.term), self.converted.symbols

    def _sympystr(self, printer: object) -> str:
        return text(self.term)

    # Without these, sympy's diff and subs would take the term for a constant.
    def _eval_derivative(self, x: Any) -> Any:
        return self._with("diff", x) if x in self.free_symbols else sympy.S.Zero

    _eval_derivative_n_times = sympy.Basic._eval_derivative_n_times

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if isinstance(old, Opaque) and old.term in subterms(*self.term.args):
            raise InputError(f"sympy cannot replace {old} inside {self}")
        return self.xreplace({old: new})

    def _xreplace(self, rule: Any) -> tuple[Any, bool]:
        if self in rule:
            return rule[self], True
        changed = sorted((x for x in self.free_symbols if x in rule), key=str)
        pairs = [sympy.sympify(part, strict=True) for x in changed for part in (x, rule[x])]
        return (self._with("subs", *pairs), True) if pairs else (self, False)

    xreplace = sympy.Basic.xreplace

    def _with(self, op: str, *rest: Any) -> Any:
        terms, symbols = _convert_all((self, *rest))
        return Opaque(node(op, *terms), symbols)


@lru_cache(maxsize=1 << 10)
def _symbols_named(name: str) -> frozenset[Any]:
    """Those that a typed name may be. sympy makes the derivative in any other 0, unasked."""
    spellings = (name, *(letter for letter, spelled in GREEK.items() if spelled == name))
    return frozenset(
        sympy.Symbol(spelling, **dict.fromkeys(filter(None, facts), True))
        for spelling in spellings
        for facts in product(("", *_SIGNS), ("", "real", "integer", "even", "odd"))
    )


def convert(expression: Any) -> Converted:
    if isinstance(expression, sympy.MatrixBase):
        entries, symbols = _convert_all(expression)
        width = expression.cols
        rows = (entries[i * width : (i + 1) * width] for i in range(expression.rows))
        return Converted(matrix(rows), symbols)
    try:
        return _convert(sympy.sympify(expression, strict=True))
    except sympy.SympifyError:
        raise InputError(f"cannot read a {type(expression).__name__} as mathematics") from None
    except RecursionError:
        raise InputError("the sympy expression is nested too deeply") from None


def _convert_all(expressions: Iterable[Any]) -> tuple[list[Term], frozenset[Any]]:
    parts = [_convert(expression) for expression in expressions]
    return [part.term for part in parts], frozenset().union(*(part.symbols for part in parts))


@lru_cache(maxsize=1 << 16, typed=True)
def _convert(expression: Any) -> Converted:
    if isinstance(expression, Opaque):
        return expression.converted
    if isinstance(expression, sympy.Symbol):
        return Converted(var(_name(expression)), frozenset([expression]))
    if isinstance(expression, sympy.Piecewise):
        terms, symbols = _convert_all(_cases(expression))
        return Converted(node("cases", *terms), symbols)
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"cannot read a {type(expression).__name__} as mathematics")
    if expression.is_Atom:
        return Converted(_constant(expression))
    terms, symbols = _convert_all(expression.args)
    return Converted(_compound(expression, terms), symbols)


def _name(symbol: Any) -> str:
    """As in claim text, so that Symbol("δ") is delta."""
    # sympy's own substitutions go through dummies, which must not capture a name.
    name = f"dummy_{symbol.dummy_index}" if symbol.is_Dummy else str(symbol.name)
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*'*", name):
        return name
    try:
        (token,) = text_tokens(Source(name))
    except ValueError:
        raise InputError(f"{name!r} cannot be used as a name; write it like X_bar_0") from None
    return token.text


def _constant(atom: Any) -> Term:
    if atom.is_Rational:
        return num(fmpq(int(atom.p), int(atom.q)))
    if atom.is_Float:
        raise float_error(repr(float(atom)))
    if atom is sympy.true or atom is sympy.false:
        raise boolean_error(atom)
    if atom is sympy.pi or atom is sympy.E:
        return PI if atom is sympy.pi else node("exp", ONE)
    if atom in (sympy.I, sympy.oo, -sympy.oo, sympy.nan, sympy.zoo):
        raise InputError(
            f"the sympy expression holds {atom}, which is not a real number; "
            "written as text, the formula would show which part has no value"
        )
    raise InputError(f"sympy's {atom} is not supported")


def _cases(piecewise: Any) -> Iterable[Any]:
    for value, condition in piecewise.args:
        if condition is sympy.true:
            yield value
            return
        for alternative in condition.args if isinstance(condition, sympy.Or) else (condition,):
            yield from (alternative, value)


def _compound(expression: Any, args: list[Term]) -> Term:
    kind = type(expression).__name__
    if isinstance(expression, sympy.core.function.AppliedUndef):
        raise InputError(f"the function {kind} has no definition; make one with define(...)")
    if expression.is_Relational:
        return node(RELATION_SIGNS[expression.rel_op], *args)
    match kind:
        case "Add":
            return over_one_denominator(args)
        case "Mul":
            return arranged_product(args)
        case "Pow":
            return arranged_power(*args)
        case "And":
            return conjunction(args)
        case "Tuple":
            return node("row", *args)
        case "re" | "conjugate" | "UnevaluatedExpr":
            return args[0]
        case "gamma":
            return node("factorial", arranged_sum([args[0], MINUS_ONE]))
        case "log" if len(args) == 2:
            return node("div", *(node("log", arg) for arg in args))
        case "Subs":
            pairs = zip(args[1].args, args[2].args, strict=True)
            return node("subs", args[0], *(part for pair in pairs for part in pair))
        case "Derivative" | "Integral" | "Sum":
            body = args[0]
            for limits in args[1:]:
                body = _bind(kind, body, *limits.args)
            return body
        case "Xor":
            raise InputError("in sympy a power is x**y; only text may have x^y")
        case "Order":
            raise InputError('sympy\'s O(...) is not supported; write (lhs, "O", rhs)')
    if kind not in FUNCTION_NAMES:
        raise InputError(f"sympy's {kind} is not supported")
    return applied(ALIASES.get(kind, kind), *args)


def _bind(kind: str, body: Term, x: Term, *limits: Term) -> Term:
    if kind == "Derivative":
        if limits[0].op != "num":
            raise InputError("the order of a derivative must be a whole number")
        return differentiated(body, x, int(limits[0].value))
    if len(limits) != 2:
        raise InputError("an integral needs both of its ends")
    if kind == "Integral":
        return node("integral", body, x, *limits)
    first, last = limits
    if first.op == last.op == "num" and last.value < first.value - 1:
        raise InputError("the ends of a Sum are reversed, which sympy reads as a negated sum")
    return node("sum", body, x, node("range", first, last))


def assumptions(symbols: Iterable[Any]) -> dict[str, list[Term]]:
    """The hypotheses that symbols carry, by name."""
    named: dict[str, Any] = {}
    for symbol in symbols:
        if named.setdefault(name := _name(symbol), symbol) != symbol:
            raise InputError(f"two different sympy symbols are named {name}; use one of them")
    return {name: found for name, x in named.items() if (found := _hypotheses(x, var(name)))}


def _hypotheses(symbol: Any, x: Term) -> list[Term]:
    facts = symbol.assumptions0
    unusable = [kind for kind in _BEYOND_HYPOTHESES if facts.get(kind)]
    unusable += [f"not {kind}" for kind in ("real", "integer") if facts.get(kind) is False]
    if facts.get("complex") and not facts.get("real"):
        unusable.append("complex")
    if not facts.get("integer"):
        unusable += [
            kind for kind in ("rational", "algebraic", "transcendental") if facts.get(kind)
        ]
    if unusable:
        raise InputError(f"the assumption that {x.name} is {unusable[0]} is not supported")
    # The variables of a statement are real, so "not negative" means "nonnegative".
    as_real = sympy.Dummy(**{**facts, "real": True}).assumptions0 if len(facts) > 1 else facts
    found = [node(sign, x, ZERO) for kind, sign in _SIGNS.items() if as_real.get(kind)][:1]
    if facts.get("integer"):
        found.append(node("integer", x))
    if facts.get("even") or facts.get("odd"):
        even = x if facts.get("even") else node("add", x, ONE)
        found.append(node("integer", node("div", even, TWO)))
    return found
