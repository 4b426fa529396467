"""TOML files of labelled statements. docs/verification.md describes the format."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from gemexact import limits
from gemexact.algebra.clock import GIVING_UP, briefly
from gemexact.checker.conventions import read_statement
from gemexact.checker.statement import given_items, parse_statement
from gemexact.errors import AmbiguityError, InputError, LimitError, located, quote
from gemexact.formula.nodes import Name, Node
from gemexact.formula.parser import parse
from gemexact.formula.reading import is_format_1, plain, plain_conditions
from gemexact.formula.tex import Translation
from gemexact.formula.unparse import unparse
from gemexact.manuscript.definitions import (
    Definition,
    define,
    instance,
    is_about_compositions,
    own_names,
    written_out,
)
from gemexact.proof.prove import admitted

FORMAT = 1
_FILE_KEYS = ("format", "title", "note", "given", "define", "statement", "remark")
_REMARK_KEYS = ("label", "also", "note")
_KEYS = (*_REMARK_KEYS, "topic", "claim", "printed", "given", "assumes", "uses")
_PART_KEYS = ("claim", "given", "let")


def _mentions(x: Node, functions: set[str]) -> set[str]:
    """Its symbols, and those of the author's own functions that it calls."""
    return x.names() | functions.intersection(str(y.label) for y in x.walk() if y.args)


@dataclass(frozen=True, eq=False)
class Part:
    """One equation as it was typed, with its own conditions and those that it shares."""

    claim: str
    lets: Mapping[str, str]
    own: tuple[str, ...]
    shared: tuple[str, ...]
    definitions: Mapping[str, Definition]
    notes: tuple[str, ...] = ()  # The conventions by which its LaTeX was read.

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "texts"}

    @property
    def typed(self) -> str:
        """The claim and its `let` equations, as they were typed."""
        return ", ".join([self.claim, *(f"{name} == {x}" for name, x in self.lets.items())])

    @cached_property
    def texts(self) -> tuple[str, str]:
        """The claim and its conditions, with the definitions written out."""
        hidden = own_names(self.definitions)
        expand = partial(written_out, definitions=self.definitions)
        tree, values = expand(typed := parse(self.claim, hidden)), {}
        for key, formula in self.lets.items():
            if not isinstance(name := parse(key), Name) or name.text not in tree.names():
                raise InputError(f"let: {quote(key)} is no symbol of the claim. Name one that is.")
            values[name.text] = expand(parse(formula, hidden))
        tree = instance(tree, values)
        text = self.claim if tree == typed else unparse(tree)
        own, shared = (
            [
                instance(expand(item), values)
                for given in texts
                for item in given_items(given, hidden)
            ]
            for texts in (self.own, self.shared)
        )
        # A shared condition counts where it bears on the claim, perhaps through other conditions.
        heads = [item for item in (*shared, *own) if str(item.label).lower() == "function"]
        bare = parse_statement(text, ", ".join(map(unparse, heads)), constants=False)
        functions = set().union(*(item.names() for item in heads))
        declared = [x.over([name]) for x in shared if x in heads for name in x.args]
        shared = [*declared, *(x for x in shared if x not in heads)]
        shared = [item for item in shared if bare.has_parts or not is_about_compositions(item)]
        mentions = partial(_mentions, functions=functions)
        symbols = set(bare.symbols).union(mentions(tree) & functions, *map(mentions, own))
        for item in shared * len(shared):
            if (mentions(item) & functions or mentions(item)) & symbols:
                symbols |= mentions(item)
        bearing = [item for item in shared if mentions(item) <= symbols]
        return text, ", ".join(dict.fromkeys(map(unparse, (*bearing, *own))))


@dataclass(frozen=True, eq=False)
class Source:
    """What the entries of one file share. Only a built-in one has a `prefix`."""

    title: str
    note: str
    definitions: Mapping[str, Definition]
    prefix: str

    def full_label(self, label: str) -> str:
        return label if ":" in label else self.prefix + label


class Entry(NamedTuple):
    """A statement, or a `remark` that is only listed. Only a built-in one has `compare`."""

    source: Source
    label: str
    also: tuple[str, ...]
    note: str
    remark: bool
    topic: str = ""
    parts: tuple[Part, ...] = ()
    printed: Part | None = None
    assumes: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    compare: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Labels match whatever their case, spaces and brackets, and Lemma is Lem."""
    short = {"corollary": "cor", "theorem": "thm", "lemma": "lem", "appendix": "app"}
    words = re.sub(
        r"[a-z]+\.?(?= )|[a-z]+", lambda m: short.get(m[0], m[0].rstrip(".")), label.lower()
    )
    return re.sub(r"[\s()]", "", words)


@dataclass(frozen=True)
class Paper:
    """The entries of one or several sources."""

    entries: tuple[Entry, ...]

    @cached_property
    def _labelled(self) -> dict[str, Entry]:
        return {e.source.full_label(x): e for e in self.entries for x in (e.label, *e.also)}

    def find(self, label: object) -> tuple[Entry, str]:
        """The entry, and the one of its labels that was asked for."""
        if not isinstance(label, str):
            raise InputError(f'the label {quote(label)} is not text. Write it in quotes, as "4.3".')
        known, first = self._labelled, self.entries[0].source.prefix
        for spell in (lambda x: x.removeprefix(first), str, lambda x: x.partition(":")[2]):
            names = [name for name in known if label_key(spell(name)) == label_key(label) != ""]
            if len(names) == 1:
                return known[names[0]], names[0]
        near = names or get_close_matches(
            label, [name.removeprefix(first) for name in known], n=3, cutoff=0.5
        )
        remedy = (
            f"Did you mean {' or '.join(near)}?" if near else "Verify with no label to list them."
        )
        raise InputError(f"no statement has the label {quote(label)}. {remedy}")

    def group(self, name: object) -> list[Entry]:
        """The built-in statements with the prefix that `name` is, such as "IM:" or "IM"."""
        prefix = label_key(name).removesuffix(":") + ":" if isinstance(name, str) else None
        statements = (entry for entry in self.entries if entry.source.prefix and not entry.remark)
        return [e for e in statements if prefix and label_key(e.label).startswith(prefix)]

    def used_by(self, entry: Entry) -> list[Entry]:
        """The entries that an entry rests on, directly or not."""
        found = [entry]
        used: dict[str, Entry] = {}
        for user in found:
            for other, _ in map(self.find, user.uses):
                if other.label not in used:
                    found.append(used.setdefault(other.label, other))
        return list(used.values())


def _table(value: object, keys: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"expected a table with {', '.join(keys)}, and found {quote(value)}.")
    table = {key.lower(): item for key, item in value.items()}
    if len(table) < len(value):
        raise InputError("a key stands twice, in different letter cases. Remove one.")
    for key in table.keys() - set(keys):
        near = get_close_matches(key, keys, n=1)
        remedy = f"Did you mean {near[0]}?" if near else f"The keys are {', '.join(keys)}."
        raise InputError(f"unknown key {quote(key)}. {remedy}")
    return table


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    items = _list(table.get(key, []))
    if not all(isinstance(item, str) for item in items):
        raise InputError(f'{key} must be text in quotes, as {key} = "...".')
    printable = ("".join(c if c.isprintable() else " " for c in item) for item in items)
    return tuple(filter(None, (" ".join(item.split()) for item in printable)))


def _text(table: Mapping[str, Any], key: str) -> str:
    if isinstance(table.get(key), list):
        raise InputError(f"{key} takes one text here, and no list.")
    return " ".join(_texts(table, key))


def _formulas(table: Mapping[str, Any], key: str) -> dict[str, str]:
    found = table.get(key, {})
    if not isinstance(found, dict):
        raise InputError(f'{key} must be a table of name = "formula".')
    return {name: _text(found, name) for name in found}


def _in_plain_text(part: Part) -> Part:
    """The part with the LaTeX of its claim and conditions translated."""
    functions = {name for name, x in part.definitions.items() if x.parameters}
    symbols = {*part.definitions, *part.lets} - functions
    notes: list[str] = []

    def read(text: str, reader: Callable[..., Translation] = plain_conditions) -> str:
        if is_format_1(text):
            return text
        found = reader(text, functions=functions, symbols=symbols)
        notes.extend(found.notes)
        return found.text

    own, shared = tuple(map(read, part.own)), tuple(map(read, part.shared))
    claim = read(part.claim, partial(plain, given=", ".join((*shared, *own))))
    return Part(claim, part.lets, own, shared, part.definitions, tuple(notes))


def _part(value: object, shared: tuple[str, ...], source: Source) -> Part:
    table = _table({"claim": value} if isinstance(value, str) else value, _PART_KEYS)
    lets, own = _formulas(table, "let"), _texts(table, "given")
    part = Part(_text(table, "claim"), lets, own, shared, source.definitions)
    if not source.prefix:  # A user's mistakes are all found before any proof is begun.
        part = _in_plain_text(part)
        with suppress(AmbiguityError, *GIVING_UP), briefly():
            admitted(read_statement(*part.texts))
    return part


def _entry(value: object, given: tuple[str, ...], source: Source, *, remark: bool) -> Entry:
    keys = _REMARK_KEYS if remark else (*_KEYS, *["compare"] * bool(source.prefix))
    table = _table(value, keys)
    if not label_key(label := _text(table, "label")):
        raise InputError('it has no label. Add one, as label = "2.14".')
    given += _texts(table, "given")
    parts = tuple(_part(claim, given, source) for claim in _list(table.get("claim", [])))
    if not (remark or parts or table.get("compare")):
        raise InputError(
            'it has no claim. Add one, as claim = "LEFT == RIGHT", or make it a [[remark]].'
        )
    with located("printed"):
        printed = _part(table["printed"], given, source) if "printed" in table else None
        if printed and printed.notes:  # The verdict on a misprint has no place for assumptions.
            raise InputError(f"its LaTeX assumes that {printed.notes[0]}. Write plain text.")
    assumes, *lists = (_texts(table, key) for key in ("assumes", "uses", "compare"))
    assumes += tuple(f"in the LaTeX, {x}".replace("`", "") for part in parts for x in part.notes)
    also, note, topic = _texts(table, "also"), _text(table, "note"), _text(table, "topic")
    return Entry(
        source, source.full_label(label), also, note, remark, topic, parts, printed, assumes, *lists
    )


def _entries(content: str, prefix: str = "") -> list[Entry]:
    try:
        table = _table(tomllib.loads(content.replace("\N{NO-BREAK SPACE}", " ")), _FILE_KEYS)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = " Put text with a backslash in 'single quotes'." if "\\" in str(error) else ""
        raise InputError(f"this is not TOML: {error}.{hint}") from None
    if table.get("format", FORMAT) != FORMAT:
        raise InputError(f"this version reads format {FORMAT} only. Use a later gemexact.")
    definitions = define(_formulas(table, "define"))
    source = Source(_text(table, "title"), _text(table, "note"), definitions, prefix)
    with located("given"):
        _part({"claim": "0 == 0", "given": table.get("given", [])}, (), source)
    entries, seen = [], set()
    for kind in ("statement", "remark"):
        for place, value in enumerate(_list(table.get(kind, [])), 1):
            label = value.get("label") if isinstance(value, dict) else None
            with located(f"{kind} {quote(label) if label else f'number {place}'}"):
                entries.append(
                    _entry(value, _texts(table, "given"), source, remark=kind == "remark")
                )
                for name in map(label_key, (entries[-1].label, *entries[-1].also)):
                    if name in seen:
                        raise InputError("one of its labels is taken. Give each its own.")
                    seen.add(name)
    if all(entry.remark for entry in entries):
        raise InputError("it holds no statement. Begin each with a line [[statement]].")
    return entries


def _paper(entries: list[Entry]) -> Paper:
    paper = Paper(tuple(entries))
    for entry in entries:
        with located(f"statement {quote(entry.label)}: uses"):
            if entry in paper.used_by(entry):
                raise InputError("it uses itself, directly or through others. Break the circle.")
    return paper


def read_paper(path: str | os.PathLike[str]) -> Paper:
    """The statements of a user's TOML file, each checked for mistakes of form."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{quote(path)} is not the name of a file.")
    with located(os.fspath(path)):
        try:
            with open(path, encoding="utf-8-sig") as stream:
                content = stream.read(limits.FILE_CHARACTERS + 1)
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}. Check its name.") from error
        except UnicodeError:
            raise InputError("it is not UTF-8 text. Save it as UTF-8.") from None
        if len(content) > limits.FILE_CHARACTERS:
            raise LimitError(f"it has over {limits.FILE_CHARACTERS:,} characters. Split it.")
        return _paper(_entries(content))


def joined_paper(texts: Mapping[str, str]) -> Paper:
    """One paper from the texts of built-in files, each under the prefix that its labels get."""
    return _paper([entry for prefix, text in texts.items() for entry in _entries(text, prefix)])
