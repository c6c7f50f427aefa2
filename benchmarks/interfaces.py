"""Times every way in to proofcheck, on small inputs and on large ones, as a Markdown table.

    python benchmarks/interfaces.py [--claims 2000] [--no-bundled]

Each figure is the wall-clock time of a whole process, start-up included: the best of five for
what takes under a second, and one run otherwise. CPU time counts the workers too, and memory is
the peak of the largest process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROOFCHECK = [sys.executable, "-m", "proofcheck"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]

# Ten different claims in each lemma, which uses the lemma before it.
PAPER = """
from proofcheck import Lemma

lemma = Lemma("Theorem 0")
lemma.assumed("cited", "A cited theorem.")
for k in range(1, {lemmas} + 1):
    lemma = Lemma(f"Lemma {{k}}", uses=[lemma])
    lemma.identity("square", f"(x + {{k}})^2", f"x^2 + {{2 * k}} x + {{k * k}}")
    lemma.identity("addition", f"exp(x + {{k}} y)", f"exp(x) exp(y)^{{k}}")
    lemma.inequality("parabola", f"x*({{k}} - x) <= {{k * k}}/4", given=f"0 <= x <= {{k}}")
    lemma.inequality("cubic", f"x^3 + y^2 < {{k}} + 2", given="x, y in [0, 1]")
    lemma.inequality("exponential", f"exp(x) <= 1 + 2 x + 1/{{k}}", given="0 <= x <= 1")
    lemma.claim("number", f"log({{k}} + 1) < {{k}}")
    lemma.psd("matrix", [[k, "r"], ["r", 1]], given="-1 <= r <= 1")
    lemma.constant(f"c{{k}}", f"sqrt({{k}}) + pi")
    lemma.erratum(
        "The inequality is not strict.",
        printed=lemma.claim("as-printed", f"(x - {{k}})^2 > 0"),
        repaired=lemma.claim("repaired", f"(x - {{k}})^2 >= 0"),
        matters=False,
    )
"""
LATER_CALLS = """
import proofcheck
for k in range(1000):
    assert proofcheck.prove(f"x*(1-x) <= 1/4 + {k}", given="0 <= x <= 1").verdict == "proved"
"""


def run(command, folder):
    """Seconds, CPU seconds and megabytes. A command that fails stops the benchmark."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{' '.join(command)[:200]} failed:\n{output.read()[-2000:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return seconds, usage.ru_utime + usage.ru_stime, megabytes


def questions():
    unit = ["--given", "0 <= x <= 1"]
    polynomial = " + ".join(f"(-x)^{k}" for k in range(101))
    matrix = [[f"{min(i, j) + 1} + x^{i + j}" for j in range(20)] for i in range(20)]
    entries = str(matrix).replace("'", "")
    yield "`--help`", ["--help"]
    yield "`prove`, x(1 − x) ≤ 1/4", ["prove", "x*(1-x) <= 1/4", *unit]
    yield "`prove --latex`, the same", ["prove", "--latex", r"x(1-x) \le \frac14", *unit]
    yield "`prove`, a polynomial of degree 100", ["prove", f"{polynomial} > 0.5", *unit]
    yield "`prove`, a 20×20 PSD claim in x", ["prove", f"psd({entries})", *unit]
    yield "`bound`, x·exp(−x) for x ≥ 0", ["bound", "x*exp(-x)", "--given", "x >= 0"]


def on_papers(papers, name):
    yield f"`check`, {name}", [*PROOFCHECK, "check", *papers]
    yield f"`report`, {name}", [*PROOFCHECK, "report", *papers, "--out", name]
    yield f"`recheck`, {name}", [*PROOFCHECK, "recheck", name]


def jobs(folder, claims, bundled):
    yield from ((label, [*PROOFCHECK, *arguments]) for label, arguments in questions())
    yield "1,000 calls of `proofcheck.prove`", [sys.executable, "-c", LATER_CALLS]
    run([*PROOFCHECK, "init", "template"], folder)
    yield from on_papers(["template"], "the paper of `init`")
    yield "`tune`, the paper of `init`", [*PROOFCHECK, "tune", "template", "--minimize", "n_coins"]
    for size in (claims // 10, claims):
        paper = f"paper_{size}.py"
        Path(folder, paper).write_text(PAPER.format(lemmas=size // 10), encoding="utf-8")
        run([*PROOFCHECK, "check", paper, "--update-constants"], folder)
        yield from on_papers([paper], f"{size:,} claims")
        yield f"`pytest`, {size:,} claims", [*PYTEST, paper]
    if bundled:
        yield from on_papers([], "the bundled papers")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=2000, help="the size of the large paper")
    parser.add_argument("--no-bundled", action="store_true", help="leave out the bundled papers")
    options = parser.parse_args()
    print("| Job | Seconds | CPU seconds | MB |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for label, command in jobs(folder, options.claims, not options.no_bundled):
            runs = [run(command, folder)]
            runs += [run(command, folder) for _ in range(4 if runs[0][0] < 1 else 0)]
            seconds, cpu, megabytes = min(runs)
            print(f"| {label} | {seconds:.2f} | {cpu:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
