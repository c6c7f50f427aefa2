"""Exit statuses."""

from collections.abc import Iterable
from enum import IntEnum


class Exit(IntEnum):
    AS_STATED = 0
    WRONG = 1
    BAD_INPUT = 2
    UNDECIDED = 3


def worst(statuses: Iterable[Exit]) -> Exit:
    order = [Exit.AS_STATED, Exit.UNDECIDED, Exit.WRONG, Exit.BAD_INPUT]
    return max(statuses, key=order.index, default=Exit.AS_STATED)
