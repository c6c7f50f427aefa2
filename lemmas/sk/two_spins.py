"""Two spins x, y in {-1, 1} with coupling J and fields a, b: the notation of Sections 2, 4 and 5.

The variables are J_bar = tanh J, X0 = tanh a and Y0 = tanh b, so all fields means -1 < X0, Y0 < 1.
"""

from sympy import Abs, Rational, atanh, sqrt, symbols

from proofcheck import between, define, member, operator, subs, total

x, y, s, F = symbols("x y s F")
J_bar, X0, Y0 = symbols("J_bar X_bar_0 Y_bar_0")
alpha, beta, gamma, f0 = symbols("alpha beta gamma f_0")

SPIN = [-1, 1]
SPINS = [member(x, SPIN), member(y, SPIN)]
FIELDS = [between(-1, X0, 1, strict=True), between(-1, Y0, 1, strict=True)]
ANY_COUPLING = [between(-1, J_bar, 1, strict=True), *FIELDS]
SMALL_COUPLING = [(Abs(J_bar), "<=", Rational(1, 2)), *FIELDS]
NO_FIELDS = [(X0, "=", 0), (Y0, "=", 0)]
SHIFT = between(0, s, 1)

J = define("J", atanh(J_bar))
sigma_X = define("sigma_X", sqrt(1 - X0**2))
sigma_Y = define("sigma_Y", sqrt(1 - Y0**2))

# Lemma 2.3 proves that this is the measure proportional to exp(Jxy + ax + by).
mu = define("mu", "(1 + X_bar_0*x)(1 + Y_bar_0*y)(1 + J_bar*x*y)/(4(1 + J_bar*X_bar_0*Y_bar_0))")
mu_0 = define("mu_0", subs(mu, {J_bar: 0}))

E = operator("E", total(mu * F, (x, y), SPIN), F)
E_0 = operator("E_0", total(mu_0 * F, (x, y), SPIN), F)
E_given_y = operator("E_given_y", total(mu * F, x, SPIN) / total(mu, x, SPIN), F)
E_given_x = operator("E_given_x", total(mu * F, y, SPIN) / total(mu, y, SPIN), F)
L_X = operator("L_X", F - E_given_y[F], F)
L_Y = operator("L_Y", F - E_given_x[F], F)

X_bar = define("X_bar", E_given_y[x])
Y_bar = define("Y_bar", E_given_x[y])
phi_X = define("phi_X", (x - X0) / sigma_X)
phi_Y = define("phi_Y", (y - Y0) / sigma_Y)
R_X = define("R_X", (x - X_bar) / sigma_X)
R_Y = define("R_Y", (y - Y_bar) / sigma_Y)
M = define("M", (x + s * X_bar) * (y + s * Y_bar))

# Every function of the two spins has this form.
f = define("f", f0 + alpha * phi_X + beta * phi_Y + gamma * phi_X * phi_Y)
energy = define("E_cal", E[L_X[f] ** 2 + L_Y[f] ** 2])


def uncoupled(expression):
    return subs(expression, {J_bar: 0})
