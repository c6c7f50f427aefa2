"""The inner loops, and the few machine instructions that they need.

They share one file because numba renews a cached function only when its own file changes.
Nothing here checks its arguments: the callers do.
"""

import contextlib
import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types, uint64
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

LANES = 64  # Rows of couplings and of fields are padded to a multiple of this.
CELLS = 256  # The table of thresholds is small, so that rows streaming past do not evict it.
DRAWS = 512  # Random numbers for graphs are made this many at a time, in vectors.
STOP, SWEEPS_DONE = 0, 1  # The cells of a meter, which a worker shares with the main thread.
I16, I32, I64, I128 = (ir.IntType(bits) for bits in (16, 32, 64, 128))


def compiled(**options: Any) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        # Nothing here allocates, and counting references to arrays would triple a graph update.
        dispatcher = numba.njit(nogil=True, _nrt=False, error_model="numpy", **options)(function)
        # Raised when neither the install folder nor the user's cache folder is writable.
        with contextlib.suppress(RuntimeError):
            dispatcher.enable_caching()
        return cast(Function, dispatcher)

    return decorate


def instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM code callable from compiled code.

    It is handed arrays as pointers to their data. Its other arguments must be 64-bit integers.
    """

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, values[0]), strict=True
                )
            ]
            return emit(builder, *arguments)

        def typer(_context: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(typer)

    return decorate


@instruction(types.uint64)
def random_bits(builder: Any, key: Any, counter: Any) -> Any:
    """Output number `counter` of the SplitMix64 generator seeded with `key`."""
    bits = builder.add(key, builder.mul(counter, I64(0x9E3779B97F4A7C15)))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, I64(shift))), I64(factor))
    return bits


@instruction(types.uint64)
def below(builder: Any, bits: Any, bound: Any) -> Any:
    """floor(bound · bits / 2⁶⁴): an index made of random bits."""
    product = builder.mul(builder.zext(bits, I128), builder.zext(bound, I128))
    return builder.trunc(builder.lshr(product, I128(64)), I64)


@instruction(types.int64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@instruction(types.int64)
def told_to_stop(builder: Any, meter: Any) -> Any:
    """meter[STOP], read so that the optimiser cannot move it out of a loop."""
    return builder.load_atomic(builder.gep(meter, [I64(STOP)]), "monotonic", 8)


@instruction(types.void)
def add_row(
    builder: Any, sums: Any, matrix: Any, width: Any, row: Any, factor: Any, next_row: Any
) -> None:
    """sums += factor · matrix[row], from int16 into int32, while fetching matrix[next_row].

    LLVM splits these vectors into the widest that the CPU has.
    """
    narrow, wide = ir.VectorType(I16, LANES), ir.VectorType(I32, LANES)
    factors = builder.insert_element(wide(None), builder.trunc(factor, I32), I32(0))
    factors = builder.shuffle_vector(factors, factors, wide(None))
    address = cgutils.voidptr_t
    prefetch = builder.module.declare_intrinsic(
        "llvm.prefetch", [address], ir.FunctionType(ir.VoidType(), [address, I32, I32, I32])
    )
    now, soon = (builder.gep(matrix, [builder.mul(index, width)]) for index in (row, next_row))
    with cgutils.for_range_slice(builder, I64(0), width, I64(LANES)) as (column, _):
        for line in range(0, LANES, 32):
            wanted = builder.bitcast(builder.gep(soon, [builder.add(column, I64(line))]), address)
            builder.call(prefetch, [wanted, I32(0), I32(3), I32(1)])  # To read, soon, as data.
        source = builder.bitcast(builder.gep(now, [column]), narrow.as_pointer())
        target = builder.bitcast(builder.gep(sums, [column]), wide.as_pointer())
        change = builder.mul(builder.sext(builder.load(source, align=2), wide), factors)
        builder.store(builder.add(builder.load(target, align=4), change), target, align=4)


@compiled(fastmath={"reassoc"})
def float_field(J: Any, h: Any, x: Any, site: Any) -> Any:
    field = h[site]
    for other in range(len(h)):
        field += J[site, other] * x[other]
    return field


@compiled(fastmath={"reassoc"})
def spin_averages(x: Any, H: Any, h: Any) -> tuple[float, float, float]:
    """Energy, magnetisation and squared local field, each per spin."""
    n = len(h)
    energy = magnetisation = square = 0.0
    for site in range(n):
        energy -= x[site] * (H[site] + h[site]) / 2
        magnetisation += x[site]
        square += H[site] * H[site]
    return energy / n, magnetisation / n, square / n


@compiled()
def sweep_spins(model: Any, key: Any, counter: int, x: Any, sums: Any) -> None:
    """n updates. Each draws a site and a uniform u, and flips the spin if x·H < logit(u)/2.

    Both sides are first bracketed, H by the integer `sums` and logit(u)/2 by a table. Only when
    the brackets overlap are they computed in float64, so every decision is the float64 chain's.
    """
    couplings, limits = model.couplings, model.limits
    n, width = couplings.shape
    # The last flip is owed to `sums` until the next one, which gives its row time to arrive.
    last, owed = uint64(0), 0
    # Drawing a step ahead keeps the generator out of the wait after a mispredicted branch.
    drawn = below(random_bits(key, counter + 1), n), random_bits(key, counter + 2)
    for ahead in range(counter + 2, counter + 2 * n + 2, 2):
        i, bits = drawn
        drawn = below(random_bits(key, ahead + 1), n), random_bits(key, ahead + 2)
        cell = below(bits, CELLS)
        spin = x[i]
        alignment = spin * (sums[i] + owed * couplings[last, i])
        if alignment >= limits[cell, 1]:
            continue
        if alignment >= limits[cell, 0]:
            u = (below(bits, 1 << 52) + 0.5) / (1 << 52)
            threshold = math.log(u / (1 - u)) / 2
            aligned_field = model.unit * alignment
            if abs(aligned_field - threshold) <= model.slack:
                aligned_field = spin * float_field(model.J, model.h, x, i)
            if aligned_field >= threshold:
                continue
        x[i] = -spin
        add_row(sums, couplings, width, last, owed, i)
        last, owed = i, -2 * spin
    add_row(sums, couplings, width, last, owed, last)


@compiled()
def run_spins(model: Any, times: Any, keys: Any, results: Any, scratch: Any, meter: Any) -> None:
    """Advance each row of `states` under a `RoundedModel`, and record as it goes."""
    sweeps, every, snapshot_every = times
    states, traces, snapshots, fields = results
    x, sums, H = scratch
    n, width = model.couplings.shape
    for chain in range(len(keys)):
        for site in range(n):
            x[site] = states[chain, site]
            sums[site] = model.fields[site]
        for site in range(n):
            add_row(sums, model.couplings, width, site, np.int64(x[site]), site)
        record = snapshot = 0
        for sweep in range(1, sweeps + 1):
            if told_to_stop(meter):
                return
            sweep_spins(model, keys[chain], 2 * n * (sweep - 1), x, sums)
            meter[SWEEPS_DONE] += 1
            record_due = sweep == (record + 1) * every
            snapshot_due = sweep == (snapshot + 1) * snapshot_every
            if not (record_due or snapshot_due):
                continue
            if model.coarse:
                for site in range(n):
                    H[site] = float_field(model.J, model.h, x, uint64(site))
            else:
                for site in range(n):
                    H[site] = model.unit * (sums[site] - model.fields[site]) + model.h[site]
            if record_due:
                energy, magnetisation, square = spin_averages(x, H, model.h)
                traces[chain, 0, record] = energy
                traces[chain, 1, record] = magnetisation
                traces[chain, 2, record] = square
                record += 1
            if snapshot_due:
                for site in range(n):
                    snapshots[chain, snapshot, site] = x[site]
                    fields[chain, snapshot, site] = H[site]
                snapshot += 1
        for site in range(n):
            states[chain, site] = x[site]


@compiled(inline="always")
def motifs_on_pair(triangles: bool, rows: Any, degrees: Any, i: Any, j: Any, present: Any) -> Any:
    """The triangles, or the paths of two edges, that an edge between i and j is part of."""
    if not triangles:
        return degrees[i] + degrees[j] - 2 * present
    common = 0
    for word in range(rows.shape[1]):
        common += popcount(rows[i, word] & rows[j, word])
    return common


@compiled(inline="always")
def change_edge(rows: Any, degrees: Any, i: Any, j: Any, change: Any) -> None:
    """Add (1), keep (0) or remove (−1) an edge, without a branch to mispredict."""
    toggle = uint64(change & 1)
    rows[i, j >> uint64(6)] ^= toggle << (j & uint64(63))
    rows[j, i >> uint64(6)] ^= toggle << (i & uint64(63))
    degrees[i] += change
    degrees[j] += change


@compiled()
def run_graphs(model: Any, times: Any, keys: Any, results: Any, scratch: Any, meter: Any) -> None:
    """Advance each adjacency matrix in `graphs`. While it runs, `rows` holds it as bitsets.

    An edge that is part of k motifs is present with probability chances[k] / 2⁵³.
    """
    triangles, chances, fewest, most = model
    sweeps, every = times
    graphs, traces = results
    rows, degrees, draws = scratch
    N = graphs.shape[1]
    for chain in range(len(keys)):
        key, counter = keys[chain], 0
        edges = motifs = record = 0
        for a in range(N):
            if told_to_stop(meter):
                return
            degrees[a] = 0
            for word in range(rows.shape[1]):
                rows[a, word] = 0
            for b in range(a):
                if graphs[chain, a, b]:
                    edges += 1
                    motifs += motifs_on_pair(triangles, rows, degrees, a, b, 0)
                    change_edge(rows, degrees, uint64(a), uint64(b), 1)
        for sweep in range(1, sweeps + 1):
            for _ in range(N * (N - 1) // 2):
                drawn = counter % DRAWS
                if drawn == 0:
                    if told_to_stop(meter):
                        return
                    for k in range(DRAWS):
                        draws[k] = random_bits(key, counter + k + 1)
                counter += 2
                bits = draws[drawn]
                i = below(bits, N)
                j = below(bits * uint64(N), N - 1)
                j += uint64(j >= i)
                present = np.int64(rows[i, j >> uint64(6)] >> (j & uint64(63))) & 1
                count = motifs_on_pair(triangles, rows, degrees, i, j, present)
                wanted = below(draws[drawn + 1], 1 << 53) < chances[uint64(count)]
                change = wanted - present
                if not fewest <= edges + change <= most:
                    continue
                edges += change
                motifs += change * count
                change_edge(rows, degrees, i, j, change)
            meter[SWEEPS_DONE] += 1
            if sweep == (record + 1) * every:
                traces[chain, 0, record] = edges
                traces[chain, 1, record] = motifs
                record += 1
        for a in range(N):
            for b in range(N):
                graphs[chain, a, b] = np.int64(rows[a, b >> 6]) >> (b & 63) & 1


@compiled()
def apply_generator(diagonal: Any, rates: Any, vector: Any, image: Any) -> None:
    """image = diagonal · vector − Σ_i rates[i] · (vector with spin i flipped).

    rates[i] has one entry for each pair of states that differ in spin i alone.
    """
    for state in range(len(vector)):
        image[state] = diagonal[state] * vector[state]
    for site in range(len(rates)):
        bit = 1 << site
        for pair in range(rates.shape[1]):
            down = uint64(pair + (pair & -bit))
            up = down + uint64(bit)
            image[down] -= rates[site, pair] * vector[up]
            image[up] -= rates[site, pair] * vector[down]
