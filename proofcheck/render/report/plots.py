"""Numbers for pgfplots and TikZ, few and short enough for TeX to read quickly."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil, floor, isfinite, log10

from proofcheck.claims.experiment import Comparison, Curve, Picture, Plot

_MOST_POINTS, _MOST_CELLS, _MOST_TICKS = 400, 160, 10
_DIGITS = 4


def _snapped(value: float, scale: float, digits: int = _DIGITS) -> str:
    """To a few digits of `scale`, which drops the last bits: they differ between machines."""
    if not scale or not isfinite(scale) or not isfinite(value):
        return f"{value:.{digits + 1}g}"
    places = digits - 1 - floor(log10(scale) + 1e-6)
    return f"{round(round(value, places + 4), places) + 0.0:.12g}"  # a near tie is a tie


def measured(value: float, comparison: Comparison) -> str:
    """With the digits that its tolerance gives a meaning to."""
    size = max(abs(comparison.measured), abs(comparison.predicted))
    scale = 10 * comparison.tolerance or size
    return _snapped(float(value), max(scale, size / 1e4))


def coordinates(x: Sequence[float], y: Sequence[float], error: Sequence[float] = ()) -> str:
    return _coordinates(_axis(x), _axis(y), error)


def _coordinates(x: Sequence[str], y: Sequence[str], error: Sequence[float]) -> str:
    bars = [f" +- (0,{_snapped(size, abs(size), 2)})" for size in error] or [""] * len(x)
    return " ".join(f"({a},{b}){bar}" for a, b, bar in zip(x, y, bars, strict=True))


def _axis(values: Sequence[float], is_log: bool = False) -> list[str]:
    size = max(map(abs, values), default=0)
    span = max(max(values, default=0) - min(values, default=0), size / 1e4)
    return [_snapped(value, value if is_log else span) for value in values]


def curve_points(curve: Curve, plot: Plot) -> str:
    """Without the points that the axes cannot show."""
    columns = [curve.x, curve.y, *([] if curve.error is None else [curve.error])]
    rows = [
        row
        for row in zip(*(map(float, column) for column in columns), strict=False)
        if all(map(isfinite, row)) and (row[0] > 0 or not plot.log_x)
        if row[1] > 0 or not plot.log_y
    ]
    if not rows:
        return ""
    x, y, *error = zip(*rows[:: ceil(len(rows) / _MOST_POINTS)], strict=True)
    return _coordinates(_axis(x, plot.log_x), _axis(y, plot.log_y), error[0] if error else ())


def whole_ticks(plot: Plot) -> str:
    """An axis of a few whole numbers has no ticks between them."""
    xs = {float(x) for curve in plot.curves for x in curve.x}
    is_few = xs and all(x.is_integer() for x in xs) and max(xs) - min(xs) <= _MOST_TICKS
    return ", xtick distance=1" if is_few and not plot.log_x else ""


def picture_rows(picture: Picture) -> tuple[int, list[str]]:
    """The number of columns, and the black runs of each row as TikZ rectangles."""
    longest = max([len(picture.cells), *map(len, picture.cells)])
    step = ceil(longest / _MOST_CELLS) or 1
    rows = [list(row)[::step] for row in list(picture.cells)[::step]]
    shown = ["".join(_runs(row, y)) for y, row in enumerate(rows)]
    return max([1, *map(len, rows)]), shown


def _runs(row: Sequence[bool], y: int) -> Iterator[str]:
    x = 0
    for black, run in groupby(map(bool, row)):
        length = len(list(run))
        if black:  # rows overlap a little, or viewers show seams
            yield f"({x},{y})rectangle+({length},1.2)"
        x += length
