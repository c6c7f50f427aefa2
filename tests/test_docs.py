"""Follows the tutorial and the README, as a new user would, in an empty folder.

A Python block that starts with `# path` is saved there. Commands in `sh` blocks must succeed, or
exit with 1 if their comment says "refuted" or "fails". A `text` block quotes what they printed.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def without_times(output):
    return re.sub(r"in [\d.]+ s", "in _ s", output)


def run(command, folder):
    words = shlex.split(command, comments=True)
    if not shutil.which("pdflatex"):
        words = [word for word in words if word != "--pdf"]
    ran = subprocess.run([sys.executable, "-m", *words], cwd=folder, capture_output=True, text=True)
    is_false = bool(re.search(r"# .*(refuted|fails)", command))
    assert ran.returncode == is_false, f"{command}\n{ran.stdout}{ran.stderr}"
    return ran.stdout


def follow(page, programs, folder):
    """Gives the number of commands that it ran."""
    count, output = 0, None
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    for language, block in blocks:
        if language == "python" and (path := re.match(r"# (\S+\.py)\n", block)):
            (folder / path[1]).write_text(block, encoding="utf-8")
        elif language == "sh":
            lines = (
                line.removeprefix(".venv/bin/") for line in block.replace("\\\n", "").split("\n")
            )
            printed = [run(line, folder) for line in lines if line.startswith(programs)]
            count, output = count + len(printed), "".join(printed)
        elif language == "text" and output:
            for line in block.splitlines():
                assert without_times(line.strip(" .…")) in without_times(output)
    return count


def test_the_tutorial(tmp_path):
    assert follow(ROOT / "docs/tutorial.md", ("proofcheck ", "pytest "), tmp_path) >= 8
    assert (tmp_path / "reports/maxcut.pdf").exists() == bool(shutil.which("pdflatex"))


def test_the_readme(tmp_path):
    assert follow(ROOT / "README.md", "proofcheck ", tmp_path) > 0


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", prose)
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
