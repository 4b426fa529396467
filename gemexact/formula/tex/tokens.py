"""LaTeX as tokens that are nested by their brackets, with one spelling for each thing."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

from pylatexenc import latexwalker, macrospec

from gemexact import limits
from gemexact.errors import InputError, LimitError
from gemexact.formula.parser import GREEK

TOUCHING, BLANK, THIN, WIDE = range(4)
DOTS, TIMES, ROW = r"\dots", r"\cdot", "\\\\"
RELATION_SIGNS = {"=": "==", **{sign: sign for sign in ("!=", "<", "<=", ">", ">=")}}


@dataclass(frozen=True)
class Token:
    """A character or command, or else an opening bracket or environment with what is `inside`."""

    text: str
    place: int
    gap: int = TOUCHING  # The space before it. BLANK is typed, but TeX does not print it.
    inside: tuple[Token, ...] = ()
    closing: str = ""

    def __str__(self) -> str:
        parts = [self.text, *map(str, self.inside), self.closing]
        return "".join(x + " " * bool(re.fullmatch(r"\\[A-Za-z]+", x)) for x in parts).strip()


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


# fmt: off
_SYNONYMS = {
    **{letter: "\\" + name for letter, name in GREEK.items()},
    **{other: usual for usual, others in {
        r"\frac": _commands("dfrac tfrac cfrac nicefrac sfrac"),
        r"\binom": _commands("dbinom tbinom"),
        TIMES: [*_commands("times ast cdotp"), *"*×·⋅"],
        DOTS: [*_commands("cdots ldots dotsb dotsc dotsm dotso"), *"…⋯"],
        "<=": [*_commands("le leq leqslant leqq"), *"≤⩽"],
        ">=": [*_commands("ge geq geqslant geqq"), *"≥⩾"],
        "!=": [*_commands("ne neq"), "≠"],
        "<": [r"\lt"], ">": [r"\gt"], "-": [*"−–"], "/": [r"\div", r"\slash", "÷"],
        "[": [r"\lbrack"], "]": [r"\rbrack"], r"\{": [r"\lbrace"], r"\}": [r"\rbrace"],
        "(": [r"\lparen"], ")": [r"\rparen"], "|": [r"\vert"], "'": ["’", "′"],
        r"\to": [*_commands("rightarrow longrightarrow"), "→"],
        r"\infty": ["∞"], r"\sum": ["∑"], r"\prod": ["∏"], r"\int": ["∫"], r"\in": ["∈"],
        r"\Gamma": ["Γ", r"\varGamma"], r"\ell": ["ℓ"], r"\partial": ["∂"],
        r"\bar": [r"\overline"], r"\hat": [r"\widehat"], r"\tilde": [r"\widetilde"],
        r"\mathrm": _commands("operatorname mathsf textsf mathup"),
        r"\text": _commands("textrm textnormal textup mbox hbox textit"),
    }.items() for other in others},
}
_GAPS = {
    **dict.fromkeys([*_commands(", ; : > thinspace medspace thickspace enspace"), "\\ ", "\\\n",
                     "~"], THIN),
    **dict.fromkeys(_commands("quad qquad"), WIDE),
    **dict.fromkeys(_commands("! * displaystyle textstyle scriptstyle limits nolimits nonumber "
                              "notag mathstrut strut allowbreak negthinspace mathop mathrel "
                              "mathbin mathopen mathclose"), TOUCHING),
}
# fmt: on
_SIZE = re.compile(r"\\(?:m?(left|right)|middle|[bB]igg?([lrm]?))")
_CLOSING = {
    "{": "}",
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
_UNSEEN = _commands("label tag vphantom color")
_SPACES = _commands("hspace phantom hphantom")
# Commands that decorate one of their arguments: how many they have, and which one that is.
_DECORATIONS = {
    **dict.fromkeys(_commands("overset underset stackrel textcolor"), (2, 1)),
    **dict.fromkeys(
        _commands("substack boxed smash mathclap ensuremath underbrace overbrace"), (1, 0)
    ),
}
_STACKED = _commands("overset underset stackrel")
_OTHER_RELATION = re.compile(r"(?i)d|l|law|dist\w*|def\w*|not|delta|(big)?triangle(up)?|sim|mod\w*")
_STACKS = {"(": r"\binom", "[": r"\cycles", r"\{": r"\subsets"}
_GENFRAC = re.compile(r"\{?(\(|\[|\\\{)\}?\s*\{?(?:\)|\]|\\\})\}?\s*\{0\w*\}\s*(\{\d?\}|\d)")
_LENGTH = re.compile(r"[-+]?[0-9.]+ ?(pt|mu|em|ex|cm|mm|in)")
_LOST_BACKSLASH = re.compile(r"[\a\b\v]|\frac|\t(heta|imes|frac|ext|au\b)|\r(ight|ho)")
_LAYOUTS = re.compile(r"\\begin\{(equation|displaymath|math|split|multline|align(ed)?)\*?\}")
_DELIMITED = re.compile(r"\s*(?:(\$\$?)(.*)\1|\\\[(.*)\\\]|\\\((.*)\\\))[\s.,]*", re.DOTALL)


def fail(source: str, place: int, cause: str) -> NoReturn:
    """Raise `InputError` with the cause, and under it the source with a mark at the place."""
    start = max(0, place - 40)
    excerpt = "".join(c if c.isprintable() else " " for c in source[start : place + 30])
    raise InputError(f"{cause}\n  {excerpt}\n  {' ' * (place - start)}^")


def too_deep() -> LimitError:
    """The error for a formula past the limit of nesting."""
    return LimitError(f"the text is nested more than {limits.TEXT_NESTING} deep. Write it flatter.")


def _flat(source: str) -> Iterator[Token]:
    place, end = 0, len(source)
    if match := _DELIMITED.fullmatch(source):
        place, end = match.span(match.lastindex or 0)
    walker = latexwalker.LatexWalker(
        source[:end], latex_context=macrospec.LatexContextDb(), tolerant_parsing=False
    )
    while True:
        try:
            token = walker.get_token(place)
        except latexwalker.LatexWalkerEndOfStream:
            return
        except (latexwalker.LatexWalkerError, IndexError):
            fail(source, place, "a command is not complete.")
        place = token.pos + token.len
        if token.tok == "comment":
            if source[: token.pos].rstrip()[-1:].isdigit() and token.pre_space == "":
                fail(source, token.pos, "% starts a comment in LaTeX. Write a fraction.")
            continue
        if token.arg == "genfrac" and (match := _GENFRAC.match(source, place)):
            place = match.end()  # Its brackets are arguments, and need not balance.
            yield Token(_STACKS[match[1]], token.pos)
            continue
        if token.arg in ("hskip", "kern", "mkern") and (match := _LENGTH.match(source, place)):
            place = match.end()
            yield Token(r"\quad", token.pos)
            continue
        text = "\\" + token.arg if token.tok == "macro" else token.arg
        if token.tok.endswith("_environment"):
            text = f"\\{token.tok.partition('_')[0]}{{{text}}}"
        if text.strip() or token.tok == "macro":
            yield Token(_SYNONYMS.get(text, text), token.pos, BLANK * bool(token.pre_space))


def _nested(source: str) -> tuple[Token, ...]:
    levels: list[tuple[Token, list[Token]]] = [(Token("", 0), [])]
    gap, size, unseen = TOUCHING, None, dict[int, int]()
    for token in _flat(source):
        text, (opening, items) = token.text, levels[-1]
        gap = max(gap, token.gap, _GAPS.get(text, TOUCHING))
        side, size = (size[1] or size[2] or "")[:1] if size else "", _SIZE.fullmatch(text)
        if side == "l" and text == ".":
            unseen[len(levels)] = len(items)
        elif side + text + opening.text == r"r.\{" and texts(items) == [r"\begin{array}"]:
            levels.pop()  # An array after a lone brace holds cases, after the kinds of its columns.
            levels[-1][1].append(
                replace(items[0], text=r"\begin{cases}", inside=items[0].inside[1:])
            )
        if text in _GAPS or size or (side and text == "."):
            continue
        if side == "r" and text == "|" and items[(start := unseen.pop(len(levels), len(items))) :]:
            inside = _tidy(items[start:], rows=False)  # From \left. to \right| is one formula.
            items[start:] = [replace(items[start], text="(", inside=inside, closing=")")]
            items.append(token)
            continue
        if text == "|" and (side == "l" or (side == "r" and opening.text == r"\lvert")):
            text = r"\lvert" if side == "l" else r"\rvert"
        token, gap = Token(text, token.place, gap), TOUCHING
        if text in _CLOSING or text.startswith(r"\begin{"):
            levels.append((token, []))
            if len(levels) > limits.TEXT_NESTING:
                raise too_deep()
        elif text in _CLOSING.values() or text.startswith(r"\end{"):
            half_open = opening.text + text in ("(]", "[)")
            if text != _closing(opening) and not half_open:
                fail(source, token.place, f"{text} closes no bracket. Remove it, or open one.")
            unseen.pop(len(levels), None)
            levels.pop()
            inside = _tidy(items, rows=opening.text.startswith(r"\begin"))
            levels[-1][1].append(replace(opening, inside=inside, closing=text))
        else:
            items.append(token)
    if levels[1:]:
        opening = levels[-1][0]
        fail(source, opening.place, f"a bracket is not closed. Add {_closing(opening)}.")
    return _tidy(levels[0][1], rows=False)


def _closing(opening: Token) -> str:
    return _CLOSING.get(opening.text) or opening.text.replace("begin", "end", 1)


def _is_remark(mark: Token, sign: Token) -> bool:
    """Whether a mark over or under a sign only comments on a relation, and leaves its meaning."""
    said = re.sub(r"\\(text|math)[a-z]*|\\rm|[\\{}. ]", "", str(mark))
    signs = texts(argument(sign))
    return len(signs) == 1 and signs[0] in RELATION_SIGNS and not _OTHER_RELATION.fullmatch(said)


def _tidy(items: Sequence[Token], *, rows: bool) -> tuple[Token, ...]:
    """Without what is only layout, and with the signs of several characters as one token each."""
    waiting, done, gap = list(items[::-1]), list[Token](), TOUCHING
    while waiting:
        token = waiting.pop()
        text, ahead = token.text, texts(waiting[:-3:-1])
        gap = max(gap, token.gap)
        if text in (r"\mathrm", r"\tag", r"\hspace") and ahead[:1] == [TIMES]:
            waiting[-1] = token
        elif (text in _UNSEEN or text in _SPACES) and waiting:
            waiting.pop()
            gap = max(gap, WIDE * (text in _SPACES))
        elif text in _DECORATIONS and len(waiting) >= _DECORATIONS[text][0]:
            count, place = _DECORATIONS[text]
            arguments = [waiting.pop() for _ in range(count)]
            shown = arguments[place]
            if text in _STACKED and not _is_remark(*arguments):
                done.append(token)  # The reader refuses it.
            if text.endswith("brace") and texts(waiting[-1:]) in (["_"], ["^"]):
                del waiting[-2:]
                shown = replace(shown, text="(", closing=")") if shown.inside[1:] else shown
            waiting += argument(shown)[::-1]
        elif _LAYOUTS.fullmatch(text):
            placed = str(token.inside[0]) in ("[t]", "[b]") if token.inside else False
            waiting += token.inside[placed:][::-1]
        elif text in ("&", ROW) and not rows:
            gap = max(gap, WIDE if text == ROW else BLANK)
        elif text == "{" and not token.inside and texts(done[-1:]) not in (["_"], ["^"], ["{"]):
            if ahead[:1] in (["_"], ["^"]):
                done.append(token)
        elif text == "{" and texts(token.inside[:1]) in ([r"\rm"], [r"\sf"]):
            done += [Token(r"\mathrm", token.place, gap), replace(token, inside=token.inside[1:])]
            if texts(done[-3:-2]) in (["_"], ["^"]):
                done[-2:] = [replace(token, inside=tuple(done[-2:]))]
            gap = TOUCHING
        elif text in (".", TIMES) and ahead == [text, text]:
            waiting[-2:] = [replace(token, text=DOTS)]
        elif text in ("<", ">", "=", r"\not") and ahead[:1] == ["="] and not waiting[-1].gap:
            waiting[-1] = replace(token, text={"=": "=", r"\not": "!="}.get(text, text + "="))
        elif text == TIMES and gap == WIDE and texts(done[-1:]) == [TIMES]:
            gap = TOUCHING  # The sign is repeated on a new line.
        elif len(text) == 1 and unicodedata.decomposition(text)[:5] in ("<supe", "<sub>"):
            mark = "^" if "super" in unicodedata.decomposition(text) else "_"
            character = replace(token, text=unicodedata.normalize("NFKC", text))
            done += [replace(token, text=mark), character]
        else:
            done.append(replace(token, gap=gap))
            gap = TOUCHING
    return tuple(done)


def tokenize(source: str) -> tuple[Token, ...]:
    """The tokens of one formula, without its dollar signs and its final punctuation."""
    if len(source) > limits.TEXT_LENGTH:
        raise LimitError(
            f"the text has {len(source):,} characters, and the limit is "
            f"{limits.TEXT_LENGTH:,}. Build it in Python instead."
        )
    if lost := _LOST_BACKSLASH.search(source):
        fail(
            source, lost.start(), "a backslash was lost. In Python, use a raw string: r'\\frac12'."
        )
    tokens = _nested(source)
    while texts(tokens[-1:]) in (["."], [","], [";"]):
        tokens = tokens[:-1]
    return tokens


def texts(tokens: Sequence[Token]) -> list[str]:
    """The text of each token. That of a group is its opening bracket."""
    return [token.text for token in tokens]


def argument(token: Token) -> tuple[Token, ...]:
    """What a command gets from this token: the inside of braces, or else the token."""
    return token.inside if token.text == "{" else (token,)


def split(tokens: Sequence[Token], *marks: str) -> list[tuple[Token, ...]]:
    """The stretches between these marks. Marks inside brackets do not count."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in marks:
            parts.append([])
        else:
            parts[-1].append(token)
    return [tuple(part) for part in parts]


def stretches(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """These tokens, and the inside of every group among them at any depth."""
    yield tokens
    for token in tokens:
        if token.inside:
            yield from stretches(token.inside)


def spelled(tokens: Sequence[Token]) -> str:
    """The tokens as LaTeX, for a message."""
    return "".join(
        str(x) + " " * bool(re.fullmatch(r"\\[A-Za-z]+", str(x))) for x in tokens
    ).strip()
