"""Formulas and numbers for the page: where a long one may break, and how an enclosure is set."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR

from flint import fmpq

from proofcheck.audit.decimals import outward, significant
from proofcheck.kernel.intervals import Interval
from proofcheck.syntax.tex import AND
from proofcheck.syntax.tex_width import width

from .prose import listed, prose

LINE, _GAP = 64, 4  # in letters
_TOKENS = re.compile(
    rf"{re.escape(AND)}| (?:[-+=<>]|\\[lgn]e|\\succeq) |\\end\{{\w+\}}|\\[A-Za-z]+|\\.|(?s:.)"
)
_RIGID = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1}
_BRACKETS = {
    **dict.fromkeys(("(", "[", r"\{", r"\lvert", r"\lfloor", r"\lceil", r"\langle"), 1),
    **dict.fromkeys((")", "]", r"\}", r"\rvert", r"\rfloor", r"\rceil", r"\rangle"), -1),
}
_PER_BRACKET, _MOST = 1200, 9000


def breakable(formula: str) -> str:
    """Lets TeX break before a sign, and makes it prefer relations, and few open brackets."""
    return "".join(_with_penalties(formula))


def _rigidity(token: str) -> int:
    """1 if it opens a group in which TeX cannot break, and -1 if it closes one."""
    return -1 if token.startswith(r"\end{") else _RIGID.get(token, 0)


def _with_penalties(formula: str) -> Iterator[str]:
    rigid = depth = 0
    for token in _TOKENS.findall(formula):
        rigid += _rigidity(token)
        depth = max(0, depth + _BRACKETS.get(token, 0))
        cost = {" + ": 600, " - ": 600, r"\allowbreak": 1500}.get(token, 200)
        penalty = rf"\penalty{min(cost + _PER_BRACKET * depth, _MOST)} "
        if token == AND:
            yield r",\quad "
        elif token == r"\allowbreak":
            yield "" if rigid else penalty
        elif len(token) > 2 and token[0] == " " and not rigid:
            yield penalty + token[1:]
        else:
            yield token


def lines(formula: str) -> list[list[str]]:
    """Its relations, as many to a line as fit."""
    return packed(_relations(formula))


def packed(formulas: Iterable[str]) -> list[list[str]]:
    """Short formulas share a line."""
    rows: list[list[str]] = []
    room = 0.0
    for formula in formulas:
        if (needed := width(formula) + _GAP) > room:
            rows.append([])
            room = LINE
        rows[-1].append(breakable(formula))
        room -= needed
    return rows


def hypotheses(formulas: Iterable[str]) -> str:
    """To run in the text."""
    parts = [part for formula in formulas for part in _relations(formula)]
    return listed([f"${breakable(part)}$" for part in parts])


def _relations(formula: str) -> list[str]:
    parts, rigid = [""], 0
    for token in _TOKENS.findall(formula):
        rigid += _rigidity(token)
        if token == AND and not rigid:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def numeric(text: str) -> str:
    """What `render.numbers` or Python's formatting wrote, such as `in [-inf, 5.4e-07]`."""
    text = re.sub(r"\d{32}(?=\d{8})", r"\g<0>\\allowbreak ", text)
    text = re.sub(r"(?<![\d.])1e\+?(-?)0*(\d+)", r"10^{\1\2}", text)
    text = re.sub(r"(?<=\d)e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text)
    words = {"≈": r"\approx", "in ": r"\in ", "inf": r"\infty", "nan": r"\text{no value}"}
    return re.sub("|".join(words), lambda word: words[word[0]], text)


def figure(entry: str) -> str:
    """An entry of a table, as it was printed."""
    plain = entry.replace("−", "-")
    is_number = re.fullmatch(r"[-+]?([0-9./]+(e[-+]?[0-9]+)?|inf|nan)", plain)
    return f"${numeric(plain)}$" if is_number else prose(entry)


def rounded(value: fmpq, digits: int, rounding: str) -> str:
    """With exactly so many significant digits."""
    figure = significant(value, digits, rounding)
    if not figure:
        return "0"
    if -4 < figure.adjusted() < max(digits, 6):
        return f"{figure:.{max(0, digits - 1 - figure.adjusted())}f}"
    mantissa, _, exponent = f"{figure:.{digits - 1}e}".partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}"


def at_least(value: Interval) -> str:
    return rounded(value.lo, 3, ROUND_FLOOR)


def enclosure(value: Interval, most: int) -> str:
    """The digits that both ends share, then the rest of each: one raised and one lowered."""
    enough = (n for n in range(1, most) if outward(value, n) == value or _apart(value, n))
    digits = next(enough, most)
    lo, hi = rounded(value.lo, digits, ROUND_FLOOR), rounded(value.hi, digits, ROUND_CEILING)
    if lo == hi:
        return lo
    (low, _, scale), (high, _, other_scale) = lo.partition(" "), hi.partition(" ")
    shared = low[: next((k for k, digit in enumerate(high) if digit != low[k : k + 1]), None)]
    if scale != other_scale or "." not in shared or len(low) != len(high):
        return rf"[{lo},\allowbreak {hi}]"
    return rf"{shared}^{{{high[len(shared) :]}}}_{{{low[len(shared) :]}}} {scale}".rstrip()


def _apart(value: Interval, digits: int) -> bool:
    """Whether the ends differ by ten units or more in this digit."""
    unit = significant(abs(value.hi) or fmpq(1), 1, ROUND_FLOOR).adjusted() - digits + 1
    return bool(value.hi - value.lo >= 10 * fmpq(10) ** unit)
