"""One typed formula, in text or LaTeX, to a term."""

from proofcheck.kernel.terms import Term, node

from .brackets import pair_brackets
from .expressions import Expressions
from .grammar import parse
from .names import CONSTRUCTS, FUNCTION_NAMES, PROPERTIES
from .relations import relation
from .tokens import Phrase


def read_number(read: Expressions, tokens: list[Phrase]) -> Term:
    phrase = _parsed(read, tokens)
    read.refuse_decimal_comma(phrase)
    return read.number(phrase)


def read_relation(read: Expressions, tokens: list[Phrase]) -> Term:
    return relation(read, _parsed(read, tokens))


def read_definition(read: Expressions, tokens: list[Phrase]) -> Term:
    """c = ..., h(x) = ..., or with square brackets an operator E[F] = ..."""
    signs = (i for i, token in enumerate(tokens) if token.means("RELATION", "="))
    head = tokens[: next(signs, 0)]
    kinds = [token.type for token in head]
    listed = ["NAME", "OPEN", *["NAME", "COMMA"] * (len(head) // 2 - 2), "NAME", "CLOSE"]
    brackets = head[1].text + head[-1].text if head[1:] else ""
    if kinds not in (["NAME"], listed) or brackets not in ("", "()", "[]"):
        raise read.source.error("a definition reads c = ... or h(x) = ...", 0)
    name = head[0].text
    if name in FUNCTION_NAMES | CONSTRUCTS | PROPERTIES | {"pi", "∞", "…"}:
        raise read.source.error(f"{name} already has a meaning", head[0])
    if read.vocabulary.lookup(name):
        raise read.source.error(f"{name} is already defined", head[0])
    parameters = [read.variable(token) for token in head[2::2]]
    if len(set(parameters)) < len(parameters):
        raise read.source.error("the parameters must have different names", head[2])
    if len(head) + 1 == len(tokens):
        raise read.source.error("something is missing here", tokens[-1].end)
    for token in tokens[len(head) :]:
        if token.means("NAME", name):
            raise read.source.error(f"the definition of {name} cannot use {name}", token)
    body = read_number(read.binding(x.name for x in parameters), tokens[len(head) + 1 :])
    if name in read.vocabulary.free:
        source, phrase = read.vocabulary.free[name]
        raise source.error(f"{name} is used before it is defined", phrase)
    return node("operator" if brackets == "[]" else "define", body, *parameters, name=name)


def _parsed(read: Expressions, tokens: list[Phrase]) -> Phrase:
    pair_brackets(tokens, read.source)
    read.mark_calls(tokens)
    return parse(tokens, read.source)
