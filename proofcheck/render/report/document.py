"""Fills the templates. Whatever they print is escaped as text, unless a filter made it LaTeX."""

import shlex
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from proofcheck.audit.results import Audit
from proofcheck.audit.sketches import Sketches
from proofcheck.claims.experiment import Comparison, Picture, Plot

from ..numbers import digits_apart, reading
from ..statements import plural
from . import formulas, macros, plots
from .outline import Outline
from .prose import bookmark, halves, listed, named, paragraphs, prose, typed


def report_tex(audit: Audit, sketches: Sketches) -> str:
    paper = Outline(audit)
    context = {"audit": audit, "paper": paper, "names": paper.names, "sketches": sketches}
    return _render("report.tex.jinja", **context)


def macros_tex(audit: Audit) -> str:
    name, roundings = macros.macro_key(audit.paper), macros.roundings(audit)
    return _render("macros.tex.jinja", name=Markup(name), roundings=roundings)


def _render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def _latex(function: Callable[..., str]) -> Callable[..., Markup]:
    return lambda *args, **keywords: Markup(function(*args, **keywords))


@pass_context
def _escaped(context: Context, value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(prose(str(value), context.get("names")))


@pass_context
def _paragraphs(context: Context, text: str) -> Markup:
    return Markup(paragraphs(text, context["names"]))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        line_statement_prefix="%%",
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        autoescape=True,
        finalize=_escaped,
    )
    environment.filters |= {
        "math": _latex(lambda formula: f"${formulas.breakable(str(formula))}$"),
        "lines": formulas.lines,
        "packed": formulas.packed,
        "hypotheses": _latex(formulas.hypotheses),
        "figure": _latex(formulas.figure),
        "paragraphs": _paragraphs,
        "named": _latex(named),
        "bookmark": _latex(bookmark),
        "listed": listed,
        "halves": halves,
        "apply": lambda value, function: function(value),
        "numeric": formulas.numeric,
        "reading": lambda *args: formulas.numeric(reading(*args)),
        "measured": plots.measured,
        "at_least": formulas.at_least,
        "enclosure": formulas.enclosure,
        "typed": _latex(typed),
        "quoted": shlex.quote,
        "plural": plural,
        "curve_points": _latex(plots.curve_points),
        "whole_ticks": _latex(plots.whole_ticks),
        "picture_rows": plots.picture_rows,
    }
    environment.tests |= {
        kind.__name__.lower(): lambda finding, kind=kind: isinstance(finding, kind)
        for kind in (Comparison, Plot, Picture)
    }
    environment.globals |= {
        "coordinates": _latex(plots.coordinates),
        "digits_apart": digits_apart,
        "most_digits": macros.MOST_DIGITS,
        "version": version("proofcheck"),
        "zip": zip,
    }
    return environment
