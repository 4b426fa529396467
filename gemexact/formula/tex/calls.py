"""A letter before a bracket: a special function, an unknown one, or a factor."""

from __future__ import annotations

import re

from gemexact.formula.functions import CONSTANTS, lookup
from gemexact.formula.latex_names import PARTS, SELDOM_FUNCTIONS, USUAL_FUNCTIONS
from gemexact.formula.nodes import Applied, Listed, Name, Node, Number, natural
from gemexact.formula.tex.brackets import is_tight
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.letters import BRACKETS, STATISTICS, letter, name_of, symbol, word
from gemexact.formula.tex.tokens import THIN, Token, spelled, split, texts
from gemexact.formula.tex.trees import is_count, table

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


def arguments(cursor: Cursor, *marks: str) -> list[Node]:
    """Pass a bracket, and read what stands between its commas."""
    if is_tight(cursor, group := cursor.pop()):
        return [cursor.read([group])]
    return [cursor.read(part) for part in split(group.inside, ",", *marks)]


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


def _in_line(rows: list[tuple[Token, ...]], group: Token) -> list[Token]:
    return [token for row in rows for token in (Token(";", group.place), *row)][1:]


def hypergeometric(cursor: Cursor, upper: str = "", lower: str = "") -> Node:
    """Pass the bracket after F, which holds (a, b; c; z) or a matrix of the two lists."""
    group = cursor.pop()
    inside = group.inside
    if texts(inside[:1]) == ["{"] and r"\atop" in texts(inside[0].inside):
        inside = (*_in_line(split(inside[0].inside, r"\atop"), group), *inside[1:])
    if inside and inside[0].text.startswith(r"\begin"):
        rows = split(inside[0].inside[inside[0].text == r"\begin{array}" :], "\\\\")
        inside = (*_in_line([*rows[:2], *filter(None, rows[2:])], group), *inside[1:])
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
    statistic = name.partition("_")[0] in STATISTICS and name not in attempt.symbols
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
    x = symbol(cursor)
    if x.function:
        return x
    typed, name, base = spelled(cursor.tokens[start : cursor.position]), name_of(x), str(x.label)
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
