"""A seeded share of the two fuzzers in benchmarks/."""

from collections import Counter
from itertools import islice

import fuzz_certificates
import fuzz_enclosures
import pytest


@pytest.mark.parametrize("seed", range(10))
def test_random_enclosures_hold_the_value_that_mpmath_gives(seed):
    trials = list(islice(fuzz_enclosures.outcomes(seed), 100))
    assert [problem for _, problem in trials if problem] == []
    assert {"interval", "taylor", "normal_form", "domain"} <= {kind for kind, _ in trials}


def test_no_altered_certificate_crashes_the_judge_or_shows_something_false():
    mutants = islice(fuzz_certificates.mutants(seed=1), 1500)
    outcomes = Counter(map(fuzz_certificates.outcome, mutants))
    assert outcomes["rejected"] > 750 and outcomes["proved"] > 30
