"""Options that the reasoning commands share."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ci_logic.proofs import Proof


class Form(StrEnum):
    text = "text"
    unicode = "unicode"
    markdown = "markdown"
    latex = "latex"
    tree = "latex-tree"


AxiomSet = Annotated[
    list[str] | None,
    typer.Option(
        "--axioms",
        metavar="NAME",
        help="semigraphoid (the default), graphoid, 'compositional graphoid', gaussoid, a sum such as "
        "'semigraphoid + weak transitivity', or a rule such as 'A _||_ B & A _||_ C => A _||_ B, C'.",
    ),
]
Variables = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="Declare the variables, as in 'A, B, C'. Then BC means B, C."),
]
Format = Annotated[Form, typer.Option("--format", case_sensitive=False, help="How to write the proof.")]


def proof_in(proof: "Proof", form: Form) -> str:
    if form in (Form.latex, Form.tree):
        return proof.to_latex(tree=form == Form.tree)
    return proof.to_markdown() if form == Form.markdown else proof.to_unicode()
