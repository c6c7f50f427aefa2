"""Where a paper's lock file is. The pytest plugin asks too, so this imports next to nothing."""

from pathlib import Path

LOCK_NAME = "proofcheck.lock"


def lock_path(paper: Path) -> Path:
    return paper.with_suffix(f".{LOCK_NAME}") if paper.suffix == ".py" else paper / LOCK_NAME
