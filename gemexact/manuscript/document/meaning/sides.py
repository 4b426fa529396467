"""The sides of one chain as formulas, and whether the chain defines the first."""

from __future__ import annotations

from typing import NamedTuple

from gemexact.errors import InputError
from gemexact.formula.nodes import Call, Name, Node, is_infinite
from gemexact.formula.tex import AmbiguousLatex
from gemexact.formula.tex.constants import constrained
from gemexact.manuscript.document.meaning import defining, domains, prose, symbols
from gemexact.manuscript.document.meaning.comments import Requests
from gemexact.manuscript.document.meaning.conditions import combined, read_remarks, untouched
from gemexact.manuscript.document.meaning.heads import whole_head
from gemexact.manuscript.document.meaning.notation import Definition, Formula, Notation
from gemexact.manuscript.document.structure.chains import Chain
from gemexact.manuscript.document.structure.layout import DEFINED_AS, DEFINES, RELATIONS
from gemexact.manuscript.document.structure.tokens import Tokens, texts

# That one of these stands alone on one side does not make it a factor on another.
_NO_FACTORS = frozenset([*"eiBEPOofgd", "gamma", "pi", "oo", "psi", "zeta"])


class Setting(NamedTuple):
    """What holds where a chain stands."""

    notation: Notation
    vocabulary: prose.Vocabulary
    place: defining.Place
    requests: Requests
    given: list[Node]
    equations: list[Node]  # Those of the prose near it.
    solved: set[str]  # The symbols that later rows, or the next display, solve for.
    symbols: set[str]  # Those that stand on their own in its display so far.
    pochhammer: str  # What a comment has said of (x)_n.


class Sides:
    """Each side is a formula, or the error that says why it is none."""

    def __init__(self, chain: Chain, setting: Setting) -> None:
        self.chain, self.setting, self.notation = chain, setting, setting.notation
        defining.settle_pochhammer(self.notation, chain.sides)
        self.notation.pochhammer = setting.pochhammer or self.notation.pochhammer
        self.remarks = read_remarks(chain.remarks, chain.words)
        bounded = symbols.take_remarks(self.notation, self.remarks.clauses)
        symbols.take_related(self.notation, chain.sides, texts(chain.signs))
        standing = setting.given if self.remarks.given else untouched(setting.given, bounded)
        self.given = combined(standing, self.remarks.given)
        for name in constrained(self.given):
            self.notation.taken.setdefault(name, chain.signs[0].line)
        self.symbols = {name for x in self.given for name in x.names()}
        self.symbols -= {"pi", *self.notation.given_functions}
        self.read = list(map(self._read, chain.sides))
        for side in self.read:
            setting.symbols.update(side.tree.names() if isinstance(side, Formula) else ())
        self.symbols |= setting.symbols - _NO_FACTORS
        for i, side in enumerate(self.read):
            self.read[i] = self._read(chain.sides[i]) if isinstance(side, AmbiguousLatex) else side
        self.head = whole_head(chain.sides[0])
        number = self.notation.find(self.head) if self.head and self.tree(0) else None
        # The definition that the first side has already.
        self.earlier: Definition | None = (
            None if number is None else self.notation.functions[number]
        )
        self.defines = self._defines()

    def _read(self, tokens: Tokens) -> Formula | InputError:
        try:
            formula = self.notation.read(tokens, self.symbols) if tokens else None
        except InputError as error:
            return error
        except RecursionError:
            return InputError("it is nested too deep.")
        if formula is None or is_infinite(formula.tree):
            return InputError(f"a side is {'infinite' if formula else 'empty'}.")
        return formula

    def tree(self, place: int) -> Node | None:
        """The formula of a side, if it has one."""
        side = self.read[place] if 0 <= place < len(self.read) else None
        return side.tree if isinstance(side, Formula) else None

    def is_name(self, place: int) -> bool:
        """Whether the side is a symbol that the sides next to it do not hold."""
        tree, others = self.tree(place), filter(None, map(self.tree, (place - 1, place + 1)))
        return isinstance(tree, Name) and not any(tree.text in x.names() for x in others)

    def _defines(self) -> bool:
        """Whether the first side is a name that gets its meaning here."""
        first, second, sign = self.tree(0), self.tree(1), self.chain.signs[0].text
        if not self.head or RELATIONS.get(sign) != "==" or sign == DEFINES:
            return False
        if sign == DEFINED_AS:
            return not defining.is_usual_function(first, second)
        if self.setting.requests.identity or self.earlier:
            return False
        if isinstance(first, Name):
            return self.is_name(0)
        if isinstance(first, Call):
            is_general = all(isinstance(x, Name) for x in first.args)
            is_general &= not (second and prose.says_usual(self.chain.display, str(first.label)))
            return is_general and not defining.is_usual_function(first, second)
        if all(map(self.notation.name, self.head.arguments)):
            return first is None or not self.notation.given_functions
        return first is None and not isinstance(self.read[0], AmbiguousLatex)

    @property
    def renamed(self) -> Definition | None:
        """The earlier definition of the first side, if the chain may replace it."""
        if not (earlier := self.earlier) or not self.head:
            return None
        is_general = all(map(self.notation.name, earlier.arguments(self.head) or []))
        stays = earlier.firm and earlier.declared and earlier.section == self.setting.place.section
        stays &= not prose.says_new_case(self.chain.display)
        return earlier if is_general and not stays else None

    def keep_definitions(self) -> None:
        """Let later steps use what the chain defines."""
        chain, signs = self.chain, [RELATIONS.get(x.text) for x in self.chain.signs]
        equal = next((i for i, x in enumerate(signs) if x != "=="), len(signs))
        if self.head and equal and (self.defines or self.renamed):
            declared = prose.says_definition(chain.display.lead) or "where" in chain.words
            declared |= chain.signs[0].text == DEFINED_AS
            readable = [i for i in range(1, equal + 1) if self.tree(i) and not self.is_name(i)]
            place = (readable or [1])[0 if declared else -1]
            is_recurrence = defining.is_recursive(self.head, chain.sides[1])
            if self.tree(place) or ((self.defines or declared) and not is_recurrence):
                self._keep(0, place, declared=declared)
            elif self.renamed and not is_recurrence and prose.says_new_case(chain.display):
                self.renamed.end()
        for i, sign in enumerate(chain.signs):
            if sign.text == DEFINES:
                self._keep(i + 1, i, declared=True)

    def _keep(self, name: int, place: int, *, declared: bool) -> None:
        chain, formula, remarks = self.chain, self.read[place], self.remarks
        body = formula if isinstance(formula, Formula) and not remarks.unread else None
        to_solve = chain.implied or prose.to_solve(chain.display, elementary=False)
        firm = not (remarks.given or remarks.unread or to_solve)
        sides, where = (chain.sides[name], chain.sides[place]), self.setting.place
        earlier = None if name else self.renamed
        if earlier and earlier.limited and remarks.given and body and body.tree != earlier.body:
            body = None  # These may be the cases of one definition.
        if found := defining.define(
            self.notation, *sides, body, where, declared=declared, firm=firm
        ):
            sentences = (chain.display.lead, chain.display.after)
            domains.limit(self.notation, found, remarks.given, sentences)
