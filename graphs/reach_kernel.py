"""The search that a rule table describes, on one flat array of integers.

Written in the subset of Python that numba compiles, with the layout described in `separation_kernel.py`.
`reach.py` fills the sections.
"""

from typing import Any

from ci_logic.graphs.conditions import ACCEPT, REJECT

Ints = Any  # a memoryview, or a numpy array once compiled

# The last cell of an answer: whether the others are the nodes reached, or the nodes not reached.
THESE, ALL_BUT_THESE = range(2)


def answer(memory: Ints, size: int, used: int) -> int:
    """Run the table on a graph of `size` nodes and the sets in the first `used` cells. Returns the cells filled."""
    starts, targets = memory[memory[0] : memory[1]], memory[memory[1] : memory[2]]
    origins, outputs = memory[memory[2] : memory[3]], memory[memory[3] : memory[4]]
    first_move, moves = memory[memory[4] : memory[5]], memory[memory[5] : memory[6]]
    tests, member = memory[memory[6] : memory[7]], memory[memory[7] : memory[8]]
    seen, queue, cells = memory[memory[8] : memory[9]], memory[memory[9] : memory[10]], memory[memory[10] :]

    # The queue holds pairs: a node and its state.
    head = tail = set_number = 0
    for at in range(used):
        node = cells[at]
        if node < 0:
            set_number += 1
            continue
        member[set_number * size + node] = 1
        for origin in range(0, len(origins), 2):
            state = origins[origin + 1]
            if origins[origin] == set_number and not seen[state * size + node]:
                seen[state * size + node] = 1
                queue[tail], queue[tail + 1] = node, state
                tail += 2

    while head < tail:
        node, state = queue[head], queue[head + 1]
        head += 2
        move, last_move = first_move[state], first_move[state + 1]
        while move < last_move:
            kind, next_state, test = moves[move], moves[move + 1], moves[move + 2]
            move += 3
            # Tests on the current node are made once for all its edges.
            while test >= 0 and tests[test] == 0:
                test = tests[test + 3 - member[tests[test + 1] + node]]
            if test == REJECT:
                continue
            edge, last_edge = starts[4 * node + kind], starts[4 * node + kind + 1]
            while edge < last_edge:
                other, verdict = targets[edge], test
                edge += 1
                while verdict >= 0:
                    subject = other if tests[verdict] else node
                    verdict = tests[verdict + 3 - member[tests[verdict + 1] + subject]]
                if verdict == ACCEPT:
                    # Write first and keep the pair only if it is new: that branch could not be predicted.
                    queue[tail], queue[tail + 1] = other, next_state
                    tail += 2 - 2 * seen[next_state * size + other]
                    seen[next_state * size + other] = 1

    set_number = 0
    for at in range(used):
        if cells[at] < 0:
            set_number += 1
        else:
            member[set_number * size + cells[at]] = 0
    return write_reached(outputs, member[set_number * size :], seen, queue[:tail], cells)


def write_reached(outputs: Ints, reached: Ints, seen: Ints, queue: Ints, cells: Ints) -> int:
    """List the nodes reached in an output state, or the others if those are much fewer, and clear all flags."""
    size, count = len(reached), 0
    for at in range(0, len(queue), 2):
        node, state = queue[at], queue[at + 1]
        seen[state * size + node] = 0
        cells[count] = node
        count += outputs[state] & ~reached[node]
        reached[node] |= outputs[state]
    if 3 * count < 2 * size:
        for at in range(count):
            reached[cells[at]] = 0
        cells[count] = THESE
        return count + 1
    count = 0
    for node in range(size):
        cells[count] = node
        count += 1 - reached[node]
        reached[node] = 0
    cells[count] = ALL_BUT_THESE
    return count + 1
