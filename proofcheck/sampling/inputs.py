"""Checks on what callers pass in."""

import contextlib
import numbers
import os
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from proofcheck.errors import InputError

Floats = NDArray[np.float64]
Exact = Fraction | str | float

LARGEST_MAGNITUDE = 1e30  # Leaves room for sums in float32 and their squares in float64.
LARGEST_COUNT = 10**15
ASYMMETRY_FROM_ROUNDING = 1e-12
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
STRIP = 16  # Large matrices are read this many rows at a time, which stay in the cache.


def whole_number(name: str, value: object, least: int, most: int = LARGEST_COUNT) -> int:
    if isinstance(value, float) and value.is_integer():  # As in sweeps=1e6.
        value = int(value)
    if not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, at least {least}, but is {value!r}")
    if int(value) > most:
        raise InputError(f"{name} must be at most {most}, but is {value}")
    return int(value)


def exact_number(name: str, value: Exact) -> Fraction:
    """0.1 is 1/10, so that a graph on the very end of a window is inside it."""
    text = re.sub(r"\s*/\s*", "/", str(value)).replace("−", "-")
    if re.search(r"[eE][-+]?[\d_]{4}", text):  # Fraction would write out every digit.
        raise InputError(f"{name} has too large an exponent: {value}")
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a number such as 0.5 or 1/2, but is {value!r}") from None


def require_memory(size: int, what: str) -> None:
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with contextlib.suppress(OSError, ValueError):  # No container, or one without a limit.
        installed = min(installed, int(CONTAINER_LIMIT.read_text()))
    if size > installed:
        raise InputError(
            f"{what} would take {size / 1e9:.3g} GB of memory, "
            f"and this machine has {installed / 1e9:.3g} GB"
        )


def real_array(name: str, values: ArrayLike) -> NDArray[Any]:
    """`values` as an array, not copied if it is one."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O":  # Fractions, or sympy's numbers.
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a dense array of real numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, but holds {array.dtype.name}")
    return array


def finite(name: str, values: ArrayLike) -> Floats:
    array: Floats = np.require(real_array(name, values), np.float64, ["C", "W", "A", "E"])
    if not -LARGEST_MAGNITUDE <= array.min() <= array.max() <= LARGEST_MAGNITUDE:
        place = np.unravel_index(np.argmin(np.abs(array) <= LARGEST_MAGNITUDE), array.shape)
        entry = name + (str([int(index) for index in place]) if place else "")
        raise InputError(
            f"{name} must be finite and at most {LARGEST_MAGNITUDE:g} in size, "
            f"but {entry} = {array[place]}"
        )
    return array


def symmetric_hollow(name: str, matrix: Floats) -> Floats:
    """Require a zero diagonal and symmetry. Asymmetry as small as rounding is averaged away."""
    if matrix.diagonal().any():
        i = np.flatnonzero(matrix.diagonal())[0]
        raise InputError(f"{name} must have a zero diagonal, but {name}[{i}, {i}] = {matrix[i, i]}")
    strips = (slice(top, top + STRIP) for top in range(0, len(matrix), STRIP))
    if all(np.array_equal(matrix[: s.stop, s], matrix[s, : s.stop].T) for s in strips):
        return matrix
    require_memory(3 * matrix.nbytes, f"making {name} symmetric")
    i, j = sorted(np.unravel_index(np.argmax(matrix - matrix.T), matrix.shape))
    if abs(matrix[i, j] - matrix[j, i]) > ASYMMETRY_FROM_ROUNDING * np.abs(matrix).max():
        raise InputError(
            f"{name} must be symmetric, but {name}[{i}, {j}] = {matrix[i, j]} "
            f"and {name}[{j}, {i}] = {matrix[j, i]}"
        )
    return np.ascontiguousarray((matrix + matrix.T) / 2)


def require_room_for_couplings(n: int) -> None:
    require_memory(10 * n * n, f"the couplings of {n} spins")  # As float64 and as int16.


def ising_model(J: ArrayLike, h: ArrayLike | None) -> tuple[Floats, Floats]:
    """Couplings and fields as float64 arrays. One number for `h` is the field on every spin."""
    J = real_array("J", J)
    if J.ndim != 2 or J.shape[0] != J.shape[1] or J.size == 0:
        raise InputError(
            f"J must be a square matrix with at least one row, but has shape {J.shape}"
        )
    n = len(J)
    require_room_for_couplings(n)
    h = real_array("h", 0.0 if h is None else h)
    if h.shape not in ((), (n,)):
        raise InputError(f"h must be one number or {n} numbers, but has shape {h.shape}")
    return symmetric_hollow("J", finite("J", J)), np.full(n, finite("h", h))
