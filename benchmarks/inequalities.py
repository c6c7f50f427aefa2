"""Runs the problem sets, side by side with z3 and Coq Interval if asked. See docs/benchmarks.md.

    python benchmarks/inequalities.py [SET ...] [--peers] [--seconds 5]

Prints Markdown, and exits with status 1 if proofcheck contradicts a label.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1")

import argparse
import gc
import json
import multiprocessing
import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import NamedTuple

from proofcheck.provers.decide import decide
from proofcheck.syntax.reader import read_statement

PROBLEMS = Path(__file__).with_name("problems")
START_UP = ["provers.counterexamples.witnesses", "provers.algebra.gram", "provers.growth.orders"]


class Answer(NamedTuple):
    verdict: str
    seconds: float

    def is_right(self, problem):
        return self.verdict in (("proved",) if problem["holds"] else ("refuted", "undefined"))

    def is_wrong(self, problem):
        return self.verdict != "unknown" and not self.is_right(problem)


def statement_of(problem):
    return read_statement(problem["claim"], given=problem["given"], fixed=problem.get("fixed", ()))


def with_proofcheck(problem, seconds):
    """Reading, the search, and the kernel's check of the certificate."""
    start = time.process_time()
    verdict = decide(statement_of(problem), timeout=seconds).verdict
    return Answer(str(verdict), time.process_time() - start)


def with_z3(problem, seconds):
    import peers

    statement, start = statement_of(problem), time.process_time()
    try:
        return Answer(peers.solve_with_z3(statement, seconds), time.process_time() - start)
    except peers.Unsupported:
        return Answer("unknown", 0)


def with_coq(problem, seconds):
    import peers

    try:
        return Answer(*peers.solve_with_coq(statement_of(problem), seconds))
    except peers.Unsupported:
        return Answer("unknown", 0)


def answer(solver, problem, seconds):
    """In a fork of its own, so that no problem profits from another's caches."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            found = pool.apply_async(solver, (problem, seconds)).get(2 * seconds + 10)
        except multiprocessing.TimeoutError:
            return Answer("unknown", seconds)
    return found if found.seconds <= seconds else Answer("unknown", seconds)


def report(name, problems, answers):
    print(f"\n## {name}: {len(problems)} problems\n")
    print("| Solver | Decided | Wrong | Median | Slowest | proofcheck's median on the same |")
    print("|---|---|---|---|---|---|")
    for solver, found in answers.items():
        right = [k for k, problem in enumerate(problems) if found[k].is_right(problem)]
        wrong = sum(a.is_wrong(problem) for a, problem in zip(found, problems, strict=True))
        own, ours = (
            [1000 * row[k].seconds for k in right] or [0] for row in (found, answers["proofcheck"])
        )
        times = " | ".join(f"{ms:.0f} ms" for ms in (median(own), max(own), median(ours)))
        print(f"| {solver} | {len(right)} | {wrong} | {times} |")
    missed = (p for p, a in zip(problems, answers["proofcheck"], strict=True) if not a.is_right(p))
    print("\nNot decided by proofcheck:", ", ".join(p["id"] for p in missed) or "none", flush=True)


def main():
    sets = sorted(path.stem for path in PROBLEMS.glob("*.json"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=sets, metavar="SET", help=", ".join(sets))
    parser.add_argument("--peers", action="store_true", help="needs z3-solver and coqc")
    parser.add_argument("--seconds", type=float, default=5)
    options = parser.parse_args()

    solvers = {"proofcheck": with_proofcheck}
    if options.peers:
        solvers |= {"z3": with_z3, "Coq Interval": with_coq}
        with_z3({"claim": "x^2 >= 0", "given": []}, 5)
    for module in START_UP:
        import_module(f"proofcheck.{module}")
    read_statement("x <= 1")
    gc.freeze()

    contradicted = False
    for name in options.sets:
        problems = json.loads((PROBLEMS / f"{name}.json").read_text(encoding="utf-8"))
        answers = {
            label: [answer(solver, problem, options.seconds) for problem in problems]
            for label, solver in solvers.items()
        }
        report(name, problems, answers)
        contradicted |= any(map(Answer.is_wrong, answers["proofcheck"], problems))
    return contradicted


if __name__ == "__main__":
    sys.exit(main())
