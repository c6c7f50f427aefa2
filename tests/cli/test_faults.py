import os
import resource
import signal
import subprocess
import sys

import pytest

HANGS = """
import os, sys, time
def hang():
    print("started", file=sys.stderr, flush=True)
    time.sleep(600)
lemma.experiment("hangs", "", hang, timeout={timeout})
"""


def test_a_hang_and_a_crash_are_reported_and_the_rest_finish(check_paper):
    ran = check_paper(
        HANGS.format(timeout=0.1)
        + 'lemma.experiment("dies", "", lambda: os.kill(os.getpid(), 9))\n'
        + 'lemma.claim("fine", "1 < 2")'
    )
    assert (ran.status, ran.verdicts) == (
        3,
        {"hangs": "unknown", "dies": "unknown", "fine": "proved"},
    )
    assert "time limit" in ran.claims["hangs"]["reason"]
    assert "SIGKILL" in ran.claims["dies"]["reason"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_no_lock(write_paper, number):
    path = write_paper(HANGS.format(timeout=600))
    with subprocess.Popen(
        [sys.executable, "-m", "proofcheck", "check", path, "--update-constants"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert run.stderr.readline() == "started\n"
        os.kill(run.pid, number)
        # Workers share this pipe, so it closes only when all of them are gone.
        _, rest = run.communicate(timeout=60)
    assert rest == ("interrupted\n" if number == signal.SIGINT else "")
    assert run.returncode != 0
    assert list(path.parent.iterdir()) == [path]


def start(*arguments, **limits):
    def restrict():
        for name, most in limits.items():
            resource.setrlimit(getattr(resource, name), (most, most))

    command = [sys.executable, "-m", "proofcheck", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, text=True, preexec_fn=restrict, **pipes)


@pytest.mark.parametrize(
    ("claim", "answer"),
    [
        ("9**9**9**9 > 0", "proved"),
        ("(x+y+z)**100000 >= 0", "proved"),
        ("(" * 10_000 + "x" + ")" * 10_000 + " > 0", "error: column 201: brackets may be nested"),
    ],
    ids=["tower", "power", "brackets"],
)
def test_huge_claims_are_answered_in_two_gigabytes(claim, answer):
    run = start("prove", claim, "--timeout", "100", RLIMIT_AS=2 << 30)
    assert run.communicate()[0].startswith(answer)


def test_an_oversized_certificate_is_refused(tmp_path, proofcheck_command):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(3 << 30)
    ran = proofcheck_command("recheck", tmp_path)
    assert (ran.status, "may have at most" in ran.out) == (2, True)


def test_a_module_that_raises_writes_nothing(write_paper, proofcheck_command, tmp_path):
    ran = proofcheck_command("report", write_paper("1/0"), "--out", tmp_path / "out")
    assert (ran.status, "paper.py, line 3: ZeroDivisionError" in ran.err) == (2, True)
    assert not (tmp_path / "out").exists()


def test_a_folder_that_takes_no_files_is_named_before_the_run(write_paper, proofcheck_command):
    path = write_paper("1/0")
    ran = proofcheck_command("report", path, "--out", path / "out")
    assert (ran.status, f"cannot write in {path / 'out'}" in ran.err) == (2, True)


def test_two_runs_at_once_and_a_full_disk_leave_a_whole_report(write_paper, tmp_path):
    out = tmp_path / "out"
    arguments = ("report", write_paper('lemma.claim("c", "1 < 2")'), "--out", out)
    runs = [start(*arguments), start(*arguments), start(*arguments, RLIMIT_FSIZE=4000)]
    printed = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 2]
    assert f"cannot write {out / 'paper.tex'}" in printed[2]
    assert (out / "paper.tex").read_text().endswith("\\end{document}\n")
    assert not list(out.rglob(".*"))


def test_the_timeout_of_check_replaces_that_of_a_claim(check_paper):
    ran = check_paper(HANGS.format(timeout=600), "--timeout", "0.1")
    assert "time limit of 0.1 s" in ran.claims["hangs"]["reason"]
