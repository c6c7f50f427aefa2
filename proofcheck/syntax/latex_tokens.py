"""LaTeX to the tokens of claim text. Whatever is not known here is refused."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .latex_macros import Stream, expanded
from .latex_names import TEXT, is_spacing, read_name, spelled
from .latex_reach import settle_reach
from .names import FUNCTION_NAMES
from .text_tokens import ADVICE, sign_token
from .tokens import MAX_NESTING, Phrase, Source, bracketed, listed

_SIGNS = {
    **dict.fromkeys((r"\le", r"\leq", r"\leqslant", r"\leqq"), "≤"),
    **dict.fromkeys((r"\ge", r"\geq", r"\geqslant", r"\geqq"), "≥"),
    **dict.fromkeys((r"\ne", r"\neq"), "≠"),
    **dict.fromkeys((r"\coloneqq", r"\eqqcolon", "=:"), "="),
    **dict.fromkeys((r"\cdot", r"\times"), "*"),
    **dict.fromkeys((r"\to", r"\rightarrow"), "→"),
    **dict.fromkeys((r"\dots", r"\ldots", r"\cdots"), "…"),
    **dict.fromkeys((r"\approx", r"\sim", r"\simeq"), "≈"),
    **{r"\lesssim": "≲", r"\gtrsim": "≳", r"\ll": "≪", r"\gg": "≫"},
    **{r"\lt": "<", r"\gt": ">", r"\in": "∈", r"\succeq": "⪰", r"\land": "∧", r"\div": "/"},
    **{r"\pm": "±", r"\forall": "∀", r"\infty": "∞", r"\{": "{", r"\}": "}", r"\vert": "|"},
    **{r"\lbrace": "{", r"\rbrace": "}", r"\lbrack": "[", r"\rbrack": "]"},
    **{r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉"},
}
_UNSEEN = (r"\displaystyle", r"\textstyle", r"\nonumber", r"\notag", r"\allowbreak")
_UNSEEN_WITH_ARGUMENT = (r"\tag", r"\label", r"\vphantom")
_GAPS = (r"\quad", r"\qquad", r"\\", "&", r"\hspace", r"\hskip")
_LENGTH = re.compile(r"[0-9.]+(pt|em|ex|mm|cm|in)")
_LONGEST_LENGTH = 20
_SIZE = re.compile(r"\\(?:left|right|middle|[Bb]igg?[lrm]?)")
_DISPLAY = re.compile(r"(equation|align|aligned|gather|gathered|multline|split|eqnarray)\*?")
_DELIMITERS = {"$": "$", r"\(": r"\)", r"\[": r"\]"}


def latex_tokens(source: Source, macros: str | Mapping[str, str]) -> list[Phrase]:
    tokens = expanded(source, macros)
    if (i := source.text.find("!=")) >= 0 and source.text[i - 1 : i] != "\\":
        raise source.ambiguity("a != b", "a! = b (write it so)", "a \\ne b", i)
    while tokens and tokens[-1].text in (".", ",", ";"):
        tokens.pop()
    for _ in "$$":
        if tokens[1:] and _DELIMITERS.get(tokens[0].text) == tokens[-1].text:
            tokens = tokens[1:-1]
    return settle_reach(_unpunctuated(_Translation(source).of(tokens)), source)


def _unpunctuated(tokens: list[Phrase]) -> list[Phrase]:
    while tokens and tokens[-1].type in ("COMMA", "STOP", "GAP"):
        tokens.pop()
    return tokens


class _Translation:
    def __init__(self, source: Source) -> None:
        self.source, self.depth = source, 0

    def of(self, tokens: list[Phrase]) -> list[Phrase]:
        self.depth += 1
        if self.depth > MAX_NESTING and tokens:
            raise self.source.error("the formula is nested too deeply", tokens[0])
        stream, result = Stream(tokens, self.source), list[Phrase]()
        while stream:
            result += self._next(stream, result)
        self.depth -= 1
        return result

    def _next(self, stream: Stream, before: list[Phrase]) -> list[Phrase]:
        first = stream.ahead[-1]
        word = spelled(stream.ahead[-2]) if first.text in TEXT and len(stream.ahead) > 1 else ""
        if word in ("and", "for", "forall", "given", "where", *ADVICE):
            stream.take()
            return [sign_token(word, first.start, stream.take().end, self.source)]
        if (name := read_name(stream)) is not None:
            token = Phrase("NAME", str(name), first.start, name.end, style=name.style)
            return (
                [token, *self._raised(name.exponent, stream.peek())] if name.exponent else [token]
            )
        token = stream.take()
        if token.type == "GROUP":
            return self._braces(token)
        if re.fullmatch(r"[0-9.]*[0-9]", token.text):
            return [self._number(token, stream)]
        if token.text in _UNSEEN_WITH_ARGUMENT or token.text == r"\hspace":
            stream.skip("*")
            stream.argument(token)
        if token.text == r"\hskip":
            length = ""
            while not _LENGTH.fullmatch(length):
                if not stream or len(length) > _LONGEST_LENGTH:
                    raise self.source.error("\\hskip needs a length, such as 2em", token)
                length += stream.take().text
        if token.text in _GAPS:
            return [Phrase("GAP", token.text, token.start, token.end)]
        if token.text in _UNSEEN + _UNSEEN_WITH_ARGUMENT or is_spacing(token):
            return []
        if token.text in (r"\|", r"\Vert", r"\parallel") and _is_in_divergence(before):
            return [Phrase("COMMA", " ", token.start, token.end)]
        if token.text == r"\limits" and before and before[-1].type == "RELATION":
            while stream.peek() in ("_", "^"):  # a note, like that of an \overset
                stream.argument(stream.take())
            return []
        return self._command(token, stream)

    def _command(self, token: Phrase, stream: Stream) -> list[Phrase]:
        match token.text:
            case "^":
                return self._raised(stream.argument(token), stream.peek())
            case "." | ";":
                return [Phrase("STOP", token.text, token.start, token.end)]
            case r"\lvert" | r"\rvert":
                return [_bar(token, opens=token.text == r"\lvert")]
            case r"\frac" | r"\tfrac" | r"\dfrac" | r"\nicefrac":
                return self._fraction(token, stream.argument(token), stream.argument(token))
            case r"\binom" | r"\tbinom" | r"\dbinom":
                n, k = stream.argument(token), stream.argument(token)
                return _call("binomial", [self.of(n.children), self.of(k.children)], token, k)
            case r"\sqrt":
                return self._root(token, stream)
            case r"\sum" | r"\int":
                return [self._big_operator(token, stream)]
            case r"\overset" | r"\underset" | r"\stackrel":
                stream.argument(token)
                sign = self.of(stream.argument(token).children)
                if [part.type for part in sign] != ["RELATION"]:
                    raise self.source.error(f"{token.text} can be read only on a relation", token)
                return sign
            case r"\mathrel" | r"\mathbin" | r"\mathop" | r"\ensuremath":
                stream.push(stream.argument(token).children)
                return []
            case r"\begin":
                return self._environment(token, stream)
        if _SIZE.fullmatch(token.text):
            if stream.peek() in ("|", r"\vert") and token.text[-1] in "tlr":
                return [_bar(stream.take(), opens=token.text == r"\left" or token.text[-1] == "l")]
            return []
        if token.text[0] in "\\$" and token.text not in _SIGNS:
            raise self.source.error(f"cannot read {token.text} here", token)
        return [sign_token(_SIGNS.get(token.text, token.text), token.start, token.end, self.source)]

    def _number(self, token: Phrase, stream: Stream) -> Phrase:
        following = "".join(part.text for part in reversed(stream.ahead[-3:]))
        if re.match("[eE][-+]?[0-9]", following):
            scientific, product = f"{token.text} \\cdot 10^{{...}}", f"{token.text} \\cdot e ..."
            raise self.source.ambiguity(token.text + following, scientific, product, token)
        return Phrase("NUMBER", token.text, token.start, token.end)

    def _braces(self, group: Phrase) -> list[Phrase]:
        if len(halves := _split(group.children, r"\choose")) == 2:
            return _call("binomial", [*map(self.of, halves)], group, group)
        inside = self.of(group.children)
        if spelled(group) == ",":
            raise self.source.ambiguity("{,}", "a decimal point", "a mark of thousands", group)
        if len(inside) <= 1 or _is_one_bracket(inside):
            return inside
        return bracketed("braces", inside, group.start, group.end)

    def _raised(self, group: Phrase, following: str) -> list[Phrase]:
        inside = self.of(group.children)
        if _is_label(inside, following):
            other = "a label, a derivative or a transpose"
            raise self.source.ambiguity(f"^{self.source.quote(group)}", "a power", other, group)
        power = Phrase("POWER", "^", group.start, group.start)
        return [power, *bracketed("script", inside, group.start, group.end)]

    def _fraction(self, token: Phrase, above: Phrase, below: Phrase) -> list[Phrase]:
        parts = [self.of(above.children), self.of(below.children)]
        top, bottom = ([part.text for part in side[:2] if part.type == "NAME"] for side in parts)
        if top[:1] == bottom[:1] == ["d"] and bottom[1:]:
            derivative = "a derivative (write \\operatorname{diff}(f, x))"
            raise self.source.ambiguity("d/dx", derivative, "a quotient", token)
        return listed("frac", parts, token.start, below.end)

    def _root(self, token: Phrase, stream: Stream) -> list[Phrase]:
        degree = "".join(t.text for t in stream.until("]", token)) if stream.skip("[") else "2"
        radicand = stream.argument(token)
        inside, place = self.of(radicand.children), (token.start, radicand.end)
        if degree == "2":
            return _call("sqrt", [inside], token, radicand)
        if not re.fullmatch("[0-9]*[02468]", degree):
            one, other = "a^{1/n}, which needs a >= 0", "the real root of any a"
            raise self.source.ambiguity("\\sqrt[n]{a}", one, other, token)
        exponent = listed("frac", [[Phrase("NUMBER", k, *place)] for k in ("1", degree)], *place)
        power = [*bracketed("script", inside, *place), Phrase("POWER", "^", *place), *exponent]
        return bracketed("script", power, *place)

    def _big_operator(self, token: Phrase, stream: Stream) -> Phrase:
        """One token that holds its limits, until it is known how far the operator reaches."""
        stream.skip(r"\limits")
        limits = {"_": Phrase("GROUP", "", 0, 0), "^": Phrase("GROUP", "", 0, 0)}
        while stream.peek() in limits and not limits[stream.peek()].children:
            sign = stream.take()
            limits[sign.text].children = self.of(stream.argument(sign).children)
        name = "sum" if token.text == r"\sum" else "integral"
        return Phrase("NAME", name, token.start, token.end, [*limits.values()], "unbracketed")

    def _environment(self, begin: Phrase, stream: Stream) -> list[Phrase]:
        name, inside, depth = spelled(stream.argument(begin)), list[Phrase](), 0
        while stream and (depth or stream.peek() != r"\end"):
            inside.append(stream.take())
            depth += {r"\begin": 1, r"\end": -1}.get(inside[-1].text, 0)
        if not stream or spelled(end := stream.argument(stream.take())) != name:
            raise self.source.error(f"\\end{{{name}}} is missing", begin)
        if _DISPLAY.fullmatch(name):
            return self.of(inside)
        if name not in ("cases", "dcases", "pmatrix", "bmatrix"):
            raise self.source.error(f"cannot read the environment {name}", begin)
        place = begin.start, end.end
        rows = [_split(row, "&") for row in _split(inside, r"\\") if row]
        if name.endswith("cases"):
            return _call("piecewise", [self._case(row, place) for row in rows], begin, end)
        return listed("[", [listed("[", [*map(self.of, row)], *place) for row in rows], *place)

    def _case(self, cells: list[list[Phrase]], place: tuple[int, int]) -> list[Phrase]:
        if len(cells) != 2:
            raise self.source.error("each case needs a value, & and a condition", place[0])
        value, condition = _unpunctuated(self.of(cells[0])), cells[1]
        if condition[1:] and condition[0].text in TEXT:
            word, rest = spelled(condition[1]).rstrip(".,;"), condition[2:]
            if word in ("otherwise", "else") and not _unpunctuated(self.of(rest)):
                return bracketed("script", value, *place)
            condition = rest if word in ("if", "elseif", "for", "when") else condition
        return listed("(", [value, _unpunctuated(self.of(condition))], *place)


def _split(tokens: list[Phrase], separator: str) -> list[list[Phrase]]:
    parts: list[list[Phrase]] = [[]]
    depth = 0
    for token in tokens:
        depth += {r"\begin": 1, r"\end": -1}.get(token.text, 0)
        if token.text == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _call(name: str, arguments: list[list[Phrase]], first: Phrase, last: Phrase) -> list[Phrase]:
    head = Phrase("NAME", name, first.start, first.end)
    return [head, *listed("(", arguments, first.end, last.end)]


def _bar(token: Phrase, opens: bool) -> Phrase:
    return Phrase("OPEN" if opens else "CLOSE", "|", token.start, token.end)


def _is_label(exponent: list[Phrase], following: str) -> bool:
    r"""As in x^{(k)}, x^{\mathrm{new}} and x^T y."""
    match exponent:
        case [opening, _, closing]:
            return opening.means("OPEN", "(") and closing.type == "CLOSE"
        case [name] if name.type == "NAME":
            is_word = name.style == "upright" and name.text != "e"
            return (
                is_word or name.text.endswith("_sf") or (name.text == "T" and following.isalpha())
            )
    return False


def _is_one_bracket(tokens: list[Phrase]) -> bool:
    depth = 0
    for token in tokens[:-1]:
        depth += {"OPEN": 1, "CLOSE": -1}.get(token.type, 0)
        if depth <= 0:
            return False
    return tokens[-1].type == "CLOSE"


def _is_in_divergence(before: list[Phrase]) -> bool:
    r"""Whether \| stands as in D(p \| q). A norm has a second, which then follows a comma."""
    depth = 0
    for i in reversed(range(max(len(before) - MAX_NESTING, 1), len(before))):
        depth += {"OPEN": 1, "CLOSE": -1}.get(before[i].type, 0)
        if depth == 0 and before[i].type == "COMMA":
            return False
        if depth > 0:
            name = before[i - 1]
            is_own = name.text == "KL" or name.text not in FUNCTION_NAMES
            return name.type == "NAME" and is_own and i < len(before) - 1
    return False
