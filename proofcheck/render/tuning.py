"""What `tune` found, as lines and as JSON."""

import shlex
from collections.abc import Iterator

from proofcheck.audit.exits import Exit
from proofcheck.audit.results import Audit
from proofcheck.audit.tuning import Tuning
from proofcheck.kernel.certificate import Verdict

from .data import Data, audits_data
from .statements import plural
from .terminal import audit_lines


def tuning_lines(tuning: Tuning, paper: str) -> Iterator[str]:
    if tuning.audit is None:
        yield f"No parameters were found: {tuning.reason}."
        return
    yield from audit_lines(tuning.audit, quiet=True)
    yield f"In floating point, not proved, the best {tuning.target} is {tuning.estimate:.6g}."
    if tuning.status != Exit.AS_STATED:
        yield "No rounded values near it could be proved. The last that were tried are above."
        return
    settings = [word for item in tuning.parameters.items() for word in ("--set", "=".join(item))]
    yield f"To repeat the proof: {shlex.join(['proofcheck', 'check', paper, *settings])}"
    if assumed := _assumed(tuning.audit):
        yield f"Assumed at these values, and not checked: {', '.join(assumed)}"
    count = len(tuning.audit.claims)
    claims = f"{plural(count, 'claim')} about the parameters {'is' if count == 1 else 'are'}"
    best = f"{tuning.target} = {tuning.parameters[tuning.target]}"
    yield f"Certified {best}: the {claims} as stated at these values."


def _assumed(audit: Audit) -> list[str]:
    own = (claim.id for claim in audit.claims if claim.verdict == Verdict.ASSUMED)
    below = (id for claim in audit.claims for id in claim.support.assumes)
    return list(dict.fromkeys((*own, *below)))


def tuning_data(tuning: Tuning) -> Data:
    certified = tuning.status == Exit.AS_STATED
    return {
        **audits_data([tuning.audit] if tuning.audit else []),
        "ok": certified,
        "parameters": tuning.parameters if certified else None,
        "target": tuning.target,
        "estimate": None if tuning.estimate is None else str(tuning.estimate),
        **({"reason": tuning.reason} if tuning.reason else {}),
    }
