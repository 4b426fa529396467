"""The grammar of a formula in LaTeX: relations, sums, products without a sign, and factors."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from gemexact import limits
from gemexact.formula.functions import lookup
from gemexact.formula.nodes import (
    ONE,
    TWO,
    Add,
    Applied,
    Inverse,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Product,
    Relation,
    Sum,
)
from gemexact.formula.tex import brackets, calls, cases, factorials, letters, operators
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.ellipsis import written_out
from gemexact.formula.tex.letters import BRACKETS
from gemexact.formula.tex.tokens import (
    DOTS,
    RELATION_SIGNS,
    THIN,
    TIMES,
    WIDE,
    Token,
    argument,
    split,
    texts,
    too_deep,
)
from gemexact.formula.tex.trees import Dots, is_count, product_of, sum_of, table

_DIGITS = tuple("0123456789")
_FENCES = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
_COMMANDS = (r"\frac", r"\sqrt", r"\infty", DOTS, *factorials.STACKS)
_NOT_FACTORS = ("cdot", "to", "in", "mid", "pm", "mp", "approx", "sim", "simeq", "propto", "equiv")
_RECIPROCALS = {"sec": "cos", "csc": "sin"}
_WITH_BRACKETS = "Put brackets around the argument, or around the function with its argument."


class Reader(Cursor):
    """Reads a stretch of tokens from left to right."""

    bars = 0  # How many absolute values are open.

    def read(self, tokens: Sequence[Token]) -> Node:
        inner = self.over(tokens)
        for infix in {*texts(tokens)} & {r"\over", *factorials.INFIXES}:
            top, bottom, *more = split(tokens, infix)
            if not more and infix == r"\over":
                return _quotient(inner.read(top), inner.read(bottom))
            if not more:
                return factorials.stacked(inner, factorials.INFIXES[infix], top, bottom)
        x = inner.sum()
        inner.finish()
        return x

    def relations(self, tokens: Sequence[Token]) -> Node:
        sides = list(map(self.read, split(tokens, *RELATION_SIGNS)))
        signs = [RELATION_SIGNS[text] for text in texts(tokens) if text in RELATION_SIGNS]
        links = [Relation(sign, *sides[i : i + 2]) for i, sign in enumerate(signs)]
        return product_of(links or sides)

    def sum(self) -> Node:
        terms, unclosed, negative = [], [], False
        while True:
            term = product_of(self.factors())
            terms.append(Neg(term) if negative else term)
            unclosed.append(self.unclosed)
            self.unclosed = []
            if not (sign := self.take("+", "-")):
                return sum_of(written_out(self, operators.reaching(self, terms, unclosed), Sum))
            negative = sign.text == "-"

    def has_factor(self) -> bool:
        token = self.peek()
        if token.text == "|":
            return not self.bars and any(x.text == "|" for x in self.tokens[self.position + 1 :])
        if token.text[:1] == "\\" and not token.closing:
            return token.text[1:].isalpha() and token.text[1:] not in _NOT_FACTORS
        return bool(token.closing or token.text in _DIGITS or letters.letter(token))

    def factors(self) -> list[Node]:
        start = self.position
        found, divided = self.signed(), False
        while True:
            if self.take(TIMES):
                found += self.signed()
                divided = False
            elif self.take("/"):
                first, *others = self.signed()
                if others:
                    self.fail("it is not clear what stands below this /. Write \\frac.")
                found.append(Inverse(first))
                divided = True
            elif self.peek().text == "|" and self.peek(1).text in ("_", "^") and not self.bars:
                if start and self.tokens[start - 1].text not in ("+", "-"):
                    return found  # The bar applies to the operator before these factors too.
                found = [operators.at_bar(self, product_of(found), self.tokens[:start])]
            elif self.has_factor():
                self.require_product()
                if divided and self.attempt.doubt("Write \\frac, or brackets."):
                    found[-1] = Inverse(product_of([found[-1].args[0], *self.juxtaposed()]))
                else:
                    found += self.signed()
                divided = False
            else:
                return found if len(found) == 1 else written_out(self, found, Product)

    def juxtaposed(self) -> list[Node]:
        """Pass the factors that follow each other with no sign."""
        found = self.signed()
        while self.has_factor():
            found += self.signed()
        return found

    def require_product(self) -> None:
        """Refuse two neighbours that are unlikely to be factors of one product."""
        before, token = self.peek(-1), self.peek()
        if token.gap == WIDE and token.text not in operators.OPERATORS:
            self.fail(
                "a wide space or a new line parts two formulas here. Put conditions in given, "
                "or write \\cdot for a product."
            )
        scripted = self.peek(-2).text in ("^", "_")
        if before.text.isalpha() and not scripted and not token.gap:
            later = "".join(texts(self.tokens[self.position : self.position + 9]))
            if re.match(r"\d+(?![\d^!])", later) and self.peek(-2).text != r"\frac":
                self.fail("a digit follows a letter. Write a subscript, or \\cdot between them.")
        if before.text in _DIGITS and token.text in _DIGITS and self.peek(-2).text != r"\frac":
            if not (scripted and token.gap) and self.peek(-3).text != r"\frac":
                self.fail(
                    "TeX takes only one digit as a script. Put the script in braces."
                    if scripted
                    else "two numbers stand side by side. Join them, or write \\cdot between them."
                )

    def signed(self) -> list[Node]:
        """Pass a factor with any sign before it. An operator may bring the factors after it."""
        self.attempt.depth += 1
        self.attempt.factors += 1
        reread = self.attempt.factors > 4 * len(self.attempt.source) + 4
        if self.attempt.depth > limits.TEXT_NESTING or reread:
            raise too_deep()
        self.open_braces()
        text = self.peek().text
        if sign := self.take("+", "-"):
            found = self.signed()
            found[0] = Neg(found[0]) if sign.text == "-" else found[0]
        elif text in (r"\sum", r"\prod"):
            found = operators.sum_or_product(self)
        elif text == r"\int":
            found = operators.integral(self)
        elif text == r"\lim":
            found = operators.limit(self)
        else:
            found = (operators.derivative(self) if text == r"\frac" else []) or [self.factor()]
        self.attempt.depth -= 1
        return found

    def open_braces(self) -> None:
        """Braces do not print, so drop those that group nothing which a reader would not."""
        while (group := self.peek()).text == "{" and group.inside:
            marks = texts(group.inside)
            if {r"\over", *factorials.INFIXES} & {*marks}:
                return
            scripted = self.peek(1).text in ("^", "_", "!")
            if scripted and len(marks) > 1 and _is_one_factor(group.inside):
                return
            ends = ("", "+", "-")
            whole = self.peek(-1).text in ends[:2] and self.peek(1).text in ends
            loose = {"+", "-", "/"} & {*marks[1:]} or (marks[0] == "-" and self.position)
            groups = scripted or self.peek(-1).text == "/" or {*operators.OPERATORS} & {*marks}
            if not whole and (loose or (groups and len(marks) > 1)):
                if not self.attempt.doubt("Braces do not print. Write brackets, or remove them."):
                    return
            first = replace(group.inside[0], gap=group.gap)
            self.tokens[self.position : self.position + 1] = [first, *group.inside[1:]]

    def factor(self) -> Node:
        first = self.peek()
        x = self.atom()
        if first.text in BRACKETS and self.peek(-1) is first:
            x = self.subscripted(x, first)
        return self.raised(x)

    def subscripted(self, x: Node, group: Token) -> Node:
        """A bracket with a subscript is a factorial, or with two limits a difference."""
        start = self.position
        below, above = self.scripts()
        end = self.position
        is_move = texts(below or ())[:1] == [r"\text"]
        if below and not is_move and ("=" in texts(below) or (above and group.text != "(")):
            self.position = start
            return operators.evaluated(self, x)
        self.position = start
        if not below and texts(above or ()) != ["+"]:
            return x
        if below and self.take("^"):
            self.script()
            power, self.position = self.tokens[start : self.position], start
            self.tokens[start:end] = [*self.tokens[start + len(power) : end], *power]
        self.pop()
        return factorials.pochhammer(self, x, group.text, self.script())

    def raised(self, x: Node) -> Node:
        """Pass the superscripts and factorial signs after a factor."""
        while True:
            if self.take("!"):
                x = table("factorial2" if self.take("!") else "factorial", x)
            elif mark := self.take("^"):
                script = self.script()
                transposed = texts(script) == ["T"] and "T" not in self.attempt.symbols
                if self.peek().text == "^":
                    self.fail("two superscripts need braces.")
                if transposed and self.attempt.source.count("T") == self.attempt.source.count("^T"):
                    self.fail("^T may be a transpose. If T is a number, name it in given.", mark)
                x = factorials.superscripted(self, x, script)
            else:
                return x

    def atom(self) -> Node:
        name = letters.operator_name(self)
        token = self.peek()
        if token.text in _DIGITS or self.at_decimal_point():
            return self.number()
        if token.text == "_" or (token.text == "{" and not token.inside):
            return self.prescripted()
        if token.closing:
            return self.group(self.pop())
        if self.take("|"):
            self.bars += 1
            x = self.sum()
            self.bars -= 1
            if not self.take("|"):
                self.fail("an absolute value is not closed. Write \\lvert and \\rvert.", token)
            return table("abs", x)
        if token.text in (r"\mathbb", r"\mathbf", r"\mathds", r"\mathbbm"):
            if texts(argument(self.peek(1))) in (["1"], ["I"]):
                self.position += 2
                self.take("_")
                tokens: Sequence[Token] = [self.pop()]
                while len(tokens) == 1 and tokens[0].inside:
                    tokens = tokens[0].inside
                return cases.indicator(self, tokens)
        if token.text in _COMMANDS:
            return self.command(self.pop().text)
        if name in self.attempt.functions and not letters.starts_name(token):
            self.pop()
            return Applied(name, *calls.arguments(self, ";"))
        if name not in self.attempt.functions | self.attempt.symbols and _is_function(name):
            self.position += 1 + letters.starts_name(token)
            return self.function(name)
        if letters.starts_name(token):
            return calls.named(self)
        if name in ("overset", "underset", "stackrel"):
            self.fail(f"{token.text} may change the meaning. Write an accent, or remove it.")
        if name.isalpha() and name not in _NOT_FACTORS:
            self.fail(f"{token.text} is an unknown command. Write out what it stands for.")
        self.finish()
        self.fail("the formula ends too early.")

    def at_decimal_point(self) -> bool:
        return self.peek().text == "." and self.peek(1).text in _DIGITS and not self.peek(1).gap

    def number(self) -> Node:
        text = self.pop().text
        while not self.peek().gap and (
            self.peek().text in _DIGITS or (self.at_decimal_point() and "." not in text)
        ):
            text += self.pop().text
        power = texts(self.tokens[self.position : self.position + 3])
        if (
            power[:2] in (["e", "-"], ["e", "+"])
            and power[-1] in _DIGITS
            and ("." in text or text == "1")
        ):
            self.fail("in LaTeX this e is a factor. Write \\cdot 10^{...}.")
        if text.isdigit() and _is_common_fraction(self.tokens[self.position : self.position + 3]):
            if self.attempt.doubt("Write + or \\cdot."):
                return Add(Number(text), self.atom())
        return Number(text)

    def command(self, text: str) -> Node:
        if text == r"\frac":
            return _quotient(self.read(self.argument()), self.read(self.argument()))
        if bracket := factorials.STACKS.get(text):
            return factorials.stacked(self, bracket, self.argument(), self.argument())
        if text == r"\sqrt":
            order = self.read(self.pop().inside) if self.peek().text == "[" else TWO
            x = self.read(self.argument())
            return table("sqrt", x) if order == TWO else Power(x, _quotient(ONE, order))
        return Dots() if text == DOTS else Name("oo")

    def prescripted(self) -> Node:
        """{}_2F_1(a, b; c; z)."""
        start = self.take("{") or self.peek()
        below, above = self.scripts()
        upper = "" if above else letters.word(below or ())
        self.take(r"\mathrm")
        if letters.word(self.argument()) == "F" and upper.isdigit():
            below, above = self.scripts()
            if (
                not above
                and (lower := letters.word(below or ())).isdigit()
                and self.peek().text in BRACKETS
            ):
                return calls.hypergeometric(self, upper, lower)
        self.fail("a script stands before its letter. Only {}_pF_q(...) is read so.", start)

    def group(self, group: Token) -> Node:
        text, marks = group.text, texts(group.inside)
        if text == r"\begin{cases}":
            return cases.piecewise(self, group)
        if text in _FENCES:
            return table(_FENCES[text], self.read(group.inside))
        if text != "{" and (rows := factorials.column(self, group)):
            return factorials.stacked(self, factorials.MATRICES.get(text, text), *rows)
        if text.startswith(r"\begin"):
            self.fail(f"{text} cannot be read inside a formula.", group)
        if text == "[" and RELATION_SIGNS.keys() & {*marks}:
            self.attempt.note("a condition in square brackets is 1 if it holds, and else 0")
            return cases.indicator(self, group.inside)
        if {",", ";"} & {*marks} and r"\choose" not in marks:
            self.fail(f"{group} is a list or an interval, and no number.", group)
        if text + group.closing in ("(]", "[)"):
            self.fail("these brackets do not match.", group)
        return brackets.enclosed(self, group)

    def function(self, name: str) -> Node:
        """Pass what follows the name of a function: its base or power, and its arguments."""
        mark = self.peek(-1)
        below, above = self.scripts()
        if below and name != "log":
            self.fail(f"{name} with a subscript cannot be read.", mark)
        power = self.read(above) if above else None
        if power == Neg(ONE) and name == "tan":
            name, power = "atan", None
        if power and (not is_count(power) or texts(above or ())[0] in ("(", "-")):
            self.fail(f"this superscript on {name} may be no power. Write (\\{name} x)^n.", mark)
        if name == "log" and not below:
            self.attempt.note("log is the natural logarithm")
        args = self.operands(name)
        while name in ("max", "min") and args[2:]:
            args[:2] = [table(name, *args[:2])]
        if not (function := lookup(_RECIPROCALS.get(name, name), len(args))):
            self.fail(f"{name} does not take {len(args)} argument(s).", mark)
        x: Node = function(*args)
        if name in _RECIPROCALS:
            x = _quotient(ONE, x)
        if below:
            x = _quotient(x, table("log", self.read(below)))
        return Power(x, power) if power else x

    def operands(self, name: str) -> list[Node]:
        """Pass the arguments of a named function, which need no brackets if there is one."""
        first, doubt = self.peek(), self.attempt.doubt
        if first.text == "{" and texts(first.inside) in (["("], ["["]):
            self.tokens[self.position] = first = first.inside[0]
            if self.peek(1).text != "^":
                return calls.arguments(self)
        if first.text in BRACKETS and not factorials.column(self, first):
            after = self.peek(1)
            if "," in texts(first.inside) or name not in ("log", "ln", "sin", "cos", "tan", "cot"):
                return calls.arguments(self)
            if after.text == "^" and doubt(_WITH_BRACKETS):
                return [self.factor()]
            if after.text == "(" and after.gap < THIN and not calls.is_redundant(self, first):
                if doubt(_WITH_BRACKETS):
                    return [product_of([self.factor(), self.factor()])]
            return [self.factor()] if after.text in ("!", "_") else calls.arguments(self)
        if first.text == "{" and self.peek(1).text != "^":
            return [self.read(self.pop().inside)]
        found = self.signed()
        while self.has_factor() and not self.starts_function():
            coefficient = isinstance(found[-1], Number) or found[-1] == Name("pi")
            touching = self.peek().gap < THIN
            if not (coefficient and touching and letters.letter(self.peek())):
                if not (touching or coefficient) or not doubt(_WITH_BRACKETS):
                    break
            self.require_product()
            found += self.signed()
        if self.peek().text == "/" and not _is_function(self.peek(1).text[1:]):
            if doubt(_WITH_BRACKETS):
                self.pop()
                found.append(Inverse(self.factor()))
        return [product_of(found)]

    def starts_function(self) -> bool:
        return self.peek().text in operators.OPERATORS or _is_function(letters.operator_name(self))


def _is_common_fraction(tokens: Sequence[Token]) -> bool:
    """Whether a numeral over a numeral stands first, as in a mixed number."""
    while texts(tokens[:1]) == ["{"]:
        tokens = tokens[0].inside
    is_frac = texts(tokens[:1]) == [r"\frac"]
    parts = list(map(argument, tokens[1:3])) if is_frac else split(tokens, r"\over")
    return len(parts) == 2 and all(letters.word(part).isdigit() for part in parts)


def _is_one_factor(tokens: Sequence[Token]) -> bool:
    """Whether it is a number, or but for its scripts one token, or a command with arguments."""
    marks = ["", *texts(tokens)]
    head, *rest = [
        x for x, before in zip(tokens, marks) if not {x.text, before} & {"^", "_"} and x.text != "!"
    ] or tokens
    if head.text.startswith("\\") and not head.closing and head.text not in operators.OPERATORS:
        is_call = not letters.letter(head) or head.text in (r"\Gamma", r"\psi", r"\zeta")
        return not rest or (is_call and len(rest) <= 1 + (head.text in _COMMANDS))
    return not rest or all(mark in (*_DIGITS, ".") for mark in marks[1:])


def _is_function(name: str) -> bool:
    return name in _RECIPROCALS or any(lookup(name, arity) for arity in (1, 2, 3))


def _quotient(above: Node, below: Node) -> Node:
    return product_of([above, Inverse(below)])
