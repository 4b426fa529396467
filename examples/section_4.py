"""Section 4 of Pitman and Yakubovich: the law in value order, and when the value 1 turns up."""

from sympy import rf

from gemexact import GEM, RAM, alpha, latex, prove, theta, verify

gem = GEM()
law = gem.ordered("value")
print("(4.3):", latex(law.formula()))


def beta_moment(i, r, s):
    """(4.5)."""
    return rf(1 - alpha, r) * rf(theta + i * alpha, s) / rf(theta + (i - 1) * alpha + 1, r + s)


by_sticks = RAM(beta_moment).ordered("value")
print("(4.1) gives the same:", by_sticks.pmf((1, 3, 2)) == law.pmf((1, 3, 2)))

print("(4.4) as printed:", verify("4.4", as_printed=True).outcome)
series = prove("Sum(rf(a, j)/rf(b, j), (j, 0, oo)) == (b - 1)/(b - a - 1)", given="a > 0, b > 0")
print("(4.6):", series.status, "on", *series.conditions)

print("(4.11):", gem.frequency(2) / gem.discovery_time(2).inverse_moment(1), "times E 1/(M_2 + θ)")
print("(4.16):", GEM(0).first_value_time().pmf(3))
