"""Audits papers: picks the claims, runs them with all they rest on, and consults the lock."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from proofcheck.claims.checks import nearest, seconds
from proofcheck.claims.claim import Claim
from proofcheck.claims.lemma import Lemma, slug
from proofcheck.claims.paper import LoadedPaper, paper_name
from proofcheck.claims.settings import parameters_of, read_settings
from proofcheck.errors import InputError

from .dependencies import Node, direct, id_from, in_order, lemma_of, standing, supports
from .lock import Lock, read_lock
from .results import Audit, ErratumResult, LemmaResult, ParameterValue, Support
from .runner import Progress, Runner
from .workers import Pool


def audit_papers(
    papers: Sequence[LoadedPaper],
    *,
    only: Sequence[str] = (),
    parameters: Mapping[str, Any] | None = None,
    update_constants: bool = False,
    timeout: float | None = None,
    for_report: bool = False,
    progress: Progress = lambda done, total: None,
) -> list[Audit]:
    """One audit for each paper that has any of the claims asked for."""
    if parameters and update_constants:
        raise InputError("the lock is for the paper's own parameters: drop --set to update it")
    if len({paper.name for paper in papers}) < len(papers := list(dict.fromkeys(papers))):
        raise InputError("two of the papers have the same name: check them one at a time")
    selection, settings = _select(papers, only), read_settings(papers, parameters or {})
    limit = None if timeout is None else seconds(timeout)
    with Pool() as pool:
        runner = Runner(pool, settings, update_constants, progress, limit, for_report)
        runner.run(in_order((n for nodes in selection.values() for n in nodes), runner.wants))
    audits = []
    for paper, nodes in selection.items():
        audit = assemble(runner, paper, nodes)
        if update_constants:
            audit = _update_lock(audit, paper, whole=not only)
        elif not parameters and (lock := runner.lock(paper.path)).binds(paper):
            audit = _compare(audit, paper, lock, whole=not only)
        audits.append(audit)
    if not any(audit.claims for audit in audits):
        raise InputError("nothing is left to check: --set leaves out figures and experiments")
    return audits


def _select(papers: Sequence[LoadedPaper], only: Sequence[str]) -> dict[LoadedPaper, list[Node]]:
    everything: dict[LoadedPaper, list[Node]] = {
        paper: [*paper.claims.values(), *paper.lemmas] for paper in papers
    }
    if not only:
        return everything
    nodes = [node for nodes in everything.values() for node in nodes]
    chosen: set[Node] = set()
    for wanted in only:
        if not (matches := [node for node in nodes if _matches(node.id, wanted.strip("/ "))]):
            raise InputError(
                f"no claim has the id {wanted}{nearest(wanted, (n.id for n in nodes))}"
            )
        chosen.update(matches)
    selection = {paper: [n for n in nodes if n in chosen] for paper, nodes in everything.items()}
    return {paper: nodes for paper, nodes in selection.items() if nodes}


def _matches(id: str, wanted: str) -> bool:
    """`lemma-5.2/iii`, or all of `lemma-5.2`, which may also be called `Lemma 5.2` or `5.2`."""
    lemma, slash, rest = wanted.partition("/")
    spellings = (f"{id}/", f"{id.partition('/')[0].rpartition('-')[2]}/{id.partition('/')[2]}/")
    prefixes = (f"{wanted}/", f"{slug(lemma)}{slash}{rest}/")
    return any(spelling.startswith(prefixes) for spelling in spellings)


def assemble(runner: Runner, paper: LoadedPaper, selected: Sequence[Node]) -> Audit:
    """The audit of these claims and lemmas of a paper, before any look at the lock."""
    order = in_order(selected, runner.wants)
    runner.run(order)
    support = supports(order, runner.results, paper.path)
    chosen = set(selected)
    family = _with_imports(paper)
    settings = runner.settings
    return Audit(
        paper.name,
        paper.path,
        paper.front.title,
        paper.front.note,
        paper.front.conclusion,
        {name: tex for other in reversed(family) for name, tex in other.front.notation.items()},
        tuple(
            ParameterValue(p.name, settings.term(p.definition).args[0], settings.changes(p))
            for p in parameters_of(paper)
        ),
        _lemmas(runner, paper, [node for node in order if node in chosen], support),
        _lemmas(runner, paper, [node for node in order if node not in chosen], support),
        left_out=tuple(node.id for node in selected if not runner.wants(node)),
    )


def _with_imports(paper: LoadedPaper) -> list[LoadedPaper]:
    return list(
        dict.fromkeys([paper, *(p for other in paper.imports for p in _with_imports(other))])
    )


def _lemmas(
    runner: Runner, paper: LoadedPaper, nodes: Iterable[Node], support: Mapping[Node, Support]
) -> tuple[LemmaResult, ...]:
    present = set(nodes)
    ran = {claim: result for claim, result in runner.results.items() if claim in support}
    touched = {lemma_of(node) for node in present}

    def ids(nodes: Iterable[Node]) -> tuple[str, ...]:
        return tuple(id_from(paper.path, node) for node in nodes)

    def result(lemma: Lemma) -> LemmaResult:
        claims = {
            claim: replace(runner.results[claim], uses=ids(direct(claim)), support=support[claim])
            for claim in lemma.claims.values()
            if claim in present
        }
        known: dict[Claim, Any] = {**runner.results, **claims} if lemma.errata else {}
        errata = tuple(
            ErratumResult(
                lemma.label,
                erratum.description,
                claims[erratum.printed],
                known[erratum.repaired],
                erratum.matters,
                erratum.extraction,
            )
            for erratum in lemma.errata
            if erratum.printed in claims and erratum.repaired in support
        )
        return LemmaResult(
            paper_name(lemma.paper),
            lemma.id,
            lemma.label,
            lemma.title,
            lemma.note,
            tuple(claims.values()),
            errata,
            ids(lemma.uses),
            support.get(lemma, Support()),
            standing(lemma, ran, support[lemma]) if lemma in support else None,
        )

    lemmas = (lemma for other in _with_imports(paper) for lemma in other.lemmas)
    return tuple(result(lemma) for lemma in lemmas if lemma in touched)


def _compare(audit: Audit, paper: LoadedPaper, lock: Lock, whole: bool) -> Audit:
    stale = lock.stale(paper) if whole else ()
    return replace(audit, lock_changes=(*lock.changes(audit.claims), *stale))


def _update_lock(audit: Audit, paper: LoadedPaper, whole: bool) -> Audit:
    try:
        lock = read_lock(paper.path)
    except InputError:
        if not whole:
            raise
        lock = Lock()
    lock.write(paper, audit.claims, prune=whole)
    return replace(_compare(audit, paper, lock, whole), lock_updated=True)
