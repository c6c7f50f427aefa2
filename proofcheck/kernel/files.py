"""Certificates as JSON. Reading one builds data and runs nothing."""

from __future__ import annotations

import json
import re
from hashlib import sha256
from typing import Any

from flint import fmpq

from .certificate import Certificate, Step, Verdict
from .errors import Rejected, TooLarge
from .goals import Fact
from .statement import Statement
from .terms import MAX_DIGITS, Term, node, num, subterms, var

FORMAT, VERSION = "proofcheck certificate", 1
MAX_BYTES = 32 << 20
MAX_TERMS = 500_000
_RATIONAL = re.compile(rf"-?[0-9]{{1,{MAX_DIGITS}}}(/[1-9][0-9]{{0,{MAX_DIGITS}}})?")
_NAMED = ("define", "operator")


class _Writer:
    """Each term is written once, in a table, and referred to by its place there."""

    def __init__(self) -> None:
        self.places: dict[Term, int] = {}
        self.table: list[list[Any]] = []

    def place(self, term: Term) -> int:
        if term not in self.places:
            for part in subterms(term):
                if part not in self.places:
                    label = (
                        [str(part.value)] if part.op == "num" else [part.name] if part.name else []
                    )
                    self.places[part] = len(self.table)
                    self.table.append([part.op, *label, *(self.places[arg] for arg in part.args)])
        return self.places[term]

    def statement(self, statement: Statement) -> dict[str, Any]:
        claims, given = ([*map(self.place, terms)] for terms in (statement.claims, statement.given))
        return {"claims": claims, "given": given, "fixed": list(statement.fixed)}

    def step(self, step: Step, premises: tuple[Statement, ...]) -> list[Any]:
        def written(value: Any) -> Any:
            match value:
                case Term():
                    return {"term": self.place(value)}
                case Fact(term, kind):
                    return {"term": self.place(term), "is": kind}
                case fmpq():
                    return {"number": str(value)}
                case Statement():
                    return {"premise": premises.index(value)}
                case tuple():
                    return [written(item) for item in value]
            return int(value) if isinstance(value, int) else value

        return [step.rule, written(step.args), *(self.step(c, premises) for c in step.children)]


def digest(statement: Statement) -> str:
    """The name by which a premise is cited."""
    writer = _Writer()
    return sha256(json.dumps([writer.statement(statement), writer.table]).encode()).hexdigest()


def dumps(certificate: Certificate) -> str:
    writer = _Writer()
    optional = {"constant": certificate.constant, "threshold": certificate.threshold}
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "label": certificate.label,
        "verdict": str(certificate.verdict),
        "statement": writer.statement(certificate.statement),
        "premises": [writer.statement(premise) for premise in certificate.premises],
        "point": {name: writer.place(value) for name, value in certificate.point.items()},
        "choices": certificate.choices,
        **{key: None if term is None else writer.place(term) for key, term in optional.items()},
        "steps": [writer.step(step, certificate.premises) for step in certificate.steps],
        "terms": writer.table,
    }
    lines = (
        f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in fields.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def loads(text: str) -> Certificate:
    if len(text) > MAX_BYTES:
        raise TooLarge(f"a certificate may have at most {MAX_BYTES >> 20} MiB")
    try:
        fields = json.loads(text.removeprefix("\ufeff"))
    except (RecursionError, ValueError) as error:
        raise Rejected(f"not JSON: {error}") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise Rejected("not a proofcheck certificate")
    if fields.get("version") != VERSION:
        raise Rejected(f"this release reads version {VERSION} of the format; try a newer one")
    try:
        return _Reader(fields).certificate()
    except TooLarge:
        raise
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Rejected(f"the certificate is malformed ({type(error).__name__}: {error})") from None


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def _rational(text: str) -> fmpq:
    if not _RATIONAL.fullmatch(text):
        raise ValueError("not a rational number")
    return fmpq(text)


class _Reader:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self.terms: list[Term] = []
        if len(fields["terms"]) > MAX_TERMS:
            raise TooLarge(f"a certificate may have at most {MAX_TERMS} terms")
        for row in fields["terms"]:
            self.terms.append(self._row(*row))
        self.premises = tuple(map(self._statement, fields["premises"]))

    def _row(self, op: str, *rest: Any) -> Term:
        if op in ("num", "var"):
            (text,) = rest
            return num(_rational(text)) if op == "num" else var(_typed(text, str))
        name = _typed(rest[0], str) if op in _NAMED else ""
        return node(_typed(op, str), *map(self._term, rest[op in _NAMED :]), name=name)

    def _term(self, place: int) -> Term:
        if _typed(place, int) < 0:
            raise IndexError("a negative place")
        return self.terms[place]

    def _statement(self, fields: dict[str, Any]) -> Statement:
        claims, given = (tuple(map(self._term, fields[key])) for key in ("claims", "given"))
        return Statement(
            claims, given, tuple(_typed(x, str) for x in _typed(fields["fixed"], list))
        )

    def _argument(self, value: Any) -> Any:
        match value:
            case {"term": place, "is": str(kind)}:
                return Fact(self._term(place), kind)
            case {"term": place}:
                return self._term(place)
            case {"number": text}:
                return _rational(text)
            case {"premise": place}:
                return self.premises[_typed(place, int)]
            case list():
                return tuple(map(self._argument, value))
        return value if isinstance(value, str) else _typed(value, int)

    def _step(self, fields: list[Any]) -> Step:
        rule, args, *children = fields
        return Step(
            _typed(rule, str), self._argument(_typed(args, list)), tuple(map(self._step, children))
        )

    def certificate(self) -> Certificate:
        fields = self.fields
        places = fields["constant"], fields["threshold"]
        constant, threshold = (None if place is None else self._term(place) for place in places)
        return Certificate(
            statement=self._statement(fields["statement"]),
            verdict=Verdict(fields["verdict"]),
            point={name: self._term(place) for name, place in fields["point"].items()},
            steps=tuple(map(self._step, fields["steps"])),
            choices=tuple(_typed(choice, int) for choice in fields["choices"]),
            constant=constant,
            threshold=threshold,
            premises=self.premises,
            label=_typed(fields["label"], str),
        )
