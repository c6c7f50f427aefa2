"""Exact Bernstein subdivision, for polynomials and for quadratic forms with polynomial entries."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import islice, product
from math import prod

from proofcheck.kernel.bernstein import LEAF, Patch, as_polynomial, first_patch, is_semidefinite
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import REALS
from proofcheck.kernel.region import region

from ..core.search import Search
from ..counterexamples.matrices import by_rounding

Monomials = Sequence[tuple[int, ...]]
_MAX_WHOLE_LINES = 3
_MAX_CONSTANTS = 4  # each one doubles the number of coefficients
_DEPTH_PER_AXIS = 40
_PER_UNIT_OF_WORK = 16  # coefficients that one pass along an axis gets through


def is_polynomial(goal: Goal) -> bool:
    return all(atom.op == "var" or not atom.free for atom in as_polynomial(goal.fact.term)[1])


def by_bernstein(search: Search, goal: Goal) -> Step | None:
    """Anything but a variable counts as one more variable, which is sometimes enough."""
    if goal.fact.kind not in (">=", ">"):
        return None
    polynomial, atoms = as_polynomial(goal.fact.term)
    monomials, again = polynomial.monoms(), partial(by_bernstein, search)
    search.tick(len(monomials))
    # A variable without bounds must have even powers only, be in the vector, or be split at 0.
    lines = [k for k, atom in enumerate(atoms) if region(goal.given).enclose(atom) == REALS]
    odd = [k for k in lines if any(m[k] % 2 for m in monomials)]
    vector: tuple[str, ...] = ()
    for chosen in (lines, odd, _partners(odd, lines, monomials)) if odd else ():
        is_quadratic = all(sum(m[k] for k in chosen) <= 2 for m in monomials)
        if is_quadratic and goal.fact.kind == ">=" and all(atoms[k].op == "var" for k in chosen):
            vector = tuple(atoms[k].name for k in chosen)
            break
    if odd and not vector:
        if len(odd) > _MAX_WHOLE_LINES or not is_polynomial(goal):
            return None
        return search.by(goal, "split", Fact(atoms[odd[0]], ">="), then=[again, again])
    many_constants = sum(not atom.free for atom in atoms) > _MAX_CONSTANTS
    if many_constants and len(vector) > 2 and (proof := by_rounding(search, goal, vector, again)):
        return proof
    size = prod(int(d) + 1 for d in polynomial.degrees())
    if not is_polynomial(goal) and size > search.budget(2000):
        return None
    return bernstein_step(search, goal, vector)


def bernstein_step(search: Search, goal: Goal, vector: tuple[str, ...] = ()) -> Step | None:
    """Atoms that are not variables get few boxes: without their ties the goal may be false."""
    try:
        root = first_patch(goal, vector)
    except Rejected:
        return None
    size = len(root.coefficients)
    search.tick(size * len(root.shape) // _PER_UNIT_OF_WORK)
    boxes = search.budget(10 + 750_000 // (size + 3000)) // (1 if is_polynomial(goal) else 20)
    tree = _grow(search, root, goal.fact.kind == ">", boxes)
    return Step("bernstein", (vector, tree)) if tree else None


def _partners(odd: list[int], lines: list[int], monomials: Monomials) -> list[int]:
    """The odd variables, and those that never meet one in a monomial."""
    return [
        k for k in lines if k in odd or not any(m[k] and any(m[j] for j in odd) for m in monomials)
    ]


def _grow(search: Search, root: Patch, strict: bool, boxes: int) -> tuple[int, ...] | None:
    axes = len(root.open_ends)
    deepest = _DEPTH_PER_AXIS * axes * (1 + search.effort)
    tree, pending = [], [(root, 0)]
    while pending:
        search.tick(5 + 2 * len(root.coefficients) // _PER_UNIT_OF_WORK)
        patch, depth = pending.pop()
        if patch.holds(strict):
            tree.append(LEAF)
            continue
        if depth > deepest or (axes > 1 and len(tree) > 2 * boxes) or _fails_at_a_corner(patch):
            return None
        if (axis := _best_axis(patch, depth)) is None:
            return None
        tree.append(axis)
        pending += ((half, depth + 1) for half in reversed(list(patch.halves(axis))))
    return tuple(tree)


def _fails_at_a_corner(patch: Patch) -> bool:
    """There the coefficient is the value, so no halving will mend it."""
    *sizes, entries = patch.shape
    ends = ((0, (size - 1) * prod(patch.shape[axis + 1 :])) for axis, size in enumerate(sizes))
    corners = map(sum, product(*ends))
    return not all(is_semidefinite(patch.coefficients[k : k + entries]) for k in corners)


def _best_axis(patch: Patch, depth: int) -> int | None:
    """Halve where the coefficients bend most around a bad one, and now and then elsewhere."""
    flat, (*sizes, entries) = patch.coefficients, patch.shape
    if entries == 1:
        worst = flat.index(min(flat))
    else:
        failures = list(islice(patch.failures(), 9))
        worst = failures[depth % len(failures)]
    bends = {}
    for axis, size in enumerate(sizes):
        stride, degree = prod(patch.shape[axis + 1 :]), size - 1
        if 0 < (k := worst // stride % size) < degree:
            first, last = worst - k * stride, worst + (degree - k) * stride
            gaps = (
                (degree - k) * flat[first + e] + k * flat[last + e] - degree * flat[worst + e]
                for e in range(entries)
            )
            bends[axis] = sum(map(abs, gaps)) // degree
    if bends and depth % 5 == 4:
        return list(bends)[depth // 5 % len(bends)]
    return max(bends, key=bends.__getitem__, default=None)
