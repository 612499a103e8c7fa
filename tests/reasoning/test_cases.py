"""Weak transitivity, "or", dependences and users' own rules."""

from random import Random

import pytest
from axiom_oracle import all_triples, cases, naive_closure, naive_models, random_statement, reverified

import ci_logic as ci

TRANSITIVE = {"semigraphoid + weak transitivity": (), "gaussoid": ("intersection", "composition")}
OWN_TRANSITIVITY = "wt: X _||_ Y | Z & X _||_ Y | Z, g => X _||_ g | Z or g _||_ Y | Z"


def transitive_problem(random, names):
    premises = []
    for _ in range(random.randint(1, 3)):
        x, y, z = statement = random_statement(random, names, widest=1)
        rest = [name for name in names if name not in x | y | z]
        premises += [statement, *(ci.Statement(x, y, z | {g}) for g in rest[:1])]
    return premises


@pytest.mark.parametrize("axioms", TRANSITIVE)
def test_against_all_least_models(axioms):
    random, seen = Random(1), set()
    for _ in range(45):
        names = list("ABCDE"[: random.choice([3, 4, 4, 4, 5])])
        premises = transitive_problem(random, names)
        denied = [random_statement(random, names, 1) for _ in range(random.randint(0, 2))]
        models = [m for m in naive_models(names, premises, TRANSITIVE[axioms]) if m.isdisjoint(denied)]
        assuming = premises + [f"not {statement}" for statement in denied]
        if models:
            closed = ci.closure(assuming, axioms, variables=names)
            assert {t for t in all_triples(names) if ci.Statement(*t) in closed} == set.intersection(*models)
        else:
            with pytest.raises(ValueError, match="contradictory"):
                ci.closure(assuming, axioms)
        for _ in range(6):
            options = [random_statement(random, names, 1) for _ in range(random.randint(1, 3))]
            verdict = ci.derive(" or ".join(map(str, options)), assuming, axioms)
            assert bool(verdict) == all(not model.isdisjoint(options) for model in models)
            assert verdict.contradictory == (not models)
            reverified(verdict)
            if verdict:
                seen.update(step.rule for step in verdict.proof)
                assert ci.check(str(verdict)).ok
    assert {"cases", "elimination", "weak transitivity"} <= seen


def test_or_and_not_anywhere():
    random, names = Random(2), list("ABCD")

    def clause(most):
        return [(random.random() < 0.7, random_statement(random, names)) for _ in range(random.randint(1, most))]

    def text(literals):
        return " or ".join("not " * (not true) + str(statement) for true, statement in literals)

    def satisfiable(clauses, chosen=()):
        model = naive_closure([statement for true, statement in chosen if true])
        if any(statement in model for true, statement in chosen if not true):
            return False
        return not clauses or any(satisfiable(clauses[1:], (*chosen, literal)) for literal in clauses[0])

    for _ in range(150):
        premises, goal = [clause(2) for _ in range(random.randint(1, 12))], clause(2)
        verdict = ci.derive(text(goal), list(map(text, premises)))
        assert bool(verdict) != satisfiable([[(not true, s)] for true, s in goal] + premises)
        reverified(verdict)
        assert not verdict or ci.check(str(verdict)).ok


def test_weak_transitivity_at_ten_variables():
    chain = ci.Graph([(f"V{k}", f"V{k + 1}") for k in range(9)])
    linked = [f"not V{k} _||_ V{k + 1}" for k in range(9)]
    premises = ci.markov_basis(chain) + linked
    assert ci.derive("not V0 _||_ V9", premises, "semigraphoid + weak transitivity")
    assert not ci.derive("not V0 _||_ V9", premises)
    assert not ci.derive("not V0 _||_ V9", premises[:-1], "gaussoid")


@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        ("X _||_ Y | Z, W & X _||_ W | Z, Y => X _||_ Y, W | Z", "graphoid"),
        ("i _||_ j | L & i _||_ k | L => i _||_ j | k, L & i _||_ k | j, L", "composition"),
        (OWN_TRANSITIVITY, "weak transitivity"),
    ],
)
def test_own_rules_agree_with_the_built_in_ones(own, built_in):
    random, names = Random(3), list("ABCD")
    for _ in range(25):
        premises = [*transitive_problem(random, names), random_statement(random, names)]
        model = ci.closure(premises, built_in, variables=names)
        assert ci.closure(premises, own, variables=names) == model
        for goal in (random.choice(list(model)), random_statement(random, names)):
            verdict = ci.derive(goal, premises, ["semigraphoid", ci.axiom(own)], variables=names)
            assert bool(verdict) == (goal in model)
            reverified(verdict)
            assert not verdict or ci.check(str(verdict)).ok
    assert ci.count_models(4, own) == ci.count_models(4, built_in)


def test_studenys_rule_as_an_axiom():
    rule = "cycle: A _||_ B | C & A _||_ C | D & A _||_ D | B => A _||_ C | B"
    verdict = ci.derive("P _||_ R | Q", ["P _||_ Q | R", "P _||_ R | S", "P _||_ S | Q"], f"semigraphoid + {rule}")
    assert verdict.proof[-1].rule == "cycle"


def test_cases_near_the_goal_among_many_variables():
    far = [f"A _||_ B | P{k}, Q{k}" for k in range(15)]
    assert ci.derive("A _||_ C or B _||_ C", ["A _||_ B", "A _||_ B | C", *far], "gaussoid")
    assert ci.derive("A _||_ B, C", ["A _||_ B", "A _||_ C", *far], "X _||_ Y & X _||_ W => X _||_ Y, W")
    assert ci.derive("A _||_ C", far, "X _||_ Y & X _||_ W => X _||_ Y, W").status == "unknown"


def test_published_counts():
    counted = 0
    for case in cases("counts"):
        if case["n"] <= 4 and case["family"].endswith("oids") and "struct" not in case["family"]:
            assert ci.count_models(case["n"], case["family"]) == case["count"], case
            counted += 1
    assert counted == 16


def test_enumeration_is_lazy_and_counting_has_a_limit():
    assert next(ci.enumerate_models(6, "gaussoid")).variables == tuple("ABCDEF")
    assert len(set(ci.enumerate_models(["x", "y", "z"]))) == 22
    assert [ci.count_models(n) for n in range(3)] == [1, 1, 2]
    with pytest.raises(ci.LimitError):
        ci.count_models(5)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("not A _||_ B => A _||_ C", "independences only"),
        ("A _||_ B or A _||_ C => A _||_ D", "independences only"),
        ("contraction: A _||_ B => A _||_ C", "built-in"),
        ("A _||_ B", "expected '&' or '=>'"),
        (" & ".join(["A _||_ B"] * 9) + " => A _||_ C", "limits"),
    ],
)
def test_bad_rules(rule, message):
    with pytest.raises(ci.InputError, match=message):
        ci.axiom(rule)


def test_a_rule_with_too_many_instances_gives_unknown():
    verdict = ci.derive("V1 _||_ V2", ["V1 _||_ V_{3:16}"], "A _||_ B | C & A _||_ D | E => A _||_ B")
    assert verdict.status == "unknown"
