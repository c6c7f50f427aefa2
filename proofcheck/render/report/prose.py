"""Plain text as LaTeX. No character of it can start a command, and the result is ASCII."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from proofcheck.syntax.names import GREEK, GREEK_VARIANTS


def _table(pairs: str) -> dict[str, str]:
    return {pair[0]: pair[1:] for pair in pairs.split()}


_TEXT = _table(r"""
    \\textbackslash{} {\{ }\} $\$ &\& #\# %\% _\_ ^\textasciicircum{} ~\textasciitilde{}
    [{[} ]{]} "\textquotedbl{} `\textasciigrave{} |\textbar{} –{--} —{---} ‘{`} ’{'} “{``} ”{''}
    ‐- ‑- …\dots{} §\S{} ¶\P{} †\dag{} ‡\ddag{} °\textdegree{} •\textbullet{} ©\copyright{}
    ß\ss{} æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{} đ\dj{} Đ\DJ{} ð\dh{} þ\th{}
    Þ\TH{} «\guillemotleft{} »\guillemotright{} „\quotedblbase{} ¡\textexclamdown{}
    ¿\textquestiondown{} £\pounds{} €\texteuro{}
""")
_SIGNS = _table(r"""
    == << >> ++ −- ±\pm ∓\mp ×\times ·\cdot ⋅\cdot ÷\div ∗\ast ∘\circ ⊗\otimes ⊕\oplus ⊙\odot
    ≤\le ≥\ge ⩽\le ⩾\ge ≠\ne ≈\approx ≡\equiv ∼\sim ≃\simeq ≅\cong ≍\asymp ∝\propto ≪\ll ≫\gg
    ≲\lesssim ≳\gtrsim ≺\prec ≻\succ ⪯\preceq ⪰\succeq ≼\preceq ≽\succeq ∈\in ∉\notin ∋\ni
    ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∪\cup ∩\cap ∖\setminus ∅\emptyset ∧\wedge ∨\vee ¬\neg
    ∀\forall ∃\exists →\to ←\leftarrow ↔\leftrightarrow ↦\mapsto ⇒\Rightarrow ⇐\Leftarrow
    ⇔\Leftrightarrow ↑\uparrow ↓\downarrow ↗\nearrow ↘\searrow ∞\infty ∂\partial ∇\nabla ∑\sum
    ∏\prod ∫\int √\surd ‖\| ∥\| ∣\mid ⊥\perp ⊤\top ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil
    ⌉\rceil ⋯\cdots □\square ◻\square △\triangle ∆\Delta ✓\checkmark ★\star ⋆\star ℵ\aleph ℏ\hbar
    ½\tfrac12 ⅓\tfrac13 ⅔\tfrac23 ¼\tfrac14 ¾\tfrac34 ⅛\tfrac18
""")
_GREEK = {
    **{letter: f"\\{name}" for letter, name in (GREEK | GREEK_VARIANTS).items()},
    **_table(r"ε\varepsilon φ\varphi ϑ\vartheta ϱ\varrho ς\varsigma οo"),
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", (rf"\mathrm{{{c}}}" for c in "ABEZHIKMNOPTX"), strict=True)),
}
# Combining marks, over a letter of a word and over a variable.
_ACCENTS = {
    chr(code): (text, math)
    for code, text, math in (
        *((0x300, "`", "grave"), (0x301, "'", "acute"), (0x302, "^", "hat")),
        *((0x303, "~", "tilde"), (0x304, "=", "bar"), (0x305, "=", "bar"), (0x306, "u", "breve")),
        *((0x307, ".", "dot"), (0x308, '"', "ddot"), (0x30A, "r", "mathring")),
        *((0x30B, "H", ""), (0x30C, "v", "check"), (0x323, "d", ""), (0x326, "c", "")),
        *((0x327, "c", ""), (0x328, "k", ""), (0x20D7, "", "vec")),
    )
}
_FONTS = {"DOUBLE-STRUCK CAPITAL": "mathbb", "SCRIPT CAPITAL": "mathcal", "BOLD": "mathbf"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_PRIMES = {"′": r"\prime", "″": r"\prime\prime"}
_MARKS = "".join(_ACCENTS)
_LETTER = f"[A-Za-z{_MARKS}ßæÆœŒøØłŁıđĐðþÞ]"
# A letter on its own is a variable, unless it is an English word or belongs to "e.g." or "A.1".
_VARIABLE = re.compile(
    rf"(?<!{_LETTER})(?<![A-Za-z]['’.])(?![aAI](?: \w|['’])|[ivxa-d](?<= \(.)\))"
    rf"[A-Za-z](?=[{_MARKS}]*+(?!{_LETTER}|\.[A-Za-z0-9]))"
)
_CLUSTER = re.compile(f".[{_MARKS}]{{0,3}}")
_NAME = re.compile(r"(?<![A-Za-z0-9_\\])[A-Za-z0-9]+(_[A-Za-z0-9]+)+")
_EXPONENT = re.compile(r"(?<=[\w)\]|])\^(\([^()]{1,24}\)|\{[^{}\\]{1,24}\}|(?:\d+|\w)(?![\w$]))")
_MINUS = re.compile(r"(?<=[ (\[])-(?=\d)")
_BEFORE_NUMBER = re.compile(
    r"\b(Lemmas?|Theorems?|Claim|Fact|Proposition|Corollary|Section) (?=\d)"
)
_LONE_SIGN = re.compile(r" (\$(?:[-+=<>]|\\[lgn]e|\\in)\$) ")
_LONGEST_WORD = 24


def prose(text: str, names: Mapping[str, str] | None = None, *, variables: bool = True) -> str:
    """Letters on their own, Greek, mathematical signs and `names` are set as mathematics."""
    spaced = re.sub(r"\s+", " ", text)
    letters = "".join(unicodedata.normalize("NFD", c) if c.isalpha() else c for c in spaced)
    pieces = _pieces(letters, names or {}, variables)
    words = groupby(pieces, key=lambda piece: piece == ("", " "))
    shown = "".join(_word(list(word)) for _, word in words)
    return _LONE_SIGN.sub(r"~\1\\mayturn\\ ", _BEFORE_NUMBER.sub(r"\1~", shown))


def _pieces(letters: str, names: Mapping[str, str], variables: bool) -> Iterator[tuple[str, str]]:
    alone = {match.start() for match in _VARIABLE.finditer(letters)} if variables else set()
    at = 0
    while at < len(letters):
        if (found := _NAME.match(letters, at)) and found[0] in names:
            yield "$", f"{{{names[found[0]]}}}"
        elif variables and (found := _EXPONENT.match(letters, at)):
            inner = prose(re.sub(r"^[({](.*).$", r"\1", found[1]).replace("-", "−"), names)
            yield "^", rf"\text{{{inner}}}"
        elif variables and (found := _MINUS.match(letters, at)):
            yield _piece("−", False)
        else:
            found = _CLUSTER.match(letters, at)
            assert found
            yield _piece(found[0], at in alone)
        at = found.end()


def paragraphs(text: str, names: Mapping[str, str]) -> str:
    return "\\par ".join(prose(part, names) for part in re.split(r"\n\s*\n", text.strip()))


def named(name: str) -> str:
    """The name of a claim, in which a lone letter is no variable."""
    return prose(name, variables=False)


def bookmark(text: str) -> str:
    """A PDF viewer's outline takes no markup."""
    return re.sub(r"[^A-Za-z0-9.,:()= -]", "", unicodedata.normalize("NFKD", text))


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def halves(label: str) -> tuple[str, str]:
    """Two lines, as even as the spaces allow."""
    words = label.split()
    cuts = [(" ".join(words[:k]), " ".join(words[k:])) for k in range(1, len(words))]
    return min(cuts, key=lambda cut: max(map(len, cut)), default=(label, ""))


def typed(text: str) -> str:
    """A name or a command in typewriter type, which may break after punctuation."""
    pieces = []
    for index, character in enumerate(text):
        is_plain = character.isascii() and (character.isalnum() or character in "=<>+'")
        shown = character.replace("'", r"\textquotesingle{}") if is_plain else named(character)
        may_break = character in "/_-" or index % _LONGEST_WORD == _LONGEST_WORD - 1
        pieces.append((shown or "\\ ") + (r"\mayturn{}" if may_break else "{}" * (shown in "<>,")))
    return rf"\texttt{{{''.join(pieces)}}}"


def _piece(cluster: str, is_variable: bool) -> tuple[str, str]:
    """The mode ("" for text, "$", "^" or "_") and the LaTeX of a character with its accents."""
    base, accents = cluster[0], [_ACCENTS[mark] for mark in cluster[1:]]
    kind, _, _ = unicodedata.decomposition(base).partition(" ")
    plain = unicodedata.normalize("NFKC", base)
    if base in _PRIMES:
        return "^", _PRIMES[base]
    if kind in _SCRIPTS and (inner := "top" if base == "ᵀ" else _math(plain, True)):
        return _SCRIPTS[kind], r"\top" if base == "ᵀ" else inner
    if shown := _math(base, is_variable and all(math for _, math in accents)):
        for _, accent in accents:
            shown = f"\\{accent}{{{shown}}}" if accent else shown
        return "$", shown
    shown = _TEXT.get(base) or (base if " " <= base <= "~" else _spelled(base, plain))
    for accent, _ in accents:
        shown = f"\\{accent}{{{shown}}}" if accent else shown
    return "", shown


def _math(character: str, is_variable: bool) -> str:
    if is_variable and re.fullmatch(r"[A-Za-z0-9()]", character):
        return character
    if known := _SIGNS.get(character) or _GREEK.get(character):
        return known
    if len(character) > 1 or not unicodedata.decomposition(character).startswith("<font>"):
        return ""
    letter = _math(unicodedata.normalize("NFKC", character), True)
    fonts = (font for words, font in _FONTS.items() if words in unicodedata.name(character))
    return f"\\{next(fonts, 'mathnormal')}{{{letter}}}" if letter.isalnum() else letter


def _spelled(character: str, plain: str) -> str:
    """A ligature by its letters, and what the fonts lack by its number."""
    is_letters = plain.isascii() and plain.isalnum()
    return plain if is_letters else rf"{{\footnotesize[U+{ord(character):04X}]}}"


def _word(pieces: list[tuple[str, str]]) -> str:
    """A long word may break anywhere, and a hyphen never joins the next in a dash."""
    if len(pieces) > _LONGEST_WORD:
        parts = (pieces[k : k + 4] for k in range(0, len(pieces), 4))
        return r"\mayturn{}".join(map(_word, parts))
    runs = groupby(pieces, key=lambda piece: bool(piece[0]))
    shown = (
        _formula(list(run)) if is_math else "".join(p for _, p in run) for is_math, run in runs
    )
    return re.sub("(?<=-)(?=-)(?<!{-)(?<!{--)|(?<=,)(?=,)", "{}", "".join(shown))


def _formula(pieces: list[tuple[str, str]]) -> str:
    shown, scripts = "", ""
    for mode, run in groupby(pieces, key=lambda piece: piece[0]):
        inner = " ".join(piece for _, piece in run)
        if mode == "$":
            shown, scripts = f"{shown}{inner}", ""
        else:
            nucleus = "{}" if mode in scripts or not shown else ""
            shown, scripts = f"{shown}{nucleus}{mode}{{{inner}}}", scripts + mode
    return f"${shown}$"
