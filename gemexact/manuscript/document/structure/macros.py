"""Expanding the author's macros, and following \\input. TeX itself is never run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from gemexact import limits
from gemexact.errors import InputError, LimitError
from gemexact.manuscript.document.structure.files import Folder
from gemexact.manuscript.document.structure.tokens import Token, commands, spelled, texts

# Depths that end the expansion of a token: a command of TeX's own, and a macro that is a program.
PRIMITIVE, PROGRAM = -1, -2
UNREAD = "%unread "  # The start of a token that says why a file is not read.

_NEW = commands("newcommand renewcommand providecommand DeclareRobustCommand")
_XPARSE = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_CALL = 10
_INPUT = commands("input include subfile")
_PROGRAMMING = re.compile(r"\\(if(?!f$)\w*|If\w+|@|expandafter|csname|futurelet|loop|mathchoice)")


class Macro(NamedTuple):
    """`ends` holds what follows the name and then each parameter, as in \\def\\f(#1,#2)."""

    body: list[Token]
    ends: tuple[tuple[str, ...], ...] = ((),)
    default: list[Token] | None = None  # Of a first parameter in square brackets.
    sized: bool = False  # Whether a star or a size may follow, as after a paired delimiter.
    is_program: bool = False


def _macro(body: list[Token], count: int, default: list[Token] | None = None) -> Macro:
    return Macro(body, ((),) * (count + 1), default, is_program=_is_program(body))


def _is_program(body: list[Token]) -> bool:
    return any(_PROGRAMMING.fullmatch(token.text) for token in body)


class Expansion:
    """The tokens of a manuscript, as TeX would see them after expanding the author's macros."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._files: list[tuple[Path | None, Iterator[Token], list[Token]]] = []
        self._waiting: list[Token] = []  # The next token is the last.
        self._macros: dict[str, Macro] = {}
        self._hidden: list[dict[str, Macro]] = [{}]  # What each open group has redefined.
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._taken: list[bool] = []  # For each open \if, whether its value is known.
        self._growth = self._size = self._end = 0

    def __iter__(self) -> Iterator[Token]:
        self._files.append((None, self._folder.main(), []))
        while True:
            self._growth *= bool(self._waiting)
            if not (token := self._next()):
                return
            text = token.text
            if text == "{" or text.startswith(r"\begin{"):
                self._hidden.append({})
            elif (text == "}" or text.startswith(r"\end{")) and self._hidden[1:]:
                self._macros |= self._hidden.pop()
            if text == r"\end{document}" and len(self._files) == 1:
                return
            if text[0] != "\\" or token.depth < 0:
                yield token
            elif macro := self._macros.get(text):
                yield from self._expand(token, macro)
            elif text in _INPUT or text in (r"\usepackage", r"\endinput"):
                yield from self._input(token)
            elif not self._define(token) and not self._branch(token):
                yield token

    def _next(self) -> Token | None:
        while not self._waiting:
            if token := next(self._files[-1][1], None):
                self._end = token.end
                return token
            if len(self._files) == 1:
                return None
            self._waiting = self._files.pop()[2]
        self._end = max(self._end, self._waiting[-1].end)
        return self._waiting.pop()

    def _peek(self) -> Token | None:
        end = self._end
        if token := self._next():
            self._waiting.append(token)
        self._end = end
        return token

    def _take(self, text: str) -> bool:
        return bool((token := self._peek()) and token.text == text and self._next())

    def _until(self, *end: str) -> list[Token]:
        """The tokens before these, which must stand outside braces and are dropped."""
        found, depth = list[Token](), 0
        while token := self._next():
            found.append(token)
            if not depth and token.text == end[-1] and tuple(texts(found[-len(end) :])) == end:
                return found[: -len(end)]
            depth += (token.text == "{") - (token.text == "}")
        if found:
            raise InputError(f"{found[0].place}: {''.join(end)} is missing after this. Add it.")
        return found

    def _argument(self) -> list[Token]:
        if self._take("{"):
            return self._until("}")
        token = self._peek()
        return [self._next() or token] if token and token.text != "}" else []

    def _option(self) -> list[Token] | None:
        return self._until("]") if self._take("[") else None

    def _expand(self, call: Token, macro: Macro) -> Iterable[Token]:
        if macro.is_program or not all(map(self._take, macro.ends[0])):
            return [call._replace(depth=PROGRAM)]
        self._end = call.end
        if macro.sized and not self._take("*"):
            self._option()
        values = []
        if macro.default is not None:
            option = self._option()
            values.append(self._placed(macro.default, call) if option is None else option)
        for end in macro.ends[1 + len(values) :]:
            values.append(self._until(*end) if end else self._argument())
        result, body = list[Token](), iter(self._placed(macro.body, call))
        for token in body:
            number = next(body, token) if token.text == "#" else token
            if number is not token and number.text in map(str, range(1, len(values) + 1)):
                result += values[int(number.text) - 1]
            else:
                result.append(number)
        self._count(call, len(result), len(result) - sum(map(len, values)))
        if result:
            result[0] = result[0]._replace(spaced=call.spaced)
        self._waiting += result[::-1]
        return ()

    def _placed(self, body: list[Token], call: Token) -> list[Token]:
        place = call.source, call.start, max(self._end, call.end)
        return [
            Token(x.text, *place, x.spaced, x.depth if x.depth < 0 else call.depth + 1)
            for x in body
        ]

    def _count(self, call: Token, size: int, growth: int) -> None:
        """A loop may run through arguments and add no token, so each call counts as some."""
        self._growth += max(growth, 0) + _CALL
        self._size += size + 1
        if call.depth >= limits.MACRO_DEPTH:
            raise LimitError(
                f"{call.place}: {call.text} expands without end, or over {limits.MACRO_DEPTH} "
                "macros deep. Define it without itself."
            )
        if self._growth > limits.MACRO_TOKENS or self._size > limits.MANUSCRIPT_BYTES:
            raise LimitError(
                f"{call.place}: {call.text} expands without end, or to over "
                f"{limits.MACRO_TOKENS:,} tokens, or {limits.MANUSCRIPT_BYTES:,} with all "
                "macros before it. Nest fewer macros."
            )

    def _set(self, name: str, macro: Macro) -> None:
        if name in self._macros:
            self._hidden[-1].setdefault(name, self._macros[name])
        if name.startswith("\\"):
            self._macros[name] = macro

    def _name(self) -> str:
        """That of the macro being defined. One with @ is a package's own, and is left alone."""
        name, after = spelled(self._argument()).strip(), self._peek()
        return "" if after and after.text == "@" else name

    def _parameters(self) -> tuple[int, list[Token] | None]:
        count = spelled(self._option() or [])
        return int(count) if re.fullmatch("[0-9]", count) else 0, self._option()

    def _define(self, token: Token) -> bool:
        """Whether the token begins a definition, which is then read."""
        text = token.text
        if text in _NEW:
            self._take("*")
            name, parameters, body = self._name(), self._parameters(), self._argument()
            if text != r"\providecommand" or name not in self._macros:
                self._set(name, _macro(body, *parameters))
        elif text in commands("def gdef edef xdef"):
            self._def(at_once=text[1] in "ex", is_global=text[1] in "gx")
        elif text == r"\let":
            name, _, other = self._name(), self._take("="), self._argument()
            frozen = Macro([x._replace(depth=PRIMITIVE) for x in other])
            if spelled(other) in self._switches:
                self._switches[name] = self._switches[spelled(other)]
            elif spelled(other) in (r"\relax", r"\undefined"):
                self._macros.pop(name, None)
            else:
                self._set(name, self._macros.get(spelled(other), frozen))
        elif text == r"\DeclareMathOperator":
            self._take("*")
            name, words = self._name(), self._argument()
            self._set(
                name, Macro([*token.beside(r"\operatorname", "{"), *words, *token.beside("}")])
            )
        elif text == r"\DeclarePairedDelimiter":
            name, left, right = self._name(), self._argument(), self._argument()
            body = [*token.beside(r"\left"), *left, *token.beside("#", "1", r"\right"), *right]
            self._set(name, _macro(body, 1)._replace(sized=True))
        elif text in _XPARSE:
            name, kinds, body = self._name(), texts(self._argument()), self._argument()
            plain = set(kinds) <= {"m"}
            self._set(name, _macro(body, len(kinds)) if plain else Macro([], is_program=True))
        elif text in (r"\newenvironment", r"\renewenvironment"):
            self._take("*")
            name, parameters = self._name(), self._parameters()
            self._set(rf"\begin{{{name}}}", _macro(self._argument(), *parameters))
            self._set(rf"\end{{{name}}}", _macro(self._argument(), 0))
        else:
            return False
        return True

    def _def(self, *, at_once: bool, is_global: bool) -> None:
        name, ends = self._name(), [list[str]()]
        while (token := self._next()) and token.text != "{":
            if token.text == "#" and (after := self._peek()) and after.text.isdigit():
                self._next()
                ends.append([])
            else:
                ends[-1].append(token.text)
        body = self._until("}")
        body = self._expanded(body) if at_once and not _is_program(body) else body
        self._set(name, Macro(body, tuple(map(tuple, ends)), is_program=_is_program(body)))
        for hidden in self._hidden if is_global else ():
            hidden.pop(name, None)

    def _expanded(self, body: list[Token]) -> list[Token]:
        """With the macros as they are now, which is how \\edef stores its text."""
        saved, done = (self._files, self._waiting, self._end), list[Token]()
        self._files, self._waiting = [(None, iter(()), [])], body[::-1]
        while token := self._next():
            if token.text in (r"\noexpand", r"\unexpanded"):
                done += self._argument()
            elif token.depth >= 0 and (macro := self._macros.get(token.text)):
                done += self._expand(token, macro)
            else:
                done.append(token)
        self._files, self._waiting, self._end = saved
        return done

    def _branch(self, token: Token) -> bool:
        """Whether the token belongs to an \\if. Where its value is not known, both parts count."""
        text = token.text
        if text == r"\newif":
            self._switches[self._name()] = False
        elif (match := re.fullmatch(r"\\(\w+)(true|false)", text)) and (
            rf"\if{match[1]}" in self._switches
        ):
            self._switches[rf"\if{match[1]}"] = match[2] == "true"
        elif self._is_if(text):
            value = False if text == r"\if" and self._take("0") else self._switches.get(text)
            if value is not False or self._skip() == r"\else":
                self._taken.append(value is not None)
        elif text == r"\fi" or (text == r"\else" and self._taken[-1:] == [True] and self._skip()):
            del self._taken[-1:]
        else:
            return text == r"\else"
        return True

    def _is_if(self, text: str) -> bool:
        known = commands("if ifx ifnum ifdim ifodd ifcase ifcat ifmmode ifdefined ifcsname ifpdf")
        return text in known or text in self._switches

    def _skip(self) -> str:
        depth = 0
        while token := self._next():
            if not depth and token.text in (r"\else", r"\fi"):
                return token.text
            depth += self._is_if(token.text) - (token.text == r"\fi")
        return ""

    def _input(self, token: Token) -> Iterator[Token]:
        if token.text == r"\endinput":
            self._files[-1] = (self._files[-1][0], iter(()), self._files[-1][2])
            return
        package = token.text == r"\usepackage"
        self._option()
        name = self._file_name()
        for part in name.split(",") if package else [name]:
            try:
                path = self._folder.find(part.strip(), ".sty" if package else ".tex")
            except InputError as error:
                yield from () if package else token.beside(UNREAD + str(error))
                continue
            if package:
                self._definitions_of(path)
                continue
            if path.resolve() in (x[0] for x in self._files) or self._files[limits.INPUT_DEPTH :]:
                raise LimitError(
                    f"{token.place}: {path.name} includes itself, or files are nested over "
                    f"{limits.INPUT_DEPTH} deep. Remove this {token.text}."
                )
            self._files.append((path.resolve(), self._folder.tokens(path), self._waiting))
            self._waiting = []

    def _file_name(self) -> str:
        """With macros that stand for a folder written out."""
        braced = (first := self._peek()) is not None and first.text == "{"
        tokens = self._argument()
        while not braced and (x := self._peek()) and not x.spaced and x.text[0] != "\\":
            tokens += [self._next() or x]
        parts = (self._macros[x.text].body if x.text in self._macros else [x] for x in tokens)
        return spelled([x for part in parts for x in part]).strip(' "')

    def _definitions_of(self, path: Path) -> None:
        """Take the definitions from a package of the author's own, and nothing else."""
        saved = self._files, self._waiting
        self._files, self._waiting = [(path, self._folder.tokens(path), [])], []
        depth = 0
        while token := self._next():
            depth += (token.text == "{") - (token.text == "}")
            if depth <= 0:
                self._define(token)
        self._files, self._waiting = saved
