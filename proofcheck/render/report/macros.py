"""The figures behind the macros that give a manuscript its constants, safely rounded."""

import re
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR
from typing import NamedTuple

from proofcheck.audit.results import Audit
from proofcheck.claims.evaluate import close_enclosure
from proofcheck.kernel.expand import expand
from proofcheck.kernel.tidy import tidy

from .formulas import rounded

MOST_DIGITS = 12


class Roundings(NamedTuple):
    name: str
    direction: str
    figures: list[str]  # to 1, 2, ... significant digits


def roundings(audit: Audit) -> Iterator[Roundings]:
    """The constant of an O(·) only ever goes up: a smaller one is not proved."""
    for claim in (claim for claim in audit.claims if claim.ok and not claim.support.refuted):
        ends = []
        if claim.constant and (value := claim.constant.enclosure):
            ends = [(claim.name, "down", value.lo), (claim.name, "up", value.hi)]
        elif claim.result.constant and not claim.result.constant.free:
            ends = [(claim.id, "up", close_enclosure(tidy(expand(claim.result.constant))).hi)]
        for name, direction, end in ends:
            mode = ROUND_FLOOR if direction == "down" else ROUND_CEILING
            figures = [rounded(end, digits, mode) for digits in range(1, MOST_DIGITS + 1)]
            yield Roundings(macro_key(name), direction, figures)


def macro_key(name: str) -> str:
    """A character that TeX would act on is spelled by its number, as `%` is by `+25+`."""
    return re.sub(r"[\\{}%#^~+\x00-\x1f]|(?<= ) ", lambda sign: f"+{ord(sign[0]):X}+", name)
