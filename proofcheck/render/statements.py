"""Lines about statements and certificates. `recheck` needs these, and nothing heavier."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from proofcheck.audit.exits import Exit
from proofcheck.audit.recheck import Rechecked
from proofcheck.kernel.certificate import TIME, Certificate, Verdict
from proofcheck.kernel.terms import Term
from proofcheck.syntax.text import point_text, statement_text, text

_MARGIN = 11


def headed(head: str, lines: Iterable[str]) -> Iterator[str]:
    """A verdict in the margin, beside the first line."""
    for index, line in enumerate(lines):
        yield f"{'' if index else head:{_MARGIN - 1}} {line}"


def definition_lines(definitions: Iterable[Term]) -> Iterator[str]:
    return (f"where {text(definition)}" for definition in definitions)


def certificate_lines(certificate: Certificate) -> Iterator[str]:
    if certificate.verdict == Verdict.PROVED:
        if certificate.constant is not None:
            yield f"with the constant C = {text(certificate.constant)}"
        if certificate.threshold is not None:
            yield f"where large means at least {text(certificate.threshold)}"
    elif certificate.is_path:
        yield f"along {point_text(certificate.point)} as {TIME.name} → ∞"
    elif certificate.point:
        yield f"at {point_text(certificate.point)}"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def recheck_lines(results: Sequence[Rechecked]) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for result in results:
        word = "unknown" if result.status == Exit.UNDECIDED else "rejected"
        word = str(result.certificate.verdict) if result.certificate else word
        counts[word] += 1
        yield from headed(word, _rechecked(result))
    accepted = sum(result.certificate is not None for result in results)
    yield f"Accepted {accepted} of {plural(len(results), 'certificate')}: {tally(counts)}."


def _rechecked(result: Rechecked) -> Iterator[str]:
    yield str(result.path)
    if (certificate := result.certificate) is None:
        yield result.reason
        return
    yield statement_text(certificate.statement)
    yield from definition_lines(certificate.statement.definitions)
    yield from certificate_lines(certificate)
    yield from (f"assuming {file}" for file in result.assumes)
