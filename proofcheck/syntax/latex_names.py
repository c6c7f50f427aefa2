r"""Names in LaTeX: \bar{X}_0 is X_bar_0, \delta' is delta', \operatorname{erf} is erf."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .latex_macros import Stream
from .names import ALIASES, DECORATIONS, FUNCTION_NAMES, GREEK, GREEK_NAMES, GREEK_VARIANTS
from .tokens import Phrase, Source

_LETTERS = {
    **GREEK,
    **GREEK_VARIANTS,
    **{f"\\{name}": name for name in GREEK_NAMES},
    **{f"\\var{name}": name for name in ("epsilon", "theta", "rho", "phi", "kappa")},
}
# Bold letters and arrows mark vectors, which must not be read as numbers.
_DECORATIONS = {
    **{f"\\{name}": suffix for suffix, name in DECORATIONS.items() if suffix not in ("bf", "vec")},
    **{r"\overline": "bar", r"\widehat": "hat", r"\widetilde": "tilde"},
}
TEXT = (r"\text", r"\textrm", r"\textnormal", r"\textup", r"\mbox", r"\hbox")
_FONTS = {
    **dict.fromkeys((r"\mathrm", r"\operatorname", *TEXT), "upright"),
    **{r"\mathit": "", r"\mathbb": "blackboard"},
}
_SPACING = re.compile(r"\\[,;:!\s]|~")


@dataclass
class Name:
    stem: str
    style: str = ""
    accents: list[str] = field(default_factory=list)
    subscripts: list[str] = field(default_factory=list)
    primes: int = 0
    exponent: Phrase | None = None
    end: int = 0

    def __str__(self) -> str:
        return "_".join((self.stem, *self.accents, *self.subscripts)) + "'" * self.primes


def is_spacing(token: Phrase) -> bool:
    return _SPACING.fullmatch(token.text) is not None


def spelled(group: Phrase) -> str:
    return "".join(token.text for token in group.children if not is_spacing(token))


def read_name(stream: Stream) -> Name | None:
    """The name at the front of the stream with its scripts, if a name stands there."""
    first, source = stream.ahead[-1], stream.source
    if (name := _stem(stream)) is None:
        return None
    while stream.peek() in ("_", "^", "'", "′"):
        sign = stream.take()
        script = stream.argument(sign) if sign.text in "_^" else sign
        name.end = script.end
        if script is sign or re.fullmatch(r"(\\prime)+", spelled(script)):
            name.primes += len(script.children) or 1
        elif sign.text == "_" and not name.subscripts:
            name.subscripts = _subscripts(script, source)
        elif sign.text == "^" and name.exponent is None:
            name.exponent = script
        else:
            raise source.error("a second script needs brackets", sign)
    is_function = name.stem in FUNCTION_NAMES and name.stem not in GREEK_NAMES
    if is_function and str(name) != name.stem and str(name) not in ALIASES:
        raise source.error(f"cannot read {name.stem} with a subscript, prime or accent", first)
    return name


def _stem(stream: Stream) -> Name | None:
    token, source = stream.take(), stream.source
    text = token.text
    if re.fullmatch("[A-Za-z]", text):
        if token.style:
            word = token.style[:20]
            one = f"a word (write \\{word} or \\text{{{word}}})"
            raise source.ambiguity(word, one, f"the product {' '.join(word)}", token)
        return Name(text, end=token.end)
    if text in _LETTERS:
        return Name(_LETTERS[text], "variant" if "\\var" in text else "", end=token.end)
    if text[0] == "\\" and text[1:] in FUNCTION_NAMES - {"binom", "sqrt", "abs", "floor", "ceil"}:
        return Name(text[1:], end=token.end)
    if text in _FONTS:
        stream.skip("*")
        return _word(stream.argument(token), _FONTS[text], source)
    if text in _DECORATIONS:
        group = stream.argument(token)
        if text == r"\mathcal" and spelled(group) == "O":
            return Name("O", end=group.end)
        if (name := _only_name(group, source)) is None:
            raise source.error(f"{text} can be read only on a single name", token)
        name.accents.append(_DECORATIONS[text])
        return name
    if token.type == "GROUP" and (name := _only_name(token, source)):
        return name
    stream.push([token])
    return None


def _word(group: Phrase, style: str, source: Source) -> Name:
    word = _LETTERS.get(spelled(group), spelled(group))
    is_one_word = not re.search(r"[A-Za-z]\s+[A-Za-z]", source.text[group.start : group.end])
    if not re.fullmatch("[A-Za-z][A-Za-z0-9]*", word) or not is_one_word:
        raise source.error("cannot read this as one name; hypotheses go in --given", group)
    return Name(word, style, end=group.end)


def _only_name(group: Phrase, source: Source) -> Name | None:
    if group.children and group.children[0].text == r"\rm":
        return _word(
            Phrase("GROUP", "{}", group.end, group.end, group.children[1:]), "upright", source
        )
    inside = Stream(group.children, source)
    name = read_name(inside) if inside else None
    if name is None or inside or name.exponent:
        return None
    name.end = group.end
    return name


def _subscripts(group: Phrase, source: Source) -> list[str]:
    """ij stays one subscript; a comma or a Greek letter starts another."""
    text = ""
    for token in group.children:
        if token.type == "GROUP":
            text += "_".join(_subscripts(token, source))
        elif token.text in _LETTERS or token.text in (r"\min", r"\max"):
            text += f",{_LETTERS.get(token.text, token.text[1:])},"
        elif re.fullmatch("[A-Za-z0-9,]+", token.text):
            text += token.text
        elif token.text not in (r"\mathrm", r"\rm", *TEXT) and not is_spacing(token):
            raise source.error("a subscript may hold only letters, digits and commas", token)
    if not text.strip(","):
        raise source.error("the subscript is empty", group)
    return [part for part in text.split(",") if part]
