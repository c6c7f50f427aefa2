"""What an experiment hands back: comparisons that can fail, and plots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Comparison:
    """A measured value held against a predicted one. `label` is plain text."""

    label: str
    measured: float
    relation: Literal["=", "<=", ">="]
    predicted: float
    tolerance: float = 0.0

    @property
    def agrees(self) -> bool:
        excess = self.measured - self.predicted
        deviation = {"=": abs(excess), "<=": excess, ">=": -excess}[self.relation]
        return bool(deviation <= self.tolerance)


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    error: Sequence[float] | None = None
    style: Literal["line", "points"] = "line"


@dataclass(frozen=True)
class Plot:
    """Curves on one pair of axes. All labels are plain text; Greek letters are fine."""

    caption: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Picture:
    """A black-and-white grid, such as an adjacency matrix."""

    caption: str
    cells: Sequence[Sequence[bool]]


Finding = Comparison | Plot | Picture
