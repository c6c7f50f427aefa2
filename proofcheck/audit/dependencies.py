"""What claims and lemmas rest on, and how status flows along it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from proofcheck.claims.claim import Claim, Kind
from proofcheck.claims.lemma import Lemma
from proofcheck.claims.paper import paper_name
from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Verdict
from proofcheck.kernel.statement import Statement

from .results import FALSE_VERDICTS, ClaimResult, Result, Standing, Support

Node = Claim | Lemma


def lemma_of(node: Node) -> Lemma:
    return node if isinstance(node, Lemma) else node.lemma


def id_from(paper: Path, node: Node) -> str:
    home = lemma_of(node).paper
    return node.id if home == paper else f"{paper_name(home)}:{node.id}"


def direct(node: Node) -> list[Node]:
    if isinstance(node, Claim):
        return list(dict.fromkeys((*node.premises, *node.uses)))
    return [*node.uses, *node.standing, *(erratum.repaired for erratum in node.errata)]


def _context(node: Node) -> tuple[Node, ...]:
    """A step in prose may lean on anything that its lemma uses; a checked claim cannot."""
    return node.lemma.uses if isinstance(node, Claim) and node.kind == Kind.ASSUMED else ()


def in_order(roots: Iterable[Node], wanted: Callable[[Node], bool]) -> list[Node]:
    """The roots and all that they rest on, each after what it rests on."""
    graph: dict[Node, list[Node]] = {}
    stack = list(filter(wanted, roots))[::-1]
    asked_for = set(stack)
    while stack:
        if (node := stack.pop()) not in graph:
            below = filter(wanted, (*direct(node), *_context(node)))
            # Nothing rests on an experiment merely by using its lemma.
            skips_experiments = isinstance(node, Lemma)
            graph[node] = [
                n for n in below if n in asked_for or not (skips_experiments and _is_experiment(n))
            ]
            stack.extend(graph[node])
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        circle = " uses ".join(node.id for node in reversed(error.args[1]))
        raise InputError(f"the argument is circular: {circle}") from None


def _is_experiment(node: Node) -> bool:
    return isinstance(node, Claim) and node.kind == Kind.EXPERIMENT


def with_premises_settled(result: Result, unsound: Mapping[Statement, str]) -> Result:
    """A certificate counts only if each premise that it used is proved or assumed."""
    used = result.certificate.premises if result.certificate else ()
    if not (broken := [unsound[premise] for premise in used if premise in unsound]):
        return result
    reason = f"its premise {broken[0]} is neither proved nor assumed"
    return Result(Verdict.UNKNOWN, result.statement, reason=reason, advice="settle that first")


def supports(
    order: Iterable[Node], results: Mapping[Claim, ClaimResult], paper: Path
) -> dict[Node, Support]:
    """The support of each node, with ids as `paper` would write them."""
    found: dict[Node, Support] = {}
    passed_on: dict[Node, Support] = {}
    for node in order:
        parts = [passed_on[n] for n in direct(node) if n in passed_on]
        parts += [replace(passed_on[n], assumes=()) for n in _context(node) if n in passed_on]
        passed_on[node] = found[node] = _joined(parts)
        if isinstance(node, Claim):
            passed_on[node] = _joined([found[node], _itself(results[node], id_from(paper, node))])
    return found


def _itself(claim: ClaimResult, id: str) -> Support:
    if claim.as_printed or claim.verdict in FALSE_VERDICTS:
        return Support(refuted=(id,))
    if claim.verdict == Verdict.ASSUMED:
        return Support(assumes=(id,))
    return Support() if claim.ok else Support(undecided=(id,))


def _joined(parts: list[Support]) -> Support:
    return Support(
        tuple(dict.fromkeys(id for part in parts for id in part.assumes)),
        tuple(dict.fromkeys(id for part in parts for id in part.refuted)),
        tuple(dict.fromkeys(id for part in parts for id in part.undecided)),
    )


def _proves_anything(lemma: Lemma, results: Mapping[Claim, ClaimResult]) -> bool:
    under = in_order([lemma], lambda node: isinstance(node, Lemma) or node in results)
    return any(isinstance(n, Claim) and results[n].verdict == Verdict.PROVED for n in under)


def standing(lemma: Lemma, results: Mapping[Claim, ClaimResult], support: Support) -> Standing:
    own = (results[claim] for claim in lemma.standing if claim in results)
    verdicts = {claim.verdict for claim in own}
    tests = {
        Standing.REFUTED: not verdicts.isdisjoint(FALSE_VERDICTS),
        Standing.RESTS_ON_REFUTED: support.refuted,
        Standing.UNDECIDED: support.undecided,
        Standing.ASSUMED: verdicts <= {Verdict.ASSUMED} and not lemma.uses,
        Standing.CONDITIONAL: support.assumes,
        Standing.TESTED: verdicts == {Verdict.TESTED} or not _proves_anything(lemma, results),
    }
    return next((standing for standing, fits in tests.items() if fits), Standing.CHECKED)
