"""Makes each claim of a paper a pytest item.

It is loaded into every test run wherever proofcheck is installed, so it imports the toolkit only
once it has met a paper: one with a lock file, or one named on the command line.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from proofcheck.audit.locations import LOCK_NAME, lock_path

if TYPE_CHECKING:
    from proofcheck.audit.dependencies import Node
    from proofcheck.audit.runner import Runner
    from proofcheck.claims.claim import Claim
    from proofcheck.claims.paper import LoadedPaper

_RUNNER = pytest.StashKey["Runner"]()
_STATES_A_LEMMA = re.compile(rb"^(\w+ *= *)?(proofcheck\.)?Lemma\(", re.MULTILINE)


class Refuted(pytest.fail.Exception):  # type: ignore[misc, name-defined]
    """The printed side of an erratum is false, as expected."""


def _is_test(path: Path) -> bool:
    """As the loader has it: `ratio_test.py` is part of a paper."""
    return path.name.startswith(("test_", "conftest."))


def _states_a_lemma(path: Path) -> bool:
    source = b"" if _is_test(path) or path.name.endswith("_test.py") else path.read_bytes()
    return b"proofcheck" in source and bool(_STATES_A_LEMMA.search(source))


def _paper_of(path: Path, session: pytest.Session) -> Path | None:
    if path.name.endswith(LOCK_NAME):
        single = path.with_name(path.name.removesuffix(LOCK_NAME) + "py")
        return path.parent if path.name == LOCK_NAME else single
    if path.suffix != ".py" or _is_test(path):
        return None
    for paper in (path, path.parent):
        if lock_path(paper).is_file():
            return paper
    if not session.isinitpath(path) and not session.isinitpath(path.parent):
        return None
    if path.with_name("__init__.py").is_file():
        return path.parent if any(map(_states_a_lemma, path.parent.glob("*.py"))) else None
    return path if _states_a_lemma(path) else None


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """As a package, pytest would import the paper a second time, under another name."""
    return pytest.Dir.from_parent(parent, path=path) if (path / LOCK_NAME).is_file() else None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    others = yield
    paper = _paper_of(file_path, parent.session)
    if paper is None:
        return others
    tests = others if file_path.name.endswith("_test.py") else []
    return [PaperFile.from_parent(parent, path=file_path, source=paper), *tests]


def _runner(config: pytest.Config) -> Runner:
    """One for the run, so that a claim which many rest on is checked once."""
    from proofcheck.audit.runner import Runner
    from proofcheck.audit.workers import Pool

    if _RUNNER not in config.stash:
        config.stash[_RUNNER] = Runner(Pool(1 if hasattr(config, "workerinput") else None))
        config.add_cleanup(config.stash[_RUNNER].pool.close)
    return config.stash[_RUNNER]


class PaperFile(pytest.File):
    def __init__(self, *, source: Path, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.source = source

    @cached_property
    def paper(self) -> LoadedPaper:
        from proofcheck.claims.loader import load_paper
        from proofcheck.errors import InputError

        try:
            return load_paper(self.source)
        except InputError as error:
            raise self.CollectError(str(error)) from None

    def collect(self) -> Iterator[pytest.Item]:
        from proofcheck.audit.dependencies import direct, lemma_of

        if self.path.name.endswith(LOCK_NAME):
            yield PaperItem.from_parent(self, name="no-stale-entries", paper=self.paper)
        here = self.path.resolve()
        for lemma in (lemma for lemma in self.paper.lemmas if lemma.module.resolve() == here):
            if foreign := [node for node in direct(lemma) if lemma_of(node).paper != lemma.paper]:
                yield ForeignItem.from_parent(self, name=lemma.id, paper=self.paper, nodes=foreign)
            reasons = {erratum.printed: erratum.description for erratum in lemma.errata}
            for claim in lemma.claims.values():
                item = PaperItem.from_parent(self, name=claim.id, paper=self.paper, claim=claim)
                if claim in reasons:
                    expected = pytest.mark.xfail(reason=reasons[claim], raises=Refuted, strict=True)
                    item.add_marker(expected)
                yield item


class PaperItem(pytest.Item):
    """A claim with its entries in the lock file or, without a claim, the rest of the lock."""

    def __init__(self, *, paper: LoadedPaper, claim: Claim | None = None, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.paper, self.claim = paper, claim

    def runtest(self) -> None:
        from proofcheck.errors import InputError

        try:
            self._check()
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def _check(self) -> None:
        self._check_claim(self.claim) if self.claim else self._check_lock()

    def _check_lock(self) -> None:
        from proofcheck.render.terminal import lock_lines

        _fail_with(*lock_lines(list(_runner(self.config).lock(self.paper.path).stale(self.paper))))

    def _check_claim(self, claim: Claim) -> None:
        from proofcheck.audit.dependencies import in_order
        from proofcheck.audit.papers import assemble
        from proofcheck.render.terminal import claim_lines, lock_lines

        runner = _runner(self.config)
        if claim not in runner.results:
            runner.run(in_order(self._batch(claim), runner.wants))
        audit = assemble(runner, self.paper, [claim])
        (result,) = audit.claims
        # Wrong claims of this paper fail as their own items; those of others have none here.
        foreign = [other for other in audit.supporting_claims if other.paper != audit.paper]
        wrong = [other for other in (result, *foreign) if not other.ok]
        _fail_with(*(line for other in wrong for line in claim_lines(other)))
        if (lock := runner.lock(self.paper.path)).binds(self.paper):
            _fail_with(*lock_lines(list(lock.changes([result]))))
        if result.verdict == "assumed":
            pytest.skip(f"assumed: {result.prose}")
        if result.as_printed:
            raise Refuted("false as printed", pytrace=False)

    def _batch(self, claim: Claim) -> list[Claim]:
        """The selected claims of a lemma share the cores, unless xdist has them already."""
        if hasattr(self.config, "workerinput"):
            return [claim]
        selected = (item.claim for item in self.session.items if isinstance(item, PaperItem))
        return [other for other in selected if other and other.lemma is claim.lemma]

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ForeignItem(PaperItem):
    """What a lemma as a whole takes from other papers, whose claims have no items here."""

    def __init__(self, *, nodes: list[Node], **keywords: Any) -> None:
        super().__init__(**keywords)
        self.nodes = nodes

    def _check(self) -> None:
        from proofcheck.audit.papers import assemble
        from proofcheck.render.terminal import claim_lines

        audit = assemble(_runner(self.config), self.paper, self.nodes)
        wrong = [claim for claim in (*audit.claims, *audit.supporting_claims) if not claim.ok]
        _fail_with(*(line for claim in wrong for line in claim_lines(claim)))


def _fail_with(*lines: str) -> None:
    if lines:
        pytest.fail("\n".join(lines), pytrace=False)
