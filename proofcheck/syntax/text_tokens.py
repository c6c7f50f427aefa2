"""Claim text to tokens. Unicode is mapped sign by sign: normalising would turn x² into x2."""

import re
import unicodedata

from .names import GREEK, GREEK_VARIANTS, RELATION_SIGNS
from .tokens import Phrase, Source, bracketed, listed

SIGNS = {
    **{sign: ("RELATION", meaning) for sign, meaning in RELATION_SIGNS.items()},
    **dict.fromkeys(("in", "∈"), ("RELATION", "in")),
    **dict.fromkeys(("->", "→"), ("RELATION", "->")),
    **dict.fromkeys("⪰≽", ("RELATION", "⪰")),
    **dict.fromkeys((":=", "≔"), ("RELATION", "=")),
    **dict.fromkeys(("and", "∧", "&&"), ("AND", "and")),
    **dict.fromkeys("-−–", ("SIGN", "-")),
    **dict.fromkeys("*·⋅×∗∙", ("TIMES", "*")),
    **dict.fromkeys("/÷∕⁄", ("TIMES", "/")),
    **dict.fromkeys(("^", "**"), ("POWER", "^")),
    **dict.fromkeys(("inf", "oo", "infty", "infinity", "Inf", "Infinity", "∞"), ("NAME", "∞")),
    **dict.fromkeys(("...", "…"), ("NAME", "…")),
    **{sign: ("OPEN", sign) for sign in "([{⌊⌈"},
    **{sign: ("CLOSE", sign) for sign in ")]}⌋⌉"},
    **{sign: ("NAME", name) for sign, name in zip("√ℤℝℕ", ("sqrt", *"ZRN"), strict=True)},
    "+": ("SIGN", "+"),
    "±": ("SIGN", "±"),
    ",": ("COMMA", ","),
    **dict.fromkeys("|∣", ("BAR", "|")),
    "!": ("BANG", "!"),
    "large": ("LARGE", "large"),
    ";": ("STOP", ";"),
    "where": ("CLAUSE", "where"),
    **dict.fromkeys(("given", "for", "forall", "∀"), ("CLAUSE", "given")),
}
ADVICE = {
    **dict.fromkeys("≈≃∼~", "state how close the two sides are, as in |a - b| <= 1e-6"),
    **dict.fromkeys("≲≪", "write a ≲ b as a = O(b)"),
    **dict.fromkeys("≳≫", "write a ≳ b as b = O(a)"),
    **dict.fromkeys(("=<", "=>", "<>"), "the comparisons are <=, <, >=, >, = and !="),
    **dict.fromkeys(("or", "∨"), "state each case as a claim of its own"),
    **dict.fromkeys("\\$", "for LaTeX use --latex, or latex(...) in Python"),
    **dict.fromkeys(
        ("if", "when", "with", "implies"),
        "hypotheses go in --given, and definitions in --let",
    ),
    **dict.fromkeys(("not", "mod", "is"), "it is not part of the language"),
    "!!": "write (n!)! for the factorial of a factorial",
}

_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏˣᵗ", "0123456789+-()nikxt", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", "0123456789ijkn", strict=True))
_PRIMES = {"'": "'", "′": "'", "’": "'", "″": "''", "‴": "'''"}
_ACCENTS = {
    **dict.fromkeys("\u0304\u0305", "_bar"),
    **{"\u0302": "_hat", "\u0303": "_tilde", "\u0307": "_dot", "\u0308": "_ddot"},
}
_SPELLED = str.maketrans({**GREEK, **GREEK_VARIANTS, **_LOWERED, **_PRIMES, **_ACCENTS})
_GREEK = "".join((*GREEK, *GREEK_VARIANTS))
_LOW = "".join(_LOWERED)
_LONG_SIGNS = (sign for sign in (*SIGNS, *ADVICE) if len(sign) > 1 and not sign.isalpha())
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff\u200b]+)"
    r"|(?P<number>(?:[0-9]+\.(?!\.)[0-9]*|\.?[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<name>(?:[A-Za-z]+|[{_GREEK}āēīōūȳĀĒĪŌŪȲḡḠ])[0-9]*"
    rf"(?:(?<=[0-9])[A-Za-z0-9]+)?[{''.join(_ACCENTS)}]?"
    rf"(?:_(?:[A-Za-z0-9]+|[{_GREEK}])|[{_LOW}]+|[{''.join(_PRIMES)}])*)"
    rf"|(?P<raised>[{''.join(_RAISED)}]+)"
    r"|(?P<fraction>[¼-¾⅐-⅞])"
    rf"|(?P<sign>{'|'.join(map(re.escape, _LONG_SIGNS))}|.)"
)


def text_tokens(source: Source) -> list[Phrase]:
    if source.text.startswith(r"\mathtt{\text{"):
        raise source.error("sympy's latex wrote this: import proofcheck's latex after sympy", 0)
    has_factorial = re.search(r"!(?!=)|factorial|binom|(?<!\S)[0-9]+!=", source.text)
    if tight := re.search(r"(?<=\S)!=" if has_factorial else r"(?<=\S)!=\s|(?<=\))!=", source.text):
        raise source.ambiguity("a!=b", "a! = b", "a != b", tight.start())
    return [token for match in _TOKEN.finditer(source.text) for token in _tokens(match, source)]


def _tokens(match: re.Match[str], source: Source) -> list[Phrase]:
    text, (start, end) = match.group(), match.span()
    if match.lastgroup == "space":
        return []
    if match.lastgroup == "number":
        return [Phrase("NUMBER", text.replace("−", "-"), start, end)]
    if match.lastgroup == "raised":
        inside = _respelled("".join(_RAISED[sign] for sign in text), start, end)
        return [Phrase("POWER", "^", start, start), *bracketed("script", inside, start, end)]
    if match.lastgroup == "fraction":
        parts = unicodedata.normalize("NFKD", text).split("⁄")
        return listed("frac", [_respelled(part, start, end) for part in parts], start, end)
    if match.lastgroup == "name" and text not in SIGNS and text not in ADVICE:
        return [Phrase("NAME", _name(text), start, end)]
    return [sign_token(text, start, end, source)]


def sign_token(text: str, start: int, end: int, source: Source) -> Phrase:
    if text not in SIGNS:
        shown = text if text.isprintable() else f"U+{ord(text[0]):04X}"
        advice = f"; {ADVICE[text]}" if text in ADVICE else ""
        raise source.error(f"cannot read '{shown}'{advice}", start)
    return Phrase(*SIGNS[text], start, end)


def _respelled(text: str, start: int, end: int) -> list[Phrase]:
    return [Phrase(token.type, token.text, start, end) for token in text_tokens(Source(text))]


def _name(typed: str) -> str:
    """δ′ is delta', x₁ is x_1 and X̄ is X_bar. Primes go last."""
    parted = re.sub(f"[{_LOW}]+", r"_\g<0>", unicodedata.normalize("NFD", typed))
    name = parted.translate(_SPELLED)
    return name.replace("'", "") + "'" * name.count("'")
