"""Is a line one use of a rule? The kernel decides; here symmetry and the order of citations are made free."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from ci_logic.kernel.axioms import BASICS, EXTRAS, Axioms
from ci_logic.kernel.claims import Claim, Either, Not, Triple, options
from ci_logic.kernel.proof import SIGNATURES, follows

TEXTBOOK_RULES = (*BASICS, "intersection", "composition")
_MOST_REORDERED = 4


def canonical(claim: Claim) -> Claim:
    """One form for all claims that differ only by symmetry, or in the order of their options."""
    if isinstance(claim, Triple):
        x, y, z = claim
        return Triple(x, y, z) if min(map(str, x)) < min(map(str, y)) else Triple(y, x, z)
    if isinstance(claim, Not):
        return Not(canonical(claim.statement))  # type: ignore[arg-type]
    if isinstance(claim, Either):
        return Either(tuple(map(canonical, claim.options)))  # type: ignore[arg-type]
    return claim


def same(one: Claim, other: Claim) -> bool:
    return set(options(canonical(one))) == set(options(canonical(other)))


def allowed_rules(axioms: Axioms) -> list[str]:
    built_in = [rule for rule in SIGNATURES if rule not in EXTRAS or rule in axioms.extras]
    built_in.remove("contradiction")  # like cases, it closes a supposition, which only `grading` can see
    return [*built_in, "elimination", *dict.fromkeys(rule.name for rule in axioms.own)]


def citations_of(rule: str, axioms: Axioms) -> int:
    """How many lines a rule usually cites."""
    own = [len(own.premises) for own in axioms.own if own.name == rule]
    return len(SIGNATURES[rule][1]) - 1 if rule in SIGNATURES else max(own, default=2)


def is_one_use(rule: str, cited: Sequence[Claim], claim: Claim, axioms: Axioms) -> bool:
    if rule == "symmetry":
        return len(cited) == 1 and same(cited[0], claim)
    if rule in ("or introduction", "elimination"):
        known = list(map(canonical, cited))
        firsts = [place for place, c in enumerate(known) if isinstance(c, Either)][:1] or range(min(2, len(known)))
        return any(follows(rule, [known[p], *known[:p], *known[p + 1 :]], canonical(claim), axioms) for p in firsts)
    if len(cited) > 2 * _MOST_REORDERED:
        return False
    orders = permutations(cited) if len(cited) <= _MOST_REORDERED else [tuple(cited)]
    return any(
        follows(rule, turned[:-1], turned[-1], axioms)
        for order in orders
        for turned in product(*map(_turns, [*order, claim]))
    )


def _turns(claim: Claim) -> Iterator[Claim]:
    yield claim
    if isinstance(claim, Triple):
        yield Triple(claim.right, claim.left, claim.given)
    elif isinstance(claim, Either) and len(claim.options) <= _MOST_REORDERED:
        yield from map(Either, product(*map(_turns, claim.options)))  # type: ignore[arg-type]
