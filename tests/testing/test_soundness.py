"""Which axioms hold where, and the three accounts against each other."""

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from path_oracle import separated_by_paths

import ci_logic as ci
from ci_logic import strategies
from ci_logic.kernel.claims import options

RULES = {
    "decomposition": "X _||_ Y, W | Z => X _||_ Y | Z",
    "weak union": "X _||_ Y, W | Z => X _||_ Y | Z, W",
    "contraction": "X _||_ Y | Z & X _||_ W | Y, Z => X _||_ Y, W | Z",
    "intersection": "X _||_ Y | Z, W & X _||_ W | Z, Y => X _||_ Y, W | Z",
    "composition": "X _||_ Y | Z & X _||_ W | Z => X _||_ Y, W | Z",
    "weak transitivity": "X _||_ Y | Z & X _||_ Y | Z, g => X _||_ g | Z or g _||_ Y | Z",
}
UNSOUND = {"discrete": list(RULES)[3:], "positive": list(RULES)[4:]}


@given(strategies.dags() | strategies.admgs(), st.data())
def test_what_is_derived_is_separated_and_the_reverse(graph, data):
    statement = data.draw(strategies.statements(graph))
    separated = separated_by_paths(graph, *statement)
    assert bool(ci.derive(statement, ci.markov_basis(graph))) == separated
    assert (statement in ci.closure(graph)) == separated


@given(strategies.networks())
@settings(max_examples=60)
def test_what_is_separated_holds(network):
    joint = network.joint()
    assert all(joint.independent(*statement) for statement in ci.closure(network.graph).maximal())


@pytest.mark.parametrize(("axioms", "positive"), [("semigraphoid", False), ("graphoid", True)])
@given(st.data())
@settings(max_examples=60)
def test_proofs_are_sound_for_distributions(axioms, positive, data):
    proved = data.draw(strategies.proofs(4, axioms))
    distribution = data.draw(strategies.distributions(4, 4, positive=positive, satisfying=proved.premises))
    assert all(distribution.independent(*claim) for claim in (*proved.premises, proved.goal))


@pytest.mark.parametrize("graphs", [strategies.dags, strategies.admgs, strategies.undirected_graphs])
@given(st.sampled_from(list(RULES.values())).flatmap(strategies.instances), st.data())
def test_every_axiom_is_sound_for_graphs(graphs, instance, data):
    graph = data.draw(graphs(satisfying=[*instance.premises]))
    assert all(graph.separated(*premise) for premise in instance.premises)
    assert any(graph.separated(*option) for option in options(instance.conclusion))


@pytest.mark.parametrize("over", ["discrete", "positive", "gaussian", "dags", "undirected", "admgs"])
@pytest.mark.parametrize("rule", RULES)
def test_find_unsound_on_the_axioms(rule, over):
    found = ci.find_unsound(RULES[rule], over, timeout=60 if over in UNSOUND else 0.4)
    assert (found is not None) == (rule in UNSOUND.get(over, ()))
    if found:
        assert len(found.counterexample.variables) == 3
        assert all(found.counterexample.independent(*premise) for premise in found.premises)
        assert not any(found.counterexample.independent(*option) for option in options(found.conclusion))


def test_find_unsound_tells_the_classes_apart():
    strong_union = "A _||_ B | C => A _||_ B | C, D"
    assert len(ci.find_unsound(strong_union, "dags").counterexample) == 3
    assert ci.find_unsound(strong_union, "undirected", timeout=1) is None
    assert "Cov(" in str(ci.find_unsound(strong_union, "gaussian"))
    with_a_set = ci.find_unsound(RULES["weak transitivity"].replace("g", "G"), "dags")
    assert len(with_a_set.counterexample) == 4
    chordality = "a _||_ b | c, d & c _||_ d | a, b => a _||_ b | c or a _||_ b | d"
    assert len(ci.find_unsound(chordality, "undirected").counterexample.undirected) == 4
    assert ci.find_unsound("a _||_ c & a _||_ d & b _||_ d => a _||_ b or b _||_ c or c _||_ d", "admgs")
    with pytest.raises(ci.InputError, match="did you mean 'dags'"):
        ci.find_unsound(strong_union, "dag")


def test_strategies_reach_what_finds_bugs_and_shrink():
    def breaks(rule):
        premises, conclusion = (list(map(ci.parse, side.split("&"))) for side in rule.split("=>"))
        return find(strategies.distributions(satisfying=premises), lambda p: not p.independent(*conclusion[0]))

    assert len(list(breaks("A _||_ B & A _||_ C => A _||_ B, C").rows())) == 4
    assert len(list(breaks("A _||_ B | C & A _||_ C | B => A _||_ B").rows())) == 2
    collider = find(strategies.admgs(), lambda g: any(len(g.spouses(node)) == 2 for node in g.nodes))
    assert (len(collider), len(collider.bidirected), collider.directed) == (3, 2, ())
