import multiprocessing
import os
import signal

from proofcheck.audit.workers import Job, Pool
from proofcheck.errors import InputError

# Jobs travel by name, so they are built from what a worker can import.
PROGRAMS = {
    "answers": "[{'a': 1}, {'b': 2}]",
    "hangs": "({'a': 1} if first else 9**9**9**9 for first in (True, False))",
    "crashes": "1/0",
    "dies": f"__import__('os').kill(__import__('os').getpid(), {int(signal.SIGKILL)})",
    "pid": "[{'pid': __import__('os').getpid()}]",
}


def job(name, timeout=30):
    return Job(eval, (PROGRAMS[name],), timeout)


def test_a_job_that_hangs_crashes_or_dies_costs_the_others_nothing():
    jobs = [job("hangs", 0.3), job("crashes"), job("dies"), job("answers")]
    before = set(multiprocessing.active_children())
    with Pool(2) as pool:
        outcomes = dict(pool.run(jobs))
    assert outcomes[0].timed_out and outcomes[0].fields == {"a": 1}
    assert "ZeroDivisionError" in outcomes[1].fault
    assert "SIGKILL" in outcomes[2].fault
    assert (outcomes[3].fields, outcomes[3].fault) == ({"a": 1, "b": 2}, "")
    assert set(multiprocessing.active_children()) == before


def test_bad_input_is_told_from_a_crash():
    with Pool(1) as pool:
        outcome = pool.run_one(Job(exec, ("raise error", {"error": InputError("no")}), 30))
    assert (outcome.refusal, outcome.fault) == ("no", "")


def test_a_worker_is_reused_and_replaced_if_it_died_idle():
    with Pool(1) as pool:
        first, second = (pool.run_one(job("pid")).fields["pid"] for _ in range(2))
        os.kill(first, signal.SIGKILL)
        os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
        third = pool.run_one(job("pid")).fields["pid"]
    assert os.getpid() != first == second != third


def test_a_daemon_process_can_have_workers():
    def inside():
        with Pool(1) as pool:
            os._exit(pool.run_one(job("answers")).fields["b"])

    process = multiprocessing.get_context("fork").Process(target=inside, daemon=True)
    process.start()
    process.join()
    assert process.exitcode == 2
