import os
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
