"""Traces where a paper's conditions hold, in the plane of two of its parameters."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

import numpy as np

from proofcheck.claims.evaluate import approximate
from proofcheck.claims.parameters import Parameter
from proofcheck.claims.settings import Settings
from proofcheck.kernel.expand import expand
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, var
from proofcheck.kernel.tidy import tidy
from proofcheck.provers.core.floats import Array

from .grid import sampled
from .sketches import Line, Region

_COARSE, _FINE, _COLUMNS = 25, 61, 201
_DOUBLINGS = 24
_PLANE = ("x_of_the_plane", "y_of_the_plane")
Slack = Callable[[Array, Array], Array]  # on the grid of two axes, with x first


def feasible_region(conditions: Mapping[str, Statement], *plane: Parameter) -> Region:
    opened = Settings({p.definition: var(name) for p, name in zip(plane, _PLANE, strict=True)})
    slacks = [
        (id, slack)
        for id, statement in conditions.items()
        if any(parameter.definition in statement.definitions for parameter in plane)
        for slack in _slacks(opened.statement(statement))
    ]
    point = np.array([_value(parameter.value) for parameter in plane])
    with np.errstate(all="ignore"):
        window = _window([slack for _, slack in slacks], point, plane)
        xs, ys = _axes(window, _FINE)
        values = [(id, slack(xs, ys)) for id, slack in slacks]
        edges: dict[str, list[Line]] = {}
        for id, value in values:
            for line in _contours(xs, ys, value):
                edges.setdefault(id, []).append(line)
        columns = _axes(window, _COLUMNS)[0]
        fine = [slack(columns, ys) for _, slack in slacks]
        outlines = list(_outlines(columns, [_spans(ys, at_x) for at_x in np.stack(fine, axis=1)]))
    names = plane[0].name, plane[1].name
    ends = tuple(float(f"{end:.7g}") for end in window.flat)
    return Region(names, (float(point[0]), float(point[1])), ends, outlines, edges)


def _axes(window: Array, steps: int) -> list[Array]:
    return [np.linspace(lo, hi, steps) for lo, hi in window]


def _value(term: Term) -> float:
    return approximate(tidy(expand(term)))


def _slacks(statement: Statement) -> Iterator[Slack]:
    """The least slack of each inequality over its own variables."""
    shape = (-1, *(1 for name in statement.variables if name not in _PLANE))
    for sample in sampled(statement, _PLANE):

        def least(xs: Array, ys: Array, sample: Callable[..., Array] = sample) -> Array:
            grid = [axis.reshape(shape) for axis in np.meshgrid(xs, ys, indexing="ij")]
            values = sample(grid).reshape(len(xs), len(ys), -1)
            # Each point on its own scale, or a slack that is small all over would hide the edge.
            sizes = abs(values).max(axis=(0, 1), where=np.isfinite(values), initial=1e-300)
            return np.asarray((values / sizes).min(axis=2))

        yield least


def _window(slacks: list[Slack], point: Array, plane: tuple[Parameter, ...]) -> Array:
    """Grows from the paper's point on each side that the region reaches, and adds a border."""
    size = np.where(point != 0, abs(point), 1)[:, None]
    reach, limits = size * np.array([-1e-5, 1e-5]), size * np.array([-4.0, 4.0])
    for k, parameter in enumerate(plane):
        if parameter.search:
            limits[k] = np.array([_value(end) for end in parameter.search]) - point[k]
    for _ in range(_DOUBLINGS):
        xs, ys = _axes(point[:, None] + reach, _COARSE)
        values = [slack(xs, ys) for slack in slacks]
        touched = [
            [bool(_spans(ys, [value[k] for value in values])) for k in (0, -1)],
            [bool(_spans(xs, [value[:, k] for value in values])) for k in (0, -1)],
        ]
        growing = np.array(touched) & (abs(reach) < abs(limits))
        if not growing.any():
            break
        reach = np.where(growing, np.sign(reach) * np.minimum(2 * abs(reach), abs(limits)), reach)
    xs, ys = _axes(point[:, None] + reach, _FINE)
    values = [slack(xs, ys) for slack in slacks]
    inside = [
        (x, y)
        for k, x in enumerate(xs)
        for span in _spans(ys, [value[k] for value in values])
        for y in span
    ]
    corners = np.array([point, *inside])
    lo, hi = corners.min(axis=0), corners.max(axis=0)
    border = np.where(hi > lo, (hi - lo) / 8, size[:, 0] / 2)
    window = np.stack([lo - border, hi + border], axis=1)
    return np.asarray(window.clip(*(point[:, None] + limits).T[:, :, None]))


def _spans(ts: Array, slacks: list[Array]) -> list[tuple[float, float]]:
    """Where all hold along a line. Each is interpolated alone, so a thin strip is not missed."""
    a, b = np.array(slacks)[:, :-1], np.array(slacks)[:, 1:]
    starts = np.where(a >= 0, 0, np.where(b >= 0, a / (a - b), np.inf)).max(axis=0)
    ends = np.where(b >= 0, 1, np.where(a >= 0, a / (a - b), -np.inf)).min(axis=0)
    spans: list[tuple[float, float]] = []
    for k in np.flatnonzero(starts < ends):
        start, end = np.interp([k + starts[k], k + ends[k]], range(len(ts)), ts).tolist()
        if spans and spans[-1][1] == start:
            start, _ = spans.pop()
        spans.append((start, end))
    return spans


def _outlines(xs: Array, columns: list[list[tuple[float, float]]]) -> Iterator[Line]:
    """One polygon for each strip, over a run of columns that have equally many."""
    changes = [k for k in range(1, len(xs)) if len(columns[k]) != len(columns[k - 1])]
    for first, last in pairwise([0, *changes, len(xs)]):
        along = xs[first:last].tolist()
        for strip in zip(*columns[first:last], strict=True):
            lower, upper = zip(*strip, strict=True)
            yield along + along[::-1], lower + upper[::-1]


def _contours(xs: Array, ys: Array, value: Array) -> Iterator[Line]:
    """The lines on which a slack vanishes, joined up from the sides of the cells they cross."""
    crossings: dict[tuple[int, int, int], tuple[float, float]] = {}
    for axis, (a, b) in enumerate([(value[:-1], value[1:]), (value[:, :-1], value[:, 1:])]):
        for i, j in np.argwhere(np.isfinite(a - b) & ((a >= 0) != (b >= 0))).tolist():
            share = a[i, j] / (a[i, j] - b[i, j])
            x, y = xs[i] + share * (xs[1] - xs[0]), ys[j] + share * (ys[1] - ys[0])
            crossings[axis, i, j] = (float(xs[i]), float(y)) if axis else (float(x), float(ys[j]))
    while crossings:
        start = next(iter(crossings))
        middle = crossings.pop(start)
        forth, back = list(_followed(start, crossings)), list(_followed(start, crossings))
        if forth:
            along, up = zip(*back[::-1], middle, *forth, strict=True)
            yield along, up


def _followed(
    side: tuple[int, int, int], crossings: dict[tuple[int, int, int], tuple[float, float]]
) -> Iterator[tuple[float, float]]:
    """Takes crossings out, each on a side of a cell that the one before it is on."""
    while True:
        axis, i, j = side
        cells = [(i, j), (i - axis, j - 1 + axis)]
        sides = (s for i, j in cells for s in ((0, i, j), (0, i, j + 1), (1, i, j), (1, i + 1, j)))
        if (following := next((s for s in sides if s in crossings), None)) is None:
            return
        yield crossings.pop(side := following)
