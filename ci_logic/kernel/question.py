"""What is asked: does the goal follow from the premises, by these axioms or in this class of distributions?"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ci_logic.kernel.axioms import EXTRAS, Axioms
from ci_logic.kernel.claims import (
    Claim,
    Determined,
    Rejected,
    Variables,
    is_true,
    variables_of,
    well_formed,
)
from ci_logic.kernel.diagram import Diagram

# What is known to hold for every distribution of each class.
CLASS_AXIOMS = {
    "discrete": Axioms(),
    "positive": Axioms(frozenset({"intersection"})),
    "gaussian": Axioms(frozenset(EXTRAS)),
}


class Question(NamedTuple):
    goal: Claim
    premises: tuple[Claim, ...]
    axioms: Axioms = Axioms()
    over: str | None = None  # None asks about the axioms alone
    graph: Diagram | None = None  # its Markov condition is a further premise

    def variables(self) -> Variables:
        return variables_of(self.goal).union(*map(variables_of, self.premises))


def check_question(question: Question) -> None:
    if not all(map(well_formed, (question.goal, *question.premises))):
        raise Rejected("a statement has an empty side, or sets that overlap")
    if isinstance(question.goal, Determined):
        raise Rejected("a function cannot be a goal")
    if question.over is not None and question.axioms != CLASS_AXIOMS.get(question.over):
        raise Rejected(f"these are not the axioms of the class {question.over!r}")
    if "intersection" in question.axioms.extras and any(isinstance(p, Determined) for p in question.premises):
        raise Rejected("a function puts zeros in the table, so it cannot be used with intersection")


def check_witness(question: Question, holds: Callable[[Any], bool], witness: str) -> None:
    """Every premise must hold in the witness, and the goal must fail."""
    for number, premise in enumerate(question.premises, 1):
        if not is_true(premise, holds):
            raise Rejected(f"premise {number} fails in the {witness}")
    if is_true(question.goal, holds):
        raise Rejected(f"the goal holds in the {witness}")
