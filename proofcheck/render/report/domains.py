"""Hypotheses as a paper gives them: once for a lemma if they can be, and alike ones together."""

from collections import Counter
from collections.abc import Iterator, Sequence

from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, subterms
from proofcheck.syntax.tex import Notation, relations_tex, tex
from proofcheck.syntax.written import conjuncts

_LEAST_REPEATS = 3


def standing_hypotheses(statements: Sequence[Statement]) -> tuple[Term, ...]:
    """Those that many make, and that the others would not notice: they lack its variables."""
    counts = Counter(hypothesis for s in statements for hypothesis in dict.fromkeys(s.given))
    mentioned = [(s, _names(*s.claims, *s.given)) for s in statements]
    return tuple(
        hypothesis
        for hypothesis, count in counts.items()
        if count >= _LEAST_REPEATS and (names := _names(hypothesis))
        if all(hypothesis in s.given or names.isdisjoint(others) for s, others in mentioned)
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
        if len(set(group)) == 1:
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
        case [low, high] if {low.op, high.op} <= {"<", "<="} and low.args[1] is high.args[0]:
            ends = f"{tex(low.args[0], notation)}, {tex(high.args[1], notation)}"
            shown = "(["[low.op == "<="] + ends + ")]"[high.op == "<="]
            return shown if high.args[0].op == "var" else ""
    return ""
