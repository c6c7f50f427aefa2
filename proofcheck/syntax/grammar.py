"""The one grammar of claim text and LaTeX. The two differ only in how they become tokens."""

from functools import cache
from typing import Any

from lark import Lark, UnexpectedToken
from lark.lexer import Lexer

from .tokens import Phrase, Source

_TWO_BOUNDS = ("NAME", "RELATION", "NUMBER", "NAME", "RELATION", "NUMBER")
# Building the tables is part of every start, so whatever a later step can tell apart is left to
# it: which brackets match, what is a function's argument, what is a number and what a relation.
_GRAMMAR = """
?items: chain | items COMMA chain | items AND chain
?chain: sum | chain RELATION sum | chain LARGE
?sum: signed | sum SIGN signed
?signed: product | SIGN signed
?product: row | product TIMES row | product TIMES operand
operand: SIGN row
?row: power | row power
?power: atom | atom POWER power | atom POWER exponent
exponent: SIGN power
?atom: NUMBER | NAME | group | CALL group -> call | atom BANG -> factorial
group: OPEN items CLOSE
%declare NUMBER NAME CALL OPEN CLOSE COMMA AND RELATION LARGE SIGN TIMES POWER BANG
"""
_FLAT = frozenset({"items", "chain", "sum", "product", "row"})


class _NoLexer(Lexer):
    def __init__(self, _: object) -> None:
        """Tokens are fed to the parser ready-made."""

    def lex(self, *_: Any) -> Any:
        return iter(())


def _phrase(rule: str, children: list[Phrase]) -> Phrase:
    first = children[0]
    if rule in _FLAT and first.type == rule:
        first.children += children[1:]
        first.end = children[-1].end
        return first
    kind = "signed" if rule in ("operand", "exponent") else str(rule)
    return Phrase(kind, "", first.start, children[-1].end, children)


@cache
def _parser() -> Any:
    return Lark(_GRAMMAR, parser="lalr", lexer=_NoLexer, start="items", tree_class=_phrase)


def _refuse_missing_comma(tokens: list[Phrase], source: Source) -> None:
    """x > 1 y > 1 is more likely two bounds than a chain through 1*y."""
    for k in range(len(tokens) - len(_TWO_BOUNDS) + 1):
        if all(tokens[k + j].type == kind for j, kind in enumerate(_TWO_BOUNDS)):
            number, name = tokens[k + 2 : k + 4]
            if number.end < name.start:
                one, other = "a product (write * in it)", "the end of a bound (put a comma in it)"
                raise source.ambiguity("this space", one, other, name)


def parse(tokens: list[Phrase], source: Source) -> Phrase:
    _refuse_missing_comma(tokens, source)
    if not tokens:
        raise source.error("the formula is empty", 0)
    parser = _parser().parse_interactive("")
    for token in (*tokens, Phrase("$END", "", tokens[-1].end, tokens[-1].end)):
        try:
            phrase: Phrase = parser.feed_token(token)
        except UnexpectedToken:
            found = source.quote(token)
            problem = f"did not expect '{found}' here" if found else "something is missing here"
            raise source.error(problem, token) from None
    return phrase
