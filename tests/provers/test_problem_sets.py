"""The traps, and the inequalities from the literature. The benchmark runs the other sets."""

import json
from pathlib import Path

import pytest

from proofcheck.provers.decide import decide
from proofcheck.syntax.reader import read_statement

FOLDER = Path(__file__).parents[2] / "benchmarks" / "problems"
PROBLEMS = {
    f"{name}/{problem['id']}": problem
    for name in ("traps", "inequalities")
    for problem in json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
}


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_the_verdict_matches_the_label(problem):
    verdict = decide(read_statement(problem["claim"], given=problem["given"]), timeout=120).verdict
    assert verdict in (["proved"] if problem["holds"] else ["refuted", "undefined"])
