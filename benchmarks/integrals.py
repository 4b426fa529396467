"""Time `integrate` beside SymPy's and Maxima's, judge each answer by mpmath, and print two tables.

Our side also proves its result. Each call is timed in a new process, after one other integral.
Exits with 1 if an answer of ours is wrong, or the mean is below its floor, which lies a little
under what we reach. Words on the command line select the jobs that contain them.
"""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from statistics import geometric_mean
from typing import NamedTuple

import mpmath
import sympy

RUNS, CAP, TARGET, FLOOR = 3, 10, 2, 0.18


class Job(NamedTuple):
    """Every symbol is positive, n and k are integers, and `below_one` is also less than 1."""

    name: str
    integrand: str
    low: str = "0"
    high: str = "oo"
    below_one: str = ""
    diverges: bool = False

    @property
    def symbols(self):
        return sorted(set(re.findall(r"\b[a-w]\b", f"{self.integrand} {self.low} {self.high}")))


JOBS = [
    Job("Beta", "x^(a - 1)*(1 - x)^(b - 1)", high="1"),
    Job("Beta on (0, t)", "x^(a - 1)*(t - x)^(b - 1)", high="t"),
    Job("Beta on (0, ∞)", "x^(a - 1)/(1 + x)^(a + b)"),
    Job("Beta in a power", "x^(a - 1)*(1 - x^p)^(b - 1)", high="1"),
    Job("Moment of a stick", "x^(n - a)*(1 - x)^(t + a - 1)", high="1", below_one="a"),
    Job("Coalescent rate", "x^(k - 1)*(1 - x)^n", high="1"),
    Job("Gamma", "x^(a - 1)*exp(-c*x)"),
    Job("Weibull moment", "x^(s - 1)*exp(-c*x^p)"),
    Job("Inverse gamma", "x^(-a - 1)*exp(-b/x)"),
    Job("Gaussian moment", "x^2*exp(-(x - m)^2/2)", low="-oo"),
    Job("Stable exponent", "(1 - exp(-t*x))*x^(-1 - a)", below_one="a"),
    Job("Generalized gamma exponent", "(1 - exp(-t*x))*exp(-x)*x^(-1 - a)", below_one="a"),
    Job("Gamma exponent", "(1 - exp(-t*x))*exp(-x)/x"),
    Job("Mean of K_n", "(1 - (1 - x)^n)*(1 - x)^(t - 1)/x", high="1"),
    Job("Yule-Simon mixture", "exp(-(r + 1)*x)*(1 - exp(-x))^(k - 1)"),
    Job("Negative binomial stable EPPF", "x^(k*a - 1)*(1 + x^a)^(-r - k)"),
    Job("Beta with a logarithm", "x^(a - 1)*(1 - x)^(b - 1)*log(x)", high="1"),
    Job("Gamma with a squared logarithm", "x^(s - 1)*exp(-x)*log(x)^2"),
    Job("Two logarithms", "log(x)*log(1 - x)", high="1"),
    Job("Tail of a power", "x^(-1 - a)", low="t"),
    Job("By parts", "x^2*exp(-c*x)", high="t"),
    Job("Partial fractions", "1/((x + 1)*(x + 3))"),
    Job("Polynomial", "x^2*(1 - x)", high="1"),
    Job("Arctangent", "1/(1 + x^2)", high="1"),
    Job("Pole inside", "1/(x - 1)^2", high="2", diverges=True),
    Job("Odd pole", "1/(x - 1)", high="2", diverges=True),
    Job("Past the edge", "(1 - exp(-x))*x^(-2 - a)", diverges=True),
]
WARM_UP = Job("", "x^b*exp(-2*x)*(1 + x)")
POINT = {"a": "3/5", "b": "7/4", "c": "3/2", "p": "5/4", "r": "6/5", "s": "8/5", "t": "9/4"}
POINT |= {"m": "1/3", "n": "4", "k": "3"}
TIMED = """
import json, sys, time
jobs = json.loads(sys.argv[1])
{setup}
for job in jobs:
    start = time.perf_counter()
    answer = solve(*job)
print(time.perf_counter() - start, answer, sep="\\n")
"""
OURS = """
from gemexact import integrate
def solve(f, low, high, symbols, below_one):
    given = [f"integer({x}), {x} > 0" if x in "nk" else f"{x} > 0" for x in symbols]
    found = integrate(f"Integral({f}, (x, {low}, {high}))", given + [f"{x} < 1" for x in below_one])
    return "oo" if found.verdict.status == "refuted" else found.closed_text
"""
# SymPy cannot assume a < 1. It answers with a Piecewise, which is then judged at such a point.
SYMPY = """
from sympy import Symbol, integrate, sympify
def solve(f, low, high, symbols, below_one):
    own = {x: Symbol(x, positive=True, **{"integer": True} if x in "nk" else {}) for x in symbols}
    f, x, low, high = (sympify(y, own) for y in (f, "x", low, high))
    return integrate(f, (x, low, high))
"""
NAMES = {"%pi": "pi", "%e": "E", "%i": "I", "%gamma": "EulerGamma", "inf": "oo", "minf": "-oo"}
NAMES |= {"gamma_incomplete": "uppergamma"}


def run(command, script=None):
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            command, input=script, text=True, capture_output=True, check=False, timeout=CAP
        )
        return done.stdout.strip().splitlines()
    return []


def python_side(setup, job):
    jobs = [[x.integrand, x.low, x.high, x.symbols, x.below_one] for x in (WARM_UP, job)]
    lines = run([sys.executable, "-c", TIMED.format(setup=setup), json.dumps(jobs)])
    return (float(lines[0]), lines[1]) if len(lines) == 2 else (CAP, None)


def maxima_side(job):
    """A question that the assumptions leave open ends the call, and counts as no answer."""

    def call(x):
        ends = (end.replace("-oo", "minf").replace("oo", "inf") for end in (x.low, x.high))
        return f"integrate({x.integrand}, x, {', '.join(ends)})"

    symbols = sorted({*job.symbols, *WARM_UP.symbols})
    kinds = (f"declare({x}, {'integer' if x in 'nk' else 'noninteger'})$" for x in symbols)
    facts = [f"{x} >= 1" if x in "nk" else f"{x} > 0" for x in symbols]
    lines = run(
        ["maxima", "--very-quiet"],
        f""":lisp (defun retrieve (question flag) (merror "a question"))
        display2d: false$ linel: 10000$ {" ".join(kinds)}
        assume({", ".join(facts + [f"{x} < 1" for x in job.below_one])})$ {call(WARM_UP)}$
        [began, calls]: [elapsed_real_time(), 0]$
        do (
            answer: errcatch({call(job)}), calls: calls + 1, spent: elapsed_real_time() - began,
            if spent >= 0.3 then return()
        )$
        printf(true, "~%~f~%~a~%", spent/calls, string(answer))$
        """,
    )
    if len(lines) < 2 or not lines[-1].startswith("["):
        return CAP, None
    if lines[-1] == "[]" or any("Principal Value" in line for line in lines):
        said = any("divergent" in line or "Principal Value" in line for line in lines)
        return float(lines[-2]), "oo" if said else None
    text = re.sub(r"psi\[(\d+)\]\(", r"polygamma(\1, ", lines[-1][1:-1])
    return float(lines[-2]), re.sub(r"%?\w+", lambda word: NAMES.get(word[0], word[0]), text)


SIDES = {
    "gemexact": lambda job: python_side(OURS, job),
    "SymPy": lambda job: python_side(SYMPY, job),
    "Maxima": maxima_side,
}


def judged(job, answer):
    """Right, wrong or open, by quadrature at one point."""
    if answer in (None, "None") or "'" in answer:
        return "open"
    point = {x: sympy.Rational(value) for x, value in POINT.items()}
    found = sympy.sympify(answer, point | {"x": sympy.Symbol("x")})
    if found.has(sympy.Integral):
        return "open"
    if job.diverges or not found.evalf(30).is_finite:
        return "right" if job.diverges and not found.evalf(30).is_finite else "wrong"
    f, low, high = (sympy.sympify(x, point) for x in (job.integrand, job.low, job.high))
    with mpmath.workdps(60):
        f = sympy.lambdify(sympy.Symbol("x"), f, "mpmath")
        ends = [mpmath.mpmathify(x.evalf(60)) if x.is_finite else float(x) for x in (low, high)]
        value = mpmath.quad(f, [ends[0], *[x for x in (0, 1, 9) if ends[0] < x < ends[1]], ends[1]])
    return "right" if abs(complex(found.evalf(30)) - complex(value)) < 1e-8 else "wrong"


def measure(job, runs=RUNS):
    """For each side, its best seconds and the judgement of its answer."""
    found = {}
    for name, side in SIDES.items():
        seconds, answer = side(job)
        if (judgement := judged(job, answer)) == "right" and seconds < CAP / 10:
            seconds = min([seconds, *(side(job)[0] for _ in range(runs - 1))])
        found[name] = seconds, judgement
    return found


def main(words):
    if not shutil.which("maxima"):
        sys.exit("These benchmarks need Maxima. On Debian: apt-get install maxima maxima-share")
    print("| Integral | gemexact | SymPy | Maxima | Ratio to the faster |\n|---|---|---|---|---|")
    counts, ratios = Counter(), {"SymPy": [], "Maxima": [], "the faster": []}
    for job in (job for job in JOBS if all(word in job.name for word in words)):
        found = measure(job)
        counts.update((name, judgement) for name, (_, judgement) in found.items())
        right = {name: seconds for name, (seconds, x) in found.items() if x == "right"}
        ours, shown = right.pop("gemexact", None), ""
        if ours and right:
            for name, seconds in (right | {"the faster": min(right.values())}).items():
                ratios[name].append(seconds / ours)
            shown = f"{ratios['the faster'][-1]:.2f}x"
        cells = (f"{seconds:.4f} s" if x == "right" else x for seconds, x in found.values())
        print(f"| {job.name} | {' | '.join(cells)} | {shown} |", flush=True)
    means = {name: geometric_mean(values) for name, values in ratios.items() if values}
    print("\n| | Right | Wrong | Open | Our speed, as a geometric mean |\n|---|---|---|---|---|")
    for name in SIDES:
        cells = " | ".join(str(counts[name, x]) for x in ("right", "wrong", "open"))
        print(f"| {name} | {cells} | {f'{means[name]:.2f}x' if name in means else ''} |")
    missed = means.get("the faster", TARGET) < TARGET
    goal = f"target {TARGET}x{', missed' * missed}"
    print(f"| The faster | | | | {means.get('the faster', 0):.2f}x, {goal} |")
    return int(means.get("the faster", FLOOR) < FLOOR or counts["gemexact", "wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
