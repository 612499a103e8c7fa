"""The closure, `derive` and `implies`."""

import json
import time
from collections import Counter
from pathlib import Path
from random import Random

from harness import CORPUS, Row, command, compare, geometric_mean, seconds
from problems import (
    SHANNON_SECONDS,
    PlainSat,
    far_separation,
    full_shannon_program,
    hidden_markov,
    random_dag,
    random_statement,
    studeny_cycle,
)

import ci_logic as ci

CASES = json.loads((Path(__file__).parents[1] / "tests/cases/implications.json").read_text())


def averaged(job, pairs, baseline, target=None):
    ours, theirs = (geometric_mean(seconds(pair[side], 0.2) for pair in pairs) for side in (0, 1))
    return Row(job, ours, baseline, theirs, target, f"geometric mean of {len(pairs)}")


def pgmpy_closure(premises):
    from pgmpy.independencies import Independencies

    return Independencies(*([list(part) for part in premise] for premise in premises)).closure()


def closures():
    bases = [ci.markov_basis(random_dag(7, seed)) for seed in range(3)]
    pairs = [(lambda b=b: ci.closure(b), lambda b=b: pgmpy_closure(b)) for b in bases]
    yield averaged("closure, 7 variables", pairs, "pgmpy", 1000)
    names = random_dag(12, 0).nodes
    bases = [ci.markov_basis(random_dag(12, seed)) for seed in range(3)]
    pairs = [(lambda b=b: ci.closure(b), lambda b=b: PlainSat(names).closure(b)) for b in bases]
    baseline = "python-sat, built and propagated"
    theirs = geometric_mean(seconds(theirs, 0.1) for _, theirs in pairs)
    cold = geometric_mean(seconds(ours, 0.02) for ours, _ in pairs)
    yield Row("closure, 12 variables, a process's first calls", cold, baseline, theirs, note="not yet compiled")
    ci.closure(ci.markov_basis(random_dag(20, 0)))
    yield Row("closure, 12 variables", geometric_mean(seconds(ours) for ours, _ in pairs), baseline, theirs, 1000)
    model = ci.closure(ci.markov_basis(random_dag(10, 0)))
    yield Row("maximal statements, 10 variables", seconds(model.maximal))
    yield Row("count_models, 4 variables", seconds(lambda: ci.count_models(4)), note="26,424 semigraphoids")


def scrambled(graph):
    """Premises with the same closure that show no DAG: each Markov statement is cut in two by the chain rule."""
    premises, random = [], Random(0)
    for x, y, z in ci.markov_basis(graph):
        half = set(random.sample(sorted(y), len(y) // 2))
        premises += [ci.Statement(x, y - half, z)] + ([ci.Statement(x, half, z | y - half)] if half else [])
    return premises


def derivations():
    for size in (4, 8, 12, 16, 18, 20, 24):
        graphs = [random_dag(size, seed, min(3, size / 2.5)) for seed in range(1, 4 if size < 24 else 2)]
        closing = geometric_mean(seconds(lambda b=basis: ci.closure(b), 0.1) for basis in map(ci.markov_basis, graphs))
        for shape, premises_of in (("Markov statements", ci.markov_basis), ("no DAG to see", scrambled)):
            problems = [(far_separation(graph), premises_of(graph)) for graph in graphs]
            ours = geometric_mean(seconds(lambda p=problem: bool(ci.derive(*p)), 0.1) for problem in problems)
            yield Row(
                f"derive, {size} variables, {shape}",
                ours,
                "the bare closure",
                closing,
                0.2 if size >= 18 else None,
            )
    goal, premises = hidden_markov(6)
    job = "derive, hidden Markov model of 12 variables"
    yield compare(
        job,
        lambda: ci.derive(goal, premises),
        "full Shannon program",
        lambda: full_shannon_program(goal, premises),
        100,
        f"the program is stopped at {SHANNON_SECONDS:g} s",
    )
    for length in (50, 500):
        goal, premises = hidden_markov(length)
        yield Row(
            f"derive, hidden Markov model of {2 * length:,} variables",
            seconds(lambda g=goal, p=premises: ci.derive(g, p)),
        )
    for size in (2000, 20_000):
        chain = ci.Graph([(k, k + 1) for k in range(size)])
        yield Row(
            f"derive from a chain of {size:,} nodes",
            seconds(lambda c=chain, n=size: ci.derive(ci.Statement(0, n, n // 2), c)),
        )
    if (path := CORPUS / "networks/munin.bif.gz").exists():
        munin = ci.read_graph(path)
        goal, basis = far_separation(munin), ci.markov_basis(munin)
        verdict = ci.derive(goal, munin)
        yield Row("derive from munin", seconds(lambda: ci.derive(goal, munin)), note=f"{len(verdict.proof)} lines")
        yield Row("derive from munin's Markov statements", seconds(lambda: ci.derive(goal, basis)))
        yield Row("to_dict and verify, munin", seconds(lambda: ci.verify(verdict.to_dict())))
    premises = ci.markov_basis(random_dag(10, 2)) + ci.markov_basis(random_dag(10, 2), "local")
    yield Row("equivalent, 10 variables", seconds(lambda: ci.equivalent(premises[:5], premises)))
    yield Row("irredundant_basis, 10 variables", seconds(lambda: ci.irredundant_basis(premises)))
    yield Row("missing_axioms, 10 variables", seconds(lambda: ci.missing_axioms("V0 _||_ V1", premises)))


def case_splits():
    """Random premises that set off weak transitivity, and a goal made of options that it opens."""
    names = [f"V{k}" for k in range(10)]
    by_status = {}
    for seed in range(24):
        random = Random(seed)
        premises, options = [random_statement(random, names, 3) for _ in range(8)], []
        for _ in range(3):
            x, y, g, *rest = random.sample(names, 3 + random.randrange(3))
            premises += [ci.Statement(x, y, rest), ci.Statement(x, y, [g, *rest])]
            options += [ci.Statement(x, g, rest), ci.Statement(y, g, rest)]
        options = tuple(random.sample(options, 3))

        def ours(options=options, premises=premises):
            return ci.derive(ci.Alternatives(options), premises, "semigraphoid + weak transitivity")

        def plain(options=options, premises=premises):
            return PlainSat(names, weak_transitivity=True).derives(options, premises)

        if bool(verdict := ours()) != plain():
            raise RuntimeError(f"the two disagree on seed {seed}")
        by_status.setdefault(verdict.status, []).append((ours, plain))
    for status, pairs in by_status.items():
        yield averaged(f"case splits, 10 variables, {status}", pairs[:6], "plain python-sat", 2)


def truths():
    decidable = [case for case in CASES if "beyond" not in case["truth"]]
    times = [seconds(lambda c=c: bool(ci.implies(c["goal"], c["premises"], timeout=1)), 0.01) for c in decidable]
    yield Row(f"implies, slowest of {len(times)} textbook claims", max(times), note="all decided with timeout=1")
    for over in ("discrete", "positive", "gaussian"):
        random, statuses, start = Random(over), Counter(), time.perf_counter()
        for _ in range(1000):
            names, widest = list("ABCDEF"[: random.randint(4, 6)]), random.randint(1, 2)
            premises = [random_statement(random, names, widest) for _ in range(random.randint(1, 8))]
            statuses[ci.implies(random_statement(random, names, widest), premises, over, timeout=1).status] += 1
        decided = f"{100 - statuses['unknown'] / 10:.1f}% of 1,000 decided"
        yield Row(f"implies, {over}, mean on 4 to 6 variables", (time.perf_counter() - start) / 1000, note=decided)
    cycle = studeny_cycle(12)
    job = "implies, Studený's cycle of 12 variables"
    yield compare(
        job,
        lambda: bool(ci.implies(*cycle)),
        "full Shannon program",
        lambda: full_shannon_program(*cycle),
        10,
    )
    yield Row(
        "implies, Studený's cycle of 16 variables",
        seconds(lambda: bool(ci.implies(*studeny_cycle(16), timeout=1))),
    )
    for size in (1000, 10_000):
        graph = ci.Graph(bidirected=[(k, k + 1) for k in range(size)])
        goal = ci.Statement(0, size, range(1, size))
        yield Row(
            f"implies, refuting across {size:,} colliders",
            seconds(lambda g=goal, p=graph: bool(ci.implies(g, p))),
        )


def commands():
    question = "A _||_ B, C", "-a", "A _||_ B", "-a", "A _||_ C | B"
    yield Row("command derive", seconds(command("derive", *question), 1))
    yield Row("command implies, refuted", seconds(command("implies", *question[:3]), 1))
    yield Row("command closure", seconds(command("closure", *question[1:]), 1))


def run():
    for part in (closures, derivations, case_splits, truths, commands):
        yield from part()
