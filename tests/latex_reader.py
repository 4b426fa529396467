"""Reads LaTeX back as a mathematician would, to test that it means the value it came from."""

import re

import sympy

TOKEN = re.compile(r"\\[A-Za-z]+|\\,|\d+|\S")
IGNORED = {r"\left", r"\right", r"\biggl", r"\biggr", r"\displaystyle", r"\cdot", r"\,"}
ENDS = {")", "}", "+", "-", "=", None}


def read(source, **values):
    """`values` gives numbers for symbols, and lists (from index 1) for n_i and nu_i."""
    tokens = [token for token in TOKEN.findall(source) if token not in IGNORED]
    reader = Reader(tokens)
    value = reader.sum()
    assert not tokens, f"unread: {tokens}"
    return value(values)


class Reader:
    def __init__(self, tokens):
        self.tokens = tokens

    def peek(self):
        return self.tokens[0] if self.tokens else None

    def take(self, token):
        return self.peek() == token and self.tokens.pop(0)

    def group(self, opening="{", closing="}"):
        assert self.take(opening), self.tokens
        inner = self.sum()
        assert self.take(closing), self.tokens
        return inner

    def sum(self):
        terms = []
        while not terms or self.peek() in ("+", "-"):
            sign = -1 if self.take("-") else (self.take("+"), 1)[1]
            terms.append((sign, self.product()))
        return lambda v: sympy.Add(*(sign * term(v) for sign, term in terms))

    def product(self):
        factors = [self.factor()]
        while self.peek() not in ENDS:
            factors.append(self.factor())
        return lambda v: sympy.Mul(*(factor(v) for factor in factors))

    def factor(self):
        base = self.atom()
        if self.take("!"):
            base = (lambda inner: lambda v: sympy.factorial(inner(v)))(base)
        if self.take("^"):
            exponent = self.group()
            return lambda v: base(v) ** exponent(v)
        return base

    def atom(self):
        if self.peek() == "(":
            inner = self.group("(", ")")
            if not self.take("_"):
                return inner
            length = self.group()
            return lambda v: sympy.rf(inner(v), length(v))
        token = self.tokens.pop(0)
        if token.isdigit():
            return lambda v: sympy.Integer(token)
        if token == r"\frac":
            above, below = self.group(), self.group()
            return lambda v: above(v) / below(v)
        if token == r"\sqrt":
            inner = self.group()
            return lambda v: sympy.sqrt(inner(v))
        if token in (r"\prod", r"\sum"):
            return self.big_operator(sympy.Mul if token == r"\prod" else sympy.Add)
        name = token.lstrip("\\")
        assert name.isalpha(), token
        if not self.take("_"):
            return lambda v: sympy.sympify(v.get(name, sympy.Symbol(name)))
        index = self.group()

        def indexed(v):
            listed = v.get(f"{name}_")
            return (
                sympy.Integer(listed[index(v) - 1]) if listed else sympy.Symbol(f"{name}{index(v)}")
            )

        return indexed

    def big_operator(self, combine):
        _, _, index, _ = (self.tokens.pop(0) for _ in range(4))
        low = self.sum()
        assert self.take("}") and self.take("^")
        high, term = self.group(), self.product()
        return lambda v: combine(
            *(term({**v, index.lstrip("\\"): i}) for i in range(low(v), high(v) + 1))
        )
