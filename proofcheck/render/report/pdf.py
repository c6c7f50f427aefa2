"""Builds the PDF in a folder of its own, so that TeX's other files never reach the user's."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from proofcheck.errors import InputError

_INSTALL = (
    "install TeX Live, MacTeX or MiKTeX; on Debian or Ubuntu, `apt install lmodern "
    "texlive-latex-recommended texlive-fonts-recommended texlive-pictures`"
)
_MOST_PASSES = 4
_SECONDS = 600


def build_pdf(source: Path) -> tuple[bytes, str]:
    """The PDF, and TeX's log."""
    if (pdflatex := shutil.which("pdflatex")) is None:
        raise InputError(f"{source} is written, but its PDF needs pdflatex: {_INSTALL}")
    options = ["-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
    with TemporaryDirectory() as folder:
        shutil.copy(source, copy := Path(folder, "report.tex"))
        for _ in range(_MOST_PASSES):
            try:
                ran = subprocess.run(
                    [pdflatex, *options], cwd=folder, capture_output=True, timeout=_SECONDS
                )
            except subprocess.TimeoutExpired:
                raise InputError(f"pdflatex did not finish {source} in {_SECONDS} s") from None
            log = copy.with_suffix(".log").read_text(encoding="utf-8", errors="replace")
            if ran.returncode:
                raise InputError(f"pdflatex stopped on {source}{_cause(log)}")
            if "Rerun" not in log:
                break
        return copy.with_suffix(".pdf").read_bytes(), log


def _cause(log: str) -> str:
    if missing := re.search(r"File `(.*)' not found", log):
        return f": it lacks {missing[1]}; {_INSTALL}"
    error, line = re.search(r"^! (.*)", log, re.M), re.search(r"^l\.(\d+) (.*)", log, re.M)
    place = f", line {line[1]} ({line[2]})" if line else ""
    advice = "Only the paper's notation is read as LaTeX, so look there first."
    return f"{place}: {error[1] if error else 'it gave no reason.'} {advice}"
