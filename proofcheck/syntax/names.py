"""The words and letters that readers and printers agree on."""

from proofcheck.kernel.functions import FUNCTIONS, PIECEWISE
from proofcheck.kernel.statement import SHAPES
from proofcheck.kernel.terms import COMPARISONS

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho
sigma tau upsilon phi chi psi omega
Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"""
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", _GREEK_NAMES.split(), strict=True))
GREEK_NAMES = frozenset(GREEK.values())
GREEK_VARIANTS = {"ϵ": "epsilon", "ϑ": "theta", "ϱ": "rho", "ϕ": "phi", "µ": "mu"}

# The suffix of a name, as in X_bar, with the LaTeX command that it stands for.
DECORATIONS = {
    **{accent: accent for accent in ("bar", "hat", "tilde", "dot", "ddot", "check", "vec")},
    **{"bf": "mathbf", "cal": "mathcal", "sf": "mathsf"},
}

ALIASES = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"ar{name}": f"a{name}" for name in ("sinh", "cosh", "tanh")},
    **{"ln": "log", "log_2": "log2", "log_10": "log10", "lgamma": "loggamma", "ceiling": "ceil"},
    **{"Abs": "abs", "Min": "min", "Max": "max", "binom": "binomial"},
}
# Functions that are read as a quotient of two others. None stands for 1.
QUOTIENTS = {
    "sec": (None, "cos"),
    "csc": (None, "sin"),
    "cot": ("cos", "sin"),
    "sech": (None, "cosh"),
    "csch": (None, "sinh"),
    "coth": ("cosh", "sinh"),
}
FUNCTION_NAMES = frozenset(
    name
    for name in (*FUNCTIONS, *PIECEWISE, *ALIASES, *QUOTIENTS)
    if not name.startswith("polygamma")
)

# These words are special only before a bracket.
CONSTRUCTS = frozenset({"diff", "root", "integral", "expect", "sum", "subs", "piecewise"})
PROPERTIES = SHAPES | {"psd"}

RELATION_SIGNS = {
    **{sign: sign for sign in COMPARISONS},
    **{"==": "=", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!="},
}
RELATIONS = COMPARISONS | PROPERTIES | {"and", "in", "integer", "large", "O"}
