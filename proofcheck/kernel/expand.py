"""Expansion: writes out definitions, sums, substitutions, derivatives and cases.

Nothing is simplified, so the result still shows where the written term has a value. It adds
three operators. if(g, a, b) is a where g >= 0 and b elsewhere; uncovered(...) has no value;
provided(value, f, *holds) is a derivative of f, with the conditions under which it exists.
"""

from collections.abc import Mapping

from proofcheck.errors import InputError

from .conditions import INSIDE, Condition, definedness, differentiability
from .derivative import derivative
from .errors import Rejected, TooLarge
from .functions import FUNCTIONS, PIECEWISE, arity
from .terms import COMPARISONS, Term, memoized, node, num, substitute, subterms
from .tidy import tidy

MAX_SUMMANDS = 100_000
MAX_NODES = 1_000_000
MAX_RELATIONS = 10_000
_ARITIES = {"pi": 0, "neg": 1, "div": 2, "pow": 2, "if": 3}
_BINDING = {"sum": 3, "diff": 2, "root": 4, "integral": 4, "expect": 2}


@memoized
def expand(term: Term) -> Term:
    op, args = term.op, term.args
    if op in ("num", "var"):
        return term
    if op == "call" and args:
        return _call(*args)
    if op == "cases" and len(args) >= 2:
        return _cases(args)
    if op == "subs" and len(args) % 2 == 1:
        names = variable_names(args[1::2])
        return _bind(args[0], dict(zip(names, args[2::2], strict=True)))
    if len(args) == _BINDING.get(op):
        return _binding(term, *variable_names(args[1:2]))
    expected = arity(op) if op in FUNCTIONS or op in PIECEWISE else _ARITIES.get(op, -1)
    if op in ("add", "mul") or len(args) == expected or (expected is None and len(args) >= 2):
        return node(op, *map(expand, args))
    raise InputError(f"'{op}' with {len(args)} arguments is not a number")


def variable_names(terms: tuple[Term, ...]) -> list[str]:
    names = [term.name for term in terms if term.op == "var"]
    if len(set(names)) != len(terms):
        raise InputError("expected distinct variables")
    return names


def _bind(body: Term, values: Mapping[str, Term]) -> Term:
    return _limited(_with(expand(body), {name: expand(value) for name, value in values.items()}))


def _with(body: Term, args: Mapping[str, Term]) -> Term:
    """An argument must have a value even if the body never mentions it."""
    result = substitute(body, args)
    ignored = [node("mul", num(0), arg) for name, arg in args.items() if name not in body.free]
    return node("add", result, *ignored) if ignored else result


def _limited(term: Term) -> Term:
    if term.depth > 16 and sum(1 for _ in subterms(term)) > MAX_NODES:
        raise TooLarge(f"the expression has more than {MAX_NODES} parts when written out")
    return term


def _call(definition: Term, *args: Term) -> Term:
    if definition.op not in ("define", "operator") or len(definition.args) != len(args) + 1:
        wanted = len(definition.args) - 1
        raise InputError(f"{definition.name} takes {wanted} arguments, not {len(args)}")
    body, *parameters = definition.args
    values = dict(zip(variable_names(tuple(parameters)), args, strict=True))
    if definition.op == "define":
        return _bind(body, values)
    # An operator such as E[F] sums over variables of its argument, so F is pasted in first.
    pasted: dict[Term, Term] = {}
    for part in subterms(body):
        if part.op == "var" or not part.args or part.op in ("define", "operator"):
            pasted[part] = values.get(part.name, part) if part.op == "var" else part
        else:
            pasted[part] = node(part.op, *(pasted[arg] for arg in part.args), name=part.name)
    result = expand(pasted[body])
    for name in sorted(result.free & values.keys()):
        if not any(name in expand(arg).free for arg in args):
            raise InputError(f"{definition.name} cannot reach its {name} inside another definition")
    return result


def _binding(term: Term, x: str) -> Term:
    body, bound, *rest = term.args
    if term.op == "root":
        if body.op != "=" or len(body.args) != 2:
            raise InputError("root needs an equation")
        body = node("add", body.args[0], node("neg", body.args[1]))
    body = expand(body)
    if term.op == "sum":
        values = members(rest[0])
        if len(set(map(tidy, values))) < len(values):
            raise InputError("the set of a sum lists a member twice")
        if len(values) * sum(1 for _ in subterms(body)) > 2 * MAX_NODES:
            raise TooLarge(f"the sum has more than {MAX_NODES} parts when written out")
        return node("add", *(_with(body, {x: value}) for value in values))
    if term.op == "diff":
        try:
            asked = map(_as_term, differentiability(body, x))
            return node("provided", derivative(tidy(body), x), body, *asked)
        except Rejected as reason:
            raise InputError(str(reason)) from None
    result = node(term.op, body, bound, *map(expand, rest))
    if term.op == "root" and (names := [name for name in result.free if INSIDE not in name]):
        raise InputError(f"a root must be a constant, but it depends on {min(names)}")
    return result


def _as_term(condition: Condition) -> Term:
    """holds(culprit, *guards, fact), so that later substitutions reach the condition too."""
    facts = (*condition.goal.given, condition.goal.fact)
    return node("holds", condition.culprit, *(node("fact", f.term, name=f.kind) for f in facts))


def members(values: Term) -> list[Term]:
    """The expanded members of set(...) or range(first, last)."""
    expanded = [expand(value) for value in values.args]
    if values.op == "set":
        return expanded
    ends = [tidy(end) for end in expanded]
    whole = all(end.op == "num" and end.value.q == 1 for end in ends)
    doubtful = any(end.free or definedness(end) for end in expanded)
    if values.op != "range" or len(ends) != 2 or not whole or doubtful:
        raise InputError("the ends of a sum or a range must be constants, and whole numbers")
    first, last = (int(end.value) for end in ends)
    if last - first >= MAX_SUMMANDS:
        raise TooLarge(f"a range has more than {MAX_SUMMANDS} members")
    return [num(k) for k in range(first, last + 1)]


@memoized
def conjuncts(relation: Term) -> tuple[Term, ...]:
    """The relations that `and` joins."""
    if relation.op != "and":
        return (relation,)
    groups = list(map(conjuncts, relation.args))
    if sum(map(len, groups)) > MAX_RELATIONS:
        raise TooLarge(f"there are more than {MAX_RELATIONS} relations")
    return tuple(part for group in groups for part in group)


def comparison(relation: Term) -> Term:
    if relation.op not in COMPARISONS or len(relation.args) != 2:
        raise InputError(f"expected a comparison such as x <= 1, not '{relation.op}'")
    return node(relation.op, *map(expand, relation.args))


def _cases(args: tuple[Term, ...]) -> Term:
    """The first case whose condition holds gives the value."""
    result = expand(args[-1]) if len(args) % 2 else node("uncovered")
    for condition, value in reversed(list(zip(args[0::2], args[1::2], strict=False))):
        chosen = expand(value)
        for part in reversed(conjuncts(condition)):
            chosen = _choice(comparison(part), chosen, result)
        result = chosen
    return result


def _choice(test: Term, chosen: Term, other: Term) -> Term:
    left, right = test.args
    up, down = node("add", left, node("neg", right)), node("add", right, node("neg", left))
    match test.op:
        case ">=" | "<=":
            return node("if", up if test.op == ">=" else down, chosen, other)
        case ">" | "<":
            return node("if", down if test.op == ">" else up, other, chosen)
        case "=":
            return node("if", up, node("if", down, chosen, other), other)
    return node("if", up, node("if", down, other, chosen), chosen)
