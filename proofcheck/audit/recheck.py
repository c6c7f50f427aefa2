"""Replays certificates with the kernel alone: no prover, no sympy, none of the author's code."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.files import MAX_BYTES, digest, loads
from proofcheck.kernel.judge import judge

from .exits import Exit
from .workers import Job, Outcome, Pool

MAX_MEMORY = 2 << 30  # bytes, in each worker


@dataclass(frozen=True)
class Rechecked:
    path: Path
    certificate: Certificate | None = None  # without its steps; None unless it is accepted
    assumes: tuple[str, ...] = ()  # the files of the assumptions that it rests on
    status: Exit = Exit.AS_STATED
    reason: str = ""


def recheck(
    paths: Sequence[Path], timeout: float, progress: Callable[[int, int], None]
) -> list[Rechecked]:
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    largest_first = sorted(files, key=lambda file: file.stat().st_size, reverse=True)
    outcomes: dict[Path, Outcome] = {}
    with Pool() as pool:
        for index, outcome in pool.run(Job(_replay, (file,), timeout) for file in largest_first):
            outcomes[largest_first[index]] = outcome
            progress(len(outcomes), len(files))
    judged = {file: outcomes[file].fields for file in files if "digest" in outcomes[file].fields}
    grounds = _grounds(judged)
    return [_conclusion(file, outcomes[file], grounds.get(file)) for file in files]


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    files = sorted(filter(Path.is_file, path.rglob("[!.]*.json"))) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no certificates (.json files)")
    return files


def _limit_memory() -> None:
    """A few lines of a certificate can ask for a polynomial that no machine holds."""
    with suppress(ImportError, OSError, ValueError):  # not every system has such a limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))


def _replay(path: Path) -> Iterator[dict[str, Any]]:
    _limit_memory()
    try:
        with path.open(encoding="utf-8-sig") as file:
            content = file.read(MAX_BYTES + 1)
        judge(certificate := loads(content))
        yield {
            "digest": digest(certificate.statement),
            "premises": [digest(premise) for premise in certificate.premises],
            "certificate": replace(certificate, steps=()),
        }
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except TooLarge:
        raise
    except UnicodeDecodeError:
        yield {"rejection": "it is not UTF-8 text"}
    except (Rejected, InputError) as reason:
        yield {"rejection": str(reason) or "a step does not hold"}


def _grounds(judged: dict[Path, dict[str, Any]]) -> dict[Path, tuple[str, ...]]:
    """The assumptions under each file whose premises can all be traced to the ground.

    A statement becomes available only after its own premises, so no circle is ever entered.
    Assumptions come last, so that a statement which is also proved counts as proved.
    """
    available: dict[str, tuple[str, ...]] = {}
    grounds: dict[Path, tuple[str, ...]] = {}
    for assuming in (False, True):
        before = -1
        while before < len(grounds):
            before = len(grounds)
            for file, found in judged.items():
                verdict = found["certificate"].verdict
                if file in grounds or (verdict == Verdict.ASSUMED and not assuming):
                    continue
                if all(premise in available for premise in found["premises"]):
                    below = (id for premise in found["premises"] for id in available[premise])
                    grounds[file] = tuple(dict.fromkeys(below))
                    if verdict in (Verdict.PROVED, Verdict.ASSUMED):
                        own = (str(file),) if verdict == Verdict.ASSUMED else ()
                        available.setdefault(found["digest"], (*grounds[file], *own))
    return grounds


def _conclusion(file: Path, outcome: Outcome, assumes: tuple[str, ...] | None) -> Rechecked:
    if assumes is not None:
        return Rechecked(file, outcome.fields["certificate"], assumes)
    if outcome.refusal:
        return Rechecked(file, status=Exit.BAD_INPUT, reason=outcome.refusal)
    if outcome.timed_out:
        return Rechecked(file, status=Exit.UNDECIDED, reason=outcome.fault)
    missing = "a premise is not proved or assumed by the other files given, or only in a circle"
    reason = outcome.fields.get("rejection") or outcome.fault or missing
    return Rechecked(file, status=Exit.WRONG, reason=reason)
