"""Seeded problems for the reasoning benchmarks, and the plain methods that they are compared with."""

from itertools import combinations, permutations
from random import Random

import ci_logic as ci


def random_dag(size, seed, degree=3.0):
    random = Random(f"{size} {seed}")
    names = [f"V{k}" for k in range(size)]
    pairs = combinations(random.sample(names, size), 2)
    return ci.Graph([pair for pair in pairs if random.random() < degree / size], nodes=names)


def random_statement(random, names, widest=2):
    x, y = random.randint(1, widest), random.randint(1, widest)
    names = random.sample(names, len(names))
    return ci.Statement(names[:x], names[x : x + y], [n for n in names[x + y :] if random.random() < 0.4])


def far_separation(graph):
    """The last node against the earliest that can be separated from it, by a set that is not empty if possible."""
    *others, last = graph.topological_order()
    found = [(x, next(graph.minimal_separators(x, last), None)) for x in others[:60]]
    x, given = max((pair for pair in found if pair[1] is not None), key=lambda pair: bool(pair[1]))
    return ci.Statement(x, last, given)


def hidden_markov(length):
    edges = [(f"H{t}", f"H{t + 1}") for t in range(1, length)] + [
        (f"H{t}", f"O{t}") for t in range(1, length + 1)
    ]
    return ci.Statement("O1", f"O{length}", f"H{length // 2}"), ci.markov_basis(ci.Graph(edges))


def studeny_cycle(size):
    ring = [f"B{k}" for k in range(1, size)]
    return ci.Statement("A", "B2", "B1"), [
        ci.Statement("A", a, b) for a, b in zip(ring, ring[1:] + ring[:1], strict=True)
    ]


def subsets(mask):
    subset = mask
    while subset:
        yield subset
        subset = (subset - 1) & mask
    yield 0


class PlainSat:
    """Every elementary statement a variable, and every instance of every axiom a clause."""

    def __init__(self, names, weak_transitivity=False):
        from pysat.solvers import Glucose4

        self.number = {name: k for k, name in enumerate(names)}
        self.size = size = len(names)
        self.solver = Glucose4()
        add = self.solver.add_clause
        for i, j, k in permutations(range(size), 3):
            ij, ik, jk, with_j, with_k = (
                self.atom(i, j, 0),
                self.atom(i, k, 0),
                self.atom(j, k, 0),
                1 << j,
                1 << k,
            )
            for rest in subsets((1 << size) - 1 ^ 1 << i ^ with_j ^ with_k):
                add([-(ij + rest + with_k), -(ik + rest), ij + rest])
                add([-(ij + rest + with_k), -(ik + rest), ik + rest + with_j])
                if weak_transitivity and i < j:
                    add([-(ij + rest), -(ij + rest + with_k), ik + rest, jk + rest])

    def atom(self, i, j, given):
        low, high = sorted((i, j))
        return 1 + given + ((high * (high - 1) // 2 + low) << self.size)

    def chain(self, statement):
        x, y, z = (sorted(map(self.number.get, part)) for part in statement)
        return [
            self.atom(i, j, sum(1 << v for v in z + x[:a] + y[:b]))
            for a, i in enumerate(x)
            for b, j in enumerate(y)
        ]

    def closure(self, premises):
        return self.solver.propagate([atom for premise in premises for atom in self.chain(premise)])[1]

    def derives(self, options, premises):
        self.solver.append_formula([[atom] for premise in premises for atom in self.chain(premise)])
        self.solver.append_formula([[-atom for atom in self.chain(option)] for option in options])
        return not self.solver.solve()


def full_shannon_program(goal, premises):
    """Maximise the goal's information over all polymatroids in which the premises' is zero, with HiGHS."""
    import highspy
    import numpy as np

    names = sorted({name for statement in (goal, *premises) for part in statement for name in part})
    size, everything = len(names), np.arange(1 << len(names))

    def entropies(statement):
        x, y, z = (sum(1 << names.index(name) for name in part) for part in statement)
        return [x | z, y | z, x | y | z, z]

    rows = []
    for i, j in combinations(range(size), 2):
        given = everything[everything & (1 << i | 1 << j) == 0]
        rows.append(np.stack([given | 1 << i, given | 1 << j, given | 1 << i | 1 << j, given], axis=1))
    rows = np.concatenate([*rows, list(map(entropies, premises))]).astype(np.int32)
    signs, upper = np.array([1.0, 1, -1, -1]), np.full(len(rows), np.inf)
    upper[-len(premises) :] = 0
    solver = highspy.Highs()
    solver.silent()
    solver.addVars(len(everything), np.zeros(len(everything)), (everything > 0).astype(float))
    solver.changeColsCost(4, np.array(entropies(goal), np.int32), -signs)
    starts = np.arange(0, rows.size, 4, dtype=np.int32)
    solver.addRows(
        len(rows), np.zeros(len(rows)), upper, rows.size, starts, rows.ravel(), np.tile(signs, len(rows))
    )
    solver.run()
    return solver.getObjectiveValue() > -1e-7
