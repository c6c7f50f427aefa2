"""Fills the templates. Whatever they print is escaped as text, unless a filter made it LaTeX."""

import shlex
from collections.abc import Callable
from decimal import ROUND_FLOOR
from functools import cache
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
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
    return _render("report.tex.jinja", audit=audit, paper=Outline(audit), sketches=sketches)


def macros_tex(audit: Audit) -> str:
    name, roundings = macros.macro_key(audit.paper), macros.roundings(audit)
    return _render("macros.tex.jinja", name=Markup(name), roundings=roundings)


def _render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def _latex(function: Callable[..., str]) -> Callable[..., Markup]:
    return lambda *args, **keywords: Markup(function(*args, **keywords))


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
        finalize=lambda value: value if isinstance(value, Markup) else Markup(prose(str(value))),
    )
    environment.filters |= {
        "math": _latex(lambda formula: f"${formulas.breakable(str(formula))}$"),
        "lines": formulas.lines,
        "breakable": formulas.breakable,
        "hypotheses": _latex(formulas.hypotheses),
        "figure": _latex(formulas.figure),
        "paragraphs": _latex(paragraphs),
        "named": _latex(named),
        "bookmark": _latex(bookmark),
        "listed": listed,
        "halves": halves,
        "apply": lambda value, function: function(value),
        "item_of": lambda key, mapping: mapping[key],
        "numeric": _latex(formulas.numeric),
        "reading": _latex(lambda *args: formulas.numeric(reading(*args))),
        "at_least": _latex(lambda value: formulas.rounded(value.lo, 3, ROUND_FLOOR)),
        "enclosure": _latex(formulas.enclosure),
        "typed": _latex(typed),
        "quoted": shlex.quote,
        "plural": plural,
        "curve_points": _latex(plots.curve_points),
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
