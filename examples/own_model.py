"""A model of one's own, from its Gibbs weights: Ewens's, with θ equal to 1 or 5 by a fair coin."""

from sympy import rf

from gemexact import Gibbs, InputError, latex


def weight(n, k):
    return (1 / rf(1, n) + 5**k / rf(5, n)) / 2


model = Gibbs(0, weight)
print("Blocks among 4:", model.blocks(4))
print("The next customer:", model.crp((2, 1)))
print("A draw:", model.ordered("value").sample(20, seed=1))
print("With a symbol:", latex(Gibbs(0, "(1/n! + t^k/rf(t, n))/2").eppf((2,))))

try:
    Gibbs("1/2", weight)
except InputError as error:
    print("Refused:", error)
