"""Hints as an author writes them. They are read together with the claim that they belong to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from proofcheck.errors import InputError

from .claim import Claim


@dataclass(frozen=True)
class SplitHint:
    left: Any
    right: Any


@dataclass(frozen=True)
class SubstituteHint:
    variable: Any
    value: Any


@dataclass(frozen=True)
class UseHint:
    claim: Claim
    values: Mapping[Any, Any]


def split(left: Any, right: Any) -> SplitHint:
    """Prove the claim separately where `left <= right` and where `left > right`."""
    return SplitHint(left, right)


def substitute(variable: Any, value: Any) -> SubstituteHint:
    """Work in the new `variable`, which stands for `value`."""
    return SubstituteHint(variable, value)


def use(claim: Claim, values: Mapping[Any, Any] | None = None) -> UseHint:
    """Take an earlier claim as a premise, with `values` for some of its variables."""
    if isinstance(claim, str):
        raise InputError(
            f"use() takes the claim itself: keep what lemma.claim({claim!r}, ...) returns"
        )
    if not isinstance(claim, Claim) or claim.statement is None:
        raise InputError(f"use() needs a claim with one formal statement; put {claim!r} in uses=")
    return UseHint(claim, values or {})
