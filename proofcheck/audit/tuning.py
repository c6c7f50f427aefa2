"""`tune`: search the parameters under a paper's conditions, round them, and prove the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from proofcheck.claims.claim import Claim
from proofcheck.claims.evaluate import approximate
from proofcheck.claims.paper import LoadedPaper
from proofcheck.claims.parameters import Parameter
from proofcheck.claims.settings import Settings, named_parameters, parameters_of, terms_of
from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, subterms, var
from proofcheck.kernel.tidy import tidy

from .decimals import exact_text, rational
from .exits import Exit
from .papers import audit_papers
from .results import Audit
from .runner import Progress
from .tasks import Fields
from .workers import Job, Pool

_Range = tuple[float, float, float]  # the paper's value, and the ends of the search


@dataclass(frozen=True)
class Tuning:
    target: str
    parameters: dict[str, str]  # exact text; empty if the search gave nothing
    estimate: float | None = None  # the target's optimum in floating point, which is not proved
    audit: Audit | None = None  # of the claims that mention the parameters, at the new values
    reason: str = ""

    @property
    def status(self) -> Exit:
        return self.audit.status if self.audit else Exit.UNDECIDED


def tune(
    paper: LoadedPaper, name: str, sign: int, digits: int, timeout: float, progress: Progress
) -> Tuning:
    """Maximize the parameter if `sign` is 1, and minimize it if -1."""
    (target,) = named_parameters([paper], name)
    claims = paper.claims.values()
    conditions = [s for claim in claims if claim.role == "condition" for s in _statements(claim)]
    mentioned = {definition for statement in conditions for definition in statement.definitions}
    free = [p for p in parameters_of(paper) if p.definition in mentioned]
    if target not in free:
        raise InputError(f'no claim of {paper.name} with role="condition" mentions {name}')
    names = [f"{parameter.name}_being_tuned" for parameter in free]
    opened = Settings({p.definition: var(x) for p, x in zip(free, names, strict=True)})
    problem = ([opened.statement(s) for s in conditions], names, [_range(p) for p in free])
    with Pool(1) as pool:
        outcome = pool.run_one(Job(_search, (*problem, free.index(target), sign, digits), timeout))
    if outcome.refusal:
        raise InputError(f"cannot tune {name}: {outcome.refusal}")

    definitions = {parameter.definition for parameter in free}
    affected = [c.id for c in claims if not definitions.isdisjoint(subterms(*terms_of(c)))]
    estimate = outcome.fields.get("estimate")
    tuning = Tuning(name, {}, estimate, reason=outcome.fault or "rounding left no room")
    for candidate in outcome.fields.get("candidates", ()):
        values = {parameter.name: value for parameter, value in zip(free, candidate, strict=True)}
        (audit,) = audit_papers([paper], only=affected, parameters=values, progress=progress)
        tuning = Tuning(name, values, estimate, audit)
        if tuning.status == Exit.AS_STATED:
            break
    return tuning


def _statements(claim: Claim) -> list[Statement]:
    if table := claim.table:
        return [table.cell(row, c) for row in range(len(table.rows)) for c in table.relations]
    return [claim.statement] if claim.statement else []


def _range(parameter: Parameter) -> _Range:
    def value(term: Term) -> float:
        return approximate(tidy(expand(term)))

    lower, upper = map(value, parameter.search) if parameter.search else (-inf, inf)
    if lower > upper:
        raise InputError(f"the search range of {parameter.name} has its ends the wrong way round")
    return value(parameter.value), lower, upper


def _search(
    conditions: Sequence[Statement],
    names: list[str],
    ranges: list[_Range],
    target: int,
    sign: int,
    digits: int,
) -> Fields:
    import numpy as np

    from .grid import sampled
    from .search import Search

    samples = [sample for condition in conditions for sample in sampled(condition, names)]
    if not samples:
        raise InputError("none of the conditions is an inequality")
    start, lower, upper = np.array(ranges).T
    search = Search(
        lambda x: np.concatenate([sample(x) for sample in samples]),
        start,
        lower,
        upper,
        target,
        sign,
    )
    with np.errstate(all="ignore"):
        best = search.optimum()
        yield {"estimate": float(best[target])}
        candidates = []
        for candidate in search.candidates(best, digits):
            candidates.append([exact_text(rational(value)) for value in candidate])
            yield {"candidates": candidates}
