"""Phrases that stand for numbers, to terms. Whatever has two readings is refused."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from proofcheck.errors import InputError
from proofcheck.kernel.functions import arity
from proofcheck.kernel.terms import ONE, PI, Term, node, num, var

from .constructs import construct
from .names import ALIASES, CONSTRUCTS, FUNCTION_NAMES, PROPERTIES
from .tokens import MAX_NAME, MAX_NESTING, Phrase, Source, decimal_value
from .vocabulary import Vocabulary
from .written import DEFINITIONS, applied, joined

_CLOSING = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}
_ENCLOSING = {"|": "abs", "⌊": "floor", "⌈": "ceil"}
_INVERSES = {"Phi": "Phi_inv", "erf": "erfinv"}
_ROUND = ("(", "[", "{")


@dataclass
class Expressions:
    """Reads the phrases of one source."""

    source: Source
    vocabulary: Vocabulary
    bound: frozenset[str] = frozenset()
    depth: int = 0

    def binding(self, names: Iterable[str]) -> Expressions:
        return replace(self, bound=self.bound.union(names))

    def mark_calls(self, tokens: list[Phrase]) -> None:
        """Tell f(x) from x(1 - x) before parsing, since only the first binds tighter than ^."""
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            if token.type != "NAME" or not following or not following.means("OPEN", *_ROUND, "of"):
                continue
            special = token.text in CONSTRUCTS | PROPERTIES or token.text == "O"
            if self._is_function(token.text) or (special and following.text == "("):
                token.type = "CALL"
            else:
                token.children = [following]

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
                return self._product(parts)
            case "row":
                return joined("mul", self._factors(parts))
            case "power":
                return self._power(parts[0], parts[2])
            case "factorial":
                return node("factorial", self.number(parts[0]))
            case "group":
                return self._group(phrase)
            case "call":
                return self._call(parts[0], self.items(parts[1]))
        place = parts[1] if phrase.type in ("items", "chain") else phrase
        raise self.source.error(f"expected a number, but found '{self.source.quote(place)}'", place)

    def signed(self, sign: Phrase, operand: Phrase) -> Term:
        return self._with_sign(sign, self.number(operand))

    def _with_sign(self, sign: Phrase, term: Term) -> Term:
        if sign.text == "±":
            raise self.source.error("± may stand only in a set, as in x in {±1}", sign)
        return node("neg", term) if sign.text == "-" else term

    def items(self, group: Phrase, closing: str = "") -> list[Phrase]:
        """What the commas in a pair of brackets separate."""
        first, inside, last = group.children
        if last.text not in (_CLOSING.get(first.text, first.text), *closing):
            raise self.source.error(f"'{self.source.quote(last)}' closes the wrong bracket", last)
        if inside.type != "items":
            return [inside]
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
                left, right = around[::2]
                one, other = f"a decimal ({left}.{right})", f"two items ({left}, {right})"
                raise self.source.ambiguity("a comma between digits", one, other, comma)

    def _meaning(self, name: str) -> Term | None:
        return None if name in self.bound else self.vocabulary.lookup(name)

    def _is_function(self, name: str) -> bool:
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
        if self._is_function(name):
            raise self.source.error(f"{name} is a function; write {name}(...)", phrase)
        if name == "pi":
            return PI
        if name == "e" and phrase.style == "upright":
            return node("exp", ONE)
        if words.styles.setdefault((self.source.is_latex, name), phrase.style) != phrase.style and (
            self.source.is_latex or (phrase.style and words.styles[False, name])
        ):
            problem = f"{name} is drawn in two ways, which may or may not be one variable"
            raise self.source.error(problem, phrase)
        if (meaning := self._meaning(name)) is not None:
            return node("call", meaning) if meaning.op in DEFINITIONS else meaning
        words.variables.setdefault(name, (self.source, phrase))
        if name not in self.bound:
            words.free.setdefault(name, (self.source, phrase))
        if phrase.children:
            words.doubts.setdefault(name, lambda: self._unknown_function(phrase))
        else:
            words.alone.add(name)
        return var(name)

    def _unknown_function(self, name: Phrase) -> InputError:
        f = name.text
        advice = f'define it with --let "{f}(x) = ..."'
        if f.endswith("'") and self._is_function(f.rstrip("'")):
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

    def _product(self, parts: list[Phrase]) -> Term:
        quote = self.source.quote
        factors = self._factors(_in_row(parts[0]))
        for before, sign, operand in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            if sign.text == "*":
                factors += self._factors(_in_row(operand))
                continue
            whole = quote(before, operand)
            if len(row := _in_row(_unsigned(before))) > 1 and self._is_open_ended(*row[-2:]):
                head, argument = quote(row[-2]), quote(row[-1])
                one = f"{head}({argument})/{quote(operand)}"
                raise self.source.ambiguity(whole, one, f"{head}({quote(row[-1], operand)})", sign)
            row = _in_row(_unsigned(operand))
            first, following = self._factor(row, 0)
            if following < len(row):
                one = f"({quote(before, row[following - 1])})*{quote(row[following], row[-1])}"
                raise self.source.ambiguity(whole, one, f"{quote(before)}/({quote(operand)})", sign)
            if operand.type == "signed":
                first = self._with_sign(operand.children[0], first)
            factors = [node("div", joined("mul", factors), first)]
        return joined("mul", factors)

    def _factors(self, row: list[Phrase]) -> list[Term]:
        factors, i = [], 0
        while i < len(row):
            if i:
                self._check_neighbours(row[i - 1], row[i])
            factor, i = self._factor(row, i)
            factors.append(factor)
        return factors

    def _head(self, phrase: Phrase) -> Phrase | None:
        """The function in `sin` or `sin^2`, which waits for its argument."""
        name = phrase.children[0] if phrase.type == "power" else phrase
        return name if name.type == "NAME" and self._is_function(name.text) else None

    def _is_open_ended(self, head: Phrase, argument: Phrase) -> bool:
        return self._head(head) is not None and not _is_round(argument)

    def _factor(self, row: list[Phrase], i: int) -> tuple[Term, int]:
        """The factor that starts at row[i], and where the next one starts."""
        last = i
        while last + 1 < len(row) and self._head(row[last]):
            last += 1
        if last == i:
            return self.number(row[i]), i + 1
        quote, head, argument = self.source.quote, row[last - 1], row[last]
        f, x = quote(head), quote(argument)
        if _is_round(argument):
            values = [self.number(item) for item in self.items(argument)]
        elif _is_round(_base(argument)):
            one, other = f"({f}{quote(_base(argument))})^…", f"{f}({x})"
            raise self.source.ambiguity(quote(head, argument), one, other, head)
        elif last + 1 < len(row) and not _is_application(row[last + 1], self._head(row[last + 1])):
            rest = quote(row[last + 1])
            one, other = f"{f}({x})*{rest}", f"{f}({x}*{rest})"
            raise self.source.ambiguity(quote(head, row[last + 1]), one, other, head)
        else:
            values = [self.number(argument)]
        for head in reversed(row[i:last]):
            values = [self._apply_head(head, values)]
        return values[0], last + 1

    def _apply_head(self, head: Phrase, values: list[Term]) -> Term:
        name = _base(head)
        if head is name:
            return self._apply(name, values)
        exponent = self.number(head.children[2])
        if exponent is node("neg", ONE) and name.text in _INVERSES:
            return self._apply(replace(name, text=_INVERSES[name.text]), values)
        if exponent.op == "neg":
            f = name.text
            raise self.source.ambiguity(self.source.quote(head), f"1/{f}", f"{f}'s inverse", head)
        return node("pow", self._apply(name, values), exponent)

    def _check_neighbours(self, left: Phrase, right: Phrase) -> None:
        """Refuse two factors side by side that may not be meant as a product."""
        a, b = self.source.quote(left), self.source.quote(right)
        whole, product = self.source.quote(left, right), f"{a}*{b}"
        if _base(right).type == "NUMBER" and (right.type == "NUMBER" or a[-1:].isdigit()):
            raise self.source.error(f"an operator is missing before {b}", right)
        is_fraction = right.type == "group" and right.children[0].text == "frac"
        if left.type == "NUMBER" and is_fraction:
            if all(item.type == "NUMBER" for item in self.items(right)):
                raise self.source.ambiguity(whole, product, f"{a} + {b}", right)
        elif _is_round(_base(right)):
            name = _base(left)
            is_lone = _base(right).children[1].type in ("NAME", "NUMBER", "items")
            is_constant = name.text == "pi" or (name.text == "e" and name is not left)
            if is_lone and name.type == "NAME" and not is_constant:
                self.refuse_decimal_comma(_base(right).children[1])
                raise self._unknown_function(name)
        elif left.type == "power" and left.end == right.start:
            base, exponent = left.children[::2]
            if _unsigned(exponent).type == "NUMBER":
                raised = f"{self.source.quote(base)}^({self.source.quote(exponent)}*{b})"
                raise self.source.ambiguity(whole, product, raised, right)
        if left.type == "NAME" and left.style in ("operator", "Δ") and not left.children:
            left.children = [right]
            self.vocabulary.alone.discard(left.text)
            self.vocabulary.doubts.setdefault(left.text, lambda: self._unknown_function(left))

    def _power(self, base: Phrase, exponent: Phrase) -> Term:
        inner = _base(exponent)
        if inner is not exponent and inner.type == "group" and inner.children[0].text == "script":
            raise self.source.error("add brackets to show what is raised to what", exponent)
        if base.means("NAME", "e"):
            if base.style != "upright":
                self.vocabulary.exponential = (self.source, base)
            return node("exp", self.number(exponent))
        if self.source.is_latex and base.type == "call" and base.children[0].text in ("log", "ln"):
            raise self.source.ambiguity("\\log(a)^b", "(\\log a)^b", "\\log(a^b)", base)
        return node("pow", self.number(base), self.number(exponent))

    def _call(self, name: Phrase, items: list[Phrase]) -> Term:
        if self._is_function(name.text):
            return self._apply(name, [self.number(item) for item in items])
        if name.text == "O":
            raise self.source.error("O(...) may stand only as in a = O(r) or a = b + O(r)", name)
        if name.text in PROPERTIES:
            raise self.source.error(f"{name.text}(...) is a claim, not a number", name)
        return construct(self, name, items)

    def _apply(self, name: Phrase, values: list[Term]) -> Term:
        function, definition = ALIASES.get(name.text, name.text), self._meaning(name.text)
        wanted = len(definition.args) - 1 if definition else arity(function)
        if len(values) != wanted and (wanted is not None or len(values) < 2):
            count = "1 argument" if wanted == 1 else f"{wanted or 'two or more'} arguments"
            raise self.source.error(f"{name.text} takes {count}, not {len(values)}", name)
        if definition:
            return node("call", definition, *values)
        return applied(function, *values)


def _in_row(phrase: Phrase) -> list[Phrase]:
    return phrase.children if phrase.type == "row" else [phrase]


def _unsigned(phrase: Phrase) -> Phrase:
    return phrase.children[1] if phrase.type == "signed" else phrase


def _base(phrase: Phrase) -> Phrase:
    return phrase.children[0] if phrase.type in ("power", "factorial") else phrase


def _is_round(phrase: Phrase) -> bool:
    return phrase.type == "group" and phrase.children[0].text in _ROUND


def _is_application(phrase: Phrase, head: Phrase | None) -> bool:
    """Whether a new function starts here, which ends the argument in sin x cos x."""
    name = _base(phrase).children[0] if _base(phrase).type == "call" else head
    return name is not None and name.text not in ("sqrt", "binomial")
