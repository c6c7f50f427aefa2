import json
import os
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from proofcheck.cli.sample import app
from proofcheck.errors import InputError
from proofcheck.sampling import glauber, sk_couplings


def sample(command, *more):
    return CliRunner().invoke(app, [*command.split(), *more], catch_exceptions=False)


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


@pytest.mark.parametrize(
    "command", ["sk --n 6 --field 1/5", "ergm --n 5 --density 0.5 --window 1/10 --motif two-star"]
)
def test_json_holds_numbers_as_text_and_agrees_with_the_exact_means(command):
    output = sample(command, "--exact", "--json").stdout
    summary = json.loads(output, parse_int=pytest.fail, parse_float=pytest.fail)
    assert summary["estimates"]
    for name, found in summary["estimates"].items():
        assert abs(float(found["mean"]) - float(summary["exact"][name])) < 4 * float(found["error"])


def test_the_summary_warns_only_of_short_runs():
    assert "too short" in sample("sk --n 8 --sweeps 10").stdout
    output = sample("ergm --n 8").stdout
    assert "triangle density" in output
    assert "too short" not in output


def test_the_saved_file_holds_the_run(tmp_path):
    sample("sk --n 9 --sweeps 20 --seed 3 --out", str(tmp_path / "run.npz"))
    run = glauber(sk_couplings(9, 0.5, seed=3), sweeps=20, chains=4, seed=3)
    with np.load(tmp_path / "run.npz") as saved:
        assert np.array_equal(saved["states"], run.states)
        assert np.array_equal(saved["energy"], run.traces["energy"])
    assert [path.name for path in tmp_path.iterdir()] == ["run.npz"]


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(path, **arrays):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", fill_the_disk)
    old = tmp_path / "run.npz"
    old.write_text("old")
    with pytest.raises(InputError, match="No space left"):
        sample("ergm --n 4 --sweeps 5 --out", str(old))
    assert old.read_text() == "old"
    assert list(tmp_path.iterdir()) == [old]


@pytest.mark.parametrize("name", ["missing/run.npz", "paper.tex"])
def test_a_bad_path_is_refused_before_an_endless_run(name, tmp_path):
    with pytest.raises(InputError, match=name):
        sample(f"sk --sweeps {10**13} --out", str(tmp_path / name))


def test_a_bad_number_is_a_usage_error():
    result = sample("sk --beta nan")
    assert result.exit_code == 2
    assert "1/2" in result.stderr


def test_the_command_loads_without_numerical_libraries():
    code = "import sys, proofcheck.cli.sample; print({'numba', 'numpy', 'scipy'} & {*sys.modules})"
    assert python(code) == "set()"


def test_a_plain_cpu_with_nowhere_to_cache_follows_the_same_chain():
    code = (
        "from proofcheck.sampling import *;"
        "print(glauber(sk_couplings(200, 0.5, seed=1), sweeps=50, seed=1).states.tolist())"
    )
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    expected = glauber(sk_couplings(200, 0.5, seed=1), sweeps=50, seed=1).states.tolist()
    assert python(code, NUMBA_CPU_NAME="generic", **nowhere) == str(expected)
