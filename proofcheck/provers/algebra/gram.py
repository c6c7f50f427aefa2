"""Exact Gram matrices from a numerical semidefinite program.

A solution can be rounded only if it lies inside the cone. Where the inequality is tight none does,
so the bases are cut down to the face that holds the solutions, and the program is solved again.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import pairwise
from math import log2, sqrt
from typing import NamedTuple

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpz_mat
from numpy.typing import NDArray
from scipy import linalg, sparse

from ..core.search import Search
from .multipliers import Block
from .systems import System

Array = NDArray[np.float64]
Squares = list[tuple[fmpq, fmpq_mpoly]]  # weights, and the polynomials that are squared

_MAX_ROUNDS = 6
_TOLERANCE = 1e-11
_INFEASIBLE = -1e-6


class Solution(NamedTuple):
    margin: float  # the least eigenvalue
    entries: Array
    duals: Array


def _pairs(size: int) -> list[tuple[int, int]]:
    return [(i, j) for j in range(size) for i in range(j + 1)]


def _independent(matrix: Array) -> list[int]:
    """The places of well-conditioned columns that span the rest."""
    triangle, order = linalg.qr(matrix, mode="r", pivoting=True)
    pivots = np.abs(triangle.diagonal())
    return sorted(order[: np.count_nonzero(pivots > 1e-12 * pivots[0])].tolist())


class Program:
    """Equations for the upper triangles of the Gram matrices: one for each monomial."""

    def __init__(self, system: System, blocks: list[Block], target: fmpq_mpoly) -> None:
        self.blocks, self.target = blocks, target
        places = [(block, i, j) for block in blocks for i, j in _pairs(len(block.basis))]
        self.columns = [
            system.reduced(g.polynomial * basis[i] * basis[j] * (1 if i == j else 2))
            for (g, basis), i, j in places
        ]
        self.diagonal = np.array([i == j for _, i, j in places])
        self.rows: dict[tuple[int, ...], int] = {}
        cells = [
            (float(c), self.rows.setdefault(powers, len(self.rows)), column)
            for column, polynomial in enumerate((*self.columns, target))
            for powers, c in polynomial.terms()
        ]
        values, *indices = zip(*cells, strict=True)
        whole = sparse.coo_array((values, indices), (len(self.rows), len(places) + 1)).toarray()
        self.scale = np.abs(whole[:, -1]).max()
        whole[:, -1] /= self.scale
        whole /= np.abs(whole).max(axis=1, keepdims=True)
        self.basic = _independent(whole[:, :-1])
        needed = _independent(whole[:, [*self.basic, -1]].T)
        self.is_consistent = len(needed) == len(self.basic)
        self.matrix, self.sums = whole[needed, :-1], whole[needed, -1]

    def solve(self, seconds: float) -> Solution | None:
        """Make the least eigenvalue as large as possible."""
        count, unit = len(self.columns), self.diagonal.astype(float)
        weights = np.where(self.diagonal, 1, sqrt(2))
        constraints = sparse.block_array(
            [
                [sparse.csc_array(self.matrix / weights), None],
                [None, sparse.eye_array(1)],
                [-sparse.eye_array(count), sparse.csc_array(unit[:, None])],
            ],
            format="csc",
        )
        cones = [clarabel.ZeroConeT(len(self.sums)), clarabel.NonnegativeConeT(1)]
        cones += [clarabel.PSDTriangleConeT(len(block.basis)) for block in self.blocks]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.time_limit, settings.max_threads = False, seconds, 1
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = _TOLERANCE
        settings.max_iter, settings.chordal_decomposition_enable = 40, False
        settings.direct_solve_method = "faer"
        result = clarabel.DefaultSolver(
            sparse.csc_array((count + 1, count + 1)),
            np.append(np.zeros(count), -1),
            constraints,
            np.concatenate([self.sums, [1], np.zeros(count)]),
            cones,
            settings,
        ).solve()
        x, z = np.array(result.x), np.array(result.z)
        if "Infeasible" in str(result.status) or not np.isfinite([*x, *z]).all():
            return None
        return Solution(x[-1], x[:-1] / weights, z[-count:] / weights)

    def matrices(self, entries: Array) -> Iterator[Array]:
        start = 0
        for block in self.blocks:
            i, j = np.transpose(_pairs(size := len(block.basis)))
            matrix = np.zeros((size, size), entries.dtype)
            matrix[i, j] = matrix[j, i] = entries[start : start + len(i)]
            start += len(i)
            yield matrix

    def rounded(self, solution: Solution) -> list[Squares] | None:
        """Round every entry, and let a well-conditioned few of them make up the difference."""
        for spare_bits in (5, 16):
            step = fmpq(2) ** (int(log2(solution.margin * self.scale)) - spare_bits)
            entries = [step * round(x * self.scale / float(step)) for x in solution.entries]
            error = self.target - sum(map(fmpq_mpoly.__mul__, self.columns, entries))
            equations = fmpq_mat(len(self.rows), len(self.basic) + 1)
            for k, polynomial in enumerate((*(self.columns[n] for n in self.basic), error)):
                for powers, c in polynomial.terms():
                    equations[self.rows[powers], k] = c
            solved, rank = equations.rref()
            if rank != len(self.basic):
                return None
            for k, n in enumerate(self.basic):
                entries[n] += solved[k, rank]
            grams = zip(self.matrices(np.array(entries)), self.blocks, strict=True)
            found = [_squares(gram.tolist(), block.basis) for gram, block in grams]
            if all(found):
                return list(filter(None, found))
        return None

    def face(self, solution: Solution) -> list[Block]:
        """The blocks without the directions in which the dual solution forbids any weight."""
        smaller = []
        grams, duals = self.matrices(solution.entries), self.matrices(solution.duals)
        for (g, basis), gram, dual in zip(self.blocks, grams, duals, strict=True):
            values, vectors = np.linalg.eigh(gram)
            forbidden = np.abs(values) < 1e-3 * np.diag(vectors.T @ dual @ vectors)
            if forbidden.any():
                rows = _orthogonal_integers(vectors[:, forbidden])
                basis = [sum(map(fmpq_mpoly.__mul__, basis, row), 0 * basis[0]) for row in rows]
            smaller += [Block(g, basis)] if basis else []
        return smaller


def _orthogonal_integers(kernel: Array) -> list[list[int]]:
    """Short integer vectors that are orthogonal to the columns, by lattice reduction.

    If the columns are irrational there are fewer such vectors than their number suggests. True
    ones are told from accidents by a jump in length.
    """
    size, count = kernel.shape
    best: tuple[float, list[list[int]]] = (0, [])
    for weight in (1e2, 1e3, 1e4, 1e5, 1e6) if count < size else ():
        lattice = np.hstack([np.eye(size), weight * kernel]) * 1024
        reduced = fmpz_mat(np.rint(lattice).astype(int).tolist()).lll()
        rows = np.array([list(map(int, row)) for row in reduced.tolist()]) / 1024
        rows = rows[np.argsort(np.linalg.norm(rows, axis=1), kind="stable")]
        lengths = [2, *np.linalg.norm(rows, axis=1)[: size - count + 1]]
        jumps = [b / a for a, b in pairwise(lengths)]
        jumps[-1] *= 4  # a rational kernel is the usual case
        if max(jumps) > best[0]:
            best = max(jumps), rows[: np.argmax(jumps), :size].astype(int).tolist()
    return best[1]


def _squares(gram: list[list[fmpq]], basis: list[fmpq_mpoly]) -> Squares | None:
    """Complete the squares in order, if the matrix is positive definite."""
    found, upper = [], [row[k:] for k, row in enumerate(gram)]
    for k, first in enumerate(basis):
        pivot, *row = upper[k]
        if pivot <= 0:
            return None
        ratios = [c / pivot for c in row]
        found.append((pivot, sum(map(fmpq_mpoly.__mul__, basis[k + 1 :], ratios), first)))
        for n, ratio in enumerate(ratios):
            line = zip(upper[k + 1 + n], row[n:], strict=True)
            upper[k + 1 + n] = [c - ratio * above for c, above in line]
    return found


def sum_of_squares(
    search: Search, system: System, blocks: list[Block], target: fmpq_mpoly
) -> list[tuple[Block, Squares]] | None:
    """Squares for the blocks that add up to the target, modulo the equations."""
    for _ in range(_MAX_ROUNDS):
        program = Program(system, blocks, target)
        if not program.is_consistent:
            return None
        search.tick()
        solution = program.solve(search.deadline - time.monotonic())
        search.tick()
        if solution is None or solution.margin < _INFEASIBLE:
            return None
        if solution.margin > _TOLERANCE and (found := program.rounded(solution)):
            return list(zip(blocks, found, strict=True))
        smaller = program.face(solution)
        if not smaller or smaller == blocks:
            return None
        blocks = smaller
    return None
