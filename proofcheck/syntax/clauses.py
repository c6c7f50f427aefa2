"""A whole statement on one line: CLAIM, given HYPOTHESES, for fixed NAMES, where DEFINITIONS."""

from dataclasses import dataclass

from .tokens import Phrase, Source


@dataclass(frozen=True)
class Clause:
    source: Source
    tokens: list[Phrase]


def clauses(whole: Clause) -> dict[str, list[Clause]]:
    """The parts under "claim", "given", "fixed" and "where". Semicolons part definitions."""
    found: dict[str, list[Clause]] = {"claim": [], "given": [], "fixed": [], "where": []}
    source, kind = whole.source, "claim"
    tokens: list[Phrase] = []
    for token in [*whole.tokens, None]:
        if token is not None and not _ends_clause(token, kind):
            if not tokens and kind == "given" and token.means("NAME", "all", "fixed"):
                kind = "fixed" if token.text == "fixed" else kind
            else:
                tokens.append(token)
            continue
        if token and tokens and tokens[-1].type == "COMMA":
            tokens.pop()
        if not tokens:
            raise source.error("something is missing here", token or len(source.text))
        found[kind].append(Clause(source, tokens))
        kind, tokens = token.text if token and token.type == "CLAUSE" else kind, []
    return found


def _ends_clause(token: Phrase, kind: str) -> bool:
    return token.type == "CLAUSE" or (kind == "where" and token.means("STOP", ";"))
