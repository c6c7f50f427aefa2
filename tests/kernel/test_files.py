"""Certificate files: the stored ones of format 1 keep opening, and altered ones are rejected."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from kernel_support import draft

from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.files import MAX_BYTES, MAX_TERMS, digest, dumps, loads
from proofcheck.kernel.intervals import REALS
from proofcheck.kernel.judge import judge
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import MAX_DEPTH, MAX_VARIABLES, ONE, node
from proofcheck.syntax.reader import read_statement

FOLDER = Path(__file__).parent / "certificates"
STORED = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.json"))}
JUDGED = [name for name in STORED if not name.startswith("assumed")]
DENIALS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


def with_fields(name="proved-taylor", **fields):
    return json.dumps(json.loads(STORED[name]) | fields)


@pytest.mark.parametrize("name", STORED)
def test_a_stored_certificate_is_accepted_and_written_back_the_same(name):
    judge(certificate := loads(STORED[name]))
    assert name.startswith(certificate.verdict)
    assert dumps(certificate) == STORED[name]


def test_the_stored_certificates_use_every_rule():
    proofs = [proof for text in STORED.values() for proof in loads(text).steps]
    assert {step.rule for proof in proofs for step in proof.walk()} == set(RULES)


def test_definitions_survive_a_file_and_a_pipe():
    certificate = draft("E[h(x)] < 1/3, where h(t) = -t; E[F] = sum(F, x in {0, 1})", "assumed")
    assert loads(dumps(certificate)) == certificate == pickle.loads(pickle.dumps(certificate))
    assert pickle.loads(pickle.dumps(REALS)) == REALS


def test_line_ends_and_a_byte_order_mark_change_nothing():
    text = STORED["proved-slope"]
    assert loads("\ufeff" + text.replace("\n", "\r\n")) == loads(text)


@pytest.mark.parametrize("name", JUDGED)
def test_a_certificate_shows_no_other_verdict(name):
    for verdict in {"proved", "refuted", "undefined"} - {name.split("-")[0]}:
        with pytest.raises(Rejected):
            judge(loads(with_fields(name, verdict=verdict)))


@pytest.mark.parametrize("name", [name for name in JUDGED if name.startswith("proved")])
def test_a_proof_does_not_serve_for_a_false_statement(name):
    certificate = loads(STORED[name])
    first, *rest = certificate.statement.claims
    false = node(DENIALS[first.op], *first.args) if first.op in DENIALS else node("<", ONE, ONE)
    statement = replace(certificate.statement, claims=(false, *rest))
    with pytest.raises(Rejected):
        judge(replace(certificate, statement=statement))


@pytest.mark.parametrize("name", JUDGED)
def test_no_step_can_be_added_or_left_out(name):
    certificate = loads(STORED[name])
    steps = certificate.steps
    shorter = [steps[:k] + steps[k + 1 :] for k in range(len(steps))]
    for altered in (*shorter, (*steps, *loads(STORED["proved-taylor"]).steps[:1])):
        with pytest.raises(Rejected):
            judge(replace(certificate, steps=altered))


def test_the_digest_tells_statements_apart():
    texts = ["x > 0", "y > 0", "x >= 0", "x > 1", "x > 0, given x > 0", "x > 0, for fixed x"]
    texts += ["c > 0, where c = 1", "c > 0, where c = -1", "x > 0 and x > 0"]
    assert len({digest(read_statement(text)) for text in texts * 2}) == len(texts)


DAMAGED = {
    "empty": "",
    "cut short": STORED["proved-taylor"][:200],
    "a list": "[]",
    "deep brackets": "[" * 100_000,
    "another format": with_fields(format="other"),
    "a later version": with_fields(version=2),
    "no such verdict": with_fields(verdict="true"),
    "a float": with_fields(terms=[["num", "0.1"]] * 20),
    "a zero denominator": with_fields(terms=[["num", "1/0"]] * 20),
    "a term that holds itself": with_fields(terms=[["neg", 0]] * 20),
    "a negative place": with_fields(constant=-1),
    "a boolean place": with_fields(constant=True),
    "a float argument": with_fields(steps=[["enclosure", [0.5]]]),
    "a missing premise": with_fields(steps=[["premise", [{"premise": 0}]]]),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_rejected(name):
    with pytest.raises(Rejected):
        loads(DAMAGED[name])


OVERSIZED = {
    "bytes": lambda: " " * (MAX_BYTES + 1),
    "terms": lambda: with_fields(terms=[0] * (MAX_TERMS + 1)),
    "levels": lambda: with_fields(terms=[["pi"], *(["neg", k] for k in range(MAX_DEPTH))]),
    "digits": lambda: with_fields(terms=[["num", "9" * 100_000]]),
    "variables": lambda: with_fields(
        terms=[*(["var", f"x{k}"] for k in range(3000)), ["add", *range(MAX_VARIABLES + 1)]]
    ),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_an_oversized_file_is_refused(name):
    with pytest.raises(TooLarge):
        loads(OVERSIZED[name]())


def doubled(op, term, times):
    return doubled(op, node(op, term, term), times - 1) if times else term


@pytest.mark.parametrize(
    "claim",
    [
        doubled("and", node("<=", ONE, ONE), 60),
        node("psd", node("matrix", *[node("row", *[ONE] * 5000)] * 5000)),
    ],
    ids=["relations", "rows"],
)
def test_a_short_file_cannot_unfold_into_a_huge_statement(claim):
    with pytest.raises(TooLarge):
        judge(draft(Statement((claim,)), "assumed"))
