import runpy
from collections import Counter
from itertools import islice
from pathlib import Path

FUZZER = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fuzz_claims.py"))


def test_the_seeds_are_valid_claims():
    assert {FUZZER["outcome"](claim, False) for claim in FUZZER["TEXT"]} == {"read"}
    assert {FUZZER["outcome"](claim, True) for claim in FUZZER["LATEX"]} == {"read"}


def test_mutants_are_read_or_refused_without_a_crash():
    mutants = islice(FUZZER["mutants"](seed=1), 4000)
    outcomes = Counter(FUZZER["outcome"](*mutant) for mutant in mutants)
    assert min(outcomes["read"], outcomes["refused"]) > 300
