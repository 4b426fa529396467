"""The rows of a display, without what only arranges them on the page."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gemexact.manuscript.document.structure.tokens import (
    ROW,
    SPACES,
    WIDE,
    Token,
    Tokens,
    argument,
    commands,
    levels,
    printable,
    spelled,
    split,
    texts,
    trimmed,
)

DEFINED_AS, DEFINES, OTHER = ":=", "=:", "~~"
# Each relation that is judged, as formula text writes it. All others become OTHER.
RELATIONS = {
    "=": "==",
    DEFINED_AS: "==",
    DEFINES: "==",
    **dict.fromkeys(["<", r"\lt"], "<"),
    **dict.fromkeys([">", r"\gt"], ">"),
    **dict.fromkeys([*commands("le leq leqslant leqq"), "≤", "⩽"], "<="),
    **dict.fromkeys([*commands("ge geq geqslant geqq"), "≥", "⩾"], ">="),
}
UNJUDGED = frozenset([OTHER, *"≠≈∼∝→∈≡"]) | commands(
    "ne neq approx sim simeq cong propto asymp equiv to rightarrow longrightarrow mapsto in notin "
    "subset subseteq supset supseteq ll gg lesssim gtrsim prec preceq succ succeq leftarrow gets "
    "xrightarrow doteq nmid perp not"
)
OPERATORS = frozenset("+-−×·*/") | commands("times cdot pm mp div ast")
WORDS = commands("text textrm textit textup textnormal textsf textbf mbox hbox mathrm")
_SPELLINGS = {
    **dict.fromkeys([*commands("coloneqq coloneq triangleq eqdef"), "≔", "≜"], DEFINED_AS),
    **dict.fromkeys(commands("eqqcolon eqcolon"), DEFINES),
    **dict.fromkeys(commands("cr newline"), ROW),
    r"\vcentcolon": ":",
    r"\hfill": r"\quad",
}
_UNSEEN = commands("nonumber notag displaybreak allowbreak MoveEqLeft qedhere relax xspace protect")
_UNSEEN_ARGUMENT = commands("vspace vphantom color noalign footnote IEEEyesnumber")
_GAPS = commands("hspace mspace phantom hphantom")
_WRAPPERS = commands("boxed lefteqn shoveleft shoveright ensuremath mathrel eqalign displaylines")
_STACKS = commands("overset stackrel underset")
_LAYOUT = re.compile(r"\\(begin|end)\{(split|aligned|gathered|multlined|alignedat|array|dmath"
                     r"|equation|align|gather|multline|eqnarray|alignat)\*?\}")  # fmt: skip
_WITH_COLUMNS = re.compile(r"alignat|alignedat|array\}|IEEE|empheq")
_LENGTH = re.compile(r"-?[0-9.]*(pt|em|ex|mu|mm|cm|in)")


@dataclass
class Row:
    """One line of a display. It is `indented` if nothing stands before its first &."""

    tokens: list[Token]
    label: str = ""
    indented: bool = False


def is_relation(text: str) -> bool:
    """Whether a token parts the two sides of a statement."""
    return text in RELATIONS or text in UNJUDGED


def is_joint(text: str) -> bool:
    """Whether a formula must go on to both sides of a token."""
    return text in OPERATORS or is_relation(text)


def _stacked(note: Tokens, sign: str) -> str:
    """A relation with a note over it. A reason, such as an equation's number, changes nothing."""
    words = re.sub(r"\\(text\w*|math\w+|rm|mbox|\w*scriptstyle|tiny)|[{}\s.]", "", spelled(note))
    if sign == "=" and re.fullmatch(r"(?i)def\w*|df|\\delta|\\triangle", words):
        return DEFINED_AS
    is_reason = re.search(r"ref|\(.*\)|^by|^[0-9]+$", words) and "mod" not in words
    return sign if is_reason else OTHER


def cleaned(tokens: Tokens) -> list[Token]:
    """With one token for each relation, and without what takes no part in a formula."""
    done, place = list[Token](), 0
    while place < len(tokens):
        token, place = tokens[place], place + 1
        text = _SPELLINGS.get(token.text, token.text)
        before, ahead = "".join(texts(done[-1:])), "".join(texts(tokens[place : place + 1]))
        place += ahead == "*" and (text in _GAPS or text in (ROW, r"\tag", r"\vspace"))
        if text in _UNSEEN_ARGUMENT or text in _GAPS:
            place = argument(tokens, place)[1]
            done += token.beside(r"\quad") * (text in _GAPS)
        elif text in WORDS and "$" in texts(argument(tokens, place)[0]):
            inside, place = argument(tokens, place)
            for number, part in enumerate(split(inside, ["$"], brackets=False)):
                words = [token, *token.beside("{"), *part, *token.beside("}")]
                done += cleaned(part) if number % 2 else words * bool(part)
        elif text in commands("hskip kern mkern mskip"):
            length = _LENGTH.match("".join(texts(tokens[place : place + 14])))
            place += len(length[0]) if length else 0
        elif text in _STACKS:
            note, middle = argument(tokens, place)
            under, end = argument(tokens, middle)
            signs = [x for x in texts(under) if x not in "{}" and x not in SPACES]
            is_sign = len(signs) == 1 and is_relation(signs[0])
            done += token.beside(_stacked(note, signs[0])) if is_sign else [token]
            place = end if is_sign else place
        elif text == "=" and before in (":", "=", "<", ">") and not token.spaced:
            sign = {":": DEFINED_AS, "=": "=", "<": r"\le", ">": r"\ge"}[before]
            done[-1] = done[-1]._replace(text=sign, end=token.end)
        elif text == ":" and before == "=":
            done[-1] = done[-1]._replace(text=DEFINES)
        elif before == r"\not":
            done[-1] = done[-1]._replace(text=r"\ne" if text == "=" else OTHER)
        elif text == "}" and before == "{" and ahead not in ("_", "^") and _is_free(done[:-1][-1:]):
            done.pop()
        elif text == "}" and is_relation(before) and texts(done[-2:-1]) == ["{"]:
            done[-2:] = [done[-1]] if _is_free(done[-3:-2]) else [*done[-2:], token]
        elif text not in _UNSEEN:
            done.append(token._replace(text=text))
            option = "".join(texts(tokens[place : place + 12]))
            if text == ROW and (match := re.match(rf"\[{_LENGTH.pattern}\]", option)):
                place += len(match[0])
    return done


def _is_free(before: Tokens) -> bool:
    """Whether braces after this token can be no argument."""
    text = "".join(texts(before))
    return (
        is_joint(text)
        or text in SPACES | WIDE
        or text == ROW
        or text[:1] not in "\\_^}"
        or not text
    )


def _after_options(tokens: Tokens, place: int, environment: str) -> int:
    if texts(tokens[place : place + 1]) == ["["] and not tokens[place].spaced:
        rest = texts(tokens[place:])
        if "empheq" in environment or rest[1:3] in (["t", "]"], ["b", "]"], ["c", "]"]):
            place += rest.index("]") + 1 if "]" in rest else 0
    return argument(tokens, place)[1] if _WITH_COLUMNS.search(environment) else place


def _is_blank(tokens: Tokens) -> bool:
    return not trimmed(_labelled(tokens)[0])


def _flattened(tokens: Tokens, style: str) -> tuple[list[Token], str]:
    """Without the environments that only lay out rows, and the name of the innermost."""
    done, place, depth = list[Token](), 0, levels(tokens)
    while place < len(tokens):
        token, level, place = tokens[place], depth[place], place + 1
        layout = None if level else _LAYOUT.fullmatch(token.text)
        if layout and layout[1] == "begin" and ("array" not in token.text or _is_blank(done)):
            inside = next((i for i in range(place, len(tokens)) if not depth[i]), len(tokens))
            start = _after_options(tokens, place, token.text)
            inner, style = _flattened(tokens[start:inside], token.text)
            done, place = done + inner, inside + 1
        elif not level and token.text in _WRAPPERS:
            inner_tokens, place = argument(tokens, place)
            inner, style = _flattened(inner_tokens, style)
            done += inner
        elif not level and token.text in commands("intertext shortintertext"):
            place = argument(tokens, place)[1]
        else:
            done.append(token)
    return done, style


def _labelled(tokens: Tokens) -> tuple[list[Token], str]:
    """The row without its \\label and \\tag, and the tag or else the label."""
    done, place, names = list[Token](), 0, {}
    while place < len(tokens):
        token, place = tokens[place], place + 1
        if token.text in (r"\label", r"\tag"):
            name, place = argument(tokens, place)
            names[token.text] = spelled(name)
        elif token.text in (r"\eqno", r"\leqno"):
            names[r"\tag"], place = spelled(tokens[place:]).strip("{} "), len(tokens)
        else:
            done.append(token)
    label = printable(names.get(r"\tag") or names.get(r"\label", ""))
    return done, re.sub(r"^\((.*)\)$", r"\1", label)


def _one_column(cells: list[list[Token]], glued: int) -> list[Token]:
    """The first cells are one formula. A later one is a remark, unless a sign joins it on."""
    row = list[Token]()
    for place, cell in enumerate(cells):
        ends = texts([*trimmed(row)[-1:], *trimmed(cell)[:1]])
        if place >= glued and len(ends) == 2 and not any(map(is_joint, ends)):
            row += cell[0].beside(r"\quad")
        row += cell
    return row


def _has_own_left_side(cells: list[list[Token]]) -> bool:
    left, right = ([*texts(trimmed(cell)[:1]), ""][0] for cell in (*cells, [], [])[:2])
    return bool(left) and left not in OPERATORS - {"-"} and not is_relation(left) and right == "="


def columns(opening: Token, tokens: Tokens) -> tuple[list[list[Row]], bool]:
    """The rows of each column of equations, and whether they are all one long formula."""
    tokens = cleaned(tokens)
    flat, style = _flattened(tokens[_after_options(tokens, 0, opening.text) :], opening.text)
    rows = []
    for line in split(flat, [ROW], brackets=False):
        rest, label = _labelled(line)
        rows.append((split(rest, ["&"], brackets=False), label))
    width = 3 if "array" in style else 2
    glued = 1 if style == r"\begin{array}" else width
    starts = range(0, max(len(cells) for cells, _ in rows), width)
    several = any(_has_own_left_side(cells[i:]) for cells, _ in rows for i in starts[1:])
    found = []
    for start in starts if several else [0]:
        own = [(cells[start : start + width] if several else cells, x) for cells, x in rows]
        found.append(
            [
                Row(_one_column(cells, glued), label, bool(cells[1:]) and not trimmed(cells[0]))
                for cells, label in own
            ]
        )
    return found, "multline" in style or style in ("$$", r"\[", r"\begin{equation}")
