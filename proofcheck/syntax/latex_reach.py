r"""What LaTeX leaves to the eye: how far a \sum or \int reaches, and what a wide gap parts."""

from .brackets import ENDS_OPERAND, pair_brackets
from .tokens import Phrase, Source, listed

_MAX_SUMS = 64
_MAX_REPEATED = 2000  # tokens of a set, which each variable of a sum gets a copy of
_ENDS_SIDE = ("RELATION", "AND", "COMMA", "CLAUSE")


def settle_reach(tokens: list[Phrase], source: Source) -> list[Phrase]:
    tokens = _without_gaps(tokens, source)
    pair_brackets(tokens, source)
    operators = [i for i, token in enumerate(tokens) if token.style == "unbracketed"]
    if len(operators) > _MAX_SUMS:
        raise source.error(f"at most {_MAX_SUMS} sums and integrals can be read", 0)
    has_integral = any(tokens[i].text == "integral" for i in operators)
    for i in reversed(operators):
        lower, upper = (settle_reach(limit.children, source) for limit in tokens[i].children)
        tokens[i].children = []
        end, call = (_sum if tokens[i].text == "sum" else _integral)(
            tokens, i, lower, upper, source
        )
        tokens[i:end] = call
    for i, token in enumerate(tokens):
        if _is_differential(tokens, i) and (has_integral or token.style == "upright"):
            raise source.error("this differential belongs to no integral", token)
    return tokens


def _without_gaps(tokens: list[Phrase], source: Source) -> list[Phrase]:
    r"""A \quad or a new line may part two formulas, so it never stands for a product."""
    kept: list[Phrase] = []
    gap: Phrase | None = None
    doubtful: Phrase | None = None  # a gap before a sign, which may start a new formula
    for token in tokens:
        if token.type == "GAP":
            gap, doubtful = token, doubtful if token.text == "&" else None
            continue
        before = kept[-1].type if gap and kept else ""
        follows_operand = before in (*ENDS_OPERAND, "BAR")
        if before == "COMMA" and token.type == "AND":
            kept.pop()
        elif follows_operand and token.type == "SIGN":
            doubtful = gap
        elif (
            (follows_operand and token.type in ("NUMBER", "NAME", "OPEN", "BAR"))
            or before == token.type == "SIGN"
            or (doubtful and token.type == "RELATION")
        ):
            one, other = "one formula (take the gap out)", "two (put a comma before it)"
            raise source.ambiguity("this gap", one, other, doubtful or gap or token)
        kept.append(token)
        gap = None
    return kept


def _level(tokens: list[Phrase], start: int) -> list[int]:
    """The places from `start` to the end of the side, outside inner brackets, and that end."""
    places, depth = [], 0
    for i in range(start, len(tokens)):
        if depth == 0:
            places.append(i)
            if tokens[i].type in (*_ENDS_SIDE, "CLOSE"):
                return places
        depth += {"OPEN": 1, "CLOSE": -1}.get(tokens[i].type, 0)
    return [*places, len(tokens)]


def _sum(
    tokens: list[Phrase], i: int, lower: list[Phrase], upper: list[Phrase], source: Source
) -> tuple[int, list[Phrase]]:
    """A sum covers the product after it, up to the next + or -."""
    *places, last = _level(tokens, i + 1)
    signs = (
        j for j in places[1:] if tokens[j].type == "SIGN" and tokens[j - 1].type in ENDS_OPERAND
    )
    end = next(signs, last)
    body, place = tokens[i + 1 : end], (tokens[i].start, tokens[end - 1].end)
    if upper and lower[2:] and lower[1].means("RELATION", "="):
        return end, [tokens[i], *listed("(", [body, lower[:1], lower[2:], upper], *place)]
    member = next((j for j, token in enumerate(lower) if token.means("RELATION", "in")), 0)
    commas = all(token.type == "COMMA" for token in lower[1:member:2])
    if upper or member % 2 == 0 or member * len(lower) > _MAX_REPEATED or not commas:
        raise source.error(r"write \sum_{k=1}^{9} or \sum_{x \in \{a, b\}}", tokens[i])
    for x in reversed(lower[:member:2]):
        body = [tokens[i], *listed("(", [body, [x, *lower[member:]]], *place)]
    return end, body


def _integral(
    tokens: list[Phrase], i: int, lower: list[Phrase], upper: list[Phrase], source: Source
) -> tuple[int, list[Phrase]]:
    d = next((j for j in _level(tokens, i + 1) if _is_differential(tokens, j)), None)
    if d is None or not lower or not upper or any(t.type == "POWER" for t in tokens[d : d + 3]):
        raise source.error(r"write \int_{a}^{b} f \, dx", tokens[i])
    tokens[i].style = ""
    arguments = [tokens[i + 1 : d], [tokens[d + 1]], lower, upper]
    return d + 2, [tokens[i], *listed("(", arguments, tokens[i].start, tokens[d + 1].end)]


def _is_differential(tokens: list[Phrase], i: int) -> bool:
    return i + 1 < len(tokens) and tokens[i].means("NAME", "d") and tokens[i + 1].type == "NAME"
