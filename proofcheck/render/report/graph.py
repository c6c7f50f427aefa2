"""Lays out the graph of lemmas in layers, with what is used above what uses it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

MOST_NODES = 120
_PER_LAYER = 7
_NODE, _EDGE, _LAYER = 2.15, 0.3, 1.85  # the room that each takes, in centimetres
_PAGE, _MOST_SCALE = (15.5, 16), 1.35
_SWEEPS = 12

Point = tuple[float, float]
_Slot = str | tuple[str, str, int]  # a node, or where an edge passes through a layer


@dataclass(frozen=True)
class Layout:
    nodes: dict[str, Point]
    edges: list[tuple[str, list[Point], str]]  # from, by way of, to

    @property
    def scale(self) -> float:
        """A graph that has room on the page grows."""
        across, down = (max(axis) - min(axis) for axis in zip(*self.nodes.values(), strict=True))
        fits = min(_PAGE[0] / (across + _NODE), _PAGE[1] / (down + _LAYER))
        return round(max(1, min(fits, _MOST_SCALE)), 2)


def layout(uses: Mapping[str, Sequence[str]]) -> Layout:
    """Edges that others imply are left out. Nodes without edges come last."""
    uses = _reduced(uses)
    level = _levels(uses)
    paths: list[list[_Slot]] = [
        [a, *((a, b, k) for k in range(level[a] + 1, level[b])), b] for b in uses for a in uses[b]
    ]
    layers: list[list[_Slot]] = [[] for _ in range(max(level.values(), default=-1) + 1)]
    for slot in (*uses, *(slot for path in paths for slot in path[1:-1])):
        layers[level[slot] if isinstance(slot, str) else slot[2]].append(slot)
    x = _arranged(layers, [pair for path in paths for pair in pairwise(path)])
    place = {
        s: (round(x[s], 2), round(-k * _LAYER, 2)) for k, row in enumerate(layers) for s in row
    }
    edges = [(str(p[0]), [place[slot] for slot in p[1:-1]], str(p[-1])) for p in paths]
    return Layout({node: place[node] for node in uses}, edges)


def _reduced(uses: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Claims have no circles, but their lemmas may: an edge that would close one is dropped."""
    above: dict[str, set[str]] = {node: set() for node in uses}
    kept: dict[str, list[str]] = {node: [] for node in uses}
    for node in uses:
        for used in dict.fromkeys(uses[node]):
            if used != node and node not in above[used]:
                kept[node].append(used)
                for other in (n for n in uses if n == node or node in above[n]):
                    above[other] |= {used, *above[used]}
    return {n: [u for u in us if not any(u in above[v] for v in us)] for n, us in kept.items()}


def _levels(uses: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """From the conclusions upwards, so that each node sits just above its first use."""
    users = {node: [other for other in uses if node in uses[other]] for node in uses}
    height: dict[str, int] = {}
    for node in TopologicalSorter(users).static_order():
        if users[node] or uses[node]:
            level = max((height[user] + 1 for user in users[node]), default=0)
            while list(height.values()).count(level) == _PER_LAYER:
                level += 1
            height[node] = level
    top = max(height.values(), default=-1)
    levels = {node: top - h for node, h in height.items()}
    for node in TopologicalSorter(uses).static_order():  # a dead end moves up to what it uses
        if uses[node] and not users[node]:
            free = range(max(levels[used] for used in uses[node]) + 1, levels[node])
            taken = list(levels.values())
            levels[node] = next((k for k in free if taken.count(k) < _PER_LAYER), levels[node])
    apart = [node for node in uses if node not in levels]
    start = list(levels.values()).count(top) or _PER_LAYER
    return levels | {node: top + k // _PER_LAYER for k, node in enumerate(apart, start)}


def _arranged(layers: list[list[_Slot]], links: list[tuple[_Slot, _Slot]]) -> dict[_Slot, float]:
    """Sweeps down and up, moving each slot to the mean of its neighbours, and keeps the best."""
    above: dict[_Slot, list[_Slot]] = {slot: [] for layer in layers for slot in layer}
    below: dict[_Slot, list[_Slot]] = {slot: [] for slot in above}
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    x = {slot: at for layer in layers for slot, at in _spaced(dict.fromkeys(layer, 0.0)).items()}
    half = max((x[slot] for slot in x), default=0.0) + _NODE / 4

    def pulled(layer: list[_Slot], *sides: dict[_Slot, list[_Slot]]) -> dict[_Slot, float]:
        near = {slot: [x[other] for side in sides for other in side[slot]] for slot in layer}
        return {slot: fmean(near[slot] or [x[slot]]) for slot in sorted(layer, key=x.__getitem__)}

    def crossings(x: dict[_Slot, float]) -> int:
        rows = ([(x[a], x[b]) for a in layer for b in below[a]] for layer in layers)
        return sum(a < c and b > d for row in rows for a, b in row for c, d in row)

    tried = []
    for sweep in range(_SWEEPS):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            wanted = pulled(layer, below if sweep % 2 else above)
            x |= _spaced(dict(sorted(wanted.items(), key=lambda item: item[1])), half)
        tried.append(dict(x))
    x = min(tried, key=crossings)
    for layer in layers * _SWEEPS:
        x |= _spaced(pulled(layer, above, below), half)
    return x


def _spaced(wanted: dict[_Slot, float], half: float = float("inf")) -> dict[_Slot, float]:
    """The nearest positions, in this order and within ±half, at which no two slots overlap."""
    room = [_NODE if isinstance(slot, str) else _EDGE for slot in wanted]
    offsets = [sum(room[:k]) + (room[k] - room[0]) / 2 for k in range(len(room))]
    blocks: list[list[float]] = []  # of slots that touch, with where each would have the first
    for at, offset in zip(wanted.values(), offsets, strict=True):
        blocks.append([at - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    starts = [max(-half, min(fmean(b), half - offsets[-1])) for b in blocks for _ in b]
    return {slot: a + b for slot, a, b in zip(wanted, starts, offsets, strict=True)}
