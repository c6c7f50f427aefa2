"""Terms as LaTeX for math mode, with amsmath and amssymb.

A notation maps a name to its LaTeX, with #1, #2, ... for the arguments of a definition. TeX never
breaks a line inside \\left(, \\frac or \\sqrt, so those are used only around what is short.
"""

import re
from collections.abc import Mapping
from typing import ClassVar

from proofcheck.kernel.statement import SHAPES
from proofcheck.kernel.terms import ONE, Term, node, subterms

from .layout import as_written, readable
from .printer import Level, Printed, Printer, head, repeated_derivative
from .tex_names import name_tex
from .tex_width import width

Notation = Mapping[str, str]

AND = r",\quad\allowbreak "
_UNBROKEN_WIDTH = 52  # in letters: most of a line
_EXPONENT_WIDTH, _NUMERATOR_WIDTH = 16, 4
_EXPONENT_DENOMINATOR = 40  # up to which an exponent is no decimal
_SQUARED_BY_NAME = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_FUNCTIONS = {
    **{name: f"\\{name}" for name in (*_SQUARED_BY_NAME, "exp", "log", "min", "max", "Phi")},
    **{f"a{name}": f"\\arc{name}" for name in ("sin", "cos", "tan")},
    **{f"a{name}": f"\\operatorname{{ar{name}}}" for name in ("sinh", "cosh", "tanh")},
    **{"log2": r"\log_{2}", "log10": r"\log_{10}", "loggamma": r"\log\Gamma"},
    **{"Phi_inv": r"\Phi^{-1}", "erfinv": r"\operatorname{erf}^{-1}"},
}
_ENCLOSED = {
    "abs": (r"\lvert ", r"\rvert "),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
}
_TALL = re.compile(r"\\(frac|sum|int|binom|begin)")
_LAST_BRACKETS = re.compile(r"(?<![a-z\\])([(\[])([^()\[\]]*#[^()\[\]]*(?<!\\))([)\]])$")
# Whether a template's own brackets hold an argument, which then needs none.
_OPENS = re.compile(r"([(\[{|,;]|\\l[a-z]+|\\\|)(\s|\\,)*\Z")
_CLOSES = re.compile(r"(\s|\\,)*([)\]}|,;]|\\r[a-z]+|\\[|}]|\\[Bb]igg?r)")


def tex(term: Term, notation: Notation | None = None) -> str:
    """A number, a relation, or a definition as an equation."""
    return _Tex(notation).show(readable(term))


def relations_tex(relations: tuple[Term, ...], notation: Notation | None = None) -> str:
    """Claims or hypotheses, in the order in which they were written."""
    return _Tex(notation).show(as_written(node("and", *relations)))


def _is_short(shown: str, most: int = _UNBROKEN_WIDTH) -> bool:
    return len(shown) < 20 * most and width(shown) <= most


def _enclosed(opening: str, inside: str, closing: str) -> str:
    if not _TALL.search(inside):
        return opening + inside + closing
    left, right = (r"\left", r"\right") if _is_short(inside) else (r"\Bigl", r"\Bigr")
    return left + opening + inside + right + closing


def _raised(base: str, exponent: str) -> str:
    has_script = re.search(r"['^]", base) and not base.endswith((")", "]", " "))
    return f"{{{base}}}^{{{exponent}}}" if has_script else f"{base}^{{{exponent}}}"


class _Tex(Printer):
    signs: ClassVar = {
        **{sign: f" {sign} " for sign in "+-<>="},
        **{"<=": r" \le ", ">=": r" \ge ", "!=": r" \ne ", "…": r"\dots "},
        **{"and": AND, ",": r",\allowbreak "},
    }

    def __init__(self, notation: Notation | None) -> None:
        super().__init__()
        self.notation = notation or {}
        self.is_raised = False

    def bracket(self, inside: str) -> str:
        return _enclosed("(", inside, ")")

    def digits(self, digits: str) -> str:
        return r"\allowbreak ".join(re.findall(f".{{1,{_UNBROKEN_WIDTH}}}", digits))

    def fraction(self, p: str, q: str) -> Printed:
        if self.is_raised or not (_is_short(p) and _is_short(q)):
            return rf"{p}/{q}", Level.OPEN
        return rf"\frac{{{p}}}{{{q}}}", Level.POWER

    def scientific(self, mantissa: str, exponent: int) -> Printed:
        if mantissa == "1":
            return f"10^{{{exponent}}}", Level.POWER
        return rf"{mantissa} \cdot 10^{{{exponent}}}", Level.PRODUCT

    def compound(self, term: Term) -> Printed:
        args = term.args
        match term.op:
            case "mul":
                return self._product(args), Level.PRODUCT
            case "div":
                return self._quotient(*args)
            case "pow":
                return self._power(*args), Level.POWER
            case "exp":
                return self._exponential(args[0])
            case "sqrt":
                if _is_short(inside := self.show(args[0])):
                    return rf"\sqrt{{{inside}}}", Level.POWER
                return self.bracket(inside) + "^{1/2}", Level.POWER
            case "factorial":
                shown, level = self.printed(args[0])
                is_closed = level == Level.ATOM and not args[0].op.startswith("log")
                return (shown if is_closed else self.bracket(shown)) + "!", Level.POWER
            case "diff":
                return self._derivative(*repeated_derivative(term))
            case "sum" | "integral":
                return self._operator(term), Level.OPEN
            case "subs":
                return self._evaluated(args[0], args[1::2], args[2::2])
            case "xlogx" if args[0].depth <= 3:
                return self.printed(node("mul", args[0], node("log", args[0])))
        return self._relation(term) or self._closed(term), Level.ATOM

    def _script(self, *terms: Term) -> str:
        outer, self.is_raised = self.is_raised, True
        shown = ", ".join(self.each(terms))
        self.is_raised = outer
        return shown

    def _evaluated(self, body: Term, names: tuple[Term, ...], values: tuple[Term, ...]) -> Printed:
        """An equation would mislead where the new values mention the old names."""
        sign = r" \mapsto " if set(names) & set(subterms(*values)) else " = "
        pairs = list(zip(names, values, strict=True))
        script = ", ".join(sign.join(map(self._script, pair)) for pair in pairs)
        if not self.is_raised and not _is_short(script):
            whole = (f"{{{sign.join(self.each(pair))}}}" for pair in pairs)
            settings = r",\allowbreak\ ".join(whole)
            return self.bracket(rf"{self.show(body)} \text{{ at }} {settings}"), Level.ATOM
        shown = self.show(body, Level.POWER)
        size = r"\Big" if _TALL.search(shown) else r"\big"
        return rf"{shown}{size}\vert_{{{script}}}", Level.OPEN  # the bar would cover a factor

    def _product(self, factors: tuple[Term, ...]) -> str:
        shown = self.each(factors, lambda factor: self.show(factor, Level.PRODUCT))
        product = [shown[0]]
        for factor in shown[1:]:
            is_numeric = re.match(r"(\\frac\{)?[0-9]", factor)
            is_long = not _is_short(factor, _EXPONENT_WIDTH)
            product += [r" \cdot " if is_numeric else r"\allowbreak " if is_long else " ", factor]
        return "".join(product)

    def _quotient(self, above: Term, below: Term) -> Printed:
        (p, p_level), (q, q_level) = self.printed(above), self.printed(below)
        if not self.is_raised and _is_short(p) and _is_short(q):
            return self.fraction(p, q)
        p = p if p_level >= Level.PRODUCT else self.bracket(p)
        q = q if q_level >= Level.POWER else self.bracket(q)
        return p + ("/" if self.is_raised else r"\big/\allowbreak ") + q, Level.OPEN

    def _power(self, base: Term, exponent: Term) -> str:
        is_whole = exponent.op == "num" and exponent.value.q == 1 and exponent.value > 0
        if base.op in _SQUARED_BY_NAME and is_whole:
            name = _raised(_FUNCTIONS[base.op], self._script(exponent))
            return name + self.bracket(self.show(base.args[0]))
        shown, level = self.printed(base)
        if base.op == "log" and base.args[0].op == "var":
            shown = rf"\log {self.show(base.args[0])}"
        if level < Level.ATOM or base.op.startswith("log") or shown == "e":
            shown = self.bracket(shown)
        is_simple = exponent.op == "num" and exponent.value.q <= _EXPONENT_DENOMINATOR
        return _raised(shown, str(exponent.value) if is_simple else self._script(exponent))

    def _exponential(self, exponent: Term) -> Printed:
        if exponent is ONE:
            return r"\mathrm{e}", Level.ATOM
        if exponent.depth <= 4 and _is_short(shown := self._script(exponent), _EXPONENT_WIDTH):
            return _raised(r"\mathrm{e}", shown), Level.POWER
        return r"\exp" + self.bracket(self.show(exponent)), Level.ATOM

    def _derivative(self, body: Term, x: Term, order: int) -> Printed:
        times = f"^{{{order}}}" * (order > 1)
        below = _raised(self.show(x), str(order)) if times else self.show(x)
        shown = self.show(body, Level.POWER)
        if body.op in ("var", "call") and _is_short(shown, _NUMERATOR_WIDTH):
            return rf"\frac{{\partial{times} {shown}}}{{\partial {below}}}", Level.POWER
        return rf"\frac{{\partial{times}}}{{\partial {below}}} {shown}", Level.OPEN

    def _operator(self, term: Term) -> str:
        body, x, *rest = term.args
        if term.op == "integral":
            ends = f"_{{{self._script(rest[0])}}}^{{{self._script(rest[1])}}}"
            return rf"\int{ends} {self.show(body, Level.PRODUCT)} \,\mathrm{{d}}{self.show(x)}"
        if rest[0].op == "set":
            names = [x]
            while body.op == "sum" and body.args[2] is rest[0] and body.args[1] not in names:
                body, *names = body.args[0], *names, body.args[1]
            limits = rf"_{{{self._script(*names)} \in {self._script(rest[0])}}}"
        else:
            first, last = rest[0].args
            limits = f"_{{{self._script(node('=', x, first))}}}^{{{self._script(last)}}}"
        return rf"\sum{limits} {self.show(body, Level.OPEN)}"

    def _relation(self, term: Term) -> str:
        args = term.args
        match term.op:
            case "define" | "operator":
                return f"{self.show(head(term))} = {self.body(term)}"
            case "in":
                return r" \in ".join(self.each(args))
            case "integer":
                return rf"{self.listed(args)} \in \mathbb{{Z}}"
            case "large":
                return rf"{self.listed(args)} \to \infty"
            case "O":
                return self.order(term, "O")
            case "psd":
                return rf"{self.listed(args)} \succeq 0"
            case shape if shape in SHAPES:
                return rf"{self.show(args[0])} \text{{ is {shape} in }} {self.show(args[1])}"
        return ""

    def _closed(self, term: Term) -> str:
        args = term.args
        match term.op:
            case "var":
                return self._name(term.name)
            case "pi":
                return r"\pi"
            case "call":
                return self._call(args[0], args[1:])
            case "abs" | "floor" | "ceil":
                opening, closing = _ENCLOSED[term.op]
                return _enclosed(opening, self.listed(args), closing)
            case "binomial":
                return rf"\binom{{{self.show(args[0])}}}{{{self.show(args[1])}}}"
            case "KL":
                return r"\operatorname{KL}" + self.bracket(r" \,\|\, ".join(self.each(args)))
            case "expect":
                mean = rf"\mathbb{{E}}_{{{self.show(args[1])} \sim \mathcal{{N}}(0,1)}}"
                return mean + _enclosed("[", self.show(args[0]), "]")
            case "root":
                x, ends = self.show(args[1]), self.bracket(self.listed(args[2:]))
                return self.bracket(
                    rf"\text{{the }} {x} \in {ends} \text{{ with }} {self.show(args[0])}"
                )
            case "cases":
                return self._cases(args)
            case "uncovered":
                return r"\text{(no case applies)}"
            case "set":
                return _enclosed(r"\{", self.listed(args), r"\}")
            case "range":
                return rf"\{{{self.show(args[0])}, \dots, {self.show(args[1])}\}}"
            case "matrix":
                rows = self.each(args, lambda row: " & ".join(self.each(row.args)))
                return _environment("pmatrix", rows)
        if term.op.startswith("polygamma"):
            name = rf"\psi^{{({int(term.op.removeprefix('polygamma'))})}}"
        else:
            name = _FUNCTIONS.get(term.op, rf"\operatorname{{{re.sub('[^A-Za-z]', '', term.op)}}}")
        return name + self.bracket(self.listed(args))

    def _name(self, name: str) -> str:
        return self.notation.get(name) or name_tex(name)

    def _call(self, definition: Term, args: tuple[Term, ...]) -> str:
        template = self._name(definition.name)
        if not args:
            return template
        if "#" not in template:
            opening, closing = "[]" if definition.op == "operator" else "()"
            return template + _enclosed(opening, self.listed(args), closing)
        shown = {f"#{i}": self.printed(arg) for i, arg in enumerate(args, 1)}
        if any(_TALL.search(inside) for inside, _ in shown.values()):
            template = _LAST_BRACKETS.sub(r"\\Bigl\1\2\\Bigr\3", template)

        def argument(match: re.Match[str]) -> str:
            inside, level = shown.get(match[0], ("?", Level.ATOM))
            self.parts_left -= len(inside) // 100
            is_enclosed = _OPENS.search(template, 0, match.start()) and _CLOSES.match(
                template, match.end()
            )
            return f" {inside} " if is_enclosed or level == Level.ATOM else self.bracket(inside)

        return re.sub("#[1-9]", argument, template) if self.parts_left > 0 else self.signs["…"]

    def _cases(self, args: tuple[Term, ...]) -> str:
        pairs = zip(args[::2], args[1::2], strict=False)
        rows = [
            rf"{self.show(value)} & \text{{{'else if' if i else 'if'} }} {self.show(condition)}"
            for i, (condition, value) in enumerate(pairs)
        ]
        rows += [rf"{value} & \text{{otherwise}}" for value in self.each(args[2 * len(rows) :])]
        return _environment("cases", rows)


def _environment(name: str, rows: list[str]) -> str:
    # The empty braces keep \\ from taking a row that starts with [ for its own argument.
    return rf"\begin{{{name}}} " + r" \\{} ".join(rows) + rf" \end{{{name}}}"
