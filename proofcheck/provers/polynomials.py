"""Exact Bernstein subdivision, for polynomials and for quadratic forms with polynomial entries."""

from __future__ import annotations

from math import prod

from proofcheck.kernel.bernstein import LEAF, Patch, as_polynomial, first_patch
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import REALS
from proofcheck.kernel.region import region

from .search import Search

_MAX_WHOLE_LINES = 3
_DEPTH_PER_AXIS = 40


def is_polynomial(goal: Goal) -> bool:
    return all(atom.op == "var" or not atom.free for atom in as_polynomial(goal.fact.term)[1])


def by_bernstein(search: Search, goal: Goal) -> Step | None:
    """Anything but a variable counts as one more variable, which is sometimes enough."""
    if goal.fact.kind not in (">=", ">"):
        return None
    polynomial, atoms = as_polynomial(goal.fact.term)
    where = region(goal.given)
    lines = [k for k, atom in enumerate(atoms) if where.enclose(atom) == REALS]
    monomials = polynomial.monoms()
    odd = [k for k in lines if any(m[k] % 2 for m in monomials)]
    vector: tuple[str, ...] = ()
    if odd and goal.fact.kind == ">=" and all(atoms[k].op == "var" for k in odd):
        for chosen in (lines, odd, _partners(odd, lines, monomials)):
            if all(atoms[k].op == "var" for k in chosen) and all(
                sum(m[k] for k in chosen) <= 2 for m in monomials
            ):
                vector, odd = tuple(atoms[k].name for k in chosen), []
                break
    if odd:
        if len(odd) > _MAX_WHOLE_LINES or not is_polynomial(goal):
            return None
        again = [lambda g: by_bernstein(search, g)] * 2
        return search.by(goal, "split", Fact(atoms[odd[0]], ">="), then=again)
    exactly = is_polynomial(goal)
    if not exactly and prod(int(d) + 1 for d in polynomial.degrees()) > search.budget(2000):
        return None
    return bernstein_step(search, goal, vector)


def bernstein_step(search: Search, goal: Goal, vector: tuple[str, ...] = ()) -> Step | None:
    """With few boxes if some atoms are not variables, since the goal may be false without their ties."""
    try:
        root = first_patch(goal, vector)
    except Rejected:
        return None
    tree = _grow(search, root, goal.fact.kind == ">", 1 if is_polynomial(goal) else 20)
    return Step("bernstein", (vector, tree)) if tree else None


def _partners(odd: list[int], lines: list[int], monomials: list[tuple[int, ...]]) -> list[int]:
    return [
        k for k in lines if k in odd or not any(m[k] and any(m[j] for j in odd) for m in monomials)
    ]


def _grow(search: Search, root: Patch, strict: bool, thrift: int) -> tuple[int, ...] | None:
    size, axes = len(root.coefficients), len(root.open_ends)
    budget = search.budget(60 + 600_000 // (size + 3000)) // thrift
    tree, pending = [], [(root, 0)]
    while pending:
        search.tick(5 + size // 8)
        patch, depth = pending.pop()
        if patch.holds(strict):
            tree.append(LEAF)
            continue
        if (
            len(tree) > 2 * budget
            and axes > 1
            or depth > _DEPTH_PER_AXIS * axes * (1 + search.effort)
        ):
            return None
        if (axis := _best_axis(patch, depth)) is None:
            return None
        tree.append(axis)
        pending += ((half, depth + 1) for half in reversed(list(patch.halves(axis))))
    return tuple(tree)


def _best_axis(patch: Patch, depth: int) -> int | None:
    """Halve where the coefficients bend most around the worst one. None if a corner fails."""
    flat, shape = patch.coefficients, patch.shape
    if shape[-1] == 1:
        worst = flat.index(min(flat))
    else:
        failures = [i for i, _ in zip(patch.failures(), range(9), strict=False)]
        worst = failures[depth % len(failures)]
    bends = {}
    for axis, size in enumerate(shape[:-1]):
        stride = prod(shape[axis + 1 :])
        if 0 < (k := worst // stride % size) < size - 1:
            first = worst - k * stride
            bends[axis] = sum(
                abs(
                    (size - 1 - k) * flat[first + e]
                    + k * flat[first + e + (size - 1) * stride]
                    - (size - 1) * flat[worst + e]
                )
                for e in range(shape[-1])
            ) // (size - 1)
    if not bends:
        return None
    return (
        list(bends)[depth // 5 % len(bends)]
        if depth % 5 == 4
        else max(bends, key=bends.__getitem__)
    )
