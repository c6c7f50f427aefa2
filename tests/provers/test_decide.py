import pytest

from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.provers import decide as deciding
from proofcheck.provers.core.hints import Use
from proofcheck.syntax.reader import read_statement

FALSE, STRONGER = read_statement("x >= 1"), read_statement("x >= 2")


def found(statement, *hints):
    return deciding.decide(statement, timeout=120, hints=hints).certificate


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: found(read_statement("1 < 2")),
        lambda: Certificate(FALSE, Verdict.ASSUMED),
        lambda: found(FALSE, Use(STRONGER, ())),
    ],
    ids=["another statement", "an assumption", "a premise"],
)
def test_a_valid_certificate_counts_only_for_the_question_asked(monkeypatch, mistake):
    certificate = mistake()
    deciding.judge(certificate)
    monkeypatch.setattr(deciding, "_attempts", lambda *_: [certificate])
    assert deciding.decide(FALSE, timeout=120).verdict == Verdict.UNKNOWN
