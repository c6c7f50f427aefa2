"""The definitions that claim text can name in a lemma module."""

from inspect import currentframe
from typing import Any

from proofcheck.kernel.terms import Term
from proofcheck.syntax.written import DEFINITIONS

from .draft import current_draft


def visible_definitions() -> dict[str, Any]:
    """Those that the calling code holds, and the parameters of its module and of `__init__.py`.

    Other Python variables stay out, or a loop's `n` would capture the n of a claim.
    """
    frame = currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("proofcheck.claims."):
        frame = frame.f_back
    held = dict(frame.f_globals) if frame else {}
    # Python 3.13.0 crashes on reading the locals of a module from inside a comprehension.
    if frame and frame.f_code.co_name != "<module>":
        held.update(frame.f_locals)
    draft = current_draft()
    modules = (draft.running_module(), draft.path / "__init__.py") if draft.parameters else ()
    scope = {
        name: parameter.definition
        for name, parameter in draft.parameters.items()
        if parameter.module in modules and name not in held
    }
    for variable, value in held.items():
        name = _defined_name(value)
        if name and (name == variable or name not in scope):
            scope[name] = value
    return scope


def _defined_name(value: Any) -> str:
    if not type(value).__module__.startswith(("proofcheck.syntax.", "proofcheck.claims.")):
        return ""
    term = getattr(value, "term", None)
    if isinstance(term, Term) and term.op == "call" and len(term.args) == 1:
        term = term.args[0]
    return term.name if isinstance(term, Term) and term.op in DEFINITIONS else ""
