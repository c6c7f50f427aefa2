"""Phrases that stand for numbers, to terms. Whatever has two readings is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from proofcheck.errors import InputError
from proofcheck.kernel.functions import arity
from proofcheck.kernel.terms import ONE, PI, Term, node, num, var

from .constructs import construct
from .factors import ROUND, Factors, base_of
from .names import ALIASES, CONSTRUCTS, FUNCTION_NAMES, GREEK_NAMES, PROPERTIES
from .tokens import CLOSING, MAX_NAME, MAX_NESTING, Phrase, Source, decimal_value
from .vocabulary import Vocabulary
from .written import DEFINITIONS, applied, joined

_ENCLOSING = {"|": "abs", "⌊": "floor", "⌈": "ceil"}
_SPECIAL = CONSTRUCTS | PROPERTIES | {"O"}


@dataclass
class Expressions:
    """Reads the phrases of one source."""

    source: Source
    vocabulary: Vocabulary
    bound: frozenset[str] = frozenset()
    indices: frozenset[str] = frozenset()  # the bound names that a sum runs over
    depth: int = 0

    def binding(self, names: Iterable[str]) -> Expressions:
        return replace(self, bound=self.bound.union(names))

    def mark_calls(self, tokens: list[Phrase]) -> None:
        """Tell f(x) from x(1 - x) before parsing, since only the first binds tighter than ^."""
        for token, following in pairwise(tokens):
            if token.type != "NAME":
                continue
            if following.means("OPEN", *ROUND):
                is_special = token.text in _SPECIAL and following.text == "("
                if is_special or self.is_function(token.text):
                    token.type = "CALL"
                token.may_be_function = True
            elif following.type in ("NAME", "NUMBER", "OPEN"):
                token.may_be_function = _looks_like_operator(token)

    def number(self, phrase: Phrase) -> Term:
        if self.depth > 2 * MAX_NESTING:
            raise self.source.error("the formula is nested too deeply", phrase)
        self.depth += 1
        term = self._number(phrase)
        self.depth -= 1
        return term

    def _number(self, phrase: Phrase) -> Term:
        parts = phrase.children
        match phrase.type:
            case "NUMBER":
                try:
                    return num(decimal_value(phrase.text))
                except InputError as error:
                    raise self.source.error(str(error), phrase) from None
            case "NAME":
                return self._name(phrase)
            case "sum":
                rest = map(self.signed, parts[1::2], parts[2::2])
                return node("add", self.number(parts[0]), *rest)
            case "signed":
                return self.signed(*parts)
            case "product":
                return Factors(self).product(parts)
            case "row":
                return joined("mul", Factors(self).factors(parts))
            case "power":
                return self._power(parts[0], parts[2])
            case "factorial":
                if _is_logarithm(parts[0]):
                    raise self.source.ambiguity("log(n)!", "log(n!)", "(log n)!", phrase)
                return node("factorial", self.number(parts[0]))
            case "group":
                return self._group(phrase)
            case "call":
                return self._call(parts[0], self.items(parts[1]))
        place = parts[1] if phrase.type in ("items", "chain") else phrase
        raise self.source.error(f"expected a number, but found '{self.source.quote(place)}'", place)

    def signed(self, sign: Phrase, operand: Phrase) -> Term:
        return self.with_sign(sign, self.number(operand))

    def with_sign(self, sign: Phrase, term: Term) -> Term:
        if sign.text == "±":
            raise self.source.error("± may stand only in a set, as in x in {±1}", sign)
        return node("neg", term) if sign.text == "-" else term

    def items(self, group: Phrase, closing: str = "") -> list[Phrase]:
        """What the commas in a pair of brackets separate."""
        first, inside, last = group.children
        if last.text not in (CLOSING.get(first.text, first.text), *closing):
            raise self.source.error("this bracket is closed by one of another kind", first)
        if inside.type != "items":
            return [inside]
        commas = [token for token in inside.children[1::2] if token.text == ","]
        if any(self.source.text[comma.end : comma.end + 1] == " " for comma in commas):
            self.refuse_decimal_comma(inside)
        runs = [[inside.children[0]]]
        for separator, item in zip(inside.children[1::2], inside.children[2::2], strict=True):
            if separator.type == "COMMA":
                runs.append([item])
            else:
                runs[-1] += [separator, item]
        return [
            Phrase("items", "", run[0].start, run[-1].end, run) if run[1:] else run[0]
            for run in runs
        ]

    def variable(self, phrase: Phrase) -> Term:
        """A name that a sum, a derivative or the like binds."""
        if phrase.type != "NAME" or phrase.text in ("pi", "∞", "…", *FUNCTION_NAMES):
            raise self.source.error("expected a variable", phrase)
        return self.binding([phrase.text]).number(phrase)

    def refuse_decimal_comma(self, items: Phrase) -> None:
        for comma in items.children[1::2] if items.type == "items" else ():
            around = self.source.text[max(comma.start - 1, 0) : comma.end + 1]
            if comma.text == "," and len(around) == 3 and around[::2].isdigit():
                left = re.split(r"\D", self.source.text[: comma.start])[-1]
                right = re.split(r"\D", self.source.text[comma.end :])[0]
                whole = f" or {left}{right}" * (len(right) == 3)
                one, other = f"one number ({left}.{right}{whole})", f"two items ({left}, {right})"
                raise self.source.ambiguity("a comma between digits", one, other, comma)

    def _meaning(self, name: str) -> Term | None:
        return None if name in self.bound else self.vocabulary.lookup(name)

    def is_function(self, name: str) -> bool:
        meaning = self._meaning(name)
        if meaning is None:
            return name in FUNCTION_NAMES
        return meaning.op in DEFINITIONS and len(meaning.args) > 1

    def _name(self, phrase: Phrase) -> Term:
        name, words = phrase.text, self.vocabulary
        if name in ("∞", "…"):
            where = "as an end of a range" if name == "∞" else "in a set such as {1, ..., 9}"
            raise self.source.error(f"{self.source.quote(phrase)} may stand only {where}", phrase)
        if len(name) > MAX_NAME:
            raise self.source.error(f"a name may have at most {MAX_NAME} characters", phrase)
        if self.is_function(name):
            raise self.source.error(f"{name} is a function; write {name}(...)", phrase)
        if name == "pi":
            return PI
        if name == "e" and phrase.style == "upright":
            return node("exp", ONE)
        if self.source.is_latex and words.styles.setdefault(name, phrase.style) != phrase.style:
            problem = f"{name} is drawn in two ways, which may or may not be one variable"
            raise self.source.error(problem, phrase)
        if (meaning := self._meaning(name)) is not None:
            return node("call", meaning) if meaning.op in DEFINITIONS else meaning
        if self.indices and (index := self.indices & _subscripts(name)):
            problem = f"{name} is a single variable, which does not change with {min(index)}"
            raise self.source.error(problem, phrase)
        words.variables.setdefault(name, (self.source, phrase))
        if name not in self.bound:
            words.free.setdefault(name, (self.source, phrase))
        if phrase.may_be_function:
            words.doubts.setdefault(name, lambda: self.unknown_function(phrase))
        else:
            words.alone.add(name)
        return var(name)

    def unknown_function(self, name: Phrase) -> InputError:
        f = name.text
        advice = f'define it with --let "{f}(x) = ...", or in a paper with let= or define'
        if f.endswith("'") and self.is_function(f.rstrip("'")):
            advice = "write a derivative with diff"
        one, other = f"the product {f}*(...)", f"a function that is not known ({advice})"
        return self.source.ambiguity(f"{f}(...)", one, other, name)

    def _group(self, group: Phrase) -> Term:
        opening, inside, _ = group.children
        items = self.items(group)
        if opening.text == "frac" and len(items) == 2:
            return node("div", *map(self.number, items))
        self.refuse_decimal_comma(inside)
        if opening.text == "braces" and inside.type in ("sum", "signed", "product", "row"):
            raise self.source.error("plain braces do not show in print; use ( and )", group)
        term = self.number(inside)
        return node(_ENCLOSING[opening.text], term) if opening.text in _ENCLOSING else term

    def _power(self, base: Phrase, exponent: Phrase) -> Term:
        inner = base_of(exponent)
        if inner is not exponent and inner.type == "group" and inner.children[0].text == "script":
            raise self.source.error("add brackets to show what is raised to what", exponent)
        if base.means("NAME", "e"):
            if base.style != "upright":
                self.vocabulary.exponential = (self.source, base)
            return node("exp", self.number(exponent))
        if self.source.is_latex and _is_logarithm(base):
            raise self.source.ambiguity("\\log(a)^b", "(\\log a)^b", "\\log(a^b)", base)
        return node("pow", self.number(base), self.number(exponent))

    def _call(self, name: Phrase, items: list[Phrase]) -> Term:
        if self.is_function(name.text):
            return self.apply(name, [self.number(item) for item in items])
        if name.text == "O":
            raise self.source.error("O(...) may stand only as in a = O(r) or a = b + O(r)", name)
        if name.text in PROPERTIES:
            raise self.source.error(f"{name.text}(...) is a claim, not a number", name)
        return construct(self, name, items)

    def apply(self, name: Phrase, values: list[Term]) -> Term:
        function, definition = ALIASES.get(name.text, name.text), self._meaning(name.text)
        wanted = len(definition.args) - 1 if definition else arity(function)
        if len(values) != wanted and (wanted is not None or len(values) < 2):
            count = "1 argument" if wanted == 1 else f"{wanted or 'two or more'} arguments"
            raise self.source.error(f"{name.text} takes {count}, not {len(values)}", name)
        if definition:
            return node("call", definition, *values)
        return applied(function, *values)


def _is_logarithm(phrase: Phrase) -> bool:
    name = phrase.children[0].text if phrase.type == "call" else ""
    return ALIASES.get(name, name) in ("log", "log2", "log10")


def _subscripts(name: str) -> set[str]:
    """For x_ij they are ij, i and j."""
    parts = name.rstrip("'").split("_")[1:]
    return {*parts, *(letter for part in parts if len(part) == 2 for letter in part)}


def _looks_like_operator(name: Phrase) -> bool:
    """As in Var X, Delta x or a blackboard E before X."""
    stem = re.split("[^A-Za-z]", name.text)[0]
    is_word = len(stem) > 1 and (stem == "Delta" or stem not in GREEK_NAMES)
    return is_word or name.style in ("upright", "blackboard")
