"""The default LaTeX of a name. Only letters and digits of the name reach the output."""

import re

from .names import DECORATIONS, GREEK, GREEK_NAMES

_LETTERS = {
    **{name: f"\\{name}" for name in (*GREEK_NAMES, "varphi", "vartheta", "varrho")},
    **dict.fromkeys(("epsilon", "varepsilon", "eps"), r"\varepsilon"),
}


def name_tex(name: str) -> str:
    """X_bar_0 has a bar and a subscript; delta' and delta_prime have a prime; x1 is x_1."""
    words = [word for word in re.split(r"[_\s]+", name.replace("'", "")) if word] or ["?"]
    primes = name.count("'") + words[1:].count("prime")
    stem, *rest = words[0], *(word for word in words[1:] if word != "prime")
    if numbered := re.fullmatch(r"([^0-9]+)([0-9]+)", stem):
        stem, rest = numbered[1], [numbered[2], *rest]
    shown = _word(stem)
    for accent in (word for word in rest if word in DECORATIONS):
        shown = f"\\{DECORATIONS[accent]}{{{shown}}}"
    subscripts = [_subscript(word) for word in rest if word not in DECORATIONS]
    return shown + "'" * primes + (f"_{{{','.join(subscripts)}}}" if subscripts else "")


def _subscript(word: str) -> str:
    is_index = re.fullmatch("[A-Za-z]{1,2}|[0-9]+", word) and word not in _LETTERS
    return word if is_index else _word(word)


def _word(word: str) -> str:
    if (letter := GREEK.get(word, word)) in _LETTERS:
        return _LETTERS[letter]
    if re.fullmatch("[A-Za-z]", word):
        return word
    plain = re.sub("[^A-Za-z0-9]", lambda other: f"[{ord(other[0]):X}]", word)
    return rf"\mathrm{{{plain}}}"
