"""What the report draws: remainders against their bounds, and where parameters may lie.

All of it is floating point, and proves nothing. A sketch that fails is left out.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from proofcheck.claims.claim import Expansion
from proofcheck.claims.paper import LoadedPaper
from proofcheck.claims.settings import named_parameters, parameters_of
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term

from .results import Audit
from .tasks import Fields
from .workers import Job, Pool

_SECONDS = 60
Line = tuple[Sequence[float], Sequence[float]]


@dataclass(frozen=True)
class Slice:
    """A remainder along its small variable."""

    claim: str  # its name
    variable: str
    others: Mapping[str, float]
    x: Sequence[float]
    error: Sequence[float]
    bound: Sequence[float]


@dataclass(frozen=True)
class Region:
    """The plane of two parameters, around the paper's own values."""

    names: tuple[str, str]
    point: tuple[float, float]
    window: tuple[float, ...]  # the ends of x, and then of y
    outlines: Sequence[Line]  # of the parts in which all conditions hold
    edges: Mapping[str, Sequence[Line]]  # of each condition in sight, by the id of its claim


@dataclass(frozen=True)
class Sketches:
    slices: Mapping[str, Sequence[Slice]]  # by the id of the lemma
    regions: Sequence[Region]


def sketch(paper: LoadedPaper, audit: Audit) -> Sketches:
    jobs = list(_jobs(paper, audit))
    with Pool() as pool:
        outcomes = dict(pool.run(job for _, job in jobs))
    drawn: dict[str, list[Any]] = {}
    for index, (place, _) in enumerate(jobs):
        if found := outcomes[index].fields.get("sketch"):
            drawn.setdefault(place, []).append(found)
    regions = drawn.pop("", [])
    return Sketches(drawn, regions)


def _jobs(paper: LoadedPaper, audit: Audit) -> Iterator[tuple[str, Job]]:
    """Each with the id of the lemma that it belongs to, if any."""
    claims = paper.claims.values()
    conditions = {c.id: c.statement for c in claims if c.role == "condition" and c.statement}
    for plane in _planes(paper, list(conditions.values())):
        yield "", Job(_region, (conditions, *plane), _SECONDS)
    for lemma in audit.lemmas:
        for claim in (claim for claim in lemma.claims if claim.series and claim.result.constant):
            expansions = [series.expansion for series in claim.series]
            args = (claim.name, claim.result.statement, expansions, claim.result.constant)
            yield lemma.id, Job(_slice, args, _SECONDS)


def _planes(paper: LoadedPaper, conditions: Sequence[Statement]) -> list[list[Any]]:
    """Those that the paper names or else, if the conditions have just two parameters, theirs."""
    if pairs := paper.front.regions:
        return [[named_parameters([paper], name)[0] for name in pair] for pair in pairs]
    mentioned = {definition for statement in conditions for definition in statement.definitions}
    free = [parameter for parameter in parameters_of(paper) if parameter.definition in mentioned]
    return [free] if len(free) == 2 else []


def _slice(name: str, statement: Statement, expansions: list[Expansion], constant: Term) -> Fields:
    from .slices import tightest_slice

    yield {"sketch": tightest_slice(name, statement, expansions, constant)}


def _region(*problem: Any) -> Fields:
    from .regions import feasible_region

    yield {"sketch": feasible_region(*problem)}
