import shutil
import subprocess
from pathlib import Path

import pytest

import ci_logic as ci

AWKWARD = ["a_b%", r"\input{x}$&#^~", "<b>|*é年</b>", "α_1"]
CASES = Path(__file__).parents[2] / "examples/two_cases.ci"


def awkward_verdict():
    a, b, c, d = AWKWARD
    return ci.derive(ci.Statement(a, d, b), [ci.Statement(a, c, b), ci.Statement([a, b], d, c)])


def test_plain_forms():
    statement = ci.parse("Y(0), X_1 _||_ age | Z")
    assert statement.to_unicode() == "X_1, Y(0) ⫫ age | Z"
    assert statement.to_markdown() == r"X\_1, Y(0) ⫫ age \| Z"
    assert statement.to_latex() == r"X_{1}, Y(0) \perp\!\!\!\perp \text{age} \mid Z"


def test_exported_latex_reads_back():
    proof = ci.derive("age _||_ X_1 | Y(0)", ["age _||_ X_1, Y(0), Z"]).proof
    assert list(ci.check(proof.to_latex()).proof) == list(proof)


def test_names_stay_text():
    verdict = awkward_verdict()
    report = ci.check(str(verdict))
    refuted = ci.implies(verdict.goal, [])
    for shown in (verdict, verdict.goal, verdict.proof, report, refuted, ci.closure(verdict.premises)):
        assert "<b>|" not in shown._repr_html_()
    assert "&lt;b&gt;" in verdict._repr_html_()
    assert r"\<b\>\|\*" in verdict.proof.to_markdown()
    assert r"\input" not in verdict.proof.to_latex() + verdict.proof.to_latex(tree=True)
    assert verdict.proof.draw().dot.count("->") == sum(len(step.sources) for step in verdict.proof)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles(tmp_path):
    if not subprocess.run(["kpsewhich", "bussproofs.sty"], capture_output=True).stdout:
        pytest.skip("needs bussproofs")
    proofs = [awkward_verdict().proof, ci.check(CASES).proof]
    body = "\n".join(proof.to_latex(tree=tree) for proof in proofs for tree in (False, True))
    preamble = r"\documentclass{article}\usepackage[paperwidth=45cm]{geometry}\usepackage{amsmath,bussproofs}"
    (tmp_path / "proof.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}", encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "proof.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
