"""Axiom sets, and rules written with placeholders."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product
from typing import NamedTuple

from ci_logic.kernel.claims import Triple, Variables, variables_of

BASICS = ("symmetry", "decomposition", "weak union", "contraction")
EXTRAS = ("intersection", "composition", "weak transitivity")


class Rule(NamedTuple):
    """All the premises together give one of the conclusions.

    Placeholders stand for disjoint sets, which may be empty so long as no side is. One that starts with a
    small letter stands for a single variable.
    """

    name: str
    premises: tuple[Triple, ...]
    conclusions: tuple[Triple, ...]


class Axioms(NamedTuple):
    """The semigraphoid rules, with some of `EXTRAS` and some rules of the user's own."""

    extras: frozenset[str] = frozenset()
    own: tuple[Rule, ...] = ()


def placeholders(rule: Rule) -> Variables:
    return frozenset().union(*map(variables_of, [*rule.premises, *rule.conclusions]))


def is_single(placeholder: Hashable) -> bool:
    return str(placeholder)[:1].islower()


def is_instance(rule: Rule, cited: Sequence[Triple], concluded: Sequence[Triple]) -> bool:
    """Whether one way to fill the placeholders turns the rule into these statements."""
    if len(cited) != len(rule.premises) or len(concluded) > len(rule.conclusions):
        return False
    choices = product(concluded, repeat=len(rule.conclusions))
    return any(_fills([*rule.premises, *rule.conclusions], [*cited, *chosen]) for chosen in choices)


def _fills(patterns: list[Triple], statements: list[Triple]) -> bool:
    """A variable can fill only a placeholder that stands in the same parts of the same statements."""
    spare = Counter(_places(statements).values())
    place_of = _places(patterns)
    spare.subtract(place for name, place in place_of.items() if is_single(name))
    roomy = {place for name, place in place_of.items() if not is_single(name)}
    return all(count == 0 or (count > 0 and place in roomy) for place, count in spare.items())


def _places(statements: list[Triple]) -> dict[Hashable, tuple[bool, ...]]:
    everything = frozenset().union(*map(variables_of, statements))
    return {name: tuple(name in part for statement in statements for part in statement) for name in everything}


def _rule(name: str, premises: str, conclusions: str) -> Rule:
    """In this shorthand `ij|kL` is i ⫫ j | k, L."""

    def patterns(text: str) -> tuple[Triple, ...]:
        return tuple(Triple(frozenset(s[0]), frozenset(s[1]), frozenset(s[3:])) for s in text.split())

    return Rule(name, patterns(premises), patterns(conclusions))


# A semigraphoid is fixed by its statements about single variables, and on those the axioms read:
_ELEMENTARY = (
    _rule("semigraphoid", "ik|L ij|kL", "ij|L"),
    _rule("semigraphoid", "ik|L ij|kL", "ik|jL"),
    _rule("intersection", "ij|kL ik|jL", "ij|L"),
    _rule("composition", "ij|L ik|L", "ij|kL"),
    _rule("weak transitivity", "ij|L ij|kL", "ik|L kj|L"),
)


def table_rules(axioms: Axioms) -> list[Rule]:
    """The rules that a table of elementary statements must obey to be a model of the axioms."""
    return [rule for rule in _ELEMENTARY if rule.name in {"semigraphoid", *axioms.extras}] + list(axioms.own)
