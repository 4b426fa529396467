"""Letters: the names of symbols, and the functions that a letter with brackets stands for."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gemexact.formula.functions import CONSTANTS, FUNCTION_NAMES, lookup
from gemexact.formula.latex_names import ACCENTS, LETTERS, PARTS, SELDOM_FUNCTIONS, USUAL_FUNCTIONS
from gemexact.formula.nodes import Applied, Listed, Name, Node, Number, natural
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.factorials import pochhammer
from gemexact.formula.tex.tokens import THIN, Token, spelled, split, texts
from gemexact.formula.tex.trees import Indexed, is_count, table

BRACKETS = ("(", "[", r"\{")
FONTS = (r"\mathrm", r"\text", r"\mathit", r"\mathcal", r"\mathscr", r"\mathbb", r"\mathbf")
# A letter and the number of its arguments: the function of the table, and what to note.
_CALLS = {
    ("Gamma", 1): ("gamma", ""),
    ("Gamma", 2): ("uppergamma", "Γ(s, x) is the upper incomplete gamma function"),
    ("gamma", 2): ("lowergamma", "γ(s, x) is the lower incomplete gamma function"),
    ("B", 2): ("beta", "B is the beta function"),
    ("beta", 2): ("beta", "β(a, b) is the beta function"),
    ("C", 2): ("binomial", "C(n, k) is the binomial coefficient"),
    ("psi", 1): ("digamma", "ψ is the digamma function"),
    ("Psi", 1): ("digamma", "Ψ is the digamma function"),
    ("psi_prime", 1): ("trigamma", "ψ is the digamma function"),
    ("zeta", 1): ("zeta", "ζ is Riemann's zeta function"),
    ("zeta", 2): ("hurwitz", "ζ(s, a) is Hurwitz's zeta function"),
}
_STATISTICS = ("E", "P", "Pr", "Var", "Cov", "O", "o")
_MARKS = {"+": "plus", "-": "minus", r"\cdot": "star", r"\star": "star", r"\infty": "inf"}


def letter(token: Token) -> str:
    """The name of a Latin or Greek letter, and else nothing."""
    if token.text[1:] in LETTERS:
        return token.text[1:].replace("Theta", "Theta_")  # Plain text reads Theta as theta.
    return token.text if re.fullmatch("[A-Za-z]", token.text) else ""


def word(tokens: Sequence[Token]) -> str:
    """The text of a group such as that of \\mathrm, if it is only letters and digits."""
    parts = [letter(token) or token.text for token in tokens]
    return "".join(parts) if all(part.isalnum() for part in parts) else ""


def starts_name(token: Token) -> bool:
    """Whether a symbol's name can start with it."""
    return bool(letter(token)) or token.text in FONTS or token.text[1:] in ACCENTS


def _refuse_words(cursor: Cursor) -> None:
    """TeX sets alpha as five letters, and its author seldom means their product."""
    before, run = cursor.peek(-1).text, ""
    if (len(before) == 1 and before.isalpha() and not cursor.peek().gap) or before in ("^", "_"):
        return
    while re.fullmatch("[A-Za-z]", (token := cursor.peek(len(run))).text):
        if run and token.gap:
            break
        run += token.text
    bracket = cursor.peek(len(run)).text in BRACKETS
    if (run in cursor.attempt.symbols | cursor.attempt.functions and run[1:]) or (
        run.lower() in (*FUNCTION_NAMES, "ln") and (bracket or run in ("ln", "log", "sin", "cos"))
    ):
        letters = tuple(cursor.tokens[cursor.position : cursor.position + len(run)])
    elif (
        (run in LETTERS and run not in ("mu", "nu", "xi"))
        or run in ("Var", "Cov", "Pr", "oo", "and", "for", "if")
        or (len(run) > 3 and list(run) != sorted(run) and re.search("[aeiou]", run[1:]))
    ):
        cursor.fail(
            f"LaTeX reads {run} as a product of letters. Write a command, \\mathit{{{run}}} for "
            "one symbol, or spaces between the factors."
        )
    else:
        return
    place = letters[0].place
    cursor.tokens[cursor.position : cursor.position + len(run)] = [
        Token(r"\mathit" if run in cursor.attempt.symbols else r"\mathrm", place, letters[0].gap),
        Token("{", place, 0, letters, "}"),
    ]


def operator_name(cursor: Cursor) -> str:
    """The name of several letters that stands next, as in \\log or \\operatorname{erf}."""
    _refuse_words(cursor)
    text = cursor.peek().text
    if text in (r"\mathrm", r"\text"):
        name = "".join(texts(cursor.peek(1).inside))
        return name if name[1:] and name.isalnum() else ""
    return text[1:] if text[:1] == "\\" and not letter(cursor.peek()) else ""


def _base(cursor: Cursor) -> str:
    token = cursor.pop()
    if name := letter(token):
        return name
    if not starts_name(token):
        cursor.fail(f"expected a letter, but found {token.text}.", token)
    inside = cursor.argument()
    if token.text[1:] in ACCENTS:
        inner = cursor.over(inside)
        name = symbol_name(inner)
        inner.finish()
        base, mark, index = name.partition("_")
        return f"{base}_{token.text[1:]}{mark}{index}"
    name, typed = word(inside), f"{token.text}{{{spelled(inside)}}}"
    if token.text in (r"\mathcal", r"\mathscr") and name[:1].isalpha():
        return f"{name}_cal"
    if token.text == r"\mathrm" and (
        name == "i" or (name == "e" and name in cursor.attempt.symbols)
    ):
        cursor.fail(f"{typed} may be a constant or a symbol. Write exp, or a plain letter.", token)
    if name in cursor.attempt.functions | cursor.attempt.symbols and token.text != r"\mathbf":
        return name
    if token.text == r"\mathbf":
        cursor.fail(f"{typed} may be a vector or a matrix, and only numbers are read.", token)
    if not name[:1].isalpha() or (token.text == r"\text" and name[1:]):
        cursor.fail(f"{typed} is prose. Remove it, and put conditions in given.", token)
    if token.text == r"\mathrm" and name == "G":
        cursor.attempt.note("an upright G is Catalan's constant")
        return "Catalan"
    followed = cursor.has_factor() or cursor.peek().text in ("_", "^")
    unknown = name in _STATISTICS or (followed and token.text != r"\mathit" and name[1:])
    if token.text == r"\mathbb" or unknown or (name == "d" and token.text != r"\mathit"):
        what = "a differential outside an integral" if name == "d" else "an unknown operator"
        cursor.fail(f"{typed} is {what}. Write out what it stands for.", token)
    return name


def _label(tokens: Sequence[Token]) -> str:
    """A subscript as part of a symbol's name, or nothing if it is a formula such as n + 1."""
    if len(tokens) == 1 and tokens[0].text in _MARKS:
        return _MARKS[tokens[0].text]
    parts = []
    for token in tokens:
        if token.text == "{":
            parts.append(_label(token.inside))
        elif token.text in (",", ":", "_"):
            parts.append("_")
        elif token.text not in FONTS:
            parts.append(word([token]) or {r"\max": "max", r"\min": "min"}.get(token.text, ""))
    return "".join(parts) if all(parts) else ""


def _indices(cursor: Cursor, tokens: Sequence[Token], base: str) -> list[Node]:
    """The subscripts as formulas. A label in words has none."""
    if {*texts(tokens)} & {*FONTS, r"\max", r"\min"} or (len(tokens) == 1 and not word(tokens)):
        return []
    parts = split(tokens, ",", ":")
    if len(parts) == 1 and word(tokens) and not word(tokens).isdigit():
        if len(tokens) > 2:
            return [Name(name) for name in map(letter, tokens) if name in cursor.attempt.bound]
        if tokens[1:] and (base == "delta" or not tokens[0].text.isdigit()):
            parts = [(token,) for token in tokens]
    alone = set(cursor.attempt.survey.alone)
    indices = [cursor.read(part) for part in parts]
    cursor.attempt.survey.alone.intersection_update(alone)
    return indices


def _symbol(cursor: Cursor) -> Node:
    """Pass a letter with its accent, primes, star and subscript."""
    base, subscript, power = _base(cursor), None, list[Token]()
    while True:
        if cursor.take("'"):
            base += "_prime"
        elif subscript is None and cursor.take("_"):
            subscript = cursor.script()
        elif cursor.peek().text == "^" and not power:
            start = cursor.position
            cursor.pop()
            marks = texts(cursor.script())
            if marks and set(marks) == {r"\prime"}:
                base += "_prime" * len(marks)
            elif marks in ([r"\cdot"], [r"\star"]):
                base += "_star"
            else:
                power = cursor.tokens[start : cursor.position]
        else:
            break
    cursor.tokens[cursor.position : cursor.position] = power  # x^2_i is x_i^2.
    if subscript is None:
        return Name(base)
    if base in ("theta", "alpha") and texts(subscript) in (["("], ["["]):
        return pochhammer(cursor, Name(base), "(", subscript)
    label = _label(subscript)
    if base == "gamma" and spelled(subscript) == r"\mathrm {E}":
        return Name("EulerGamma")
    spelling = f"{base.rstrip('_')}_{label}" if label else ""
    if base + label in cursor.attempt.symbols and spelling not in cursor.attempt.symbols:
        spelling = base + label  # The symbol n1 is printed as n_{1}.
    indices = _indices(cursor, subscript, base)
    if not indices and not spelling:
        cursor.fail("this subscript cannot be read.", cursor.peek(-1))
    return Indexed(base, spelling, *indices) if indices else Name(spelling)


def _spelling(x: Node) -> str:
    return x.spelling if isinstance(x, Indexed) else x.text if isinstance(x, Name) else ""


def symbol_name(cursor: Cursor) -> str:
    """Pass the name of a variable."""
    if not (name := _spelling(_symbol(cursor))):
        cursor.fail("a variable's subscript must be a letter or a number.", cursor.peek(-1))
    return name


def variable(cursor: Cursor, tokens: Sequence[Token]) -> str:
    """The name that these tokens spell, or nothing if they are anything else."""
    if not tokens or not starts_name(tokens[0]):
        return ""
    inner = cursor.over(tokens)
    name = _spelling(_symbol(inner))
    return name if inner.peek() is inner.end else ""


def arguments(cursor: Cursor, *marks: str) -> list[Node]:
    """Pass a bracket, and read what stands between its commas."""
    return [cursor.read(part) for part in split(cursor.pop().inside, ",", *marks)]


def is_redundant(cursor: Cursor, group: Token) -> bool:
    """Whether the bracket holds one letter or number, so that a product would not need it."""
    inside = group.inside
    if all(token.text in "0123456789." for token in inside):
        return True
    return bool(letter(inside[0])) and (len(inside) == 1 or texts(inside[1:-1]) == ["_"])


def _order(cursor: Cursor) -> tuple[Token, ...] | None:
    """Pass a superscript in round brackets, as in ψ^{(m)}."""
    inside = cursor.peek(1).inside
    if cursor.peek().text != "^" or texts(inside) != ["("]:
        return None
    cursor.position += 2
    return inside[0].inside


def hypergeometric(cursor: Cursor, upper: str = "", lower: str = "") -> Node:
    """Pass the bracket after F, which holds (a, b; c; z) or a matrix of the two lists."""
    group = cursor.pop()
    inside = group.inside
    if texts(inside[:1]) == ["{"] and r"\atop" in texts(inside[0].inside):
        above, below = split(inside[0].inside, r"\atop")[:2]
        inside = (*above, Token(";", group.place), *below, *inside[1:])
    if inside and inside[0].text.startswith(r"\begin"):
        rows = split(inside[0].inside[inside[0].text == r"\begin{array}" :], "\\\\")
        inside = (*rows[0], Token(";", group.place), *rows[-1], *inside[1:])
    parts = split(inside, ";", "|", r"\mid")
    if (
        len(parts) == 1
        and upper
        and len(items := split(inside, ",")) == int(upper) + int(lower) + 1
    ):
        lists = [items[: int(upper)], items[int(upper) : -1]]
    elif len(parts) == 3:
        items = [parts[2]]
        lists = [[] if texts(x) in ([], ["-"]) else split(x, ",", "&") for x in parts[:2]]
    else:
        cursor.fail("write a hypergeometric function as {}_2F_1(a, b; c; z).", group)
    if upper and [str(len(x)) for x in lists] != [upper, lower]:
        cursor.fail(f"{upper}F{lower} takes {upper} and {lower} parameters.", group)
    above_and_below = (Listed(*map(cursor.read, parameters)) for parameters in lists)
    return table("hyper", *above_and_below, cursor.read(items[-1]))


def _special(cursor: Cursor, x: Node) -> Node | None:
    """The function that the field writes with this letter, these scripts and these arguments."""
    base, indices, attempt = str(x.label), list(x.args), cursor.attempt
    if base == "H" and len(indices) == 1 and (order := _order(cursor)):
        attempt.note("H with a subscript is a harmonic number")
        return table("harmonic", indices[0], cursor.read(order))
    if base == "C" and len(indices) == 1 and cursor.peek().text == "^":
        if not word(cursor.peek(1).inside or [cursor.peek(1)]).isdigit() or attempt.doubt(
            "Write \\binom{n}{k} for a binomial coefficient."
        ):
            cursor.pop()
            attempt.note("C with n below and k above is the binomial coefficient")
            return table("binomial", indices[0], cursor.read(cursor.script()))
    derivatives: Node | None = None
    if re.fullmatch("[pP]si", base):
        order = None if indices else _order(cursor)
        derivatives = cursor.read(order) if order else indices[0] if len(indices) == 1 else None
    elif re.fullmatch("psi(_prime){2,}", base) and not indices:
        derivatives = Number(str(base.count("_")))
    if cursor.peek().text not in BRACKETS[:2]:
        if derivatives and not indices:
            cursor.fail("a polygamma function needs its argument in brackets.")
        return None
    marks = texts(cursor.peek().inside)
    count = marks.count(",") + 1
    if {"|", r"\mid"} & {*marks} and marks.count("|") != 2:
        return None
    if base == "F" and not indices and marks.count(";") == 2:
        attempt.note("F(a, b; c; z) is the hypergeometric function")
        return hypergeometric(cursor)
    if ";" in marks:
        return None
    if derivatives and count == 1:
        attempt.note("ψ is the digamma function, and its index counts derivatives")
        return table("polygamma", derivatives, *arguments(cursor))
    if base == "S" and len(indices) == 1 and count == 2:
        attempt.note("S with a subscript α is `stirling(n, k, alpha)`")
        return table("stirling", *arguments(cursor), *indices)
    if base == "E" and len(indices) == count == 1:
        # An expectation has a parameter below it, or a capital letter in its bracket.
        order_is_known = not isinstance(indices[0], Name) or indices[0].names() <= attempt.symbols
        capitals = re.search(r"(?<!\\)[A-Z]", spelled(cursor.peek().inside))
        if (order_is_known or is_count(indices[0])) and not capitals and cursor.peek().text == "(":
            attempt.note("E with a subscript is an exponential integral")
            return table("expint", *indices, *arguments(cursor))
    if indices or (base, count) not in _CALLS:
        return None
    name, note = _CALLS[base, count]
    if count == 1 and base != "Gamma" and base in attempt.survey.alone:
        return None
    if note:
        attempt.note(note)
    return table(name, *arguments(cursor))


def _is_call(cursor: Cursor, name: str, typed: str) -> bool:
    """Whether the bracket that follows a letter holds its argument, and is no factor."""
    attempt, group = cursor.attempt, cursor.peek()
    marks = texts(group.inside)
    known = name in attempt.symbols or name in attempt.bound or name in attempt.survey.alone
    if texts([cursor.peek(1)]) == ["_"] and group.text == "(":
        return False  # The bracket is that of a rising factorial.
    if r"\choose" in marks or r"\atop" in marks or (group.inside[:1] and marks[0][:6] == r"\begin"):
        return False
    if group.text == "[" and known and {"=", "<", ">", "<=", ">=", "!="} & {*marks}:
        return False
    separated = {",", ";", r"\mid", "=", "<", ">", "<=", ">=", r"\in"} & {*marks}
    statistic = name.partition("_")[0] in _STATISTICS and name not in attempt.symbols
    if separated or marks.count("|") % 2 or statistic or not marks:
        cursor.fail(
            f"{typed}{group} is an unknown function. Write out what it stands for, or declare "
            f"it with function({name.partition('_')[0] or typed}).",
            cursor.peek(-1),
        )
    redundant = is_redundant(cursor, group)
    if group.gap >= THIN and (known or not redundant) and (known or name not in USUAL_FUNCTIONS):
        return False
    if not redundant and known:
        return False
    # 1 - q and e^t - 1 are usual as factors, and n - 1 is usual as an argument.
    complement = marks[:2] == ["1", "-"] or (marks[-2:] == ["-", "1"] and "^" in marks)
    seldom = name in SELDOM_FUNCTIONS or (complement and name not in USUAL_FUNCTIONS)
    seldom = seldom or (name in ("x", "y", "z") and len(marks) > 3 and bool({"+", "-"} & {*marks}))
    is_part = re.match(rf"\\?({'|'.join(PARTS)}) ?_", typed)
    if not redundant and (is_part or (seldom and name[:1].islower())):
        attempt.note("a letter before a bracket is a factor, and no function")
        return False
    return attempt.doubt(
        f"Is {typed} a factor, or an unknown function? Write \\cdot after a factor, or declare "
        f"function({name or typed})."
    )


def named(cursor: Cursor) -> Node:
    """Pass a symbol, or a letter with the arguments of the function that it stands for."""
    start, attempt = cursor.position, cursor.attempt
    if cursor.peek().text == "d" and letter(cursor.peek(1)) and not cursor.peek(1).gap:
        if attempt.survey.complete and "d" not in {*attempt.symbols, *attempt.survey.alone}:
            cursor.fail("this d may be a differential. For a product, write \\cdot after it.")
        return Name(cursor.pop().text)
    x = _symbol(cursor)
    if x.function:
        return x
    typed, name, base = spelled(cursor.tokens[start : cursor.position]), _spelling(x), str(x.label)
    power: list[Token] = []
    if cursor.peek().text == "^" and cursor.peek(2).text == "(":
        exponent = word(cursor.peek(1).inside or [cursor.peek(1)])
        is_function = base in attempt.functions or (base, 1) in _CALLS
        if is_function and name not in attempt.symbols and natural(Number(exponent)):
            power = [cursor.pop(), cursor.pop()]  # Γ^2(x) is Γ(x)^2.
    call: Node | None = None
    if name in attempt.functions and cursor.peek().text in BRACKETS[:2]:
        call = Applied(name, *arguments(cursor, ";"))
    elif base in attempt.functions and x.args and cursor.peek().text in BRACKETS[:2]:
        if is_redundant(cursor, cursor.peek()) or "," in texts(cursor.peek().inside):
            call = Applied(base, *x.args, *arguments(cursor, ";"))
    elif base not in attempt.functions and base not in attempt.bound:
        two = "," in texts(cursor.peek().inside)
        call = _special(cursor, x) if two or not {name, base} & attempt.symbols else None
    if call:
        cursor.tokens[cursor.position : cursor.position] = power
        return call
    cursor.position -= len(power)
    if cursor.peek().text == "^" and cursor.peek(2).text == "(" and not cursor.peek(2).gap:
        usual = base in USUAL_FUNCTIONS and name not in attempt.symbols
        if (usual or is_redundant(cursor, cursor.peek(2))) and cursor.peek(3).text not in (
            "_",
            "^",
            "!",
        ):
            cursor.fail(f"{typed} may be an unknown function. For a product, write \\cdot.")
    if cursor.peek().text not in BRACKETS:
        if base == "Gamma" and not x.args and name not in attempt.symbols:
            cursor.fail("\\Gamma needs its argument in brackets.", cursor.peek(-1))
        if re.fullmatch("[fghFGuvy](_prime)+", base) and name not in attempt.symbols:
            cursor.fail(f"{typed} may be a derivative of an unknown function. Write it out.")
        attempt.survey.alone.add(name)
    elif name not in CONSTANTS or is_redundant(cursor, cursor.peek()):
        if _is_call(cursor, name, typed):
            own = name if name and not lookup(name, 1) else f"{base}_"
            return Applied(own, *arguments(cursor))
    return x
