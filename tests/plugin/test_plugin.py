import subprocess
import sys


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_a_paper_passes_under_xdist_and_a_changed_one_fails(proofcheck_command, tmp_path):
    paper = tmp_path / "my-paper"
    proofcheck_command("init", paper)
    assert "12 passed, 1 skipped, 1 xfailed" in run_pytest(tmp_path, "-n", "2")

    module = paper / "lemma_1.py"
    changed = module.read_text().replace("0.55", "0.5").replace('"covariance"', '"renamed"')
    module.write_text(changed.replace("= M(t)^2 - 1", ">= M(t)^2 - 1"))
    out = run_pytest(tmp_path, "my-paper", "-k", "lemma-1 or stale")
    assert "4 failed, 3 passed" in out
    assert all(word in out for word in ("left side", "missing ", "stale ", "NOT AS STATED"))


def test_a_file_without_a_lock_is_collected_when_named(write_paper):
    path = write_paper('lemma.claim("true", "1 < 2")\nlemma.claim("false", "2 < 1")')
    hang = 'import time\nlemma.experiment("hangs", "", lambda: time.sleep(600), timeout=0.1)'
    path.write_text(f"{path.read_text().replace('lemma = ', 'lemma=')}\n{hang}")
    out = run_pytest(path.parent, path.name)
    assert "2 failed, 1 passed" in out and "time limit of 0.1 s" in out


def test_no_false_claim_that_check_sees_is_passed_over(tmp_path):
    def false(number):
        return f'from proofcheck import *\nif True: Lemma("L {number}").claim("false", "2 < 1")\n'

    paper = tmp_path / "paper"
    paper.mkdir()
    (tmp_path / "other.py").write_text(false(1))
    (tmp_path / "linked.py").write_text(false(2))
    (paper / "linked.py").symlink_to(tmp_path / "linked.py")
    (paper / "ratio_test.py").write_text(false(3))
    (paper / "indented.py").write_text(false(4))
    (paper / "__init__.py").write_text(
        'from proofcheck import *\nLemma("L 5", uses=[load_paper("other.py")["l-1"]])\n'
    )
    out = run_pytest(tmp_path, "paper")
    assert "4 failed" in out and all(f"l-{number}/false" in out for number in range(1, 5))


def test_other_projects_import_nothing_of_the_toolkit(tmp_path):
    (tmp_path / "setup.py").write_text("raise SystemExit")
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test():\n"
        "    assert 'proofcheck.pytest_plugin' in sys.modules\n"
        "    assert not {'flint', 'proofcheck.claims', 'proofcheck.kernel'} & set(sys.modules)\n"
    )
    assert "1 passed" in run_pytest(tmp_path)
