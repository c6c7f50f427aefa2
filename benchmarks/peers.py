"""z3 and Coq Interval, given a statement as it was written. See docs/benchmarks.md.

Each solver returns "proved", "refuted" or "unknown", and raises Unsupported for a function that it
lacks. Neither checks that the terms have values.
"""

import math
import operator
import re
import subprocess
import tempfile
from functools import reduce
from pathlib import Path

import z3

from proofcheck.kernel.expand import conjuncts
from proofcheck.kernel.functions import FUNCTIONS, Shorthand
from proofcheck.kernel.terms import HALF, node
from proofcheck.kernel.tidy import tidy


class Unsupported(Exception):
    pass


def spelled_out(term):
    """The same in more basic functions."""
    function = FUNCTIONS.get(term.op)
    formula = function and (
        function.meaning if isinstance(function, Shorthand) else function.spelled_out
    )
    if not formula:
        raise Unsupported(term.op)
    return formula(*map(tidy, term.args))


def constant_exponent(term):
    exponent = tidy(term.args[1])
    return exponent.value if exponent.op == "num" else None


Z3_OPERATIONS = {
    "add": lambda *args: reduce(operator.add, args),
    "mul": lambda *args: reduce(operator.mul, args),
    "neg": operator.neg,
    "div": operator.truediv,
    "abs": z3.Abs,
    "min": lambda a, b: z3.If(a < b, a, b),
    "max": lambda a, b: z3.If(a < b, b, a),
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "and": z3.And,
}


def solve_with_z3(statement, seconds):
    solver = z3.SolverFor("QF_NRA")
    solver.set(timeout=int(1000 * seconds))

    def convert(term):
        if term.op in ("num", "var"):
            return z3.Real(term.name) if term.name else z3.RealVal(str(term.value))
        if term.op in Z3_OPERATIONS:
            return Z3_OPERATIONS[term.op](*map(convert, term.args))
        if term.op != "pow":
            return convert(spelled_out(term))
        if (k := constant_exponent(term)) is None or max(abs(k.p), k.q) > 100:
            raise Unsupported("a real power")
        base = convert(term.args[0])
        if k.q > 1:
            radicand, base = base, z3.Real(f"root {k.q} of {base.get_id()}")
            solver.add(base >= 0, math.prod([base] * int(k.q)) == radicand)
        size = math.prod([base] * abs(int(k.p)))
        return size if k > 0 else 1 / size

    solver.add(*map(convert, statement.given), z3.Not(convert(node("and", *statement.claims))))
    return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()), "unknown")


COQ_SIGNS = {"add": "+", "mul": "*", "div": "/", "<=": "<=", "<": "<"}
COQ_NAMES = {"log": "ln", "abs": "Rabs", "neg": "-", "pi": "PI"} | {
    name: name for name in ("sqrt", "exp", "sin", "cos", "tan", "atan")
}


def gallina(term):
    op, args = term.op, term.args
    if op in ("num", "var"):
        return term.name or f"({term.value})"
    if op in (">=", ">"):
        return gallina(node(op.replace(">", "<"), *reversed(args)))
    if op in COQ_SIGNS:
        return "(" + f" {COQ_SIGNS[op]} ".join(map(gallina, args)) + ")"
    if op in COQ_NAMES:
        return f"({' '.join([COQ_NAMES[op], *map(gallina, args)])})"
    if op != "pow":
        return gallina(spelled_out(term))
    base, k = gallina(args[0]), constant_exponent(term)
    if k is not None and k.q == 1:
        return f"({base} ^ {k})" if k > 0 else f"(/ {base} ^ {-k})"
    return f"(sqrt {base})" if k == HALF.value else f"(exp ({gallina(args[1])} * ln {base}))"


def coq_tactics(names):
    """One ladder for every problem, from cheap to thorough."""
    if not names:
        return ["i_prec 200"]
    bisect, first = ", ".join(f"i_bisect {x}" for x in names), names[0]
    if len(names) == 1:
        return [
            f"{bisect}, i_taylor {first}, i_degree 6, i_depth 20",
            f"{bisect}, i_autodiff {first}, i_depth 40",
            f"{bisect}, i_taylor {first}, i_degree 10, i_depth 30, i_prec 90",
        ]
    alone = [f"i_bisect {x}, i_autodiff {x}, i_depth 20" for x in names]
    return [*alone, f"{bisect}, i_autodiff {first}, i_depth {min(20 * len(names), 100)}"]


def solve_with_coq(statement, seconds):
    """The verdict, and Coq's own CPU seconds for the tactic and Qed, without its start-up."""
    names = statement.variables
    (claim,) = statement.claims
    small, large = claim.args[:: 1 if claim.op in ("<=", "<") else -1]
    gap = f"{gallina(small)} - {gallina(large)}"
    goals = {"proved": f"{gap} {claim.op.replace('>', '<')} 0"}
    if not names:
        goals["refuted"] = f"0 < {gap}"
    hypotheses = [gallina(h) for h in conjuncts(node("and", *statement.given))]
    ladder = " | ".join(["interval", *(f"interval with ({t})" for t in coq_tactics(names))])
    for verdict, goal in goals.items():
        quantified = "".join(f"forall {x} : R, " for x in names) + " -> ".join([*hypotheses, goal])
        proof = f"intros. Time Timeout {math.ceil(seconds)} first [{ladder}]. Time Qed."
        with tempfile.TemporaryDirectory() as folder:
            script = Path(folder, "goal.v")
            header = "Require Import Reals Interval.Tactic. Open Scope R_scope."
            script.write_text(f"{header}\nGoal {quantified}.\n{proof}\n")
            run = subprocess.run(["coqc", "-q", script], capture_output=True, text=True, cwd=folder)
        if run.returncode == 0:
            return verdict, sum(map(float, re.findall(r"([\d.]+)[us][,)]", run.stdout)))
        if not re.search("No applicable tactic|Timeout", run.stderr):
            raise RuntimeError(run.stderr)
    return "unknown", seconds
