"""`gemexact verify --file` on a long manuscript, as a whole process on all cores."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from harness import Job, main

FOLDER = tempfile.TemporaryDirectory()
PROSE = r"The argument of the last section applies, with $\alpha$ and $\theta$ as there. " * 4
# Each display with the verdicts on its steps. A number for @ makes it differ from all others.
DISPLAYS = [
    (r"\sum_{k=0}^n \binom{n}{k} @^k &= (1 + @)^n", ["proved"]),
    (
        r"\frac{\theta + @}{\theta + n} - \frac{@}{n} &= \frac{n(\theta + @) - @(\theta + n)}"
        r"{n(\theta + n)} \\ &= \frac{\theta(n - @)}{n(\theta + n)}",
        ["proved"] * 2,
    ),
    (r"\E[X^{@}] &= \frac{\rf{a}{@}}{\rf{a + b}{@}}", ["skipped"]),
    (
        r"\sum_{i=0}^{n-1} \frac{\rf{a + @}{i}}{i!} &= \frac{\rf{a + @ + 1}{n-1}}{(n-1)!} \\"
        r"&= \frac{\Gamma(a + @ + n)}{\Gamma(a + @ + 1) \Gamma(n)}, \qquad n \ge 1, a > 0",
        ["proved"] * 2,
    ),
    (r"\sum_{k=0}^\infty k \Big(\frac{x}{@}\Big)^k &= \frac{@ x}{(@ - x)^2}", ["conditional"]),
    (r"\sum_{k=1}^n (H_k + @) &= (n + 1) H_n + (@ - 1) n", ["proved"]),
    (r"\sum_{k=0}^n \binom{n}{k} \rf{a}{k} \rf{b + @}{n-k} &= \rf{a + b + @}{n+1}", ["refuted"]),
    (r"\sum_{k=0}^n (-1)^k \binom{n}{k} (k + @) &= 0", ["conditional"]),
    (r"@ \hat{p} (n - y) &= y (1 - \hat{p})", ["skipped"]),
    (
        r"\frac{B(a + @, b + n)}{B(a, b)} &= \frac{\Gamma(a + @) \Gamma(b + n) \Gamma(a + b)}"
        r"{\Gamma(a + b + n + @) \Gamma(a) \Gamma(b)} \\"
        r"&= \frac{\Gamma(a + @)}{\Gamma(a)} \frac{\rf{b}{n} \Gamma(a + b)}{\Gamma(a + b + n + @)}",
        ["proved"] * 2,
    ),
]
# It is true, but too large for the prover.
HARD = (
    r"\sum_{k=0}^n \binom{n}{k}^9 x^k y^{n-k} \rf{a}{k} &= "
    r"\sum_{k=0}^n \binom{n}{k}^9 y^k x^{n-k} \rf{a}{n-k}",
    ["checked"],
)


def prepare(size):
    """The file, and how many of its steps should get each verdict."""
    chosen = list(islice(cycle(DISPLAYS), size))
    chosen[20:21] = [HARD] * (size > 20)
    parts = [r"\newcommand{\rf}[2]{(#1)_{#2}} \newcommand{\E}{\mathbb{E}}"]
    for place, (display, _) in enumerate(chosen):
        body = display.replace("@", str(2 + place // len(DISPLAYS)))
        parts.append(f"{PROSE} We get\n\\begin{{align}}\n{body}\n\\end{{align}}\n")
    (path := Path(FOLDER.name, "long.tex")).write_text("\n".join(parts))
    return path, Counter(status for _, statuses in chosen for status in statuses)


def verified(prepared):
    path, expected = prepared
    command = [sys.executable, "-m", "gemexact", "verify", "--file", path, "--format", "json"]
    verdicts = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    if (found := Counter(verdict["status"] for verdict in verdicts)) != expected:
        raise AssertionError(f"the verdicts are {found}, and should be {expected}")


JOBS = [Job("`verify --file`, displays, all cores", 300, 3, verified, (), None, prepare, 30)]

if __name__ == "__main__":
    sys.exit(main(JOBS, sys.argv[1:]))
