"""Numbers for pgfplots and TikZ, few and short enough for TeX to read quickly."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil, isfinite

from proofcheck.claims.experiment import Curve, Picture, Plot

_MOST_POINTS, _MOST_CELLS = 400, 160


def coordinates(*columns: Sequence[float], digits: int = 5) -> str:
    """x and y, with an error of y if there is a third column."""
    shape = f"({{:.{digits}g}},{{:.{digits}g}})" + " +- (0,{:.3g})" * (len(columns) > 2)
    return " ".join(shape.format(*row) for row in zip(*columns, strict=True))


def curve_points(curve: Curve, plot: Plot) -> str:
    """Without the points that the axes cannot show."""
    columns = [curve.x, curve.y, *([] if curve.error is None else [curve.error])]
    rows = [
        row
        for row in zip(*(map(float, column) for column in columns), strict=False)
        if all(map(isfinite, row)) and (row[0] > 0 or not plot.log_x)
        if row[1] > 0 or not plot.log_y
    ]
    thinned = rows[:: ceil(len(rows) / _MOST_POINTS) or 1]
    return coordinates(*zip(*thinned, strict=True), digits=7)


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
            yield f"({x},{y})rectangle+({length},1.04)"
        x += length
