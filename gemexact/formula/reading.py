"""Formula text as users type it, which is plain text or LaTeX. Plain text never waits for TeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from gemexact.errors import InputError
from gemexact.formula.functions import FUNCTION_NAMES
from gemexact.formula.latex_names import LETTERS
from gemexact.formula.nodes import Applied, Node
from gemexact.formula.parser import GREEK, parse, parse_list
from gemexact.formula.tex import Translation, translate, translate_conditions
from gemexact.formula.tex.constants import constrained, pi_is_taken

# Plain text has no braces, and its only commands are Greek letters.
_ONLY_LATEX = re.compile(rf"[{{}}$]|\\(?!(?:{'|'.join(LETTERS)})(?![A-Za-z]))")
_ONLY_PLAIN = re.compile(r"\*|==|[A-Za-z][0-9]|[0-9][eE][-+][0-9]|(?<![\\A-Za-z])[A-Za-z]{2,}\(")
# Plain text refuses x^2y, which is a product in LaTeX.
_POWER_BEFORE_FACTOR = re.compile(r"\^\s*\w[\w(]|\^\s*\w\s+[\w(]")
_KEYWORD = re.compile(r"(\w+\s*=)(.*)()", re.DOTALL)
_ENCLOSED = re.compile(r"((?:[A-Za-z][\w.-]+)?[(\[])(.*)([)\]])", re.DOTALL)
_PI = re.compile(r"π(?![_\d])|\\pi(?!\w)")
_DECLARATION = re.compile(r"\s*(integer|real|function|forall)\s*\(", re.IGNORECASE)


def is_latex(text: str) -> bool:
    """Whether the text holds something that only LaTeX has: a brace, $ or a command."""
    return bool(_ONLY_LATEX.search(text))


def _either(text: str, own: frozenset[str], latex: Callable[[str], Translation]) -> Translation:
    """Text that both languages could hold is LaTeX if it has a backslash, or is no plain text."""
    if is_latex(text):
        return latex(text)
    if _ONLY_PLAIN.search(text) or not re.search(r"[\\(|]", text):
        return Translation(text)
    try:
        calls = [x for tree in parse_list(text, own) for x in tree.walk() if type(x) is Applied]
        is_plain = all(x.text in own for x in calls)
    except InputError:
        is_plain = False
    if "\\" in text and not is_plain:
        return latex(text)
    words = re.findall("[A-Za-z]+", text)  # A word is a product only of letters that stand alone.
    may_be_latex = {*"".join(words)} <= {*words} and not _POWER_BEFORE_FACTOR.search(text)
    if "\\" in text or (may_be_latex and not is_plain):
        with suppress(InputError):  # Then the plain parser reads it, or says what is wrong.
            return latex(text)
    return Translation(text)


def _constrained(given: str) -> set[str]:
    """Those of pi and e that plain conditions are about."""
    with suppress(InputError):  # Whoever reads the conditions says what is wrong with them.
        return constrained(parse_list(given)) if re.search(r"\b(pi|π|e)\b", given) else set()
    return set()


def _functions(given: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?i)\bfunction\(([^()]*)\)", given))))


def plain(
    text: str, *, functions: Iterable[str] = (), symbols: Iterable[str] = (), given: str = ""
) -> Translation:
    r"""Formula text in the plain language, whichever language it was typed in.

    The conditions in `given`, which are plain text, name further functions and symbols.

    >>> plain(r"\frac{n(n+1)}2").text, plain("n*(n + 1)/2").text
    ('n*(n + 1)/2', 'n*(n + 1)/2')
    """
    own = frozenset({*functions, *_functions(given)})
    names = re.findall(r"[A-Za-z]\w*\b(?!\()", given.translate(str.maketrans(GREEK)))
    known = {*symbols, *{*names} - own - {"and", "pi"}, *_constrained(given)}
    found = _either(text, own, partial(translate, functions=own, symbols=known))
    if "pi" in known and found.text == text and _PI.search(text):
        raise pi_is_taken()
    return found


def read(text: str, symbols: Iterable[str] = ()) -> Node:
    """The tree of plain text or LaTeX, in which these names are known to be symbols."""
    return parse(plain(text, symbols={*symbols} - {"pi"}).text)  # The caller's scope settles pi.


def is_format_1(text: str) -> bool:
    r"""Whether a statement file holds this as plain text, where a backslash may start any name.

    >>> is_format_1(r"\log(x) < \theta + ab"), is_format_1(r"0\le\alpha<1")
    (True, False)
    """
    try:
        parse_list(text)
    except InputError:
        return not re.search(r"[\\{$|]", text)
    for name, bracket in re.findall(r"\\([A-Za-z]+)(\s*\()?", text):
        if name not in LETTERS and not (bracket and name.lower() in (*FUNCTION_NAMES, "ln")):
            try:
                translate("\\" + name)
            except InputError as error:
                if "unknown command" in str(error):
                    continue
            return False
    return True


def items(text: str) -> Iterator[str]:
    r"""The parts between commas. A comma inside brackets, or that of `\,`, parts nothing."""
    depth = start = 0
    for match in re.finditer(r"\\[,\\]|[,(){}\[\]]", text):
        depth += (match[0] in "({[") - (match[0] in ")}]")
        if match[0] == "," and not depth:
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


def plain_list(text: str) -> str:
    r"""Items between commas, which may be lists or calls themselves, with LaTeX made plain.

    >>> plain_list(r"Gnedin(\frac12, zeta=1), [n_{1}, 2]")
    'Gnedin(1/2,zeta=1),[n_1,2]'
    """
    if not is_latex(text):
        return text
    text = text.strip().strip("$")
    if len(parts := list(items(text))) > 1:
        return ",".join(plain_list(part).strip() for part in parts)
    if match := _KEYWORD.fullmatch(text) or _ENCLOSED.fullmatch(text):
        if match.re is _KEYWORD or len(list(items(match[2]))) > 1 or match[1][1:]:
            return match[1] + plain_list(match[2]) + match[3]
    return translate(text).text.replace(" ", "")


def plain_conditions(
    text: str, *, functions: Iterable[str] = (), symbols: Iterable[str] = ()
) -> Translation:
    r"""The text of `given` in the plain language. Items in either language may stand together.

    >>> plain_conditions(r"integer(n), 0 \le \alpha < 1").text
    'integer(n), 0 <= alpha < 1'
    """
    if not re.search(r"[\\{$]", text):
        return Translation(text)
    parts = []
    own, known = frozenset({*functions, *_functions(text)}), {*symbols}
    latex = partial(translate_conditions, functions=own, symbols=known)
    for is_plain, run in groupby(
        items(text),
        lambda x: bool(_DECLARATION.match(x) or (_ONLY_PLAIN.search(x) and not is_latex(x))),
    ):
        joined = ",".join(run).strip()
        parts.append(Translation(joined) if is_plain else _either(joined, own, latex))
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    whole = ", ".join(part.text for part in parts if part.text)
    if "pi" in (named := _constrained(whole)) and _PI.search(text):
        raise pi_is_taken()
    if named - known:  # One item may show that a letter in another is a symbol.
        return plain_conditions(text, functions=own, symbols=known | named)
    return Translation(whole, tuple(notes))


def from_latex(
    latex: str,
    *,
    functions: Iterable[object] = (),
    symbols: Iterable[object] = (),
    pochhammer: str = "rising",
) -> Any:
    r"""LaTeX as a SymPy expression or relation. A chain of relations gives their `And`.

    `functions` and `symbols` are names, or SymPy's objects, that are known to be such.
    `pochhammer` says whether `(x)_n` is "rising" or "falling". Where two readings are usual,
    `InputError` names both.

    >>> from_latex(r"\frac{(1-\alpha)_{n-1}}{(\theta+1)_{n-1}}")
    RisingFactorial(1 - alpha, n - 1)/RisingFactorial(theta + 1, n - 1)
    """
    import sympy

    from gemexact.formula.twins import tree_to_sympy

    if not isinstance(latex, str):
        raise InputError("from_latex takes text. In Python, write it as a raw string: r'\\frac12'.")
    known = _by_name(symbols)
    names = known.keys() - {"pi"}  # SymPy can tell a symbol pi from the number, unlike plain text.
    found = translate(latex, functions=_by_name(functions), symbols=names, pochhammer=pochhammer)
    own = {name: x for name, x in known.items() if isinstance(x, sympy.Symbol)}
    if isinstance(known.get("pi"), str):
        own["pi"] = sympy.Symbol("pi")
    return tree_to_sympy(parse(found.text, _by_name(functions)), own)


def _by_name(things: Iterable[object]) -> dict[str, object]:
    listed = re.findall(r"\w+", things) if isinstance(things, str) else things
    return {str(x): x for x in listed}
