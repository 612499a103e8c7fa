"""What a line of a proof can say."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

Variables = frozenset[Hashable]


class Rejected(ValueError):
    """The evidence does not show what it is offered for."""


class Triple(NamedTuple):
    """`left` is independent of `right` given `given`."""

    left: Variables
    right: Variables
    given: Variables


class Not(NamedTuple):
    """The statement fails."""

    statement: Triple


class Determined(NamedTuple):
    """`target` is a function of `arguments`."""

    target: Hashable
    arguments: Variables


Literal = Triple | Not


class Either(NamedTuple):
    """At least one option holds. With no options, this is a contradiction."""

    options: tuple[Literal, ...]


Claim = Triple | Not | Determined | Either


def options(claim: Claim) -> tuple[Claim, ...]:
    """Any claim, read as an "or"."""
    return claim.options if isinstance(claim, Either) else (claim,)


def opposite(claim: Claim) -> Literal:
    if isinstance(claim, Not):
        return claim.statement
    if isinstance(claim, Triple):
        return Not(claim)
    raise Rejected("only an independence or a dependence has an opposite")


def is_true(claim: Claim, holds: Callable[[Any], bool]) -> bool:
    """The truth of a claim, given which independences and functions hold."""
    return any(not holds(o.statement) if isinstance(o, Not) else holds(o) for o in options(claim))


def variables_of(claim: Claim) -> Variables:
    if isinstance(claim, Triple):
        return claim.left.union(claim.right, claim.given)
    if isinstance(claim, Not):
        return variables_of(claim.statement)
    if isinstance(claim, Determined):
        return claim.arguments | {claim.target}
    return frozenset().union(*map(variables_of, claim.options))


def well_formed(claim: Claim) -> bool:
    if isinstance(claim, Triple):
        x, y, z = claim
        return bool(x and y) and x.isdisjoint(y) and z.isdisjoint(x) and z.isdisjoint(y)
    if isinstance(claim, Not):
        return isinstance(claim.statement, Triple) and well_formed(claim.statement)
    if isinstance(claim, Determined):
        return claim.target not in claim.arguments
    return all(isinstance(option, Triple | Not) and well_formed(option) for option in claim.options)
