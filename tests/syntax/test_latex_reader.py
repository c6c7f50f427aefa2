import pytest

from proofcheck.errors import InputError
from proofcheck.syntax.reader import latex, read_statement, read_term


@pytest.mark.parametrize(
    ("formula", "plain"),
    [
        (r"\frac{1}{2}x + \tfrac12 + \dfrac ab", "(1/2)*x + 1/2 + a/b"),
        (r"x(1-x) n(n+1)", "x*(1 - x)*n*(n + 1)"),
        (r"2xy\pi", "2*x*y*pi"),
        (r"e^{-x^2/2} + \mathrm{e}", "exp(-x^2/2) + exp(1)"),
        (r"x^2y", "x^2*y"),
        (r"\sqrt{x}y + \sqrt2 + \sqrt[4]{x+1}", "sqrt(x)*y + sqrt(2) + (x + 1)^(1/4)"),
        (r"\left|x - \lvert y\rvert\right| \bigl|z\bigr|", "abs(x - abs(y))*abs(z)"),
        (r"\tanh^2\left(\beta\Phi^{-1}(p)\right)", "tanh(beta*Phi_inv(p))^2"),
        (r"\operatorname{erf}(x) + \mathrm{erf}^{-1}(x)", "erf(x) + erfinv(x)"),
        (r"\log(x) y + x\ln x + \log_2 N", "log(x)*y + x*log(x) + log2(N)"),
        (r"(\log N)^{1/5} + \log{N} + \log\frac{a}{b}", "log(N)^(1/5) + log(N) + log(a/b)"),
        (r"\exp\{-t\} \cdot \max\left\{a, b\right\}", "exp(-t)*max(a, b)"),
        (r"\bar{X}_0 + \overline{X_0} + {\bar X}_{i,0}", "X_bar_0 + X_bar_0 + X_bar_i_0"),
        (r"\delta' + \delta^{\prime} + x_1' + x'_1", "delta' + delta' + x_1' + x_1'"),
        (r"\sigma^2_X + \sigma_X^2 + x_{\max}", "sigma_X^2 + sigma_X^2 + x_max"),
        (r"\varepsilon\, a\;b\!c~d", "epsilon*a*b*c*d"),
        (r"9\cdot10^{-6} \times \binom{n}{k} n!", "9*10^(-6)*binomial(n, k)*n!"),
        (r"\mathrm{KL}(p \,\|\, q) + \lfloor x \rfloor", "KL(p, q) + floor(x)"),
        (r"\sum_{k=1}^{3} k x - 1", "sum(k*x, k, 1, 3) - 1"),
        (r"\sum_{x,y\in\{\pm1\}} xy", "sum(sum(x*y, y in {-1, 1}), x in {-1, 1})"),
        (r"\int_0^1 t + 1\,\mathrm{d}t + 2", "integral(t + 1, t, 0, 1) + 2"),
        (
            r"\begin{cases} -x, & \text{if } x<0, \\ x & \text{otherwise.} \end{cases}",
            "piecewise((-x, x < 0), x)",
        ),
        (r"\mathrm{KL}\left(p \middle\| q\right) {n+1 \choose k}", "KL(p, q)*binomial(n + 1, k)"),
        (
            r"\DeclarePairedDelimiter\abs{|}{|} \abs{a} \abs*{b} \abs[\big]{c - \abs{d}}",
            "abs(a)*abs(b)*abs(c - abs(d))",
        ),
        ("x % a comment\n + 1", "x + 1"),
    ],
)
def test_reads_formulas(formula, plain):
    assert read_term(latex(formula)) is read_term(plain)


@pytest.mark.parametrize(
    ("formula", "plain"),
    [
        (r"$0 \le x \leq 1$.", "0 <= x <= 1"),
        (r"\[ a \overset{\text{(3)}}{\ge} b, \tag*{(4)} \]", "a >= b"),
        (r"a \mathrel{\mathop{\leq}\limits^{\text{(2)}}} b,\hskip 1.5ptb=c", "a <= b and b = c"),
        (r"$$f = 1 \pm \mathcal{O}(|J|^3)$$", "f = 1 + O(|J|^3)"),
        (r"\begin{align*} a &= b \\ &\quad + c \\ &\le d \end{align*}", "a = b + c <= d"),
        (r"a = 1, \qquad b = 2 \quad\text{and}\quad c \ne 3", "a = 1 and b = 2 and c != 3"),
        (r"x > 0 \quad \text{for all } x \in (0, \infty)", "x > 0 for 0 < x"),
        (r"n^2 \ge n \quad \forall n \in \mathbb{Z}", "n^2 >= n for n in integers"),
        (r"\begin{pmatrix} a & b \\ b & c \end{pmatrix} \succeq 0", "psd([[a, b], [b, c]])"),
    ],
)
def test_reads_statements(formula, plain):
    assert read_statement(formula, latex=True) == read_statement(plain)


def test_the_flag_covers_hypotheses_definitions_and_fixed_names():
    typed = {"given": "0 <= x <= 1", "let": r"h(t) = \frac{t}{2}", "fixed": ["kappa"]}
    plain = {**typed, "let": "h(t) = t/2"}
    statement = read_statement(r"h(x) = O(\kappa)", latex=True, **typed)
    assert statement == read_statement("h(x) = O(kappa)", **plain)


def test_expands_the_authors_macros():
    preamble = r"""
        \usepackage{amsmath} % not a macro
        \newcommand{\eps}{\varepsilon}
        \newcommand*\abs[1]{\left|#1\right|}
        \newcommand{\unused}[2][x]{#1 + #2}
        \def\half#1{\frac{#1}{2}}
        \DeclareMathOperator{\Erf}{erf}
    """
    expected = read_term("erf(abs(epsilon/2))")
    assert read_term(latex(r"\Erf(\abs{\half\eps})", preamble)) is expected
    assert read_term(latex(r"\f{\eps}", {"f": r"\erf(|#1/2|)", r"\eps": r"\epsilon"})) is expected
    with pytest.raises(InputError, match="not a simple one"):
        read_term(latex(r"\unused{y}", preamble))


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"\cosh J(1 + x)", "two readings"),
        (r"\log N/N", "two readings"),
        (r"\log(N)^2", "two readings"),
        (r"\log_2(N)^2", "two readings"),
        (r"\log (n-1)!", "two readings"),
        (r"(2n-1)!!", "factorial of a factorial"),
        (r"\sin^{-1} x", "inverse"),
        (r"1/2\beta", "two readings"),
        (r"2\frac{1}{2}", "two readings"),
        (r"x^10", "operator is missing"),
        (r"x^2^3", "second script"),
        (r"2^{n}!", "brackets"),
        (r"{x+1}^2", "plain braces"),
        (r"5e-5", "two readings"),
        (r"0{,}5", "decimal point"),
        (r"5\%", "cannot read"),
        (r"5% + x", "per cent"),
        (r"\frac{d}{dx} x^2", "derivative"),
        (r"x^{(k)}", "label"),
        (r"x^T J x", "transpose"),
        (r"x^{\mathsf{T}}", "transpose"),
        (r"\mathbf{x}", "cannot read"),
        (r"\|x\|", "cannot read"),
        (r"\overline{XY}", "single name"),
        (r"x_{i+1}", "subscript"),
        (r"\max_x y", "subscript"),
        (r"\log_b x", "subscript"),
        (r"\sqrt[3]{x}", "real root"),
        (r"\varphi(X)", "not known"),
        (r"\mathbb{E} X", "not known"),
        (r"\operatorname{Var} X", "not known"),
        (r"\Delta x", "not known"),
        (r"\phi + \varphi", "drawn in two ways"),
        (r"beta + 1", r"\beta"),
        (r"2sinx", "a word"),
        (r"\sum_{i=1}^3 x_i", "does not change"),
        (r"\sum_{k=1}^3 k^2 + k", "inside the sum"),
        (r"\sum_k k", r"write \sum"),
        (r"\int x\,dx", r"write \int"),
        (r"a \quad b", "gap"),
        (r"a = b \\ -c = d", "gap"),
        (r"a \pm b", "only in a set"),
        (r"x \text{ or } y", "cannot read"),
        (r"\input{file}", "cannot read"),
        (r"\def\a{\a\a} \a", "expands too far"),
        (r"\def\a{{\a}} \a", "expands too far"),
        ("{" * 10_000 + "x" + "}" * 10_000, "nested"),
        (r"\left(" * 1000 + "x" + r"\right)" * 1000, "nested"),
    ],
    ids=lambda value: value[:24],
)
def test_refuses_what_it_might_misread(formula, cause):
    with pytest.raises(InputError) as caught:
        read_statement(formula + "\n" + r"\ge 0", latex=True)
    assert cause in str(caught.value).split("\n")[0]


def test_a_double_bar_parts_the_arguments_of_a_divergence_but_is_no_norm():
    let = ["D(a, b) = a - b", "F(a, b, c) = a"]
    assert read_term(latex(r"D(p\|q)"), let=let) is read_term("D(p, q)", let=let)
    for norm in (r"F(a\|x\|b)", r"D(\|x\|)", r"\max(a\|b)"):
        with pytest.raises(InputError, match="cannot read"):
            read_term(latex(norm), let=let)
