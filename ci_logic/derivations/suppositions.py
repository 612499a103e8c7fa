"""Which lines of a derivation rest on a supposition, and the rules that close one."""

from collections.abc import Iterator, Sequence

from ci_logic.derivations.one_use import canonical
from ci_logic.kernel.axioms import Axioms
from ci_logic.kernel.claims import Claim, Either, options
from ci_logic.kernel.proof import follows, still_open


class Suppositions:
    """Lines are known by their place, from 0."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = claims
        self.under: dict[int, frozenset[int]] = {}
        self.open: list[int] = []
        self._alternatives: dict[Claim, set[Claim]] = {}

    def add(self, place: int, rule: str | None, uses: Sequence[int]) -> None:
        claim = self._claims[place]
        if rule == "supposition":
            # Supposing the next option of an "or" ends the case of the one before.
            rivals = self._alternatives.get(canonical(claim), set()) - {canonical(claim)}
            ended = [at for at, other in enumerate(self.open) if rivals and canonical(self._claims[other]) in rivals]
            self.open = [*self.open[: ended[-1] if ended else None], place]
        elif isinstance(claim, Either):
            choices = set(options(canonical(claim)))
            self._alternatives |= dict.fromkeys(choices, choices)
        self.under[place] = still_open(place, rule or "", uses, self.under)

    def visible(self) -> list[int]:
        """The lines that do not belong to a finished case."""
        return [place for place, under in self.under.items() if under.issubset(self.open)]

    def close(self, rule: str, cited: Sequence[int], claim: Claim, axioms: Axioms) -> list[int] | None:
        """End the suppositions behind the cited lines. If the rule gives the claim, its sources in order."""
        for sources in self._by_cases(cited) if rule == "cases" else self._by_contradiction(cited):
            if follows(rule, [canonical(self._claims[place]) for place in sources], canonical(claim), axioms):
                ended = sources[1::2] if rule == "cases" else sources[:1]
                self.open = [place for place in self.open if place not in ended]
                return sources
        return None

    def _behind(self, cited: Sequence[int]) -> list[int]:
        return sorted(frozenset().union(*map(self.under.__getitem__, cited)), reverse=True)

    def _by_contradiction(self, cited: Sequence[int]) -> Iterator[list[int]]:
        return ([supposed, max(cited)] for supposed in self._behind(cited))

    def _by_cases(self, cited: Sequence[int]) -> Iterator[list[int]]:
        """A case ends at the last cited line that rests on its supposition."""
        for split in (place for place in cited if isinstance(self._claims[place], Either)):
            supposed = {canonical(self._claims[place]): place for place in reversed(self._behind(cited))}
            supposed |= {canonical(self._claims[p]): p for p in cited if p in self.under[p]}
            choices = dict.fromkeys(options(canonical(self._claims[split])))
            if choices and all(choice in supposed for choice in choices):
                starts = [supposed[choice] for choice in choices]
                ends = [max(place for place in cited if start in self.under[place]) for start in starts]
                yield [split, *(place for case in zip(starts, ends, strict=True) for place in case)]
