"""LaTeX source to TeX's own tokens, with the author's macros expanded and braces nested."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from proofcheck.errors import InputError

from .names import FUNCTION_NAMES, GREEK_NAMES
from .tokens import MAX_LENGTH, MAX_NESTING, Phrase, Source

_LEXEME = re.compile(
    r"(?P<skipped>[\s\ufeff]+|%.*)|(?P<letters>[A-Za-z]+)"
    r"|\\[A-Za-z]+|\\[\s\S]|[0-9]*\.[0-9]+|[0-9]+|#[1-9]|[<>=:]=|=:|(?<!\\)!!|."
)
# Typed without a backslash, these would be read as products of letters.
_WORDS = {*FUNCTION_NAMES, *GREEK_NAMES, "and", "for", "inf", "large", "eps", "in", "if", "or"}
_LONG_WORD = re.compile("|".join(word for word in _WORDS if len(word) > 2))
_BODY = re.compile(r"^[ \t]*\\begin\{document\}", re.MULTILINE)
_DEFINERS = (
    *(r"\newcommand", r"\renewcommand", r"\providecommand", r"\def"),
    *(r"\DeclareMathOperator", r"\DeclarePairedDelimiter"),
)


class Macro(NamedTuple):
    arguments: int
    body: list[Phrase]
    is_sized: bool = False  # a star or a size may follow, as in \abs*{x} or \abs[\big]{x}


class Stream:
    """TeX tokens to be read from the front. A group in braces is one token, with children."""

    def __init__(self, tokens: Iterable[Phrase], source: Source) -> None:
        self.ahead, self.source = list(tokens)[::-1], source

    def __bool__(self) -> bool:
        return bool(self.ahead)

    def peek(self) -> str:
        return self.ahead[-1].text if self.ahead else ""

    def take(self) -> Phrase:
        return self.ahead.pop()

    def skip(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def push(self, tokens: list[Phrase]) -> None:
        self.ahead += reversed(tokens)

    def argument(self, command: Phrase) -> Phrase:
        """The next group, or the next token as a group. As in TeX, that is one digit only."""
        if not self.ahead:
            raise self.source.error(f"{command.text} lacks an argument", command)
        token = self.take()
        if token.type == "GROUP":
            return token
        if token.text[0].isdigit() and token.text[1:]:
            self.push([Phrase("TEX", token.text[1:], min(token.start + 1, token.end), token.end)])
            token = Phrase("TEX", token.text[0], token.start, token.start + 1)
        return Phrase("GROUP", "{}", token.start, token.end, [token])

    def until(self, closing: str, opening: Phrase) -> list[Phrase]:
        found = []
        while not self.skip(closing):
            if not self.ahead:
                raise self.source.error(f"{closing} is missing after this", opening)
            found.append(self.take())
        return found


def expanded(source: Source, macros: str | Mapping[str, str]) -> list[Phrase]:
    expansion = _Expansion(source)
    if isinstance(macros, str):
        try:
            expansion.read_preamble(Source(_BODY.split(macros)[0]))
        except InputError as error:
            raise InputError(f"in the macros, {error}") from None
    else:
        for name, body in macros.items():
            arguments = max(map(int, re.findall(r"#([1-9])", body)), default=0)
            expansion.macros["\\" + name.lstrip("\\")] = Macro(arguments, _nested(Source(body)))
    source.refuse_lost_backslash(lambda word: f"\\{word}" in expansion.macros)
    if comment := re.search(r"[0-9]\s*%", source.text):
        raise source.ambiguity("%", "per cent (write /100)", "a comment", comment.end() - 1)
    return expansion.expand(_nested(source), 0)


def _nested(source: Source) -> list[Phrase]:
    groups = [Phrase("GROUP", "{}", 0, 0)]
    for match in _LEXEME.finditer(source.text):
        text, (start, end) = match.group(), match.span()
        if match.lastgroup == "letters":
            word = text if text in _WORDS or _LONG_WORD.search(text) else ""
            letters = enumerate(text, start)
            groups[-1].children += (Phrase("TEX", c, i, i + 1, style=word) for i, c in letters)
        elif text == "{":
            groups.append(Phrase("GROUP", "{}", start, end))
            if len(groups) > MAX_NESTING:
                raise source.error(f"braces may be nested at most {MAX_NESTING} deep", start)
        elif text == "}":
            if len(groups) == 1:
                raise source.error("this brace closes nothing", start)
            groups[-1].end = end
            groups[-2].children.append(groups.pop())
        elif match.lastgroup != "skipped":
            groups[-1].children.append(Phrase("TEX", text, start, end))
    if len(groups) > 1:
        raise source.error("this brace is never closed", groups[-1])
    return groups[0].children


class _Expansion:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.macros: dict[str, Macro] = {}
        self.steps_left = MAX_LENGTH

    def read_preamble(self, preamble: Source) -> None:
        stream = Stream(_nested(preamble), preamble)
        while stream:
            if (token := stream.take()).text in _DEFINERS:
                self._define(token, stream)

    def expand(self, tokens: list[Phrase], depth: int) -> list[Phrase]:
        stream, result = Stream(tokens, self.source), []
        while stream:
            token = stream.take()
            if token.text in _DEFINERS:
                self._define(token, stream)
            elif (macro := self.macros.get(token.text)) is not None:
                if macro.arguments < 0:
                    raise self.source.error(f"the macro {token.text} is not a simple one", token)
                if macro.is_sized and not stream.skip("*") and stream.skip("["):
                    stream.until("]", token)
                arguments = [stream.argument(token).children for _ in range(macro.arguments)]
                stream.push(self._filled(macro.body, arguments, token, depth))
            else:
                token.children = token.children and self.expand(token.children, depth + 1)
                result.append(token)
        return result

    def _filled(
        self, body: list[Phrase], arguments: list[list[Phrase]], use: Phrase, depth: int
    ) -> list[Phrase]:
        """A copy of a macro's body, placed where the macro is used."""
        self.steps_left -= len(body) + 1
        if self.steps_left < 0 or depth > MAX_NESTING:
            raise self.source.error(f"the macro {use.text} expands too far", use)
        result = []
        for token in body:
            if re.fullmatch("#[1-9]", token.text) and int(token.text[1]) <= len(arguments):
                result += self._filled(arguments[int(token.text[1]) - 1], [], use, depth)
            else:
                inside = token.children and self._filled(token.children, arguments, use, depth + 1)
                result.append(
                    Phrase(token.type, token.text, use.start, use.end, inside, token.style)
                )
        return result

    def _define(self, command: Phrase, stream: Stream) -> None:
        """A macro with optional or delimited arguments is refused only where it is used."""
        stream.skip("*")
        name = "".join(token.text for token in stream.argument(command).children)
        if not name.startswith("\\"):
            raise stream.source.error(f"{command.text} needs the name of a command", command)
        if command.text == r"\DeclarePairedDelimiter":
            opening, closing = stream.argument(command).children, stream.argument(command).children
            left, inside, right = (Phrase("TEX", t, 0, 0) for t in (r"\left", "#1", r"\right"))
            self.macros[name] = Macro(1, [left, *opening, inside, right, *closing], is_sized=True)
            return
        count = 0
        if command.text == r"\def":
            while stream.peek() not in ("{}", ""):
                is_next = stream.take().text == f"#{count + 1}"
                count = count + 1 if is_next else -1
        elif stream.skip("["):
            digits = "".join(token.text for token in stream.until("]", command))
            count = int(digits) if re.fullmatch("[0-9]", digits) else -1
            if stream.skip("["):
                stream.until("]", command)
                count = -1
        group = stream.argument(command)
        is_operator = command.text == r"\DeclareMathOperator"
        body = [Phrase("TEX", r"\operatorname", 0, 0), group] if is_operator else group.children
        if command.text != r"\providecommand" or name not in self.macros:
            self.macros[name] = Macro(count, body)
