"""Runs jobs in processes that are killed when their time is up.

A job is a generator, and what it yields reaches the parent at once. So a job that has its
verdict and then hangs over the details loses only the details.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from proofcheck.errors import InputError

# How long after its own deadline a job may take to say where it was stuck.
GRACE = 0.3
_CONTEXT: Any = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")


class Job(NamedTuple):
    function: Callable[..., Iterable[dict[str, Any]]]
    args: tuple[Any, ...]
    timeout: float


@dataclass
class Outcome:
    fields: dict[str, Any] = field(default_factory=dict)  # all that the job yielded, merged
    refusal: str = ""  # the message of an InputError
    fault: str = ""  # why the job stopped early, if it was not refused
    timed_out: bool = False
    seconds: float = 0.0


class _Worker:
    def __init__(self) -> None:
        self.pipe, far_end = _CONTEXT.Pipe()
        self.process = _CONTEXT.Process(target=_serve, args=(far_end,), daemon=True)
        # multiprocessing forbids children to daemons for fear of orphans, and ours leave none.
        parent = multiprocessing.current_process()
        was_daemon, parent.daemon = parent.daemon, False
        try:
            # Forking beside threads, as under xdist, risks a deadlock, which the time limit ends.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self.process.start()
        finally:
            parent.daemon = was_daemon
            far_end.close()

    def begin(self, index: int, job: Job) -> None:
        self.index, self.timeout, self.outcome = index, job.timeout, Outcome()
        self.started = time.monotonic()
        with suppress(OSError):  # a worker that has died is noticed when its pipe is read
            self.pipe.send(job)

    @property
    def time_left(self) -> float:
        return self.started + self.timeout + GRACE - time.monotonic()

    def finished(self) -> bool:
        """Take in what has arrived, and say whether the job is over."""
        try:
            while self.pipe.poll():
                message = self.pipe.recv()
                if not isinstance(message, dict):
                    self.outcome.refusal, self.outcome.fault = message
                    return True
                self.outcome.fields.update(message)
        except (EOFError, OSError):
            self.process.join(GRACE)
            self.outcome.fault = _cause_of_death(self.process.exitcode)
        else:
            if self.time_left > 0:
                return False
            self.outcome.timed_out = True
            self.outcome.fault = f"stopped at the time limit of {self.timeout:g} s"
        self.kill()
        return True

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool:
    """Workers start when needed and stay until `close`, so their imports and caches last."""

    def __init__(self, size: int | None = None) -> None:
        usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
        self.size = size or len(usable) or os.cpu_count() or 1
        self._idle: dict[int, list[_Worker]] = {}  # by owner: a forked copy must start its own

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[int, Outcome]]:
        """Start the jobs in order, and give each one's index and outcome as it ends."""
        waiting, busy = deque(enumerate(jobs)), list[_Worker]()
        idle = self._idle.setdefault(os.getpid(), [])
        try:
            while waiting or busy:
                while waiting and len(busy) < self.size:
                    busy.append(_free_worker(idle))
                    busy[-1].begin(*waiting.popleft())
                wait([worker.pipe for worker in busy], min(worker.time_left for worker in busy))
                for worker in [worker for worker in busy if worker.finished()]:
                    worker.outcome.seconds = time.monotonic() - worker.started
                    ended = worker.index, worker.outcome
                    busy.remove(worker)
                    idle.append(worker)
                    yield ended
        finally:
            for worker in busy:
                worker.kill()

    def run_one(self, job: Job) -> Outcome:
        ((_, outcome),) = self.run([job])
        return outcome

    def close(self) -> None:
        for worker in self._idle.pop(os.getpid(), []):
            worker.kill()

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _free_worker(idle: list[_Worker]) -> _Worker:
    with suppress(IndexError):  # popping is the one step that threads can share safely
        while True:
            if (worker := idle.pop()).process.is_alive():
                return worker
    return _Worker()


def _cause_of_death(code: int | None) -> str:
    if code is None or code >= 0:
        return f"its worker exited with status {code}"
    memory = ", perhaps for want of memory" if -code in (signal.SIGKILL, signal.SIGABRT) else ""
    return f"its worker was killed by {signal.Signals(-code).name}{memory}"


def limit_blas_threads() -> None:
    """There is a worker for each core already. This must come before numpy is imported."""
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")


def _serve(pipe: Connection) -> None:
    limit_blas_threads()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(2, 1)  # a stray print must not spoil the parent's JSON
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            _set_alarm(job.timeout + 4 * GRACE)
            ending = _perform(job, pipe)
            _set_alarm(0)
            pipe.send(ending)


def _perform(job: Job, pipe: Connection) -> tuple[str, str]:
    try:
        for fields in job.function(*job.args):
            pipe.send(fields)
    except InputError as error:
        return str(error), ""
    except MemoryError:
        return "", "it ran out of memory"
    except Exception as error:
        return "", f"it crashed with {type(error).__name__}: {error}"
    return "", ""


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _set_alarm(seconds: float) -> None:
    """Ends an orphan that is deep in a library call, where no thread of ours gets to run."""
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
