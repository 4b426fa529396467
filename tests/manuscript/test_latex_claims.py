"""Claims and conditions of a statement file may be LaTeX."""

import pytest

from gemexact import InputError, verify
from gemexact.manuscript.paper import read_paper


def written(tmp_path, entry, head=""):
    path = tmp_path / "paper.toml"
    path.write_text(f"{head}\n[[statement]]\nlabel = '1'\n{entry}\n")
    return path


def test_a_convention_shows_in_the_verdict(tmp_path):
    entry = r"claim = '(x)_n = \frac{G(x+n)}{\Gamma(x)}'"
    head = r"given = 'x \in (0, \infty)'" + "\n[define]\n'G(y)' = 'gamma(y)'"
    (verdict,) = verify(file=written(tmp_path, entry, head))
    assert verdict.heading == "proved, assuming"
    assert verdict.assumes == ("in the LaTeX, a bracket with a subscript is the rising factorial",)


def test_a_false_claim_is_refuted(tmp_path):
    (verdict,) = verify(file=written(tmp_path, r"claim = '\sum_{k=1}^n k = \binom n2'"))
    assert verdict.status == "refuted"


@pytest.mark.parametrize("claim", [r"\theta + ab == ab + \theta", r"\log(\mass) == \log(\mass)"])
def test_plain_text_reads_as_it_did(tmp_path, claim):
    paper = read_paper(written(tmp_path, f"claim = '{claim}'"))
    assert paper.entries[0].parts[0].texts == (claim, "")


def test_a_command_is_no_symbol(tmp_path):
    entry = r"claim = '2\cdot\alpha<2'" + "\n" + r"given = '0\le\alpha<1'"
    part = read_paper(written(tmp_path, entry)).entries[0].parts[0]
    assert part.texts == ("2*alpha < 2", "0 <= alpha, alpha < 1")


def test_a_misprint_cannot_hide_a_convention(tmp_path):
    with pytest.raises(InputError, match="rising factorial"):
        read_paper(written(tmp_path, "claim = 'x == x'\nprinted = '(x)_{2} = x^2'"))
