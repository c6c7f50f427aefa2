"""Fuzz the text and LaTeX readers with seeded mutations of valid claims.

    python benchmarks/fuzz_claims.py [--seconds 600] [--seed 0]

A mutant must be refused with InputError or read. What is read must print as LaTeX, and as text
that reads back to the same text. Any other outcome, or a slow one, is a failure.
All times are CPU times.
"""

import argparse
import random
import re
import signal
import time
from collections import Counter
from collections.abc import Iterator

from proofcheck.errors import InputError
from proofcheck.syntax.reader import read_statement
from proofcheck.syntax.tex import relations_tex
from proofcheck.syntax.text import statement_text

SLOW_SECONDS = 2
TEXT = [
    "x(1-x) <= 1/4 for 0 <= x <= 1",
    "2x·e^x − δ′² ≥ 5e-5, given x in [0, 1) and δ′ ∈ (0, ∞)",
    "||x| - |y|| <= |x - y| + ⌊x⌋ + ½ + √x",
    "sin^2(x) + cos x**2 = 1 + O(x^-3), given x large, k > 0, for fixed k",
    "h(x) <= c for x, y in {-1, 1} where c = ln 2; h(p) = -p*log2(p) - (1-p)*log2(1-p)",
    "sum(k!*binomial(n, k), k, 1, 10) > subs(diff(n^3, n, 2), n = 1) for n in integers",
    "root(x^2 = 2, x, 0, 2) < integral(1/log(t), t, 2, 9) + expect(tanh(Z)^2, Z)",
    "piecewise((x, x < 0), (x^2, 0 <= x <= 1), 1) != max(x, 0.5, sum(y, y in {1, ..., 4}))",
    "psd([[a, b], [b, c]]) and convex(Phi(x)*KL(x, 1/2), x)",
]
LATEX = [
    r"$\frac{1}{2} - \varepsilon \le \beta \le \tfrac12 + 5\cdot 10^{-5}$",
    r"\bar{\delta}^{2} = \tanh^2\left(\beta\Phi^{-1}\left(\frac{1+\delta'}{2}\right)\right).",
    r"\left|\overline{X}_{i,0} - \sqrt[4]{x}\right| \overset{(3)}{\leq} \max\{a, \lvert b\rvert\}",
    r"\newcommand{\sq}[1]{\left(#1\right)^2} \sq{a+b} \geq \operatorname{erf}(a)\,e^{-b} \tag{2}",
    r"\sum_{k=1}^{3} k^2 + \int_0^1 \log_2 t \, \mathrm{d}t > \sum_{x,y\in\{\pm1\}} \binom{4}{2}xy",
    r"\begin{cases} x, & \text{if } x<0 \\ 1 & \text{otherwise}\end{cases} = \mathcal{O}(1)",
    r"\begin{pmatrix} a & b \\ b & c \end{pmatrix} \succeq 0 \quad\text{for } a \in (0,\infty)",
    r"\begin{aligned} \mathrm{KL}(p\|q) &\ge 2(p-q)^2 \\ &\ge \lfloor p \rfloor \end{aligned}",
]
_PART = re.compile(r"\\[A-Za-z]+|[A-Za-z]+|[0-9]+|[\s\S]")
_ODD = [*"\0\n\t\x1b\u0304\u202e\ud800#%&_^'{}|!;.±²₁٣𝑥", "1e999999999", "9" * 50, r"\def", "#1"]
_PARTS = sorted({part for claim in TEXT + LATEX for part in _PART.findall(claim)}) + _ODD


def mutants(seed: int) -> Iterator[tuple[str, bool]]:
    """Endless claims, each with whether it is LaTeX."""
    rng = random.Random(seed)
    while True:
        is_latex = rng.random() < 0.5
        family = LATEX if is_latex else TEXT
        parts = _PART.findall(rng.choice(family))
        for _ in range(rng.choice((1, 1, 1, 2, 3, 6))):
            start = rng.randrange(len(parts) + 1)
            end = start + rng.choice((0, 1, 1, 2, 8))
            other = _PART.findall(rng.choice(family))
            borrowed = other[rng.randrange(len(other)) :][: rng.randrange(1, 12)]
            repeated = parts[start:end] * rng.choice((2, 2, 3, 150))
            parts[start:end] = rng.choice(([], [rng.choice(_PARTS)], borrowed, repeated))
        yield "".join(parts), is_latex


def outcome(claim: str, is_latex: bool) -> str:
    """Either "read" or "refused". Raises on a failure."""
    try:
        statement = read_statement(claim, latex=is_latex)
        shown = statement_text(statement, definitions=True)
    except InputError as error:
        assert str(error).replace("\n", "").isprintable()
        return "refused"
    assert relations_tex((*statement.claims, *statement.given)).isascii()
    try:
        again = statement_text(read_statement(shown), definitions=True)
    except InputError as error:
        # Printed in full, a name may newly look like a product, or brackets may nest deeper.
        assert re.search("one variable|nested|in --given", str(error)), shown
    else:
        assert again == shown
    return "read"


def _too_slow(*_: object) -> None:
    raise TimeoutError(f"took more than {SLOW_SECONDS} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, _too_slow)
    counts: Counter[str] = Counter()
    slowest, deadline = 0.0, time.process_time() + options.seconds
    for claim, is_latex in mutants(options.seed):
        if (started := time.process_time()) > deadline:
            break
        signal.setitimer(signal.ITIMER_PROF, SLOW_SECONDS)
        try:
            counts[outcome(claim, is_latex)] += 1
        except Exception as error:
            counts["failed"] += 1
            print(f"{claim[:300]!r} (latex={is_latex}): {error!r:.300}")
        signal.setitimer(signal.ITIMER_PROF, 0)
        slowest = max(slowest, time.process_time() - started)
    print(f"{counts.total()} mutants: {dict(counts)}; the slowest took {slowest:.2f} s")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
