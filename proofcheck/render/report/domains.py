"""Hypotheses as a paper gives them: once for a lemma if they can be, and alike ones together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, node, subterms
from proofcheck.syntax.tex import Notation, relations_tex, tex
from proofcheck.syntax.written import conjuncts

_LEAST_REPEATS = 3
_RISING = {"<", "<="}


def chains(given: Iterable[Term]) -> list[Term]:
    """One for each relation, or for each run such as 0 < x < 1, however they were grouped."""
    runs: list[list[Term]] = []
    for relation in conjuncts(node("and", *given)):
        last = runs[-1][-1] if runs else None
        if last and {last.op, relation.op} <= _RISING and last.args[1] is relation.args[0]:
            runs[-1].append(relation)
        else:
            runs.append([relation])
    return list(dict.fromkeys(node("and", *run) for run in runs))


def standing_hypotheses(statements: Sequence[Statement]) -> tuple[Term, ...]:
    """Those that many make, and that the others would not notice: they lack its variables."""
    domains = [(chains(s.given), _names(*s.claims, *s.given)) for s in statements]
    counts = Counter(hypothesis for given, _ in domains for hypothesis in given)
    return tuple(
        hypothesis
        for hypothesis, count in counts.items()
        if count >= _LEAST_REPEATS and (names := _names(hypothesis))
        if all(hypothesis in given or names.isdisjoint(others) for given, others in domains)
    )


def _names(*terms: Term) -> set[str]:
    """The variables, with those inside definitions. A bound one counts too."""
    return {part.name for part in subterms(*terms) if part.op == "var"}


def hypotheses_tex(given: Sequence[Term], notation: Notation) -> Iterator[str]:
    """Variables with the same range share it, as in x, y ∈ (0, 1)."""
    groups: dict[str | Term, list[Term]] = {}
    for hypothesis in given:
        groups.setdefault(_range(hypothesis, notation) or hypothesis, []).append(hypothesis)
    for shared, group in groups.items():
        if len(group) == 1:
            yield relations_tex((group[0],), notation)
        else:
            names = ", ".join(tex(_subject(hypothesis), notation) for hypothesis in group)
            yield rf"{names} \in {shared}"


def _subject(hypothesis: Term) -> Term:
    return conjuncts(hypothesis)[-1].args[0]


def _range(hypothesis: Term, notation: Notation) -> str:
    match conjuncts(hypothesis):
        case [member] if member.op == "in" and member.args[0].op == "var":
            return tex(member.args[1], notation)
        case [low, high] if high.args[0].op == "var":
            ends = f"{tex(low.args[0], notation)}, {tex(high.args[1], notation)}"
            return "(["[low.op == "<="] + ends + ")]"[high.op == "<="]
    return ""
