"""What the text and LaTeX readers share: phrases, places in the source, and limits."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from flint import fmpq, fmpz

from proofcheck.errors import InputError

MAX_LENGTH = 100_000
MAX_NESTING = 200
MAX_DIGITS = 10_000
MAX_EXPONENT = 10_000
MAX_NAME = 64
CLOSING = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}
_EXCERPT = 36
_ESCAPES = dict(zip("\a\b\f\v\n\r\t", "abfvnrt", strict=True))
_ESCAPED = re.compile(f"([{''.join(_ESCAPES)}])([A-Za-z]+)")
# A line break or a tab is blank space, unless it starts one of these.
_COMMANDS = re.compile(
    "n(u|e|eq|eg|ot|otin|otag|abla|mid|leq|geq|onumber|icefrac|ewcommand)"
    "|r(ho|m|ight|ightarrow|angle|vert|Vert|floor|ceil|brace|brack|enewcommand)"
    "|t(au|heta|o|op|an|anh|ag|imes|ilde|frac|binom|ext(rm|up|normal|style)?)|[abfv].*"
)


@dataclass(slots=True)
class Phrase:
    """A token, whose `type` is in capitals, or a rule of the grammar with its children."""

    type: str
    text: str
    start: int
    end: int
    children: list[Phrase] = field(default_factory=list)
    style: str = ""  # tells apart two ways of drawing one name, such as \phi and \varphi
    may_be_function: bool = False  # a name that stands as f does in f(x)

    def means(self, kind: str, *texts: str) -> bool:
        return self.type == kind and self.text in texts


@dataclass(frozen=True)
class Source:
    text: str
    is_latex: bool = False

    def __post_init__(self) -> None:
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"a formula may have at most {MAX_LENGTH} characters")
        self.refuse_lost_backslash(_COMMANDS.fullmatch)

    def refuse_lost_backslash(self, is_command: Callable[[str], object]) -> None:
        r"""Without its r prefix, "\nu" is a line break and a u."""
        for match in _ESCAPED.finditer(self.text):
            if is_command(word := _ESCAPES[match[1]] + match[2]):
                problem = f'Python reads \\{word} as a control character and "{match[2]}"'
                advice = 'write r"..." for LaTeX, or put a space after a real line break or tab'
                raise self.error(f"{problem}; {advice}", match.start())

    def quote(self, first: Phrase, last: Phrase | None = None) -> str:
        quoted = _printable(self.text[first.start : (last or first).end])
        return quoted if len(quoted) <= 2 * _EXCERPT else f"{quoted[:_EXCERPT]} …"

    def error(self, problem: str, place: Phrase | int) -> InputError:
        at = place if isinstance(place, int) else place.start
        before = ("…" if at > _EXCERPT else "") + self.text[max(at - _EXCERPT, 0) : at]
        after = self.text[at : at + _EXCERPT] + ("…" if len(self.text) > at + _EXCERPT else "")
        lines = self.text[:at].split("\n")
        line = f"line {len(lines)}, " if len(lines) > 1 else ""
        excerpt = f"  {_printable(before + after)}\n  {' ' * len(before)}^"
        return InputError(f"{line}column {len(lines[-1]) + 1}: {_printable(problem)}\n{excerpt}")

    def ambiguity(self, what: str, one: str, other: str, place: Phrase | int) -> InputError:
        return self.error(f"{what} has two readings: {one}, or {other}", place)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def decimal_value(digits: str) -> fmpq:
    """The exact value of a decimal such as -1.5e-3."""
    match = re.fullmatch(r"(-?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?", digits)
    if match is None:
        raise InputError(f"{digits} is not a real number")
    sign, whole, fraction, exponent = match.groups("0")
    if len(whole) + len(fraction) > MAX_DIGITS:
        raise InputError(f"a number may have at most {MAX_DIGITS} digits")
    if len(exponent) > 20 or abs(int(exponent)) > MAX_EXPONENT:
        raise InputError(f"an exponent of ten may be at most {MAX_EXPONENT} in size")
    return fmpz(sign + whole + fraction) * fmpq(10) ** (int(exponent) - len(fraction))


def bracketed(opening: str, inside: Sequence[Phrase], start: int, end: int) -> list[Phrase]:
    """Tokens in brackets that the source only implies, such as those of an exponent."""
    closing = CLOSING.get(opening, opening)
    return [Phrase("OPEN", opening, start, start), *inside, Phrase("CLOSE", closing, end, end)]


def listed(opening: str, items: Sequence[Sequence[Phrase]], start: int, end: int) -> list[Phrase]:
    inside = [token for item in items for token in (Phrase("COMMA", " ", start, start), *item)]
    return bracketed(opening, inside[1:], start, end)
