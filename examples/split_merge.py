"""The prior ratio of a split move in a split-merge sampler, for the paper and for the code."""

from sympy import symbols

from gemexact import GEM, latex

n1, n2, n3 = symbols("n1 n2 n3")
gem = GEM()
print(latex(gem.eppf((n1, n2, n3)) / gem.eppf((n1 + n2, n3))))

gem = GEM("1/3", "2/5")
print(gem.eppf((2, 3, 4)) / gem.eppf((5, 4)))
