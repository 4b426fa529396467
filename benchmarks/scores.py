"""Count the test statements that gemexact, SymPy and Maxima get right, get wrong and leave open.

A peer simplifies left - right, with the statement's assumptions as far as it can take them. It has
10 s. No question is answered: it is an error, which ends the method that asked. The peer's last
result is read as follows.

- "true": zero, or a Piecewise whose zero branches hold at every admitted point that is tried.
- "false": a report of divergence, or a result or branch that is free of sums and is non-zero at an
  admitted point. This script tries the points on the peer's behalf.
- "conditional": a Piecewise that is zero at some admitted points, and not "false" at the others.

An answer is right if it is the verdict. It is wrong if it contradicts the verdict: "true" for a
refuted or conditional statement, or "false" for a proved one. Anything else is open. The verdicts
follow gemexact's conventions for reversed ranges, 0^0 and binomials of negative integers, so a peer
with other conventions can be "wrong" without a mistake.

With --list, the wrong answers are printed too.
"""

import json
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from random import Random

import sympy
from gmpy2 import mpq
from sympy.core.function import AppliedUndef

from gemexact import prove
from gemexact.checker.conventions import read_statement
from gemexact.formula.nodes import Add, Binder, Call, Inverse, Mul, Name, Neg, Power
from gemexact.formula.numbers import Pole, Unknown
from gemexact.formula.twins import stirling2
from gemexact.formula.values import Scope, compiled
from gemexact.proof.refute.points import numerals
from gemexact.proof.whole_numbers import whole_numbers

HERE = Path(__file__).resolve().parent
STATEMENTS = HERE.parent / "tests" / "proof" / "statements.json"
SECONDS = 10
POINTS = 60
ANSWERS = {"proved": "true", "refuted": "false", "conditional": "conditional"}
WRONG = {("true", "refuted"), ("true", "conditional"), ("false", "proved")}
REALS = [sympy.Rational(x) for x in ("-2", "-1/2", "0", "1/5", "1/2", "1", "3/2", "7/3", "5")]
UNEVALUATED = (sympy.Sum, sympy.Product, AppliedUndef)
# Maxima puts every question through this function.
NO_QUESTIONS = ':lisp (defun retrieve (&rest question) (merror "a question"))\n'


def written(x, maxima=False):
    """A tree as text for a peer. A name gets a prefix, since lambda and N mean something there."""
    args = [written(argument, maxima) for argument in x.args]
    if isinstance(x, Name):
        constants = {"oo": "inf", "pi": "%pi", "EulerGamma": "%gamma", "GoldenRatio": "%phi"}
        constants = constants if maxima else {name: name for name in constants}
        return constants.get(x.text, f"v_{x.text}")
    if isinstance(x, Binder):
        name, term, span = type(x).__name__, args[0], ", ".join(args[1:])
        return f"{name.lower()}({term}, {span})" if maxima else f"{name}({term}, ({span}))"
    if isinstance(x, Call):
        return f"{x.label}({', '.join(args)})"
    if isinstance(x, Neg | Inverse):
        return f"({'-' if isinstance(x, Neg) else '1/'}{args[0]})"
    sign = {Add: "+", Mul: "*", Power: "^"}.get(type(x)) or x.text.replace("==", "-")
    return f"({sign.join(args)})" if args else x.text


class Problem:
    """A statement whose `given` holds only inequalities and declarations."""

    def __init__(self, entry):
        statement = read_statement(entry["statement"], entry.get("given", ""))
        self.statement = statement = statement.assuming(whole_numbers(statement))
        relations = [sympy.sympify(written(x)) for x in statement.relations]
        below_zero = {str(x.gts) for x in relations if x.lts.is_negative}
        counts = (statement.counts | statement.limits) & statement.integers
        self.counts = sorted(x for x in counts if f"v_{x}" not in below_zero)
        self.symbols, reals = {}, set(statement.symbols) - statement.integers
        for name in statement.typed.names() | set(statement.symbols):
            self.assume(f"v_{name}", "real" if name in reals else "integer")
        for name in self.counts:
            self.assume(f"v_{name}", "nonnegative")
        for x in relations:  # A symbol of SymPy can carry its sign, and no other bound.
            if x.gts.is_Symbol and (low := self.read(str(x.lts))).is_nonnegative:
                strict = low.is_positive or "=" not in x.rel_op
                self.assume(str(x.gts), "positive" if strict else "nonnegative")
        self.numbers = {y for x in relations for y in x.atoms(sympy.Rational)}
        self.numbers |= {
            sympy.S(int(x.p) + i) for x in numerals(statement) for i in (0, 1) if x <= 100
        }

    def assume(self, name, fact):
        known = self.symbols[name].assumptions0 if name in self.symbols else {}
        self.symbols[name] = sympy.Symbol(name, **known | {fact: True})

    def read(self, text):
        return sympy.sympify(text, self.symbols | {"stirling2": stirling2})

    def points(self):
        """Admitted points at which both sides may be defined."""
        statement, random = self.statement, Random(0)
        integers = [*map(sympy.Integer, range(-2, 6)), *sorted(x for x in self.numbers if x.q == 1)]
        reals = [*REALS, *sorted(self.numbers)]
        for _ in range(100 * POINTS):
            point = {
                x: random.choice(integers if x in statement.integers else reals)
                for x in statement.symbols
            }
            scope = Scope({x: mpq(value.p, value.q) for x, value in point.items()})
            if all(point[x] >= 0 for x in self.counts) and all(
                sympy.Rel(*(sympy.Rational(str(compiled(y)(scope))) for y in x.args), x.text)
                for x in statement.relations
            ):
                with suppress(Pole):
                    with suppress(Unknown):
                        compiled(statement.difference)(scope)
                    yield {self.symbols[f"v_{x}"]: value for x, value in point.items()}


class OutOfTime(BaseException):
    """SymPy catches an `Exception` in many places."""


@contextmanager
def attempt():
    """Leave the block at an error, or when its time is up."""

    def stop(*_):
        raise OutOfTime

    handler = signal.signal(signal.SIGALRM, stop)
    signal.alarm(SECONDS)
    try:
        with suppress(Exception, OutOfTime):
            yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, handler)


def sympy_result(problem):
    result = None
    with attempt():
        result = problem.read(written(problem.statement.typed)).doit()
        result = sympy.simplify(result)
        for way in (sympy.combsimp, sympy.expand_func, lambda x: x.rewrite(sympy.gamma)):
            if sympy.simplify(way(result)) == 0:
                return sympy.S.Zero
    return result


def maxima_result(problem):
    statement = problem.statement
    facts = [f"v_{x} >= 0" for x in problem.counts]
    facts += [written(x, maxima=True) for x in statement.relations]
    script = f'{NO_QUESTIONS}load("{HERE / "scores.mac"}")$\n'
    script += "".join(f"declare(v_{x}, integer)$\n" for x in sorted(statement.integers))
    script += f"assume({', '.join(facts)})$ decide({written(statement.typed, maxima=True)})$\n"
    try:
        output = subprocess.run(
            ["maxima", "--very-quiet"], input=script.encode(), capture_output=True, timeout=SECONDS
        ).stdout
    except subprocess.TimeoutExpired as stopped:
        output = stopped.stdout or b""
    results = re.findall(r"^@(.*)\n", output.decode(), re.MULTILINE)
    if not results:
        return sympy.oo if b"divergent" in output else None
    text = re.sub(r"psi\[(\d+)\]\(", r"polygamma(\1, ", results[-1])
    names = {"%pi": "pi", "%e": "E", "%i": "I", "%gamma": "EulerGamma", "inf": "oo", "minf": "-oo"}
    names |= {"%phi": "GoldenRatio", "pochhammer": "rf", "harmonic_number": "harmonic"}
    names |= {"fib": "fibonacci", "belln": "bell", "log_gamma": "loggamma"}
    text = re.sub(r"gen_harmonic_number\((\w+),([^()]*)\)", r"harmonic(\2, \1)", text)
    with attempt():
        return problem.read(re.sub(r"%?\w+", lambda word: names.get(word[0], word[0]), text))


def has_pole(result, point):
    """There, evaluating would take 0 times infinity for 0, and blame the peer."""
    lower = [b.xreplace(point) for x in result.atoms(sympy.hyper) for b in x.bq]
    calls = (x.xreplace(point) for x in result.atoms(sympy.gamma, sympy.factorial))
    return any(b.is_integer and b <= 0 for b in lower) or sympy.zoo in calls


def answer_of(result, problem):
    if result is None:
        return None
    if result == 0:
        return "true"
    if result.has(sympy.oo, -sympy.oo) and not result.has(
        sympy.Sum, sympy.Product, sympy.Piecewise
    ):
        return "false"
    zeros = []
    with attempt():
        result = sympy.piecewise_fold(result)
        branches = result.args if isinstance(result, sympy.Piecewise) else [(result, sympy.true)]
        for point in islice(problem.points(), POINTS):
            with suppress(ArithmeticError, StopIteration, TypeError, ValueError):
                branch = next(x for x, condition in branches if condition.subs(point))
                zeros.append(branch == 0)
                if not branch.has(*UNEVALUATED) and not has_pole(branch, point):
                    value = branch.xreplace(point).evalf(50, strict=True)
                    if value.is_finite and value.is_comparable and abs(value) > 1e-40:
                        return "false"
    return ("true" if all(zeros) else "conditional") if any(zeros) else None


def ours(entry):
    status = prove(entry["statement"], entry.get("given"), time_limit=SECONDS).status
    return ANSWERS.get(status), status


def peer(simplified):
    def side(entry):
        problem = Problem(entry)
        result = simplified(problem)
        return answer_of(result, problem), str(result).replace("v_", "")

    return side


# A side is a function of an entry, which returns its answer and the result behind it.
SIDES = {"gemexact": ours, "SymPy": peer(sympy_result), "Maxima": peer(maxima_result)}


def score(answer, verdict):
    return (
        "right" if answer == ANSWERS[verdict] else "wrong" if (answer, verdict) in WRONG else "open"
    )


def main(options):
    if not shutil.which("maxima"):
        sys.exit("The scores need Maxima. On Debian: apt-get install maxima maxima-share")
    entries = json.loads(STATEMENTS.read_text(encoding="utf-8"))
    valid = [x for x in entries if x["verdict"] != "error"]
    kept = [x for x in valid if not re.search(r"stirling\(|size|total|hyper", x["statement"])]
    kept = [x for x in kept if "==" in x["statement"]]
    wrong = []
    print("| Set | Statements | System | Right | Wrong | Open |")
    print("|---|---|---|---|---|---|")
    for group in ("core", "wider", "papers"):
        chosen = [x for x in kept if x["set"] == group]
        start = f"| {group} | {len(chosen)}"
        for name, side in SIDES.items():
            counts = Counter()
            for entry in chosen:
                answer, result = side(entry)
                counts[outcome := score(answer, entry["verdict"])] += 1
                if outcome == "wrong":
                    wrong.append(f"- {name} says {answer}, from `{result}`: `{entry}`")
            cells = " | ".join(str(counts[x]) for x in ("right", "wrong", "open"))
            print(f"{start} | {name} | {cells} |", flush=True)
            start = "| |"
    errors, others = len(entries) - len(valid), len(valid) - len(kept)
    print(
        f"\nLeft out: {errors} statements that are errors, and {others} that a peer cannot state."
    )
    if "--list" in options:
        print("", *wrong, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
