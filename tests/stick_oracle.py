"""Sticks and waiting times on Fractions, by urns and chains. Shares nothing with gemexact."""

from collections import defaultdict
from fractions import Fraction as F


def urn_probability(values, a, t):
    """Each draw tries the sticks in turn, and each stick is a Polya urn of hits and misses."""
    hits, misses, p = defaultdict(int), defaultdict(int), F(1)
    for value in values:
        for i in range(1, value + 1):
            hit, miss = 1 - a + hits[i], t + i * a + misses[i]
            p *= (hit if i == value else miss) / (hit + miss)
            (hits if i == value else misses)[i] += 1
    return p


def block_counts(n, a, t):
    """The laws of K_0, ..., K_n, one customer at a time."""
    laws = [{0: F(1)}, {1: F(1)}]
    for seated in range(1, n):
        after = defaultdict(F)
        for k, p in laws[-1].items():
            new = (t + k * a) / (t + seated)
            after[k + 1] += p * new
            after[k] += p * (1 - new)
        laws.append(after)
    return laws


def discovery_tail(k, n, a, t):
    return sum((p for j, p in block_counts(n, a, t)[n].items() if j < k), F(0))
