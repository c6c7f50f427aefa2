"""Definitions as an author writes them: text in one can name those that came before."""

from typing import Any

from proofcheck.syntax import authoring
from proofcheck.syntax.reader import Latex

from .reading import Reading
from .scope import visible_definitions


def define(name: str, body: object, *parameters: object) -> Any:
    """A name for `body`: an expression, or with parameters a function.

    Its other variables stay free, so that a sum or a substitution outside reaches them.
    """
    return authoring.define(name, _read(body), *parameters)


def operator(name: str, body: object, *parameters: object) -> authoring.Definition:
    """Like a function, but sums in `body` reach the variables of the arguments, as in E[x*y]."""
    return authoring.operator(name, _read(body), *parameters)


def _read(body: object) -> object:
    is_text = isinstance(body, str | Latex)
    return Reading({}, visible_definitions()).expression(body) if is_text else body
