"""Pairs up brackets, and decides which bars open an absolute value and which close one."""

from collections.abc import Iterator
from itertools import islice

from .names import CONSTRUCTS, FUNCTION_NAMES
from .tokens import MAX_NESTING, Phrase, Source

_MAX_BAR_DEPTH = 8
_AWAIT_ARGUMENT = FUNCTION_NAMES | CONSTRUCTS
ENDS_OPERAND = ("NUMBER", "NAME", "CLOSE", "BANG")
_STARTS_OPERAND = ("NUMBER", "NAME", "OPEN", "SIGN", "BAR")

# For each bar, whether it opens. A linked list, last bar first, so that readings share their past.
_Choices = tuple[bool, "_Choices"] | None


def pair_brackets(tokens: list[Phrase], source: Source) -> None:
    """Turn every BAR into OPEN or CLOSE, and refuse brackets that are unpaired or too deep."""
    opened: list[int] = []
    bars: list[list[int]] = [[]]
    for i, token in enumerate(tokens):
        if token.type == "BAR":
            bars[-1].append(i)
        elif token.type == "OPEN":
            opened.append(i)
            bars.append([])
            if len(opened) > MAX_NESTING:
                raise source.error(f"brackets may be nested at most {MAX_NESTING} deep", token)
        elif token.type == "CLOSE":
            if not opened:
                raise source.error("this bracket closes nothing", token)
            opened.pop()
            _settle(bars.pop(), tokens, source)
    if opened:
        raise source.error("this bracket is never closed", tokens[opened[-1]])
    _settle(bars.pop(), tokens, source)


def _settle(bars: list[int], tokens: list[Phrase], source: Source) -> None:
    if not bars:
        return
    # In |a| - 2|b| nobody sees |-2|, so such readings count only if they close as early as can be.
    readings = {*_readings(bars, tokens, eager=True), *_readings(bars, tokens, eager=False)}
    if not readings:
        raise source.error("the bars do not pair up; write abs(...)", tokens[bars[0]])
    if len(readings) > 1:
        one, other = (_with_abs(bars, opens, tokens, source) for opens in sorted(readings)[:2])
        whole = source.quote(tokens[bars[0]], tokens[bars[-1]])
        raise source.ambiguity(whole, one, other, tokens[bars[0]])
    for i, opens in zip(bars, readings.pop(), strict=True):
        tokens[i].type = "OPEN" if opens else "CLOSE"


def _readings(bars: list[int], tokens: list[Phrase], eager: bool) -> Iterator[tuple[bool, ...]]:
    """Up to two ways to pair the bars of one bracket. An eager bar closes whenever it can."""
    states: dict[tuple[int, bool], list[_Choices]] = {(0, True): [None]}
    for i in bars:
        before = tokens[i - 1].type if i and tokens[i - 1].text not in _AWAIT_ARGUMENT else ""
        after = tokens[i + 1].type if i + 1 < len(tokens) else ""
        reached: dict[tuple[int, bool], list[_Choices]] = {}
        for (depth, last_opened), pasts in states.items():
            follows_operand = before in ENDS_OPERAND or (before == "BAR" and not last_opened)
            closes = follows_operand and depth > 0
            unlikely = closes if eager else follows_operand and after == "SIGN"
            opens = after in _STARTS_OPERAND and depth < _MAX_BAR_DEPTH and not unlikely
            for choice in [True] * opens + [False] * closes:
                found = reached.setdefault((depth + (1 if choice else -1), choice), [])
                found.extend(islice(((choice, past) for past in pasts), 2 - len(found)))
        states = reached
    for choices in states.get((0, False), ()):
        reading = []
        while choices:
            opens, choices = choices
            reading.append(opens)
        yield tuple(reversed(reading))


def _with_abs(
    bars: list[int], reading: tuple[bool, ...], tokens: list[Phrase], source: Source
) -> str:
    shown = ""
    for i, following, opens in islice(zip(bars, [*bars[1:], bars[-1]], reading, strict=True), 12):
        between = source.text[tokens[i].end : tokens[following].start]
        shown += (" abs(" if opens else ") ") + between[:40]
    return " ".join(shown.split())
