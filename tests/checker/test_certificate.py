import copy
import json
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from gemexact import InputError, prove, recheck
from gemexact.checker.goals import Claim
from gemexact.checker.replay import RULES, steps_of
from gemexact.checker.rules.known import IDENTITIES, SERIES

# Written in formats 1 and 2. Users keep such files, so they are never regenerated.
STORED = json.loads(Path(__file__).with_name("certificates.json").read_bytes())
CANCEL, EMPTY = {"rule": "cancel"}, {"rule": "empty"}


def name(certificate):
    return certificate["statement"][:60]


@pytest.mark.parametrize("certificate", STORED, ids=name)
def test_stored_certificates_are_accepted(certificate):
    assert recheck(certificate).status == ("conditional" if certificate["conditions"] else "proved")


def test_every_rule_and_series_has_a_stored_certificate():
    steps = [step for certificate in STORED for step in steps_of(certificate["proof"])]
    rules = {x for rules in RULES.values() for x in rules}
    assert {step["rule"] for step in steps} == rules | {"convolution"}  # That one is migrated.
    assert {step["name"] for step in steps if step["rule"] == "series"} == set(SERIES)
    assert {step["name"] for step in steps if step["rule"] == "identity"} == set(IDENTITIES)


@pytest.mark.parametrize("certificate", STORED, ids=name)
def test_a_certificate_proves_no_other_statement(certificate):
    for other in (
        certificate["statement"] + " + 1",
        STORED[STORED.index(certificate) - 1]["statement"],
    ):
        assert recheck(certificate | {"statement": other}).status == "undecided"


@pytest.mark.parametrize("condition", ["y > 0", "total(1) > 0", "real(x)", "x"])
def test_conditions_are_comparisons_in_the_statements_symbols(condition):
    assert recheck(prove("x == x").certificate | {"conditions": [condition]}).status == "undecided"


def test_the_last_guard_would_catch_an_unsound_rule(monkeypatch):
    monkeypatch.setitem(RULES[Claim], "empty", lambda goal: [])
    assert (
        "differ"
        in recheck(prove("x == x").certificate | {"statement": "x == 2", "proof": EMPTY}).method
    )


def test_a_small_certificate_cannot_ask_for_a_huge_polynomial():
    step = {"rule": "telescope", "low": "0", "high": "n + m + p", "antidifference": [["k^999"]]}
    data = prove("Sum(1,(k,0,n+m+p)) == n+m+p+1").certificate | {
        "proof": then(UNFOLD, then(step, CANCEL))
    }
    assert "past the limits" in recheck(data).method


def test_a_certificate_needs_its_conditions():
    verdict = prove("Sum(x^j,(j,0,oo)) == 1/(1-x)")
    assert recheck(verdict.certificate | {"conditions": ["x < 1"]}).status == "undecided"
    assert recheck(verdict.certificate | {"conditions": ["x < 1", "x > 1"]}).status == "undecided"
    verdict = prove("Sum((-1)^k*binomial(n,k),(k,0,n)) == 0", "n >= 1")
    assert recheck(verdict.certificate | {"given": ""}).status == "undecided"


@pytest.mark.parametrize("certificate", STORED, ids=name)
def test_a_dropped_case_or_a_changed_formula_is_rejected(certificate):
    for place in range(min(len(list(steps_of(certificate["proof"]))), 8)):
        for key in ("then", "antidifference", "recurrence", "term", "factor", "value", "formula"):
            tampered = copy.deepcopy(certificate)
            step = list(steps_of(tampered["proof"]))[place]
            if not step.get(key):
                continue
            if key == "then":
                step[key].pop()
            elif isinstance(step[key], str):
                step[key] += " + 1"
            else:
                holder, at = {
                    "antidifference": (step[key][0], 0),
                    "recurrence": (step[key][0], 1),
                    "value": (step[key][0], 0),
                }.get(key, (step[key], 0))
                holder[at] = "12345"
            assert recheck(tampered).status == "undecided"


def test_junk_in_a_certificate_is_rejected_without_a_traceback():
    random, rejected = Random(0), 0
    junk = [
        "null",
        "[]",
        "{}",
        "-1",
        "1e9",
        "true",
        '"1/0"',
        '"(1)/(0)"',
        '"n^9999"',
        '"_0"',
        "[[]]",
    ]
    for _ in range(400):
        text = json.dumps(random.choice(STORED))
        values = re.compile(r'"[^"]*"(?!:)(?=[,\]}])|-?\d+(?=[,\]}])')
        place = random.choice(list(values.finditer(text, text.index('"proof"'))))
        data = json.loads(text[: place.start()] + random.choice(junk) + text[place.end() :])
        rejected += recheck(data, time_limit=2).status == "undecided"
    assert rejected > 380


def then(step, *cases):
    return step | {"then": list(cases)}


def telescope(high, *term):
    return {"rule": "telescope", "low": "0", "high": high, "antidifference": [list(term)]}


def induction(*recurrence):
    return {"rule": "induction", "recurrence": list(recurrence)}


UNFOLD, COEFFICIENT = {"rule": "unfold"}, then({"rule": "coefficient"}, CANCEL)
ALTERNATING = ["-k", ["power", "-1", "k", 1], ["gamma", "n", 1], ["gamma", "k + 1", -1]]


@pytest.mark.parametrize(
    ("statement", "given", "proof"),
    [
        # The antidifference has a pole at n = 0.
        (
            "Sum((-1)^k*binomial(n,k),(k,0,n)) == 0",
            "",
            then(UNFOLD, then(telescope("n", *ALTERNATING, ["gamma", "-k + n + 1", -1]), CANCEL)),
        ),
        # The antidifference does not tend to 0.
        (
            "Sum(0,(k,0,n)) == 1",
            "",
            then(UNFOLD, then(telescope(None, "1", ["power", "2", "k", 1]), CANCEL)),
        ),
        # The leading coefficient vanishes at n = 0, or everywhere.
        (
            "n*n! == n^2*n!",
            "",
            then(UNFOLD, then(induction([{"n": 1}, "0"], [{}, "0"]), CANCEL, CANCEL)),
        ),
        ("binomial(0,n) == 0", "", then(UNFOLD, then(induction([{}, "n"]), CANCEL))),
        # There is no first value to start from, or the recurrence does not move.
        (
            "2^n == 0",
            "integer(n)",
            then(UNFOLD, then(induction([{"n": 1}, "1"], [{}, "-2"]), CANCEL)),
        ),
        ("n! == 0", "", then(UNFOLD, then(induction([{"n": 0}, "1"], [{}, "-1"]), CANCEL))),
        ("n! == 0", "", EMPTY),
        ("n! == 0", "", {"rule": "undefined"}),
        ("n! == 0", "", then(UNFOLD, {"rule": "multiplication"})),
        ("x == 0", "", then({"rule": "residues", "name": "x", "modulus": 2}, UNFOLD, UNFOLD)),
        # A closed form that is undefined where the statement is not.
        (
            "Sum(Sum(1,(j,1,i)),(i,1,n)) == 0",
            "",
            then({"rule": "unfold", "lemmas": {"j#2": "0"}}, CANCEL, CANCEL),
        ),
        ("Sum(Sum(size(i),(j,i,k)),(i,1,k+1)) == -1", "", {"rule": "undefined"}),
        # At a tie, two goals could take different branches of the maximum.
        ("max(x, 2*x) == 2*x", "x >= 0", then(UNFOLD, CANCEL)),
        ("x == 0", "", {"rule": "__class__"}),
    ],
)
def test_a_forged_proof_is_rejected(statement, given, proof, monkeypatch):
    monkeypatch.setattr("gemexact.checker.witness._require_agreement", lambda gap: None)
    data = {"format": 1, "statement": statement, "given": given, "conditions": [], "proof": proof}
    verdict = recheck(data)
    assert verdict.status == "undecided"
    assert "malformed" not in verdict.method


def total(value, by_length):
    step = {"rule": "total", "ratio": "1", "value": value, "by_length": by_length, "outer": True}
    return then(step, *[then(UNFOLD, CANCEL)] * (3 + by_length))


@pytest.mark.parametrize(
    ("statement", "given", "proof", "reason"),
    [
        ("total(k) == k*2^(n - 1)", "", total("2^(n - 1)", False), "more than it may"),
        ("Sum(f(j),(j,1,n)) == n*f(1)", "function(f)", then(UNFOLD, COEFFICIENT), "share no"),
        ("f(n) == f(0)", "function(f)", then(UNFOLD, COEFFICIENT), "share no"),
        ("f(n) == 2*f(n)", "function(f)", then(UNFOLD, COEFFICIENT), "do not cancel"),
    ],
)
def test_only_a_common_factor_is_taken_out(statement, given, proof, reason):
    data = prove("x == x").certificate | {"statement": statement, "given": given, "proof": proof}
    assert reason in recheck(data).method


def test_each_term_must_be_the_difference(monkeypatch):
    data = prove("Sum(size(j)*(tail(j) + tail(j + 1)),(j,1,k)) == n^2").certificate
    assert data["proof"]["rule"] == "differences"
    false = data["statement"].replace("+ tail", "- tail")
    monkeypatch.setattr("gemexact.checker.witness._require_agreement", lambda gap: None)
    assert recheck(data | {"statement": false}).status == "undecided"


WITH_LEMMAS = next(certificate for certificate in STORED if "lemmas" in certificate)


def test_no_lemma_is_taken_on_trust():
    first, second, last = WITH_LEMMAS["lemmas"]
    false = last | {"statement": last["statement"] + " + 1"}
    for lemmas in ([], [last], [last, first, second], [first, second, false, last]):
        assert recheck(WITH_LEMMAS | {"lemmas": lemmas}).status == "undecided"
    old = next(x for x in STORED if "convolution" in json.dumps(x))
    assert recheck(old | {"format": 2}).status == "undecided"


@pytest.mark.parametrize(
    ("lemma", "given", "statement", "values", "accepted"),
    [
        ("abs(x) == x", "x > 0", "abs(y^2 + 1) == y^2 + 1", {"x": "y^2 + 1"}, True),
        ("2^(x + 1) == 2*2^x", "x > 0", "2^(y + 1) == 2*2^y", {"x": "y"}, False),
        ("binomial(0, m) == 0", "m > 0", "binomial(0, n) == 0", {"m": "n"}, False),
        ("binomial(0, m) == 0", "m > 0", "binomial(0, n + 1/2) == 0", {"m": "n + 1/2"}, False),
        ("rf(0, m + 1) == 0", "", "rf(0, n) == 0", {"m": "n - 1"}, False),
        ("x == 1", "x == 1", "n! - n! + n == 1", {"x": "n"}, False),
        ("x == 1", "exp(x) > 0, x >= 1, x <= 1", "y == 1", {"x": "y"}, False),
    ],
)
def test_a_lemma_applies_only_where_its_conditions_hold(
    lemma, given, statement, values, accepted, monkeypatch
):
    monkeypatch.setattr("gemexact.checker.witness._require_agreement", lambda gap: None)
    known = {"statement": lemma, "given": given}
    step = {"rule": "lemma", **known, "values": values, "factor": ["1"]}
    data = prove("x == x").certificate | {
        "statement": statement,
        "lemmas": [known | {"proof": prove(lemma, given).certificate["proof"]}],
        "proof": then(UNFOLD, then(step, CANCEL)),
    }
    assert recheck(data).status == ("proved" if accepted else "undecided")


@pytest.mark.parametrize(
    ("right", "exchanged"),
    [
        ("(k,1,n)),(j,1,n))", [["1", "n"], ["1", "n"]]),
        ("(k,j+1,n)),(j,1,n))", [["1", "n"], ["k + 1", "n"]]),
        ("(k,j,n)),(j,1,n+1))*0", [["1", "n + 5"], ["k", "n"]]),
    ],
)
def test_an_exchange_keeps_the_points(right, exchanged, monkeypatch):
    monkeypatch.setattr("gemexact.checker.witness._require_agreement", lambda gap: None)
    step = {"rule": "exchange", "ranges": [["1", "n"], ["1", "k"]], "exchanged": exchanged}
    data = prove("x == x").certificate | {
        "statement": f"Sum(Sum(j!*k!,(j,1,k)),(k,1,n)) == Sum(Sum(j!*k!,{right}",
        "proof": then(UNFOLD, then(step, CANCEL)),
    }
    assert re.search("other points|change its sign", recheck(data).method)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_editors_save_it(encoding, tmp_path):
    text = json.dumps(prove("rf(α, 2) = α*(α + 1)").certificate, indent=2, ensure_ascii=False)
    (tmp_path / "proof.json").write_text(text.replace("\n", "\r\n"), encoding=encoding)
    assert recheck(tmp_path / "proof.json").status == "proved"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not JSON"),
        ("[" * 10**5, "not JSON"),
        ("[1]", "no certificate"),
        ('{"format": 3}', "later"),
    ],
    ids=["empty", "deep", "list", "later"],
)
def test_a_file_that_is_no_certificate(content, message, tmp_path):
    (tmp_path / "proof.json").write_text(content)
    with pytest.raises(InputError, match=message):
        recheck(tmp_path / "proof.json")


def test_rechecking_loads_no_search_and_proving_no_sympy():
    script = f"""
import sys, gemexact
assert gemexact.recheck({STORED[0]!r}).status == "proved"
assert not [m for m in sys.modules if "hypergeometric" in m or "proof.search" in m]
assert gemexact.prove({STORED[0]["statement"]!r}).status == "proved"
assert gemexact.summation("Sum(binomial(n,k)^2,(k,0,n))").closed_text
assert "sympy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
