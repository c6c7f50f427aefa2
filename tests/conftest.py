"""Fixtures for tests that write a paper and run commands on it."""

import json
import signal
import sys
from itertools import count
from textwrap import dedent
from typing import NamedTuple

import pytest

HEADER = 'from proofcheck import *\nlemma = Lemma("Lemma 1", "A title")\n'


@pytest.fixture
def write_paper(tmp_path):
    """Writes a one-file paper that starts with `lemma`. Each has its own folder."""
    serial = count()

    def write(body, lock_of=None):
        path = tmp_path / str(next(serial)) / "paper.py"
        path.parent.mkdir()
        path.write_text(HEADER + dedent(body).lstrip("\n"), encoding="utf-8")
        if lock_of:
            lock = lock_of.with_suffix(".proofcheck.lock")
            (path.parent / lock.name).write_bytes(lock.read_bytes())
        return path

    return write


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def claims(self):
        return {claim["id"].removeprefix("lemma-1/"): claim for claim in self.json["claims"]}

    @property
    def verdicts(self):
        return {name: claim["verdict"] for name, claim in self.claims.items()}


@pytest.fixture
def proofcheck_command(monkeypatch, capsys):
    """Runs the command line in this process."""
    import proofcheck.provers.decide  # noqa: F401  (workers then start with it loaded)
    from proofcheck.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["proofcheck", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Ran(int(ending.value.code or 0), *capsys.readouterr())

    handler = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def check_paper(write_paper, proofcheck_command):
    """Writes a paper, and checks it with a fresh lock."""

    def check(body, *options):
        fresh = () if "--set" in options else ("--update-constants",)
        return proofcheck_command("check", write_paper(body), "--json", *fresh, *options)

    return check
