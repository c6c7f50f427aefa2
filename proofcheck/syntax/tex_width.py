"""How wide a formula prints, roughly. The unit is one letter, and a line holds about 65."""

import re

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_WIDTHS = {
    **dict.fromkeys(("+", "-", "=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\succeq"), 2.2),
    **dict.fromkeys((r"\sum", r"\int", r"\quad", r"\mapsto", r"\to"), 2.5),
    **dict.fromkeys((r"\exp", r"\log", r"\sin", r"\cos", r"\tan", r"\min", r"\max"), 2.9),
    **dict.fromkeys((r"\sinh", r"\cosh", r"\tanh"), 3.8),
    **dict.fromkeys(("(", ")", "[", "]", ",", ".", "'", r"\lvert", r"\rvert", r"\vert"), 0.7),
    **dict.fromkeys((r"\left", r"\right", r"\Bigl", r"\Bigr", r"\frac"), 0.4),
}
_UNSEEN = re.compile(r"\\(bar|hat|tilde|[bB]ig|math\w+|text|operatorname|allowbreak)|[_^]")
_SCRIPT = 0.7


def width(formula: str) -> float:
    """A fraction is as wide as its wider half, and scripts are smaller."""
    groups = [_Group("")]
    for token in _TOKEN.findall(formula):
        group = groups[-1]
        if token == "{":
            groups.append(_Group(group.last))
        elif token == "}" and groups[1:]:
            groups[-2].close(groups.pop())
        else:
            group.width += 0 if _UNSEEN.fullmatch(token) else _WIDTHS.get(token, 1)
            group.last = token
    return sum(group.width for group in groups)


class _Group:
    def __init__(self, after: str) -> None:
        self.after, self.last = after, ""
        self.width = self.numerator = 0.0

    def close(self, inner: "_Group") -> None:
        if inner.after == "numerator":
            self.width += max(inner.width - self.numerator, 0)
        else:
            self.width += inner.width * (_SCRIPT if inner.after in ("_", "^") else 1)
        self.last, self.numerator = "numerator" if inner.after == r"\frac" else "", inner.width
