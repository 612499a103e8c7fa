import copy
import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from axiom_oracle import cases, holds_in_rows, naive_closure
from hypothesis import given, settings
from hypothesis import strategies as st

import ci_logic as ci

SCRIPT = Path(__file__).with_name("bad_certificates.py")
BAD, GOOD = map(runpy.run_path(str(SCRIPT)).get, ("BAD", "GOOD"))
SAVED = json.loads(Path(__file__).with_name("format_1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", BAD)
def test_bad_certificates(name):
    message, certificate = BAD[name]
    with pytest.raises(ci.Rejected, match=message):
        ci.verify(certificate)


@pytest.mark.parametrize("name", GOOD)
def test_good_certificates(name):
    assert ci.verify(GOOD[name]) == GOOD[name]["status"]


def test_they_are_rejected_without_assert_too():
    done = subprocess.run([sys.executable, "-O", str(SCRIPT)], capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, str(len(BAD))), done.stderr


def test_certificates_saved_in_format_1_still_verify():
    assert [ci.verify(certificate) for certificate in SAVED] == [certificate["status"] for certificate in SAVED]


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def altered(original, data, values):
    certificate = copy.deepcopy(original)
    for _ in range(data.draw(st.integers(1, 3))):
        everywhere = list(places(certificate))
        holder, key = data.draw(st.sampled_from(everywhere))
        alike = [h[k] for h, k in everywhere if type(h[k]) is type(holder[key])]
        if data.draw(st.integers(0, 5)):
            holder[key] = copy.deepcopy(data.draw(st.sampled_from(alike) | values))
        elif len(certificate) > 1:
            del holder[key]
    return certificate


JUNK = st.sampled_from([None, True, -1, 0, 10**30, 0.5, "", "1/0", "9" * 5000, "A", "A _||_ B", [], [[]], {}, {"a": 1}])


@given(st.sampled_from(SAVED), st.data())
@settings(max_examples=1200)
def test_a_malformed_certificate_raises_only_our_own_errors(original, data):
    try:
        status = ci.verify(certificate := altered(original, data, JUNK))
    except (ci.InputError, ci.Rejected):
        return
    assert status == certificate["status"]


SMALL = [case for case in cases("implications") if len(ci.closure([*case["premises"], case["goal"]]).variables) <= 4]


@given(
    st.sampled_from([case for case in SMALL if "beyond" not in case["truth"]]),
    st.sampled_from([ci.derive, ci.implies]),
    st.data(),
)
@settings(max_examples=700)
def test_an_altered_certificate_passes_only_if_its_claim_is_still_right(case, ask, data):
    original = ask(case["goal"], case["premises"]).to_dict()
    certificate = altered(
        original, data, st.sampled_from([case["goal"], "proved", "not derivable", "graphoid", "1/2", 1, 2])
    )
    try:
        status = ci.verify(certificate)
    except ValueError:
        return
    goal, premises = ci.parse(certificate["goal"]), list(map(ci.parse, certificate["premises"]))
    if status == "refuted":
        table = certificate["counterexample"]
        assert "rows" not in table or [holds_in_rows(table, s) for s in (*premises, goal)] == [True] * len(premises) + [
            False
        ]
    elif certificate.get("shannon"):
        assert ci.implies(goal, premises).status == "proved"
    else:
        extras = ["intersection"] * (certificate.get("axioms") == "graphoid")
        assert (goal in naive_closure(premises, extras)) == (status == "proved")
